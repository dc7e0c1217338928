// The five collectives that training lives on, from 8 B to 8 GiB or what fits, on every GPU.
// Hold rank_mean_us in results.csv against the time that nccl-tests prints.
experiment('scan') {
    description 'Five collectives on every GPU'
    ops    all_reduce, all_gather, reduce_scatter, all_to_all, broadcast
    sizes  param('sizes', null)    // null leaves the sizes to the device
    budget param('budget', 1.s)
}

// Do all types move the same bytes a second? Where one is slower, its arithmetic is the limit.
experiment('dtypes') {
    description 'All-reduce of the types that training uses'
    backend nccl
    ops     all_reduce
    dtypes  float32, bfloat16, float16, float8_e4m3, int32    // 8-bit floats need Hopper or later
    sizes   param('sizes', 4.KiB..256.MiB), factor: 4
    budget  param('budget', 500.ms)
}

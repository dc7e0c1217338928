// Do groups of ranks slow each other down?
//
// Training jobs split their ranks into groups that all run a collective at once. With 4 ranks,
// blocks: 2 makes {0, 1} and {2, 3}, as tensor parallelism does; stride: 2 makes {0, 2} and {1, 3},
// as data parallelism does. Each group gets its own rows.
int width = param('width', 2)

experiment('groups') {
    description "All ranks at once, against blocks and strides of $width"
    device host
    ranks  2 * width
    groups all, blocks: width, stride: width
    sizes  param('sizes', 1.KiB..1.MiB), factor: 32
    budget param('budget', 200.ms)
}

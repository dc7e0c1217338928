// How fast are PCIe and the GPU's memory, and does it matter where a rank runs? One GPU is enough.
// With more, all copy at once, so GPUs that share a PCIe switch show it.
experiment('copies') {
    description 'Copies to, from and within each GPU, with ranks left free or pinned near it'
    ops      host_to_device, device_to_host, device_to_device
    affinity none, socket
    sizes    param('sizes', 4.KiB..256.MiB), factor: 4
    budget   param('budget', 500.ms)
    launches param('launches', 3)    // a free rank lands somewhere else each time
}

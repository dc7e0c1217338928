experiment('gpu words') {
    cudaBinding  auto, jcuda, direct
    registration none, local, symmetric
    batch        1, 20
}

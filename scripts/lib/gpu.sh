# shellcheck shell=bash disable=SC2154 # common.sh sets the folders.
# The GPU vendors' headers, the real NCCL and NVIDIA's assembler, for the test doubles. None of it needs a GPU.

# CUDA 12, as JCuda was built against it. NCCL needs a newer C++ library than Debian 12's.
ensure_gpu_headers() {
  local prefix=$data/gpu
  [[ -x $prefix-ptxas/bin/ptxas ]] || conda_install "$prefix-ptxas" --no-deps cuda-nvcc-tools=12.9 || return
  [[ -f $prefix/hip/usr/include/hip/hip_runtime_api.h && -e $prefix/lib/libstdc++.so.6 ]] && return
  # HIP's package would bring ROCm's runtime and compiler with it, if it were installed.
  conda_install "$prefix" --no-deps cuda-{cudart-dev,crt-dev,cccl}_linux-64=12.9 \
    cuda-nvml-dev=12.9 libstdcxx libgcc 'nccl>=2.28' && apt_unpack libamdhip64-dev "$prefix/hip"
}

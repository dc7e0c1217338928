# Builds the test doubles of the GPU libraries against the vendors' real headers, which
# scripts/test installs. Each folder under OUT goes on LD_LIBRARY_PATH to "install" its libraries.
OUT ?= ../../../target/doubles
SDK ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/ringside/gpu
CUDA := $(firstword $(wildcard $(SDK)/targets/*))

HEADERS := -isystem $(SDK)/include -isystem $(CUDA)/include \
	-isystem $(SDK)/hip/usr/include -D__HIP_PLATFORM_AMD__ -DNCCL_OS_LINUX -Wno-deprecated-declarations
CFLAGS := -O2 -Wall -Wextra -Werror -fwrapv -D_GNU_SOURCE -fPIC $(HEADERS)
LIBRARY = mkdir -p $(@D) && $(CC) $(CFLAGS) -shared -Wl,-soname,$(@F) -Wl,-rpath,'$$ORIGIN/..' \
	-o $@ $(filter-out %.h,$^) -lm
KERNELS := $(abspath ../../../../engine/src/main/resources/ringside/rank/device)
CORE := $(OUT)/libgpu_double.so
COLLECTIVES := nccl.c nccl_memory.c nccl_tuning.c nccl_plugin.c wire.c arithmetic.c $(wildcard *.h) $(CORE)

all: libraries $(OUT)/cuda_floor $(OUT)/hip_floor

libraries: $(OUT)/cuda/libcuda.so.1 $(OUT)/nvml/libnvidia-ml.so.1 $(OUT)/nccl/libnccl.so.2 \
	$(OUT)/hip/libamdhip64.so $(OUT)/rccl/librccl.so.1 $(OUT)/libgpu_aware_mpi.so \
	$(OUT)/hip/libhiprtc.so $(OUT)/old-nccl/libnccl.so.2 $(OUT)/old-nvml/libnvidia-ml.so.1

$(CORE): machine.c gpu.c gpu.h
	$(LIBRARY)
$(OUT)/%.ptx.o: ptx_to_c.py $(KERNELS)/cuda/%.ptx kernel.h gpu.h | $(CORE)
	python3 $(wordlist 1,2,$^) >$@.txt && $(CC) $(CFLAGS) -I. -c -o $@ -x c $@.txt
$(OUT)/cuda/libcuda.so.1: cuda.c kernel.c kernel.h $(OUT)/first_wrong.ptx.o $(OUT)/busy.ptx.o $(CORE)
	$(LIBRARY)
$(OUT)/old-nvml/libnvidia-ml.so.1: nvml.c gpu.h $(CORE)
	$(LIBRARY) -DOLD_API
$(OUT)/nvml/libnvidia-ml.so.1: nvml.c gpu.h $(CORE)
	$(LIBRARY)
$(OUT)/hip_kernel.o: hip_kernel.cc $(KERNELS)/hip/first_wrong.hip $(KERNELS)/hip/busy.hip kernel.h gpu.h | $(CORE)
	$(CXX) $(CFLAGS) -DFIRST_WRONG='"$(word 2,$^)"' -DBUSY='"$(word 3,$^)"' -c -o $@ $<
$(OUT)/hip/libhiprtc.so: hiprtc.c gpu.h $(CORE)
	$(LIBRARY)
$(OUT)/hip/libamdhip64.so: hip.c kernel.c kernel.h $(OUT)/hip_kernel.o $(CORE)
	$(LIBRARY)
$(OUT)/nccl/libnccl.so.2: $(COLLECTIVES)
	$(LIBRARY)
# These have no memory of their own, no registration and no newer ops, and cannot switch their log.
$(OUT)/old-nccl/libnccl.so.2: $(COLLECTIVES)
	$(LIBRARY) -DOLD_API
$(OUT)/rccl/librccl.so.1: $(COLLECTIVES)
	$(LIBRARY) -DOLD_API -DRCCL

$(OUT)/libgpu_aware_mpi.so: CC = mpicc
$(OUT)/libgpu_aware_mpi.so: gpu_aware_mpi.c gpu.h | $(CORE)
	$(LIBRARY) $(CORE) -Wl,-rpath,'$$ORIGIN'

# The benchmark's C loop, which the tests build too so that it cannot rot.
$(OUT)/%_floor: ../../../../benchmarks/gpu_floor.c | libraries
	$(CC) $(CFLAGS) -DON_$* -o $@ $< -Wl,-rpath-link,$(OUT) \
		$(if $(filter hip,$*),$(OUT)/hip/*.so $(OUT)/rccl/*.so.1,$(OUT)/cuda/*.so.1 $(OUT)/nccl/*.so.2)

# A program of the tests that includes the real headers.
%: %.cc
	$(CXX) -std=c++17 -Wall -Wextra -Werror $(HEADERS) -D__HIP_DISABLE_CPP_FUNCTIONS__ -I$(CURDIR) -o $@ $<

// Every header of Thrust begins with this one. It chooses Thrust's own back end for a CPU.
#pragma once

#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define CCCL_DISABLE_FP16_SUPPORT  // or Thrust 3 reads the toolkit's headers
#undef __CUDA_ARCH__
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <thrust/detail/config.h>
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

// The runtime's calls that take a kernel: launches, attributes and occupancy.
#pragma once

#include "cuda_runtime.h"

inline constexpr unsigned cudaOccupancyDefault = 0, cudaOccupancyDisableCachingOverride = 1;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = {});
cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = {});
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes);

// Each of those also takes the kernel by its name.
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block,
                                              void** arguments, size_t shared_bytes = 0,
                                              cudaStream_t stream = {}) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block,
                                                         void** arguments, size_t shared_bytes = 0,
                                                         cudaStream_t stream = {}) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                     stream);
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute,
                                                  int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                           Kernel* kernel,
                                                                           int threads,
                                                                           size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads,
                                                       shared_bytes);
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, Kernel* kernel, int threads, size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}

// The largest block of those that put the most threads on a multiprocessor.
template <class Kernel, class BytesForThreads>
SIMULATOR_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int* blocks, int* threads, Kernel* kernel, BytesForThreads shared_bytes, int most_threads = 0) {
  if (blocks == nullptr || threads == nullptr || most_threads < 0) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  if (most_threads == 0 || most_threads > attributes.maxThreadsPerBlock)
    most_threads = attributes.maxThreadsPerBlock;
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  *blocks = *threads = 0;
  for (int size = most_threads; size > 0; size = (size - 1) / 32 * 32) {
    int each = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, size, shared_bytes(size));
    if (each * multiprocessors * size <= *blocks * *threads) continue;
    *blocks = each * multiprocessors;
    *threads = size;
  }
  return cudaSuccess;
}
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads,
                                                                Kernel* kernel,
                                                                size_t shared_bytes = 0,
                                                                int most_threads = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      blocks, threads, kernel, [=](int) { return shared_bytes; }, most_threads);
}

// Takes the place of the toolkit's header: the part of the CUDA runtime that a first course uses.
#pragma once

#include "driver_types.h"

#define CUDART_VERSION 12000

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __HOST_DEFINES_H__  // keeps an installed toolkit from redefining the words below
#ifdef __CUDACC__  // these words stay in the text for simcc, which reads them and takes them out
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#else
#define __host__
#define __device__
#define __global__
#define __constant__
#define __launch_bounds__(...)
#endif
#define __grid_constant__
#define __builtin_assume(claim) void(0)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
// NOLINTEND(bugprone-reserved-identifier)

#ifndef __cplusplus
#include "c_calls.h"
#else  // g++ may read the rest as C++11, in a project's .cpp files

#include <cstddef>
#include <type_traits>

#include "vector_types.h"

// Inlined, so that a fault in one of these is reported at the line that calls it.
#define SIMULATOR_INLINE __attribute__((always_inline)) inline

// ---- Errors and the device ----

namespace simulator {
// What a call returns if nothing is wrong with it: cudaSuccess, until the host has learnt that a
// kernel was stopped, and then also the last error. Calls still do their work after that, so that
// one fault draws one report.
cudaError_t sticky_error();
}  // namespace simulator

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorString(cudaError_t error);
const char* cudaGetErrorName(cudaError_t error);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

// Advice, which changes no result.
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preferred);
template <class Kernel>
SIMULATOR_INLINE cudaError_t cudaFuncSetCacheConfig(Kernel* /*kernel*/, cudaFuncCache preferred) {
  return cudaDeviceSetCacheConfig(preferred);
}
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*bank_size*/) {
  return simulator::sticky_error();
}
inline cudaError_t cudaProfilerStart() { return simulator::sticky_error(); }
inline cudaError_t cudaProfilerStop() { return simulator::sticky_error(); }

// ---- Streams and events ----

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags);

namespace simulator {
inline cudaStream_t stream_of_this_thread() {
  thread_local cudaStream_t stream = nullptr;
  if (stream == nullptr) cudaStreamCreate(&stream);
  return stream;
}
}  // namespace simulator
#define cudaStreamPerThread ::simulator::stream_of_this_thread()

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = {});
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t stop);

// ---- Memory ----

cudaError_t cudaMalloc(void** memory, size_t bytes);
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t width, size_t height);
cudaError_t cudaMallocHost(void** memory, size_t bytes, unsigned flags = 0);
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags);
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags);

// Each of those also takes a T** for its void**.
#define SIMULATOR_TYPED(name)                                                        \
  template <class T, class... Rest>                                                  \
  SIMULATOR_INLINE auto name(T** memory, Rest... rest) -> simulator::UnlessVoid<T> { \
    return name((void**)memory, rest...);                                            \
  }
namespace simulator {
template <class T>
struct NotVoid {
  using Error = cudaError_t;
};
template <>
struct NotVoid<void> {};
template <class T>
using UnlessVoid = typename NotVoid<T>::Error;
}  // namespace simulator
SIMULATOR_TYPED(cudaMalloc)
SIMULATOR_TYPED(cudaMallocManaged)
SIMULATOR_TYPED(cudaMallocPitch)
SIMULATOR_TYPED(cudaMallocHost)
SIMULATOR_TYPED(cudaHostAlloc)
SIMULATOR_TYPED(cudaHostGetDevicePointer)
template <class T>
SIMULATOR_INLINE cudaError_t cudaMallocAsync(T** memory, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)memory, bytes, stream);
}

cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* memory);
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory);

// Advice on managed memory, as CUDA 12 and CUDA 13 declare it.
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                 cudaStream_t stream = {});
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation place,
                                 unsigned flags, cudaStream_t stream = {});
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device);
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation place);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, const void* memory, size_t bytes = 0,
                                     unsigned flags = cudaMemAttachSingle);

cudaError_t cudaMemset(void* memory, int value, size_t bytes);
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream = {});
cudaError_t cudaMemset2D(void* memory, size_t pitch, int value, size_t width, size_t height);

// A float as the value is cut to a byte too, which is right only for zero. Nor does a whole number
// make that number of each float.
namespace simulator {
int byte_to_fill(double value, bool is_float);
template <class Element, class T>
using IfAnyFloat = typename std::enable_if<std::is_arithmetic<T>::value &&
                                               (std::is_floating_point<T>::value ||
                                                std::is_floating_point<Element>::value),
                                           cudaError_t>::type;
}  // namespace simulator
#define SIMULATOR_MEMSET            \
  template <class Element, class T> \
  SIMULATOR_INLINE simulator::IfAnyFloat<Element, T>
#define SIMULATOR_BYTE simulator::byte_to_fill(double(value), std::is_floating_point<T>::value)
SIMULATOR_MEMSET cudaMemset(Element* memory, T value, size_t bytes) {
  return cudaMemset(static_cast<void*>(memory), SIMULATOR_BYTE, bytes);
}
SIMULATOR_MEMSET cudaMemsetAsync(Element* memory, T value, size_t bytes, cudaStream_t stream = {}) {
  return cudaMemsetAsync(static_cast<void*>(memory), SIMULATOR_BYTE, bytes, stream);
}
SIMULATOR_MEMSET cudaMemset2D(Element* memory, size_t pitch, T value, size_t width, size_t height) {
  return cudaMemset2D(static_cast<void*>(memory), pitch, SIMULATOR_BYTE, width, height);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream = {});

// The bytes from a pointer to the end of its object, where g++ can see them. Otherwise SIZE_MAX.
#if __GNUC__ >= 12
#define SIMULATOR_ROOM(pointer) __builtin_dynamic_object_size(pointer, 0)
#else
#define SIMULATOR_ROOM(pointer) __builtin_object_size(pointer, 0)
#endif
namespace simulator {
cudaError_t copy_within(void* to, size_t to_room, const void* from, size_t from_room, size_t bytes,
                        cudaMemcpyKind kind, bool async, cudaStream_t stream);
}  // namespace simulator
SIMULATOR_INLINE cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes,
                                        cudaMemcpyKind kind) {
  return simulator::copy_within(to, SIMULATOR_ROOM(to), from, SIMULATOR_ROOM(from), bytes, kind,
                                false, {});
}
SIMULATOR_INLINE cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes,
                                             cudaMemcpyKind kind, cudaStream_t stream = {}) {
  return simulator::copy_within(to, SIMULATOR_ROOM(to), from, SIMULATOR_ROOM(from), bytes, kind,
                                true, stream);
}

// ---- __device__ and __constant__ variables ----

namespace simulator {
cudaError_t find_symbol(void** address, const volatile void* symbol);
cudaError_t measure_symbol(size_t* bytes, const volatile void* symbol);
cudaError_t copy_symbol(const volatile void* symbol, bool to_symbol, const void* other,
                        size_t bytes, size_t offset, cudaMemcpyKind kind,
                        const cudaStream_t* stream);
}  // namespace simulator

template <class T>
SIMULATOR_INLINE cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return simulator::find_symbol(address, &symbol);
}
template <class T>
SIMULATOR_INLINE cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return simulator::measure_symbol(bytes, &symbol);
}
template <class T>
SIMULATOR_INLINE cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                                size_t offset = 0,
                                                cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return simulator::copy_symbol(&symbol, true, from, bytes, offset, kind, nullptr);
}
template <class T>
SIMULATOR_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from,
                                                     size_t bytes, size_t offset = 0,
                                                     cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                     cudaStream_t stream = {}) {
  return simulator::copy_symbol(&symbol, true, from, bytes, offset, kind, &stream);
}
template <class T>
SIMULATOR_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return simulator::copy_symbol(&symbol, false, to, bytes, offset, kind, nullptr);
}
template <class T>
SIMULATOR_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                       size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                       cudaStream_t stream = {}) {
  return simulator::copy_symbol(&symbol, false, to, bytes, offset, kind, &stream);
}

#include "array_functions.h"
#include "kernel_calls.h"
#include "memory_pools.h"

#endif

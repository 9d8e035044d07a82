// The runtime's calls for a file in C. runtime/c_calls.cpp passes each on to its twin in C++.
#pragma once

#include <stddef.h>

// Each call's name, parameters and arguments.
// clang-format off
#define SIMULATOR_C_CALLS(X)                                                                       \
  X(cudaGetLastError, (void), ())                                                                  \
  X(cudaPeekAtLastError, (void), ())                                                               \
  X(cudaGetDeviceCount, (int* count), (count))                                                     \
  X(cudaGetDevice, (int* device), (device))                                                        \
  X(cudaSetDevice, (int device), (device))                                                         \
  X(cudaDriverGetVersion, (int* version), (version))                                               \
  X(cudaRuntimeGetVersion, (int* version), (version))                                              \
  X(cudaDeviceSynchronize, (void), ())                                                             \
  X(cudaDeviceReset, (void), ())                                                                   \
  X(cudaStreamCreate, (cudaStream_t* stream), (stream))                                            \
  X(cudaStreamCreateWithFlags, (cudaStream_t* stream, unsigned flags), (stream, flags))            \
  X(cudaStreamDestroy, (cudaStream_t stream), (stream))                                            \
  X(cudaStreamSynchronize, (cudaStream_t stream), (stream))                                        \
  X(cudaStreamQuery, (cudaStream_t stream), (stream))                                              \
  X(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags),                 \
    (stream, event, flags))                                                                        \
  X(cudaEventCreate, (cudaEvent_t* event), (event))                                                \
  X(cudaEventCreateWithFlags, (cudaEvent_t* event, unsigned flags), (event, flags))                \
  X(cudaEventDestroy, (cudaEvent_t event), (event))                                                \
  X(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))                    \
  X(cudaEventSynchronize, (cudaEvent_t event), (event))                                            \
  X(cudaEventQuery, (cudaEvent_t event), (event))                                                  \
  X(cudaEventElapsedTime, (float* ms, cudaEvent_t start, cudaEvent_t stop), (ms, start, stop))     \
  X(cudaMalloc, (void** memory, size_t bytes), (memory, bytes))                                    \
  X(cudaMallocManaged, (void** memory, size_t bytes, unsigned flags), (memory, bytes, flags))      \
  X(cudaMallocPitch, (void** memory, size_t* pitch, size_t width, size_t height),                  \
    (memory, pitch, width, height))                                                                \
  X(cudaMallocHost, (void** memory, size_t bytes), (memory, bytes))                                \
  X(cudaHostAlloc, (void** memory, size_t bytes, unsigned flags), (memory, bytes, flags))          \
  X(cudaFree, (void* memory), (memory))                                                            \
  X(cudaFreeHost, (void* memory), (memory))                                                        \
  X(cudaMemGetInfo, (size_t* left, size_t* total), (left, total))                                  \
  X(cudaMemset, (void* memory, int value, size_t bytes), (memory, value, bytes))                   \
  X(cudaMemsetAsync, (void* memory, int value, size_t bytes, cudaStream_t stream),                 \
    (memory, value, bytes, stream))                                                                \
  X(cudaMemcpy, (void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind),              \
    (to, from, bytes, kind))                                                                       \
  X(cudaMemcpyAsync,                                                                               \
    (void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream),     \
    (to, from, bytes, kind, stream))                                                               \
  X(cudaMemcpy2D, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,   \
                   size_t height, enum cudaMemcpyKind kind),                                       \
    (to, to_pitch, from, from_pitch, width, height, kind))

// The fields of cudaDeviceProp that C has: a type, a name, and an array's size.
#define SIMULATOR_C_PROPERTIES(X)                                                                  \
  X(char, name, [256]) X(int, major, ) X(int, minor, ) X(int, multiProcessorCount, )               \
  X(int, warpSize, ) X(int, maxThreadsPerBlock, ) X(int, maxThreadsPerMultiProcessor, )            \
  X(int, maxThreadsDim, [3]) X(int, maxGridSize, [3]) X(int, regsPerBlock, ) X(int, l2CacheSize, ) \
  X(int, clockRate, ) X(int, memoryClockRate, ) X(int, memoryBusWidth, )                           \
  X(size_t, totalGlobalMem, ) X(size_t, sharedMemPerBlock, ) X(size_t, totalConstMem, )
// clang-format on
#define SIMULATOR_C_FIELD(type, name, size) type name size;

#ifndef __cplusplus

#include "driver_types.h"

typedef enum cudaError cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

// clang-format off
enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};
enum {
  cudaStreamDefault = 0, cudaStreamNonBlocking = 1,
  cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
  cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
  cudaMemAttachGlobal = 1, cudaMemAttachHost = 2,
};
// clang-format on

struct cudaDeviceProp {
  SIMULATOR_C_PROPERTIES(SIMULATOR_C_FIELD)
};

// Under names of their own, so that a file which read a real toolkit's headers does not link.
#define SIMULATOR_C_CALL(name, parameters, arguments) \
  cudaError_t name parameters __asm__("simulator_" #name);
SIMULATOR_C_CALLS(SIMULATOR_C_CALL)
SIMULATOR_C_CALL(cudaGetDeviceProperties, (struct cudaDeviceProp * properties, int device), )
const char* cudaGetErrorString(cudaError_t error) __asm__("simulator_cudaGetErrorString");
const char* cudaGetErrorName(cudaError_t error) __asm__("simulator_cudaGetErrorName");

#endif

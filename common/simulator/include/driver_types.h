// The types and constants of the CUDA runtime.
#pragma once

#include <stddef.h>

// clang-format off
#define SIMULATOR_ERRORS(X)                                                                        \
  X(cudaSuccess, 0, "no error")                                                                    \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                  \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                                 \
  X(cudaErrorInitializationError, 3, "initialization error")                                       \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                            \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                      \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                           \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                   \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                           \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                      \
  X(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")        \
  X(cudaErrorInvalidNormSetting, 27, "read as normalized float not supported for data type")       \
  X(cudaErrorStubLibrary, 34, "CUDA driver is a stub library")                                     \
  X(cudaErrorInsufficientDriver, 35,                                                               \
    "CUDA driver version is insufficient for CUDA runtime version")                                \
  X(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")          \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                                 \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                                  \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                         \
  X(cudaErrorNoKernelImageForDevice, 209,                                                          \
    "no kernel image is available for execution on the device")                                    \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")                 \
  X(cudaErrorUnsupportedPtxVersion, 222,                                                           \
    "the provided PTX was compiled with an unsupported toolchain.")                                \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                \
  X(cudaErrorNotReady, 600, "device not ready")                                                    \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                      \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                 \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                        \
  X(cudaErrorAssert, 710, "device-side assert triggered")                                          \
  X(cudaErrorHostMemoryAlreadyRegistered, 712,                                                     \
    "part or all of the requested memory range is already mapped")                                 \
  X(cudaErrorHostMemoryNotRegistered, 713,                                                         \
    "pointer does not correspond to a registered memory region")                                   \
  X(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")                    \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                         \
  X(cudaErrorInvalidAddressSpace, 717, "operation not supported on global/shared address space")   \
  X(cudaErrorInvalidPc, 718, "invalid program counter")                                            \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                     \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")              \
  X(cudaErrorNotSupported, 801, "operation not supported")                                         \
  X(cudaErrorUnknown, 999, "unknown error")
#define SIMULATOR_ENUMERATOR(name, number, words) name = (number),
enum cudaError { SIMULATOR_ERRORS(SIMULATOR_ENUMERATOR) };
// clang-format on

#ifdef __cplusplus  // C has the rest from c_calls.h
using cudaError_t = cudaError;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaHostFn_t = void (*)(void*);
using cudaStreamCallback_t = void (*)(cudaStream_t, cudaError_t, void*);
#define CUDART_CB
inline constexpr cudaStream_t cudaStreamLegacy = nullptr;

// clang-format off
inline constexpr unsigned
    cudaStreamDefault = 0, cudaStreamNonBlocking = 1,
    cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
    cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
    cudaHostAllocWriteCombined = 4,
    cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1, cudaHostRegisterMapped = 2,
    cudaHostRegisterReadOnly = 8,
    cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4,
    cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1, cudaDeviceScheduleYield = 2,
    cudaDeviceScheduleBlockingSync = 4, cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8;
inline constexpr int cudaCpuDeviceId = -1;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};
enum cudaMemoryAdvise : int {
  cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy,
};
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };
enum cudaMemoryType {
  cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged,
};
enum cudaLimit : int { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited };
enum cudaFuncCache : int {
  cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual,
};
enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte,
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout,
};
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxShared = 100 };

// Each attribute, and the field of cudaDeviceProp that answers it.
#define SIMULATOR_ATTRIBUTES(X)                                                                  \
  X(ComputeCapabilityMajor, major) X(ComputeCapabilityMinor, minor)                              \
  X(MultiProcessorCount, multiProcessorCount) X(WarpSize, warpSize)                              \
  X(MaxThreadsPerBlock, maxThreadsPerBlock)                                                      \
  X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)                                    \
  X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor)                                      \
  X(MaxBlockDimX, maxThreadsDim[0]) X(MaxBlockDimY, maxThreadsDim[1])                            \
  X(MaxBlockDimZ, maxThreadsDim[2]) X(MaxGridDimX, maxGridSize[0])                               \
  X(MaxGridDimY, maxGridSize[1]) X(MaxGridDimZ, maxGridSize[2])                                  \
  X(MaxSharedMemoryPerBlock, sharedMemPerBlock)                                                  \
  X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin)                                        \
  X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor)                                \
  X(MaxRegistersPerBlock, regsPerBlock) X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)  \
  X(TotalConstantMemory, totalConstMem) X(L2CacheSize, l2CacheSize) X(ClockRate, clockRate)      \
  X(MemoryClockRate, memoryClockRate) X(GlobalMemoryBusWidth, memoryBusWidth)                    \
  X(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio)                          \
  X(KernelExecTimeout, kernelExecTimeoutEnabled) X(ComputeMode, computeMode)                     \
  X(GpuOverlap, deviceOverlap) X(AsyncEngineCount, asyncEngineCount)                             \
  X(ConcurrentKernels, concurrentKernels) X(Integrated, integrated)                              \
  X(CanMapHostMemory, canMapHostMemory) X(UnifiedAddressing, unifiedAddressing)                  \
  X(ManagedMemory, managedMemory) X(ConcurrentManagedAccess, concurrentManagedAccess)            \
  X(MemoryPoolsSupported, memoryPoolsSupported)                                                  \
  X(PageableMemoryAccess, pageableMemoryAccess) X(CooperativeLaunch, cooperativeLaunch)
#define SIMULATOR_ATTRIBUTE(name, field) cudaDevAttr##name,
enum cudaDeviceAttr : int { SIMULATOR_ATTRIBUTES(SIMULATOR_ATTRIBUTE) };

// The fields with no value here depend on the card that is simulated.
struct cudaDeviceProp {
  char name[256]{};
  int major{}, minor{}, multiProcessorCount{}, maxThreadsPerMultiProcessor{},
      maxBlocksPerMultiProcessor{}, l2CacheSize{}, clockRate{}, memoryClockRate{}, memoryBusWidth{},
      singleToDoublePrecisionPerfRatio{};
  size_t totalGlobalMem{}, sharedMemPerBlockOptin{}, sharedMemPerMultiprocessor{},
      reservedSharedMemPerBlock{};

  size_t sharedMemPerBlock = 48 << 10, totalConstMem = 64 << 10, memPitch = 2147483647,
         textureAlignment = 512;
  int warpSize = 32, maxThreadsPerBlock = 1024, regsPerBlock = 65536, regsPerMultiprocessor = 65536;
  int maxThreadsDim[3] = {1024, 1024, 64}, maxGridSize[3] = {2147483647, 65535, 65535};
  int deviceOverlap = 1, asyncEngineCount = 2, concurrentKernels = 1, canMapHostMemory = 1,
      unifiedAddressing = 1, managedMemory = 1, concurrentManagedAccess = 1;
  int kernelExecTimeoutEnabled = 0, computeMode = 0, integrated = 0, ECCEnabled = 0,
      pageableMemoryAccess = 0, cooperativeLaunch = 1, tccDriver = 0, isMultiGpuBoard = 0,
      pciBusID = 0, pciDeviceID = 0, pciDomainID = 0, streamPrioritiesSupported = 1,
      computePreemptionSupported = 1, cooperativeMultiDeviceLaunch = 0, globalL1CacheSupported = 1,
      localL1CacheSupported = 1, memoryPoolsSupported = 1;
  int maxTexture1D = 131072, maxTexture2D[2] = {131072, 65536},
      maxTexture3D[3] = {16384, 16384, 16384}, maxTexture1DLayered[2] = {32768, 2048},
      maxTexture2DLayered[3] = {32768, 32768, 2048};
  size_t surfaceAlignment = 512, texturePitchAlignment = 32;
};
// clang-format on

// Those that only the real compiler knows are 0.
struct cudaFuncAttributes {
  int maxThreadsPerBlock = 1024, numRegs = 0, ptxVersion = 0, binaryVersion = 0;
  size_t sharedSizeBytes = 0, constSizeBytes = 0, localSizeBytes = 0;
  int maxDynamicSharedSizeBytes = 0;
};
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};
#endif

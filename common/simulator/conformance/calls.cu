// The runtime's calls, with good arguments and with each bad one.
#include <cuda_profiler_api.h>

#include "calls.cuh"

__constant__ int weight;

int host[8];
int number;
size_t size;
int* other;
void** const nowhere = nullptr;

int* eight_ints() { return uploaded(std::vector<int>(8)); }

void device() {
  cudaDeviceProp card;
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDevice(nullptr));
  SHOW((cudaGetDevice(&number), number));
  SHOW(cudaSetDevice(0));
  SHOW(cudaSetDevice(-1));
  SHOW(cudaSetDevice(99));
  SHOW(cudaDriverGetVersion(nullptr));
  SHOW(cudaRuntimeGetVersion(nullptr));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaGetDeviceProperties(&card, 99));
  SHOW(cudaGetDeviceProperties(&card, 0));
  SHOW(card.sharedMemPerBlock);
  SHOW(card.sharedMemPerBlockOptin);
  SHOW(card.sharedMemPerMultiprocessor);
  SHOW(card.reservedSharedMemPerBlock);
  SHOW(card.maxThreadsPerMultiProcessor);
  SHOW(card.maxBlocksPerMultiProcessor);
  SHOW(card.cooperativeLaunch);
  SHOW(card.maxTexture1D);
  SHOW(card.maxTexture2D[1]);
  SHOW(card.maxTexture3D[2]);
  SHOW(card.maxTexture2DLayered[2]);
  SHOW(card.texturePitchAlignment);
  SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaChooseDevice(nullptr, &card));
  SHOW(cudaChooseDevice(&number, nullptr));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 99));
  SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  SHOW(cudaDeviceGetLimit(&size, cudaLimit(99)));
  SHOW(cudaDeviceSetLimit(cudaLimit(99), 1));
  SHOW((cudaDeviceGetLimit(&size, cudaLimitStackSize), size));
  SHOW((cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize), size));
  SHOW((cudaDeviceGetLimit(&size, cudaLimitPrintfFifoSize), size));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
  SHOW(cudaSetDeviceFlags(1 << 20));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
  SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  SHOW(cudaProfilerStart());
  SHOW(cudaProfilerStop());
  SHOW((cudaSetDevice(99), cudaPeekAtLastError()));
  SHOW((cudaSetDevice(99), cudaGetLastError()));
  SHOW(cudaMemGetInfo(&size, &size));
  SHOW(cudaMemGetInfo(nullptr, &size));
}

void error_names() {
  for (const int code : {0,   1,   2,   3,   9,   12,  13,  17,  20,  21,  26,  27,   34,
                         35,  46,  98,  100, 101, 209, 215, 222, 400, 600, 700, 701,  702,
                         710, 712, 713, 715, 716, 717, 718, 719, 720, 801, 999, 12345}) {
    printf("cudaGetErrorName(%d), cudaGetErrorString(): %s, %s\n", code,
           cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
  }
}

void allocations() {
  int* memory = eight_ints();
  int* mapped = nullptr;
  cudaPointerAttributes attributes;
  SHOW(cudaMalloc(nowhere, 4));
  SHOW(cudaMalloc(&other, 0));
  SHOW(other == nullptr);
  SHOW(cudaMalloc(&other, ~size_t{0}));
  SHOW(size_t(memory) % 256);
  SHOW(cudaMallocAsync(nowhere, 4, nullptr));
  SHOW(cudaMallocAsync(&other, 4, nullptr));
  SHOW(cudaFreeAsync(other, nullptr));
  SHOW(cudaFreeAsync(nullptr, nullptr));
  SHOW(cudaFreeAsync(host, nullptr));
  SHOW(cudaMallocManaged(nowhere, 4));
  SHOW(cudaMallocManaged(&other, 0));
  SHOW(cudaMallocManaged(&other, 4, 9));
  SHOW(cudaMallocManaged(&other, 4, 0));
  SHOW(cudaMallocPitch(&other, nullptr, 4, 4));
  SHOW(cudaMallocPitch(nowhere, &size, 4, 4));
  SHOW((cudaMallocPitch(&other, &size, 513, 4), size));
  SHOW(cudaMallocPitch(&other, &size, 512, size_t{1} << 60));
  SHOW(cudaMallocHost(nowhere, 4));
  SHOW(cudaHostAlloc(&other, 4, 1 << 20));
  SHOW(cudaHostAlloc(&other, 4, cudaHostAllocMapped));
  SHOW(cudaHostGetDevicePointer(nowhere, other, 0));
  SHOW(cudaHostGetDevicePointer(&mapped, other, 1));
  SHOW(cudaFree(other));
  SHOW(cudaFreeHost(other));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(memory));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(memory + 1));
  SHOW(cudaHostGetDevicePointer(&other, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostRegister(nullptr, 4, 0));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, sizeof host, 1 << 20));
  SHOW(cudaHostRegister(memory, 4, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaPointerGetAttributes(nullptr, memory));
  SHOW((cudaPointerGetAttributes(&attributes, memory + 1), attributes.type));
  SHOW((cudaPointerGetAttributes(&attributes, host), attributes.type));
  SHOW(cudaFree(memory));
  SHOW(cudaFree(memory));
}

void managed_memory() {
  int* memory = eight_ints();
  int* managed = nullptr;
  const cudaMemLocation card{cudaMemLocationTypeDevice, 0};
  const cudaMemLocation no_card{cudaMemLocationTypeDevice, 99};
  cudaMallocManaged(&managed, 32);
  SHOW(cudaMemPrefetchAsync(managed, 32, card, 0));
  SHOW(cudaMemPrefetchAsync(managed, 32, no_card, 0));
  SHOW(cudaMemPrefetchAsync(managed, 1 << 30, card, 0));
  SHOW(cudaMemPrefetchAsync(memory, 32, card, 0));
  SHOW(cudaMemPrefetchAsync(nullptr, 32, card, 0));
  SHOW(cudaMemAdvise(managed, 32, cudaMemAdviseSetReadMostly, card));
  SHOW(cudaMemAdvise(managed, 32, cudaMemoryAdvise(99), card));
  SHOW(cudaMemAdvise(memory, 32, cudaMemAdviseSetReadMostly, card));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(nullptr, memory, 0, cudaMemAttachGlobal));
}

void pools() {
  cudaMemPool_t pool = nullptr;
  constexpr auto threshold = cudaMemPoolAttrReleaseThreshold;
  SHOW(cudaDeviceGetDefaultMemPool(nullptr, 0));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolSetAttribute(nullptr, threshold, &size));
  SHOW(cudaMemPoolSetAttribute(pool, threshold, &(size = 4096)));
  SHOW((cudaMemPoolGetAttribute(pool, threshold, &(size = 0)), size));
  SHOW(cudaMemPoolGetAttribute(nullptr, threshold, &size));
  SHOW(cudaMemPoolTrimTo(nullptr, 0));
  SHOW(cudaMemPoolTrimTo(pool, 0));
}

void copies() {
  int* memory = eight_ints();
  constexpr auto up = cudaMemcpyHostToDevice;
  constexpr auto down = cudaMemcpyDeviceToHost;
  SHOW(cudaMemcpy(memory, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(memory, host, 0, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(nullptr, host, 4, up));
  SHOW(cudaMemcpy(memory, nullptr, 4, up));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, up));
  SHOW(cudaMemcpy(host, host + 1, 4, up));
  SHOW(cudaMemcpy(memory, host, 4, down));
  SHOW(cudaMemcpy(host, memory, 4, up));
  SHOW(cudaMemcpy(memory, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(memory + 1, host, sizeof host, up));
  SHOW(cudaMemcpy(host, memory, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpyAsync(memory, host, 4, cudaMemcpyKind(7)));
  SHOW(cudaMemcpyAsync(memory + 1, host, sizeof host, up));
  SHOW(cudaMemcpy2D(memory, 4, host, 8, 8, 2, up));
  SHOW(cudaMemcpy2D(memory, 0, host, 8, 8, 2, up));
  SHOW(cudaMemcpy2D(memory, 32, host, 8, 8, 2, up));
  SHOW(cudaMemcpy2DAsync(memory, 8, host, 4, 8, 2, up));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(memory, 0, 33));
  SHOW(cudaMemsetAsync(memory, 0, 33));
  SHOW(cudaMemset2D(memory, 4, 0, 8, 2));
  SHOW((cudaMemset(memory, 0x1ff, 3), downloaded(memory, 1)[0]));
  SHOW(cudaMemcpyToSymbol(weight, host, 4, 0, down));
  SHOW(cudaMemcpyToSymbol(weight, host, 4, 0, cudaMemcpyHostToHost));
  SHOW(cudaMemcpyToSymbol(weight, host, 8));
  SHOW(cudaMemcpyToSymbol(weight, host, 4, 1));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbolAsync(weight, host, 8));
  SHOW(cudaMemcpyFromSymbol(host, weight, 4, 0, up));
  SHOW(cudaMemcpyFromSymbolAsync(host, weight, 8));
  SHOW(cudaGetSymbolAddress((void**)&other, host));
  SHOW(cudaGetSymbolSize(&size, host));
  SHOW((cudaGetSymbolSize(&size, weight), size));
}

void streams() {
  cudaStream_t stream = nullptr;
  SHOW(cudaStreamCreate(nullptr));
  SHOW(cudaStreamCreateWithFlags(&stream, 9));
  SHOW(cudaStreamCreateWithPriority(&stream, 9, 0));
  SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -99));
  SHOW((cudaDeviceGetStreamPriorityRange(nullptr, &number), number));
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamSynchronize(cudaStreamPerThread));
  SHOW(cudaStreamWaitEvent(stream, nullptr));
  SHOW(cudaLaunchHostFunc(stream, nullptr, nullptr));
  SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  SHOW(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
  SHOW(cudaStreamDestroy(stream));
  SHOW(cudaStreamDestroy(nullptr));
}

void events() {
  cudaEvent_t event = nullptr;
  cudaEvent_t untimed = nullptr;
  cudaEvent_t unrecorded = nullptr;
  float ms = 0;
  SHOW(cudaEventCreate(nullptr));
  SHOW(cudaEventCreateWithFlags(&event, 1 << 20));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  cudaEventCreate(&event);
  cudaEventCreate(&unrecorded);
  cudaEventRecord(event);
  cudaEventRecord(untimed);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventQuery(nullptr));
  SHOW(cudaEventQuery(unrecorded));
  SHOW(cudaEventSynchronize(nullptr));
  SHOW(cudaEventSynchronize(unrecorded));
  SHOW(cudaStreamWaitEvent(nullptr, unrecorded));
  SHOW(cudaStreamWaitEvent(nullptr, event, 9));
  SHOW(cudaEventElapsedTime(&ms, event, unrecorded));
  SHOW(cudaEventElapsedTime(&ms, event, untimed));
  SHOW(cudaEventElapsedTime(&ms, nullptr, event));
  SHOW(cudaEventElapsedTime(nullptr, event, event));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventDestroy(event));
}

void reset() {
  int* memory = eight_ints();
  SHOW(cudaMemcpyToSymbol(weight, &(number = 5), 4));
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(memory));
  SHOW((cudaMemcpyFromSymbol(&number, weight, 4), number));
}

int main() {
  return run_apart(
      {device, error_names, allocations, managed_memory, pools, copies, streams, events, reset});
}

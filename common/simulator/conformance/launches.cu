// Launches, their limits, and what the calls return once a kernel has failed.
#include <cooperative_groups.h>

#include <cassert>

#include "calls.cuh"

#define LAUNCH(kernel, ...)                   \
  show_call(#kernel "<<<" #__VA_ARGS__ ">>>", \
            ([&] { kernel<<<__VA_ARGS__>>>(); }(), cudaPeekAtLastError()))

__device__ int sink;

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void has_40_kib() {
  __shared__ int tile[10 << 10];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) sink = tile[blockDim.x - 1];
}
__global__ void stores(int* place, int value) { *place = value; }
__global__ void sums_twice(int* total) {
  const auto grid = cooperative_groups::this_grid();
  atomicAdd(&total[0], 1);
  grid.sync();
  atomicAdd(&total[1], total[0]);
}

void shapes() {
  LAUNCH(nothing, 1, 1024);
  LAUNCH(nothing, 1, 1025);
  LAUNCH(nothing, 1, 0);
  LAUNCH(nothing, 1, dim3(1, 1, 65));
  LAUNCH(nothing, 1, dim3(32, 33));
  LAUNCH(nothing, 0, 1);
  LAUNCH(nothing, dim3(1, 65536), 1);
  LAUNCH(nothing, 1U << 31, 1);
  LAUNCH(nothing, 1, 1, 48 << 10);
  LAUNCH(nothing, 1, 1, 50 << 10);
  LAUNCH(bounded, 1, 129);
  LAUNCH(has_40_kib, 1, 32, 8 << 10);
  LAUNCH(has_40_kib, 1, 32, 16 << 10);
  constexpr auto most_shared = cudaFuncAttributeMaxDynamicSharedMemorySize;
  SHOW(cudaFuncSetAttribute(nothing, most_shared, 1 << 20));
  SHOW(cudaFuncSetAttribute(nothing, most_shared, -1));
  SHOW(cudaFuncSetAttribute(has_40_kib, most_shared, 200 << 10));
  SHOW(cudaFuncSetAttribute(nothing, most_shared, 100 << 10));
  LAUNCH(nothing, 1, 1, 100 << 10);
  SHOW(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
  SHOW(cudaDeviceSynchronize());
}

template <class Kernel>
int blocks_of(Kernel kernel, int threads, size_t shared_bytes) {
  int blocks = -1;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
  return blocks;
}

size_t bytes_for(int threads) { return size_t(threads) * 100; }

void occupancy() {
  cudaFuncAttributes attributes;
  int blocks = 0;
  int threads = 0;
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
  SHOW(
      (cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 96, 0, 0), blocks));
  SHOW((cudaOccupancyMaxPotentialBlockSizeVariableSMem(&blocks, &threads, nothing, bytes_for),
        threads));
  SHOW(blocks_of(nothing, 32, 0));
  SHOW(blocks_of(nothing, 100, 0));
  SHOW(blocks_of(nothing, 1025, 0));
  SHOW(blocks_of(nothing, 32, 6273));
  SHOW(blocks_of(nothing, 32, 16 << 10));
  SHOW(blocks_of(nothing, 32, 50 << 10));
  SHOW(blocks_of(has_40_kib, 128, 0));
  SHOW(blocks_of(bounded, 256, 0));
  SHOW((cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, nothing), threads));
  SHOW((cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded), threads));
  SHOW((cudaFuncGetAttributes(&attributes, has_40_kib), attributes.sharedSizeBytes));
  SHOW((cudaFuncGetAttributes(&attributes, bounded), attributes.maxThreadsPerBlock));
  SHOW((cudaFuncGetAttributes(&attributes, has_40_kib), attributes.maxDynamicSharedSizeBytes));
  SHOW(cudaFuncGetAttributes(nullptr, nothing));
}

void by_call() {
  int* total = uploaded(std::vector<int>(2));
  int value = 7;
  void* arguments[] = {&total, &value};
  SHOW(cudaLaunchCooperativeKernel((void*)sums_twice, 4, 32, arguments));
  SHOW(downloaded(total, 2)[1]);
  SHOW(cudaLaunchCooperativeKernel((void*)sums_twice, 100000, 32, arguments));
  SHOW(cudaLaunchKernel((void*)stores, 1, 1, arguments));
  SHOW(downloaded(total, 1)[0]);
  SHOW(cudaLaunchKernel(stores, 1, 1025, arguments));
  SHOW(cudaLaunchKernel((void*)shapes, 1, 1, arguments));
}

__global__ void takes_heap(size_t bytes) {
  printf("malloc(%llu): %d\n", 1ULL * bytes, malloc(bytes) != nullptr);
}
__global__ void formats() {
  printf("formats: %*d %-4llu| %+.2lf %hd %#x %c %s %e %g %%\n", 3, 1, 2ULL, 3.0, short(4), 5U, 'x',
         "y", 1e9, 1e-9);
  printf("a precision from an argument: %.*f\n", 1, 1.0);
  printf("what printf returns: %d\n", printf("%d %d ", 10, 20));
}

void in_kernels() {
  takes_heap<<<1, 1>>>(7 << 20);
  takes_heap<<<1, 1>>>(9 << 20);
  formats<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
}

__global__ void asserts(int value) { assert(value > 0); }
__global__ void traps() { __trap(); }

void after_an_assert() {
  int* memory = uploaded(std::vector<int>(1));
  int number = 0;
  size_t size = 0;
  cudaStream_t stream = nullptr;
  asserts<<<1, 1>>>(0);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMemset(memory, 0, 4));
  SHOW(cudaMemcpy(&number, memory, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMalloc(&memory, 4));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaMemGetInfo(&size, &size));
  LAUNCH(nothing, 1, 1);
}

void after_a_null_pointer() {
  stores<<<1, 1>>>(nullptr, 1);
  show_call("a store through null", cudaDeviceSynchronize());
}
void after_a_misaligned_pointer() {
  stores<<<1, 1>>>(reinterpret_cast<int*>(uploaded(std::vector<char>(8)) + 1), 1);
  show_call("a misaligned store", cudaDeviceSynchronize());
}
void after_a_trap() {
  traps<<<1, 1>>>();
  show_call("__trap()", cudaDeviceSynchronize());
}

int main() {
  return run_apart({shapes, occupancy, by_call, in_kernels, after_an_assert, after_a_null_pointer,
                    after_a_misaligned_pointer, after_a_trap});
}

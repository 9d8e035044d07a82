// Right programs that launch a kernel by its address, wait for the whole grid, or ask what a kernel
// needs. Each leaves sum_of_values in out[0].
#include <cooperative_groups.h>

#include "specimen.cuh"

namespace cg = cooperative_groups;

// ---- cudaLaunchKernel ----

template <class T, int scale>
__global__ void add_scaled(Data d, char /*padding*/, T factor, const int* __restrict__ values) {
  atomicAdd(d.out, int(scale * factor * T(values[me()])));
}

void by_address(Data d) {
  char padding = 0;
  double half = 0.5;
  void* arguments[] = {&d, &padding, &half, &d.values};
  cudaLaunchKernel((void*)add_scaled<double, 2>, blocks, threads, arguments);
}

// ---- The grid's barrier ----

// Each round, every thread takes over the value of one in another block.
__global__ void rotate_and_add(Data d, int* spare) {
  const cg::grid_group grid = cg::this_grid();
  __shared__ int kept[threads];
  kept[threadIdx.x] = grid.is_valid();
  for (int round = 0; round < 3; ++round) {
    spare[me()] = d.values[(me() + threads + 1) % count];
    grid.sync();
    d.values[me()] = spare[count - 1 - me()];
    cg::sync(grid);
  }
  atomicAdd(d.out, d.values[(me() + 1) % count] * kept[threads - 1 - threadIdx.x]);
}

void grid_barrier(Data d) {
  int* spare = allocate<int>(count);
  void* arguments[] = {&d, &spare};
  cudaLaunchCooperativeKernel(rotate_and_add, blocks, threads, arguments);
}

// ---- Static shared memory ----

__shared__ int outside[1024];
__shared__ int of_another_kernel[1024];
__global__ void another_kernel(Data d) { *d.out = of_another_kernel[*d.values]; }

template <class T, int size>
__device__ __noinline__ int through_shared(int value) {
  __shared__ T staged[size];
  staged[threadIdx.x] = value;
  __syncthreads();
  return int(staged[threads - 1 - threadIdx.x]);
}

// It has 40 KiB in all, of which it touches little.
__global__ void forty_kibibytes(Data d) {
  __shared__ int own[5 * 1024];
  own[threadIdx.x] = outside[threadIdx.x] = through_shared<int, 2048>(d.values[me()]);
  __syncthreads();
  int value = own[threadIdx.x ^ 1];
  if (value < 0) value = through_shared<float, 2048>(outside[-value]);
  atomicAdd(d.out, value);
}

void static_shared_counts(Data d) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, forty_kibibytes);
  int resident = 0, room = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, forty_kibibytes, threads, 0);
  cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0);
  if (attributes.sharedSizeBytes != 40 << 10 || resident != room / (41 << 10)) return;
  forty_kibibytes<<<blocks, threads, 16 << 10>>>(d);
  if (cudaGetLastError() == cudaErrorInvalidValue) forty_kibibytes<<<blocks, threads, 8 << 10>>>(d);
}

void opted_in(Data d) {
  cudaFuncSetAttribute(forty_kibibytes, cudaFuncAttributeMaxDynamicSharedMemorySize, 16 << 10);
  forty_kibibytes<<<blocks, threads, 16 << 10>>>(d);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(by_address, ""),
                          HOST(grid_barrier, ""),
                          HOST(static_shared_counts, ""),
                          HOST(opted_in, ""),
                      });
}

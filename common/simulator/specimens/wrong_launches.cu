// One fault each, of the grid's barrier and of what a kernel is launched with. A comment names the
// specimen whose report must name that line.
#include <cooperative_groups.h>

#include "specimen.cuh"

namespace cg = cooperative_groups;

template <void (*kernel)(Data), int grid = blocks>
void together(Data d) {
  void* arguments[] = {&d};
  cudaLaunchCooperativeKernel(kernel, grid, threads, arguments);  // grid_too_large
}

__global__ void ordinary_launch(Data /*d*/) {
  cg::this_grid().sync();  // ordinary_launch
}

__global__ void block_leaves(Data /*d*/) {
  if (blockIdx.x == 3) return;
  cg::this_grid().sync();  // block_leaves
}

// The first barrier orders the first round, and must not hide the race in the second.
__global__ void one_barrier_short(Data d) {
  const int first = d.values[0];
  cg::this_grid().sync();
  if (me() == 0) d.values[0] = first + 1;       // one_barrier_short
  if (blockIdx.x > 1) d.out[me()] = *d.values;  // one_barrier_short
}

template <class T>
__global__ void untouched(T* out) {
  __shared__ T table[10 * 1024];
  if (*out == 0) return;
  table[threadIdx.x] = *out;
  __syncthreads();
  *out = table[*out];
}

void too_much_together(Data d) {
  untouched<<<blocks, threads, 16 << 10>>>(d.out);  // too_much_together
}

int main(int argc, char** argv) {
  return run_specimen(
      argc, argv,
      {
          KERNEL(ordinary_launch, "start the kernel with cudaLaunchCooperativeKernel"),
          {"block_leaves", "only some threads reach", together<block_leaves>},
          {"one_barrier_short", "Put grid.sync() between", together<one_barrier_short>},
          {"grid_too_large", "too many blocks in cooperative", together<block_leaves, 100000>},
          HOST(too_much_together, "may have 8192 beside its 40960 bytes"),
      });
}

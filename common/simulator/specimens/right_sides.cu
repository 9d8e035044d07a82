// Right programs that pass objects and functions' addresses between the host and the device.
#include <new>

#include "specimen.cuh"

struct Scale {
  int factor = 1;
  __host__ __device__ virtual int of(int value) const { return factor * value; }
};

__global__ void make_anew(Scale* scale) {
  const int factor = scale->factor;
  (new (scale) Scale)->factor = factor;
}
__global__ void add_scaled(const Scale* scale, Data d) {
  atomicAdd(d.out, scale->of(d.values[me()]));
}

void object_made_anew(Data d) {
  const Scale scale;
  auto* copy = allocate<Scale>(1);
  cudaMemcpy(copy, &scale, sizeof scale, cudaMemcpyHostToDevice);
  make_anew<<<1, 1>>>(copy);
  add_scaled<<<blocks, threads>>>(copy, d);
}

using Function = int (*)(int);
__host__ __device__ int same(int value) { return value; }
__device__ Function same_on_device = same;

__global__ void add_results(Function function, Data d) {
  atomicAdd(d.out, function(d.values[me()]));
}

void fetched_pointer(Data d) {
  Function function = nullptr;
  cudaMemcpyFromSymbol(&function, same_on_device, sizeof function);
  add_results<<<blocks, threads>>>(function, d);
}

__global__ void choose(Function* chosen) { *chosen = same; }

void pointer_from_kernel(Data d) {
  Function* chosen = nullptr;
  cudaMallocManaged(&chosen, sizeof *chosen);
  choose<<<1, 1>>>(chosen);
  cudaDeviceSynchronize();
  add_results<<<blocks, threads>>>(*chosen, d);
}

// A library may free and allocate unseen, and then get the same address for more bytes.
void memory_used_again(Data d) {
  constexpr size_t bytes = 40;
  void* (*const volatile unseen_malloc)(size_t) = malloc;
  void (*const volatile unseen_free)(void*) = free;
  unseen_free(malloc(bytes - 8));
  void* again = unseen_malloc(bytes);
  cudaMemcpy(again, d.values, bytes, cudaMemcpyDeviceToHost);
  free(again);

  int rows[2][3] = {{0}, {0, 0, sum_of_values}};
  cudaMemcpy(d.values, rows[0], sizeof rows, cudaMemcpyHostToDevice);
  cudaMemcpy(d.out, &rows[1][2], sizeof(int), cudaMemcpyHostToDevice);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(object_made_anew, ""),
                          HOST(fetched_pointer, ""),
                          HOST(pointer_from_kernel, ""),
                          HOST(memory_used_again, ""),
                      });
}

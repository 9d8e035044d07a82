// One fault each, of addresses, sizes and unwritten memory. A comment names the specimen whose
// report must name that line.
#include <cassert>

#include "specimen.cuh"

__global__ void add_all(Data d) {
  atomicAdd(d.out, d.values[me()]);  // host_pointer null_pointer freed_memory short_copy
}

__global__ void reads_past_end(Data d) {
  int next = d.values[me() + 1];  // reads_past_end
  atomicAdd(d.out, d.values[me()] + (next == -1));
}

__global__ void writes_before_start(Data d) {
  atomicAdd(d.out, d.values[me()]);
  if (me() == 130) d.out[-1] = 0;  // writes_before_start
}

__global__ void unsigned_index(Data d) {
  d.out[me()] = d.values[threadIdx.x - 1];  // unsigned_index
}

__global__ void overruns_shared(Data d) {
  __shared__ int staged[threads];
  int* shifted = staged + 1;
  shifted[threadIdx.x] = d.values[me()];  // overruns_shared
  __syncthreads();
  atomicAdd(d.out, shifted[threads - 1 - threadIdx.x]);
}

__global__ void stages(Data d) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = d.values[me()];  // shared_size
  __syncthreads();
  atomicAdd(d.out, staged[threads - 1 - threadIdx.x]);
}
void shared_size(Data d) { stages<<<blocks, threads, threads>>>(d); }

__global__ void shared_pointer(Data d) {
  __shared__ int* row;
  row[threadIdx.x] = d.values[me()];  // shared_pointer
}

__global__ void overruns_local(Data d) {
  int digits[4] = {};
  digits[threadIdx.x % 5] = d.values[me()];  // overruns_local
  atomicAdd(d.out, digits[0] + digits[1] + digits[2] + digits[3]);
}

__global__ void misaligned(Data d) {
  int2 pair = *reinterpret_cast<const int2*>(d.values + 1);  // misaligned
  atomicAdd(d.out, d.values[me()] + (pair.x == pair.y));
}

__global__ void asserts(Data d) {
  assert(d.values[me()] < 700);  // asserts
}

void host_pointer(Data d) {
  std::vector<int> copy(count);
  add_all<<<blocks, threads>>>({copy.data(), d.out});
  cudaDeviceSynchronize();
}

void null_pointer(Data d) { add_all<<<blocks, threads>>>({nullptr, d.out}); }

void freed_memory(Data d) {
  cudaFree(d.values);
  add_all<<<blocks, threads>>>(d);
}

void device_pointer(Data d) {
  printf("%d\n", d.values[3]);  // device_pointer
}

void frees_twice(Data d) {
  cudaFree(d.values);
  cudaFree(d.values);  // frees_twice
}

// ---- What the card refuses ----

void long_copy(Data d) {
  cudaMemcpy(d.out + 1, d.values, count * sizeof(int), cudaMemcpyDeviceToDevice);  // long_copy
}

void wrong_direction(Data d) {
  int total = 0;
  cudaMemcpy(&total, d.values, sizeof total, cudaMemcpyHostToDevice);  // wrong_direction
}

__device__ int table[4];
void copy_to_variable(Data) {
  const int four[4] = {};
  cudaMemcpy(table, four, sizeof four, cudaMemcpyHostToDevice);  // copy_to_variable
}

void large_block(Data d) {
  add_all<<<1, dim3(32, 33)>>>(d);  // large_block
}

__global__ void __launch_bounds__(64) bounded(Data d) { atomicAdd(d.out, d.values[me()]); }
void launch_bounds(Data d) {
  bounded<<<blocks, threads>>>(d);  // launch_bounds
}

void much_shared(Data d) {
  stages<<<blocks, threads, 64 << 10>>>(d);  // much_shared
}

// ---- Memory that nothing wrote ----

__global__ void unwritten_shared(Data d) {
  __shared__ int sum;
  atomicAdd(&sum, d.values[me()]);  // unwritten_shared
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(d.out, sum);
}

__global__ void unwritten_padding(Data d) {
  __shared__ int staged[threads];
  if (me() < count - 1) staged[threadIdx.x] = d.values[me()];
  __syncthreads();
  atomicAdd(d.out, staged[threads - 1 - threadIdx.x]);  // unwritten_padding
}

void short_copy(Data d) {
  int* copy = allocate<int>(count);
  cudaMemcpy(copy, d.values, count, cudaMemcpyDeviceToDevice);
  add_all<<<blocks, threads>>>({copy, d.out});
}

__global__ void doubles(const int* in, int* out) { out[me()] = 2 * in[me()]; }
void missing_tail(Data d) {
  int* twice = allocate<int>(count);
  doubles<<<blocks - 1, threads>>>(d.values, twice);
  std::vector<int> copy(count);
  cudaMemcpy(copy.data(), twice, count * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", copy.back());  // missing_tail
}

int main(int argc, char** argv) {
  return run_specimen(
      argc, argv,
      {
          KERNEL(reads_past_end,
                 "block 5, thread 127: reads out of bounds, 4 bytes at offset 3072"),
          KERNEL(writes_before_start,
                 "block 1, thread 2: writes out of bounds, 4 bytes at offset -4"),
          KERNEL(unsigned_index, "has gone below zero"),
          KERNEL(overruns_shared, "offset 512 in 512 bytes of shared memory (staged)"),
          HOST(shared_size, "the launch's third argument"),
          KERNEL(overruns_local, "thread 4: indexes an array out of bounds: index 4"),
          KERNEL(misaligned, "misaligned for its type"),
          KERNEL(asserts, "block 5, thread 59: the assertion"),
          HOST(host_pointer, "reads through a host pointer"),
          HOST(null_pointer, "reads through a null pointer"),
          HOST(freed_memory, "reads freed memory"),
          HOST(device_pointer, "host code uses a device pointer"),
          HOST(frees_twice, "freed already"),
          HOST(long_copy, "3072 bytes at offset 4 in 3072"),
          HOST(wrong_direction, "not device memory"),
          HOST(copy_to_variable, "cudaMemcpyToSymbol"),
          HOST(large_block, "32 x 33 x 1 threads"),
          HOST(launch_bounds, "__launch_bounds__ allow 64"),
          HOST(much_shared, "65536 bytes of shared memory"),
          KERNEL(shared_pointer, "write `extern __shared__ float s[]`"),
          KERNEL(unwritten_shared, "updates shared memory (sum) that nothing has written"),
          KERNEL(unwritten_padding, "block 5, thread 0: reads shared memory (staged) that nothing"),
          HOST(short_copy, "that nothing has written, at offset 768"),
          HOST(missing_tail, "host code reads a copy of global memory"),
      });
}

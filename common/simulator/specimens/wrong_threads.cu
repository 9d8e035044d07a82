// One fault each: garbage from a shuffle, arrays that overlap, a warp's tail, and threads that
// never end. A comment names the specimen whose report must name that line.
#include "specimen.cuh"

// ---- A value from a lane that takes no part ----

__global__ void absent_lane_summed(Data d) {
  const unsigned present = __ballot_sync(all_lanes, me() < count - 12);
  if (me() >= count - 12) return;
  int sum = d.values[me()];
  for (int step = 16; step > 0; step /= 2) {
    sum += __shfl_down_sync(present, sum, step);  // absent_lane_summed
  }
  if (threadIdx.x % 32 == 0) atomicAdd(d.out, sum);
}

// The first shuffle's garbage is dropped. That of the second shows only if it is below zero.
__global__ void absent_lane_in_minimum(Data d) {
  if (threadIdx.x >= 20) return;
  const int next = __shfl_down_sync(all_lanes, d.values[me()], 1);
  float least = threadIdx.x < 19 ? float(-next) : -1.0F;
  least = fminf(least, __shfl_xor_sync(all_lanes, least, 8));  // absent_lane_in_minimum
  d.out[me()] = int(least / 1e30F);
}

__global__ void absent_lane_as_index(Data d) {
  if (threadIdx.x == 0) return;
  const int first = __shfl_sync(all_lanes, int(blockIdx.x), 0);  // absent_lane_as_index
  d.out[me()] = d.values[first];
}

// ---- Two extern arrays ----

__global__ void difference(Data d) {
  extern __shared__ int left[];
  extern __shared__ int right[];
  left[threadIdx.x] = 2 * d.values[me()];  // two_externs room_for_one
  right[threadIdx.x] = d.values[me()];     // two_externs room_for_one
  __syncthreads();
  atomicAdd(d.out, left[threadIdx.x ^ 1] - right[threadIdx.x ^ 1]);
}

void two_externs(Data d) { difference<<<blocks, threads, 2 * sizeof(int) * threads>>>(d); }

void room_for_one(Data d) { difference<<<blocks, threads, sizeof(int) * threads>>>(d); }

__global__ void carve(Data d) {
  extern __shared__ int memory[];
  int* first = memory;
  int* second = memory;
  first[threadIdx.x] = 2 * d.values[me()];  // two_pointers
  second[threadIdx.x] = d.values[me()];     // two_pointers
  __syncthreads();
  atomicAdd(d.out, first[threadIdx.x ^ 1] - second[threadIdx.x ^ 1]);
}

void two_pointers(Data d) { carve<<<blocks, threads, 2 * sizeof(int) * threads>>>(d); }

// With two sizes of element the threads race as well, which is the same mistake.
extern __shared__ double weights[];
extern __shared__ int counts[];
__global__ void weigh(Data d) {
  weights[threadIdx.x] = 1.1;            // two_sizes
  counts[threadIdx.x] = d.values[me()];  // two_sizes
  __syncthreads();
  atomicAdd(d.out, int(weights[threadIdx.x] * counts[threadIdx.x]));
}

void two_sizes(Data d) { weigh<<<blocks, threads, (sizeof(double) + sizeof(int)) * threads>>>(d); }

// The alias is meant, but nvcc does not see it, and the sum is of the values that were overwritten.
__global__ void invert(Data d) {
  extern __shared__ int number[];
  extern __shared__ unsigned bits[];
  number[threadIdx.x] = ~d.values[me()];   // unseen_alias
  bits[threadIdx.x] = ~bits[threadIdx.x];  // unseen_alias
  atomicAdd(d.out, number[threadIdx.x]);
}

void unseen_alias(Data d) { invert<<<blocks, threads, sizeof(int) * threads>>>(d); }

// ---- Lanes that count on keeping in step ----

__global__ void unrolled_tail(Data d) {
  __shared__ int tree[threads];
  tree[threadIdx.x] = d.values[me()];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  volatile int* mine = tree + threadIdx.x;
  *mine = *mine + mine[32] + mine[64] + mine[96];  // unrolled_tail
  *mine = *mine + mine[16];                        // unrolled_tail
  *mine = *mine + mine[8];
  *mine = *mine + mine[4];
  *mine = *mine + mine[2];
  *mine = *mine + mine[1];
  if (threadIdx.x == 0) atomicAdd(d.out, *mine);
}

__global__ void volatile_counter(Data /*d*/) {
  __shared__ volatile int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x < 32) bins[threadIdx.x % 4] = bins[threadIdx.x % 4] + 1;  // volatile_counter
}

// ---- Threads that never end ----

__device__ int paths(int n) {
  return n == 1 ? 1 : paths(n - 1) + paths(n - 2);  // no_base_case
}
__global__ void no_base_case(Data d) { d.out[me()] = paths(d.values[4]); }

__global__ void endless_tree(Data d) {
  __shared__ int tree[threads];
  const unsigned last = d.out[0];
  tree[threadIdx.x] = d.values[me()];
  for (unsigned half = threads / 2; half >= last; half /= 2) __syncthreads();  // endless_tree
  d.values[me()] = tree[0];
}

__global__ void no_convergence(Data d) {
  const auto square = float(d.values[1]);
  float x = 1;
  while (fabsf(x * x - square) > 1e-9F) x = (x + square / x) / 2;  // no_convergence
  d.out[me()] = int(x);
}

__global__ void endless_stores(Data d) {
  for (int i = 0; i < 3; i = (i + 1) % 3) d.out[me()] = d.values[i];  // endless_stores
}

__global__ void endless_atomics(Data d) {
  for (int i = 0; i < 3 && me() < 2; i = (i + 1) % 3) atomicMax(d.out + i, 1);  // endless_atomics
}

__device__ __noinline__ void reset(int* counter) {
  __syncthreads();
  if (threadIdx.x == 0) *counter = 0;
  __syncthreads();
}

// Each round changes the memory, and then changes it back.
__global__ void endless_count(Data d) {
  while (atomicAdd(d.out + blockIdx.x, 1) < count) reset(d.out + blockIdx.x);  // endless_count
}

__global__ void zero_stride(Data d) {
  const unsigned stride = blockIdx.x * blockDim.x;
  for (unsigned i = me(); i < count; i += stride) atomicAdd(d.out, d.values[i]);  // zero_stride
}

__global__ void narrow_counter(Data d) {
  const int bins = d.values[255];
  int sum = 0;
  // NOLINTNEXTLINE(bugprone-too-small-loop-variable)
  for (unsigned char bin = 0; bin < bins; ++bin) sum += d.values[bin];  // narrow_counter
  atomicAdd(d.out, sum);
}

__global__ void empty_loop(Data /*d*/) {
  while (true) continue;  // empty_loop
}

__global__ void missing_step(Data d) {
  const int i = me();
  int sum = 0;
  while (i < count) sum += d.values[i];  // missing_step
  atomicAdd(d.out, sum);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          KERNEL(absent_lane_summed, "thread 100: shuffles from lane 20"),
                          KERNEL(absent_lane_in_minimum, "which takes no part"),
                          KERNEL(absent_lane_as_index, "shuffles from lane 0"),
                          HOST(two_externs, "arrays left and right overlap"),
                          HOST(room_for_one, "arrays left and right overlap"),
                          HOST(two_pointers, "both point to the start of the memory"),
                          HOST(two_sizes, "arrays weights and counts overlap"),
                          HOST(unseen_alias, "nvcc takes two names for separate memory"),
                          KERNEL(unrolled_tail, "volatile does not order threads"),
                          KERNEL(volatile_counter, "Use an atomic"),
                          KERNEL(no_base_case, "a recursion that does not end"),
                          KERNEL(endless_tree, "An unsigned is never below 0"),
                          KERNEL(no_convergence, "A float has only 7 digits"),
                          KERNEL(endless_stores, "have come back to the same values"),
                          KERNEL(endless_atomics, "no running thread will write"),
                          KERNEL(endless_count, "loops forever"),
                          KERNEL(zero_stride, "the stride is 0"),
                          KERNEL(narrow_counter, "its counter wraps round"),
                          KERNEL(empty_loop, "loops forever"),
                          KERNEL(missing_step, "Is a step such as ++i missing?"),
                      });
}

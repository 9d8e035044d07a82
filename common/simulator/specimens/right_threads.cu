// Right programs that look like those of wrong_threads.cu. Each leaves sum_of_values in out[0].
#include "specimen.cuh"

// ---- Garbage from a shuffle that is never used ----

// Twenty lanes of each warp take the values, each only from a lane that is there.
__global__ void guarded_tree(Data d) {
  const int lane = int(threadIdx.x) % 32;
  if (lane >= 20) return;
  int sum = d.values[me()] + (lane < 12 ? d.values[me() + 20] : 0);
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(0xfffff, sum, step);
    if (lane + step < 20) sum += other;
  }
  if (lane == 0) atomicAdd(d.out, sum);
}

// The upper lanes add up garbage, and even keep it in shared memory. Only lane 0's sum goes on.
__global__ void half_warp_tree(Data d) {
  __shared__ int sums[threads];
  if (threadIdx.x % 32 < 16) {
    int sum = d.values[me()] + d.values[me() + 16];
    for (int step = 8; step > 0; step /= 2) sum += __shfl_down_sync(0xffff, sum, step);
    sums[threadIdx.x] = sum;
  }
  __syncthreads();
  if (threadIdx.x < threads / 32) atomicAdd(d.out, sums[size_t{threadIdx.x} * 32]);
}

// ---- Two names for the same extern memory ----

__global__ void side_by_side(Data d) {
  extern __shared__ int whole[];
  extern __shared__ float real[];
  whole[threadIdx.x] = d.values[me()];
  real[threads + threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(d.out, whole[threadIdx.x ^ 1] * int(real[threads + (threadIdx.x ^ 1)]));
}

__global__ void cleared_and_copied_wide(Data d) {
  extern __shared__ int words[];
  extern __shared__ int4 wide[];
  if (threadIdx.x < threads / 4) wide[threadIdx.x] = make_int4(0, 0, 0, 0);
  __syncthreads();
  words[threadIdx.x] = d.values[me()];
  __syncthreads();
  if (threadIdx.x >= threads / 4) return;
  const int4 four = wide[threadIdx.x];
  atomicAdd(d.out, four.x + four.y + four.z + four.w);
}

__global__ void changed_in_place(Data d) {
  extern __shared__ int number[];
  extern __shared__ unsigned bits[];
  number[threadIdx.x] = ~d.values[me()];
  __syncthreads();
  bits[threadIdx.x] = ~bits[threadIdx.x];
  __syncthreads();
  atomicAdd(d.out, number[threadIdx.x]);
}

// One name does overwrite the other's blank, but the launch has room for only one array.
__global__ void one_array(Data d) {
  extern __shared__ int one_name[];
  extern __shared__ int other_name[];
  one_name[threadIdx.x] = -1;
  __syncthreads();
  other_name[threadIdx.x] = d.values[me()];
  __syncwarp();
  atomicAdd(d.out, one_name[threadIdx.x]);
}

// nvcc sees that two pointers are to one array, so no barrier is needed between them.
__global__ void changed_by_pointer(Data d) {
  extern __shared__ int memory[];
  int* values = memory;
  auto* inverse = reinterpret_cast<unsigned*>(memory);
  values[threadIdx.x] = ~d.values[me()];
  inverse[threadIdx.x] = ~inverse[threadIdx.x];
  atomicAdd(d.out, values[threadIdx.x]);
}

template <void (*kernel)(Data), int arrays>
void with_room(Data d) {
  kernel<<<blocks, threads, sizeof(int) * arrays * threads>>>(d);
}

// ---- Long loops that end ----

constexpr int many = 600000;

// The registers are the same in every round, and only the memory moves on.
__device__ __noinline__ bool count_down(int* counter) { return --*counter > 0; }
__global__ void counter_in_memory(Data d) {
  if (me() == 0) {
    d.out[1] = many;
    while (count_down(d.out + 1)) continue;
  }
  atomicAdd(d.out, d.values[me()]);
}

// All threads but the last are the same in every round.
__global__ void one_thread_decides(Data d) {
  __shared__ bool done;
  int rounds = 0;
  do {
    __syncthreads();
    if (threadIdx.x == threads - 1) done = blockIdx.x > 0 || ++rounds == many / threads;
    __syncthreads();
  } while (!done);
  atomicAdd(d.out, d.values[me()]);
}

__global__ void waits_on_three_flags(Data d) {
  volatile int* flags = d.out + 1;
  if (threadIdx.x == 0 && blockIdx.x >= 3) flags[blockIdx.x - 3] = 1;
  while (blockIdx.x == 0 && flags[0] + flags[1] + flags[2] < 3) continue;
  atomicAdd(d.out, d.values[me()]);
}

__device__ void use_up(int& left, int& stride) { stride = --left == 0; }
__global__ void changed_by_a_call(Data d) {
  int left = 20;
  int stride = 0;
  for (int i = 0; i < 1; i += stride) use_up(left, stride);
  left = 20;
  while (left > 0) use_up(left, stride);
  const auto step = [&] { ++left; };
  while (left < 20) step();
  atomicAdd(d.out, d.values[me()]);
}

__global__ void never_entered(Data d) {
  const bool again = d.values[0] == 0;
  for (int round = 0; round < 20; ++round) {
    while (again) __syncthreads();  // NOLINT(bugprone-infinite-loop)
  }
  atomicAdd(d.out, d.values[me()]);
}

__global__ void wraps_on_purpose(Data d) {
  const auto last = static_cast<unsigned char>(d.values[2]);
  for (int round = 0; round < 20; ++round) {
    for (unsigned char i = 254; i != last; ++i) atomicAdd(d.out + 1, 1);
    for (unsigned char i = 0; i < last; ++i) atomicAdd(d.out + 1, 1);
  }
  atomicAdd(d.out, d.values[me()]);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          KERNEL(guarded_tree, ""),
                          KERNEL(half_warp_tree, ""),
                          {"side_by_side", "", with_room<side_by_side, 2>},
                          {"cleared_and_copied_wide", "", with_room<cleared_and_copied_wide, 2>},
                          {"changed_in_place", "", with_room<changed_in_place, 2>},
                          {"changed_by_pointer", "", with_room<changed_by_pointer, 2>},
                          {"one_array", "", with_room<one_array, 1>},
                          KERNEL(counter_in_memory, ""),
                          KERNEL(one_thread_decides, ""),
                          KERNEL(waits_on_three_flags, ""),
                          KERNEL(changed_by_a_call, ""),
                          KERNEL(wraps_on_purpose, ""),
                          KERNEL(never_entered, ""),
                      });
}

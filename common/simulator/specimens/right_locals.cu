// Right programs that declare variables with no value, and pass local arrays on.
#include "specimen.cuh"

__global__ void broadcast(Data d) {
  int first;
  if (threadIdx.x % warpSize == 0) first = d.values[me()];
  first = __shfl_sync(all_lanes, first, 0);  // NOLINT(clang-analyzer-core.*): dropped
  atomicAdd(d.out, first + me() % warpSize);
}

__global__ void set_in_first_round(Data d) {
  int best, sum;
  for (int i = 0; i < 3; ++i) {
    const int value = d.values[me()] - i;
    if (i == 0 || value > best) best = value;
    if (i > 0) {
      sum += value;
    } else {
      sum = value;
    }
  }
  atomicAdd(d.out, sum + 3 - 2 * best);
}

__global__ void read_and_dropped(Data d) {
  int parts[4], prior, sum = 0;
  parts[0] = parts[1] = d.values[me()];
  for (int i = 0; i < 4; ++i) {
    // NOLINTBEGIN(clang-analyzer-core.*): these two are dropped
    const int part = parts[i];
    const int rise = i - prior;
    // NOLINTEND(clang-analyzer-core.*)
    if (i == d.values[0]) sum += part * rise;
    prior = i;
  }
  atomicAdd(d.out, sum);
}

__device__ void fetch(Data d, int& value, int* pair) { value = pair[0] = pair[1] = d.values[me()]; }

__global__ void set_elsewhere(Data d) {
  struct Parts {
    int used;
    int unused;
  };
  int value, pair[2];
  fetch(d, value, pair);
  value += pair[0];
  Parts parts;
  parts.used = value;
  const Parts copy = parts;
  atomicAdd(d.out, copy.used - pair[1]);
}

struct Total {
  int value = 0;
  __device__ void operator+=(int more) { value += more; }
  __device__ operator int() const { return value; }
};

__global__ void set_by_constructor(Data d) {
  Total total;
  total += d.values[me()];
  atomicAdd(d.out, total);
}

// Its slots are left unset, and the unused ones are stored with the rest.
struct List {
  __device__ List() : size(0) {}  // NOLINT(clang-analyzer-optin.*)
  __device__ void push(int value) { slots[size++] = value; }
  int size;
  int slots[3];
};

__device__ int stored_lists[count][4];

__global__ void stored_with_free_slots(Data d) {
  List list;
  list.push(d.values[me()]);
  memcpy(stored_lists[me()], &list, sizeof list);
  atomicAdd(d.out, stored_lists[me()][1]);
}

// Its constructor sets one member by way of a method, before its body.
struct Range {
  __device__ explicit Range(int value) : high(set_low(value)) {}
  __device__ int set_low(int value) { return low = value; }
  int low, high;
};

__global__ void set_before_the_body(Data d) {
  Range range(d.values[me()]);
  range.low += range.high;
  atomicAdd(d.out, range.low / 2);
}

__device__ int add_up(const int* first, const int* end) {
  return first == end ? 0 : *first + add_up(first + 1, end);
}

__global__ void arrays_passed_on(Data d) {
  const int weights[] = {1, -2, 2};
  alignas(16) int rows[2][4] = {};
  for (int k = 0; k < 3; ++k) rows[1][k + 1] = weights[k] * d.values[me()];
  __syncthreads();
  switch (add_up(weights, weights + sizeof weights / sizeof weights[0])) {
    case 1:
      int whole[8];
      memcpy(whole, rows, sizeof rows);
      atomicAdd(d.out, add_up(whole, whole + 8));
      break;
    default: break;
  }
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          KERNEL(broadcast, ""),
                          KERNEL(set_in_first_round, ""),
                          KERNEL(read_and_dropped, ""),
                          KERNEL(set_elsewhere, ""),
                          KERNEL(set_by_constructor, ""),
                          KERNEL(stored_with_free_slots, ""),
                          KERNEL(set_before_the_body, ""),
                          KERNEL(arrays_passed_on, ""),
                      });
}

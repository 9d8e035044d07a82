// One fault each, in a thread's local variables or its arithmetic. A comment names the specimen
// whose report must name that line.
#include <climits>

#include "specimen.cuh"

// NOLINTBEGIN(clang-analyzer-core.*, bugprone-narrowing-conversions): these are the faults

#ifndef LAB_SIMULATOR
#pragma nv_diag_suppress 174, 186, 549  // nvcc sees some of these faults
#endif

// ---- Variables that were never set ----

__global__ void unset_sum(Data d) {
  int sum;
  for (int i = 0; i <= me() % 4; ++i) sum += d.values[i];  // unset_sum
  d.out[me()] = sum;
}

__global__ void unset_maximum(Data d) {
  float best;
  for (int i = 0; i <= me() % 4; ++i) best = fmaxf(best, float(d.values[i]));  // unset_maximum
  d.out[me()] = best;
}

__global__ void unset_minimum(Data d) {
  int least, at = 0;
  for (int i = 0; i <= me() % 4; ++i) {
    if (d.values[i] < least) least = d.values[at = i];  // unset_minimum
  }
  d.out[me()] = at;
}

__global__ void unset_counts(Data d) {
  unsigned counts[8];
  for (int i = 0; i < 32; ++i) counts[d.values[i] % 8]++;  // unset_counts
  d.out[me()] = int(counts[1]);
}

__global__ void unset_member(Data d) {
  int2 sums;
  sums.x = 0;
  for (int i = 0; i <= me() % 4; ++i) {
    sums.x += i;
    sums.y += d.values[i];  // unset_member
  }
  d.out[me()] = sums.x + sums.y;
}

__global__ void unset_pointer(Data d) {
  int* row;
  if (d.values[0] > 1) row = d.out;
  row[me()] = 1;  // unset_pointer
}

__global__ void unset_result(Data d) {
  int result;
  if (me() < count) d.out[me()] = result;  // unset_result
}

__global__ void unset_index(Data d) {
  int i;
  if (i < count) d.out[i] = 1;  // unset_index
}

__device__ void add_to(int& sum, int more) { sum += more; }

__global__ void unset_by_reference(Data d) {
  int sum;  // unset_by_reference
  for (int i = 0; i < 4; ++i) add_to(sum, d.values[i]);
  d.out[me()] = sum;
}

__device__ void tally(int* bins, int value) { ++bins[value % 4]; }

__global__ void unset_by_pointer(Data d) {
  int bins[4];  // unset_by_pointer
  for (int i = 0; i < 8; ++i) tally(bins, d.values[i]);
  d.out[me()] = bins[1];
}

__device__ void pull(float3* force, float by) { force->x += by; }
__device__ void interact(float mass, float3* force) { pull(force, 2 * mass); }

__global__ void unset_two_calls_away(Data d) {
  float3 force;  // unset_two_calls_away
  interact(float(d.values[me()]), &force);
  d.out[me()] = force.x > 0;
}

struct Sum {
  __device__ void add(int more) { value += more; }
  int value;
};

__global__ void unset_in_method(Data d) {
  Sum sum;  // unset_in_method
  sum.add(d.values[me()]);
  d.out[me()] = sum.value;
}

// ---- Members that a constructor leaves out ----

struct Colour {
  __device__ Colour() {}  // NOLINT(modernize-use-equals-default): as ray tracers have it
  __device__ void operator+=(int light) { red += light; }
  int red;
};

__global__ void empty_constructor(Data d) {
  Colour colour;  // empty_constructor
  colour += d.values[me()];
  d.out[me()] = colour.red;
}

class Mean {
 public:
  __device__ explicit Mean(int size) : size_(size) {}
  __device__ void add(int value) { sum_ += value; }
  __device__ int value() const { return sum_ / size_; }

 private:
  int size_, sum_;
};

__global__ void forgotten_member(Data d) {
  Mean mean(4);  // forgotten_member
  for (int i = 0; i < 4; ++i) mean.add(d.values[i]);
  d.out[me()] = mean.value();
}

struct Tally {
  __device__ Tally();
  __device__ void add(int more);
  int size, sum;
};
__device__ Tally::Tally() : size(0) {}
__device__ void Tally::add(int more) { sum += more; }

__global__ void defined_outside(Data d) {
  Tally tally;  // defined_outside
  tally.add(d.values[me()]);
  d.out[me()] = tally.sum;
}

struct Range {
  int lowest = 0;
  int highest;
};

__global__ void some_default_values(Data d) {
  Range range;
  range.highest = max(range.highest, d.values[me()]);  // some_default_values
  d.out[me()] = range.highest - range.lowest;
}

// ---- Loops that such a variable steers, which must still end soon ----

__global__ void unset_counter(Data d) {
  for (int k; k < d.values[0]; ++k) d.out[me()] = 1;  // unset_counter
}

__global__ void unset_second_counter(Data d) {
  for (unsigned size = 4, k; size > k; ++k) d.out[me()] += 1;  // unset_second_counter
}

__global__ void unset_limit(Data d) {
  int size;
  if (me() < count - 5) size = d.values[3];
  for (int k = 0; k < (size + 1) / 2; ++k) d.out[me()] += 1;  // unset_limit
}

__global__ void unset_limit_copied(Data d) {
  int size;
  if (me() < count - 5) size = d.values[3];
  const int half = size / 2;  // unset_limit_copied
  for (int k = 0; k < half; ++k) d.out[me()] += 1;
}

__global__ void unset_stride(Data d) {
  int stride;
  for (int i = me(); i < count; i += stride) d.out[i] = 1;  // unset_stride
}

// ---- Variables that only some threads have set ----

__global__ void no_else(Data d) {
  int left;
  if (me() > 0) left = d.values[me() - 1];
  const int sum = left + d.values[me()];  // no_else
  d.out[me()] = sum;
}

__global__ void unset_flag(Data d) {
  bool is_odd;
  if (d.values[me()] % 2 == 1) is_odd = true;
  if (!is_odd) atomicAdd(d.out, 1);  // unset_flag
}

__global__ void unset_in_last_warp(Data d) {
  float sum;
  if (me() < count - 5) sum = float(d.values[me()]);
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(all_lanes, sum, step);  // unset_in_last_warp
  if (me() % warpSize == 0) atomicAdd(d.out, int(sum));
}

__global__ void not_shared(Data d) {
  int tile[threads];
  tile[threadIdx.x] = d.values[me()];
  __syncthreads();
  d.out[me()] = tile[threadIdx.x ^ 1];  // not_shared
}

// ---- Arrays that are overrun through a pointer ----

__device__ __noinline__ void number(int* row, int size) {
  for (int i = 0; i < size; ++i) row[i] = i;  // writes_past_local
}

__global__ void writes_past_local(Data d) {
  int row[4], other[4] = {9, 9, 9, 9};
  number(other, 0);
  number(row, d.values[4]);
  d.out[me()] = row[0] + other[me() % 4];
}

__global__ void reads_before_local(Data d) {
  const int digits[] = {3, 1, 4};
  const int* digit = &digits[2];
  int sum = 0;
  for (int left = d.values[3]; left > 0; --left) sum += *digit--;  // reads_before_local
  d.out[me()] = sum;
}

__global__ void walks_past_local(Data d) {
  int row[4], *next = row;
  for (int i = 0; i < d.values[4]; ++i) *next++ = i;  // walks_past_local
  d.out[me()] = row[0];
}

// ---- Arithmetic ----

__global__ void stores_huge_float(Data d) {
  d.out[me()] = 3e9F * float(d.values[0]);  // stores_huge_float
}

__global__ void divides_by_zero(Data d) {
  d.out[me()] = count % (d.values[0] - 1);  // divides_by_zero
}

// ---- Counters that never come to their limit, while a sum grows ----

__global__ void doubles_zero(Data d) {
  for (int step = 0; step < 32; step *= 2) d.out[me()] += 1;  // doubles_zero
}

__global__ void halves_zero(Data d) {
  for (int step = 16; step >= 0; step >>= 1) d.out[me()] += 1;  // halves_zero
}

#pragma GCC diagnostic ignored "-Wunused-value"
__global__ void step_is_dropped(Data d) {
  // NOLINTNEXTLINE(bugprone-infinite-loop): that is the fault
  for (int step = 16; step > 0; step >> 1) d.out[me()] += 1;  // step_is_dropped
}

#pragma GCC diagnostic ignored "-Wtype-limits"
__global__ void never_negative(Data d) {
  for (size_t left = d.values[3]; left >= 0; --left) d.out[me()] += 1;  // never_negative
}

// NOLINTEND(clang-analyzer-core.*, bugprone-narrowing-conversions)

int main(int argc, char** argv) {
  return run_specimen(
      argc, argv,
      {
          KERNEL(unset_sum, "uses the local variable sum, which was never set"),
          KERNEL(unset_maximum, "uses the local variable best"),
          KERNEL(unset_minimum, "uses the local variable least"),
          KERNEL(unset_counts, "uses the local variable counts"),
          KERNEL(unset_member, "uses the local variable sums"),
          KERNEL(unset_pointer, "uses a local pointer that was never set"),
          KERNEL(unset_result, "uses the local variable result"),
          KERNEL(unset_index, "uses the local variable i,"),
          KERNEL(unset_by_reference, "uses the local variable sum"),
          KERNEL(unset_by_pointer, "uses the local variable bins"),
          KERNEL(unset_two_calls_away, "uses the local variable force"),
          KERNEL(unset_in_method, "uses the local variable sum"),
          KERNEL(empty_constructor, "uses a member of the local variable colour"),
          KERNEL(defined_outside, "uses a member of the local variable tally"),
          KERNEL(some_default_values, "uses the local variable range"),
          KERNEL(forgotten_member, "its constructor gives that member no value"),
          KERNEL(unset_counter, "uses the local variable k,"),
          KERNEL(unset_second_counter, "uses the local variable k,"),
          KERNEL(unset_limit, "uses the local variable size"),
          KERNEL(unset_limit_copied, "uses the local variable size"),
          KERNEL(unset_stride, "uses the local variable stride"),
          KERNEL(no_else, "uses the local variable left"),
          KERNEL(unset_flag, "uses the local variable is_odd"),
          KERNEL(unset_in_last_warp, "uses the local variable sum"),
          KERNEL(not_shared, "it must be __shared__"),
          KERNEL(walks_past_local, "4 bytes at offset 16 in the 16 bytes of the local array row"),
          KERNEL(writes_past_local, "4 bytes at offset 16 in the 16 bytes of the local array row"),
          KERNEL(reads_before_local, "reads out of bounds, 4 bytes at offset -4 in the 12 bytes"),
          KERNEL(stores_huge_float, "converts a float to an integer type that cannot hold it"),
          KERNEL(divides_by_zero, "divides an integer by zero"),
          KERNEL(doubles_zero, "A counter that is doubled must start at 1"),
          KERNEL(halves_zero, "one that is halved must stop before 0"),
          KERNEL(step_is_dropped, "loops forever"),
          KERNEL(never_negative, "wraps round before it comes to the limit. Make it an int"),
      });
}

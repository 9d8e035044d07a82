// Step 1: the standardised rows in fp16, and a bound on what that costs a product.
#pragma once

#include "early_launch.h"
#include "layout.cuh"

constexpr int round_threads = 128;
constexpr int round_warps = round_threads / warp_size;

// A warp takes a row, and returns the length of its rounding error. The row is needed three times,
// so each lane keeps its first `held` values in registers, and asks for all of them at once.
template <int held>
__device__ float round_row(const Workspace& w, size_t row) {
  const size_t columns = w.task.columns;
  const size_t padded_columns = size_t(w.slabs) * slab_columns;
  auto read = [&](size_t k) { return k < columns ? __ldg(w.task.values + row * columns + k) : 0; };
  double kept[held];
#pragma unroll
  for (int i = 0; i < held; ++i) kept[i] = read(i * warp_size + lane());
  auto for_each_value = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < held; ++i) visit(i * warp_size + lane(), kept[i]);
    for (size_t k = held * warp_size + lane(); k < padded_columns; k += warp_size)
      visit(k, read(k));
  };

  double sum = 0;
  for_each_value([&](size_t, double x) { sum += x; });
  const double mean = warp_sum(sum) / columns;
  double squares = 0;
  for_each_value([&](size_t k, double x) { squares += k < columns ? (x - mean) * (x - mean) : 0; });
  const double scale = rsqrt(warp_sum(squares));

  double lost = 0;
  for_each_value([&](size_t k, double x) {
    double z = k < columns ? (x - mean) * scale : 0;
    half rounded = __double2half(z);
    if (k < padded_columns) *rounded_at(w, row, k) = rounded;
    lost += (z - __half2float(rounded)) * (z - __half2float(rounded));
  });
  const float error = sqrtf(warp_sum(lost));
  if (lane() == 0) w.scales[row] = {mean, scale, error};
  return error;
}

template <int held>
__global__ void __launch_bounds__(round_threads) round_kernel(Workspace w) {
  lab::wait_for_earlier_kernel();
  const size_t row = size_t(blockIdx.x) * round_warps + warp();
  if (row >= w.task.rows) {  // padding acts as a constant row does
    for (size_t k = lane(); k < size_t(w.slabs) * slab_columns; k += warp_size) {
      *rounded_at(w, row, k) = __float2half(NAN);
    }
    return;
  }
  // Every warp has a say in the maximum, so it takes an atomic. Most see that they have no need to.
  // Patches have no counters, since each finds the worst error of its own rows.
  const float worst_so_far =
      w.counters == nullptr ? INFINITY : __uint_as_float(__ldcg(&w.counters->worst_error));
  const float error = round_row<held>(w, row);  // NaN for a constant row
  if (lane() == 0 && error > worst_so_far)
    atomicMax(&w.counters->worst_error, __float_as_uint(error));
}

inline void launch_rounding(const Workspace& w) {
  auto kernel = w.task.columns <= 4 * warp_size ? round_kernel<4> : round_kernel<32>;
  kernel<<<w.squares * square / round_warps, round_threads>>>(w);
}

// How far can an fp16 product be from r?
//
// Rounding. Rows x and y have length 1, and become x + d and y + e, whose errors round_row has
// measured. Their product is r + x.e + d.y + d.e, within |d| + |e| + |d| |e| of r by Cauchy and
// Schwarz.
//
// Summing. The product of two halves is exact in a float. A tensor core adds a group of g >= 4 such
// products to the running sum: it aligns all g + 1 to the largest, truncates each to 24 bits or
// more, and truncates the total. By Cauchy and Schwarz again, no term or partial sum exceeds
// (1 + |d|) (1 + |e|) plus the error so far. While that is below 2, a truncation loses under 2^-23,
// so m columns lose under (g + 2) / g * m * 2^-23 <= 1.5 m 2^-23.
//
// The last term covers the arithmetic in double, the rounding of the errors and of the band to
// float, and adding up to eight partial sums.
__device__ inline Band unsure_band(const Workspace& w, double d, double e) {
  double bound = d + e + d * e + 1.5 * w.slabs * slab_columns * 0x1p-23 + 0x1p-19;
  if (bound > 0.5) bound = INFINITY;  // millions of columns: the sums might pass 2
  return {float(w.task.cutoff - bound), float(w.task.cutoff + bound)};
}

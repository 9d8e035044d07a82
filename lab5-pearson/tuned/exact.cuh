// Step 3: an unsure pair again, in double precision.
#pragma once

#include "layout.cuh"

// A warp works out r of rows i and j. A lane asks for `in_flight` values of each before it uses
// one.
template <int in_flight>
__device__ double exact_r(const Workspace& w, size_t i, size_t j) {
  const Network& t = w.task;
  const RowScale x = w.scales[i];
  const RowScale y = w.scales[j];
  double sum = 0;
  for (size_t first = lane(); first < t.columns; first += in_flight * warp_size) {
    double a[in_flight];
    double b[in_flight];
#pragma unroll
    for (int e = 0; e < in_flight; ++e) {
      const size_t k = first + e * warp_size;
      a[e] = k < t.columns ? __ldg(t.values + i * t.columns + k) : x.mean;
      b[e] = k < t.columns ? __ldg(t.values + j * t.columns + k) : y.mean;
    }
#pragma unroll
    for (int e = 0; e < in_flight; ++e) sum += (a[e] - x.mean) * (b[e] - y.mean);
  }
  return warp_sum(sum) * (x.scale * y.scale);
}

__device__ inline void set_pair(const Network& t, size_t i, size_t j, double r) {
  if (i < t.rows && j < t.rows) t.edges[i * t.rows + j] = t.edges[j * t.rows + i] = r >= t.cutoff;
}

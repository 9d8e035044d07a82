#include "libraries.h"

#include <cublas_v2.h>

#include <climits>

namespace {

constexpr int lanes = 32;
constexpr int warps = 8;

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) lab::skip("too little GPU memory");
  if (status != CUBLAS_STATUS_SUCCESS) throw lab::CudaError(cublasGetStatusString(status));
}

// BEGIN SOLUTION
#define HAS_OWN_KERNEL

__device__ double warp_sum(double value) {
  for (int d = lanes / 2; d > 0; d /= 2) value += __shfl_xor_sync(0xffffffff, value, d);
  return value;
}

// A warp per row.
__global__ void standardise_rows(Network t, double* z) {
  size_t row = size_t(blockIdx.x) * warps + threadIdx.y;
  if (row >= t.rows) return;
  const double* x = t.values + row * t.columns;
  double sum = 0;
  for (size_t k = threadIdx.x; k < t.columns; k += lanes) sum += x[k];
  double mean = warp_sum(sum) / t.columns;
  double squares = 0;
  for (size_t k = threadIdx.x; k < t.columns; k += lanes) squares += (x[k] - mean) * (x[k] - mean);
  double scale = rsqrt(warp_sum(squares));
  for (size_t k = threadIdx.x; k < t.columns; k += lanes)
    z[row * t.columns + k] = (x[k] - mean) * scale;
}

void standardise(cublasHandle_t, Network t, double* z) {
  standardise_rows<<<lab::blocks_for(t.rows, warps), dim3(lanes, warps)>>>(t, z);
}
// END SOLUTION

// A kernel for this step is part of the assignment, so the handout does it with library calls.
// The grader's yardstick has such a kernel, and is faster by the extra passes made here.
#ifndef HAS_OWN_KERNEL
template <class Function>
__global__ void apply(double* values, size_t n, Function f) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) values[i] = f(values[i]);
}
struct One {
  __device__ double operator()(double) const { return 1; }
};
struct Divide {
  double by;
  __device__ double operator()(double x) const { return x / by; }
};
struct InverseRoot {
  __device__ double operator()(double x) const { return rsqrt(x); }
};

void standardise(cublasHandle_t handle, Network t, double* z) {
  const int n = int(t.rows);
  const int m = int(t.columns);
  const double one = 1;
  const double zero = 0;
  const double minus_one = -1;
  lab::Scratch<double> scratch(t.rows + t.columns);
  double* per_row = scratch.data();
  double* ones = per_row + n;
  apply<<<lab::blocks_for(m, 256), 256>>>(ones, m, One{});
  CUDA_CHECK(cudaMemcpyAsync(z, t.values, t.rows * m * sizeof(double), cudaMemcpyDeviceToDevice));
  check_cublas(cublasDgemv(handle, CUBLAS_OP_T, m, n, &one, z, m, ones, 1, &zero, per_row, 1));
  apply<<<lab::blocks_for(n, 256), 256>>>(per_row, n, Divide{double(m)});
  check_cublas(cublasDger(handle, m, n, &minus_one, ones, 1, per_row, 1, z, m));
  check_cublas(cublasDgemvStridedBatched(handle, CUBLAS_OP_T, m, 1, &one, z, m, m, z, 1, m, &zero,
                                         per_row, 1, 1, n));
  apply<<<lab::blocks_for(n, 256), 256>>>(per_row, n, InverseRoot{});
  check_cublas(cublasDdgmm(handle, CUBLAS_SIDE_RIGHT, m, n, z, m, per_row, 1, z, m));
}
#endif

// Reads the triangle j >= i once, and writes it and its mirror image, all coalesced.
__global__ void threshold_triangle(Network t, const double* r) {
  constexpr int side = 2 * lanes;
  __shared__ uint8_t edges[side][side + 4];
  if (blockIdx.x < blockIdx.y) return;
  size_t top = size_t(blockIdx.y) * side;
  size_t left = size_t(blockIdx.x) * side;
  auto each_entry = [&](auto visit) {
#pragma unroll
    for (int e = 0; e < side * side / (warps * lanes); ++e) {
      visit(e / 2 * warps + threadIdx.y, e % 2 * lanes + threadIdx.x);
    }
  };
  auto in_triangle = [&](int y, int x) { return top + y <= left + x && left + x < t.rows; };
  each_entry([&](int y, int x) {
    edges[y][x] = in_triangle(y, x) && __ldcs(r + (top + y) * t.rows + left + x) >= t.cutoff;
  });
  __syncthreads();
  each_entry([&](int y, int x) {
    if (in_triangle(y, x)) t.edges[(top + y) * t.rows + left + x] = edges[y][x];
    if (in_triangle(x, y)) t.edges[(left + y) * t.rows + top + x] = edges[x][y];
  });
}

}  // namespace

void network_with_cublas(Network t) {
  if (t.columns > INT_MAX) lab::skip("cuBLAS counts columns in 32 bits");
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasCreate(&handle));
  lab::Scratch<double> z(t.rows * t.columns);
  lab::Scratch<double> r(t.rows * t.rows);
  standardise(handle, t, z.data());

  // cuBLAS reads a matrix column after column. So it sees z transposed, and its lower triangle is
  // our upper one.
  const double one = 1;
  const double zero = 0;
  check_cublas(cublasDsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, int(t.rows), int(t.columns),
                           &one, z.data(), int(t.columns), &zero, r.data(), int(t.rows)));
  unsigned blocks = lab::blocks_for(t.rows, 2 * lanes);
  threshold_triangle<<<dim3(blocks, blocks), dim3(lanes, warps)>>>(t, r.data());
}

// WMMA: a warp multiplies small matrices. Element k of a matrix, counted row after row, is held
// by lane k / num_elements. A card shares them out differently, and promises no particular way.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "locals.h"
#include "sync_functions.h"

namespace simulator {
// Each lane brings its share of a (m x k) and b (k x n), and adds its share of the product to c.
void multiply_in_warp(int m, int n, int k, const double* a, const double* b, double* c);
void expect_matrix_aligned(const void* start, size_t row_bytes);
}  // namespace simulator

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
  static_assert(m * n == 256 && k == 16,
                "the simulator has the shapes 16x16x16, 32x8x16 and 8x32x16");
  using element_type = T;
  static constexpr int rows = std::is_same_v<Use, matrix_b> ? k : m;
  static constexpr int columns = std::is_same_v<Use, matrix_a> ? k : n;
  static constexpr int num_elements = rows * columns / warpSize;
  T x[num_elements];

  // Where this lane's element i lies in memory.
  SIMULATOR_INLINE static size_t place(int i, size_t stride, layout_t layout) {
    const int element = simulator::my_lane() * num_elements + i;
    const size_t row = element / columns, column = element % columns;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
  }
};

template <class Fragment>
SIMULATOR_INLINE void fill_fragment(Fragment& f, typename Fragment::element_type value) {
  for (auto& element : f.x) element = value;
}

// The warp meets on either side of a load or a store, as its name says.
template <class Fragment>
SIMULATOR_INLINE void load_matrix_sync(Fragment& f, const typename Fragment::element_type* from,
                                       unsigned stride, layout_t layout) {
  simulator::expect_matrix_aligned(from, stride * sizeof *from);
  __syncwarp();
  for (int i = 0; i < f.num_elements; ++i) f.x[i] = from[f.place(i, stride, layout)];
  __syncwarp();
}

template <class Use, int m, int n, int k, class T, class Layout>
SIMULATOR_INLINE void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& f,
                                       const std::common_type_t<T>* from, unsigned stride) {
  static_assert(!std::is_void_v<Layout>, "loading an accumulator needs a layout");
  load_matrix_sync(f, from, stride,
                   std::is_same_v<Layout, row_major> ? mem_row_major : mem_col_major);
}

template <class Fragment>
SIMULATOR_INLINE void store_matrix_sync(typename Fragment::element_type* to, const Fragment& f,
                                        unsigned stride, layout_t layout) {
  simulator::expect_matrix_aligned(to, stride * sizeof *to);
  __syncwarp();
  for (int i = 0; i < f.num_elements; ++i) to[f.place(i, stride, layout)] = f.x[i];
  __syncwarp();
}

template <class D, class A, class B, class C>
SIMULATOR_INLINE void mma_sync(D& d, const A& a, const B& b, const C& c,
                               bool /*saturate*/ = false) {
  if (simulator::is_filling(c.x[0]))
    simulator::found_unset_object("an accumulator that was never set", "call fill_fragment first.");
  double of_a[A::num_elements], of_b[B::num_elements], of_c[C::num_elements];
  for (int i = 0; i < a.num_elements; ++i) of_a[i] = a.x[i];
  for (int i = 0; i < b.num_elements; ++i) of_b[i] = b.x[i];
  for (int i = 0; i < c.num_elements; ++i) of_c[i] = c.x[i];
  simulator::multiply_in_warp(A::rows, B::columns, A::columns, of_a, of_b, of_c);
  for (int i = 0; i < d.num_elements; ++i) d.x[i] = of_c[i];
}

}  // namespace nvcuda::wmma

// A probe prints one line: an expression in a, b and c, and its results at the edge values.
#pragma once

#include <climits>
#include <cmath>
#include <cstdio>
#include <type_traits>

using Long = long long;
using Ulong = unsigned long long;

// One argument takes all of these values, each of two the first 7, and each of three the first 4.
constexpr int edge_count = 20;
// clang-format off
static __device__ double reals[edge_count] = {
    NAN, -0.0, 2.5, 0.3, INFINITY, -1, 0, 1, -2.5, 0.5, 1.5, -0.3, 1e-7, 1e-40, 65520, 3e9, -3e9,
    1e19, 2e38, -INFINITY};
static __device__ Long words[edge_count] = {
    -1, 0x80ff017f, 33, INT_MAX, 0, INT_MIN, 1, 2, 31, 32, 127, 128, 257, 2049, -2049, 32768, 65520,
    16777217, -16777217, 0x7f80fe01};
static __device__ Long long_words[edge_count] = {
    -1, LLONG_MIN, 65, LLONG_MAX, 0, 0x1234567887654321, 1, 2, 63, 64, 257, 2049, -2049, 65520,
    16777217, INT_MIN, UINT_MAX, (1LL << 53) + 1, -(1LL << 53) - 1, (1LL << 60) + (1LL << 36) + 1};
// clang-format on

template <class T>
__device__ T edge(int i) {
  if constexpr (std::is_integral_v<T>) {
    return T(sizeof(T) == 8 ? long_words[i] : words[i]);
  } else {
    return T(reals[i]);
  }
}

// Prints a result. The sign and the payload of a NaN are not shown.
template <class T>
struct Shown {
  static __device__ __noinline__ void print(T value) {
    if constexpr (std::is_integral_v<T>) {
      printf(" %llx", Ulong(value) & (~0ULL >> (64 - 8 * sizeof(T))));
    } else if (std::isnan(double(value))) {
      printf(" nan");
    } else {
      printf(sizeof(T) == 8 ? " %.17g" : sizeof(T) == 4 ? " %.9g" : " %.5g", double(value));
    }
  }
};
template <class T>
__device__ void show(T value) {
  Shown<T>::print(value);
}

template <class T>
__device__ __noinline__ void probe(const char* label, int arguments, void (*show_result)(T, T, T)) {
  const int each = arguments == 1 ? edge_count : arguments == 2 ? 7 : 4;
  printf("%s:", label);
  for (int a = 0; a < each; ++a) {
    for (int b = 0; b < (arguments >= 2 ? each : 1); ++b) {
      for (int c = 0; c < (arguments >= 3 ? each : 1); ++c)
        show_result(edge<T>(a), edge<T>(b), edge<T>(c));
    }
  }
  printf("\n");
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PROBE(T, label, arguments, ...) \
  probe<T>(label, arguments,            \
           [](T a, [[maybe_unused]] T b, [[maybe_unused]] T c) { show(__VA_ARGS__); })
// NOLINTEND(bugprone-macro-parentheses)
#define ONE(T, ...) PROBE(T, #T " " #__VA_ARGS__, 1, __VA_ARGS__)
#define TWO(T, ...) PROBE(T, #T " " #__VA_ARGS__, 2, __VA_ARGS__)
#define THREE(T, ...) PROBE(T, #T " " #__VA_ARGS__, 3, __VA_ARGS__)

// For results whose last bits a card does not promise. The error is relative.
#define ONE_WITHIN(error, T, ...) PROBE(T, #T " " #__VA_ARGS__ " within " #error, 1, __VA_ARGS__)
#define TWO_WITHIN(error, T, ...) PROBE(T, #T " " #__VA_ARGS__ " within " #error, 2, __VA_ARGS__)

template <class... Kernels>
int run_probes(int threads, Kernels... kernels) {
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 256 << 20);
  for (auto kernel : {kernels...}) {
    kernel<<<1, threads>>>();
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
  return 0;
}

// What CUDA's mathematics adds to the C library's.
#pragma once

#include <math.h>

#include <type_traits>

#include "rounding_functions.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's

namespace simulator {
// CUDA has min and max for two integers of one size, and for floats and doubles. It has none for
// other pairs, such as a size_t with an unsigned. A class is let off, since it may convert.
template <class T>
constexpr int kind_of_number() {
  if constexpr (std::is_floating_point_v<T>) {
    return 0;
  } else if constexpr (sizeof(T) <= sizeof(int)) {
    return 1;
  } else {
    return std::is_same_v<T, long long> || std::is_same_v<T, unsigned long long> ? 3 : 2;
  }
}
template <class A, class B, class T = std::common_type_t<A, B>>
using Extreme = std::enable_if_t<std::is_convertible_v<T, double> && !std::is_class_v<T> &&
                                     (std::is_class_v<A> || std::is_class_v<B> ||
                                      kind_of_number<A>() == kind_of_number<B>()),
                                 T>;
}  // namespace simulator

// A NaN loses, and +0 is greater than -0.
template <class A, class B, class T = simulator::Extreme<A, B>>
constexpr T min(A a, B b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (__builtin_isnan(T(a)) || (T(a) == T(b) && __builtin_signbit(T(b)))) return T(b);
  }
  return T(b) < T(a) ? T(b) : T(a);
}
template <class A, class B, class T = simulator::Extreme<A, B>>
constexpr T max(A a, B b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (__builtin_isnan(T(a)) || (T(a) == T(b) && __builtin_signbit(T(a)))) return T(b);
  }
  return T(b) > T(a) ? T(b) : T(a);
}
int min(...) = delete;  // nvcc needs two arguments of the same type: cast one of them
int max(...) = delete;  // nvcc needs two arguments of the same type: cast one of them
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

// Declared as newer C libraries declare them.
extern "C" {
inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }
inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
inline double sinpi(double x) noexcept {
  return x == rint(x) ? 0 * x : sinl(M_PIl * remainder(x, 2));
}
inline double cospi(double x) noexcept { return sinpi(0.5 - fabs(remainder(x, 2))); }
inline float sinpif(float x) noexcept { return sinpi(x); }
inline float cospif(float x) noexcept { return cospi(x); }
}
inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
inline double rcbrt(double x) { return 1 / cbrt(x); }

// ---- The normal distribution ----

namespace simulator {
__attribute__((const)) double inverse_of_erf(double y);
__attribute__((const)) double inverse_of_erfc(double y);
__attribute__((const)) double scaled_erfc(double x);
}  // namespace simulator
inline double erfinv(double y) { return simulator::inverse_of_erf(y); }
inline double erfcinv(double y) { return simulator::inverse_of_erfc(y); }
inline double erfcx(double x) { return simulator::scaled_erfc(x); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline double normcdfinv(double p) { return 0 - M_SQRT2 * erfcinv(2 * p); }

// ---- Lengths, and their reciprocals ----

inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline double norm4d(double x, double y, double z, double w) { return hypot(norm3d(x, y, z), w); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline double rnorm4d(double x, double y, double z, double w) { return 1 / norm4d(x, y, z, w); }
inline float norm3df(float x, float y, float z) { return norm3d(x, y, z); }
inline float norm4df(float x, float y, float z, float w) { return norm4d(x, y, z, w); }
inline float rhypotf(float x, float y) { return rhypot(x, y); }
inline float rnorm3df(float x, float y, float z) { return rnorm3d(x, y, z); }
inline float rnorm4df(float x, float y, float z, float w) { return rnorm4d(x, y, z, w); }

// ---- A float gives a float ----

#define SIMULATOR_FOR_FLOAT(name)                           \
  inline float name##f(float x) { return name(double(x)); } \
  inline float name(float x) { return name##f(x); }
SIMULATOR_FOR_FLOAT(rcbrt)
SIMULATOR_FOR_FLOAT(erfinv)
SIMULATOR_FOR_FLOAT(erfcinv)
SIMULATOR_FOR_FLOAT(erfcx)
SIMULATOR_FOR_FLOAT(normcdf)
SIMULATOR_FOR_FLOAT(normcdfinv)
inline float rsqrt(float x) { return rsqrtf(x); }
inline float sinpi(float x) { return sinpif(x); }
inline float cospi(float x) { return cospif(x); }
inline float exp10(float x) { return exp10f(x); }
inline float j0(float x) { return j0f(x); }
inline float j1(float x) { return j1f(x); }
inline float jn(int order, float x) { return jnf(order, x); }
inline float y0(float x) { return y0f(x); }
inline float y1(float x) { return y1f(x); }
inline float yn(int order, float x) { return ynf(order, x); }
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

// ---- Fast maths: as exact as the C library's, but with the card's special cases ----

namespace simulator {
// It goes by way of a logarithm, so a negative base gives NaN, and so does 0 to the power 0.
inline float fast_power(float x, float y) { return exp2(y * log2(double(x))); }

// It first turns the angle into a float of whole turns, so a large one loses its fraction.
__attribute__((const)) float fast_sine(float x);
__attribute__((const)) float fast_cosine(float x);
inline float fast_tangent(float x) { return fast_sine(x) / fast_cosine(x); }
inline void fast_sine_and_cosine(float x, float* sine, float* cosine) {
  *sine = fast_sine(x);
  *cosine = fast_cosine(x);
}
}  // namespace simulator

// Macros, because the C library has private functions with these names.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf simulator::fast_power
#define __sinf simulator::fast_sine
#define __cosf simulator::fast_cosine
#define __tanf simulator::fast_tangent
#define __tanhf tanhf
#define __sincosf simulator::fast_sine_and_cosine

// It multiplies by the reciprocal of b, which is 0 where that is too small for a normal float.
inline float __fdividef(float a, float b) {
  return fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b;
}
inline float fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
inline float __frsqrt_rn(float x) { return rsqrt(double(x)); }

// NOLINTEND(bugprone-reserved-identifier)

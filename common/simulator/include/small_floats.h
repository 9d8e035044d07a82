// Half and bfloat16: 16 bits in memory, and every operation rounded to the nearest of them.
#pragma once

#include <math.h>

#include <type_traits>

#include "cuda_runtime.h"
#include "rounding_functions.h"

namespace simulator {

// In C++11, since a project's .cpp files may include this.
template <bool holds>
using If = typename std::enable_if<holds, int>::type;

// The other bits are the sign and the exponent.
struct SmallFormat {
  int fraction_bits;
};
inline constexpr SmallFormat half_format{10};
inline constexpr SmallFormat bfloat16_format{7};

__attribute__((const)) unsigned short small_float_bits(SmallFormat format, double value,
                                                       Rounding mode = Rounding::rn);
__attribute__((const)) unsigned short small_float_of_whole(SmallFormat format, long double whole,
                                                           Rounding mode = Rounding::rn);
__attribute__((const)) float small_float_value(SmallFormat format, unsigned short bits);

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are CUDA's
#define SIMULATOR_SMALL_FLOAT_TYPES(One, Two, format)                                              \
  struct One##_raw {                                                                               \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct One {                                                                                     \
    One() = default;                                                                               \
    constexpr One(One##_raw raw) : bits(raw.x) {}                                                  \
    template <class Number, simulator::If<std::is_arithmetic<Number>::value> = 0>                  \
    SIMULATOR_INLINE One(Number value)                                                             \
        : bits(simulator::small_float_bits(format, double(value))) {}                              \
    SIMULATOR_INLINE operator float() const { return simulator::small_float_value(format, bits); } \
    SIMULATOR_INLINE explicit operator One##_raw() const { return {bits}; }                        \
    template <class Number, simulator::If<std::is_integral<Number>::value &&                       \
                                          !std::is_same<Number, bool>::value> = 0>                 \
    SIMULATOR_INLINE explicit operator Number() const {                                            \
      return simulator::saturated<Number>(truncf(*this));                                          \
    }                                                                                              \
    unsigned short bits;                                                                           \
  };                                                                                               \
  struct alignas(4) Two {                                                                          \
    Two() = default;                                                                               \
    SIMULATOR_INLINE Two(One x, One y) : x(x), y(y) {}                                             \
    One x, y;                                                                                      \
  };

// In these, `name` is half or bfloat16, as it stands in the names of CUDA's conversions.
#define SIMULATOR_SMALL_AND_WHOLE(name, One, T, whole, mode, to_whole)                 \
  inline One __##whole##2##name##_##mode(T x) {                                        \
    return One##_raw{                                                                  \
        small_float_of_whole(simulator::name##_format, x, simulator::Rounding::mode)}; \
  }                                                                                    \
  inline T __##name##2##whole##_##mode(One x) {                                        \
    return simulator::saturated<T>(to_whole(float(x)));                                \
  }
#define SIMULATOR_SMALL_ROUNDING(name, One, mode, to_whole)                                     \
  inline One __float2##name##_##mode(float x) {                                                 \
    return One##_raw{small_float_bits(simulator::name##_format, x, simulator::Rounding::mode)}; \
  }                                                                                             \
  SIMULATOR_SMALL_AND_WHOLE(name, One, short, short, mode, to_whole)                            \
  SIMULATOR_SMALL_AND_WHOLE(name, One, unsigned short, ushort, mode, to_whole)                  \
  SIMULATOR_SMALL_AND_WHOLE(name, One, int, int, mode, to_whole)                                \
  SIMULATOR_SMALL_AND_WHOLE(name, One, unsigned, uint, mode, to_whole)                          \
  SIMULATOR_SMALL_AND_WHOLE(name, One, long long, ll, mode, to_whole)                           \
  SIMULATOR_SMALL_AND_WHOLE(name, One, unsigned long long, ull, mode, to_whole)
#define SIMULATOR_SMALL_CONVERSIONS(name, One, Two)                              \
  SIMULATOR_SMALL_ROUNDING(name, One, rn, rintf)                                 \
  SIMULATOR_SMALL_ROUNDING(name, One, rz, truncf)                                \
  SIMULATOR_SMALL_ROUNDING(name, One, ru, ceilf)                                 \
  SIMULATOR_SMALL_ROUNDING(name, One, rd, floorf)                                \
  inline One __float2##name(float x) { return x; }                               \
  inline One __double2##name(double x) { return x; }                             \
  inline float __##name##2float(One x) { return x; }                             \
  inline short __##name##_as_short(One x) { return short(x.bits); }              \
  inline unsigned short __##name##_as_ushort(One x) { return x.bits; }           \
  inline One __ushort_as_##name(unsigned short bits) { return One##_raw{bits}; } \
  inline One __short_as_##name(short bits) { return __ushort_as_##name(bits); }  \
  inline Two make_##name##2(One x, One y) { return {x, y}; }                     \
  inline Two __halves2##name##2(One x, One y) { return {x, y}; }                 \
  inline Two __##name##2##name##2(One x) { return {x, x}; }                      \
  inline Two __floats2##name##2_rn(float x, float y) { return {x, y}; }          \
  inline Two __float2##name##2_rn(float x) { return {x, x}; }                    \
  inline Two __float22##name##2_rn(float2 v) { return {v.x, v.y}; }              \
  inline float2 __##name##22float2(Two v) { return {v.x, v.y}; }                 \
  inline One __low2##name(Two v) { return v.x; }                                 \
  inline One __high2##name(Two v) { return v.y; }                                \
  inline float __low2float(Two v) { return v.x; }                                \
  inline float __high2float(Two v) { return v.y; }                               \
  inline Two __low2##name##2(Two v) { return {v.x, v.x}; }                       \
  inline Two __high2##name##2(Two v) { return {v.y, v.y}; }                      \
  inline Two __lowhigh2highlow(Two v) { return {v.y, v.x}; }                     \
  inline Two __lows2##name##2(Two a, Two b) { return {a.x, b.x}; }               \
  inline Two __highs2##name##2(Two a, Two b) { return {a.y, b.y}; }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

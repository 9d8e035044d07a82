// The functions that have one name for half and for bfloat16. This file is read once for each, with
// SIMULATOR_ONE and SIMULATOR_TWO as the types of a number and of a pair.

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are CUDA's

// ---- Arithmetic ----

#define SIMULATOR_HALF_ARITHMETIC(name, name_for_two, op)                                        \
  inline SIMULATOR_ONE __h##name(SIMULATOR_ONE a, SIMULATOR_ONE b) {                             \
    return float(a) op float(b);                                                                 \
  }                                                                                              \
  inline SIMULATOR_ONE operator op(SIMULATOR_ONE a, SIMULATOR_ONE b) { return __h##name(a, b); } \
  inline SIMULATOR_TWO operator op(SIMULATOR_TWO a, SIMULATOR_TWO b) {                           \
    return {a.x op b.x, a.y op b.y};                                                             \
  }                                                                                              \
  inline SIMULATOR_TWO name_for_two(SIMULATOR_TWO a, SIMULATOR_TWO b) { return a op b; }         \
  SIMULATOR_INLINE SIMULATOR_ONE& operator op## = (SIMULATOR_ONE & a, SIMULATOR_ONE b) {         \
    return a = a op b;                                                                           \
  }                                                                                              \
  SIMULATOR_INLINE SIMULATOR_TWO& operator op## = (SIMULATOR_TWO & a, SIMULATOR_TWO b) {         \
    return a = a op b;                                                                           \
  }
SIMULATOR_HALF_ARITHMETIC(add, __hadd2, +)
SIMULATOR_HALF_ARITHMETIC(sub, __hsub2, -)
SIMULATOR_HALF_ARITHMETIC(mul, __hmul2, *)
SIMULATOR_HALF_ARITHMETIC(div, __h2div, /)

// Each half is added on its own, as on a GPU.
#ifdef __CUDACC__
SIMULATOR_INLINE SIMULATOR_TWO atomicAdd(SIMULATOR_TWO* address, SIMULATOR_TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif

inline SIMULATOR_ONE operator-(SIMULATOR_ONE a) { return -float(a); }
inline SIMULATOR_TWO operator-(SIMULATOR_TWO a) { return {-a.x, -a.y}; }
inline SIMULATOR_ONE operator+(SIMULATOR_ONE a) { return a; }
SIMULATOR_INLINE SIMULATOR_ONE& operator++(SIMULATOR_ONE& a) { return a += 1; }
SIMULATOR_INLINE SIMULATOR_ONE& operator--(SIMULATOR_ONE& a) { return a -= 1; }

namespace simulator {
inline SIMULATOR_ONE within_0_and_1(SIMULATOR_ONE a) {
  return a > SIMULATOR_ONE(0) ? SIMULATOR_ONE(fminf(a, 1)) : SIMULATOR_ONE(0);
}

// A NaN loses, and +0 is greater than -0.
inline SIMULATOR_ONE least_half(SIMULATOR_ONE a, SIMULATOR_ONE b) {
  if (a == b) return a.bits > b.bits ? a : b;
  return fminf(a, b);
}
inline SIMULATOR_ONE greatest_half(SIMULATOR_ONE a, SIMULATOR_ONE b) { return -least_half(-a, -b); }
}  // namespace simulator

#define SIMULATOR_HALF_FUSED(suffix, limited)                                               \
  inline SIMULATOR_ONE __hfma##suffix(SIMULATOR_ONE a, SIMULATOR_ONE b, SIMULATOR_ONE c) {  \
    const SIMULATOR_ONE x = fma(double(a), double(b), double(c));                           \
    return limited;                                                                         \
  }                                                                                         \
  inline SIMULATOR_TWO __hfma2##suffix(SIMULATOR_TWO a, SIMULATOR_TWO b, SIMULATOR_TWO c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                  \
  }
SIMULATOR_HALF_FUSED(, x)
SIMULATOR_HALF_FUSED(_sat, simulator::within_0_and_1(x))
SIMULATOR_HALF_FUSED(_relu, float(x) <= 0 ? SIMULATOR_ONE(0) : x)

#define SIMULATOR_HALF_BINARY(name, suffix, result)                                           \
  inline SIMULATOR_ONE __h##name##suffix(SIMULATOR_ONE a, SIMULATOR_ONE b) { return result; } \
  inline SIMULATOR_TWO __h##name##2##suffix(SIMULATOR_TWO a, SIMULATOR_TWO b) {               \
    return {__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)};                        \
  }
SIMULATOR_HALF_BINARY(add, _rn, a + b)
SIMULATOR_HALF_BINARY(sub, _rn, a - b)
SIMULATOR_HALF_BINARY(mul, _rn, (a * b))
SIMULATOR_HALF_BINARY(add, _sat, simulator::within_0_and_1(a + b))
SIMULATOR_HALF_BINARY(sub, _sat, simulator::within_0_and_1(a - b))
SIMULATOR_HALF_BINARY(mul, _sat, simulator::within_0_and_1((a * b)))
SIMULATOR_HALF_BINARY(min, , simulator::least_half(a, b))
SIMULATOR_HALF_BINARY(max, , simulator::greatest_half(a, b))
SIMULATOR_HALF_BINARY(min, _nan,
                      isunordered(float(a), float(b)) ? SIMULATOR_ONE(NAN) : __hmin(a, b))
SIMULATOR_HALF_BINARY(max, _nan,
                      isunordered(float(a), float(b)) ? SIMULATOR_ONE(NAN) : __hmax(a, b))

#define SIMULATOR_HALF_UNARY(name, name_for_two, result) \
  inline SIMULATOR_ONE name(SIMULATOR_ONE a) {           \
    const float x = a;                                   \
    return result;                                       \
  }                                                      \
  inline SIMULATOR_TWO name_for_two(SIMULATOR_TWO a) { return {name(a.x), name(a.y)}; }
SIMULATOR_HALF_UNARY(__hneg, __hneg2, -x)
SIMULATOR_HALF_UNARY(__habs, __habs2, fabsf(x))
SIMULATOR_HALF_UNARY(hceil, h2ceil, ceilf(x))
SIMULATOR_HALF_UNARY(hfloor, h2floor, floorf(x))
SIMULATOR_HALF_UNARY(hrint, h2rint, rintf(x))
SIMULATOR_HALF_UNARY(htrunc, h2trunc, truncf(x))
SIMULATOR_HALF_UNARY(hrcp, h2rcp, 1 / x)
SIMULATOR_HALF_UNARY(hsqrt, h2sqrt, sqrtf(x))
SIMULATOR_HALF_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(x))
SIMULATOR_HALF_UNARY(hexp, h2exp, expf(x))
SIMULATOR_HALF_UNARY(hexp2, h2exp2, exp2f(x))
SIMULATOR_HALF_UNARY(hexp10, h2exp10, exp10f(x))
SIMULATOR_HALF_UNARY(hlog, h2log, logf(x))
SIMULATOR_HALF_UNARY(hlog2, h2log2, log2f(x))
SIMULATOR_HALF_UNARY(hlog10, h2log10, log10f(x))
SIMULATOR_HALF_UNARY(hsin, h2sin, sinf(x))
SIMULATOR_HALF_UNARY(hcos, h2cos, cosf(x))
SIMULATOR_HALF_UNARY(htanh, h2tanh, tanhf(x))

// ---- Comparisons ----

inline bool __hisnan(SIMULATOR_ONE a) { return isnan(float(a)); }
inline int __hisinf(SIMULATOR_ONE a) { return isinf(float(a)) ? int(copysignf(1, a)) : 0; }
inline SIMULATOR_TWO __hisnan2(SIMULATOR_TWO a) { return {__hisnan(a.x), __hisnan(a.y)}; }

// For a pair, the answer is 1 or 0 for each half, or whether it is true of both.
#define SIMULATOR_HALF_TEST(name, result)                                    \
  inline bool __h##name(SIMULATOR_ONE a, SIMULATOR_ONE b) { return result; } \
  inline SIMULATOR_TWO __h##name##2(SIMULATOR_TWO a, SIMULATOR_TWO b) {      \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                       \
  }                                                                          \
  inline bool __hb##name##2(SIMULATOR_TWO a, SIMULATOR_TWO b) {              \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                       \
  }

// With a NaN, each is false, even __hne, and its form that ends in u is true.
#define SIMULATOR_HALF_COMPARISON(name, op)                                       \
  SIMULATOR_HALF_TEST(name, !__hisnan(a) && !__hisnan(b) && float(a) op float(b)) \
  SIMULATOR_HALF_TEST(name##u, __hisnan(a) || __hisnan(b) || float(a) op float(b))
SIMULATOR_HALF_COMPARISON(eq, ==)
SIMULATOR_HALF_COMPARISON(ne, !=)
SIMULATOR_HALF_COMPARISON(lt, <)
SIMULATOR_HALF_COMPARISON(le, <=)
SIMULATOR_HALF_COMPARISON(gt, >)
SIMULATOR_HALF_COMPARISON(ge, >=)
inline bool operator==(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hbeq2(a, b); }
inline bool operator!=(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hbneu2(a, b); }
inline bool operator<(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hblt2(a, b); }
inline bool operator<=(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hble2(a, b); }
inline bool operator>(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hbgt2(a, b); }
inline bool operator>=(SIMULATOR_TWO a, SIMULATOR_TWO b) { return __hbge2(a, b); }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#undef SIMULATOR_ONE
#undef SIMULATOR_TWO

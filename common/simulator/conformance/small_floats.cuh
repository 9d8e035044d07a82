// The probes that half and bfloat16 share. The file that includes this names the types One and Two.
#pragma once

#include "probe.cuh"

template <>
__device__ inline Two edge<Two>(int i) {
  return {edge<One>(i), edge<One>((i + 2) % edge_count)};
}
template <>
struct Shown<Two> {
  static __device__ __noinline__ void print(Two pair) {
    show(pair.x);
    show(pair.y);
  }
};

#define MODES(T, name)  \
  ONE(T, name##_rn(a)); \
  ONE(T, name##_rz(a)); \
  ONE(T, name##_ru(a)); \
  ONE(T, name##_rd(a))
#define WHOLE(T, whole, name)   \
  MODES(T, __##whole##2##name); \
  MODES(One, __##name##2##whole)
#define CONVERSIONS(name)                                   \
  ONE(float, __float2##name(a));                            \
  ONE(double, __double2##name(a));                          \
  ONE(One, __##name##2float(a));                            \
  ONE(One, int((unsigned char)a));                          \
  ONE(One, int((signed char)a));                            \
  MODES(float, __float2##name);                             \
  WHOLE(short, short, name);                                \
  WHOLE(unsigned short, ushort, name);                      \
  WHOLE(int, int, name);                                    \
  WHOLE(unsigned, uint, name);                              \
  WHOLE(Long, ll, name);                                    \
  WHOLE(Ulong, ull, name);                                  \
  ONE(One, __##name##_as_short(__hisnan(a) ? One(0) : a));  \
  ONE(One, __##name##_as_ushort(__hisnan(a) ? One(0) : a)); \
  ONE(short, __short_as_##name(a));                         \
  ONE(unsigned short, __ushort_as_##name(a));               \
  ONE(One, make_##name##2(a, One(1)));                      \
  ONE(One, __halves2##name##2(a, One(1)));                  \
  ONE(One, __##name##2##name##2(a));                        \
  ONE(float, __floats2##name##2_rn(a, 1));                  \
  ONE(float, __float2##name##2_rn(a));                      \
  ONE(float, __float22##name##2_rn(make_float2(a, 1)));     \
  ONE(Two, __##name##22float2(a).y);                        \
  ONE(Two, __low2##name(a));                                \
  ONE(Two, __high2##name(a));                               \
  ONE(Two, __low2##name##2(a));                             \
  ONE(Two, __high2##name##2(a));                            \
  ONE(Two, __lows2##name##2(a, Two(One(1), One(2))));       \
  ONE(Two, __highs2##name##2(a, Two(One(1), One(2))))

#define BINARY(name, suffix)         \
  TWO(One, __h##name##suffix(a, b)); \
  ONE(Two, __h##name##2##suffix(a, __lowhigh2highlow(a)))
#define FUSED(suffix)                  \
  THREE(One, __hfma##suffix(a, b, c)); \
  ONE(Two, __hfma2##suffix(a, a, __lowhigh2highlow(a)))
#define FUNCTION(name)               \
  ONE_WITHIN(1e-2, One, h##name(a)); \
  ONE_WITHIN(1e-2, Two, h2##name(a))
#define TEST(name) \
  BINARY(name, );  \
  ONE(Two, __hb##name##2(a, __lowhigh2highlow(a)))
#define COMPARISON(name) \
  TEST(name);            \
  TEST(name##u)

static __global__ void casts() {
  ONE(Two, __low2float(a));
  ONE(Two, __high2float(a));
  ONE(One, int(a));
  ONE(One, unsigned(a));
  ONE(One, bool(a));
  ONE(int, One(a));
}

static __global__ void arithmetic() {
  BINARY(add, );
  BINARY(sub, );
  BINARY(mul, );
  BINARY(add, _rn);
  BINARY(sub, _rn);
  BINARY(mul, _rn);
  BINARY(add, _sat);
  BINARY(sub, _sat);
  BINARY(mul, _sat);
  BINARY(min, );
  BINARY(max, );
  BINARY(min, _nan);
  BINARY(max, _nan);
  FUSED();
  FUSED(_sat);
  FUSED(_relu);
  TWO(One, __hdiv(a, b));
  ONE(Two, __h2div(a, __lowhigh2highlow(a)));
  ONE(One, __hneg(a));
  ONE(Two, __hneg2(a));
  ONE(One, __habs(a));
  ONE(Two, __habs2(a));
  TWO(One, (a += b) / -b);
  ONE(One, ++a);
  TWO(Two, a * b);
  TWO(Two, a - b);
}

static __global__ void functions() {
  FUNCTION(ceil);
  FUNCTION(floor);
  FUNCTION(rint);
  FUNCTION(trunc);
  FUNCTION(rcp);
  FUNCTION(sqrt);
  FUNCTION(rsqrt);
  FUNCTION(exp);
  FUNCTION(exp2);
  FUNCTION(exp10);
  FUNCTION(log);
  FUNCTION(log2);
  FUNCTION(log10);
  FUNCTION(sin);
  FUNCTION(cos);
  FUNCTION(tanh);
}

static __global__ void comparisons() {
  ONE(One, __hisnan(a));
  ONE(Two, __hisnan2(a));
  ONE(One, __hisinf(a));
  COMPARISON(eq);
  COMPARISON(ne);
  COMPARISON(lt);
  COMPARISON(le);
  COMPARISON(gt);
  COMPARISON(ge);
  TWO(One, (a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a >= b));
  TWO(Two, (a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a >= b));
}

template <class T>
__device__ T added(T a, T b) {
  __shared__ T sum;
  sum = a;
  atomicAdd(&sum, b);
  return sum;
}

static __global__ void atomics() {
  TWO(One, added(a, b));
  ONE(Two, added(a, a));
}

// Conversions, and arithmetic with a chosen rounding.
#include "probe.cuh"

#define MODES(PROBE_OF, T, name, ...)  \
  PROBE_OF(T, name##_rn(__VA_ARGS__)); \
  PROBE_OF(T, name##_rz(__VA_ARGS__)); \
  PROBE_OF(T, name##_ru(__VA_ARGS__)); \
  PROBE_OF(T, name##_rd(__VA_ARGS__))

#define WHOLE(T, name)                    \
  MODES(ONE, float, __float2##name, a);   \
  MODES(ONE, double, __double2##name, a); \
  MODES(ONE, T, __##name##2float, a)

__global__ void conversions() {
  WHOLE(int, int);
  WHOLE(unsigned, uint);
  WHOLE(Long, ll);
  WHOLE(Ulong, ull);
  MODES(ONE, double, __double2float, a);
  MODES(ONE, Long, __ll2double, a);
  MODES(ONE, Ulong, __ull2double, a);
  ONE(int, __int2double_rn(a));
  ONE(unsigned, __uint2double_rn(a));
}

#define ARITHMETIC(T, letter, fused)    \
  MODES(TWO, T, __##letter##add, a, b); \
  MODES(TWO, T, __##letter##sub, a, b); \
  MODES(TWO, T, __##letter##mul, a, b); \
  MODES(TWO, T, __##letter##div, a, b); \
  MODES(ONE, T, __##letter##rcp, a);    \
  MODES(ONE, T, __##letter##sqrt, a);   \
  MODES(THREE, T, fused, a, b, c)

__global__ void arithmetic() {
  ARITHMETIC(float, f, __fmaf);
  ARITHMETIC(double, d, __fma);
}

__global__ void bits() {
  ONE(float, __float_as_int(a == a ? a : 0));
  ONE(float, __float_as_uint(a == a ? a : 0));
  ONE(int, __int_as_float(a));
  ONE(unsigned, __uint_as_float(a));
  ONE(double, __double_as_longlong(a == a ? a : 0));
  ONE(Long, __longlong_as_double(a));
  ONE(double, __double2hiint(a == a ? a : 0));
  ONE(double, __double2loint(a == a ? a : 0));
  TWO(int, __hiloint2double(a, b));
}

int main() { return run_probes(1, conversions, arithmetic, bits); }

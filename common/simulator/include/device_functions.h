// What nvcc gives every .cu file without an #include. simcc puts this in front of each.
#pragma once

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#include "arithmetic.h"
#include "device_atomic_functions.h"
#include "host_loops.h"
#include "image.h"
#include "integer_functions.h"
#include "launch.h"
#include "locals.h"
#include "loops.h"
#include "math_functions.h"
#include "simd_functions.h"
#include "sync_functions.h"
#include "texture_functions.h"

// simcc turns off g++'s own printf, and with that its check of the values against the format.
// NOLINTNEXTLINE(readability-redundant-declaration, readability-named-parameter)
extern "C" int printf(const char*, ...) __attribute__((format(printf, 1, 2)));

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's

// ---- The bits of a number ----

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, unsigned low) {
  return __longlong_as_double(uint64_t(high) << 32 | low);
}

// ---- Loads and stores with a hint for the cache ----

template <class T>
SIMULATOR_INLINE T __ldg(const T* address) {
  return *address;
}
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldcv __ldg
#define __ldlu __ldg

template <class T>
SIMULATOR_INLINE void __stwb(T* address, std::common_type_t<T> value) {
  *address = value;
}
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb

// NOLINTEND(bugprone-reserved-identifier)

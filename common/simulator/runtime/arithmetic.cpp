// Directed rounding, and casts to integers.
#include <cfenv>
#include <cmath>

#include "arithmetic.h"
#include "rounding_functions.h"

namespace simulator {
namespace {

// `work` reads volatile operands, and its result is volatile, so it stays between the two calls.
template <class Work>
auto with_rounding(Rounding mode, Work work) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  std::fesetround(modes[int(mode)]);
  volatile auto result = work();
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class T>
T compute(Rounding mode, char operation, T first, T second, T third) {
  const volatile T a = first, b = second, c = third;
  return with_rounding(mode, [&]() -> T {
    switch (operation) {
      case '+': return a + b;
      case '*': return a * b;
      case '/': return a / b;
      case 's': return std::sqrt(a);
      default: return std::fma(a, b, c);
    }
  });
}

}  // namespace

float rounded(Rounding mode, char operation, float a, float b, float c) {
  return compute(mode, operation, a, b, c);
}
double rounded(Rounding mode, char operation, double a, double b, double c) {
  return compute(mode, operation, a, b, c);
}

float narrowed(Rounding mode, double x) {
  const volatile double wide = x;
  return with_rounding(mode, [&] { return float(wide); });
}

float whole_to_float(Rounding mode, long double whole) {
  const volatile long double exact = whole;
  return with_rounding(mode, [&] { return float(exact); });
}
double whole_to_double(Rounding mode, long double whole) {
  const volatile long double exact = whole;
  return with_rounding(mode, [&] { return double(exact); });
}

template <class Wide, class Real>
Wide nearest_without_hooks(Real x) noexcept {
  return nearest<Sides::both, Wide>(x);
}
#define NEAREST(Wide)                                  \
  template Wide nearest_without_hooks(float) noexcept; \
  template Wide nearest_without_hooks(double) noexcept;
NEAREST(int32_t)
NEAREST(uint32_t)
NEAREST(int64_t)
NEAREST(uint64_t)

}  // namespace simulator

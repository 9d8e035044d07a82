// Mathematics in which a card differs from the C library by more than the last bit.
#include <cmath>
#include <cstdint>

#include "block.h"
#include "math_functions.h"

namespace simulator {
namespace {

// The product is a float, rounded towards zero.
double angle_in_a_turn(float x) {
  constexpr uint64_t bits_of_a_float = ~uint64_t{0} << 29;
  const double exact = double(x) * float(0.5 / M_PI);
  const auto turns =
      __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, exact) & bits_of_a_float);
  return 2 * M_PI * (turns - std::rint(turns));
}

template <class Real>
long long whole_of(Real rounded) {
  return running != nullptr ? saturated<long long>(rounded) : std::llrint(rounded);
}

}  // namespace

float fast_sine(float x) { return x == 0 ? x : float(std::sin(angle_in_a_turn(x))); }
float fast_cosine(float x) { return float(std::cos(angle_in_a_turn(x))); }

}  // namespace simulator

// simcc/names.py sends a .cu file's calls here. Of two zeros, C lets fmin and fmax give either.
// NOLINTBEGIN(bugprone-macro-parentheses): Real is a type
#define CARD_MATHS(Real, f)                                                       \
  Real simulator_fmin##f(Real a, Real b) { return min(a, b); }                    \
  Real simulator_fmax##f(Real a, Real b) { return max(a, b); }                    \
  long simulator_lrint##f(Real x) { return simulator::whole_of(std::rint(x)); }   \
  long simulator_lround##f(Real x) { return simulator::whole_of(std::round(x)); } \
  long long simulator_llrint##f(Real x) { return simulator_lrint##f(x); }         \
  long long simulator_llround##f(Real x) { return simulator_lround##f(x); }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
CARD_MATHS(float, f)
CARD_MATHS(double, )
}

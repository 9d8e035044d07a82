// Mathematics in which a card differs from the C library by more than the last bit.
#include <cmath>
#include <cstdint>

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

}  // namespace

float fast_sine(float x) { return x == 0 ? x : float(std::sin(angle_in_a_turn(x))); }
float fast_cosine(float x) { return float(std::cos(angle_in_a_turn(x))); }

}  // namespace simulator

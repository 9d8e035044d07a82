// Half and bfloat16, from and to their bits.
#include "small_floats.h"

#include <cmath>

namespace simulator {
namespace {

int bias_of(SmallFormat format) { return (1 << (14 - format.fraction_bits)) - 1; }
int infinity_of(SmallFormat format) {
  return 0x7fff >> format.fraction_bits << format.fraction_bits;
}

// A fraction that rounds up to 2 carries into the exponent, as it should.
template <class Real>
unsigned short bits_of(SmallFormat format, Real value, Rounding mode) {
  if (std::isnan(value)) return 0x7fff;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const int infinity = infinity_of(format);
  if (value == 0) return sign;
  if (std::isinf(value)) return sign | infinity;
  const int lowest = 1 - bias_of(format);
  const int exponent = std::max(lowest, std::ilogb(value));
  const Real steps = std::ldexp(std::abs(value), format.fraction_bits - exponent);
  const bool to_nearest = mode == Rounding::rn;
  const bool outwards = mode == (value > 0 ? Rounding::ru : Rounding::rd);
  const Real whole = to_nearest ? std::rint(steps)
                     : outwards ? std::ceil(steps)
                                : std::floor(steps);
  const int size = ((exponent - lowest) << format.fraction_bits) + int(whole);
  return sign | std::min(size, to_nearest || outwards ? infinity : infinity - 1);
}

}  // namespace

unsigned short small_float_bits(SmallFormat format, double value, Rounding mode) {
  return bits_of(format, value, mode);
}

unsigned short small_float_of_whole(SmallFormat format, long double whole, Rounding mode) {
  return bits_of(format, whole, mode);
}

float small_float_value(SmallFormat format, unsigned short bits) {
  const int one = 1 << format.fraction_bits;
  const int exponent = (bits & 0x7fff) / one;
  const int fraction = bits % one;
  const int lowest_step = 1 - bias_of(format) - format.fraction_bits;
  float size = exponent == 0 ? std::ldexp(float(fraction), lowest_step)
                             : std::ldexp(float(one + fraction), lowest_step + exponent - 1);
  if ((bits & 0x7fff) >= infinity_of(format)) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -size : size;
}

}  // namespace simulator

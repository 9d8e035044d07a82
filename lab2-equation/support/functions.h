// Bounds on each of a program's operations, over intervals.
#pragma once

#include "interval.h"
#include "program.h"

namespace proof {

constexpr double pi = 3.141592653589793;

// The maths libraries do not round correctly, but they state their errors, in units of the last
// place: the CUDA C++ Programming Guide for the GPU, and glibc's manual for the CPU. These figures
// are above both.
PROOF_SMALL double library_error(Op op) {
  if (op == Op::gamma || op == Op::j0 || op == Op::j1) return 16;
  return op == Op::erfc || op == Op::cbrt ? 8 : 4;
}

// Holds the true value for which the library gave y.
PROOF_SMALL Interval around(double y, double units) {
  const double size = smaller(fabs(y), DBL_MAX);
  const double error = size * (units * DBL_EPSILON) + units * tiniest;
  const Interval r{larger(0, size - error), fabs(y) + error, 0, true};
  return y > 0 ? r : y < 0 ? -r : Interval{-error, error};
}

PROOF_LARGE Interval at_point(Op op, double x) {
  const double y = apply(op, x, 0);
  const bool exact = x == 0 ? y == 0 || y == 1 : x == 1 && y == 0;  // as cos(0) and log(1) are
  return exact ? exactly(y) : around(y, library_error(op));
}

// Right for a function that only rises, or only falls, on a.
PROOF_SMALL Interval at_ends(Op op, const Interval& a) {
  const Interval first = at_point(op, a.low);
  return a.low == a.high ? first : spanning(first, at_point(op, a.high));
}

// The same for one that is defined from `from` to `to`, or, if `open`, only in between.
PROOF_SMALL Interval on_domain(Op op, const Interval& a, double from, double to, bool open) {
  const Interval inside = within(a, {from, to});
  if (is_empty(inside) || (open && (inside.high == from || inside.low == to))) return nowhere();
  Interval r = at_ends(op, inside);
  r.broken = open && ((a.low <= from && (from != 0 || !a.nonzero)) || (a.high >= to && to == 1));
  r.partial = r.broken || a.low < from || a.high > to;
  return r;
}

// For a function that rises through zero at zero, and is odd.
PROOF_SMALL Interval odd(Op op, const Interval& a, double limit) {
  Interval r = within(at_ends(op, a), {-limit, limit});
  r.gap = a.gap > 0 ? least(at_point(op, a.gap)) : 0;
  r.nonzero = !may_be_zero(a);
  return r;
}

// ---- Waves ----

// The whole numbers k for which a may hold (k + shift) pi.
PROOF_SMALL Interval half_turns(const Interval& a, double shift) {
  const double low = a.low * (1 / pi);
  const double high = a.high * (1 / pi);
  return {ceil(add_down(low - fabs(low) * 0x1p-51, -shift)),
          floor(add_up(high + fabs(high) * 0x1p-51, -shift))};
}

// sin or cos. Its peaks are at even k, and its troughs at odd k.
PROOF_LARGE Interval wave(Op op, const Interval& a) {
  const Interval k = half_turns(a, op == Op::sin ? 0.5 : 0);
  if (k.low < k.high) return {-1, 1};
  Interval r = at_ends(op, a);
  if (k.low == k.high) r = spanning(r, exactly(floor(k.low / 2) == k.low / 2 ? 1 : -1));
  return within(r, {-1, 1});
}

// tan or cot.
PROOF_SMALL Interval tangent(Op op, const Interval& a) {
  Interval r = unknown();
  if (is_empty(half_turns(a, op == Op::tan ? 0.5 : 0))) {
    r = at_ends(op, a);
  } else if (is_empty(half_turns(a, op == Op::tan ? 0 : 0.5))) {  // a pole, and no zero
    r.gap = least(either(at_point(op, a.low), at_point(op, a.high)));
    r.nonzero = true;
  }
  return r;
}

// Near their zeros, the libraries promise only an absolute error. Neither is steeper than 0.6.
PROOF_LARGE Interval bessel(Op op, const Interval& a) {
  if (!(width(a) < 4)) return {-1, 1};
#ifdef __CUDA_ARCH__
  const double error = most(a) < 8 ? 1e-15 : 6e-12;
#else
  const double error = 1e-15;
#endif
  const double reach = 0.31 * width(a) + error * smaller(1, most(a));
  const Interval ends = at_ends(op, a);
  return within(Interval{ends.low, ends.high} + Interval{-reach, reach}, {-1, 1});
}

PROOF_LARGE Interval sinc(const Interval& a) {
  const Interval size = absolute(a);
  if (size.low > 1) return wave(Op::sin, size) / size;
  if (size.high > 4) return {-0.22, 1};
  return within(at_ends(Op::sinc, size), {-1, 1});  // it falls all the way from 0 to 4
}

// ---- Gamma ----

PROOF_SMALL Interval logarithm(const Interval& a) {
  return on_domain(Op::log, a, 0, infinity, true);
}

// The slope of log |gamma|, to 1e-8, from its asymptotic series. Below zero it is reflected.
PROOF_LARGE Interval digamma(const Interval& a) {
  const Interval one = exactly(1);
  Interval y = a.low < 0 ? one - a : a;
  Interval sum = a.low < 0 ? -(typed(pi) * tangent(Op::cot, typed(pi) * a)) : exactly(0);
  for (; y.low < 32; y = y + one) sum = sum - one / y;
  const Interval t = one / y;
  return sum + logarithm(y) - t * (exactly(0.5) + t / exactly(12)) + Interval{0, 1e-8};
}

// Between two poles, log |gamma| is convex: it is greatest at an end, and above its tangents.
PROOF_LARGE Interval gamma_of(const Interval& a) {
  if (a.low <= 0 && ceil(a.low) <= a.high) {
    return a.low == a.high ? nowhere() : Interval{-infinity, infinity, 0, true, true, true};
  }
  Interval size = absolute(at_ends(Op::gamma, a));
  const Interval slope = a.low == a.high ? exactly(1) : digamma(a);
  if (sure_sign(slope) == 0) {
    const double fall = multiply_down(slope.low, add_up(a.high, -a.low));
    size.low = multiply_down(size.low, larger(0, at_point(Op::exp, fall).low));
  }
  size.nonzero = true;
  return a.low > 0 || fmod(floor(a.low), 2.0) == 0 ? size : -size;
}

// ---- Powers ----

// x is not negative.
PROOF_LARGE Interval power_at(double x, double y) {
  if (x == 0 || x == 1 || y == 0) {
    return x == 0 && y < 0 ? Interval{DBL_MAX, infinity} : exactly(x == 0 && y > 0 ? 0 : 1);
  }
  if (y < 0 || y > 32 || y != floor(y) || x == infinity) {
    return within(around(pow(x, y), 4), {0, infinity});
  }
  Interval r = exactly(1);  // by squaring, which keeps exact results exact
  Interval square = exactly(x);
  for (int n = int(y); n > 0; n /= 2) {
    if (n % 2 == 1) r = {multiply_down(r.low, square.low), multiply_up(r.high, square.high)};
    if (n == 1) break;
    square = {multiply_down(square.low, square.low), multiply_up(square.high, square.high)};
  }
  return r;
}

// |a|^b, whose extremes are at the corners.
PROOF_SMALL Interval power_of_size(const Interval& a, const Interval& b) {
  if (least(a) > most(a)) return nowhere();  // all of a lies in its gap
  Interval r = power_at(least(a), b.low);
  if (least(a) < most(a)) r = either(r, power_at(most(a), b.low));
  if (b.low < b.high) r = either(r, either(power_at(least(a), b.high), power_at(most(a), b.high)));
  const bool pole = may_be_zero(a) && b.low <= 0 && !is_zero(b);
  if (pole && is_zero(a) && b.high < 0) return nowhere();
  return {r.low, r.high, 0, !may_be_zero(a) || b.high <= 0, pole && b.low < 0, pole};
}

// As in C, a negative number has whole powers only.
PROOF_LARGE Interval power(const Interval& a, const Interval& b) {
  Interval right = nowhere();
  if (a.high > 0 || may_be_zero(a)) right = power_of_size(within(a, {0, infinity}), b);
  if (a.low >= 0) return right;

  const Interval whole{ceil(b.low), floor(b.high)};
  Interval left = nowhere();
  if (!is_empty(whole)) {
    left = power_of_size(within(a, {-infinity, 0}), whole);
    if (whole.low < whole.high) left = either(left, -left);
    if (whole.low == whole.high && floor(whole.low / 2) != whole.low / 2) left = -left;
    if (b.low < b.high) left.partial = left.broken = true;
  }
  return a.high > 0 || may_be_zero(a) ? either(left, right) : left;
}

// |a|^b, with the sign of a.
PROOF_LARGE Interval odd_power(const Interval& a, const Interval& b) {
  if (a.low >= 0) return power_of_size(a, b);
  const Interval left = -power_of_size(within(a, {-infinity, 0}), b);
  if (a.high <= 0 && !may_be_zero(a)) return left;
  return either(left, power_of_size(within(a, {0, infinity}), b));
}

// ---- Any operation ----

PROOF_SMALL Interval stepped(Op op, const Interval& a) {
  if (op == Op::sign && sure_sign(a) != 0) return exactly(sure_sign(a));
  Interval r{apply(op, a.low, 0), apply(op, a.high, 0)};
  r.nonzero = op == Op::sign && !may_be_zero(a);
  r.broken = r.low != r.high;
  return r;
}

PROOF_SMALL Interval positive(const Interval& a) { return {larger(0, a.low), a.high, 0, true}; }

PROOF_LARGE Interval of_function(Op op, const Interval& a) {
  switch (op) {
    case Op::sin:
    case Op::cos: return wave(op, a);
    case Op::tan:
    case Op::cot: return tangent(op, a);
    case Op::j0:
    case Op::j1: return bessel(op, a);
    case Op::sinc: return sinc(a);
    case Op::gamma: return gamma_of(a);
    case Op::sign:
    case Op::floor:
    case Op::ceil: return stepped(op, a);
    case Op::tanh:
    case Op::erf: return odd(op, a, 1);
    case Op::atan:
    case Op::sinh:
    case Op::asinh:
    case Op::cbrt: return odd(op, a, infinity);
    case Op::exp:
    case Op::erfc: return positive(at_ends(op, a));
    case Op::cosh: return within(at_ends(op, absolute(a)), {1, infinity});
    case Op::sqrt:
      if (sure_sign(a) < 0) return nowhere();
      return {sqrt_down(smaller(least(a), a.high)), sqrt_up(a.high), 0, !may_be_zero(a), a.low < 0};
    case Op::expm1: return within(at_ends(op, a), {-1, infinity});
    case Op::asin:
    case Op::acos: return on_domain(op, a, -1, 1, false);
    case Op::acosh: return on_domain(op, a, 1, infinity, false);
    case Op::atanh: return on_domain(op, a, -1, 1, true);
    case Op::log1p: return on_domain(op, a, -1, infinity, true);
    case Op::log:
    case Op::log10:
    case Op::log2: return on_domain(op, a, 0, infinity, true);
    default: return unknown();  // so a function with no bounds leaves its part undecided
  }
}

PROOF_SMALL Interval lesser(const Interval& a, const Interval& b) {
  return {smaller(a.low, b.low), smaller(a.high, b.high), 0, !may_be_zero(a) && !may_be_zero(b)};
}

PROOF_LARGE Interval long_step(Op op, const Interval& a, const Interval& b) {
  switch (op) {
    case Op::abs: return absolute(a);
    case Op::power: return made_from(power(a, b), a, b);
    case Op::odd_power: return made_from(odd_power(a, b), a, b);
    case Op::min: return made_from(lesser(a, b), a, b);
    case Op::max: return made_from(-lesser(-a, -b), a, b);
    default: return made_from(of_function(op, a), a, a);
  }
}

// One step of a program: `a` is the operand, or the left one of two. Plain arithmetic is inlined,
// since on a GPU a call passes its intervals through local memory.
PROOF_SMALL Interval step(Op op, const Interval& a, const Interval& b) {
  if (is_empty(a) || is_empty(b)) return nowhere();
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::negate: return -a;
    default: return long_step(op, a, b);
  }
}

}  // namespace proof

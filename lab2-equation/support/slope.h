// Runs a program on intervals, for bounds on f alone or on f and its slope.
#pragma once

#include "functions.h"

namespace proof {

// The stack machine of program.h, for any kind of value that has `step` and `constant_like`.
template <class Value>
PROOF_LARGE Value run(const Program& f, const Value& x) {
  Value stack[Program::deepest];
  int top = -1;
  for (int i = 0; i < f.length; ++i) {
    const int taken = operands(f.op[i]);
    top += 1 - taken;
    stack[top] = taken > 0          ? step(f.op[i], stack[top], stack[top + taken - 1])
                 : f.op[i] == Op::x ? x
                                    : constant_like(x, typed(f.number[i]));
  }
  return stack[0];
}

// ---- The table of derivatives, for intervals and for the series of taylor.cpp ----

PROOF_SMALL Interval constant_like(const Interval& /*model*/, const Interval& value) {
  return value;
}

// The slopes that have no formula in the other functions, or none that holds at zero.
PROOF_LARGE Interval special_slope(Op op, const Interval& u) {
  const bool small = most(u) < 0.01;
  switch (op) {
    case Op::gamma: return gamma_of(u).broken ? unknown() : gamma_of(u) * digamma(u);
    case Op::sinc: return small ? u * Interval{-0.334, -0.333} : (wave(Op::cos, u) - sinc(u)) / u;
    case Op::j1: return small ? Interval{0.499, 0.5} : bessel(Op::j0, u) - bessel(Op::j1, u) / u;
    default: return unknown();
  }
}

template <class Value>
PROOF_LARGE Value derivative(Op op, const Value& u) {
  auto number = [&](double value) { return constant_like(u, typed(value)); };
  auto of = [](Op function, const Value& a) { return step(function, a, a); };
  auto squared = [&](const Value& a) { return step(Op::power, a, number(2)); };
  const Value one = number(1);
  switch (op) {
    case Op::sin: return of(Op::cos, u);
    case Op::cos: return -of(Op::sin, u);
    case Op::tan: return one + squared(of(Op::tan, u));
    case Op::cot: return -(one + squared(of(Op::cot, u)));
    case Op::asin: return one / of(Op::sqrt, one - squared(u));
    case Op::acos: return -one / of(Op::sqrt, one - squared(u));
    case Op::atan: return one / (one + squared(u));
    case Op::sinh: return of(Op::cosh, u);
    case Op::cosh: return of(Op::sinh, u);
    case Op::tanh: return one / squared(of(Op::cosh, u));
    case Op::asinh: return one / of(Op::sqrt, squared(u) + one);
    case Op::acosh: return one / of(Op::sqrt, squared(u) - one);
    case Op::atanh: return one / (one - squared(u));
    case Op::exp:
    case Op::expm1: return of(Op::exp, u);
    case Op::log: return one / u;
    case Op::log1p: return one / (one + u);
    case Op::log10: return number(0.4342944819032518) / u;
    case Op::log2: return number(1.4426950408889634) / u;
    case Op::sqrt: return number(0.5) / of(Op::sqrt, u);
    case Op::cbrt: return one / (number(3) * squared(of(Op::cbrt, u)));
    case Op::erf: return number(1.1283791670955126) * of(Op::exp, -squared(u));
    case Op::erfc: return number(-1.1283791670955126) * of(Op::exp, -squared(u));
    case Op::j0: return -of(Op::j1, u);
    case Op::abs: return of(Op::sign, u);  // at the corner, anything from -1 to 1
    case Op::sign:
    case Op::floor:
    case Op::ceil: return number(0);  // at a jump, the value is marked as broken
    default: return special_slope(op, u);
  }
}

// ---- A value with its slope, by the chain rule ----

struct Sloped {
  Interval value;
  Interval slope;  // means something only if the value is continuous
};

PROOF_SMALL Sloped constant_like(const Sloped& /*model*/, const Interval& value) {
  return {value, exactly(0)};
}

PROOF_SMALL Interval chain(const Interval& outer, const Interval& inner) {
  return (is_empty(outer) ? unknown() : outer) * inner;
}

// `y` is the power's value. An odd power's exponent is a constant.
PROOF_LARGE Interval slope_of_power(Op op, const Sloped& a, const Sloped& b, const Interval& y) {
  const Interval& u = a.value;
  const Interval& v = b.value;
  if (op == Op::power && !is_zero(b.slope)) {
    return chain(y * (b.slope * step(Op::log, u, u) + v * a.slope / u), exactly(1));
  }
  const Interval base = op == Op::odd_power ? absolute(u) : u;
  return chain(v * step(Op::power, base, v - exactly(1)), a.slope);
}

PROOF_SMALL Sloped step(Op op, const Sloped& a, const Sloped& b) {
  const Interval& u = a.value;
  const Interval& v = b.value;
  const Interval y = step(op, u, v);
  if (!is_continuous(y)) return {y, unknown()};
  if (is_zero(a.slope) && is_zero(b.slope)) return {y, exactly(0)};
  switch (op) {
    case Op::add: return {y, a.slope + b.slope};
    case Op::subtract: return {y, a.slope - b.slope};
    case Op::negate: return {y, -a.slope};
    case Op::multiply: return {y, a.slope * v + u * b.slope};
    case Op::divide: return {y, (a.slope - y * b.slope) / v};
    case Op::power:
    case Op::odd_power: return {y, slope_of_power(op, a, b, y)};
    case Op::min:
    case Op::max:
      if (u.high < v.low || v.high < u.low) return (u.high < v.low) == (op == Op::min) ? a : b;
      return {y, spanning(a.slope, b.slope)};
    default: return {y, chain(derivative(op, u), a.slope)};
  }
}

PROOF_SMALL Interval bounds_at(const Program& f, double x) { return run(f, exactly(x)); }

PROOF_SMALL Sloped bounds_over(const Program& f, double low, double high) {
  return run(f, Sloped{{low, high}, exactly(1)});
}

}  // namespace proof

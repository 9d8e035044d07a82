// What simcc/arithmetic.py turns the device's shifts and casts into. C++ leaves a shift by the
// width or more open, and a float that does not fit its integer too. A GPU has a result for both.
#pragma once

#include <cstdint>
#include <type_traits>

#include "launch.h"
#include "rounding_functions.h"

// gdb steps over these, and g++'s own checks leave them alone. A check of alignment would keep a
// variable's address alive, and then each access to the variable would get a hook.
#define SIMULATOR_OPERATOR                  \
  __attribute__((always_inline, artificial, \
                 no_sanitize("shift", "float-cast-overflow", "alignment"))) inline constexpr

namespace simulator {

// Whom a function is compiled for. The host keeps its own results.
enum class Sides { device, both };

template <Sides sides>
SIMULATOR_OPERATOR bool is_for_gpu() {
  if constexpr (sides == Sides::device) return true;
  return __builtin_is_constant_evaluated() || on_device();
}

// ---- Shifts ----

// `a << n` becomes `a << Shift() << n`, and `a <<= n` becomes `a <<= Shift() = n`. Those group as
// the originals do, so simcc need not know where an operand ends.
template <Sides sides, class Count>
struct ShiftBy {
  Count count;
};

template <Sides sides>
struct Shift {
  template <class Count>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): see above
  SIMULATOR_OPERATOR ShiftBy<sides, Count> operator=(Count count) const {
    return {count};
  }
};

template <Sides sides, class Whole>
struct Shifted {
  Whole value;
};

// All ones if the count shifts every bit out, and otherwise 0. A GPU takes it as 32 unsigned bits.
template <Sides sides, class Whole>
SIMULATOR_OPERATOR Whole all_out(unsigned count) {
  if constexpr (sides == Sides::device) return -Whole(count >= 8 * sizeof(Whole));
  return -Whole(count >= 8 * sizeof(Whole) && is_for_gpu<sides>());
}

template <Sides sides, class Whole, class Count>
SIMULATOR_OPERATOR Whole operator<<(Shifted<sides, Whole> left, Count count) {
  const auto bits = std::make_unsigned_t<Whole>(left.value)
                    << unsigned(count) % (8 * sizeof(Whole));
  return Whole(bits) & ~all_out<sides, Whole>(unsigned(count));
}

template <Sides sides, class Whole, class Count>
SIMULATOR_OPERATOR Whole operator>>(Shifted<sides, Whole> left, Count count) {
  const Whole out = all_out<sides, Whole>(unsigned(count));
  if constexpr (std::is_signed_v<Whole>) {  // the sign is left
    return left.value >> (unsigned(count) | unsigned(out)) % (8 * sizeof(Whole));
  } else {
    return left.value >> unsigned(count) % (8 * sizeof(Whole)) & ~out;
  }
}

// Anything but an integer goes on to its own operator.
#define SIMULATOR_SHIFT(shift, assign)                                                             \
  template <Sides sides, class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>                \
  SIMULATOR_OPERATOR auto operator shift(T value, Shift<sides>) {                                  \
    return Shifted<sides, decltype(+value)>{value};                                                \
  }                                                                                                \
  template <Sides sides, class T, std::enable_if_t<!std::is_integral_v<std::decay_t<T>>, int> = 0> \
  SIMULATOR_OPERATOR T&& operator shift(T&& object, Shift<sides>) {                                \
    return static_cast<T&&>(object);                                                               \
  }                                                                                                \
  template <Sides sides, class T, class Count>                                                     \
  SIMULATOR_OPERATOR decltype(auto) operator assign(T& target, ShiftBy<sides, Count> by) {         \
    if constexpr (std::is_integral_v<T> && std::is_volatile_v<T>) {                                \
      const auto value = std::remove_cv_t<T>(target shift Shift<sides>() shift by.count);          \
      target = value;                                                                              \
      return value; /* g++ would warn of a reference that is not used */                           \
    } else if constexpr (std::is_integral_v<T>) {                                                  \
      return target = target shift Shift<sides>() shift by.count;                                  \
    } else {                                                                                       \
      return target assign by.count;                                                               \
    }                                                                                              \
  }
SIMULATOR_SHIFT(<<, <<=)
SIMULATOR_SHIFT(>>, >>=)

// ---- Casts ----

template <Sides sides, class Wide, class Real>
SIMULATOR_OPERATOR Wide nearest(Real x) {
  constexpr Real half_range = Real(uint64_t{1} << (8 * sizeof(Wide) - 1));
  const bool fits =
      std::is_signed_v<Wide> ? __builtin_fabs(x) < half_range : x > -1 && x < 2 * half_range;
  return fits || !is_for_gpu<sides>() ? Wide(x) : saturated<Wide>(x);
}

// The same, in the runtime. In the checked copy, each of those branches would be a step with a
// hook.
template <class Wide, class Real>
[[gnu::pure]] Wide nearest_without_hooks(Real x) noexcept;

// A GPU gives the nearest integer of 32 or 64 bits, and a narrower type keeps that one's low bits.
template <Sides sides, class Whole, class Real>
SIMULATOR_OPERATOR Whole truncated(Real x) {
  using Signed = std::conditional_t<sizeof(Whole) <= 4, int32_t, int64_t>;
  using Wide = std::conditional_t<std::is_signed_v<Whole>, Signed, std::make_unsigned_t<Signed>>;
  if constexpr (with_hooks && sizeof(Real) <= sizeof(double)) {
    if (!__builtin_is_constant_evaluated()) return Whole(nearest_without_hooks<Wide>(x));
  }
  return Whole(nearest<sides, Wide>(x));
}

// A number goes by value, so that its address is not taken. An object must not be copied.
template <class T>
inline constexpr bool is_object_of_class =
    std::is_class_v<std::remove_reference_t<T>> || std::is_union_v<std::remove_reference_t<T>>;

// `(int)x` becomes `(int)(Cast<int>)x`, and `int i = x` becomes `int i = Initial<int>() = x`.
template <Sides sides, class Whole>
struct [[gnu::packed]] Cast {
  template <class T, std::enable_if_t<is_object_of_class<T>, int> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a Cast is never copied
  SIMULATOR_OPERATOR explicit Cast(T&& object) : value((Whole) static_cast<T&&>(object)) {}
  template <class T, std::enable_if_t<!is_object_of_class<T>, int> = 0>
  SIMULATOR_OPERATOR explicit Cast(T x) {
    if constexpr (std::is_floating_point_v<T>) {
      value = truncated<sides, Whole>(x);
    } else {
      value = (Whole)x;
    }
  }
  SIMULATOR_OPERATOR operator Whole() const { return value; }
  Whole value = 0;
};

template <Sides sides, class Whole>
struct Initial {
  template <class T, std::enable_if_t<is_object_of_class<T>, int> = 0>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): see below
  SIMULATOR_OPERATOR Whole operator=(T&& object) const {
    return static_cast<T&&>(object);
  }
  template <class T, std::enable_if_t<!is_object_of_class<T>, int> = 0>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): it groups as the initialiser does
  SIMULATOR_OPERATOR Whole operator=(T x) const {
    if constexpr (std::is_floating_point_v<T>) {
      return truncated<sides, Whole>(x);
    } else {
      return x;
    }
  }
};

}  // namespace simulator

// The atomic functions, for the types that CUDA has them for.
#pragma once

#include <type_traits>

#include "launch.h"
#include "sync_functions.h"

namespace simulator {

// An atomic that `counts` has an effect whatever it finds. One that `settles` is often skipped or
// repeated after a plain look at the value. The other two are what locks are made of.
// `adds_floats` counts too, and differs only in its cost.
enum class Atomic { counts, adds_floats, settles, exchanges, compares };

template <class T, Atomic kind>
inline constexpr Atomic kind_for =
    kind == Atomic::counts && !std::is_integral_v<T> ? Atomic::adds_floats : kind;

// Stores change(old, a, b), and returns old.
using Change = int64_t (*)(int64_t old, int64_t a, int64_t b);
int64_t atomic(const volatile void* address, int bytes, Atomic kind, Change change, int64_t a,
               int64_t b = 0);

template <class T, class... Allowed>
using OneOf = std::enable_if_t<(std::is_same_v<T, Allowed> || ...), T>;

}  // namespace simulator

// NOLINTBEGIN(bugprone-macro-parentheses): the last arguments are types
#define SIMULATOR_ATOMIC(name, kind, result, ...)                                                \
  template <class T>                                                                             \
  SIMULATOR_INLINE T name(T* address, simulator::OneOf<T, __VA_ARGS__> operand) {                \
    using simulator::bits_as;                                                                    \
    simulator::Change change = [](int64_t old_bits, int64_t bits, int64_t) SIMULATOR_UNCHECKED { \
      [[maybe_unused]] const T old = bits_as<T>(old_bits), value = bits_as<T>(bits);             \
      return bits_as<int64_t>(T(result));                                                        \
    };                                                                                           \
    return bits_as<T>(simulator::atomic(address, sizeof(T),                                      \
                                        simulator::kind_for<T, simulator::Atomic::kind>, change, \
                                        bits_as<int64_t>(operand)));                             \
  }                                                                                              \
  SIMULATOR_SCOPES(name)
#define SIMULATOR_SCOPES(name)                                  \
  template <class T, class... Rest>                             \
  SIMULATOR_INLINE auto name##_block(T* address, Rest... rest)  \
      -> decltype(name(address, rest...)) {                     \
    return name(address, rest...);                              \
  }                                                             \
  template <class T, class... Rest>                             \
  SIMULATOR_INLINE auto name##_system(T* address, Rest... rest) \
      -> decltype(name(address, rest...)) {                     \
    return name(address, rest...);                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)
#define SIMULATOR_WORDS int, unsigned, unsigned long long
SIMULATOR_ATOMIC(atomicAdd, counts, old + value, SIMULATOR_WORDS, float, double, __half,
                 __nv_bfloat16)
SIMULATOR_ATOMIC(atomicSub, counts, old - value, int, unsigned)
SIMULATOR_ATOMIC(atomicInc, counts, old >= value ? 0 : old + 1, unsigned)
SIMULATOR_ATOMIC(atomicDec, counts, old == 0 || old > value ? value : old - 1, unsigned)
SIMULATOR_ATOMIC(atomicXor, counts, old ^ value, SIMULATOR_WORDS, long long)
SIMULATOR_ATOMIC(atomicMin, settles, value < old ? value : old, SIMULATOR_WORDS, long long)
SIMULATOR_ATOMIC(atomicMax, settles, value > old ? value : old, SIMULATOR_WORDS, long long)
SIMULATOR_ATOMIC(atomicAnd, settles, (old & value), SIMULATOR_WORDS, long long)
SIMULATOR_ATOMIC(atomicOr, settles, old | value, SIMULATOR_WORDS, long long)
SIMULATOR_ATOMIC(atomicExch, exchanges, value, SIMULATOR_WORDS, float)

template <class T>
SIMULATOR_INLINE T atomicCAS(T* address,
                             simulator::OneOf<T, SIMULATOR_WORDS, unsigned short> expected,
                             std::common_type_t<T> value) {
  using simulator::bits_as;
  simulator::Change change = [](int64_t old, int64_t a, int64_t b) { return old == a ? b : old; };
  return bits_as<T>(simulator::atomic(address, sizeof(T), simulator::Atomic::compares, change,
                                      bits_as<int64_t>(expected), bits_as<int64_t>(value)));
}
SIMULATOR_SCOPES(atomicCAS)

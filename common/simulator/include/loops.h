// What simcc/loops.py puts into the loops of device code.
#pragma once

#include <cstdint>
#include <type_traits>

#include "launch.h"

namespace simulator {

void note_idle_round(bool goes_on, bool is_sure) noexcept;
void note_step(uint64_t before, uint64_t after) noexcept;
void note_step_up(uint64_t before, uint64_t after) noexcept;

// Nothing in the loop assigns to the variables of its condition. `is_sure` means that nothing else
// can change them either, and that the loop has no other way out.
SIMULATOR_INLINE constexpr bool begin_round(bool goes_on, bool is_sure) {
  if (with_hooks && !__builtin_is_constant_evaluated()) note_idle_round(goes_on, is_sure);
  return goes_on;
}

struct NoNumber {};

template <class T>
SIMULATOR_INLINE constexpr auto bits_of_counter([[maybe_unused]] const T& counter) {
  if constexpr (std::is_integral_v<T>) {
    return uint64_t(counter);
  } else if constexpr (std::is_same_v<T, float>) {
    return uint64_t{__builtin_bit_cast(uint32_t, counter)};
  } else if constexpr (std::is_same_v<T, double>) {
    return __builtin_bit_cast(uint64_t, counter);
  } else {
    return NoNumber();
  }
}

// Only the step changes the condition's variables, and the loop has no other way out.
SIMULATOR_INLINE constexpr void end_round(uint64_t before, uint64_t after) {
  if (with_hooks && !__builtin_is_constant_evaluated()) note_step(before, after);
}
SIMULATOR_INLINE constexpr void end_round(NoNumber /*before*/, NoNumber /*after*/) {}

// The same, for a char or a short that counts up to a limit, and for an unsigned that counts down
// while it is >= 0. Each round that does not go upwards is idle.
SIMULATOR_INLINE constexpr void end_round_upwards(uint64_t before, uint64_t after) {
  if (with_hooks && !__builtin_is_constant_evaluated()) note_step_up(before, after);
}

}  // namespace simulator

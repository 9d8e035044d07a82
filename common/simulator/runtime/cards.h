// The cards that times are estimated for, and what a call or a copy takes on each. What a launch
// takes is worked out from its counts, in profile/estimate.cpp.
#pragma once

#include <array>
#include <cstddef>

namespace simulator {

// Something for each card: the H100, and the T4.
inline constexpr std::array card_names = {"H100", "T4"};
using PerCard = std::array<double, card_names.size()>;
size_t chosen_card();  // by SIM_CARD

// The H100's are fitted to measurements. The T4's come from its data sheet, and are unmeasured.
struct Rates {
  double memory_gb_s;
  double cache_gb_s;
  double link_gb_s;  // with pinned memory
  double pageable_gb_s;
  double instructions;  // on a multiprocessor in a cycle, as simcc counts them
  double in_double;
};
inline constexpr Rates rates[] = {{3100, 5000, 52, 9, 6.2, 3}, {270, 1000, 12, 6, 3.1, 3.0 / 32}};

inline constexpr double launch_ms = 0.0018;
inline constexpr double call_ms = 0.001;    // of the host, to queue a launch or a copy
inline constexpr double wait_ms = 0.015;    // until the host learns that the device is done
inline constexpr double event_ms = 0.0003;  // between two events with nothing between them

template <class Time>
PerCard for_each_card(Time time) {
  PerCard ms{};
  for (size_t card = 0; card < ms.size(); ++card) ms[card] = time(card);
  return ms;
}

inline PerCard device_copy_ms(size_t bytes) {
  return for_each_card(
      [&](size_t card) { return launch_ms + 1e-6 * bytes / rates[card].memory_gb_s; });
}

inline PerCard transfer_ms(size_t bytes, bool pageable) {
  return for_each_card([&](size_t card) {
    const double gb_s = pageable ? rates[card].pageable_gb_s : rates[card].link_gb_s;
    return launch_ms + 1e-6 * bytes / gb_s;
  });
}

// Both are charged when memory is freed. What is kept for later runs is free, as after a warm-up.
inline double allocate_and_free_ms(size_t bytes) { return bytes < 1 << 20 ? 0.01 : 0.2; }

// By all cores of the host, as into pinned memory. Waking them takes a while.
inline double host_copy_ms(size_t bytes) { return 0.01 + 1e-6 * bytes / 50; }

}  // namespace simulator

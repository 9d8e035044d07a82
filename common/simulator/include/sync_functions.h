// The functions in which a thread waits for others: barriers, shuffles, votes and reductions.
#pragma once

#include <cstdint>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"

namespace simulator {

// Tells one barrier from another, however the compiler copies or inlines them.
struct Line {
  constexpr Line(const char* file = __builtin_FILE(), int number = __builtin_LINE())
      : file(file), number(number) {}
  const char* file;
  int number;
};

void meet_block(const char* file, int line);
void meet_grid(Line line);
bool is_cooperative();

struct Votes {
  int yes = 0;
  int no = 0;
};
Votes vote_in_block(bool vote, Line line);

// The lanes of a mask must all call the same one of these.
// clang-format off
enum class Meeting : unsigned char {
  syncwarp, shfl, shfl_up, shfl_down, shfl_xor, ballot, any, all, match_any, match_all, activemask,
  reduce_add, reduce_min, reduce_max, reduce_and, reduce_or, reduce_xor,
};
// clang-format on

// `source` is the lane that a shuffle reads.
int64_t meet_warp(Meeting kind, unsigned mask, int64_t value = 0, int source = 0);

__attribute__((const)) int my_lane();

template <class To, class From>
SIMULATOR_INLINE To bits_as(From from) {
  static_assert(sizeof(From) <= 8 && sizeof(To) <= 8);
  To to{};
  __builtin_memcpy((void*)&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

template <class T>
SIMULATOR_INLINE T shuffle(Meeting kind, unsigned mask, T value, int source) {
  return bits_as<T>(meet_warp(kind, mask, bits_as<int64_t>(value), source));
}

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
SIMULATOR_INLINE void __syncthreads(simulator::Line line = {}) {
  simulator::meet_block(line.file, line.number);
}
SIMULATOR_INLINE int __syncthreads_count(int vote, simulator::Line line = {}) {
  return simulator::vote_in_block(vote, line).yes;
}
SIMULATOR_INLINE int __syncthreads_or(int vote, simulator::Line line = {}) {
  return simulator::vote_in_block(vote, line).yes > 0;
}
SIMULATOR_INLINE int __syncthreads_and(int vote, simulator::Line line = {}) {
  return simulator::vote_in_block(vote, line).no == 0;
}

SIMULATOR_INLINE void __syncwarp(unsigned mask = ~0U) {
  simulator::meet_warp(simulator::Meeting::syncwarp, mask);
}

// The lanes that come to this call together.
SIMULATOR_INLINE unsigned __activemask() {
  return simulator::meet_warp(simulator::Meeting::activemask, 0);
}

#define SIMULATOR_VOTE(Result, name)                                   \
  SIMULATOR_INLINE Result __##name##_sync(unsigned mask, int vote) {   \
    return simulator::meet_warp(simulator::Meeting::name, mask, vote); \
  }
SIMULATOR_VOTE(unsigned, ballot)
SIMULATOR_VOTE(int, any)
SIMULATOR_VOTE(int, all)

template <class T>
SIMULATOR_INLINE unsigned __match_any_sync(unsigned mask, T value) {
  return simulator::meet_warp(simulator::Meeting::match_any, mask,
                              simulator::bits_as<int64_t>(value));
}
template <class T>
SIMULATOR_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  unsigned lanes =
      simulator::meet_warp(simulator::Meeting::match_all, mask, simulator::bits_as<int64_t>(value));
  *all_equal = lanes != 0;
  return lanes;
}

// A warp splits into groups of `width`, and a lane whose source is out of reach keeps its value.
// The hardware reads five bits of `by`. A char or a short is moved as an int.
#define SIMULATOR_SHUFFLE(name, source)                                                         \
  template <class T>                                                                            \
  SIMULATOR_INLINE auto __##name##_sync(unsigned mask, T value, int by, int width = warpSize) { \
    using Moved = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, int, T>;           \
    by &= warpSize - 1;                                                                         \
    const int me = simulator::my_lane();                                                        \
    [[maybe_unused]] const int first = me & -width, last = me | (width - 1);                    \
    return simulator::shuffle<Moved>(simulator::Meeting::name, mask, value, source);            \
  }
SIMULATOR_SHUFFLE(shfl, first + (by & (width - 1)))
SIMULATOR_SHUFFLE(shfl_up, me - by >= first ? me - by : me)
SIMULATOR_SHUFFLE(shfl_down, me + by <= last ? me + by : me)
SIMULATOR_SHUFFLE(shfl_xor, (me ^ by) <= last ? me ^ by : me)

#define SIMULATOR_REDUCE(T, name)                                       \
  SIMULATOR_INLINE T __##name##_sync(unsigned mask, T value) {          \
    return simulator::meet_warp(simulator::Meeting::name, mask, value); \
  }
SIMULATOR_REDUCE(int, reduce_add)
SIMULATOR_REDUCE(int, reduce_min)
SIMULATOR_REDUCE(int, reduce_max)
SIMULATOR_REDUCE(unsigned, reduce_add)
SIMULATOR_REDUCE(unsigned, reduce_min)
SIMULATOR_REDUCE(unsigned, reduce_max)
SIMULATOR_REDUCE(unsigned, reduce_and)
SIMULATOR_REDUCE(unsigned, reduce_or)
SIMULATOR_REDUCE(unsigned, reduce_xor)

void __threadfence();
void __threadfence_block();
inline void __threadfence_system() { __threadfence(); }
void __nanosleep(unsigned nanoseconds);  // lets other threads run first
[[noreturn]] void __trap();
long long clock64();  // counts the block's steps
// NOLINTEND(bugprone-reserved-identifier)

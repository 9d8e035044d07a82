// An estimated time, from counts. README.md in this folder has the model and its error.
#pragma once

#include <algorithm>
#include <functional>

#include "profile.h"

namespace simulator {

// What a warp does, one thing after another.
struct Path {
  double instructions = 0;
  double in_double = 0;
  double far_loads = 0;   // that miss the multiprocessor's cache
  double near_loads = 0;  // from that cache or shared memory, and shuffles
  double barriers = 0;
  double splits = 0;      // branches at which its lanes part
  int loads_to_hide = 0;  // behind the latest far load, since the compiler starts loads early

  template <class Combine>
  Path& combine(const Path& other, Combine with) {
    for (auto field : {&Path::instructions, &Path::in_double, &Path::far_loads, &Path::near_loads,
                       &Path::barriers, &Path::splits}) {
      this->*field = with(this->*field, other.*field);
    }
    return *this;
  }
  Path& operator+=(const Path& other) { return combine(other, std::plus()); }
  Path& stretch_to(const Path& other) { return combine(other, std::ranges::max); }
};

// What a launch asks of each part of a card.
struct Work {
  Path all_warps;
  Path all_blocks;  // the sum of each block's longest path
  Path longest;
  uint64_t memory_sectors = 0;   // each sector once for reading, and once for writing
  uint64_t cache_sectors = 0;    // between the L2 cache and the multiprocessors
  uint64_t partial_sectors = 0;  // that a store fills only in part, or an atomic updates
  uint64_t cache_lines = 0;      // of 128 bytes, that requests touch
  uint64_t bank_passes = 0;
  uint64_t shared_collisions = 0;
  uint64_t global_collisions = 0;
  uint64_t hottest_atomic = 0;  // requests to one sector
  uint64_t printed_lines = 0;
  uint64_t threads_at_work = 0;
  uint64_t busiest_thread = 0;
  size_t shared_bytes = 0;

  Work& operator+=(const Work& other);
  void scale(double factor);  // from some of the blocks to all
};

// Fills in the launch's times, and how much of each card it fills.
void estimate(const Work& work, LaunchProfile& launch);

}  // namespace simulator

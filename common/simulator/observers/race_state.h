// What the search for races keeps for the block that a worker runs.
#pragma once

#include <array>
#include <unordered_set>

#include "ordering.h"
#include "state.h"

namespace simulator::races {

// What the running thread has done since it last paused.
struct Recent {
  static constexpr unsigned kept = 4;

  void note_read(const volatile void* address, Code code) {
    read[next] = address;
    read_at[next] = code;
    next = (next + 1) % kept;
  }
  bool has_read(const volatile void* address) const {
    return read[0] == address || read[1] == address || read[2] == address || read[3] == address;
  }
  void forget() { read[0] = read[1] = read[2] = read[3] = atomic = nullptr; }

  const volatile void* read[kept];  // which show an update such as x += 1
  const volatile void* atomic;
  Code read_at[kept];
  size_t next;
};

// A store that races with another is let off if it changes nothing, which shows only afterwards.
struct Store {
  const Region* region = nullptr;
  size_t offset, bytes;
  Record earlier, later;
  std::byte before[16];
};

// A cache of the words of shared memory that two threads have read since the block last
// synchronised. The two stand for a third reader if whoever has waited for both has waited for it,
// and whoever has not races with one of them. So two of different warps stand for the whole block,
// and two of one warp for that warp, unless it has called __syncwarp. After a fence, none do.
class ReadByMany {
 public:
  void note(const void* word, int one, int other) {
    if (one / warpSize != other / warpSize) {
      entry(word) = reinterpret_cast<uintptr_t>(word) + for_block_;
    } else if (one != other) {
      entry(word) = reinterpret_cast<uintptr_t>(word) + stamp_of(one / warpSize);
    }
  }

  bool covers(const volatile void* word) {
    const uint64_t stamp = entry(word) - reinterpret_cast<uintptr_t>(word);
    return stamp == for_block_ || stamp == for_warp_;
  }

  void set_warp(int warp) {
    warp_ = warp;
    for_warp_ = stamp_of(warp);
  }

  void forget() {
    for_block_ += 64 * unit;
    if (for_block_ == 0) {
      entries_ = {};
      for_block_ = 64 * unit;
    }
    set_warp(warp_);
  }

 private:
  // An entry is an address plus a stamp, which lies in the bits that addresses leave.
  static constexpr uint64_t unit = uint64_t{1} << 48;
  uint64_t stamp_of(int warp) const { return for_block_ + (warp + 1) * unit; }
  uint64_t& entry(const volatile void* word) {
    return entries_[reinterpret_cast<uintptr_t>(word) / 4 % entries_.size()];
  }

  uint64_t for_block_ = 0;
  uint64_t for_warp_ = 0;
  int warp_ = 0;
  std::array<uint64_t, 4096> entries_{};
};

// What the shortcuts need of the block and of its order. races.cpp keeps it up to date.
struct Now {
  uint64_t first_thread;  // of the block. Those of a launch are numbered in a row, far from others'
  uint32_t block;
  uint32_t clock;
  uint32_t clock_at_barrier;
  uint32_t first_block;  // of the launch
  uint32_t phase;  // of the launch, between two barriers of its grid. No other has this number
  uint32_t clock_at_grid_barrier;
  bool has_synchronised;   // other than by barriers
  bool beside_other_work;  // in other streams
  bool has_unsettled_store;
  bool locks;
};

// Nearly every access uses these, so they lie where it needs no pointer to find them.
inline constinit thread_local Now now{};
inline constinit thread_local Recent recent{};
inline constinit thread_local ReadByMany read_by_many;

// Chunk::owners, if this access is of the thread's own element. The size is part of it.
inline uint64_t owners_for(const Block& block, const Access& access) {
  return (now.first_thread + block.thread->number) * access.bytes - access.offset +
         access.bytes / 8;
}

struct OfBlock {
  Store store;
  BlockOrder order;
  std::array<const volatile void*, 1024> polled{};  // by each thread, with no fence or wait since
  std::unordered_set<uint64_t> reported;            // pairs of places in the code
};
using State = PerWorker<OfBlock>;

enum class Distance { same_thread, same_warp, same_block, same_launch, other_launch };

inline Distance distance_in_block(int thread, int other) {
  if (thread / warpSize != other / warpSize) return Distance::same_block;
  return thread != other ? Distance::same_warp : Distance::same_thread;
}

}  // namespace simulator::races

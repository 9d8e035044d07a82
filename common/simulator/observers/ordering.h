// Happens-before within a launch: is an earlier access sure to be over, as the running thread sees
// it?
//
// Within a block, a clock counts barriers, __syncwarp and fences. Between blocks, and for locks, a
// fence makes a *release* of all that came before it. The thread's next atomic or volatile store
// hangs that on its address, and whoever then reads the address that way has acquired it.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "history.h"

namespace simulator::races {

struct Release {
  const Release* older = nullptr;  // whoever has this release has these two as well
  const Release* newer = nullptr;
  uint32_t block = 0;     // 0 if it only joins the two
  uint32_t only_for = 0;  // the block, after __threadfence_block
  int thread = 0;
  uint32_t of_thread = 0, of_warp = 0, of_block = 0;  // accesses before these clocks are over
  uint32_t of_signals = 0;                            // the same for the thread's atomics
};

// Answers questions on what a release holds, looking no further into it than they need.
class Knowledge {
 public:
  bool covers(const Release* root, uint32_t asker, const Record& record);
  void forget() { root_ = nullptr; }

 private:
  const Release* root_ = nullptr;
  std::deque<const Release*> unread_;
  std::unordered_set<const Release*> seen_;
  std::unordered_map<uint64_t, uint32_t> clocks_;
};

class BlockOrder {
 public:
  uint32_t clock() const { return clock_; }
  uint32_t clock_at_barrier() const { return barrier_; }
  bool any_meetings() const { return any_meetings_; }
  bool any_releases() const { return any_releases_; }

  void begin(int threads);
  void end_launch();

  void barrier(uint32_t least_clock);
  void meeting(int warp, unsigned lanes, bool orders_memory);
  void fence(uint32_t block, int thread, bool whole_device);
  bool has_fenced(int thread) const {
    return any_releases_ && (threads_[thread].released || released_);
  }
  void acquire(int thread, const volatile void* address, bool shared);
  void publish(uint32_t block, int thread, const volatile void* address, bool shared,
               bool keep_older);

  // For a record of this block.
  bool is_over_locally(const Record& record, int thread) const {
    if (record.clock < barrier_ || record.thread == thread) return true;
    return record.thread / 32 == thread / 32 && any_meetings_ && met_since(record, thread);
  }
  bool has_acquired(uint32_t block, int thread, const Record& record);
  bool has_listened() const { return listened_; }

 private:
  struct OfThread {
    const Release* acquired = nullptr;
    const Release* last_acquired = nullptr;
    const Release* released = nullptr;
  };
  struct OfWarp {
    uint32_t all_met = 0;
    uint32_t pairs_met[32][32];  // stale entries are older than the block's first clock
  };
  bool met_since(const Record& record, int thread) const;
  const Release* join(const Release* older, const Release* newer);
  std::unordered_map<const volatile void*, const Release*>& hung_on(bool shared);

  uint32_t clock_ = 0;
  uint32_t barrier_ = 0;
  bool any_meetings_ = false;
  bool any_releases_ = false;
  bool listened_ = false;  // it has read a flag or a lock, with or without a release on it
  std::vector<OfThread> threads_;
  std::vector<OfWarp> warps_;
  const Release* acquired_ = nullptr;  // by the whole block
  const Release* released_ = nullptr;
  std::deque<Release> releases_;
  std::unordered_map<const volatile void*, const Release*> on_shared_;
  Knowledge of_thread_, of_block_;
};

// Whether any block of this launch has released anything to the others.
inline constinit bool published = false;
inline bool any_release_published() { return published; }

}  // namespace simulator::races

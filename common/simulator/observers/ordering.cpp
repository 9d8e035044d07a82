#include "ordering.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "../runtime/faults.h"

namespace simulator::races {
namespace {

// Only the block whose turn it is uses this.
std::unordered_map<const volatile void*, const Release*>& on_global() {
  static auto& all = lasting<std::unordered_map<const volatile void*, const Release*>>();
  return all;
}

enum Scope { thread_scope, warp_scope, block_scope, signal_scope };
uint64_t key(uint32_t block, Scope scope, int which) {
  return uint64_t{block} << 32 | scope << 16 | which;
}

}  // namespace

bool Knowledge::covers(const Release* root, uint32_t asker, const Record& record) {
  if (root == nullptr) return false;
  if (root != root_) {
    *this = {};
    root_ = root;
    unread_ = {root};
  }
  auto is_over = [&](Scope scope, int which) {
    auto found = clocks_.find(key(record.block, scope, which));
    return found != clocks_.end() && record.clock < found->second;
  };
  auto settled = [&] {
    return is_over(thread_scope, record.thread) || is_over(warp_scope, record.thread / 32) ||
           is_over(block_scope, 0) ||
           (record.use >= Use::volatile_read && is_over(signal_scope, record.thread));
  };
  if (settled()) return true;
  while (!unread_.empty()) {
    const Release& next = *unread_.front();
    unread_.pop_front();
    if (next.only_for != 0 && next.only_for != asker) continue;
    for (const Release* part : {next.newer, next.older}) {
      if (part != nullptr && seen_.insert(part).second) unread_.push_back(part);
    }
    auto learn = [&](Scope scope, int which, uint32_t clock) {
      if (clock == 0) return;
      uint32_t& known = clocks_[key(next.block, scope, which)];
      known = std::max(known, clock);
    };
    learn(thread_scope, next.thread, next.of_thread);
    learn(warp_scope, next.thread / 32, next.of_warp);
    learn(block_scope, 0, next.of_block);
    learn(signal_scope, next.thread, next.of_signals);
    if (next.block == record.block && settled()) return true;
  }
  return false;
}

// The clock runs on from block to block, so nothing of the warps needs clearing.
void BlockOrder::begin(int threads) {
  if (clock_ > UINT32_MAX / 2) {
    clock_ = 0;
    warps_.clear();
  }
  barrier_ = ++clock_;
  if (any_releases_) {
    threads_.clear();
    on_shared_.clear();
    acquired_ = released_ = nullptr;
    of_thread_.forget();
    of_block_.forget();
  }
  threads_.resize(threads);
  any_meetings_ = any_releases_ = listened_ = false;
}

void BlockOrder::end_launch() {
  releases_.clear();
  if (std::exchange(published, false)) on_global().clear();
}

const Release* BlockOrder::join(const Release* older, const Release* newer) {
  if (older == nullptr || newer == nullptr || older == newer) return newer ? newer : older;
  return &releases_.emplace_back(Release{older, newer});
}

void BlockOrder::barrier(uint32_t least_clock) {
  barrier_ = clock_ = std::max(clock_ + 1, least_clock);
  if (!any_releases_) return;
  for (OfThread& thread : threads_) {
    acquired_ = join(acquired_, std::exchange(thread.acquired, nullptr));
    released_ = join(released_, std::exchange(thread.released, nullptr));
  }
}

// A shuffle or a vote does not order the lanes' own accesses. It does pass on that one of them has
// seen a flag, as it passes on any value.
void BlockOrder::meeting(int warp, unsigned lanes, bool orders_memory) {
  auto each_lane = [&](auto visit) {
    for (unsigned left = lanes; left != 0; left &= left - 1) visit(std::countr_zero(left));
  };
  if (any_releases_) {
    OfThread* first = &threads_[warp * 32];
    OfThread all;
    const Release* previous = nullptr;
    each_lane([&](int lane) {
      if (std::exchange(previous, first[lane].acquired) != first[lane].acquired)
        all.acquired = join(all.acquired, previous);
      if (orders_memory) all.released = join(all.released, first[lane].released);
    });
    each_lane([&](int lane) {
      first[lane].acquired = all.acquired;
      if (orders_memory) first[lane].released = all.released;
    });
  }
  if (!orders_memory) return;
  warps_.resize(32);
  any_meetings_ = true;
  ++clock_;
  if (std::popcount(lanes) == std::min<int>(32, threads_.size() - warp * 32)) {
    warps_[warp].all_met = clock_;
    return;
  }

  // Each lane learns what any of the others knew.
  auto& met = warps_[warp].pairs_met;
  uint32_t known[32] = {};
  each_lane([&](int lane) {
    for (int other = 0; other < 32; ++other)
      known[other] = std::max(known[other], met[lane][other]);
  });
  each_lane([&](int lane) { known[lane] = clock_; });
  each_lane([&](int lane) { std::copy_n(known, 32, met[lane]); });
}

[[gnu::noinline]] bool BlockOrder::met_since(const Record& record, int thread) const {
  const OfWarp& warp = warps_[thread / 32];
  return record.clock < std::max(warp.all_met, warp.pairs_met[thread % 32][record.thread % 32]);
}

void BlockOrder::fence(uint32_t block, int thread, bool whole_device) {
  any_releases_ = true;
  OfThread& mine = threads_[thread];
  const Release* fence =
      &releases_.emplace_back(Release{.older = acquired_,
                                      .newer = mine.acquired,
                                      .block = block,
                                      .only_for = whole_device ? 0 : block,
                                      .thread = thread,
                                      .of_thread = ++clock_,
                                      .of_warp = any_meetings_ ? warps_[thread / 32].all_met : 0,
                                      .of_block = barrier_});
  mine.released = join(mine.released, fence);
}

std::unordered_map<const volatile void*, const Release*>& BlockOrder::hung_on(bool shared) {
  return shared ? on_shared_ : on_global();
}

void BlockOrder::acquire(int thread, const volatile void* address, bool shared) {
  listened_ = true;
  if (shared ? on_shared_.empty() : !published) return;
  auto found = hung_on(shared).find(address);
  OfThread& mine = threads_[thread];
  if (found == hung_on(shared).end() ||
      std::exchange(mine.last_acquired, found->second) == found->second)
    return;
  any_releases_ = true;
  mine.acquired = join(mine.acquired, found->second);
}

void BlockOrder::publish(uint32_t block, int thread, const volatile void* address, bool shared,
                         bool keep_older) {
  if (!has_fenced(thread)) return;
  const Release*& there = hung_on(shared)[address];
  there = &releases_.emplace_back(Release{.older = keep_older ? there : nullptr,
                                          .newer = join(released_, threads_[thread].released),
                                          .block = block,
                                          .thread = thread,
                                          .of_signals = ++clock_});
  if (!shared) published = true;
}

bool BlockOrder::has_acquired(uint32_t block, int thread, const Record& record) {
  return any_releases_ && (of_block_.covers(acquired_, block, record) ||
                           of_thread_.covers(threads_[thread].acquired, block, record));
}

}  // namespace simulator::races

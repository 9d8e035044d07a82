// Finds races between threads. Atomics do not race with one another, nor do volatile accesses to a
// flag.
#include "races.h"

#include <cstring>

#include "../runtime/grid.h"
#include "bits.h"
#include "race_reports.h"
#include "race_state.h"

namespace simulator::races {
namespace {

// A barrier of the grid sets all blocks' clocks to one value, beyond that of every record so far.
// Only the block whose turn it is changes this.
struct GridBarrier {
  uint32_t latest_arrival = 0;
  uint32_t clock = 0;           // or 0, before the launch's first
  uint32_t phase = UINT32_MAX;  // it counts down, away from the numbers of blocks
};
constinit GridBarrier grid_barrier;

constinit __thread bool has_polled = false;  // it spares most programs the upkeep of `polled`

void update_now(const Block& block) {
  const OfBlock& state = State::mine();
  const uint32_t phase =
      grid_barrier.clock == 0 ? block.launch->operation.first_block : grid_barrier.phase;
  now = {.first_thread = (uint64_t{phase} << 24) + block.number * block.thread_count,
         .block = block.serial,
         .clock = state.order.clock(),
         .clock_at_barrier = state.order.clock_at_barrier(),
         .first_block = block.launch->operation.first_block,
         .phase = phase,
         .clock_at_grid_barrier = grid_barrier.clock,
         .has_synchronised = state.order.any_meetings() || state.order.any_releases(),
         .beside_other_work = !block.launch->unordered.all.empty(),
         .has_unsettled_store = state.store.region != nullptr,
         .locks = !block.has_turn};
}

void note_synchronising(const Block& block) {
  read_by_many.forget();
  update_now(block);
}

uint64_t pair_of(const Record& earlier, const Record& later) {
  return uint64_t{earlier.code} << 32 | later.code;
}

// A race within a block does not hide one between blocks at the same places, which a barrier would
// not cure.
void note_race(const Block& block, const Region& region, size_t offset, const Record& earlier,
               const Record& later) {
  const bool final = region.space == Space::shared || earlier.block != later.block;
  OfBlock& state = State::mine();
  if (!state.reported.insert(pair_of(earlier, later) | uint64_t{!final} << 63).second) return;
  const bool is_volatile = later.use >= Use::volatile_read && later.use != Use::atomic;
  // The plain copy would not keep the lanes in step.
  if (is_volatile && region.space == Space::shared) block.launch->uses_flags = true;
  keep_race(
      {earlier, later, &region, offset, state.order.has_listened() && !is_volatile, block.turn});
}

[[gnu::noinline]] void settle_store(const Block& block, Store& store) {
  if (std::memcmp(store.before, store.region->start + store.offset, store.bytes) != 0)
    note_race(block, *store.region, store.offset, store.earlier, store.later);
  store.region = nullptr;
  now.has_unsettled_store = false;
}

// A thread that only lets the other lanes keep in step has not waited.
[[gnu::noinline]] void forget_poll(const Block& block) {
  const bool has_waited = (block.warp->ready & ~block.gave_way & block.thread->bit()) == 0;
  if (has_waited) State::mine().polled[block.thread->number] = nullptr;
}

// No barrier orders the two. A fence and a flag still may.
[[gnu::noinline]] void conflict(Block& block, const Access& access, Plane plane, size_t at,
                                Record earlier, Record me) {
  OfBlock& state = State::mine();
  if (state.reported.contains(pair_of(earlier, me))) return;
  if (state.order.has_acquired(me.block, me.thread, earlier)) return;
  // A block that is not checked may have passed a release on.
  const bool same_launch = earlier.block >= block.launch->operation.first_block;
  if (block.launch->fenced_unseen && same_launch && earlier.block != me.block) return;
  const bool two_stores = plane == writes && !is_read(earlier.use) && earlier.use != Use::atomic;
  const bool two_updates = me.use == Use::volatile_update && earlier.use == Use::volatile_update;
  // Lanes that keep in step may well store the same value, and lose an update all the same.
  const bool in_step = two_updates && is_shared_array(access.region);
  if (!(two_stores || two_updates) || in_step || access.bytes > sizeof state.store.before)
    return note_race(block, access.region, at, earlier, me);
  if (state.store.region != nullptr) return;
  state.store = {&access.region, access.offset, access.bytes, earlier, me, {}};
  now.has_unsettled_store = true;
  std::memcpy(state.store.before, access.address(), access.bytes);
}

[[gnu::noinline]] bool may_still_run(const Launch& launch, uint32_t block) {
  return launch.unordered.with_block(block) != nullptr;
}

// One access, set against the records of the cells that it touches. It is kept in `plane`.
template <bool shared>
class Check {
 public:
  Check(Block& block, const Access& access, Use use, Plane plane)
      : block_(block),
        access_(access),
        plane_(plane),
        order_(State::mine().order),
        me_{block.serial, order_.clock(), access.site.code, block.thread->number, use},
        first_(block.serial - uint32_t(block.number)) {}

  void run() {
    const bool by_byte = (access_.offset | access_.bytes) % 4 != 0;
    const size_t end = access_.offset + access_.bytes;
    size_t at = access_.offset;
    do {
      if constexpr (shared) {
        at += visit_shared(at, by_byte);
      } else {
        at += visit_global(at, by_byte);
      }
    } while (at < end);
  }

 private:
  // These two return the bytes that they are done with.
  size_t visit_shared(size_t at, bool by_byte) {
    SharedHistory& history = PerRegion<SharedHistory>::of(access_.region);
    if (by_byte && !history.by_byte()) history.split();
    visit(history.cell_at(at), at);
    return history.by_byte() ? 1 : 4;
  }

  size_t visit_global(size_t at, bool by_byte) {
    GlobalHistory& history = PerRegion<GlobalHistory>::of(access_.region);
    Chunk& chunk = history.chunk_at(at);
    const bool locks = !block_.has_turn;
    if (locks) chunk.lock();
    if (by_byte && !chunk.by_byte) history.split(at);
    enter(chunk);
    const GlobalHistory::Cell cell = history.cell_at(at);
    if (plane_ == writes && locks && is_of_other_block(cell.get(writes))) {
      // That block may not have made its store yet, and this one is to be compared with it.
      chunk.unlock();
      take_turn(block_);
      return 0;
    }
    visit(cell, at);
    const size_t bytes = chunk.by_byte ? 1 : 4;
    if (locks) chunk.unlock();
    return bytes;
  }

  void enter(Chunk& chunk) const {
    const bool is_element = (access_.bytes == 4 || access_.bytes == 8 || access_.bytes == 16) &&
                            access_.offset % access_.bytes == 0 && !chunk.by_byte;
    const bool may_own = is_element && plane_ <= reads && !now.beside_other_work;
    const uint64_t owners = may_own ? owners_for(block_, access_) : 0;
    if (chunk.phase != now.phase) {
      bits::clear(chunk.settled, 0, Chunk::bytes);
      chunk.owners = owners;
      std::atomic_ref(chunk.phase).store(now.phase, std::memory_order_release);
    } else if (chunk.owners != owners) {
      chunk.owners = 0;
    }
  }

  // The rule: a write goes with nothing, a read with anything but a write or a signal, and a signal
  // or a poll with any other of those two.
  template <class Cell>
  void visit(const Cell& cell, size_t at) {
    auto against = [&](int other) {
      if (!cell.has(other)) return;
      const Record record = cell.get(other);
      if (!plainly_over(record)) conflict(block_, access_, plane_, at, record, me_);
    };
    auto against_both = [&](int first) {
      if (!cell.has(first)) return;
      against(first);
      against(first + 1);
    };
    against(writes);
    if (plane_ == reads) against_both(signals);
    if (plane_ == writes || plane_ == signals) against_both(reads);
    if (plane_ == signals && me_.use == Use::volatile_update) {
      // Volatile does not make `*sum += x` one step.
      for (const int other : {signals, other_signals}) {
        if (cell.get(other).use == Use::volatile_update) against(other);
      }
    }
    if (plane_ != writes) return keep_among_many(cell, at);

    against_both(polls);
    // Whoever draws the last ticket from a counter may reset it.
    if (recent.atomic != access_.address()) against_both(signals);
    cell.set(writes, me_);
    if (any_release_published()) forget_all_but_writes(cell);
  }

  template <class Cell>
  [[gnu::noinline]] static void forget_all_but_writes(Cell cell) {
    for (int older = reads; older < plane_count; ++older) {
      if (cell.has(older)) cell.set(older, {});
    }
  }

  template <class Cell>
  void keep_among_many(const Cell& cell, size_t at) {
    const Record one = cell.get(plane_);
    if (plainly_over(one)) return cell.set(plane_, me_);
    Record other = cell.get(plane_ + 1);
    if (plainly_over(other) || distance(me_, one) > distance(other, one)) {
      other = me_;
      cell.set(plane_ + 1, me_);
    }
    if (plane_ == reads) settle(cell, at, one, other);
  }

  // Notes for the shortcuts that these two readers stand for others.
  void settle(const SharedHistory::Cell& cell, size_t at, const Record& one, const Record& other) {
    if (cell.history.by_byte() || order_.any_releases()) return;
    if (order_.any_meetings() && one.thread / warpSize == other.thread / warpSize) return;
    read_by_many.note(access_.region.start + at, one.thread, other.thread);
  }
  void settle(const GlobalHistory::Cell& cell, size_t at, const Record& one, const Record& other) {
    if (one.block == other.block || one.block < first_ || other.block < first_) return;
    bits::set(cell.chunk.settled, at % Chunk::bytes, cell.chunk.by_byte ? 1 : 4, true);
  }

  bool is_of_other_block(const Record& record) const {
    return record.block >= first_ && record.block != me_.block;
  }

  // Leaves out what fences and atomics order, which is slower to find out.
  bool plainly_over(const Record& record) const {
    if (record.block == me_.block) return order_.is_over_locally(record, me_.thread);
    if (shared) return true;  // that block is long gone
    if (record.block >= first_) return record.clock < now.clock_at_grid_barrier;
    return block_.launch->unordered.all.empty() || !may_still_run(*block_.launch, record.block);
  }

  Distance distance(const Record& a, const Record& b) const {
    if (!shared && a.block != b.block) {
      const bool one_is_older = (a.block >= first_) != (b.block >= first_);
      return one_is_older ? Distance::other_launch : Distance::same_launch;
    }
    return distance_in_block(a.thread, b.thread);
  }

  Block& block_;
  const Access& access_;
  const Plane plane_;
  const BlockOrder& order_;
  const Record me_;
  const uint32_t first_;  // earlier blocks are of other launches
};

[[gnu::noinline]] void check(Block& block, const Access& access, Use use, Plane plane) {
  if (access.region.space == Space::shared) return Check<true>(block, access, use, plane).run();
  Check<false>(block, access, use, plane).run();
}

// In a shared array, a volatile store is an ordinary one unless a fence makes it a signal. That
// keeps `volatile` from hiding a missing barrier.
[[gnu::noinline]] void check_synchronising(Block& block, const Access& access) {
  const volatile void* address = access.address();
  const bool shared = access.region.space == Space::shared;
  const int thread = block.thread->number;
  BlockOrder& order = State::mine().order;

  Use use = access.use;
  const volatile void*& polled = State::mine().polled[thread];
  if (use == Use::volatile_write && polled == address) use = Use::volatile_update;
  has_polled = true;
  polled = use == Use::volatile_read ? address : nullptr;
  if (use == Use::volatile_read || use == Use::atomic) order.acquire(thread, address, shared);
  if (order.any_releases()) note_synchronising(block);
  if (use == Use::volatile_read) return check(block, access, use, polls);

  const bool is_signal =
      use == Use::atomic || !is_shared_array(access.region) || order.has_fenced(thread);
  if (!is_signal) return check(block, access, use, writes);
  check(block, access, use, signals);
  order.publish(block.serial, thread, address, shared, use == Use::atomic);
  now.clock = order.clock();
  now.locks = !block.has_turn;
}

}  // namespace

void region_made(const Region& region) {
  if (region.space == Space::shared) return PerRegion<SharedHistory>::make(region);
  PerRegion<GlobalHistory>::make(region);
}

void region_freed(const Region& region) {
  if (region.space == Space::shared) return PerRegion<SharedHistory>::free(region);
  PerRegion<GlobalHistory>::free(region);
}

void block_began(const Block& block) {
  OfBlock& state = State::join();
  state.order.begin(block.thread_count);
  note_synchronising(block);
}

void warp_began(int warp) { read_by_many.set_warp(warp); }

void access(Block& block, const Access& access) {
  if (access.use == Use::read) {
    recent.note_read(access.address(), access.site.code);
    return check(block, access, Use::read, reads);
  }
  OfBlock& state = State::mine();
  if (state.store.region != nullptr && access.use != Use::volatile_read)
    settle_store(block, state.store);
  if (access.use != Use::write) return check_synchronising(block, access);
  check(block, access, recent.has_read(access.address()) ? Use::update : Use::write, writes);
}

void atomic_began(const volatile void* address, Atomic kind) {
  recent.atomic = address;
  for (unsigned i = 0; i < Recent::kept && kind >= Atomic::settles; ++i) {
    if (recent.read[i] != address) continue;
    recent.read[i] = nullptr;
    note_look_before_atomic(recent.read_at[i]);
  }
}

void fence(const Block& block, bool whole_device) {
  State::mine().polled[block.thread->number] = nullptr;
  State::mine().order.fence(block.serial, block.thread->number, whole_device);
  note_synchronising(block);
}

void lanes_met(const Block& block, int warp, unsigned lanes, bool orders_memory) {
  State::mine().order.meeting(warp, lanes, orders_memory);
  if (orders_memory) note_synchronising(block);
}

void grid_barrier_reached(bool is_last) {
  grid_barrier.latest_arrival = std::max(grid_barrier.latest_arrival, State::mine().order.clock());
  if (!is_last) return;
  grid_barrier.clock = grid_barrier.latest_arrival + 1;
  --grid_barrier.phase;
}

void barrier_passed(const Block& block) {
  State::mine().order.barrier(grid_barrier.clock);
  note_synchronising(block);
}

void thread_paused(Block& block) {
  recent.forget();
  if (has_polled) forget_poll(block);
  if (now.has_unsettled_store) settle_store(block, State::mine().store);
}

std::set<Code> launch_ended(const Launch& launch) {
  for (OfBlock* state : State::leave()) {
    state->order.end_launch();
    state->reported.clear();
  }
  grid_barrier = {.phase = grid_barrier.phase};
  return report_races(launch);
}

}  // namespace simulator::races

// Who hears of what. To add an observer, give it a file and a namespace, keep its state with
// state.h, and call it from the events here. Nothing in runtime/ changes.
#include "../profile/profile.h"
#include "../runtime/events.h"
#include "../runtime/tap.h"
#include "barriers.h"
#include "bounds.h"
#include "counters.h"
#include "leaks.h"
#include "overlaps.h"
#include "races.h"
#include "unwritten.h"

namespace simulator {
namespace {

// Whether anyone but `races` and `unwritten` wants this block's accesses.
constinit __thread bool wants_every_access = false;
constinit __thread bool block_is_counted = false;

// Around the block's shared variables, unless that is so. Only reads of those can be routine.
constinit __thread Envelope may_be_routine;

bool check_quickly(const Block& block, const Access& access) {
  return unwritten::access_quickly(block, access) && races::access_quickly(block, access);
}

[[gnu::noinline]] void pass_on_aligned(Region& region, size_t offset, size_t bytes, Use use,
                                       CallSite site) {
  events::access(*observed, {region, offset, bytes, site, use, 0});
}

// Each shortcut is a function that ends in a call of the next, and so needs few registers.
// `flatten` puts the observers' code in, with the size, the use and the kind of memory all known.
template <size_t bytes, Use use, bool shared>
[[gnu::noinline, gnu::flatten]] void check_aligned(Region& region, size_t offset, CallSite site) {
  if (shared != (region.space == Space::shared)) __builtin_unreachable();
  if (wants_every_access || !check_quickly(*observed, {region, offset, bytes, site, use, 0}))
    pass_on_aligned(region, offset, bytes, use, site);
}

template <size_t bytes, Use use>
[[gnu::noinline, gnu::flatten]] void check_by_owner(Region& region, size_t offset, CallSite site) {
  if (region.space == Space::shared) __builtin_unreachable();
  const Access access{region, offset, bytes, site, use, 0};
  if (wants_every_access || !unwritten::access_quickly(*observed, access) ||
      !races::access_by_owner(*observed, access)) {
    check_aligned<bytes, use, false>(region, offset, site);
  }
}

// For an access that took no shortcut in its hook, since others wanted to hear of it too.
[[gnu::flatten]] bool check_word_quickly(const Block& block, const Access& any) {
  if (any.bytes != 4 || any.offset % 4 != 0 || any.use > Use::write) return false;
  const Access access{any.region, any.offset, 4, any.site, any.use, 0};
  if (access.region.space != Space::shared) {
    if (!unwritten::access_quickly(block, access)) return false;
    return races::access_by_owner(block, access) || races::access_quickly(block, access);
  }
  if (access.use == Use::read && races::read_adds_nothing(access.address(), 4, access.site.code))
    return true;
  return check_quickly(block, access);
}

}  // namespace

// ---- Memory ----

void events::region_made(Region& region) {
  races::region_made(region);
  unwritten::region_made(region);
  counters::region_made(region);
}

void events::region_freed(Region& region) {
  races::region_freed(region);
  unwritten::region_freed(region);
  counters::region_freed(region);
}

void events::poisoned(Region& region, size_t offset, size_t bytes) {
  unwritten::poisoned(region, offset, bytes);
}

void events::written_unseen(Region& region) { unwritten::written_unseen(region); }

void events::copy_began(const Operation& copy, const Unordered& unordered) {
  races::copy_began(copy, unordered);
}

void events::library_read(const Operation& call, const char* argument, const std::byte* start,
                          size_t bytes) {
  unwritten::library_read(call, argument, start, bytes);
}

void events::copied(std::byte* to, const std::byte* from, size_t bytes) {
  unwritten::copied(to, from, bytes);
}

void events::host_access(Region* region, const volatile void* address, size_t bytes, Use use,
                         Code code) {
  if (region != nullptr && (!region->open_to_host() || !region->holds(address, bytes))) {
    bounds::host_access(*region, address, bytes, code);
    if (!region->holds(address, bytes)) return;
  } else if (region != nullptr && device_is_busy) {
    races::host_access(*region, address, bytes, use, code);
  }
  unwritten::host_access(region, address, bytes, use, code);
  if (tap != nullptr && region != nullptr && region->open_to_host() && is_read(use))
    tap->host_reads({region->start, region->bytes}, bytes);
}

// ---- A thread ----

bool events::wants_steps(const Launch& launch) { return launch.counting; }

void events::step(Block& block, CallSite site) { counters::step(block, site); }

bool events::read_is_routine(const volatile void* address, size_t bytes, Code code) {
  return may_be_routine.holds(address) && races::read_adds_nothing(address, bytes, code);
}

template <size_t bytes, Use use>
void events::aligned_access(Region& region, size_t offset, CallSite site) {
  if (region.space == Space::shared) return check_aligned<bytes, use, true>(region, offset, site);
  if constexpr (bytes < 4) {
    check_aligned<bytes, use, false>(region, offset, site);
  } else {
    check_by_owner<bytes, use>(region, offset, site);
  }
}

#define ALIGNED_ACCESSES(bytes)                                                      \
  template void events::aligned_access<bytes, Use::read>(Region&, size_t, CallSite); \
  template void events::aligned_access<bytes, Use::write>(Region&, size_t, CallSite);
ALIGNED_ACCESSES(1)
ALIGNED_ACCESSES(2)
ALIGNED_ACCESSES(4)
ALIGNED_ACCESSES(8)
ALIGNED_ACCESSES(16)

void events::access(Block& block, const Access& access) {
  if (!wants_every_access || !check_word_quickly(block, access)) {
    races::access(block, access);
    unwritten::access(block, access);
  }
  if (!block.launch->unordered.copies.empty()) races::access_beside_copies(block, access);
  if (block_is_counted) counters::access(block, access);
}

void events::atomic_began(Block& /*block*/, const volatile void* address, Atomic kind) {
  races::atomic_began(address, kind);
  unwritten::atomic_began(kind);
  if (block_is_counted) counters::atomic_began(kind);
}

void events::fence(Block& block, bool whole_device) {
  races::fence(block, whole_device);
  overlaps::synchronised();
}

void events::constant_read(Block& /*block*/, CallSite site) {
  if (block_is_counted) counters::constant_read(site);
}

void events::shared_touched(const Region& shared) {
  if (!wants_every_access) may_be_routine.cover(shared.start, shared.bytes);
}

void events::shared_declared(Block& block) {
  if (block_is_counted) counters::shared_declared(block);
}

void events::used_by_name(Block& block, const NamedAccess& access) {
  overlaps::used_by_name(block, access);
}

void events::printed(Block& /*block*/) {
  if (block_is_counted) counters::printed();
}

void events::barrier_reached(Block& block, Line line, CallSite site) {
  barriers::reached(block, line, site.code);
  if (block_is_counted) counters::barrier_reached(block, site);
}

void events::meeting_reached(Block& block, CallSite site) {
  if (block_is_counted) counters::meeting_reached(block, site);
}

void events::thread_returned(Block& block, int first_line_of_kernel, Line line) {
  barriers::thread_returned(block, first_line_of_kernel, line);
}

void events::thread_reached_end(Block& block) { barriers::thread_reached_end(block); }

void events::thread_paused(Block& block) { races::thread_paused(block); }

void events::stray_access(Block& block, const Region* region, const volatile void* address,
                          size_t bytes, Use use, Code code) {
  bounds::stray_access(block, region, address, bytes, use, code);
}

void events::bad_index(int64_t index, const char* type_of_array, Code code) {
  bounds::bad_index(index, type_of_array, code);
}

// ---- A warp, a block, a launch and the program ----

void events::warp_began(Block& /*block*/, int warp) { races::warp_began(warp); }

void events::warp_paused(Block& block, int warp, unsigned unfinished) {
  if (block_is_counted) counters::warp_paused(block, warp, unfinished);
}

void events::lanes_met(Block& block, int warp, unsigned lanes, bool orders_memory) {
  races::lanes_met(block, warp, lanes, orders_memory);
  if (orders_memory) overlaps::synchronised();
}

void events::grid_barrier_reached(Block& /*block*/, bool is_last) {
  races::grid_barrier_reached(is_last);
}

void events::barrier_passed(Block& block) {
  barriers::passed(block);
  races::barrier_passed(block);
  overlaps::synchronised();
}

void events::block_began(Block& block) {
  block_is_counted = block.launch->counting;
  wants_every_access = block_is_counted || !block.launch->unordered.copies.empty();
  barriers::block_began(block);
  races::block_began(block);
  if (block_is_counted) counters::block_began(block);
}

void events::block_ended(Block& block) {
  may_be_routine = {};
  overlaps::block_ended(block);
  if (block_is_counted) counters::block_ended(block);
}

void events::launch_ended(Launch& launch) {
  if (overlaps::launch_ended(launch)) races::forget_races_in_dynamic_shared();
  unwritten::launch_ended(races::launch_ended(launch));
  if (launch.counting) counters::launch_ended(launch);
}

bool events::program_began() { return read_profile_setting(); }
bool events::program_ended() {
  leaks::program_ended();
  return write_wanted_profile();
}

}  // namespace simulator

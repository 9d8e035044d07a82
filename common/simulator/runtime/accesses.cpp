#include "accesses.h"

#include <cstring>
#include <utility>

#include "code_addresses.h"
#include "controls.h"
#include "grid.h"
#include "images.h"
#include "local_checks.h"
#include "waiting.h"

namespace simulator {
namespace {

[[gnu::noinline]] void first_touch(Block& block, Region& shared) {
  shared.last_block = block.serial;
  poison(shared.start, shared.bytes);
  events::shared_touched(shared);
  if (!activity.used_shared_memory) activity.used_shared_memory = true;
  if (&shared != block.dynamic_shared) block.shared_bytes += shared.bytes;
}

inline Region* region_or_variable(Block& block, const volatile void* address) {
  if (Region* region = region_at(address)) return region;
  if (block.last_variable == nullptr || !block.last_variable->holds(address, 1))
    block.last_variable = variable_at(address);
  return block.last_variable;
}

// An atomic or a volatile access shows who came first, so blocks have to take turns for it.
void come_in_order(Block& block, const Region& region, bool reads) {
  if (reads) block.hear(region.space == Space::shared ? Heard::block : Heard::grid);
  if (region.space != Space::shared) take_turn(block);
  if (!activity.order_matters) activity.order_matters = true;
}

template <class Word>
int64_t apply(Block* block, const volatile void* address, Change change, int64_t a, int64_t b,
              bool may_poll, Code code) {
  Word old = 0;
  std::memcpy(&old, const_cast<void*>(address), sizeof old);
  // `change` is no step of the kernel.
  Block* const observed_before = std::exchange(observed, nullptr);
  const int64_t steps_before = std::exchange(steps_to_pass, INT64_MAX);
  const int64_t fresh = change(old, a, b);
  observed = observed_before;
  steps_to_pass = steps_before;
  std::memcpy(const_cast<void*>(address), &fresh, sizeof old);
  if (block == nullptr) return old;
  if (fresh == int64_t(old)) {
    note_poll(*block, address, code, may_poll);
  } else if (block->has_turn) {
    block->launch->idle_polls = 0;
  }
  return old;
}

[[gnu::noinline]] void announce_atomic(const volatile void* address, int bytes, Atomic kind,
                                       CallSite site) {
  if (observed != nullptr) events::atomic_began(*observed, address, kind);
  if (announce_any_access(address, bytes, Use::atomic, site) == nullptr && observed != nullptr) {
    stop_kernel(site.code, "uses an atomic on a local variable",
                "atomics work on global and shared memory only.");
  }
}

}  // namespace

[[gnu::noinline]] Region* announce_kernel_access(const volatile void* address, size_t bytes,
                                                 Use use, CallSite site, uint8_t piece) {
  Block& block = *observed;
  if (block.thread->stack_top - reinterpret_cast<uintptr_t>(address) <= most_local_bytes) {
    if (has_known_arrays) check_local_access(address, bytes, use, site.code);
    return nullptr;
  }
  if (thread_locals.holds(address)) return nullptr;
  if (is_read(use) && is_in_an_image(&Image::constants, address)) return nullptr;
  Region* region = region_or_variable(block, address);
  const bool constant = region != nullptr && region->space == Space::constant;
  if (region == nullptr || !region->holds(address, bytes) || (constant && !is_read(use)))
    events::stray_access(block, region, address, bytes, use, site.code);
  if (constant) {
    events::constant_read(block, site);
    return region;
  }
  if (region->space == Space::shared && region->last_block != block.serial)
    first_touch(block, *region);
  events::access(block, {*region, size_t(region->offset_of(address)), bytes, site, use, piece});
  return region;
}

[[gnu::noinline]] void announce_host_access(const volatile void* address, size_t bytes, Use use,
                                            Code code) {
  if (running != nullptr) return;  // a block that is not checked
  if (granule_of(address) < granule_count || around_variables.holds(address) ||
      around_watched.holds(address)) {
    Region* region = find_region(address);
    events::host_access(region, address, bytes, use, code);
    if (bytes < sizeof(void*) || region == nullptr) return;
    if (size_t(region->offset_of(address)) < bytes_with_addresses && region->holds(address, bytes))
      note_host_access(address, bytes, !is_read(use));
  }
}

[[gnu::noinline]] Region* announce_any_access(const volatile void* address, size_t bytes, Use use,
                                              CallSite site, uint8_t piece) {
  if (observed == nullptr) {
    if (may_be_watched(address)) announce_host_access(address, bytes, use, site.code);
    return nullptr;
  }
  cost_of_accesses += 8 + bytes / 4;  // it takes no shortcut
  return announce_kernel_access(address, bytes, use, site, piece);
}

void announce_buffer(const void* start, size_t bytes, Use use, CallSite site) {
  constexpr uint8_t word = 4;  // how a copy is counted, since its alignment is not known
  if (bytes > 0) announce_any_access(start, bytes, use, site, word);
}

[[gnu::noinline]] void announce_volatile(const volatile void* address, size_t bytes, Use use,
                                         CallSite site) {
  Block* block = running;
  if (block == nullptr && !is_read(use)) host_has_signalled = true;
  if (const Region* region = block ? region_or_variable(*block, address) : nullptr) {
    const bool waited = is_read(use) && note_poll(*block, address, site.code);
    if ((waited || region->space != Space::shared) && !block->launch->uses_flags)
      block->launch->uses_flags = true;
    if (region->space != Space::constant) come_in_order(*block, *region, is_read(use));
    if (region->space < Space::shared) activity.used_global_flags = true;
    if (!is_read(use) && block->has_turn) block->launch->idle_polls = 0;
    // A card's lanes mostly keep in step, and the old tail of a reduction counts on that.
    if (is_shared_array(*region)) let_warp_catch_up(*block);
  }
  announce_any_access(address, bytes, use, site);
}

int64_t atomic(const volatile void* address, int bytes, Atomic kind, Change change, int64_t a,
               int64_t b) {
  const CallSite site = SIMULATOR_CALL_SITE;
  Block* block = running;
  if (const Region* region = block ? region_or_variable(*block, address) : nullptr)
    come_in_order(*block, *region, true);
  if (block == nullptr || block->is_checked()) announce_atomic(address, bytes, kind, site);
  const bool may_poll = kind >= Atomic::exchanges || a == 0;
  if (bytes == 4) return apply<uint32_t>(block, address, change, a, b, may_poll, site.code);
  if (bytes == 8) return apply<int64_t>(block, address, change, a, b, may_poll, site.code);
  return apply<uint16_t>(block, address, change, a, b, may_poll, site.code);
}

void use_by_name(const volatile void* address, size_t bytes, const char* name, Named kind,
                 NamedUse use) noexcept {
  const Region* memory = observed != nullptr ? observed->dynamic_shared : nullptr;
  if (memory == nullptr || !memory->holds(address, bytes)) return;
  events::used_by_name(
      *observed, {size_t(memory->offset_of(address)), bytes, name, kind, use, SIMULATOR_CALLER});
}

void check_host_copy(void* to, const void* from, size_t bytes, const void* caller) {
  const CallSite site{Code(reinterpret_cast<uintptr_t>(caller)), 0};
  announce_buffer(from, bytes, Use::read, site);
  announce_buffer(to, bytes, Use::write, site);
  const auto guard = lock_device();
  spend_on_host(host_copy_ms(bytes));
}

static void announce_fence(Code caller, bool whole_device) {
  Block& block = expect_kernel(caller);
  if (block.is_checked()) {
    events::fence(block, whole_device);
  } else if (whole_device && !block.launch->fenced_unseen) {
    block.launch->fenced_unseen = true;
  }
}

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
void __threadfence() { simulator::announce_fence(SIMULATOR_CALLER, true); }
void __threadfence_block() { simulator::announce_fence(SIMULATOR_CALLER, false); }
// NOLINTEND(bugprone-reserved-identifier)

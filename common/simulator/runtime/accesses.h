// From an address to an event.
#pragma once

#include "events.h"

namespace simulator {

// These return the region of a checked block's access, unless the memory is the thread's own or a
// constant of the program.
Region* announce_any_access(const volatile void* address, size_t bytes, Use use, CallSite site,
                            uint8_t piece = 0);
Region* announce_kernel_access(const volatile void* address, size_t bytes, Use use, CallSite site,
                               uint8_t piece);

void announce_host_access(const volatile void* address, size_t bytes, Use use, Code code);

// The body of the hook of a plain load or store. It needs no frame, since it ends in any call that
// it makes.
template <size_t bytes, Use use>
[[gnu::always_inline]] inline void announce_access(const volatile void* address) {
  // Each use of a shared variable first reads the reference to it.
  if (bytes == sizeof(void*) && use == Use::read && thread_locals.holds(address)) return;
  if (use == Use::read && events::read_is_routine(address, bytes, SIMULATOR_CALLER)) {
    ++cost_of_accesses;
    return;
  }
  Block* block = observed;
  if (block == nullptr) {
    if (may_be_watched(address)) [[unlikely]]
      announce_host_access(address, bytes, use, SIMULATOR_CALLER);
    return;
  }
  Region* region = region_at(address);
  if (region == nullptr && thread_locals.holds(address)) return;
  ++cost_of_accesses;
  if (region != nullptr) {
    const size_t offset = region->offset_of(address);
    const bool fits = offset % bytes == 0 && (offset | (bytes - 1)) < region->bytes;
    if (fits && (region->space != Space::shared || region->last_block == block->serial)) {
      return events::aligned_access<bytes, use>(*region, offset, SIMULATOR_CALL_SITE);
    }
  }
  announce_kernel_access(address, bytes, use, SIMULATOR_CALL_SITE, 0);
}

// By a function of the C library, which may be given no bytes.
void announce_buffer(const void* start, size_t bytes, Use use, CallSite site);

void announce_volatile(const volatile void* address, size_t bytes, Use use, CallSite site);

}  // namespace simulator

// Threads that wait in a loop of their own.
#pragma once

#include "block.h"

namespace simulator {

// The running thread reads an address that it may be waiting on. If it keeps doing so, it lets the
// others run, and this returns true. Most waits are on one or two addresses, by a volatile read or
// an atomic that `is_likely` for that. Any other is noticed much later.
bool note_poll(Block& block, const volatile void* address, Code code, bool is_likely = true);

// After a round in which some lanes have done that.
void watch_for_endless_wait(Block& block);

}  // namespace simulator

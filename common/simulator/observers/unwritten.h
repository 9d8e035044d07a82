// Reads of memory that nothing has written.
#pragma once

#include <set>

#include "../runtime/events.h"

namespace simulator::unwritten {

void region_made(const Region& region);
void region_freed(const Region& region);
void poisoned(const Region& region, size_t offset, size_t bytes);
void written_unseen(const Region& region);
void copied(std::byte* to, const std::byte* from, size_t bytes);
void library_read(const Operation& call, const char* argument, const std::byte* start,
                  size_t bytes);
void host_access(Region* region, const volatile void* address, size_t bytes, Use use, Code code);

void atomic_began(Atomic kind);
void access(Block& block, const Access& access);

// For a plain read or write that is aligned to its size. Returns false if it has to go to `access`.
bool access_quickly(const Block& block, const Access& access);

// A read that is `racing` with a write only seems to be of unwritten memory.
void launch_ended(const std::set<Code>& racing);

}  // namespace simulator::unwritten

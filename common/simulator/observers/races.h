// Races: two accesses to a byte, of which one writes, with nothing to order them.
#pragma once

#include <set>

#include "../runtime/events.h"

namespace simulator::races {

// ---- races.cpp: between threads ----

void region_made(const Region& region);
void region_freed(const Region& region);
void block_began(const Block& block);

void access(Block& block, const Access& access);

void warp_began(int warp);
void atomic_began(const volatile void* address, Atomic kind);
void fence(const Block& block, bool whole_device);
void lanes_met(const Block& block, int warp, unsigned lanes, bool orders_memory);
void grid_barrier_reached(bool is_last);
void barrier_passed(const Block& block);
void thread_paused(Block& block);

// They have been reported by their cause. This is in race_reports.cpp.
void forget_races_in_dynamic_shared();

// Reports them. Returns the accesses that take part in one.
std::set<Code> launch_ended(const Launch& launch);

// ---- race_shortcuts.cpp ----

// Whether two other threads have just made the same read. Any write then races with one of those.
bool read_adds_nothing(const volatile void* address, size_t bytes, Code code);

// For a plain read or write that is aligned to its size. Each returns false if it has not dealt
// with it. The first is for whole words of global memory: see Chunk::owners.
bool access_by_owner(const Block& block, const Access& access);
bool access_quickly(const Block& block, const Access& access);

// ---- stream_races.cpp: where one side is a copy or the host ----

void access_beside_copies(Block& block, const Access& access);
void copy_began(const Operation& copy, const Unordered& unordered);
void host_access(const Region& region, const volatile void* address, size_t bytes, Use use,
                 Code code);

}  // namespace simulator::races

// All that the runtime announces. It does not know who listens: observers/observers.cpp defines
// these functions, and passes each event on. They are bound by the linker and not through a list of
// objects, because a virtual call for each observer would cost as much as the checks do.
//
// An event that takes a Block comes from that block's worker, and only if the block is checked.
// Workers run side by side. Other events come with the device locked, but for the host's accesses.
#pragma once

#include "block.h"
#include "device_atomic_functions.h"

namespace simulator {

// An update is a write by a thread that has just read the same address, as in x += 1. The runtime
// announces it as a write.
enum class Use : uint8_t {
  read,
  write,
  update,
  volatile_read,
  volatile_write,
  volatile_update,
  atomic
};

inline bool is_read(Use use) { return use == Use::read || use == Use::volatile_read; }

// Where a thread is: in the code, and on its stack.
struct CallSite {
  Code code;
  uint32_t stack;  // the low bits of the stack pointer
};
#define SIMULATOR_CALL_SITE                                                        \
  simulator::CallSite {                                                            \
    SIMULATOR_CALLER, uint32_t(reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa())) \
  }

// A load, a store or an atomic of the running thread, which is about to be made. It lies within
// its region, and that is not constant memory.
struct Access {
  Region& region;
  size_t offset;
  size_t bytes;
  CallSite site;
  Use use;
  uint8_t piece;  // of a struct or an array: the most bytes that a GPU moves at once. Otherwise 0

  std::byte* address() const { return region.start + offset; }
  bool may_have_padding() const { return piece != 0 || bytes > 8; }
};

// Beside that, for an element of an extern __shared__ array whose name matters.
struct NamedAccess {
  size_t offset;
  size_t bytes;
  std::string_view name;
  Named kind;
  NamedUse use;
  Code code;
};

namespace events {

// ---- Memory ----

void region_made(Region& region);
void region_freed(Region& region);
void poisoned(Region& region, size_t offset, size_t bytes);  // it counts as new again
void written_unseen(Region& region);                         // anywhere, by who knows whom
void copy_began(const Operation& copy, const Unordered& unordered);
void copied(std::byte* to, const std::byte* from, size_t bytes);  // `from` is null for a fill

// By cuBLAS, within one region. `argument` is its name for the memory.
void library_read(const Operation& call, const char* argument, const std::byte* start,
                  size_t bytes);

// To a region, or to watched memory of the host's own, for which `region` is null.
void host_access(Region* region, const volatile void* address, size_t bytes, Use use, Code code);

// ---- A thread ----

// A basic block begins. That is so frequent that it is announced only in a launch that wants it.
bool wants_steps(const Launch& launch);
void step(Block& block, CallSite site);

void access(Block& block, const Access& access);

// In place of that, for a plain read or write that is aligned to its size: 1, 2, 4, 8 or 16 bytes.
// The block is `observed`.
template <size_t bytes, Use use>
void aligned_access(Region& region, size_t offset, CallSite site);

// Asked first of every plain read, even of the host's. True means that one just like it was
// announced a moment ago, and that nobody needs to hear of this one.
bool read_is_routine(const volatile void* address, size_t bytes, Code code);

void atomic_began(Block& block, const volatile void* address, Atomic kind);  // before its access
void fence(Block& block, bool whole_device);
void constant_read(Block& block, CallSite site);
void shared_declared(Block& block);  // only by the first thread that gets there on this worker
void shared_touched(const Region& shared);  // for the first time in this block
void used_by_name(Block& block, const NamedAccess& access);
void printed(Block& block);
void barrier_reached(Block& block, Line line, CallSite site);
void meeting_reached(Block& block, CallSite site);
void thread_returned(Block& block, int first_line_of_kernel, Line line);
void thread_reached_end(Block& block);
void thread_paused(Block& block);  // or ended

// These cannot go on, so whoever hears of them stops the kernel. `region` is the nearest, or null.
[[noreturn]] void stray_access(Block& block, const Region* region, const volatile void* address,
                               size_t bytes, Use use, Code code);
[[noreturn]] void bad_index(int64_t index, const char* type_of_array, Code code);

// ---- A warp, a block, a launch and the program ----

void warp_began(Block& block, int warp);  // or goes on, after other warps

// `unfinished` are the lanes that have paused only to let the others catch up.
void warp_paused(Block& block, int warp, unsigned unfinished);
void lanes_met(Block& block, int warp, unsigned lanes, bool orders_memory);
void grid_barrier_reached(Block& block, bool is_last);  // barrier_passed follows, for each block
void barrier_passed(Block& block);
void block_began(Block& block);
void block_ended(Block& block);
void launch_ended(Launch& launch);

// Both return false after they have printed an error.
bool program_began();
bool program_ended();

}  // namespace events
}  // namespace simulator

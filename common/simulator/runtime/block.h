// A launch, and a block of it as one of the host's threads, a worker, runs it.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "faults.h"
#include "fiber.h"
#include "launch.h"
#include "printing.h"
#include "regions.h"
#include "streams.h"
#include "sync_functions.h"

namespace simulator {

struct Launch {
  Operation& operation;
  const Shape& shape;
  Unordered unordered;
  void (*body)(const void*);
  const void* closure;
  bool counting;
  bool in_debugger;

  std::atomic<const char*> kernel = "?";
  std::atomic<bool> admitted = false;  // the kernel may have this shape
  std::atomic<bool> stopped = false;
  Report stop_reason;  // with no messages, the launch is refused rather than stopped
  cudaError_t error = cudaSuccess;
  size_t idle_polls = 0;  // since any thread made headway
  // Any atomic or volatile read may be a wait: see note_poll.
  std::atomic<bool> polls_widely = false;
  std::map<uint64_t, std::set<uint64_t>> circling;  // blocks in a loop, by how many had ended
  std::atomic<uint64_t> ended_blocks = 0;
  std::atomic<bool> found_heap_full = false;
  uint64_t grid_arrivals = 0;  // of blocks, at all the grid's barriers so far

  // See sampling.h.
  const void* kind =
      nullptr;           // the same for launches of one kernel and shape, if any may be sampled
  bool sampled = false;  // from here on, some blocks are not checked
  uint64_t checked_blocks = 0;
  uint64_t checked_steps = 0;
  std::atomic<bool> uses_flags = false;     // a thread may wait for, or race with, a volatile store
  std::atomic<bool> fenced_unseen = false;  // a block that is not checked has called a fence
};

// What a switch between threads needs. It is small, so that a whole block's stays in the cache.
struct Thread {
  Fiber fiber;  // while it waits
  uintptr_t stack_top;
  uint3 index;
  uint16_t number;

  int warp() const { return number / warpSize; }
  int lane() const { return number % warpSize; }
  unsigned bit() const { return 1U << lane(); }
};

// What a thread waits for, other than a barrier.
struct Wait {
  Code at;

  Meeting meeting;
  unsigned mask;
  int source;
  int64_t value;

  uint32_t polled_in;  // the block, by its serial, that these four are of
  int polls;           // since it last let others run
  int other_polls;
  const volatile void* polled[2];
  size_t fingerprint;
};

// Each mask has a bit for each lane. A lane that is present and in no other mask is at a barrier.
struct Warp {
  unsigned present;
  unsigned ready;
  unsigned in_meeting;
  unsigned ended;
  bool is_fresh;  // no lane has begun

  unsigned live() const { return present & ~ended; }
};

// The steps after which the runtime has to look at the thread. For host code, that is never.
extern constinit __thread int64_t steps_to_pass;

// What the checked block's accesses add to its steps, for the budget in sampling.h.
inline constinit thread_local uint64_t cost_of_accesses = 0;

// A worker's own variables, among which lie its references to shared variables.
inline constinit thread_local Envelope thread_locals;

enum class Mode : uint8_t {
  checked,    // the observers hear of everything
  unchecked,  // they hear of nothing, but the runtime still needs the hooks of volatile accesses
  plain,      // it runs the copy of the code that has no hooks
};

// The furthest that a block has had news from, by an atomic, a volatile or the like.
enum class Heard : uint8_t { nothing, block, grid, clock };

struct Block {
  Block();

  // The round that is going on: each ready lane of one warp runs until it ends or has to wait.
  Thread* thread = nullptr;  // that is running
  Thread* lanes = nullptr;
  Warp* warp = nullptr;
  unsigned in_round = 0;
  const Thread* end_of_relay =
      nullptr;  // up to here, meet_block need only go on to the next thread
  bool starts_threads = false;
  Mode mode = Mode::checked;
  unsigned gave_way = 0;  // the lanes that are waiting in a loop
  Code barrier_at = 0;
  Fiber scheduler = nullptr;
  void (*body)(const void*) = nullptr;  // the launch's
  const void* closure = nullptr;

  // The hook of a step only counts steps_to_pass down. This is the count when that reaches 0.
  uint64_t steps_in_all = 0;
  uint64_t next_look = 0;  // the step at which to ask whether it will ever end
  bool announces_steps = false;
  bool in_debugger = false;
  bool stopped = false;
  bool is_at_grid_barrier = false;
  bool has_turn = false;

  // See endless_loops.h. The first two are since it began to watch.
  Heard heard = Heard::nothing;
  bool has_idled = false;
  int idle_rounds = 0;
  uint64_t barriers_passed = 0;

  Launch* launch = nullptr;
  uint64_t number = 0;  // in the grid
  uint64_t turn = 0;
  uint32_t serial = 0;  // among all blocks of the program
  int thread_count = 0;
  std::vector<Thread> threads;
  std::vector<Wait> waits;
  std::array<Warp, 32> warps{};
  Votes votes;
  Votes last_votes;

  size_t shared_bytes = 0;
  Region* dynamic_shared = nullptr;
  Region* last_variable = nullptr;
  Printed printed;
  Fibers fibers;

  void run();

  bool is_checked() const { return mode == Mode::checked; }
  int warp_count() const { return (thread_count + warpSize - 1) / warpSize; }

  // While it runs.
  uint64_t steps() const { return is_checked() ? steps_in_all - steps_to_pass : steps_in_all; }
  void set_steps(uint64_t count);
  void put_off_look();
  void hear(Heard news) { heard = std::max(heard, news); }
  bool is_paused(const Thread& one) const;  // it has begun and not ended. Not for the running one

  // "kernel add, block 3, thread (1, 2, 0)"
  std::string name_of(const Thread& one) const;
};

// Both are null while host code runs, and the second also in a block that is not checked.
extern constinit __thread Block* running;
extern constinit __thread Block* observed;

// A checked thread that was copying its arguments is now in the kernel.
void finish_starting();

// Ends the program, or the row, if the caller is host code.
[[noreturn]] void refuse_host_call(Code caller);
inline Block& expect_kernel(Code caller) {
  if (running == nullptr) refuse_host_call(caller);
  return *running;
}

// The running thread waits: until its warp's `ready` has its bit, or else for a barrier.
void pause_thread(Block& block);

// It lets the other lanes of its warp run, and then goes on.
void let_warp_catch_up(Block& block);

// The same for two threads that are here by the same calls.
size_t path_of_running_thread();

// Ends the launch. Only the last two also leave the running thread.
void stop_block(Block& block, Report reason, cudaError_t error);
[[noreturn]] void abandon_block(Block& block);
[[noreturn]] void stop_kernel(Code code, const std::string& what, const std::string& cure = "",
                              cudaError_t error = cudaErrorIllegalAddress);

}  // namespace simulator

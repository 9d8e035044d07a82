// Runs a block a warp at a time. A thread runs until it ends or has to wait for others, and then
// jumps straight to the next lane. The last lane goes back to the scheduler, Block::run.
#include "block.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "built_ins.h"
#include "controls.h"
#include "debugger.h"
#include "events.h"
#include "garbage.h"
#include "grid.h"
#include "grid_barrier.h"
#include "kernels.h"
#include "waiting.h"
#include "warp.h"
#include "words.h"

namespace simulator {

constinit __thread Block* running = nullptr;
constinit __thread Block* observed = nullptr;
constinit __thread int64_t steps_to_pass = INT64_MAX;

// For simcc/indirect_calls.py.
extern "C" [[gnu::alias("_ZN9simulator7runningE")]] __thread Block* simulator_running;

// While this is set, each function of a .cu file jumps to its twin: see simcc/plain_copy.py.
extern "C" {
constinit __thread bool simulator_runs_plain = false;
}

WithoutHooks::WithoutHooks(bool wanted) : before_(std::exchange(simulator_runs_plain, wanted)) {}
WithoutHooks::~WithoutHooks() { simulator_runs_plain = before_; }

namespace {

constexpr int rounds_in_a_turn = 16;  // of a block whose threads wait, before it lets others run

// A checked thread copies the arguments as host code, and is running only once it is in the kernel.
constinit __thread Block* starting = nullptr;
constinit __thread int64_t steps_when_starting = 0;

// A fiber is resumed as this thread.
Fiber turn_to(Block& block, Thread& thread) {
  block.thread = &thread;
  threadIdx = thread.index;
  return thread.fiber;
}

// The lanes of the round that come after the running one.
unsigned lanes_to_run(const Block& block) { return block.in_round & ~1U << block.thread->lane(); }

[[gnu::always_inline]] inline void switch_to_first_of(unsigned lanes, Block& block, Fiber* from) {
  if (lanes == 0) return simulator_switch(from, block.scheduler);
  const Fiber next = turn_to(block, block.lanes[std::countr_zero(lanes)]);
  if (block.starts_threads) return block.fibers.switch_to_idle(from);
  simulator_switch(from, next);
}

void run_checked_thread(Block& block) {
  starting = &block;
  steps_when_starting = std::exchange(steps_to_pass, INT64_MAX);
  running = observed = nullptr;
  block.body(block.closure);
  finish_starting();
  events::thread_paused(block);
}

// What every fiber does. Threads that never wait run one after another on the same one.
[[gnu::flatten]] void run_threads() {
  Block& block = *running;
  const auto stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  while (true) {
    Thread& thread = *block.thread;
    thread.stack_top = stack_top;
    if (block.is_checked()) {
      run_checked_thread(block);
    } else {
      block.body(block.closure);
    }
    const unsigned me = thread.bit();
    block.warp->ended |= me;
    const unsigned lanes = block.in_round & -(2 * me);
    if (lanes == 0) {
      block.fibers.become_idle_and_switch(block.scheduler);
    } else if (block.starts_threads) {
      turn_to(block, (&thread)[1]);
    } else {
      block.fibers.become_idle_and_switch(turn_to(block, block.lanes[std::countr_zero(lanes)]));
    }
  }
}

// Until each lane has ended or is at a barrier, or one is waiting for another warp.
[[gnu::always_inline]] inline void run_warp(Block& block, size_t number) {
  Warp& warp = block.warps[number];
  block.warp = &warp;
  block.lanes = &block.threads[number * warpSize];
  block.gave_way = 0;
  if (block.is_checked()) events::warp_began(block, int(number));
  while (warp.ready != 0 && block.gave_way == 0) {
    block.in_round = std::exchange(warp.ready, 0);
    block.starts_threads = std::exchange(warp.is_fresh, false);
    const bool relays = !block.is_checked() && !block.starts_threads;
    block.end_of_relay = block.lanes + (relays ? std::countr_one(block.in_round) : 0);
    switch_to_first_of(block.in_round, block, &block.scheduler);
    if (block.gave_way != 0 && !block.stopped) watch_for_endless_wait(block);
    if (block.stopped) return;
    if (block.is_checked())
      events::warp_paused(block, int(number), block.gave_way ? 0 : warp.ready);
    block.printed.end_round();
    if (warp.in_meeting != 0) hold_meetings(block);
  }
}

// No thread can run. Returns whether any can again.
bool release_barrier(Block& block) {
  unsigned live = 0;
  for (int i = 0; i < block.warp_count(); ++i) {
    if (block.warps[i].in_meeting != 0) {
      stop_block(block, describe_standoff(block, i), cudaErrorLaunchTimeout);
      return false;
    }
    live |= block.warps[i].live();
  }
  if (live == 0) return false;
  if (block.is_at_grid_barrier && !wait_for_grid(block)) return false;
  if (block.is_checked()) events::barrier_passed(block);
  // As on a GPU, it does not wait for threads that have ended.
  for (int i = 0; i < block.warp_count(); ++i) block.warps[i].ready = block.warps[i].live();
  ++block.barriers_passed;
  block.last_votes = std::exchange(block.votes, {});
  return true;
}

[[gnu::noinline]] void number_threads(Block& block, dim3 size) {
  block.thread_count = int(volume(size));
  block.threads.resize(std::max<size_t>(block.threads.size(), block.thread_count));
  block.waits.resize(block.threads.size());
  for (int i = 0; i < block.thread_count; ++i) {
    block.threads[i].index = index_of(i, size);
    block.threads[i].number = i;
  }
}

void prepare(Block& block) {
  const Shape& shape = block.launch->shape;
  if (blockDim.x != shape.block.x || blockDim.y != shape.block.y || blockDim.z != shape.block.z ||
      block.thread_count == 0) {
    number_threads(block, shape.block);
  }
  block.in_debugger = block.launch->in_debugger;
  block.body = block.launch->body;
  block.closure = block.launch->closure;
  blockDim = shape.block;
  gridDim = shape.grid;
  blockIdx = index_of(block.number, shape.grid);
  for (int i = 0; i < block.warp_count(); ++i) {
    const unsigned lanes = ~0U >> std::max(0, (i + 1) * warpSize - block.thread_count);
    block.warps[i] = {.present = lanes, .ready = lanes, .is_fresh = true};
  }
  block.serial = block.launch->operation.first_block + block.number;
  if (block.dynamic_shared != nullptr) block.dynamic_shared->bytes = shape.shared_bytes;
  block.shared_bytes = cost_of_accesses = 0;
  block.announces_steps = block.is_checked() && events::wants_steps(*block.launch);
  block.set_steps(0);
  block.put_off_look();
  block.stopped = block.is_at_grid_barrier = false;
  block.idle_rounds = 0;
  block.last_variable = nullptr;
  block.votes = {};
}

[[gnu::noinline, gnu::flatten]] void wait_at_barrier(Line line, CallSite site) {
  Block& block = expect_kernel(site.code);
  block.barrier_at = site.code;
  if (block.is_checked()) events::barrier_reached(block, line, site);
  pause_thread(block);
}

}  // namespace

void finish_starting() {
  if (starting == nullptr) return;
  running = observed = std::exchange(starting, nullptr);
  steps_to_pass = steps_when_starting;
}

Block::Block() : fibers(run_threads) {}

void Block::run() {
  const WithoutHooks plain(mode == Mode::plain);
  prepare(*this);
  running = this;
  observed = is_checked() ? this : nullptr;
  if (is_checked()) events::block_began(*this);
  const size_t count = warp_count();
  uint8_t order_of_warps[warpSize];
  for (size_t i = 0; i < count; ++i) order_of_warps[i] = whose_turn(i, count);

  for (int waiting_rounds = 0; !stopped && !launch->stopped;) {
    bool waiting = false;
    for (size_t i = 0; i < count && !stopped; ++i) {
      run_warp(*this, order_of_warps[i]);
      waiting |= gave_way != 0;
    }
    if (stopped || (!waiting && !release_barrier(*this))) break;
    if (waiting && ++waiting_rounds % rounds_in_a_turn == 0) pass_turn(*this);
  }

  end_if_experiment(*this);
  if (launch->stopped) fibers.restart();
  if (is_checked()) events::block_ended(*this);
  printed.end_block(turn);
  steps_in_all = steps();
  steps_to_pass = INT64_MAX;
  running = observed = starting = nullptr;
}

void Block::set_steps(uint64_t count) {
  steps_in_all = count;
  if (!is_checked()) return;
  steps_to_pass = announces_steps || next_look <= count ? 1 : int64_t(next_look - count);
  steps_in_all += steps_to_pass;
}

void Block::put_off_look() {
  next_look = steps() + (1 << 20);
  set_steps(steps());
}

bool Block::is_paused(const Thread& one) const {
  const Warp& its = warps[one.warp()];
  const bool is_to_start = its.is_fresh || (&its == warp && starts_threads && &one > thread);
  return !is_to_start && (its.ended & one.bit()) == 0;
}

std::string Block::name_of(const Thread& one) const {
  return text("kernel ", launch->kernel.load(), ", block ", index_text(number, launch->shape.grid),
              ", thread ", index_text(one.number, launch->shape.block));
}

[[gnu::noinline, gnu::cold]] static void pause_in_debugger(Block& block) {
  const bool is_stepped = lift_breakpoints(Code(reinterpret_cast<uintptr_t>(block.body)));
  switch_to_first_of(lanes_to_run(block), block, &block.thread->fiber);
  if (is_stepped) restore_breakpoints();
}

void pause_thread(Block& block) {
  if (block.is_checked()) events::thread_paused(block);
  if (block.in_debugger) return pause_in_debugger(block);
  switch_to_first_of(lanes_to_run(block), block, &block.thread->fiber);
}

void let_warp_catch_up(Block& block) {
  block.warp->ready |= block.thread->bit();
  pause_thread(block);
}

size_t path_of_running_thread() { return path_of_calls(run_threads); }

// ---- Stopping ----

[[gnu::noinline, gnu::cold]] void stop_block(Block& block, Report reason, cudaError_t error) {
  block.stopped = true;
  end_if_experiment(block);
  take_turn(block);  // so that the first block in the order is the one that is reported
  if (block.launch->stopped.exchange(true)) return;
  block.launch->stop_reason = std::move(reason);
  block.launch->error = error;
}

void abandon_block(Block& block) {
  block.stopped = true;
  if (block.is_checked()) events::thread_paused(block);
  simulator_switch(&block.thread->fiber, block.scheduler);
  __builtin_unreachable();
}

[[gnu::noinline, gnu::cold]] void stop_kernel(Code code, const std::string& what,
                                              const std::string& cure, cudaError_t error) {
  Block& block = *running;
  stop_block(block, {"stop", text(block.name_of(*block.thread), ": ", what), {{"", code}}, cure},
             error);
  abandon_block(block);
}

[[gnu::noinline, gnu::cold]] void refuse_host_call(Code caller) {
  report({"host",
          "host code calls a kernel or a device function",
          {{"", caller}},
          "start a kernel with <<<blocks, threads>>>."});
  throw_if_faulty();
  std::exit(1);
}

// Only now is it sure which kernel runs: a launch that deduces template arguments has no address.
[[gnu::noipa, gnu::cold]] static void admit_kernel(Block& block, const Kernel& kernel) {
  Launch& launch = *block.launch;
  if (const std::string misfit = misfit_of(kernel, launch.shape); !misfit.empty()) {
    stop_block(block, {"", misfit}, cudaErrorInvalidValue);
    abandon_block(block);
  }
  if (kernel.may_spin) launch.uses_flags = true;
  launch.kernel = kernel.name;
  launch.admitted = true;
}

// ---- What kernels call ----

void enter_kernel(const Kernel& kernel) {
  finish_starting();
  Block& block = expect_kernel(SIMULATOR_CALLER);
  if (!block.launch->admitted.load(std::memory_order_relaxed)) admit_kernel(block, kernel);
  if (block.announces_steps) events::step(block, SIMULATOR_CALL_SITE);
}

void return_early(const char* file, int first_line, int line) {
  if (observed != nullptr) events::thread_returned(*observed, first_line, {file, line});
}

void reach_end() {
  if (observed != nullptr) events::thread_reached_end(*observed);
}

bool on_device() { return running != nullptr; }

int my_lane() { return running ? running->thread->lane() : 0; }

// A block that is not checked spends most of its time here, so that path makes no call.
void meet_block(const char* file, int line) {
  Block* block = running;
  if (block == nullptr || block->thread + 1 >= block->end_of_relay)
    return wait_at_barrier({file, line}, SIMULATOR_CALL_SITE);
  Thread* me = block->thread;
  block->barrier_at = SIMULATOR_CALLER;
  simulator_switch(&me->fiber, turn_to(*block, me[1]));
}

void meet_grid(Line line) {
  Block& block = expect_kernel(SIMULATOR_CALLER);
  block.is_at_grid_barrier = true;
  block.hear(Heard::grid);
  wait_at_barrier(line, SIMULATOR_CALL_SITE);
}

bool is_cooperative() { return expect_kernel(SIMULATOR_CALLER).launch->shape.cooperative; }

Votes vote_in_block(bool vote, Line line) {
  Block& block = expect_kernel(SIMULATOR_CALLER);
  ++(vote ? block.votes.yes : block.votes.no);
  wait_at_barrier(line, SIMULATOR_CALL_SITE);
  return block.last_votes;
}

}  // namespace simulator

#include "waiting.h"

#include <bit>
#include <utility>

#include "controls.h"
#include "grid.h"
#include "words.h"

namespace simulator {
namespace {

constexpr int polls_in_a_row = 32;           // before a thread lets the others run
constexpr int polls_until_wide = 1 << 18;    // of one thread, that do not look like a wait
constexpr int wide_polls_in_a_row = 60;      // whole rounds of a loop over up to six addresses
constexpr size_t most_idle_polls = 1 << 19;  // more than a card has threads

// A look would leave litter on the thread's stack, which watch_for_endless_wait takes for headway.
void give_way(Block& block, Code code) {
  if (double(block.steps()) < settings().most_steps) block.put_off_look();
  block.gave_way |= block.thread->bit();
  block.waits[block.thread->number].at = code;
  block.waits[block.thread->number].polls = 0;
  let_warp_catch_up(block);
}

[[gnu::cold]] void stop_endless_wait(Block& block, const Thread& thread) {
  const Launch& launch = *block.launch;
  const bool all_have_begun = launch.ended_blocks + blocks_under_way() == launch.operation.blocks;
  stop_block(
      block,
      {"stop",
       text(block.name_of(thread),
            ": seems to loop forever, waiting for a value that no running thread will write"),
       {{"", block.waits[thread.number].at}},
       all_have_begun ? "check that some thread writes it, and does not first wait for this one, "
                        "as it would at a barrier."
                      : "a block can wait only for blocks that the GPU has room to run with it. To "
                        "wait for all of "
                        "them, end the kernel and launch another."},
      cudaErrorLaunchTimeout);
}

}  // namespace

bool note_poll(Block& block, const volatile void* address, Code code, bool is_likely) {
  Wait& wait = block.waits[block.thread->number];
  if (std::exchange(wait.polled_in, block.serial) != block.serial) {
    wait.polls = wait.other_polls = 0;
    wait.polled[0] = wait.polled[1] = nullptr;
  }
  const bool widely = block.launch->polls_widely;
  if (!widely && (!is_likely || (wait.polled[0] != address && wait.polled[1] != address))) {
    if (is_likely) wait.polled[1] = std::exchange(wait.polled[0], address);
    if (++wait.other_polls == polls_until_wide) block.launch->polls_widely = true;
    return false;
  }
  if (++wait.polls < (widely ? wide_polls_in_a_row : polls_in_a_row)) return false;
  give_way(block, code);
  return true;
}

// A thread whose registers and stack are as they were the last time is going round in circles.
[[gnu::noinline]] void watch_for_endless_wait(Block& block) {
  if (!block.has_turn) return;
  for (unsigned left = block.gave_way; left != 0; left &= left - 1) {
    const Thread& thread = block.lanes[std::countr_zero(left)];
    const size_t state = fingerprint(thread.fiber, thread.stack_top);
    if (std::exchange(block.waits[thread.number].fingerprint, state) != state)
      block.launch->idle_polls = 0;
    // Wide polls are slow to come, and have had their patience already.
    block.launch->idle_polls += block.launch->polls_widely ? 16 : 1;
    if (block.launch->idle_polls >= most_idle_polls) return stop_endless_wait(block, thread);
  }
}

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
void __nanosleep(unsigned nanoseconds) {
  simulator::Block& block = simulator::expect_kernel(SIMULATOR_CALLER);
  block.set_steps(block.steps() + nanoseconds / 8);
  simulator::give_way(block, SIMULATOR_CALLER);
}

// Nothing counts the steps of a block that is not checked, and its time must pass all the same.
long long clock64() {
  simulator::Block* block = simulator::running;
  if (block == nullptr) return 0;
  block->hear(simulator::Heard::clock);
  if (!block->is_checked()) block->set_steps(block->steps() + 2);
  return 17 * block->steps();
}
// NOLINTEND(bugprone-reserved-identifier)

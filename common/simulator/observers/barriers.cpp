#include "barriers.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "../runtime/words.h"
#include "state.h"

namespace simulator::barriers {
namespace {

constexpr const char* cure =
    "every thread of the block must reach the same __syncthreads(). Move it out of the branch, or "
    "make the loop run as often for all.";

struct Return {
  int first_line_of_kernel;
  Line line;
};

struct OfBlock {
  // The first thread that came to the barrier, or null.
  const Thread* first = nullptr;
  Line line;
  Code code = 0;
  std::vector<std::pair<const char*, int>> passed;

  // How the threads have left the kernel. The arrays have a bit for each lane of each warp.
  std::array<unsigned, 32> reached_end;
  std::array<unsigned, 32> returned;
  std::vector<Return> returns;
};
using State = PerWorker<OfBlock>;

bool same_file(const char* a, const char* b) { return a == b || std::strcmp(a, b) == 0; }

Message waits(const Block& block, const Thread& thread, Code code) {
  return {text("thread ", index_text(thread.number, block.launch->shape.block), " waits"), code};
}

// A card takes the two barriers for one, and so the threads go on here too.
[[gnu::noinline, gnu::cold]] void report_if_other_barrier(const Block& block, Line line,
                                                          Code code) {
  const OfBlock& state = State::mine();
  if (line.number == state.line.number && same_file(line.file, state.line.file)) return;
  if (!was_reported(state.code)) {
    report({"barrier",
            block.name_of(*block.thread) + ": a barrier that only some threads reach",
            {waits(block, *block.thread, code), waits(block, *state.first, state.code)},
            cure});
  }
  mute_rest_of_launch(true);
}

// A thread may return before a barrier, since a GPU waits only for those that are left. It may not
// go round one, on its way to the end of the kernel or to a later return.
bool went_round(const OfBlock& state, const Thread& thread, bool barrier_is_new) {
  if ((state.reached_end[thread.warp()] & thread.bit()) != 0) return true;
  if (!barrier_is_new || (state.returned[thread.warp()] & thread.bit()) == 0) return false;
  const Return& exit = state.returns[thread.number];
  return exit.first_line_of_kernel <= state.line.number && state.line.number < exit.line.number &&
         same_file(state.line.file, exit.line.file);
}

[[gnu::cold]] void report_gone_round(const Block& block, const Thread& thread) {
  const OfBlock& state = State::mine();
  if (was_reported(state.code)) return;
  report({"barrier",
          text(block.name_of(thread), ": goes past a barrier that only some threads reach"),
          {waits(block, *state.first, state.code)},
          cure});
}

const Thread* find_gone_round(const Block& block, bool barrier_is_new) {
  for (int warp = 0; warp < block.warp_count(); ++warp) {
    for (unsigned left = block.warps[warp].ended; left != 0; left &= left - 1) {
      const Thread& thread = block.threads[warp * warpSize + std::countr_zero(left)];
      if (went_round(State::mine(), thread, barrier_is_new)) return &thread;
    }
  }
  return nullptr;
}

}  // namespace

void block_began(const Block& block) {
  OfBlock& state = State::join();
  state.first = nullptr;
  state.passed.clear();
  state.reached_end = state.returned = {};
  state.returns.resize(block.threads.size());
}

void reached(Block& block, Line line, Code code) {
  OfBlock& state = State::mine();
  if (state.first == nullptr) {
    state.first = block.thread;
    state.line = line;
    state.code = code;
  } else if (line.number != state.line.number || line.file != state.line.file) {
    report_if_other_barrier(block, line, code);
  }
}

void passed(const Block& block) {
  OfBlock& state = State::mine();
  const std::pair here(state.line.file, state.line.number);
  const bool is_new = std::ranges::find(state.passed, here) == state.passed.end();
  if (is_new) state.passed.push_back(here);
  if (const Thread* thread = find_gone_round(block, is_new)) report_gone_round(block, *thread);
  state.first = nullptr;
}

void thread_returned(const Block& block, int first_line_of_kernel, Line line) {
  State::mine().returned[block.thread->warp()] |= block.thread->bit();
  State::mine().returns[block.thread->number] = {first_line_of_kernel, line};
}

void thread_reached_end(const Block& block) {
  State::mine().reached_end[block.thread->warp()] |= block.thread->bit();
}

}  // namespace simulator::barriers

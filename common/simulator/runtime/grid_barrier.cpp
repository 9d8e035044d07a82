#include "grid_barrier.h"

#include "events.h"
#include "grid.h"
#include "words.h"

namespace simulator {
namespace {

bool stop_at_barrier(Block& block, const std::string& what, const std::string& cure,
                     cudaError_t error) {
  const std::string headline = text("kernel ", block.launch->kernel.load(), ": ", what);
  stop_block(block, {"barrier", headline, {{"", block.barrier_at}}, cure}, error);
  return false;
}

}  // namespace

bool wait_for_grid(Block& block) {
  Launch& launch = *block.launch;
  block.is_at_grid_barrier = false;
  if (!launch.shape.cooperative) {
    return stop_at_barrier(block, "a barrier for the whole grid, in an ordinary launch",
                           "start the kernel with cudaLaunchCooperativeKernel.",
                           cudaErrorLaunchFailure);
  }
  take_turn(block);
  const uint64_t blocks = launch.operation.blocks;
  const uint64_t opens_at = (launch.grid_arrivals / blocks + 1) * blocks;
  ++launch.grid_arrivals;
  launch.idle_polls = 0;
  if (block.is_checked()) events::grid_barrier_reached(block, launch.grid_arrivals == opens_at);

  // On a card, a block's first thread speaks for it.
  const bool has_speaker = (block.warps[0].ended & 1) == 0;
  while (!launch.stopped) {
    if (has_speaker && launch.grid_arrivals >= opens_at) return true;
    if (!has_speaker || launch.ended_blocks > 0) {
      return stop_at_barrier(block, "a barrier for the whole grid that only some threads reach",
                             "every thread of every block must call grid.sync() equally often. "
                             "Do not return before it, and move it out of the branch.",
                             cudaErrorLaunchTimeout);
    }
    pass_turn(block);
  }
  return false;
}

}  // namespace simulator

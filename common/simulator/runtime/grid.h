// The order in which blocks run. They run side by side, until one could see another's work. From
// then on they run one at a time, in their order, so that every run gives the same answer.
#pragma once

#include "block.h"

namespace simulator {

// As run_grid. `site` is what a Tap knows the launch by.
cudaError_t launch_grid(const void* kernel, const Shape& shape, void (*body)(const void*),
                        const void* closure, Code caller, uintptr_t site);

void wait_for_turn(Block& block);
inline void take_turn(Block& block) {
  if (!block.has_turn) wait_for_turn(block);
}

void pass_turn(Block& block);                  // it is waiting for another block
uint64_t blocks_under_way();                   // for the block whose turn it is
size_t whose_turn(size_t turn, size_t count);  // which of the blocks, or of a block's warps

}  // namespace simulator

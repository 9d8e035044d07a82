// The barrier of a whole grid. It is a block's barrier, at which the block then waits for the rest.
#pragma once

#include "block.h"

namespace simulator {

// All threads of the block have come. Returns false if the launch is stopped instead.
bool wait_for_grid(Block& block);

}  // namespace simulator

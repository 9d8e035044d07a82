// A shuffle from a lane that takes no part gives garbage. That is no fault until it is used, and
// most trees of shuffles drop it. To find out which, copies of the process each run the rest of the
// block with garbage of another value. It is used if they store or print different things.
#pragma once

#include "block.h"

namespace simulator {

// For the shuffle in which `lane` of the current warp waits, with the lanes that `came`.
int64_t value_of_absent_lane(Block& block, int lane, unsigned came);

// In such a copy, this ends the process. It is called wherever a block can go no further by itself.
void end_if_experiment(const Block& block);

}  // namespace simulator

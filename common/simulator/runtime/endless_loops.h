// Loops that never end. A block's state is its threads' registers and stacks, and the memory. If
// that comes back to what it was, it will do so for ever. waiting.h has the threads that spin on a
// flag, and loops.h the loops that are endless whatever else changes.
#pragma once

#include "block.h"

namespace simulator {

// At the step that is the block's next_look, which this sets anew. Stops it if it will never end.
void look_at_long_block(Block& block, Code code);

}  // namespace simulator

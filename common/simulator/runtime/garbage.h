// A shuffle from a lane that takes no part gives garbage, and so does a local that was never set.
// That is no fault until it is used, and most trees of shuffles drop it. To find out which, copies
// of the process each run the rest of the block with garbage of another value. It is used if they
// store or print different things.
#pragma once

#include <optional>

#include "block.h"

namespace simulator {

enum class Fate { dropped, used, unknown };

// Of the garbage that arises at `source` in a checked block. Once it was dropped, it is taken to be
// so whenever it arises there for the same `threads`. The copies return from this call too.
Fate fate_of_garbage(Block& block, Code source, unsigned threads);

// In such a copy, the value that is being tried.
std::optional<int64_t> garbage_to_try(Code source);

// In such a copy, this ends the process. It is called wherever a block can go no further by itself.
void end_if_experiment(const Block& block);

}  // namespace simulator

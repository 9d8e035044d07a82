// Says where a block's threads are, when it has run very long and at Ctrl-C. A block that is not
// checked calls nothing, so each worker is interrupted by a timer of its own processor time.
#pragma once

#include "block.h"

namespace simulator {

void start_ticking();
void stop_ticking();

// From the first of these to the second, Ctrl-C waits until it has been said what was running.
void put_off_interrupt();
void obey_interrupt(const Launch& launch);

}  // namespace simulator

// Two `extern __shared__` arrays start at the same address. That is a mistake if a value is stored
// by one name, overwritten by the other, and then read by the first. If that value was only a
// blank, as from clearing, the alias may be meant, unless the launch has paid for room to keep the
// two apart and leaves it untouched.
//
// It is a mistake in any case if one thread does all three with no barrier or fence between.
// nvcc takes the names for separate memory, and so hands it the value that was overwritten.
//
// Two pointers to the start of one array are more often meant. They are a mistake only if the value
// was no blank, and the untouched room is just what it takes to keep them apart.
#pragma once

#include "../runtime/events.h"

namespace simulator::overlaps {

void used_by_name(const Block& block, const NamedAccess& access);
void synchronised();
void block_ended(const Block& block);

// Returns whether it has reported one.
bool launch_ended(const Launch& launch);

}  // namespace simulator::overlaps

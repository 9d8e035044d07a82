// Stepping over a barrier in gdb. Other threads run meanwhile, and the first to come to one of the
// user's breakpoints would take over the session. So the breakpoints are lifted until the thread
// goes on.
//
// gdb steps over a call by putting a breakpoint of its own where the call returns to, and none of
// the user's is at such a place: see simcc/stepping.py. Both kinds show as bytes of code that
// differ from the program's file.
#pragma once

#include "source.h"

namespace simulator {

// In a program that simcc -G has built.
bool is_in_debugger();

// If the running thread is being stepped over the call in which it is about to wait, this lifts the
// other breakpoints and returns true. `code` is any place in the kernel's file.
bool lift_breakpoints(Code code);
void restore_breakpoints();

}  // namespace simulator

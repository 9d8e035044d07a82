// Turns a signal into a report at its line. In a kernel, that is how a fault shows in a block that
// is not checked.
#pragma once

#include <array>
#include <string>

#include "source.h"

namespace simulator {

// The first thread and each worker call this once. A crash of host code is left to the program's
// own handler, if it has one.
void catch_crashes();

// The running thread has used up its stack, by recursion or with an array.
[[noreturn]] void stop_for_full_stack(Code code);

// The calls that led here, innermost first, or in a handler those that led to the signal. It has
// only those in images with CUDA code, and takes no lock and no memory.
struct Trace {
  static Trace of_caller();

  Code innermost_line() const;  // the runtime and the C library have none. 0 if nothing has
  Code repeated(int least_times) const;  // the call that recurs most, or 0

  std::array<Code, 256> calls;
  size_t count = 0;
  uintptr_t stack = 0;      // where the signal came
  bool in_library = false;  // it came in another image, such as the C library
};

// "a.cu:7", and then that line on one of its own.
std::string place_and_line(Code code);

}  // namespace simulator

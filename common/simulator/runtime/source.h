// From a place in the machine code to the user's line, by way of addr2line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace simulator {

// The low 32 bits of the address that a call returns to.
using Code = uint32_t;
#define SIMULATOR_CALLER simulator::Code(reinterpret_cast<uintptr_t>(__builtin_return_address(0)))

struct Source {
  std::string file = "?";  // relative, if it lies in the current folder
  int line = 0;
  bool in_thrust = false;  // it is Thrust's code, or was inlined into that
  bool in_curand = false;  // so it uses a random state
  std::string of_thrust;   // the name of the outermost of Thrust's functions there

  std::string place() const { return file + ':' + std::to_string(line); }
};

// The innermost line that is not in a library's header.
const Source& source_of(Code code);

// The lines of a file, or none if it is gone.
const std::vector<std::string>& lines_of(const std::string& file);

// The line without its indentation, or nothing.
std::string quote_line(const std::string& file, int line);

}  // namespace simulator

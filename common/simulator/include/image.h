// Tells the runtime of each program or shared library that has code from a .cu file.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the linker marks the ends of simcc's lists with these
extern "C" [[gnu::weak, gnu::visibility("hidden")]] char __start_simulator_basic_blocks[],
    __stop_simulator_basic_blocks[], __start_simulator_kernels[], __stop_simulator_kernels[];
// NOLINTEND(bugprone-reserved-identifier)

namespace simulator {

void add_image(char* basic_blocks, char* end_of_basic_blocks, char* kernels, char* end_of_kernels);

// After the runtime's start, and before the program's own constructors.
[[gnu::constructor(102)]] static void add_this_image() {
  add_image(__start_simulator_basic_blocks, __stop_simulator_basic_blocks,
            __start_simulator_kernels, __stop_simulator_kernels);
}

}  // namespace simulator

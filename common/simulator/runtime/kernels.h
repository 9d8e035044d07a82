// The program's kernels, and what each may be launched with.
#pragma once

#include <string>

#include "launch.h"

namespace simulator {

// An entry of the list that simcc/kernels.py makes.
struct ListedKernel {
  const void* address;
  const Kernel* kernel;
  size_t static_shared_bytes;  // its own, and those of the functions that it calls
  ptrdiff_t dynamic_limit;     // from cudaFuncSetAttribute, or -1

  size_t most_dynamic_bytes() const;
};

// Null if no kernel begins at that address.
ListedKernel* kernel_at(const void* address);

// Why a card would refuse this launch, or nothing.
std::string misfit_of(const Kernel& kernel, const Shape& shape);

// How many blocks the card runs at once. `kernel` is its address, where that is known.
size_t resident_blocks(const void* kernel, const Shape& shape);

}  // namespace simulator

// The card that is simulated, and its limits.
#pragma once

#include "launch.h"
#include "source.h"

namespace simulator {

cudaDeviceProp properties();
cudaDeviceProp properties_of(size_t card);
int blocks_per_multiprocessor(const cudaDeviceProp& card, int threads, size_t shared_bytes);
size_t heap_limit();  // for malloc and new in kernels
void reset_limits();

// For a call that names a device other than 0.
cudaError_t refuse_device(Code caller);

// If the card would not start this launch, sets the error and says why. kernels.h has the limits
// that depend on the kernel.
cudaError_t refuse_bad_shape(const Shape& shape, Code caller);

// By simcc -G. Blocks then run on one core, and kernels print at once.
bool built_for_debugging();

}  // namespace simulator

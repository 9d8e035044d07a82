// What a file in C calls. These are optimised, so that most end in a jump, and a report then names
// the caller's line.
#include "c_calls.h"

#include <cstring>

#include "cuda_runtime.h"

namespace simulator {
struct PropertiesInC {
  SIMULATOR_C_PROPERTIES(SIMULATOR_C_FIELD)
};
}  // namespace simulator

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists
extern "C" {

#define PASS_ON(name, parameters, arguments) \
  cudaError_t simulator_##name parameters { return name arguments; }
SIMULATOR_C_CALLS(PASS_ON)

const char* simulator_cudaGetErrorString(cudaError_t error) { return cudaGetErrorString(error); }
const char* simulator_cudaGetErrorName(cudaError_t error) { return cudaGetErrorName(error); }

cudaError_t simulator_cudaGetDeviceProperties(simulator::PropertiesInC* properties, int device) {
  cudaDeviceProp all;
  const cudaError_t error = cudaGetDeviceProperties(properties ? &all : nullptr, device);
  if (properties == nullptr) return error;
#define COPY_FIELD(type, name, size) std::memcpy(&properties->name, &all.name, sizeof(type size));
  SIMULATOR_C_PROPERTIES(COPY_FIELD)
  return error;
}
}
// NOLINTEND(bugprone-macro-parentheses)

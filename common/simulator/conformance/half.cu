#include <cuda_fp16.h>

using One = __half;
using Two = __half2;
#include "small_floats.cuh"

__global__ void conversions() { CONVERSIONS(half); }

int main() {
  return run_probes(1, conversions, casts, arithmetic, functions, comparisons, atomics);
}

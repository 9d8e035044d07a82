#include <cuda_bf16.h>

using One = __nv_bfloat16;
using Two = __nv_bfloat162;
#include "small_floats.cuh"

__global__ void conversions() { CONVERSIONS(bfloat16); }

int main() {
  return run_probes(1, conversions, casts, arithmetic, functions, comparisons, atomics);
}

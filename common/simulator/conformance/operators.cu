// Where C++ leaves a result open, and a card has one.
#include <cstdint>

#include "probe.cuh"

__global__ void shifts() {
  ONE(int, (1U << a) - 1);
  TWO(int, a << b);
  TWO(int, a >> b);
  TWO(unsigned, a >> b);
  TWO(Long, a << b);
  TWO(Long, a >> b);
  TWO(Ulong, (a | 1) >> b);
  TWO(int, a <<= b);
  TWO(unsigned, a << (b & 31));
}

// The simulator names the line of a division that has no result.
template <class T>
__device__ bool divides(T a, T b) {
  return b != 0 && (b != -1 || a != T(1ULL << (8 * sizeof(T) - 1)));
}

__global__ void division() {
  TWO(int, divides(a, b) ? a / b : 0);
  TWO(int, divides(a, b) ? a % b : 0);
  TWO(Long, divides(a, b) ? a / b : 0);
  TWO(Long, divides(a, b) ? a % b : 0);
  TWO(int, a + b);
  TWO(int, a* b);
  ONE(int, abs(a));
}

__global__ void casts() {
  ONE(float, int(a));
  ONE(float, unsigned(a));
  ONE(float, (long long)a);
  ONE(float, size_t(a));
  ONE(float, short(a));
  ONE(float, (unsigned short)a);
  ONE(float, (signed char)a);
  ONE(float, (unsigned char)a);
  ONE(double, int(a));
  ONE(double, unsigned(a));
  ONE(double, int64_t(a));
  ONE(double, static_cast<unsigned long long>(a));
  ONE(double, short(a));
  ONE(double, (unsigned char)a);
}

int main() { return run_probes(1, shifts, division, casts); }

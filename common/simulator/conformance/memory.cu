// Atomics, loads and stores with a hint, fences, and the vector types.
#include "probe.cuh"

__device__ Ulong cell;

// Shows what the call returns, and then what it leaves in *p, which held a.
#define ON_MEMORY(T, ...)                            \
  PROBE(T, #T " " #__VA_ARGS__, 2, [&] {             \
    auto* p = reinterpret_cast<decltype(a)*>(&cell); \
    *p = a;                                          \
    show(__VA_ARGS__);                               \
    return *p;                                       \
  }())
#define EACH_SCOPE(T, name, ...)              \
  ON_MEMORY(T, name(p, __VA_ARGS__));         \
  ON_MEMORY(T, name##_block(p, __VA_ARGS__)); \
  ON_MEMORY(T, name##_system(p, __VA_ARGS__))

__global__ void atomics() {
  EACH_SCOPE(int, atomicAdd, b);
  EACH_SCOPE(int, atomicSub, b);
  EACH_SCOPE(unsigned, atomicInc, b);
  EACH_SCOPE(unsigned, atomicDec, b);
  EACH_SCOPE(int, atomicMin, b);
  EACH_SCOPE(int, atomicMax, b);
  EACH_SCOPE(int, atomicAnd, b);
  EACH_SCOPE(int, atomicOr, b);
  EACH_SCOPE(int, atomicXor, b);
  EACH_SCOPE(int, atomicExch, b);
  EACH_SCOPE(int, atomicCAS, b, 5);
  ON_MEMORY(float, atomicAdd(p, b));
  ON_MEMORY(float, atomicAdd(p, b * 1e-40F));
  ON_MEMORY(double, atomicAdd(p, b));
  ON_MEMORY(float, atomicExch(p, b));
  ON_MEMORY(unsigned, atomicMax(p, b));
  ON_MEMORY(Long, atomicMin(p, b));
  ON_MEMORY(Ulong, atomicMin(p, b));
  ON_MEMORY(unsigned short, atomicCAS(p, b, 5));
}

#define LOAD(name) PROBE(int, #name "(p)", 1, name(&words[a & 15]))
#define STORE(name) PROBE(Ulong, #name "(p, a)", 1, (name(&cell, a), cell))
#define BETWEEN(...) PROBE(Ulong, #__VA_ARGS__, 1, (cell = a, __VA_ARGS__, cell))

__global__ void hints() {
  LOAD(__ldg);
  LOAD(__ldca);
  LOAD(__ldcg);
  LOAD(__ldcs);
  LOAD(__ldcv);
  LOAD(__ldlu);
  STORE(__stwb);
  STORE(__stcg);
  STORE(__stcs);
  STORE(__stwt);
  BETWEEN(__threadfence());
  BETWEEN(__threadfence_block());
  BETWEEN(__threadfence_system());
  BETWEEN(__nanosleep(10));
  BETWEEN(clock64());
}

template <class Vector>
__device__ void describe(const char* label, Vector made) {
  printf("%s: %d bytes, aligned to %d,", label, int(sizeof made), int(alignof(Vector)));
  show(made.x);
  printf("\n");
}
#define VECTOR(...) describe(#__VA_ARGS__, __VA_ARGS__)
#define VECTORS(name)               \
  VECTOR(make_##name##1(-1));       \
  VECTOR(make_##name##2(-1, 2));    \
  VECTOR(make_##name##3(-1, 2, 3)); \
  VECTOR(make_##name##4(-1, 2, 3, 4))

__global__ void vectors() {
  VECTORS(char);
  VECTORS(uchar);
  VECTORS(short);
  VECTORS(ushort);
  VECTORS(int);
  VECTORS(uint);
  VECTORS(long);
  VECTORS(ulong);
  VECTORS(longlong);
  VECTORS(ulonglong);
  VECTORS(float);
  VECTORS(double);
  VECTOR(dim3());
}

int main() { return run_probes(1, atomics, hints, vectors); }

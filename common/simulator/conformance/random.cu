// cuRAND, in a kernel and from the host.
#include <curand.h>
#include <curand_kernel.h>

#include "calls.cuh"
#include "probe.cuh"

template <>
struct Shown<float2> {
  static __device__ void print(float2 v) { printf(" %.9g %.9g", v.x, v.y); }
};
template <>
struct Shown<double2> {
  static __device__ void print(double2 v) { printf(" %.17g %.17g", v.x, v.y); }
};
template <>
struct Shown<float4> {
  static __device__ void print(float4 v) { printf(" %.9g %.9g %.9g %.9g", v.x, v.y, v.z, v.w); }
};
template <>
struct Shown<uint4> {
  static __device__ void print(uint4 v) { printf(" %x %x %x %x", v.x, v.y, v.z, v.w); }
};

// Five draws in a row, from a state `s`.
#define DRAWS(State, within, ...)                  \
  {                                                \
    State s;                                       \
    curand_init(1234, 3, 1, &s);                   \
    printf("%s:", #State " " #__VA_ARGS__ within); \
    for (int i = 0; i < 5; ++i) show(__VA_ARGS__); \
    printf("\n");                                  \
  }
#define EVERY_DRAW(State)                                            \
  TWO(Ulong, first_after_curand_init<State>(a, b, 0));               \
  ONE(Ulong, first_after_curand_init<State>(7, 1, a));               \
  DRAWS(State, "", curand(&s));                                      \
  DRAWS(State, "", (curand_init(5, 0, i, &s), curand(&s)));          \
  DRAWS(State, "", (skipahead(1001ULL, &s), curand(&s)));            \
  DRAWS(State, "", (skipahead_sequence(5ULL, &s), curand(&s)));      \
  DRAWS(State, "", curand_uniform(&s));                              \
  DRAWS(State, "", curand_uniform_double(&s));                       \
  DRAWS(State, " within 1e-4", curand_normal(&s));                   \
  DRAWS(State, " within 1e-4", curand_normal2(&s));                  \
  DRAWS(State, " within 1e-12", curand_normal_double(&s));           \
  DRAWS(State, " within 1e-12", curand_normal2_double(&s));          \
  DRAWS(State, " within 1e-4", curand_log_normal(&s, 1, 2));         \
  DRAWS(State, " within 1e-12", curand_log_normal_double(&s, 1, 2)); \
  DRAWS(State, "", curand_poisson(&s, 4))

template <class State>
__device__ unsigned first_after_curand_init(Ulong seed, Ulong sequence, Ulong offset) {
  State state;
  curand_init(seed, sequence, offset, &state);
  return curand(&state);
}

__global__ void xorwow() { EVERY_DRAW(curandState); }
__global__ void philox() {
  EVERY_DRAW(curandStatePhilox4_32_10_t);
  DRAWS(curandStatePhilox4_32_10_t, "", curand4(&s));
  DRAWS(curandStatePhilox4_32_10_t, "", curand_uniform4(&s));
  DRAWS(curandStatePhilox4_32_10_t, " within 1e-4", curand_normal4(&s));
}
void in_kernels() {
  SHOW(sizeof(curandState));
  SHOW(sizeof(curandStatePhilox4_32_10_t));
  run_probes(1, xorwow, philox);
}

curandGenerator_t g;
constexpr size_t n = 300002;

// Some places of a long result, in two calls, so that the second must go on from the first.
template <class T, class Generate>
void sample(const char* label, Generate generate) {
  T* p = uploaded(std::vector<T>(n));
  std::vector<T> chosen;
  for (int call = 0; call < 2; ++call) {
    generate(p);
    const std::vector<T> all = downloaded(p, n);
    for (const size_t i : {0, 1, 2, 4095, 4096, 8192, 8193, 65536, 131073, 262147, 300001})
      chosen.push_back(all[i]);
  }
  show_values(label, chosen);
}
#define SAMPLE(T, within, ...)                 \
  curandCreateGenerator(&g, type);             \
  curandSetPseudoRandomGeneratorSeed(g, 1234); \
  sample<T>(#__VA_ARGS__ within, [](T* p) { __VA_ARGS__; })

template <curandRngType_t type>
void generators() {
  printf("the generator: %d\n", type);
  SAMPLE(unsigned, "", curandGenerate(g, p, n));
  SAMPLE(unsigned, "", curandSetGeneratorOffset(g, 5001), curandGenerate(g, p, n));
  SAMPLE(unsigned, "", curandGenerate(g, p, 5), curandSetPseudoRandomGeneratorSeed(g, 7),
         curandGenerate(g, p, n));
  SAMPLE(float, "", curandGenerateUniform(g, p, n));
  SAMPLE(double, "", curandGenerateUniformDouble(g, p, n));
  SAMPLE(float, " within 1e-4", curandGenerateNormal(g, p, n, 10, 2));
  SAMPLE(double, " within 1e-9", curandGenerateNormalDouble(g, p, n, 10, 2));
  SAMPLE(float, " within 1e-4", curandGenerateLogNormal(g, p, n, 1, 2));
  SAMPLE(double, " within 1e-9", curandGenerateLogNormalDouble(g, p, n, 1, 2));
}

void calls() {
  float* p = uploaded(std::vector<float>(8));
  std::vector<float> host(4);
  int version = 0;
  SHOW(curandGetVersion(&version));
  SHOW(curandCreateGenerator(&g, curandRngType_t(7)));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
  SHOW(curandSetStream(g, nullptr));
  SHOW(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DEFAULT));
  SHOW(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 2));
  SHOW(curandGenerateSeeds(g));
  SHOW(curandGenerateUniform(g, p, 0));
  SHOW(curandGenerateUniform(nullptr, p, 8));
  SHOW(curandGenerateNormal(g, p, 3, 0, 1));
  SHOW(curandDestroyGenerator(g));
  SHOW(curandDestroyGenerator(nullptr));
  SHOW(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_XORWOW));
  SHOW(curandGenerateUniform(g, host.data(), 4));
  show_values("from the host's generator", host);
}

void quasi_random() {
  float* p = uploaded(std::vector<float>(40));
  double* q = uploaded(std::vector<double>(40));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_QUASI_SOBOL32));
  SHOW(curandSetPseudoRandomGeneratorSeed(g, 1));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 0));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 8));
  SHOW(curandGenerateUniform(g, p, 39));
  SHOW(curandSetGeneratorOffset(g, 1000));
  curandGenerateUniform(g, p, 40);
  show_values("Sobol, 8 dimensions of 5", downloaded(p, 40));
  curandGenerateUniformDouble(g, q, 40);
  show_values("the next, in double", downloaded(q, 40));
  curandGenerateNormal(g, p, 40, 10, 2);
  show_values("the next, normal within 1e-4", downloaded(p, 40));
}

int main() {
  return run_apart({in_kernels, generators<CURAND_RNG_PSEUDO_DEFAULT>,
                    generators<CURAND_RNG_PSEUDO_PHILOX4_32_10>, calls, quasi_random});
}

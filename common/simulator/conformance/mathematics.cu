// CUDA's own mathematics, its fast forms, and the C library's where a card might differ.
#include "probe.cuh"

template <class T>
__device__ T sine_plus_cosine(void (*both)(T, T*, T*), T x) {
  T sine = 0;
  T cosine = 0;
  both(x, &sine, &cosine);
  return sine + 2 * cosine;
}
#define BOTH(T, name)                                 \
  PROBE(T, #T " " #name "(a, &s, &c) within 1e-5", 1, \
        sine_plus_cosine<T>([](T x, decltype(&x) s, decltype(&x) c) { name(x, s, c); }, a))

#define EACH_PRECISION(name)           \
  ONE_WITHIN(1e-6, float, name##f(a)); \
  ONE_WITHIN(1e-6, float, name(a));    \
  ONE_WITHIN(1e-14, double, name(a))
#define LENGTH(name, ...)                        \
  TWO_WITHIN(1e-6, float, name##f(__VA_ARGS__)); \
  TWO_WITHIN(1e-14, double, name(__VA_ARGS__))

__global__ void of_cuda() {
  EACH_PRECISION(rsqrt);
  EACH_PRECISION(rcbrt);
  EACH_PRECISION(sinpi);
  EACH_PRECISION(cospi);
  EACH_PRECISION(erfinv);
  EACH_PRECISION(erfcinv);
  EACH_PRECISION(erfcx);
  EACH_PRECISION(normcdf);
  EACH_PRECISION(normcdfinv);
  EACH_PRECISION(exp10);
  LENGTH(rhypot, a, b);
  LENGTH(norm3d, a, b, 1);
  LENGTH(rnorm3d, a, b, 1);
  LENGTH(norm4d, a, b, 1, 2);
  LENGTH(rnorm4d, a, b, 1, 2);
  BOTH(float, sincos);
  BOTH(float, sincospi);
  BOTH(float, sincospif);
  BOTH(double, sincospi);
  TWO(float, min(a, b));
  TWO(float, max(a, b));
  TWO(double, min(a, b));
  TWO(double, max(a, b));
}

// A card promises these an absolute error, so they are moved away from zero.
__global__ void of_bessel() {
  ONE_WITHIN(1e-5, float, 2 + j0(a));
  ONE_WITHIN(1e-5, float, 2 + j1(a));
  ONE_WITHIN(1e-5, float, 2 + jn(2, a));
  ONE_WITHIN(1e-5, float, 2 + y0(a));
  ONE_WITHIN(1e-5, float, 2 + y1(a));
  ONE_WITHIN(1e-5, float, 2 + yn(2, a));
}

__global__ void fast() {
  ONE_WITHIN(1e-6, float, __expf(a));
  ONE_WITHIN(1e-6, float, __exp10f(a));
  ONE_WITHIN(1e-6, float, __logf(a));
  ONE_WITHIN(1e-6, float, __log2f(a));
  ONE_WITHIN(1e-6, float, __log10f(a));
  ONE_WITHIN(1e-5, float, 2 + __sinf(a));
  ONE_WITHIN(1e-5, float, 2 + __cosf(a));
  ONE_WITHIN(1e-5, float, 2 + __tanf(a));
  ONE_WITHIN(1e-4, float, __tanhf(a));
  BOTH(float, __sincosf);
  TWO_WITHIN(1e-6, float, __powf(a, b));
  TWO_WITHIN(1e-6, float, __fdividef(a, b));
  ONE_WITHIN(1e-6, float, __fdividef(1e30F, a));
  TWO(float, fdividef(a, b));
  ONE(float, __saturatef(a));
  ONE(float, __frsqrt_rn(a));
}

__global__ void of_c() {
  EACH_PRECISION(sin);
  EACH_PRECISION(tan);
  EACH_PRECISION(exp);
  EACH_PRECISION(log);
  EACH_PRECISION(tanh);
  EACH_PRECISION(erf);
  EACH_PRECISION(tgamma);
  LENGTH(pow, a, b);
  LENGTH(atan2, a, b);
  TWO(float, fminf(a, b));
  TWO(float, fmaxf(a, b));
  TWO(double, fmin(a, b));
  TWO(double, fmax(a, b));
  TWO(float, fmodf(a, b));
  ONE(float, sqrtf(a));
  ONE(float, roundf(a));
  ONE(float, rintf(a));
  ONE(float, lrintf(a));
  ONE(float, llroundf(a));
  ONE(double, llrint(a));
  ONE(double, lround(a));
  ONE(float, ilogbf(a));
  ONE(float, abs(a));
  THREE(float, fmaf(a, b, c));
  ONE(float, (a * a) - 0.09F);
}

int main() { return run_probes(1, of_cuda, of_bessel, fast, of_c); }

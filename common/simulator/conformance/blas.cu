// cuBLAS. The elements are small whole numbers, so a result does not depend on the order of a sum.
#include <cublas_v2.h>

#include <cmath>

#include "calls.cuh"

cublasHandle_t h;
constexpr auto N = CUBLAS_OP_N;
constexpr auto T = CUBLAS_OP_T;
constexpr int length = 24;

template <class Real>
std::vector<Real> numbers(int seed) {
  std::vector<Real> values(length);
  for (int i = 0; i < length; ++i) values[i] = Real(float((i * i + seed * i + seed) % 11 - 5));
  return values;
}

// Three arrays x, y and z, two factors, and the arrays of pointers that a batch takes.
template <class In, class Out = In, class Factor = Out>
struct Operands {
  In* x = uploaded(numbers<In>(1));
  In* y = uploaded(numbers<In>(2));
  Out* z = uploaded(numbers<Out>(3));
  In** xs = uploaded<In*>({x + 8, x});
  In** ys = uploaded<In*>({y, y + 8});
  Out** zs = uploaded<Out*>({z + 12, z});
  Factor two = Factor(2.0F);
  Factor three = Factor(3.0F);
  Factor zero = Factor(0.0F);
  Factor result = Factor(-7.0F);
  int place = -7;

  void show(const char* label, cublasStatus_t status) const {
    printf("%s: status %d, result %.6g, place %d", label, status, double(result), place);
    show_values(", z", downloaded(z, length));
  }
};

#define WITH(Types, ...)                                              \
  {                                                                   \
    Operands<Types> o;                                                \
    auto& [x, y, z, xs, ys, zs, two, three, zero, result, place] = o; \
    o.show(#__VA_ARGS__, __VA_ARGS__);                                \
  }
#define BOTH(name, ...)                       \
  WITH(float, cublasS##name(h, __VA_ARGS__)); \
  WITH(double, cublasD##name(h, __VA_ARGS__))
#define SINGLE(name, ...) WITH(float, cublasS##name(h, __VA_ARGS__))

void handles() {
  cudaStream_t stream = nullptr;
  cudaStream_t given = nullptr;
  cublasPointerMode_t pointers{};
  cublasMath_t math{};
  int version = 0;
  cudaStreamCreate(&stream);
  SHOW(cublasCreate(&h));
  SHOW(cublasSetStream(nullptr, stream));
  SHOW(cublasSetStream(h, stream));
  SHOW((cublasGetStream(h, &given), given == stream));
  SHOW(cublasSetPointerMode(h, cublasPointerMode_t(9)));
  SHOW(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  SHOW((cublasGetPointerMode(h, &pointers), pointers));
  WITH(float, cublasSdot(h, 5, x, 1, y, 1, z));
  WITH(float, cublasSscal(h, 5, x + 2, z, 1));
  SHOW(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
  SHOW((cublasGetMathMode(h, &math), math));
  SHOW(cublasSetWorkspace(h, uploaded(std::vector<char>(1 << 16)), 1 << 16));
  SHOW(cublasGetVersion(h, &version));
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasDestroy(h));
  for (const int code : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16}) {
    printf("cublasGetStatusName(%d), cublasGetStatusString(): %s, %s\n", code,
           cublasGetStatusName(cublasStatus_t(code)), cublasGetStatusString(cublasStatus_t(code)));
  }
}

void copies() {
  std::vector<float> host = numbers<float>(4);
  WITH(float, cublasSetVector(5, 4, host.data(), 2, z, 3));
  WITH(float, cublasSetVectorAsync(5, 4, host.data(), 1, z, 1, nullptr));
  WITH(float, cublasSetVector(5, 4, host.data(), 0, z, 1));
  WITH(float, cublasSetVector(5, 0, host.data(), 1, z, 1));
  WITH(float, cublasSetMatrix(2, 3, 4, host.data(), 4, z, 5));
  WITH(float, cublasSetMatrixAsync(2, 3, 4, host.data(), 2, z, 2, nullptr));
  WITH(float, cublasSetMatrix(-2, 3, 4, host.data(), 4, z, 5));
  WITH(float, cublasGetVector(1, 4, x + 1, 1, &result, 1));
  WITH(float, cublasGetVectorAsync(1, 4, x + 2, 1, &result, 1, nullptr));
  WITH(float, cublasGetMatrix(1, 1, 4, x + 3, 1, &result, 1));
  WITH(float, cublasGetMatrixAsync(1, 1, 4, x + 4, 1, &result, 1, nullptr));
  WITH(float, cublasSetVector(25, 4, host.data(), 1, nullptr, 1));
}

void vectors() {
  cublasCreate(&h);
  WITH(float, cublasIsamax(h, 12, x, 2, &place));
  WITH(float, cublasIsamin(h, 12, x, 1, &place));
  WITH(double, cublasIdamax(h, 12, x, 1, &place));
  WITH(double, cublasIdamin(h, 12, x, 2, &place));
  WITH(float, cublasIsamax(h, 0, x, 1, &place));
  WITH(float, cublasIsamax(h, 5, x, -1, &place));
  BOTH(asum, 7, x, 3, &result);
  BOTH(nrm2, 7, x, 3, &result);
  BOTH(dot, 7, x, 3, y, -2, &result);
  BOTH(axpy, 7, &two, x, -1, z, 3);
  BOTH(copy, 7, x, 2, z, -1);
  BOTH(scal, 7, &two, z, 2);
  BOTH(swap, 7, x, 1, z, 2);
  BOTH(rot, 7, x, 1, z, 2, &two, &three);
  SINGLE(asum, 7, x, -1, &result);
  SINGLE(nrm2, 7, x, -1, &result);
  SINGLE(nrm2, 0, x, 1, &result);
  SINGLE(dot, -1, x, 1, y, 1, &result);
  SINGLE(dot, 7, x, 0, y, 1, &result);
  SINGLE(dot, 7, x, 1, y, 1, z);
  SINGLE(axpy, -1, &two, x, 1, z, 1);
  SINGLE(axpy, 7, &two, x, 0, z, 1);
  SINGLE(scal, 7, &two, z, -1);
  SINGLE(scal, 7, &two, z, 0);
  WITH(float, cublasSaxpy(nullptr, 7, &two, x, 1, z, 1));
}

void matrices_and_vectors() {
  cublasCreate(&h);
  BOTH(gemv, N, 3, 4, &two, x, 5, y, 2, &three, z, -1);
  BOTH(ger, 3, 4, &two, x, 1, y, 2, z, 5);
  BOTH(gemvBatched, T, 2, 3, &two, xs, 2, ys, 1, &three, zs, 1, 2);
  BOTH(gemvStridedBatched, N, 2, 3, &two, x, 2, 6, y, 1, 0, &three, z, 1, 4, 3);
  SINGLE(gemv, T, 3, 4, &two, x, 3, y, 1, &zero, z, 1);
  SINGLE(gemv, N, 3, 0, &two, x, 3, y, 1, &three, z, 1);
  SINGLE(gemv, N, -3, 4, &two, x, 3, y, 1, &zero, z, 1);
  SINGLE(gemv, N, 3, 4, &two, x, 2, y, 1, &zero, z, 1);
  SINGLE(gemv, N, 3, 4, &two, x, 3, y, 0, &zero, z, 1);
  SINGLE(ger, 3, 4, &two, x, 1, y, 2, z, 2);
}

void products() {
  cublasCreate(&h);
  BOTH(gemm, N, N, 2, 3, 4, &two, x, 3, y, 5, &three, z, 4);
  BOTH(gemmBatched, N, T, 2, 2, 3, &two, xs, 2, ys, 2, &three, zs, 3, 2);
  BOTH(gemmStridedBatched, T, N, 2, 2, 3, &two, x, 3, 6, y, 3, 0, &three, z, 2, 5, 3);
  BOTH(syrk, CUBLAS_FILL_MODE_LOWER, T, 3, 4, &two, x, 4, &three, z, 4);
  BOTH(geam, T, N, 3, 4, &two, x, 4, &three, y, 3, z, 4);
  BOTH(dgmm, CUBLAS_SIDE_RIGHT, 3, 4, x, 3, y, 2, z, 4);
  SINGLE(syrk, CUBLAS_FILL_MODE_UPPER, N, 3, 4, &two, x, 3, &zero, z, 3);
  SINGLE(geam, T, N, 3, 4, &two, x, 4, &zero, nullptr, 3, z, 3);
  SINGLE(geam, T, N, 3, 3, &two, z, 3, &zero, y, 3, z, 3);
  SINGLE(dgmm, CUBLAS_SIDE_LEFT, 3, 4, x, 3, y, -1, z, 3);
  SINGLE(gemm, T, T, 2, 3, 4, &two, x, 4, y, 3, &zero, z, 2);
  SINGLE(gemm, N, N, 2, 3, 0, &two, x, 2, y, 1, &three, z, 2);
  SINGLE(gemm, N, N, 0, 3, 4, &two, x, 1, y, 4, &three, z, 1);
  SINGLE(gemm, N, N, 2, 3, -4, &two, x, 2, y, 4, &three, z, 2);
  SINGLE(gemm, N, N, 2, 3, 4, &two, x, 1, y, 4, &three, z, 2);
  SINGLE(gemm, N, N, 2, 3, 4, &two, x, 2, y, 3, &three, z, 2);
  SINGLE(gemm, N, N, 2, 3, 4, &two, x, 2, y, 4, &three, z, 1);
  SINGLE(gemm, cublasOperation_t(9), N, 2, 3, 4, &two, x, 4, y, 4, &three, z, 2);
  SINGLE(gemm, N, N, 2, 3, 4, nullptr, x, 2, y, 4, &three, z, 2);
  SINGLE(gemmStridedBatched, N, N, 2, 2, 2, &two, x, 2, 4, y, 2, 4, &three, z, 2, 4, -1);
}

#define HALVES_TO_FLOAT __half, float
#define BFLOATS __nv_bfloat16, __nv_bfloat16, float
#define BYTES signed char, int

void mixed_types() {
  constexpr auto f16 = CUDA_R_16F;
  constexpr auto bf16 = CUDA_R_16BF;
  constexpr auto f32 = CUDA_R_32F;
  constexpr auto in_float = CUBLAS_COMPUTE_32F;
  constexpr auto any = CUBLAS_GEMM_DEFAULT;
  cublasCreate(&h);
  WITH(__half, cublasHgemm(h, N, N, 2, 3, 4, &two, x, 2, y, 4, &three, z, 2));
  WITH(__half, cublasHgemmBatched(h, N, N, 2, 2, 2, &two, xs, 2, ys, 2, &zero, zs, 2, 2));
  WITH(__half,
       cublasHgemmStridedBatched(h, N, N, 2, 2, 2, &two, x, 2, 4, y, 2, 4, &zero, z, 2, 4, 2));
  WITH(HALVES_TO_FLOAT,
       cublasSgemmEx(h, N, N, 2, 3, 4, &two, x, f16, 2, y, f16, 4, &three, z, f32, 2));
  WITH(HALVES_TO_FLOAT, cublasGemmEx(h, N, T, 2, 3, 4, &two, x, f16, 2, y, f16, 3, &three, z, f32,
                                     2, in_float, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  WITH(BFLOATS, cublasGemmEx(h, N, N, 2, 3, 4, &two, x, bf16, 2, y, bf16, 4, &three, z, bf16, 2,
                             in_float, any));
  WITH(float, cublasGemmEx(h, N, N, 2, 3, 4, &two, x, f32, 2, y, f32, 4, &three, z, f32, 2,
                           CUBLAS_COMPUTE_32F_FAST_TF32, any));
  WITH(float,
       cublasGemmEx(h, N, N, 2, 3, 4, &two, x, f32, 2, y, f32, 4, &three, z, f32, 2, f32, any));
  WITH(BYTES, cublasGemmEx(h, T, N, 4, 4, 4, &two, x, CUDA_R_8I, 4, y, CUDA_R_8I, 4, &three, z,
                           CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, any));
  WITH(float, cublasGemmEx(h, N, N, 2, 3, 4, &two, x, f16, 2, y, f32, 4, &three, z, f32, 2,
                           in_float, any));
  WITH(float, cublasGemmEx(h, N, N, 2, 3, 4, &two, x, f32, 2, y, f32, 4, &three, z, f32, 2,
                           CUBLAS_COMPUTE_16F, any));
  WITH(float, cublasGemmBatchedEx(h, N, N, 2, 2, 2, &two, (void**)xs, f32, 2, (void**)ys, f32, 2,
                                  &zero, (void**)zs, f32, 2, 2, in_float, any));
  WITH(HALVES_TO_FLOAT, cublasGemmStridedBatchedEx(h, N, N, 2, 2, 2, &two, x, f16, 2, 4, y, f16, 2,
                                                   4, &zero, z, f32, 2, 4, 2, in_float, any));
}

// With a beta of zero, what the result held is not read.
void over_nans() {
  cublasCreate(&h);
  const Operands<float> o;
  float* nans = uploaded(std::vector<float>(4, NAN));
  cublasSgemm(h, N, N, 2, 2, 2, &o.two, o.x, 2, o.y, 2, &o.zero, nans, 2);
  show_values("a product over NaNs", downloaded(nans, 4));
}

int main() {
  return run_apart(
      {handles, copies, vectors, matrices_and_vectors, products, mixed_types, over_nans});
}

// cuBLAS, for real numbers. A call is worked out on the host, and checked as a kernel is.
#pragma once

#include "cublas_types.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"

#define CUBLAS_API_H_  // programs test for this

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* memory, size_t bytes);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define SIMULATOR_BLAS_COPIES(Verb, kind)                                                         \
  SIMULATOR_INLINE cublasStatus_t cublas##Verb##Vector(int n, int bytes, const void* x, int incx, \
                                                       void* y, int incy) {                       \
    return simulator::blas::transfer(1, n, bytes, x, incx, y, incy, kind, nullptr);               \
  }                                                                                               \
  SIMULATOR_INLINE cublasStatus_t cublas##Verb##VectorAsync(                                      \
      int n, int bytes, const void* x, int incx, void* y, int incy, cudaStream_t stream) {        \
    return simulator::blas::transfer(1, n, bytes, x, incx, y, incy, kind, &stream);               \
  }                                                                                               \
  SIMULATOR_INLINE cublasStatus_t cublas##Verb##Matrix(int m, int n, int bytes, const void* a,    \
                                                       int lda, void* b, int ldb) {               \
    return simulator::blas::transfer(m, n, bytes, a, lda, b, ldb, kind, nullptr);                 \
  }                                                                                               \
  SIMULATOR_INLINE cublasStatus_t cublas##Verb##MatrixAsync(                                      \
      int m, int n, int bytes, const void* a, int lda, void* b, int ldb, cudaStream_t stream) {   \
    return simulator::blas::transfer(m, n, bytes, a, lda, b, ldb, kind, &stream);                 \
  }
SIMULATOR_BLAS_COPIES(Set, cudaMemcpyHostToDevice)
SIMULATOR_BLAS_COPIES(Get, cudaMemcpyDeviceToHost)

// Begins a function whose first parameter is the handle, and a call of one of the routines.
#define SIMULATOR_BLAS(name, ...) \
  SIMULATOR_INLINE cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__)
#define SIMULATOR_ROUTINE(routine, ...) simulator::blas::routine({__func__, handle}, __VA_ARGS__)

#define SIMULATOR_BLAS_REDUCTION(name, T, type, Result, kind)                              \
  SIMULATOR_BLAS(name, int n, const T* x, int incx, Result* result) {                      \
    return SIMULATOR_ROUTINE(reduce, simulator::blas::Reduction::kind, n, {x, type, incx}, \
                             result);                                                      \
  }

#define SIMULATOR_BLAS_VECTORS(S, s, T, type)                                              \
  SIMULATOR_BLAS_REDUCTION(I##s##amax, T, type, int, largest)                              \
  SIMULATOR_BLAS_REDUCTION(I##s##amin, T, type, int, smallest)                             \
  SIMULATOR_BLAS_REDUCTION(S##asum, T, type, T, absolute_sum)                              \
  SIMULATOR_BLAS_REDUCTION(S##nrm2, T, type, T, norm)                                      \
  SIMULATOR_BLAS(S##dot, int n, const T* x, int incx, const T* y, int incy, T* result) {   \
    return SIMULATOR_ROUTINE(dot, n, {x, type, incx}, {y, type, incy}, result);            \
  }                                                                                        \
  SIMULATOR_BLAS(S##axpy, int n, const T* alpha, const T* x, int incx, T* y, int incy) {   \
    return SIMULATOR_ROUTINE(axpy, n, alpha, {x, type, incx}, {y, type, incy});            \
  }                                                                                        \
  SIMULATOR_BLAS(S##scal, int n, const T* alpha, T* x, int incx) {                         \
    return SIMULATOR_ROUTINE(scal, n, alpha, {x, type, incx});                             \
  }                                                                                        \
  SIMULATOR_BLAS(S##copy, int n, const T* x, int incx, T* y, int incy) {                   \
    return SIMULATOR_ROUTINE(copy, n, {x, type, incx}, {y, type, incy});                   \
  }                                                                                        \
  SIMULATOR_BLAS(S##swap, int n, T* x, int incx, T* y, int incy) {                         \
    return SIMULATOR_ROUTINE(swap, n, {x, type, incx}, {y, type, incy});                   \
  }                                                                                        \
  SIMULATOR_BLAS(S##rot, int n, T* x, int incx, T* y, int incy, const T* c, const T* s_) { \
    return SIMULATOR_ROUTINE(rot, n, {x, type, incx}, {y, type, incy}, c, s_);             \
  }
SIMULATOR_BLAS_VECTORS(S, s, float, CUDA_R_32F)
SIMULATOR_BLAS_VECTORS(D, d, double, CUDA_R_64F)

#define SIMULATOR_BLAS_MATRICES(S, T, type)                                                        \
  SIMULATOR_BLAS(S##gemv, cublasOperation_t trans, int m, int n, const T* alpha, const T* a,       \
                 int lda, const T* x, int incx, const T* beta, T* y, int incy) {                   \
    return SIMULATOR_ROUTINE(gemv, trans, m, n, alpha, {a, type, lda}, {x, type, incx}, beta,      \
                             {y, type, incy});                                                     \
  }                                                                                                \
  SIMULATOR_BLAS(S##gemvBatched, cublasOperation_t trans, int m, int n, const T* alpha,            \
                 const T* const* a, int lda, const T* const* x, int incx, const T* beta,           \
                 T* const* y, int incy, int count) {                                               \
    return SIMULATOR_ROUTINE(gemv, trans, m, n, alpha, {a, type, lda, 0, true},                    \
                             {x, type, incx, 0, true}, beta, {y, type, incy, 0, true}, count);     \
  }                                                                                                \
  SIMULATOR_BLAS(S##gemvStridedBatched, cublasOperation_t trans, int m, int n, const T* alpha,     \
                 const T* a, int lda, long long stride_a, const T* x, int incx,                    \
                 long long stride_x, const T* beta, T* y, int incy, long long stride_y,            \
                 int count) {                                                                      \
    return SIMULATOR_ROUTINE(gemv, trans, m, n, alpha, {a, type, lda, stride_a},                   \
                             {x, type, incx, stride_x}, beta, {y, type, incy, stride_y}, count);   \
  }                                                                                                \
  SIMULATOR_BLAS(S##ger, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, \
                 T* a, int lda) {                                                                  \
    return SIMULATOR_ROUTINE(ger, m, n, alpha, {x, type, incx}, {y, type, incy}, {a, type, lda});  \
  }                                                                                                \
  SIMULATOR_BLAS(S##syrk, cublasFillMode_t fill, cublasOperation_t trans, int n, int k,            \
                 const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc) {              \
    return SIMULATOR_ROUTINE(syrk, fill, trans, n, k, alpha, {a, type, lda}, beta,                 \
                             {c, type, ldc});                                                      \
  }                                                                                                \
  SIMULATOR_BLAS(S##geam, cublasOperation_t transa, cublasOperation_t transb, int m, int n,        \
                 const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c,    \
                 int ldc) {                                                                        \
    return SIMULATOR_ROUTINE(geam, transa, transb, m, n, alpha, {a, type, lda}, beta,              \
                             {b, type, ldb}, {c, type, ldc});                                      \
  }                                                                                                \
  SIMULATOR_BLAS(S##dgmm, cublasSideMode_t side, int m, int n, const T* a, int lda, const T* x,    \
                 int incx, T* c, int ldc) {                                                        \
    return SIMULATOR_ROUTINE(dgmm, side, m, n, {a, type, lda}, {x, type, incx}, {c, type, ldc});   \
  }
SIMULATOR_BLAS_MATRICES(S, float, CUDA_R_32F)
SIMULATOR_BLAS_MATRICES(D, double, CUDA_R_64F)

// Every product of matrices begins with the same five parameters.
#define SIMULATOR_GEMM(name, ...)                                                               \
  SIMULATOR_BLAS(name, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k, \
                 __VA_ARGS__)
#define SIMULATOR_PRODUCT(...) SIMULATOR_ROUTINE(gemm, transa, transb, m, n, k, __VA_ARGS__)

#define SIMULATOR_BLAS_PRODUCTS(S, T, type)                                                        \
  SIMULATOR_GEMM(S##gemm, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, \
                 T* c, int ldc) {                                                                  \
    return SIMULATOR_PRODUCT(alpha, {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc}, type);   \
  }                                                                                                \
  SIMULATOR_GEMM(S##gemmBatched, const T* alpha, const T* const* a, int lda, const T* const* b,    \
                 int ldb, const T* beta, T* const* c, int ldc, int count) {                        \
    return SIMULATOR_PRODUCT(alpha, {a, type, lda, 0, true}, {b, type, ldb, 0, true}, beta,        \
                             {c, type, ldc, 0, true}, type, count);                                \
  }                                                                                                \
  SIMULATOR_GEMM(S##gemmStridedBatched, const T* alpha, const T* a, int lda, long long stride_a,   \
                 const T* b, int ldb, long long stride_b, const T* beta, T* c, int ldc,            \
                 long long stride_c, int count) {                                                  \
    return SIMULATOR_PRODUCT(alpha, {a, type, lda, stride_a}, {b, type, ldb, stride_b}, beta,      \
                             {c, type, ldc, stride_c}, type, count);                               \
  }
SIMULATOR_BLAS_PRODUCTS(H, __half, CUDA_R_16F)
SIMULATOR_BLAS_PRODUCTS(S, float, CUDA_R_32F)
SIMULATOR_BLAS_PRODUCTS(D, double, CUDA_R_64F)
// NOLINTEND(bugprone-macro-parentheses)

SIMULATOR_GEMM(SgemmEx, const float* alpha, const void* a, cudaDataType a_type, int lda,
               const void* b, cudaDataType b_type, int ldb, const float* beta, void* c,
               cudaDataType c_type, int ldc) {
  return SIMULATOR_PRODUCT(alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc},
                           CUBLAS_COMPUTE_32F);
}

SIMULATOR_GEMM(GemmEx, const void* alpha, const void* a, cudaDataType a_type, int lda,
               const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
               cudaDataType c_type, int ldc, simulator::blas::Compute compute, cublasGemmAlgo_t) {
  return SIMULATOR_PRODUCT(alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc},
                           compute);
}

SIMULATOR_GEMM(GemmBatchedEx, const void* alpha, const void* const* a, cudaDataType a_type, int lda,
               const void* const* b, cudaDataType b_type, int ldb, const void* beta, void* const* c,
               cudaDataType c_type, int ldc, int count, simulator::blas::Compute compute,
               cublasGemmAlgo_t) {
  return SIMULATOR_PRODUCT(alpha, {a, a_type, lda, 0, true}, {b, b_type, ldb, 0, true}, beta,
                           {c, c_type, ldc, 0, true}, compute, count);
}

SIMULATOR_GEMM(GemmStridedBatchedEx, const void* alpha, const void* a, cudaDataType a_type, int lda,
               long long stride_a, const void* b, cudaDataType b_type, int ldb, long long stride_b,
               const void* beta, void* c, cudaDataType c_type, int ldc, long long stride_c,
               int count, simulator::blas::Compute compute, cublasGemmAlgo_t) {
  return SIMULATOR_PRODUCT(alpha, {a, a_type, lda, stride_a}, {b, b_type, ldb, stride_b}, beta,
                           {c, c_type, ldc, stride_c}, compute, count);
}

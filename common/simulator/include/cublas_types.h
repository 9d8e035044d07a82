// cuBLAS's types and constants, and the few routines in libraries/blas.cpp that serve all its
// calls.
#pragma once

#include "cuda_runtime.h"
#include "library_types.h"

#define CUBLAS_VERSION 120000

// clang-format off
#define SIMULATOR_BLAS_STATUSES(X)                                                               \
  X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                         \
  X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")                         \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                             \
  X(CUBLAS_STATUS_INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function") \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
  X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")                     \
  X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")              \
  X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                            \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported")             \
  X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")
enum cublasStatus_t { SIMULATOR_BLAS_STATUSES(SIMULATOR_ENUMERATOR) };

enum cublasOperation_t : int { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasFillMode_t : int { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER };
enum cublasSideMode_t : int { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t : int { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasGemmAlgo_t : int {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
};
enum cublasMath_t : int {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
};
enum cublasComputeType_t : int {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
};
// clang-format on

using cublasHandle_t = struct cublasContext*;
using cublasDataType_t = cudaDataType;

namespace simulator::blas {

struct Call {
  const char* name;
  cublasHandle_t handle;
};

// A vector or a matrix as a call gives it, or a batch of them.
struct Array {
  Array(const void* start, cudaDataType type, int step, long long stride = 0, bool is_list = false)
      : start(start), type(type), step(step), stride(stride), is_list(is_list) {}
  const void* start;
  cudaDataType type;
  int step;          // the increment, or the leading dimension
  long long stride;  // from one of a batch to the next
  bool is_list;      // `start` is an array of pointers, one for each of a batch
};

// The precision of a product. GemmEx also takes the type of an element for it.
struct Compute {
  Compute(cublasComputeType_t type) : type(type) {}
  Compute(cudaDataType element);
  cublasComputeType_t type;
};

enum class Reduction { largest, smallest, absolute_sum, norm };

using Status = cublasStatus_t;
using Operation = cublasOperation_t;
Status reduce(Call call, Reduction kind, int n, Array x, void* result);
Status dot(Call call, int n, Array x, Array y, void* result);
Status axpy(Call call, int n, const void* alpha, Array x, Array y);
Status scal(Call call, int n, const void* alpha, Array x);
Status copy(Call call, int n, Array x, Array y);
Status swap(Call call, int n, Array x, Array y);
Status rot(Call call, int n, Array x, Array y, const void* cosine, const void* sine);
Status gemv(Call call, Operation of_a, int m, int n, const void* alpha, Array a, Array x,
            const void* beta, Array y, int batches = 1);
Status ger(Call call, int m, int n, const void* alpha, Array x, Array y, Array a);
Status gemm(Call call, Operation of_a, Operation of_b, int m, int n, int k, const void* alpha,
            Array a, Array b, const void* beta, Array c, Compute compute, int batches = 1);
Status syrk(Call call, cublasFillMode_t fill, Operation of_a, int n, int k, const void* alpha,
            Array a, const void* beta, Array c);
Status geam(Call call, Operation of_a, Operation of_b, int m, int n, const void* alpha, Array a,
            const void* beta, Array b, Array c);
Status dgmm(Call call, cublasSideMode_t side, int m, int n, Array a, Array x, Array c);

// `columns` columns of `rows` elements. With no stream, the copy waits.
SIMULATOR_INLINE Status transfer(int rows, int columns, size_t bytes, const void* from,
                                 int from_step, void* to, int to_step, cudaMemcpyKind kind,
                                 const cudaStream_t* stream) {
  if (rows < 0 || columns < 0 || int(bytes) <= 0 || from_step <= 0 || to_step <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const size_t to_pitch = to_step * bytes;
  const size_t from_pitch = from_step * bytes;
  const cudaError_t error =
      stream == nullptr
          ? cudaMemcpy2D(to, to_pitch, from, from_pitch, rows * bytes, columns, kind)
          : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, rows * bytes, columns, kind, *stream);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace simulator::blas

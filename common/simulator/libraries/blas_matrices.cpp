// cuBLAS's routines for matrices. Sums are made in double precision, and rounded once.
#include <algorithm>
#include <cmath>

#include "../runtime/words.h"
#include "blas_call.h"
#include "small_floats.h"

namespace simulator::blas {
namespace {

// An argument as it is stored, and whether the call turns it.
struct Factor {
  Operand operand;
  bool transposed;

  Numbers load(BlasCall& call, int batch = 0) const {
    const Numbers stored = call.load(call.of_batch(operand, batch));
    return transposed ? stored.transposed() : stored;
  }
};

// The sizes are those after the operation.
Factor factor_of(BlasCall& call, const char* name, Array array, Operation operation, int rows,
                 int columns) {
  if (call.transposes(operation)) return {call.matrix(name, array, columns, rows), true};
  return {call.matrix(name, array, rows, columns), false};
}

// A few columns of a serve every column of b while they are in the cache.
[[gnu::optimize("O3")]] Numbers product_of(const Numbers& a, const Numbers& b) {
  constexpr size_t strip = 32;
  Numbers c(a.rows, b.columns);
  for (size_t first = 0; first < a.columns && a.rows > 0; first += strip) {
    for (size_t j = 0; j < b.columns; ++j) {
      double* __restrict sums = c.all.data() + j * c.rows;
      for (size_t k = first; k < std::min(first + strip, a.columns); ++k) {
        const double* column = a.all.data() + k * a.rows;
        const double factor = b.all[j * b.rows + k];
        for (size_t i = 0, rows = a.rows; i < rows; ++i) sums[i] += column[i] * factor;
      }
    }
  }
  return c;
}

// out = alpha * product + beta * out. A term whose factor is 0 is not read.
void update(BlasCall& call, const Operand& out, double alpha, double beta, auto product) {
  Numbers sum = alpha == 0 ? Numbers(out.rows, out.columns) : product();
  for (double& value : sum.all) value *= alpha;
  if (beta != 0) {
    const Numbers old = call.load(out);
    for (size_t i = 0; i < sum.all.size(); ++i) sum.all[i] += beta * old.all[i];
  }
  call.store(out, sum);
}

// Parts of one matrix may lie in among each other, so only the starts are compared.
void expect_apart(BlasCall& call, const Operand& out, const Factor& in, int batch) {
  if (in.operand.rows == 0 || in.operand.columns == 0) return;
  if (call.of_batch(out, batch).array.start != call.of_batch(in.operand, batch).array.start) return;
  call.stop(text("writes ", out.name, " over ", in.operand.name, ", which it is still reading"),
            "a product cannot be made in place. Give the result an array of its own.");
}

// The type of alpha and beta.
cudaDataType type_of_factors(cublasComputeType_t compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

bool types_go_together(cudaDataType factors, cudaDataType in, cudaDataType out) {
  if (factors == CUDA_R_32I) return in == CUDA_R_8I && out == CUDA_R_32I;
  if (factors != CUDA_R_32F) return in == factors && out == factors;
  if (in == CUDA_R_64F || in == CUDA_R_32I) return false;
  return out == CUDA_R_32F || (out == in && in != CUDA_R_8I);
}

// The bits of fraction that tensor cores keep of a float, where the program allows them. Else 0.
int bits_kept(cublasComputeType_t compute, cublasMath_t mode) {
  if (compute == CUBLAS_COMPUTE_32F_FAST_16BF) return bfloat16_format.fraction_bits;
  const bool allowed = mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH;
  const bool fast =
      compute >= CUBLAS_COMPUTE_32F_FAST_16F || (compute == CUBLAS_COMPUTE_32F && allowed);
  return fast ? half_format.fraction_bits : 0;
}

Numbers shortened(Numbers numbers, int bits) {
  if (bits == 0) return numbers;
  for (double& value : numbers.all) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    value = std::ldexp(std::rint(std::ldexp(fraction, bits + 1)), exponent - bits - 1);
  }
  return numbers;
}

}  // namespace

Compute::Compute(cudaDataType element) {
  switch (element) {
    case CUDA_R_16F: type = CUBLAS_COMPUTE_16F; break;
    case CUDA_R_64F: type = CUBLAS_COMPUTE_64F; break;
    case CUDA_R_32I: type = CUBLAS_COMPUTE_32I; break;
    default: type = CUBLAS_COMPUTE_32F;
  }
}

Status gemv(Call from, Operation of_a, int m, int n, const void* alpha, Array a, Array x,
            const void* beta, Array y, int batches) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect_sizes({m, n, batches});
    const Factor matrix{call.matrix("A", a, m, n), call.transposes(of_a)};
    const Factor in{call.vector_of_a_product("x", x, matrix.transposed ? m : n), false};
    const Operand out = call.vector_of_a_product("y", y, matrix.transposed ? n : m);
    if (m == 0 || n == 0) return;
    const double scale = call.load_factor("alpha", alpha, a.type);
    const double kept = call.load_factor("beta", beta, a.type);
    for (int batch = 0; batch < batches; ++batch) {
      update(call, call.of_batch(out, batch), scale, kept, [&] {
        const Numbers left = matrix.load(call, batch);
        expect_apart(call, out, in, batch);
        return product_of(left, in.load(call, batch));
      });
    }
  });
}

Status ger(Call from, int m, int n, const void* alpha, Array x, Array y, Array a) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect_sizes({m, n});
    const Operand column = call.vector_of_a_product("x", x, m);
    const Operand row = call.vector_of_a_product("y", y, n);
    update(call, call.matrix("A", a, m, n), call.load_factor("alpha", alpha, a.type), 1, [&] {
      const Numbers left = call.load(column);
      return product_of(left, call.load(row).transposed());
    });
  });
}

Status gemm(Call from, Operation of_a, Operation of_b, int m, int n, int k, const void* alpha,
            Array a, Array b, const void* beta, Array c, Compute compute, int batches) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const cudaDataType factors = type_of_factors(compute.type);
    call.expect_sizes({m, n, k, batches});
    const Factor left = factor_of(call, "A", a, of_a, m, k);
    const Factor right = factor_of(call, "B", b, of_b, k, n);
    const Operand out = call.matrix("C", c, m, n);
    call.expect(a.type == b.type && types_go_together(factors, a.type, c.type),
                "the types of A, B and C do not go with each other, or with the compute type",
                CUBLAS_STATUS_NOT_SUPPORTED);
    if (m == 0 || n == 0) return;
    const double scale = call.load_factor("alpha", alpha, factors);
    const double kept = call.load_factor("beta", beta, factors);
    const int bits = a.type == CUDA_R_32F ? bits_kept(compute.type, call.math_mode()) : 0;
    call.add_arithmetic(2.0 * m * n * k * batches, bits > 0 ? 2 : bytes_of(a.type));
    for (int batch = 0; batch < batches; ++batch) {
      update(call, call.of_batch(out, batch), scale, kept, [&] {
        const Numbers first = shortened(left.load(call, batch), bits);
        expect_apart(call, out, left, batch);
        expect_apart(call, out, right, batch);
        return product_of(first, shortened(right.load(call, batch), bits));
      });
    }
  });
}

Status syrk(Call from, cublasFillMode_t fill, Operation of_a, int n, int k, const void* alpha,
            Array a, const void* beta, Array c) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect_sizes({n, k});
    call.expect(unsigned(fill) <= CUBLAS_FILL_MODE_UPPER, "there is no such fill mode");
    const Factor in = factor_of(call, "A", a, of_a, n, k);
    Operand out = call.matrix("C", c, n, n);
    out.part = fill == CUBLAS_FILL_MODE_LOWER ? Part::lower : Part::upper;
    const double scale = call.load_factor("alpha", alpha, a.type);
    call.add_arithmetic(1.0 * n * n * k, bytes_of(a.type));
    update(call, out, scale, call.load_factor("beta", beta, a.type), [&] {
      const Numbers numbers = in.load(call);
      return product_of(numbers, numbers.transposed());
    });
  });
}

Status geam(Call from, Operation of_a, Operation of_b, int m, int n, const void* alpha, Array a,
            const void* beta, Array b, Array c) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect_sizes({m, n});
    const Operand out = call.matrix("C", c, m, n);
    const std::pair<Factor, double> terms[] = {
        {factor_of(call, "A", a, of_a, m, n), call.load_factor("alpha", alpha, a.type)},
        {factor_of(call, "B", b, of_b, m, n), call.load_factor("beta", beta, a.type)}};
    Numbers sum(m, n);
    for (const auto& [term, scale] : terms) {
      const Array& array = term.operand.array;
      call.expect(array.start != c.start || (!term.transposed && array.step == c.step),
                  "a matrix cannot be transposed, or change its leading dimension, in place");
      if (scale == 0) continue;
      const Numbers numbers = term.load(call);
      for (size_t i = 0; i < sum.all.size(); ++i) sum.all[i] += scale * numbers.all[i];
    }
    call.store(out, sum);
  });
}

Status dgmm(Call from, cublasSideMode_t side, int m, int n, Array a, Array x, Array c) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect_sizes({m, n});
    call.expect(unsigned(side) <= CUBLAS_SIDE_RIGHT, "there is no such side");
    const bool by_row = side == CUBLAS_SIDE_LEFT;
    const Operand out = call.matrix("C", c, m, n);
    Numbers numbers = call.load(call.matrix("A", a, m, n));
    const Numbers diagonal = call.load(BlasCall::vector("x", x, by_row ? m : n));
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) numbers.at(i, j) *= diagonal.all[by_row ? i : j];
    }
    call.store(out, numbers);
  });
}

}  // namespace simulator::blas

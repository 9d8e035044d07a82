// What cuBLAS's routines share: a handle's settings, and the way from an argument to numbers in
// double precision and back.
#pragma once

#include <vector>

#include "cublas_types.h"
#include "library_call.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace simulator::blas {

// A matrix in the host's memory, column after column with no gaps. A vector has one column.
struct Numbers {
  Numbers(size_t rows, size_t columns) : rows(rows), columns(columns), all(rows * columns) {}
  double& at(size_t row, size_t column) { return all[column * rows + row]; }
  double at(size_t row, size_t column) const { return all[column * rows + row]; }
  Numbers transposed() const;

  size_t rows;
  size_t columns;
  std::vector<double> all;
};

enum class Part { whole, lower, upper };

// An argument, with the shape that the call gives it.
struct Operand {
  const char* name;
  Array array;
  int rows;
  int columns;
  bool is_vector;
  Part part = Part::whole;
};

size_t bytes_of(cudaDataType type);

class BlasCall : public LibraryCall {
 public:
  BlasCall(Call call, Code caller);

  // Runs `work` if the handle is good.
  Status run(const std::function<void()>& work);

  // These end the call with CUBLAS_STATUS_INVALID_VALUE, or with the status that they are given.
  void expect(bool good, const std::string& otherwise, Status status = CUBLAS_STATUS_INVALID_VALUE);
  void expect_sizes(std::initializer_list<int> sizes);
  bool transposes(Operation operation);
  Operand matrix(const char* name, Array array, int rows, int columns);
  Operand vector_of_a_product(const char* name, Array array, int n);

  static Operand vector(const char* name, Array array, int n) { return {name, array, n, 1, true}; }
  Operand of_batch(Operand batch, int number);

  Numbers load(const Operand& operand);
  void store(const Operand& operand, const Numbers& numbers);

  // One number, which lies where the handle's pointer mode says.
  double load_factor(const char* name, const void* pointer, cudaDataType type);
  void store_result(void* pointer, cudaDataType type, double value);

  cublasMath_t math_mode() const { return handle_->math_mode; }

 private:
  template <class Visit>
  void for_each_run(const Operand& operand, bool writes, Visit visit);

  cublasHandle_t handle_;
  Status status_ = CUBLAS_STATUS_SUCCESS;
};

}  // namespace simulator::blas

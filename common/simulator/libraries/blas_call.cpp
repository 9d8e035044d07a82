#include "blas_call.h"

#include <cstring>
#include <set>

#include "../runtime/regions.h"
#include "../runtime/words.h"
#include "small_floats.h"

namespace simulator::blas {
namespace {

std::set<cublasHandle_t>& handles() {
  static auto& all = lasting<std::set<cublasHandle_t>>();
  return all;
}

bool exists(cublasHandle_t handle) {
  const auto guard = lock_device();
  return handles().contains(handle);
}

template <class T>
T& as(const std::byte* address) {
  return *reinterpret_cast<T*>(const_cast<std::byte*>(address));
}

double number_at(const std::byte* address, cudaDataType type) {
  switch (type) {
    case CUDA_R_32F: return as<float>(address);
    case CUDA_R_64F: return as<double>(address);
    case CUDA_R_16F: return small_float_value(half_format, as<uint16_t>(address));
    case CUDA_R_16BF: return small_float_value(bfloat16_format, as<uint16_t>(address));
    case CUDA_R_8I: return as<int8_t>(address);
    default: return as<int>(address);
  }
}

// No call has a result of 8 bits.
void put_number(const std::byte* address, cudaDataType type, double value) {
  switch (type) {
    case CUDA_R_32F: as<float>(address) = float(value); break;
    case CUDA_R_64F: as<double>(address) = value; break;
    case CUDA_R_16F: as<uint16_t>(address) = small_float_bits(half_format, value); break;
    case CUDA_R_16BF: as<uint16_t>(address) = small_float_bits(bfloat16_format, value); break;
    default: as<int>(address) = int(int64_t(value));
  }
}

// All the memory of an operand. A vector's elements are its rows, and a matrix's columns.
Span span_of(const Operand& operand, bool writes) {
  const auto* start = static_cast<const std::byte*>(operand.array.start);
  const size_t bytes = bytes_of(operand.array.type);
  const size_t pitch = bytes * std::abs(operand.array.step);
  if (!operand.is_vector)
    return {start, bytes * operand.rows, writes, size_t(operand.columns), pitch};
  if (pitch > bytes) return {start, bytes, writes, size_t(operand.rows), pitch};
  const size_t width = pitch == 0 ? bytes : bytes * operand.rows;
  return {start, width, writes, 1, width};
}

std::string sizes_of(const Operand& operand) {
  if (operand.is_vector) {
    return text("the call takes ", operand.name, " to have ", operand.rows, " elements, ",
                operand.array.step, " apart. Check that against the allocation.");
  }
  return text("the call takes ", operand.name, " to have ", operand.columns, " columns of ",
              operand.rows, " elements, which begin ", operand.array.step,
              " apart. cuBLAS stores a matrix column after column.");
}

Status change(const char* name, cublasHandle_t handle, Code caller, auto work) {
  return BlasCall({name, handle}, caller).run(work);
}

}  // namespace

size_t bytes_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_64F: return 8;
    default: return 4;
  }
}

Numbers Numbers::transposed() const {
  Numbers turned(columns, rows);
  for (size_t j = 0; j < columns; ++j) {
    for (size_t i = 0; i < rows; ++i) turned.at(j, i) = at(i, j);
  }
  return turned;
}

BlasCall::BlasCall(Call call, Code caller)
    : LibraryCall(call.name, caller, exists(call.handle) ? call.handle->stream : nullptr),
      handle_(call.handle) {}

// A fault of memory is a kernel's, so the call itself succeeds, as on a card.
Status BlasCall::run(const std::function<void()>& work) {
  LibraryCall::attempt([&] {
    expect(exists(handle_), "its handle is not from cublasCreate, or has been destroyed",
           CUBLAS_STATUS_NOT_INITIALIZED);
    work();
  });
  return status_;
}

void BlasCall::expect(bool good, const std::string& otherwise, Status status) {
  if (good) return;
  status_ = status;
  stop(text("does nothing: ", otherwise));
}

void BlasCall::expect_sizes(std::initializer_list<int> sizes) {
  expect(std::min(sizes) >= 0, "a size is negative");
}

bool BlasCall::transposes(Operation operation) {
  expect(unsigned(operation) <= CUBLAS_OP_C, "an operation is not CUBLAS_OP_N or CUBLAS_OP_T");
  return operation != CUBLAS_OP_N;
}

Operand BlasCall::matrix(const char* name, Array array, int rows, int columns) {
  if (array.step < std::max(rows, 1)) {
    expect(false,
           text("the leading dimension of ", name, " is ", array.step, ", and its columns have ",
                rows, " elements. cuBLAS stores a matrix column after column"));
  }
  return {name, array, rows, columns, false};
}

Operand BlasCall::vector_of_a_product(const char* name, Array array, int n) {
  expect(array.step != 0, text("the increment of ", name, " is 0"));
  return vector(name, array, n);
}

Operand BlasCall::of_batch(Operand batch, int number) {
  const auto* start = static_cast<const std::byte*>(batch.array.start);
  if (batch.array.is_list) {
    const std::string name = text("the array of pointers to ", batch.name);
    const std::byte* entry = start + number * sizeof(void*);
    use(name.c_str(), {entry, sizeof(void*), false, 1, sizeof(void*)}, sizeof(void*));
    reads(name.c_str(), entry, sizeof(void*));
    batch.array.start = as<const void*>(entry);
  } else {
    batch.array.start = start + number * batch.array.stride * int(bytes_of(batch.array.type));
  }
  return batch;
}

// Calls visit(address, index among the numbers, count) for elements that lie side by side.
template <class Visit>
void BlasCall::for_each_run(const Operand& operand, bool writes, Visit visit) {
  if (operand.rows == 0 || operand.columns == 0) return;
  const Span span = span_of(operand, writes);
  const size_t bytes = bytes_of(operand.array.type);
  const size_t rows = operand.rows;
  const int step = operand.array.step;
  use(operand.name, span, bytes, sizes_of(operand));
  if (operand.is_vector && step != 1) {  // with a negative step, the first element lies last
    for (size_t i = 0; i < rows; ++i)
      visit(span.start + (step < 0 ? rows - 1 - i : i) * std::abs(step) * bytes, i, 1);
    return;
  }
  for (size_t column = 0; column < size_t(operand.columns); ++column) {
    const size_t first = operand.part == Part::lower ? column : 0;
    const size_t end = operand.part == Part::upper ? column + 1 : rows;
    visit(span.start + (column * step + first) * bytes, column * rows + first, end - first);
  }
}

Numbers BlasCall::load(const Operand& operand) {
  Numbers numbers(0, 0);
  const size_t bytes = bytes_of(operand.array.type);
  for_each_run(operand, false, [&](const std::byte* address, size_t index, size_t count) {
    numbers.all.resize(size_t(operand.rows) * operand.columns);  // only once the size is checked
    reads(operand.name, address, count * bytes);
    for (size_t i = 0; i < count; ++i)
      numbers.all[index + i] = number_at(address + i * bytes, operand.array.type);
  });
  numbers.rows = operand.rows;
  numbers.columns = operand.columns;
  return numbers;
}

void BlasCall::store(const Operand& operand, const Numbers& numbers) {
  const size_t bytes = bytes_of(operand.array.type);
  for_each_run(operand, true, [&](const std::byte* address, size_t index, size_t count) {
    for (size_t i = 0; i < count; ++i)
      put_number(address + i * bytes, operand.array.type, numbers.all[index + i]);
    wrote(const_cast<std::byte*>(address), count * bytes);
  });
}

double BlasCall::load_factor(const char* name, const void* pointer, cudaDataType type) {
  expect(pointer != nullptr, text(name, " is a null pointer"));
  if (handle_->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    return load(vector(name, {pointer, type, 1}, 1)).all[0];
  const Region* region = find_region(pointer);
  if (region != nullptr && !region->open_to_host()) {
    stop(text("reads ", name, " on the host, through a device pointer"),
         "pass the address of a host variable, or set CUBLAS_POINTER_MODE_DEVICE.");
  }
  return number_at(static_cast<const std::byte*>(pointer), type);
}

void BlasCall::store_result(void* pointer, cudaDataType type, double value) {
  expect(pointer != nullptr, "the result is a null pointer");
  const bool on_host = handle_->pointer_mode == CUBLAS_POINTER_MODE_HOST;
  if (on_host) wait_at_end();
  if (on_host && find_region(pointer) == nullptr)
    return put_number(static_cast<std::byte*>(pointer), type, value);
  Numbers result(1, 1);
  result.all[0] = value;
  store(vector("the result", {pointer, type, 1}, 1), result);
}

}  // namespace simulator::blas

using namespace simulator::blas;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  const auto guard = simulator::lock_device();
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = *handles().insert(new cublasContext).first;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (exists(handle)) handle->stream = nullptr;  // which may have been destroyed first
  return change(__func__, handle, SIMULATOR_CALLER, [&] {
    simulator::wait_for_device();
    handles().erase(handle);
    delete handle;
  });
}
cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  if (exists(handle)) handle->stream = stream;
  return change(__func__, handle, SIMULATOR_CALLER, [] {});
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return change(__func__, handle, SIMULATOR_CALLER, [&] { *stream = handle->stream; });
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  BlasCall call({__func__, handle}, SIMULATOR_CALLER);
  return call.run([&] {
    call.expect(unsigned(mode) <= CUBLAS_POINTER_MODE_DEVICE, "there is no such mode");
    handle->pointer_mode = mode;
  });
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return change(__func__, handle, SIMULATOR_CALLER, [&] { *mode = handle->pointer_mode; });
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return change(__func__, handle, SIMULATOR_CALLER, [&] { handle->math_mode = mode; });
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return change(__func__, handle, SIMULATOR_CALLER, [&] { *mode = handle->math_mode; });
}
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*memory*/, size_t /*bytes*/) {
  return change(__func__, handle, SIMULATOR_CALLER, [] {});
}

#define NAME_OF_STATUS(name, number, words) \
  case name: return #name;
const char* cublasGetStatusName(cublasStatus_t status) {
  switch (status) { SIMULATOR_BLAS_STATUSES(NAME_OF_STATUS) }
  return "<unknown>";
}

#define WORDS_OF_STATUS(name, number, words) \
  case name: return words;
const char* cublasGetStatusString(cublasStatus_t status) {
  switch (status) { SIMULATOR_BLAS_STATUSES(WORDS_OF_STATUS) }
  return "<unknown>";
}

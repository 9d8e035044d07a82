// A call of cuBLAS or cuRAND. The host does its work at once, but to the checks it is an operation
// in a stream, which reads and writes device memory.
#pragma once

#include <functional>
#include <string>

#include "../runtime/faults.h"
#include "../runtime/streams.h"

namespace simulator {

class LibraryCall {
 public:
  LibraryCall(const char* name, Code caller, cudaStream_t stream)
      : operation_{.name = name, .code = caller}, stream_(stream) {}

  // Returns false if the work was stopped by a fault, which has then been reported.
  bool attempt(const std::function<void()>& work);

  // Before the work reads or writes an argument. It is stopped, as a kernel would be, unless all of
  // the span is memory that a kernel may use. `sizes` tells where the span's size comes from.
  void use(const char* argument, const Span& span, size_t alignment, const std::string& sizes = "");

  // For each run of bytes within those spans.
  void reads(const char* argument, const void* start, size_t bytes) const;
  static void wrote(void* start, size_t bytes);

  void add_arithmetic(double operations, size_t bytes_of_a_number);
  void wait_at_end() { waits_ = true; }

  // Reports the fault, and ends the work. With an error, a kernel would have been stopped too.
  [[noreturn]] void stop(const std::string& what, const std::string& cure = "",
                         cudaError_t error = cudaSuccess) const;

 private:
  Operation operation_;
  cudaStream_t stream_;
  bool waits_ = false;
  size_t bytes_ = 0;
  PerCard arithmetic_ms_{};
};

}  // namespace simulator

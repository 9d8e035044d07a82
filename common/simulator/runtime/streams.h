// Launches and copies are done at once, in the order of their calls. Streams and events only say
// which of them a GPU might run side by side, and which the host has not yet waited for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cards.h"
#include "driver_types.h"
#include "source.h"
#include "vector_types.h"

namespace simulator {

// Memory that a copy reads or writes: `rows` rows of `width` bytes, `pitch` bytes apart.
struct Span {
  const std::byte* start;
  size_t width;
  bool writes;
  size_t rows;
  size_t pitch;
  size_t room = SIZE_MAX;  // to the end of a host's object, where g++ can see that

  size_t extent() const { return (rows - 1) * pitch + width; }
  bool overlaps(const std::byte* first, size_t bytes) const;
};

struct Operation {
  std::string name;  // a kernel's, or a CUDA function's
  Code code = 0;
  uint32_t first_block = 0;  // a copy takes one number too, so these put all operations in order
  uint32_t blocks = 1;
  dim3 grid;
  dim3 block;
  std::vector<Span> spans;  // of a copy
};

// The operations that may not have ended when some other begins, oldest first.
struct Unordered {
  std::vector<const Operation*> all;
  std::vector<const Operation*> copies;

  const Operation* with_block(uint32_t block) const;
};

bool is_stream(cudaStream_t stream);

// Puts the operation at the end of the stream, and gives it its numbers.
Operation& enqueue(cudaStream_t stream, Operation operation, Unordered& unordered);

// The estimate's clock. The three engines can work at the same time.
enum class Engine { kernels, copies_in, copies_out };
void spend(cudaStream_t stream, Engine engine, const PerCard& ms);
void spend_on_host(double ms);
PerCard estimated_now();  // when all that is queued will have ended
bool wants_estimates();

void wait_for_stream(cudaStream_t stream);
void wait_for_device();

// This thread of the host has done something that another could be waiting for.
inline constinit thread_local bool host_has_signalled = false;

inline constinit bool device_is_busy = false;  // the host has not waited for every operation
const Unordered& unordered_with_host();

}  // namespace simulator

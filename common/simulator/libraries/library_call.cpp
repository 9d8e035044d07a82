#include "library_call.h"

#include "../runtime/events.h"
#include "../runtime/words.h"

namespace simulator {
namespace {

struct Stopped {};

// In operations a nanosecond, from the data sheets: for numbers of up to 2 bytes, of 4 and of 8.
constexpr double peaks[][3] = {{990e3, 67e3, 67e3}, {65e3, 8.1e3, 0.25e3}};
constexpr double share_of_peak = 0.75;

}  // namespace

bool LibraryCall::attempt(const std::function<void()>& work) {
  const auto guard = lock_device();
  bool stopped = false;
  try {
    if (!is_stream(stream_)) stop("has a stream that was never created, or has been destroyed");
    work();
  } catch (const Stopped&) {
    stopped = true;
    announce_all_as_written();
  }
  if (!stopped && !operation_.spans.empty()) {
    Unordered unordered;
    Operation& queued = enqueue(stream_, operation_, unordered);
    events::copy_began(queued, unordered);
    PerCard ms = device_copy_ms(bytes_);
    for (size_t card = 0; card < ms.size(); ++card)
      ms[card] = std::max(ms[card], arithmetic_ms_[card]) + launch_ms;
    spend(stream_, Engine::kernels, ms);
    if (waits_) wait_for_stream(stream_);
  }
  throw_if_faulty();
  return !stopped;
}

void LibraryCall::use(const char* argument, const Span& span, size_t alignment,
                      const std::string& sizes) {
  const std::string uses = text(span.writes ? "writes " : "reads ", argument);
  const Region* region = find_region(span.start);
  constexpr cudaError_t illegal = cudaErrorIllegalAddress;
  if (span.start == nullptr) stop(uses + " through a null pointer", "", illegal);
  if (region == nullptr ||
      (region->is_variable && !region->open_to_host() && !region->address_given)) {
    stop(uses + " through a host pointer", "the library works on memory from cudaMalloc.", illegal);
  }
  if (region->space == Space::freed) stop(uses + " in freed memory", "", illegal);
  if (!region->holds(span.start, span.extent())) {
    stop(text(uses, " out of bounds: ", span.extent(), " bytes at offset ",
              region->offset_of(span.start), " in ", region->bytes, " bytes of ", region->title()),
         sizes, illegal);
  }
  if (reinterpret_cast<uintptr_t>(span.start) % alignment != 0)
    stop(uses + " through a misaligned pointer", "", cudaErrorMisalignedAddress);
  operation_.spans.push_back(span);
  bytes_ += span.width * span.rows;
}

void LibraryCall::reads(const char* argument, const void* start, size_t bytes) const {
  events::library_read(operation_, argument, static_cast<const std::byte*>(start), bytes);
}

void LibraryCall::wrote(void* start, size_t bytes) {
  events::copied(static_cast<std::byte*>(start), nullptr, bytes);
}

void LibraryCall::add_arithmetic(double operations, size_t bytes_of_a_number) {
  for (size_t card = 0; card < arithmetic_ms_.size(); ++card)
    arithmetic_ms_[card] +=
        1e-6 * operations / (share_of_peak * peaks[card][bytes_of_a_number / 4]);
}

void LibraryCall::stop(const std::string& what, const std::string& cure, cudaError_t error) const {
  report({"stop", text(operation_.name, ' ', what), {{"", operation_.code}}, cure});
  if (error != cudaSuccess) set_kernel_error(error);
  throw Stopped();
}

}  // namespace simulator

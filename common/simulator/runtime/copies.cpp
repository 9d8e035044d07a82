// The calls that copy and fill memory.
#include <climits>
#include <cmath>
#include <cstring>

#include "code_addresses.h"
#include "events.h"
#include "host_memory.h"
#include "quarantine.h"
#include "tap.h"
#include "words.h"

namespace simulator {
namespace {

struct Call {
  const char* name;
  Code code;
  const cudaStream_t* stream = nullptr;  // null for a call that is not Async

  cudaStream_t queue() const { return stream ? *stream : nullptr; }
  cudaError_t no(const std::string& why, cudaError_t error = cudaErrorInvalidValue) const {
    return refuse(error, code, text(name, " does nothing: ", why));
  }
};

enum class Side { host, device, either, symbol };

Span span_of(const void* start, size_t width, bool writes, size_t rows = 1, size_t pitch = 0) {
  return {static_cast<const std::byte*>(start), width, writes, rows,
          rows == 1 && pitch == 0 ? width : pitch};
}

const char* role_of(const Span& span) { return span.writes ? "the destination" : "the source"; }

// Why the span cannot be on that side, or nothing.
std::string objection(const Span& span, Side side) {
  const std::string what = role_of(span);
  const Region* region = find_region(span.start);
  if (span.start == nullptr) return what + " is a null pointer";
  if (span.pitch < span.width) return what + "'s pitch is less than its width";
  if (region == nullptr) return side == Side::device ? what + " is not device memory" : "";
  if (region->space == Space::freed) return what + " has been freed";
  if (region->is_variable && !region->open_to_host() && !region->address_given &&
      side != Side::symbol) {
    return text(what, " is the variable ", region->name,
                ", which only cudaMemcpyToSymbol and cudaMemcpyFromSymbol can reach");
  }
  if (side == Side::host && !region->open_to_host())
    return what + " is device memory. Is the direction right?";
  if (region->holds(span.start, span.extent())) return "";
  return text(what, " is ", span.extent(), " bytes at offset ", region->offset_of(span.start),
              " in ", region->bytes, " bytes of ", region->title());
}

bool is_pageable(const Span& span) { return find_region(span.start) == nullptr; }
bool is_in(const Span& span, Space space) {
  return !is_pageable(span) && find_region(span.start)->space == space;
}
bool is_on_device(const Span& span) { return !is_pageable(span) && !is_in(span, Space::pinned); }

// A card cannot tell, and gives no error. So this is a fault even if the program checks the call.
void report_miss(const Call& call, const Span& span, const std::string& what, const char* cure) {
  const std::string headline = text(call.name, " does nothing: ", role_of(span), " is ", what);
  report({"copy", headline, {{"", call.code}}, cure});
}

bool misses_host_memory(const Call& call, const Span& span) {
  if (!is_pageable(span)) return false;
  if (is_in_quarantine(span.start)) {
    report_miss(call, span, "memory of the host's that has been freed",
                "free it after its last copy. A pointer into a vector is good only until that "
                "vector grows or goes out of scope.");
    return true;
  }
  const size_t room = std::min(span.room, room_on_host(span.start));
  if (span.extent() <= room) return false;
  report_miss(call, span, text(span.extent(), " bytes in ", room, " bytes of the host's memory"),
              "compare the size with what was allocated. Is a sizeof missing there, or is there "
              "an & too many here?");
  return true;
}

void tell_tap(const Span& to, const Span& from, std::span<std::byte> arrived) {
  if (is_on_device(to) && !is_on_device(from)) tap->uploaded(arrived);
  if (is_on_device(from) && !is_on_device(to)) tap->downloaded(arrived);
}

// A copy from pageable memory has read it by the time that it returns, and one to pageable memory
// has ended. Between two places on the device, even cudaMemcpy does not wait.
cudaError_t copy(const Call& call, const Span& to, Side to_side, const Span& from, Side from_side) {
  const auto guard = lock_device();
  if (to.width == 0 || to.rows == 0) return sticky_error();
  if (!is_stream(call.queue()))
    return call.no("its stream does not exist", cudaErrorInvalidResourceHandle);
  for (const std::string& why : {objection(to, to_side), objection(from, from_side)}) {
    if (!why.empty()) return call.no(why);
  }
  if (misses_host_memory(call, to) || misses_host_memory(call, from)) {
    if (!is_pageable(to)) events::written_unseen(*find_region(to.start));  // one report will do
    return sticky_error();
  }
  if (is_pageable(to) != is_pageable(from))
    note_code_addresses(from.start, from.width, is_pageable(from) ? Origin::host : Origin::device);
  Operation operation{.name = call.name, .code = call.code};
  for (const Span& span : {to, from}) {
    if (!is_pageable(span)) operation.spans.push_back(span);
  }
  Unordered unordered;
  Operation& queued = enqueue(call.queue(), operation, unordered);
  events::copy_began(queued, unordered);
  if (tap != nullptr) tap->copying_in(call.queue());
  for (size_t row = 0; row < to.rows; ++row) {
    std::byte* into = const_cast<std::byte*>(to.start) + row * to.pitch;
    std::memmove(into, from.start + row * from.pitch, to.width);
    events::copied(into, from.start + row * from.pitch, to.width);
    if (tap != nullptr) tell_tap(to, from, {into, to.width});
  }

  const bool within = is_on_device(to) && is_on_device(from);
  const size_t bytes = to.width * to.rows;
  if (within) {
    spend(call.queue(), Engine::kernels, device_copy_ms(2 * bytes));
  } else {
    spend(call.queue(), is_on_device(to) ? Engine::copies_in : Engine::copies_out,
          transfer_ms(bytes, is_pageable(to) || is_pageable(from)));
  }
  const bool managed = is_in(to, Space::managed) || is_in(from, Space::managed);
  if (!is_pageable(to) && (call.stream || (within && !managed))) return sticky_error();
  wait_for_stream(call.queue());
  return take_kernel_error();
}

cudaError_t copy(const Call& call, const Span& to, const Span& from, cudaMemcpyKind kind) {
  if (to.width > 0 && unsigned(kind) > cudaMemcpyDefault) {
    return call.no("its direction is no cudaMemcpyKind. Are the arguments in order?",
                   cudaErrorInvalidMemcpyDirection);
  }
  if (to.pitch < to.width || from.pitch < from.width)
    return call.no("a pitch is less than the width", cudaErrorInvalidPitchValue);
  auto side = [&](cudaMemcpyKind with_device_here) {
    if (kind == cudaMemcpyDefault) return Side::either;
    return kind == with_device_here || kind == cudaMemcpyDeviceToDevice ? Side::device : Side::host;
  };
  return copy(call, to, side(cudaMemcpyHostToDevice), from, side(cudaMemcpyDeviceToHost));
}

// Such as -1, 255 or 0x3f3f3f3f, which give what they seem to.
bool is_one_byte(int value) {
  const unsigned byte = uint8_t(value), bits = value;
  return value == int8_t(value) || bits == byte || bits == byte * 0x0101 ||
         bits == byte * 0x01010101;
}

cudaError_t fill(const Call& call, const Span& to, int value) {
  const auto guard = lock_device();
  if (to.width == 0 && value > 1 && value % 4 == 0) {
    warn_once(call.code, text(call.name, " sets no bytes. Are the value and the size swapped?"));
  } else if (!is_one_byte(value)) {
    warn_once(call.code, text(call.name, " sets each byte to ", int(uint8_t(value)),
                              ", so it cannot fill memory with the number ", value));
  }
  if (to.width == 0 || to.rows == 0) return sticky_error();
  if (!is_stream(call.queue()))
    return call.no("its stream does not exist", cudaErrorInvalidResourceHandle);
  if (std::string why = objection(to, Side::device); !why.empty()) return call.no(why);
  Unordered unordered;
  Operation& queued =
      enqueue(call.queue(), {.name = call.name, .code = call.code, .spans = {to}}, unordered);
  events::copy_began(queued, unordered);
  for (size_t row = 0; row < to.rows; ++row) {
    std::byte* into = const_cast<std::byte*>(to.start) + row * to.pitch;
    std::memset(into, value, to.width);
    events::copied(into, nullptr, to.width);
  }
  spend(call.queue(), Engine::kernels, device_copy_ms(to.width * to.rows));
  if (call.stream == nullptr && find_region(to.start)->open_to_host()) wait_for_stream(nullptr);
  return sticky_error();
}

}  // namespace

int byte_to_fill(double value, bool is_float) {
  const auto cannot = [&] {
    return text("cudaMemset sets each byte, so it cannot fill memory with the number ",
                formatted("%g", value));
  };
  if (is_float && value != 0) {
    report({"memset",
            cannot(),
            {{"", SIMULATOR_CALLER}},
            "fill the array in a kernel, or copy it from the host."});
  } else if (value >= 1 && value <= 10) {
    warn_once(SIMULATOR_CALLER, cannot() + ". These floats will be nearly 0");
  }
  return std::abs(value) <= UINT_MAX ? int(int64_t(value)) : 0;
}

cudaError_t copy_within(void* to, size_t to_room, const void* from, size_t from_room, size_t bytes,
                        cudaMemcpyKind kind, bool async, cudaStream_t stream) {
  const Call call{async ? "cudaMemcpyAsync" : "cudaMemcpy", SIMULATOR_CALLER,
                  async ? &stream : nullptr};
  Span there = span_of(to, bytes, true), here = span_of(from, bytes, false);
  there.room = to_room;
  here.room = from_room;
  return copy(call, there, here, kind);
}

cudaError_t copy_symbol(const volatile void* symbol, bool to_symbol, const void* other,
                        size_t bytes, size_t offset, cudaMemcpyKind kind,
                        const cudaStream_t* stream) {
  const Call call{to_symbol ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol", SIMULATOR_CALLER,
                  stream};
  const Region* variable = variable_at(symbol);
  if (variable == nullptr) {
    return call.no(
        "it takes the name of a __device__ or __constant__ variable, with no & and no quotes",
        cudaErrorInvalidSymbol);
  }
  if (offset > variable->bytes || bytes > variable->bytes - offset) {
    return call.no(text(variable->name, " has ", variable->bytes, " bytes, and the copy needs ",
                        offset + bytes));
  }
  const cudaMemcpyKind with_host = to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  if (bytes > 0 && kind != with_host && kind != cudaMemcpyDeviceToDevice &&
      kind != cudaMemcpyDefault) {
    return call.no(text("its direction does not go ", to_symbol ? "to" : "from", " the device"),
                   cudaErrorInvalidMemcpyDirection);
  }
  const Span here = span_of(variable->start + offset, bytes, to_symbol);
  const Span there = span_of(other, bytes, !to_symbol);
  const Side side = kind == cudaMemcpyDefault          ? Side::either
                    : kind == cudaMemcpyDeviceToDevice ? Side::device
                                                       : Side::host;
  return to_symbol ? copy(call, here, Side::symbol, there, side)
                   : copy(call, there, side, here, Side::symbol);
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  return fill({__func__, SIMULATOR_CALLER}, span_of(memory, bytes, true), value);
}
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return fill({__func__, SIMULATOR_CALLER, &stream}, span_of(memory, bytes, true), value);
}
cudaError_t cudaMemset2D(void* memory, size_t pitch, int value, size_t width, size_t height) {
  return fill({__func__, SIMULATOR_CALLER}, span_of(memory, width, true, height, pitch), value);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy({__func__, SIMULATOR_CALLER}, span_of(to, width, true, height, to_pitch),
              span_of(from, width, false, height, from_pitch), kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy({__func__, SIMULATOR_CALLER, &stream}, span_of(to, width, true, height, to_pitch),
              span_of(from, width, false, height, from_pitch), kind);
}

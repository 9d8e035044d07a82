#include "bounds.h"

#include <execinfo.h>

#include <span>
#include <unordered_map>

#include "../runtime/controls.h"
#include "../runtime/crashes.h"
#include "../runtime/images.h"
#include "../runtime/local_checks.h"
#include "../runtime/words.h"

namespace simulator::bounds {

namespace {

constexpr const char* check_the_index =
    "compare the index with the size before using it, and check the size that was allocated.";

std::string outside(const Region& region, const volatile void* address, size_t bytes) {
  return text("out of bounds, ", bytes, " bytes at offset ", region.offset_of(address), " in ",
              region.bytes, " bytes of ", region.title());
}

struct CallOfThrust {
  Code line = 0;  // the program's own, or 0 if Thrust is not at work
  bool runs_on_host = false;
};

// Thrust chooses the side by its arguments' types, which a function's name spells out. With no
// policy, and only raw pointers and the host's iterators, that is the host.
bool runs_on_host(std::string function) {
  for (const std::string neutral : {"normal_iterator", "iterator_traits", "iterator_value"}) {
    while (function.find(neutral) != std::string::npos)
      function.erase(function.find(neutral), neutral.size());
  }
  for (const char* word : {"policy", "system", "device_", "pointer", "reference", "iterator"}) {
    if (function.find(word) != std::string::npos) return false;
  }
  return true;
}

CallOfThrust find_call_of_thrust() {
  CallOfThrust call;
  bool line_is_next = false;
  void* callers[256];
  for (void* caller : std::span(callers, backtrace(callers, std::size(callers)))) {
    if (!is_in_an_image(&Image::whole, caller)) continue;
    const auto code = Code(reinterpret_cast<uintptr_t>(caller));
    const Source& source = source_of(code);
    if (source.in_thrust || line_is_next) call.line = code;
    if (!source.of_thrust.empty()) call.runs_on_host = runs_on_host(source.of_thrust);
    line_is_next = source.in_thrust && source.file.find("thrust/") != std::string::npos;
  }
  return call;
}

// The one that the code at this place is running for.
const CallOfThrust& call_of_thrust(Code code) {
  thread_local auto& known = lasting<std::unordered_map<Code, CallOfThrust>>();
  auto [entry, is_new] = known.try_emplace(code);
  if (is_new) entry->second = find_call_of_thrust();
  return entry->second;
}

}  // namespace

void stray_access(Block& block, const Region* region, const volatile void* pointer, size_t bytes,
                  Use use, Code code) {
  const auto* address = static_cast<const volatile char*>(pointer);
  const std::string verb = is_read(use) ? "reads " : "writes ";
  if (region != nullptr && region->holds(address, bytes))  // so it is constant memory
    stop_kernel(code, verb + region->title(), "only the host can, with cudaMemcpyToSymbol.");
  check_pointer_was_set(address, code);
  if (reinterpret_cast<uintptr_t>(address) < 1 << 20) {
    stop_kernel(code, verb + "through a null pointer",
                block.launch->found_heap_full
                    ? "malloc or new has given null, since the heap is full. Free what is done "
                      "with, or raise cudaLimitMallocHeapSize with cudaDeviceSetLimit."
                    : "set the pointer, as cudaMalloc does, before it is passed.");
  }
  // An unsigned index that should have been -1 is 2^32 - 1.
  const Region* meant = region_at(address - (bytes << 32));
  if (meant != nullptr && meant->bytes > 0 &&
      size_t(meant->offset_of(address - (bytes << 32)) + (1 << 15)) < meant->bytes + (1 << 15)) {
    stop_kernel(
        code, text(verb, "far out of bounds of ", meant->title()),
        "an unsigned index, such as threadIdx.x - 1, has gone below zero and wrapped round.");
  }
  if (region != nullptr && region->space == Space::freed) stop_kernel(code, verb + region->title());
  if (region != nullptr && region == block.dynamic_shared) {
    stop_kernel(code, verb + outside(*region, address, bytes),
                "check the index, and the launch's third argument, which is in bytes.");
  }
  if (region != nullptr)
    stop_kernel(code, verb + outside(*region, address, bytes), check_the_index);
  if (granule_of(address) < granule_count)
    stop_kernel(code, verb + "far out of bounds", check_the_index);
  if (block.thread->stack_top - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >
      most_local_bytes) {
    stop_for_full_stack(code);
  }
  if (is_in_an_image(&Image::whole, address)) {
    const Region* near = variable_at(address, 256);
    stop_kernel(
        code,
        text(verb, "a global variable of the host",
             near ? text(", or out of bounds of ", near->title()) : ""),
        "pass the value as an argument, or declare the variable __device__ or __constant__.");
  }
  stop_kernel(code, verb + "through a host pointer (or a stray one)",
              "copy the data to memory from cudaMalloc, and pass that pointer. A reference "
              "parameter is a host pointer too, and so is the `this` that a lambda captures.");
}

void bad_index(int64_t index, const char* type_of_array, Code code) {
  stop_kernel(code, text("indexes an array out of bounds: index ", index, " in ", type_of_array),
              check_the_index);
}

bool called_by_thrust(Code code) {
  const bool is_thrusts = call_of_thrust(code).line != 0;
  if (is_thrusts && device_is_busy) cudaStreamSynchronize(nullptr);
  return is_thrusts;
}

void host_access(const Region& region, const volatile void* address, size_t bytes, Code code) {
  if (region.holds(address, bytes) && called_by_thrust(code)) {
    const CallOfThrust& call = call_of_thrust(code);
    if (!call.runs_on_host || was_reported(call.line)) return;
    return report(
        {"host",
         "Thrust takes a raw pointer for the host's, and this one is to " + region.title(),
         {{"", call.line}},
         "give thrust::device as the first argument, or wrap each pointer in "
         "thrust::device_pointer_cast."});
  }
  if (was_reported(code)) return;
  if (!region.holds(address, bytes)) {
    const Code of_thrust = call_of_thrust(code).line;
    report({"host",
            (of_thrust != 0 ? "Thrust uses " : "host code uses ") +
                (region.space == Space::freed ? region.title()
                                              : "memory " + outside(region, address, bytes)),
            {{"", of_thrust != 0 ? of_thrust : code}},
            ""});
    if (!settings().keep_faults) std::exit(1);  // the access itself may crash
  } else if (region.is_variable) {
    report({"host",
            text("host code uses the device's variable ", region.name),
            {{"", code}},
            "copy it with cudaMemcpyToSymbol or cudaMemcpyFromSymbol."});
  } else {
    report({"host",
            "host code uses a device pointer, to " + region.title(),
            {{"", code}},
            "copy the data with cudaMemcpy."});
  }
}

}  // namespace simulator::bounds

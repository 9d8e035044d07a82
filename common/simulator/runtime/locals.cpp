// The runtime's side of include/locals.h.
#include "locals.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "garbage.h"
#include "local_checks.h"
#include "words.h"

namespace simulator {
namespace {

struct LocalArray {
  uintptr_t start;
  size_t bytes;
  const char* name;
};

struct LocalArrays {
  uint32_t block = 0;  // by its serial. One that was stopped leaves its arrays behind
  std::vector<LocalArray> live;
};

// Those of the running thread, or else of the host's.
std::vector<LocalArray>& local_arrays() {
  thread_local auto& of_host = lasting<std::vector<LocalArray>>();
  thread_local auto& of_threads = lasting<std::vector<LocalArrays>>();
  if (running == nullptr) return of_host;
  if (of_threads.size() < size_t(running->thread_count)) of_threads.resize(running->thread_count);
  LocalArrays& arrays = of_threads[running->thread->number];
  if (std::exchange(arrays.block, running->serial) != running->serial) arrays.live.clear();
  return arrays.live;
}

// What follows from the value draws no report of its own.
void report_unset(Code code, const std::string& what, const char* cure) {
  if (!was_reported(code)) {
    report({"unwritten",
            text("kernel ", observed->launch->kernel.load(), ": uses ", what),
            {{"", code}},
            cure});
  }
  mute_rest_of_launch(true);
}

// Reports the use if it is a fault, and returns the bits to go on with.
uint64_t settle(Code code, Unset verdict, const char* part, const char* name, const char* cure) {
  if (observed == nullptr) return garbage_to_try(code).value_or(filling());
  const Fate fate = verdict == Unset::fault || was_reported(code)
                        ? Fate::used
                        : fate_of_garbage(*observed, code, observed->thread->number);
  if (const std::optional<int64_t> garbage = garbage_to_try(code)) return *garbage;
  if (fate == Fate::used) {
    report_unset(code, text(part, "the local variable ", name, ", which was never set"), cure);
    return 0;
  }
  if (fate == Fate::unknown) {
    warn_once(code, text("kernel ", observed->launch->kernel.load(), ": reads a value of ", name,
                         " that was never set. That is a fault, unless it is then dropped"));
  }
  return filling();
}

}  // namespace

uint64_t filling() noexcept {
  if (running == nullptr) return 0;
  const bool is_odd = (running->number + running->thread->number) % 2 == 1;
  return uint64_t{0x0101010101010101} * (is_odd ? low_filling : high_filling);
}

uint64_t found_unset(const char* name, Unset verdict) noexcept {
  return settle(SIMULATOR_CALLER, verdict, "", name,
                "a local variable does not start at zero. Give it a value where it is declared, "
                "as in `float sum = 0` or `int counts[8] = {}`. If another thread sets it, it "
                "must be __shared__.");
}

void fill_if_local(volatile void* start, size_t bytes) noexcept {
  if (running == nullptr) return;
  const auto address = reinterpret_cast<uintptr_t>(start);
  const auto lowest = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (lowest < address && address < running->thread->stack_top)
    std::memset(const_cast<void*>(start), uint8_t(filling()), bytes);
}

void try_filled_words(const char* name, volatile void* start, size_t bytes) noexcept {
  if (running == nullptr || reinterpret_cast<uintptr_t>(start) % sizeof(uint32_t) != 0) return;
  const std::span words(static_cast<uint32_t*>(const_cast<void*>(start)), bytes / sizeof(uint32_t));
  const auto filled = uint32_t(filling());
  if (std::ranges::count(words, filled) == 0) return;
  const uint64_t bits = settle(SIMULATOR_CALLER, Unset::doubt, "a member of ", name,
                               "its constructor gives that member no value, and none starts at "
                               "zero. Set it there, or where it is declared: `float sum = 0;`.");
  std::ranges::replace(words, filled, uint32_t(bits));
}

void found_unset_object(const char* what, const char* cure) noexcept {
  if (observed != nullptr) report_unset(SIMULATOR_CALLER, what, cure);
}

size_t KnownArray::add(uintptr_t start, size_t bytes, const char* name) noexcept {
  has_known_arrays |= running != nullptr;
  std::vector<LocalArray>& arrays = local_arrays();
  arrays.push_back({start, bytes, name});
  return arrays.size() - 1;
}

void KnownArray::keep_first(size_t count) noexcept { local_arrays().resize(count); }

void check_pointer_was_set(const volatile void* address, Code code) {
  // Unwritten memory of every space has these two bytes at the top of each word.
  if (observed != nullptr && reinterpret_cast<uintptr_t>(address) >> 48 == poison_word >> 16) {
    report_unset(code, "a pointer that it read from memory which nothing has written",
                 "point it to memory first. `__shared__ float* s` is a pointer and no array: for "
                 "one that the launch sizes, write `extern __shared__ float s[]`.");
    stop_kernel(code, "uses that pointer", "");  // muted, like the read itself
  }
  constexpr int index_bits = 40;
  if ((reinterpret_cast<uintptr_t>(address) ^ filling()) >> index_bits != 0) return;
  stop_kernel(code, "uses a local pointer that was never set",
              "point it to memory first, or declare an array in its place.");
}

void check_local_access(const volatile void* address, size_t bytes, Use use, Code code) {
  for (const LocalArray& array : local_arrays()) {
    const auto offset = ptrdiff_t(reinterpret_cast<uintptr_t>(address) - array.start);
    const bool is_near = size_t(offset) + margin_bytes < array.bytes + 2 * margin_bytes;
    if (!is_near || (offset >= 0 && offset + bytes <= array.bytes)) continue;
    stop_kernel(
        code,
        text(is_read(use) ? "reads" : "writes", " out of bounds, ", bytes, " bytes at offset ",
             offset, " in the ", array.bytes, " bytes of the local array ", array.name),
        "compare the index with the size before using it, or make the array larger.");
  }
}

void report_unset_description(const char* type, Code code) {
  report({"unwritten",
          text("this call reads a part of a ", type, " that was never set"),
          {{"", code}},
          text("clear it first, as in `", type, " description = {};`.")});
}

size_t room_in_local_array(const void* address) {
  for (const LocalArray& array : local_arrays()) {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - array.start;
    if (offset < array.bytes) return array.bytes - offset;
  }
  return SIZE_MAX;
}

}  // namespace simulator

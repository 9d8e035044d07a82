// The runtime's side of include/locals.h.
#include "locals.h"

#include <iostream>
#include <set>

#include "local_checks.h"
#include "progress.h"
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

void warn_once(Code code, const std::string& words) {
  thread_local Code latest = 0;
  if (std::exchange(latest, code) == code) return;
  static auto& lock = lasting<std::mutex>();
  static auto& places = lasting<std::set<std::string>>();
  const std::lock_guard guard(lock);
  if (!places.insert(source_of(code).place()).second) return;
  hide_progress();
  std::cerr << text(source_of(code).place(), ": warning: ", words, '\n');
}

}  // namespace

uint64_t filling() noexcept {
  if (running == nullptr) return 0;
  const bool is_odd = (running->number + running->thread->number) % 2 == 1;
  return uint64_t{0x0101010101010101} * (is_odd ? low_filling : high_filling);
}

void found_unset(const char* name, Unset verdict) noexcept {
  const Code code = SIMULATOR_CALLER;
  if (observed == nullptr) return;
  if (verdict == Unset::fault) block_with_unset_value = observed->serial;
  if (was_reported(code)) return;
  const std::string kernel = text("kernel ", observed->launch->kernel.load(), ": ");
  if (verdict == Unset::doubt) {
    return warn_once(code, text(kernel, "reads a value of ", name,
                                " that was never set. That is a fault, unless it is then dropped"));
  }
  report({"unwritten",
          text(kernel, "uses the local variable ", name, ", which was never set"),
          {{"", code}},
          "a local variable does not start at zero. Give it a value where it is declared, as in "
          "`float sum = 0` or `int counts[8] = {}`."});
}

size_t KnownArray::add(uintptr_t start, size_t bytes, const char* name) noexcept {
  has_known_arrays |= running != nullptr;
  std::vector<LocalArray>& arrays = local_arrays();
  arrays.push_back({start, bytes, name});
  return arrays.size() - 1;
}

void KnownArray::keep_first(size_t count) noexcept { local_arrays().resize(count); }

void check_pointer_was_set(const volatile void* address, Code code) {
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

size_t room_in_local_array(const void* address) {
  for (const LocalArray& array : local_arrays()) {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - array.start;
    if (offset < array.bytes) return array.bytes - offset;
  }
  return SIZE_MAX;
}

}  // namespace simulator

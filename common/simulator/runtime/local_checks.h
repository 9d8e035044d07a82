// What include/locals.h makes known of local variables: a thread's, and the host's arrays.
#pragma once

#include <algorithm>
#include <span>

#include "events.h"
#include "locals.h"

namespace simulator {

// Whether any thread of this worker has had one.
inline constinit thread_local bool has_known_arrays = false;

// Stops the kernel if this address is an unset pointer's.
void check_pointer_was_set(const volatile void* address, Code code);

// Stops the kernel if this access to the running thread's stack is in the margin of an array.
void check_local_access(const volatile void* address, size_t bytes, Use use, Code code);

// The bytes from an address to the end of the host's local array that holds it, or SIZE_MAX.
size_t room_in_local_array(const void* address);

// Whether a word of it is as simcc/host_handles.py left it.
template <class T>
bool has_unset_word(const T& object) {
  const auto bytes = std::as_bytes(std::span(&object, 1));
  return !std::ranges::search_n(bytes, sizeof(uint32_t), std::byte{high_filling}).empty();
}

// A card takes whatever the stack held, and may give no error.
void report_unset_description(const char* type, Code code);

}  // namespace simulator

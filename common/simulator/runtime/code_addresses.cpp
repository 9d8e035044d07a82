#include "code_addresses.h"

#include <cstring>
#include <utility>

#include "block.h"
#include "images.h"

// By the low 24 bits of a function's address. Only the pages that are written take up memory.
extern "C" {
constinit simulator::Origin simulator_origins[1 << 24] = {};
}

namespace simulator {
namespace {

// Null, unless the address is in a table of the program's own.
const void* entry_at(const void* const* address) {
  const bool is_aligned = reinterpret_cast<uintptr_t>(address) % sizeof address == 0;
  return is_aligned && is_in_an_image(&Image::relocated, address) ? *address : nullptr;
}

bool is_function(const void* address) { return is_in_an_image(&Image::code, address); }

void note_function(const void* address, Origin origin, bool overrules) {
  Origin& known =
      simulator_origins[reinterpret_cast<uintptr_t>(address) % std::size(simulator_origins)];
  if (known == Origin::unknown || (overrules && known != origin)) known = origin;
}

// In front of a table of virtual functions stands a pointer to its class's type_info.
[[gnu::noinline]] void note_word(const void* word, Origin origin, bool overrules) {
  if (is_function(word)) note_function(word, origin, overrules);
  const auto* slot = static_cast<const void* const*>(word);
  if (!is_in_an_image(&Image::relocated, entry_at(slot - 1))) return;
  for (; is_function(entry_at(slot)); ++slot) note_function(*slot, origin, overrules);
}

void note_words(const volatile void* start, size_t bytes, Origin origin, bool overrules) {
  const auto* first = static_cast<const std::byte*>(const_cast<const void*>(start));
  bytes = std::min(bytes, bytes_with_addresses);
  for (size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    const void* word = nullptr;
    std::memcpy(&word, first + at, sizeof word);
    if (around_cuda_images.holds(word)) note_word(word, origin, overrules);
  }
}

struct Store {
  const volatile void* address = nullptr;
  size_t bytes = 0;
};
constinit thread_local Store latest_store;

}  // namespace

void note_code_addresses(const volatile void* start, size_t bytes, Origin origin) {
  note_words(start, bytes, origin, origin == Origin::device);
}

void pass_bytes(const volatile void* argument, size_t bytes) {
  note_code_addresses(argument, bytes, Origin::host);
}

void finish_host_access() {
  if (latest_store.bytes == 0) return;
  const auto [address, bytes] = std::exchange(latest_store, {});
  const Region* region = find_region(address);
  if (region != nullptr && region->holds(address, bytes))
    note_code_addresses(address, bytes, Origin::host);
}

// What the host reads there and has not written is a kernel's.
void note_host_access(const volatile void* address, size_t bytes, bool writes) {
  finish_host_access();
  if (writes) {
    latest_store = {address, bytes};
  } else {
    note_words(address, bytes, Origin::device, false);
  }
}

}  // namespace simulator

extern "C" void simulator_calls_host_address() {
  simulator::stop_kernel(
      SIMULATOR_CALLER,
      "calls through a function pointer, or an object with virtual functions, that the host made",
      "the host's addresses of functions mean nothing on a GPU. Make the object in a kernel, with "
      "new. Fetch a pointer from a __device__ variable, with cudaMemcpyFromSymbol, or pass a "
      "functor instead.");
}

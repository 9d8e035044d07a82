// The memory that kernels may use. Each allocation and each __shared__ variable is a region, alone
// in the middle of its own stretch of address space. So an address tells at once which region it
// was meant for, even from far out of bounds. Only the regions take up memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "source.h"

namespace simulator {

enum class Space : uint8_t { global, managed, pinned, shared, constant, freed };

// Fills what nothing has written. As an int or a float it is huge, so using it shows.
inline constexpr unsigned char poison_byte = 0x7f;

// The same for managed and pinned memory, which code that is not checked writes too, as fread does.
// No picture or text is likely to hold this word.
inline constexpr uint32_t poison_word = 0x7f7fa5c3;

inline constexpr size_t most_regions = size_t{1} << 18;

struct Region {
  std::byte* start;
  size_t bytes;
  Space space;
  bool is_variable = false;    // __device__, __constant__, __managed__, or cudaHostRegister's
  bool address_given = false;  // of a variable, by cudaGetSymbolAddress
  bool on_heap = false;        // from malloc or new in a kernel
  uint32_t last_block = 0;     // that touched a shared variable
  uint32_t number = 0;         // below most_regions, and no other's until this one is freed
  size_t pitch = 0;            // from cudaMallocPitch, if that has padded the rows
  std::string name;
  Code made_at;

  ptrdiff_t offset_of(const volatile void* address) const {
    return static_cast<const volatile std::byte*>(address) - start;
  }
  bool holds(const volatile void* address, size_t count) const {
    size_t offset = offset_of(address);
    return offset <= bytes && count <= bytes - offset;  // a freed region has no bytes
  }
  bool open_to_host() const { return space == Space::managed || space == Space::pinned; }

  size_t fingerprint() const;    // of its contents
  std::string variable() const;  // its name, or nothing
  std::string title() const;     // "global memory (sums)"
};

inline bool is_shared_array(const Region& region) {
  return region.space == Space::shared && region.bytes > 8;
}

inline constexpr uintptr_t first_address = uintptr_t{1} << 40;  // Linux puts nothing near here
inline constexpr int granule_bits = 28;
inline constexpr size_t granule_count = size_t{1} << 18;
inline constinit Region* granules[granule_count];

inline size_t granule_of(const volatile void* address) {
  return (reinterpret_cast<uintptr_t>(address) - first_address) >> granule_bits;
}

// Null for an address of the host, and for a variable.
inline Region* region_at(const volatile void* address) {
  return granule_of(address) < granule_count ? granules[granule_of(address)] : nullptr;
}

// Bounds on some addresses, as a quick first test.
struct Envelope {
  uintptr_t low = 0;
  size_t bytes = 0;

  void cover(const volatile void* start, size_t count) {
    const auto first = reinterpret_cast<uintptr_t>(start);
    const uintptr_t high = std::max(low + bytes, first + count);
    low = bytes == 0 ? first : std::min(low, first);
    bytes = high - low;
  }
  bool holds(const volatile void* address) const {
    return reinterpret_cast<uintptr_t>(address) - low < bytes;
  }
};
inline constinit Envelope around_variables;
inline constinit Envelope around_watched;  // the host's own memory: registered, or holding poison

// A first test for every access of the host's, with one load: is anything in this granule a region,
// or within one of those envelopes?
inline constinit bool watched_granules[size_t{1} << 20];
inline bool& may_be_watched(const volatile void* address) {
  return watched_granules[(reinterpret_cast<uintptr_t>(address) >> granule_bits) %
                          std::size(watched_granules)];
}
void watch_host_memory(const void* start, size_t bytes);

// With `slack`, also a variable that lies that near.
Region* variable_at(const volatile void* address, size_t slack = 0);
inline Region* find_region(const volatile void* address) {
  return region_at(address) ? region_at(address) : variable_at(address);
}

// Null if the machine has too little memory.
Region* add_region(Space space, size_t bytes, std::string name, Code made_at);
void free_region(Region& region);
std::vector<Region*> allocations();  // the live regions that are not variables or shared memory
std::vector<Region*> all_regions();
size_t fingerprint_of_global_memory();  // of all that is not shared
size_t allocated_bytes();
Region* add_to_heap(size_t bytes, size_t limit, Code made_at);  // null if it would pass the limit

void add_variable(const volatile void* address, size_t bytes, Space space, std::string name,
                  Code made_at);
void remove_variable(Region& variable);

// After a kernel was stopped, or ran unchecked, nothing can be said of what it has written.
void announce_all_as_written();

}  // namespace simulator

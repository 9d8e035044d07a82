// A function has one address on the host and another on a GPU, so a kernel cannot call through a
// pointer, or a table of virtual functions, that the host made. Here the two are the same. So the
// runtime notes which side each such address has come from, and simcc/indirect_calls.py has every
// call through a pointer look that up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simulator {

// The rest of a long copy, or of a large allocation, is taken for numbers.
inline constexpr size_t bytes_with_addresses = 16 << 10;

enum class Origin : uint8_t { unknown, host, device };

// These bytes have crossed to the other side, or an object has been made with this table. The
// device has the last word: where both sides have made an address, calls to it are let off.
void note_code_addresses(const volatile void* start, size_t bytes, Origin origin);

// To managed or pinned memory. The hook comes before a store, so the bytes are looked at later: at
// the host's next access or launch.
void note_host_access(const volatile void* address, size_t bytes, bool writes);
void finish_host_access();

}  // namespace simulator

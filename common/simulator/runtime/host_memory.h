// How large the host's own objects are, so that a copy past the end of one is seen.
#pragma once

#include <cstddef>

namespace simulator {

// What a .cu file has got from malloc, new and their kin. It is forgotten when anyone frees it.
void* note_host_allocation(void* start, size_t bytes);
bool forget_host_allocation(const void* start);  // false if it was not known

// The bytes from an address to the end of its allocation, local array or static variable. SIZE_MAX
// if that is not known.
size_t room_on_host(const void* address);

}  // namespace simulator

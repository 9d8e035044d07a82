// Texture and surface objects. A handle is a number, from 1 up, that is never used again.
#pragma once

#include <array>

#include "../runtime/source.h"
#include "arrays.h"

namespace simulator {

struct Texture {
  const std::byte* start;
  cudaChannelFormatDesc format;
  std::array<int, 3> size;
  size_t pitch;
  cudaResourceType resource;
  unsigned flags = 0;  // of its array
  cudaTextureDesc how{};
  bool is_surface = false;
  bool destroyed = false;

  const std::byte* address_of(int x, int y, int z) const {
    return start + (size_t(z) * size[1] + y) * pitch + x * bytes_of(format);
  }
};

// For a kernel, which is stopped if there is no such object.
const Texture& texture_of(unsigned long long handle, bool is_surface, Code caller);

}  // namespace simulator

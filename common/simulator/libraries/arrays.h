// What textures need to know of arrays and formats.
#pragma once

#include <string>

#include "array_functions.h"

namespace simulator {

bool is_array(cudaArray_const_t array);
inline size_t bytes_of(const cudaChannelFormatDesc& format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

bool is_format(const cudaChannelFormatDesc& format);
inline constexpr const char* formats_allowed =
    "a format has 1, 2 or 4 channels, which all have 8, 16 or 32 bits";

}  // namespace simulator

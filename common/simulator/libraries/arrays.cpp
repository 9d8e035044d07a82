// CUDA's arrays, and the geometry of copies to and from them.
#include "arrays.h"

#include <algorithm>
#include <set>

#include "../runtime/device.h"
#include "../runtime/faults.h"
#include "../runtime/local_checks.h"
#include "../runtime/words.h"

namespace simulator {
namespace {

constexpr const char* no_such_array = "this array was never allocated, or has been freed";

std::set<cudaArray_const_t>& arrays() {
  static auto& all = lasting<std::set<cudaArray_const_t>>();
  return all;
}

bool has_a_shape(cudaExtent size, unsigned flags) {
  const cudaDeviceProp card;
  if (size.width == 0) return false;
  if ((flags & cudaArrayCubemap) != 0) return size.width == size.height && size.depth == 6;
  if ((flags & cudaArrayLayered) != 0)
    return size.depth >= 1 && size.depth <= size_t(card.maxTexture2DLayered[2]);
  if (size.depth == 0)
    return size.width <= size_t(card.maxTexture2D[0]) &&
           size.height <= size_t(card.maxTexture2D[1]);
  return size.height > 0 &&
         std::max({size.width, size.height, size.depth}) <= size_t(card.maxTexture3D[0]);
}

cudaPitchedPtr box_of(const cudaArray& array) {
  const size_t row = array.extent.width * bytes_of(array.format);
  return {array.memory, row, row, array.extent.height};
}

// Moves `box` to where one side of a copy begins. Returns an error if the copy leaves that side.
cudaError_t enter_side(cudaPitchedPtr& box, cudaArray_const_t array, cudaPos at, cudaExtent size) {
  if (array != nullptr) {
    box = box_of(*array);
    at.x *= bytes_of(array->format);
    if (at.z + size.depth > array->extent.depth) return cudaErrorInvalidValue;
  }
  const bool has_rows = array != nullptr || at.z + size.depth > 1;
  box.ptr = slice_of(box, at.z) + at.y * box.pitch + at.x;
  if (at.x + size.width <= box.pitch && (!has_rows || at.y + size.height <= box.ysize))
    return cudaSuccess;
  return array != nullptr ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
}

}  // namespace

bool is_array(cudaArray_const_t array) {
  const auto guard = lock_device();
  return arrays().contains(array);
}

bool is_format(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool has_bits = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool has_channels = z == w && (y == x ? z == x || z == 0 : y == 0 && z == 0);
  return has_bits && has_channels && unsigned(kind) < cudaChannelFormatKindNone;
}

cudaError_t describe_array(cudaArray_t* array, const cudaChannelFormatDesc* format,
                           cudaExtent extent, unsigned flags, size_t* bytes) {
  const Code caller = SIMULATOR_CALLER;
  const auto guard = lock_device();
  if (array == nullptr || format == nullptr) return refuse_null_result(caller);
  if (!is_format(*format))
    return refuse(cudaErrorInvalidChannelDescriptor, caller, formats_allowed);
  if (!has_a_shape(extent, flags)) {
    return refuse(cudaErrorInvalidValue, caller,
                  text("an array of this kind cannot be ", extent.width, " x ", extent.height,
                       " x ", extent.depth));
  }
  extent.height = std::max<size_t>(extent.height, 1);
  extent.depth = std::max<size_t>(extent.depth, 1);
  *array = new cudaArray{nullptr, *format, extent, flags};
  arrays().insert(*array);
  *bytes = bytes_of(*format) * extent.width * extent.height * extent.depth;
  return cudaSuccess;
}

cudaError_t forget_array(cudaArray_t array, void** memory) {
  const auto guard = lock_device();
  if (array == nullptr) return cudaSuccess;
  if (arrays().erase(array) == 0)
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER, no_such_array);
  *memory = array->memory;
  delete array;
  return cudaSuccess;
}

cudaError_t find_in_array(cudaPitchedPtr* found, cudaArray_const_t array, size_t x, size_t y,
                          size_t width, size_t height, bool has_array_on_device) {
  const Code caller = SIMULATOR_CALLER;
  if (!has_array_on_device)
    return refuse(cudaErrorInvalidMemcpyDirection, caller,
                  "an array is device memory. Is the direction right?");
  if (!is_array(array)) return refuse(cudaErrorInvalidValue, caller, no_such_array);
  *found = box_of(*array);
  if (height > 0 && (x + width > found->pitch || y + height > found->ysize)) {
    return refuse(cudaErrorInvalidValue, caller,
                  text("the copy does not fit the array, which has ", found->ysize, " rows of ",
                       found->pitch, " bytes"));
  }
  found->ptr = slice_of(*found, 0) + y * found->pitch + x;
  return cudaSuccess;
}

cudaError_t simplify_copy(cudaMemcpy3DParms* plain, const cudaMemcpy3DParms* given) {
  const Code caller = SIMULATOR_CALLER;
  if (given == nullptr) return refuse(cudaErrorInvalidValue, caller, "the copy is a null pointer");
  if (has_unset_word(given->srcArray) || has_unset_word(given->dstArray)) {
    report_unset_description("cudaMemcpy3DParms", caller);
    return sticky_error();
  }
  cudaMemcpy3DParms copy = *given;
  for (cudaArray_const_t array : {copy.srcArray, copy.dstArray}) {
    if (array == nullptr) continue;
    if (!is_array(array)) return refuse(cudaErrorInvalidValue, caller, no_such_array);
    copy.extent.width = given->extent.width * bytes_of(array->format);
  }
  const cudaError_t error =
      std::max(enter_side(copy.srcPtr, copy.srcArray, copy.srcPos, copy.extent),
               enter_side(copy.dstPtr, copy.dstArray, copy.dstPos, copy.extent));
  if (error != cudaSuccess) {
    return refuse(error, caller,
                  "the extent does not fit the source or the destination. Its width counts elements"
                  " if an array takes part, and otherwise bytes");
  }
  *plain = copy;
  return cudaSuccess;
}

}  // namespace simulator

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  if (format == nullptr) return simulator::refuse_null_result(SIMULATOR_CALLER);
  if (!simulator::is_array(array))
    return simulator::refuse(cudaErrorInvalidValue, SIMULATOR_CALLER, simulator::no_such_array);
  *format = array->format;
  return simulator::sticky_error();
}

#include "textures.h"

#include <deque>

#include "../runtime/block.h"
#include "../runtime/local_checks.h"
#include "../runtime/words.h"

namespace simulator {
namespace {

// Kernels read it with no lock, since the device is locked while they run.
std::deque<Texture>& textures() {
  static auto& all = lasting<std::deque<Texture>>();
  return all;
}

bool exists(unsigned long long handle) {
  return handle - 1 < textures().size() && !textures()[handle - 1].destroyed;
}

Texture layout_of(const cudaResourceDesc& resource) {
  const auto bytes = [](const void* memory) { return static_cast<const std::byte*>(memory); };
  if (resource.resType == cudaResourceTypeArray) {
    const auto& [memory, format, size, flags] = *resource.res.array.array;
    return {bytes(memory),
            format,
            {int(size.width), int(size.height), int(size.depth)},
            size.width * bytes_of(format),
            resource.resType,
            flags};
  }
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [memory, format, size] = resource.res.linear;
    const size_t width = size / std::max<size_t>(bytes_of(format), 1);
    return {bytes(memory), format, {int(width), 1, 1}, size, resource.resType};
  }
  const auto& [memory, format, width, height, pitch] = resource.res.pitch2D;
  return {bytes(memory), format, {int(width), int(height), 1}, pitch, resource.resType};
}

struct Objection {
  cudaError_t error = cudaSuccess;
  std::string why;
};

Objection objection_to(const Texture& t) {
  const cudaDeviceProp card;
  const bool is_whole = t.format.f != cudaChannelFormatKindFloat;
  const bool as_fraction = t.how.readMode == cudaReadModeNormalizedFloat;
  if (!is_format(t.format)) return {cudaErrorInvalidChannelDescriptor, formats_allowed};
  if (unsigned(t.how.addressMode[0]) > cudaAddressModeBorder)
    return {cudaErrorInvalidValue,
            "there is no such address mode. Was the description set to zero?"};
  if (as_fraction && (!is_whole || t.format.x == 32))
    return {cudaErrorInvalidNormSetting, "only integers of 8 or 16 bits can be read as fractions"};
  if (t.how.filterMode == cudaFilterModeLinear && is_whole && !as_fraction)
    return {cudaErrorInvalidFilterSetting, "only a texture that gives floats can be filtered"};
  if (find_region(t.start) == nullptr) return {cudaErrorInvalidValue, "this is not device memory"};
  if (reinterpret_cast<uintptr_t>(t.start) % card.textureAlignment != 0)
    return {cudaErrorInvalidValue,
            text("a texture must be aligned to ", card.textureAlignment, " bytes")};
  if (t.resource == cudaResourceTypePitch2D && t.pitch % card.texturePitchAlignment != 0)
    return {cudaErrorInvalidValue, "the pitch is no multiple of 32. Use cudaMallocPitch"};
  if (t.size[0] <= 0 || t.size[1] <= 0 || t.pitch < t.size[0] * bytes_of(t.format))
    return {cudaErrorInvalidValue, "the texture is empty, or its rows are longer than its pitch"};
  return {};
}

// With no `how`, it is a surface.
cudaError_t create(unsigned long long* handle, const cudaResourceDesc* resource,
                   const cudaTextureDesc* how, Code caller) {
  const auto guard = lock_device();
  if (handle == nullptr || resource == nullptr) return refuse_null_result(caller);
  if (resource->resType == cudaResourceTypeArray && !is_array(resource->res.array.array)) {
    return refuse(cudaErrorInvalidResourceHandle, caller,
                  "this array was never allocated, or has been freed. Is resType set?");
  }
  Texture texture = layout_of(*resource);
  texture.is_surface = how == nullptr;
  if (how != nullptr) texture.how = *how;
  if (has_unset_word(texture.how)) {
    report_unset_description("cudaTextureDesc", caller);
    texture.how = {};
  }
  if (const auto [error, why] = objection_to(texture); error != cudaSuccess)
    return refuse(error, caller, why);
  textures().push_back(texture);
  *handle = textures().size();
  return sticky_error();
}

cudaError_t destroy(unsigned long long handle, Code caller) {
  const auto guard = lock_device();
  if (handle == 0) return sticky_error();
  if (!exists(handle))
    return refuse(cudaErrorInvalidValue, caller, "this object was never created, or is destroyed");
  textures()[handle - 1].destroyed = true;
  return sticky_error();
}

}  // namespace

const Texture& texture_of(unsigned long long handle, bool is_surface, Code caller) {
  expect_kernel(caller);
  if (!exists(handle) || textures()[handle - 1].is_surface != is_surface) {
    stop_kernel(caller, text("uses a ", is_surface ? "surface" : "texture",
                             " object that was never created, or has been destroyed"));
  }
  return textures()[handle - 1];
}

}  // namespace simulator

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, decltype(nullptr) /*no_view*/) {
  return simulator::create(how == nullptr ? nullptr : texture, resource, how, SIMULATOR_CALLER);
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return simulator::create(surface, resource, nullptr, SIMULATOR_CALLER);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return simulator::destroy(texture, SIMULATOR_CALLER);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return simulator::destroy(surface, SIMULATOR_CALLER);
}

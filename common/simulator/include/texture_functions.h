// A kernel's fetches from textures, and its loads and stores on surfaces.
#pragma once

#include "cuda_runtime.h"

namespace simulator {

enum class Fetch { by_index, line, plane, box, line_in_layer, plane_in_layer, cube };

// The four channels at a point. A layer is given as z. `as_floats` is what the caller expects.
struct Texel {
  double channel[4];
};
Texel fetch(cudaTextureObject_t texture, Fetch kind, bool as_floats, double x, float y, float z);

template <class T>
SIMULATOR_INLINE T fetch(cudaTextureObject_t texture, Fetch kind, double x, float y = 0,
                         float z = 0) {
  using Part = typename PartOf<T>::Type;
  using Exact = std::conditional_t<std::is_integral_v<Part>, long long, double>;
  const Texel texel = fetch(texture, kind, !std::is_integral_v<Part>, x, y, z);
  const auto part = [&](int i) { return Part(Exact(texel.channel[i])); };
  if constexpr (sizeof(T) == sizeof(Part)) {
    return {part(0)};
  } else if constexpr (sizeof(T) == 2 * sizeof(Part)) {
    return {part(0), part(1)};
  } else {
    return {part(0), part(1), part(2), part(3)};
  }
}

// Null outside the surface, if the mode allows that. x counts bytes.
void* place_on_surface(cudaSurfaceObject_t surface, size_t bytes, int x, int y, int z,
                       cudaSurfaceBoundaryMode mode);

}  // namespace simulator

template <class T>
SIMULATOR_INLINE T tex1Dfetch(cudaTextureObject_t texture, int index) {
  return simulator::fetch<T>(texture, simulator::Fetch::by_index, index);
}
template <class T>
SIMULATOR_INLINE T tex1D(cudaTextureObject_t texture, float x) {
  return simulator::fetch<T>(texture, simulator::Fetch::line, x);
}
template <class T>
SIMULATOR_INLINE T tex2D(cudaTextureObject_t texture, float x, float y) {
  return simulator::fetch<T>(texture, simulator::Fetch::plane, x, y);
}
template <class T>
SIMULATOR_INLINE T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  return simulator::fetch<T>(texture, simulator::Fetch::box, x, y, z);
}
template <class T>
SIMULATOR_INLINE T tex1DLayered(cudaTextureObject_t texture, float x, int layer) {
  return simulator::fetch<T>(texture, simulator::Fetch::line_in_layer, x, 0, float(layer));
}
template <class T>
SIMULATOR_INLINE T tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer) {
  return simulator::fetch<T>(texture, simulator::Fetch::plane_in_layer, x, y, float(layer));
}
template <class T>
SIMULATOR_INLINE T texCubemap(cudaTextureObject_t texture, float x, float y, float z) {
  return simulator::fetch<T>(texture, simulator::Fetch::cube, x, y, z);
}

template <class T>
SIMULATOR_INLINE T surf3Dread(cudaSurfaceObject_t surface, int x, int y, int z,
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  const void* place = simulator::place_on_surface(surface, sizeof(T), x, y, z, mode);
  return place == nullptr ? T() : *static_cast<const T*>(place);
}
template <class T>
SIMULATOR_INLINE T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  return surf3Dread<T>(surface, x, y, 0, mode);
}
template <class T>
SIMULATOR_INLINE void surf2Dread(T* value, cudaSurfaceObject_t surface, int x, int y,
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  *value = surf3Dread<T>(surface, x, y, 0, mode);
}
template <class T>
SIMULATOR_INLINE T surf1Dread(cudaSurfaceObject_t surface, int x,
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  return surf3Dread<T>(surface, x, 0, 0, mode);
}

template <class T>
SIMULATOR_INLINE void surf3Dwrite(T value, cudaSurfaceObject_t surface, int x, int y, int z,
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  void* place = simulator::place_on_surface(surface, sizeof(T), x, y, z, mode);
  if (place != nullptr) *static_cast<T*>(place) = value;
}
template <class T>
SIMULATOR_INLINE void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  surf3Dwrite(value, surface, x, y, 0, mode);
}
template <class T>
SIMULATOR_INLINE void surf1Dwrite(T value, cudaSurfaceObject_t surface, int x,
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  surf3Dwrite(value, surface, x, 0, 0, mode);
}

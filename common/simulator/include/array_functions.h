// The host's calls for arrays, textures and three dimensions. cuda_runtime.h ends with this. The
// copies are made of cudaMemcpy2D's, and so have its checks.
#pragma once

#include "cuda_runtime.h"
#include "texture_types.h"

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, decltype(nullptr) no_view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array);

namespace simulator {

// These set up and take down all of an array but its memory.
cudaError_t describe_array(cudaArray_t* array, const cudaChannelFormatDesc* format,
                           cudaExtent extent, unsigned flags, size_t* bytes);
cudaError_t forget_array(cudaArray_t array, void** memory);

// Finds where a piece of an array begins, if it lies within that. Its x and width count bytes. A
// piece with a height of 0 runs on from row to row.
cudaError_t find_in_array(cudaPitchedPtr* found, cudaArray_const_t array, size_t x, size_t y,
                          size_t width, size_t height, bool has_array_on_device);

// The same copy between two plain pointers, with its width in bytes and no offsets.
cudaError_t simplify_copy(cudaMemcpy3DParms* plain, const cudaMemcpy3DParms* given);

inline char* slice_of(const cudaPitchedPtr& box, size_t z) {
  return static_cast<char*>(box.ptr) + z * box.ysize * box.pitch;
}

}  // namespace simulator

SIMULATOR_INLINE cudaError_t cudaMalloc3DArray(cudaArray_t* array,
                                               const cudaChannelFormatDesc* format,
                                               cudaExtent extent, unsigned flags = 0) {
  size_t bytes = 0;
  const cudaError_t error = simulator::describe_array(array, format, extent, flags, &bytes);
  return error != cudaSuccess ? error : cudaMalloc(&(*array)->memory, bytes);
}
SIMULATOR_INLINE cudaError_t cudaMallocArray(cudaArray_t* array,
                                             const cudaChannelFormatDesc* format, size_t width,
                                             size_t height = 0, unsigned flags = 0) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}
SIMULATOR_INLINE cudaError_t cudaFreeArray(cudaArray_t array) {
  void* memory = nullptr;
  const cudaError_t error = simulator::forget_array(array, &memory);
  return error != cudaSuccess ? error : cudaFree(memory);
}

// Declares `place`, or returns the error.
#define SIMULATOR_FIND(width, height, wrong_way)                                         \
  cudaPitchedPtr place{};                                                                \
  if (const cudaError_t error =                                                          \
          simulator::find_in_array(&place, array, x, y, width, height,                   \
                                   kind != (wrong_way) && kind != cudaMemcpyHostToHost)) \
  return error

SIMULATOR_INLINE cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y,
                                               const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  SIMULATOR_FIND(bytes, 0, cudaMemcpyDeviceToHost);
  return cudaMemcpy(place.ptr, from, bytes, kind);
}
SIMULATOR_INLINE cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x,
                                                 size_t y, size_t bytes, cudaMemcpyKind kind) {
  SIMULATOR_FIND(bytes, 0, cudaMemcpyHostToDevice);
  return cudaMemcpy(to, place.ptr, bytes, kind);
}
SIMULATOR_INLINE cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y,
                                                 const void* from, size_t pitch, size_t width,
                                                 size_t height, cudaMemcpyKind kind) {
  SIMULATOR_FIND(width, height, cudaMemcpyDeviceToHost);
  return cudaMemcpy2D(place.ptr, place.pitch, from, pitch, width, height, kind);
}
SIMULATOR_INLINE cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y,
                                                      const void* from, size_t pitch, size_t width,
                                                      size_t height, cudaMemcpyKind kind,
                                                      cudaStream_t stream = {}) {
  SIMULATOR_FIND(width, height, cudaMemcpyDeviceToHost);
  return cudaMemcpy2DAsync(place.ptr, place.pitch, from, pitch, width, height, kind, stream);
}
SIMULATOR_INLINE cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t array,
                                                   size_t x, size_t y, size_t width, size_t height,
                                                   cudaMemcpyKind kind) {
  SIMULATOR_FIND(width, height, cudaMemcpyHostToDevice);
  return cudaMemcpy2D(to, pitch, place.ptr, place.pitch, width, height, kind);
}
SIMULATOR_INLINE cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch,
                                                        cudaArray_const_t array, size_t x, size_t y,
                                                        size_t width, size_t height,
                                                        cudaMemcpyKind kind,
                                                        cudaStream_t stream = {}) {
  SIMULATOR_FIND(width, height, cudaMemcpyHostToDevice);
  return cudaMemcpy2DAsync(to, pitch, place.ptr, place.pitch, width, height, kind, stream);
}

SIMULATOR_INLINE cudaError_t cudaMalloc3D(cudaPitchedPtr* box, cudaExtent extent) {
  *box = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&box->ptr, &box->pitch, extent.width, extent.height * extent.depth);
}

SIMULATOR_INLINE cudaError_t cudaMemset3D(cudaPitchedPtr box, int value, cudaExtent extent) {
  cudaError_t error = cudaSuccess;
  for (size_t z = 0; z < extent.depth && error == cudaSuccess; ++z)
    error =
        cudaMemset2D(simulator::slice_of(box, z), box.pitch, value, extent.width, extent.height);
  return error;
}

namespace simulator {
SIMULATOR_INLINE cudaError_t copy_slices(const cudaMemcpy3DParms* given,
                                         const cudaStream_t* stream) {
  cudaMemcpy3DParms copy{};
  cudaError_t error = simplify_copy(&copy, given);
  const size_t width = copy.extent.width;
  const size_t height = copy.extent.height;
  for (size_t z = 0; z < copy.extent.depth && error == cudaSuccess; ++z) {
    char* to = slice_of(copy.dstPtr, z);
    const char* from = slice_of(copy.srcPtr, z);
    error = stream == nullptr ? cudaMemcpy2D(to, copy.dstPtr.pitch, from, copy.srcPtr.pitch, width,
                                             height, copy.kind)
                              : cudaMemcpy2DAsync(to, copy.dstPtr.pitch, from, copy.srcPtr.pitch,
                                                  width, height, copy.kind, *stream);
  }
  return error;
}
}  // namespace simulator

SIMULATOR_INLINE cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return simulator::copy_slices(copy, nullptr);
}
SIMULATOR_INLINE cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy,
                                               cudaStream_t stream = {}) {
  return simulator::copy_slices(copy, &stream);
}

// The types of arrays, textures and copies in three dimensions.
#pragma once

#include <type_traits>

#include "driver_types.h"

// clang-format off
enum cudaChannelFormatKind : int {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone,
};
enum cudaResourceType : int {
  cudaResourceTypeArray, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D,
};
enum cudaTextureAddressMode : int {
  cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder,
};
enum cudaTextureFilterMode : int { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode : int { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
constexpr unsigned
    cudaArrayDefault = 0, cudaArrayLayered = 1, cudaArraySurfaceLoadStore = 2, cudaArrayCubemap = 4;
// clang-format on

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

// The bits of each channel.
struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};

// On a card its layout is secret. Here it is device memory, row after row with no gaps.
struct cudaArray {
  void* memory;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // each at least 1
  unsigned flags;
};
using cudaArray_t = cudaArray*;
using cudaArray_const_t = const cudaArray*;

struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  float borderColor[4];
  int normalizedCoords;
};

inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline cudaPitchedPtr make_cudaPitchedPtr(void* memory, size_t pitch, size_t width, size_t height) {
  return {memory, pitch, width, height};
}

namespace simulator {
// The type of a vector's parts, or of a number itself.
template <class T, class = void>
struct PartOf {
  using Type = T;
};
template <class T>
struct PartOf<T, decltype(void(sizeof(T::x)))> {
  using Type = decltype(T::x);
};
}  // namespace simulator

inline cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Part = typename simulator::PartOf<T>::Type;
  constexpr int bits = 8 * sizeof(Part);
  constexpr int parts = 8 * sizeof(T) / bits;
  constexpr auto whole =
      std::is_signed<Part>::value ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  constexpr auto kind = std::is_integral<Part>::value ? whole : cudaChannelFormatKindFloat;
  int bits_of_channel[4] = {};  // x, y, z and w. One that T lacks has none
  for (int i = 0; i < parts && i < 4; ++i) bits_of_channel[i] = bits;
  return {bits_of_channel[0], bits_of_channel[1], bits_of_channel[2], bits_of_channel[3], kind};
}

// What the texture units do: from a point to the elements around it, and their weighted mean.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "../runtime/accesses.h"
#include "../runtime/words.h"
#include "small_floats.h"
#include "texture_functions.h"
#include "textures.h"

namespace simulator {
namespace {

constexpr int outside = -1;
constexpr int whole_weight = 256;

double channel_at(const std::byte* address, const Texture& t) {
  const int bits = t.format.x;
  uint32_t word = 0;
  std::memcpy(&word, address, bits / 8);
  if (t.format.f == cudaChannelFormatKindFloat)
    return bits == 16 ? small_float_value(half_format, word) : __builtin_bit_cast(float, word);
  const bool is_signed = t.format.f == cudaChannelFormatKindSigned;
  const double value = is_signed ? double(int32_t(word << (32 - bits)) >> (32 - bits)) : word;
  if (t.how.readMode == cudaReadModeElementType) return value;
  return std::max(-1.0, value / ((1 << (bits - int(is_signed))) - 1));
}

Texel element_at(const Texture& t, int x, int y, int z, CallSite site) {
  Texel texel{};
  const size_t channels = bytes_of(t.format) / (t.format.x / 8);
  if (x == outside || y == outside || z == outside) {
    if (t.resource != cudaResourceTypeLinear)
      std::copy_n(t.how.borderColor, channels, texel.channel);
    return texel;
  }
  const std::byte* address = t.address_of(x, y, z);
  announce_any_access(address, bytes_of(t.format), Use::read, site);
  for (size_t i = 0; i < channels; ++i)
    texel.channel[i] = channel_at(address + i * t.format.x / 8, t);
  return texel;
}

// Only normalised coordinates can wrap or mirror.
int index_within(long index, long size, cudaTextureAddressMode mode, bool normalised) {
  if (index >= 0 && index < size) return int(index);
  if (mode == cudaAddressModeBorder) return outside;
  if (mode == cudaAddressModeClamp || !normalised) return int(std::clamp(index, 0L, size - 1));
  const long in_period = (index % (2 * size) + 2 * size) % (2 * size);
  if (in_period < size) return int(in_period);
  return int(mode == cudaAddressModeWrap ? in_period - size : 2 * size - 1 - in_period);
}

// The two elements on either side of a coordinate, and the weight of the second.
struct Neighbours {
  int index[2];
  int weight = 0;
};

Neighbours neighbours_of(const Texture& t, int axis, double coordinate) {
  constexpr double far = 1e15;
  const bool normalised = t.how.normalizedCoords != 0;
  const int size = t.size[axis];
  double place =
      std::isnan(coordinate) ? 0 : std::clamp(coordinate * (normalised ? size : 1), -far, far);
  const bool filtered = t.how.filterMode == cudaFilterModeLinear;
  if (filtered) place = std::floor((place - 0.5) * whole_weight + 0.5) / whole_weight;
  const long first = long(std::floor(place));
  const auto mode =
      (t.flags & cudaArrayCubemap) != 0 ? cudaAddressModeClamp : t.how.addressMode[axis];
  const int low = index_within(first, size, mode, normalised);
  const int high = index_within(first + 1, size, mode, normalised);
  return {{low, high}, filtered && low != high ? int((place - double(first)) * whole_weight) : 0};
}

// The part of a share that goes to one of two neighbours. The card rounds one of the two parts to a
// whole 256th, and leaves the rest to the other.
int part_of(int share, const Neighbours& pair, unsigned which, unsigned rounded = 1) {
  const int weight = rounded == 1 ? pair.weight : whole_weight - pair.weight;
  const int part = (share * weight + whole_weight / 2) / whole_weight;
  return which == rounded ? part : share - part;
}

Texel mean_of(const Texture& t, const Neighbours& x, const Neighbours& y, const Neighbours& z,
              CallSite site) {
  if (x.weight + y.weight + z.weight == 0)
    return element_at(t, x.index[0], y.index[0], z.index[0], site);
  Texel sum{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    const unsigned i = corner & 1;
    const unsigned j = corner >> 1 & 1;
    const unsigned k = corner >> 2;
    const int weight = part_of(part_of(part_of(whole_weight, z, k), x, i), y, j, i);
    if (weight == 0) continue;
    const Texel one = element_at(t, x.index[i], y.index[j], z.index[k], site);
    for (int channel = 0; channel < 4; ++channel)
      sum.channel[channel] += one.channel[channel] * weight / whole_weight;
  }
  return sum;
}

// The direction's longest part chooses the face, and the other two the point on that.
Texel from_cube(const Texture& t, float x, float y, float z, CallSite site) {
  const float longest = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const auto on_face = [&](int face, float across, float down) {
    return mean_of(t, neighbours_of(t, 0, (across / longest + 1) / 2),
                   neighbours_of(t, 1, (down / longest + 1) / 2), {{face, face}}, site);
  };
  if (std::abs(z) == longest) return z >= 0 ? on_face(4, x, -y) : on_face(5, -x, -y);
  if (std::abs(y) == longest) return y >= 0 ? on_face(2, x, z) : on_face(3, x, -z);
  return x >= 0 ? on_face(0, -z, -y) : on_face(1, z, -y);
}

void expect_fitting_fetch(const Texture& t, Fetch kind, bool as_floats, Code caller) {
  const bool gives_floats =
      t.format.f == cudaChannelFormatKindFloat || t.how.readMode == cudaReadModeNormalizedFloat;
  if (as_floats != gives_floats) {
    stop_kernel(caller,
                text("fetches ", as_floats ? "floats" : "integers", " from a texture that gives ",
                     gives_floats ? "floats" : "integers"),
                "the type of the fetch must go with the texture's format and read mode.");
  }
  if ((kind == Fetch::by_index) != (t.resource == cudaResourceTypeLinear)) {
    stop_kernel(caller, "uses the wrong fetch for its texture",
                "tex1Dfetch is for cudaResourceTypeLinear, and the others are for arrays and "
                "pitched memory.");
  }
  const bool layered = kind == Fetch::line_in_layer || kind == Fetch::plane_in_layer;
  if (layered != ((t.flags & cudaArrayLayered) != 0) ||
      (kind == Fetch::cube) != ((t.flags & cudaArrayCubemap) != 0))
    stop_kernel(caller, "uses the wrong fetch for its texture", "see the flags of its array.");
}

}  // namespace

Texel fetch(cudaTextureObject_t texture, Fetch kind, bool as_floats, double x, float y, float z) {
  const CallSite site = SIMULATOR_CALL_SITE;
  const Texture& t = texture_of(texture, false, site.code);
  expect_fitting_fetch(t, kind, as_floats, site.code);
  if (kind == Fetch::by_index)
    return element_at(t, x >= 0 && x < t.size[0] ? int(x) : outside, 0, 0, site);
  if (kind == Fetch::cube) return from_cube(t, float(x), y, z, site);
  // A line is a plane of one row, which is read at y = 0.
  const int layer = int(z >= 0 && z < float(t.size[2]) ? z : float(t.size[2] - 1));
  return mean_of(t, neighbours_of(t, 0, x), neighbours_of(t, 1, y),
                 kind == Fetch::box ? neighbours_of(t, 2, z) : Neighbours{{layer, layer}}, site);
}

void* place_on_surface(cudaSurfaceObject_t surface, size_t bytes, int x, int y, int z,
                       cudaSurfaceBoundaryMode mode) {
  const Code caller = SIMULATOR_CALLER;
  const Texture& t = texture_of(surface, true, caller);
  if (x % int(bytes) != 0) {
    stop_kernel(caller, text("uses a surface at x = ", x, ", which is no multiple of ", bytes),
                "a surface's x counts bytes.", cudaErrorMisalignedAddress);
  }
  const int near_x = std::clamp(x, 0, int(t.pitch - bytes));
  const int near_y = std::clamp(y, 0, t.size[1] - 1);
  const int near_z = std::clamp(z, 0, t.size[2] - 1);
  if (near_x != x || near_y != y || near_z != z) {
    if (mode == cudaBoundaryModeZero) return nullptr;
    if (mode == cudaBoundaryModeTrap)
      stop_kernel(caller, text("uses a surface out of bounds, at (", x, ", ", y, ", ", z, ')'));
  }
  return const_cast<std::byte*>(t.address_of(0, near_y, near_z)) + near_x;
}

}  // namespace simulator

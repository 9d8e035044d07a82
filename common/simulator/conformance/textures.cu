// Arrays, textures and surfaces. A line of fetches has one result for each coordinate.
#include <cuda_fp16.h>

#include "calls.cuh"

constexpr int width = 4;
constexpr int height = 3;
constexpr int depth = 2;
constexpr int count = 18;
__device__ float coordinates[count] = {-5.3F, -1,   -0.2F, 0,    0.1F, 0.4999F, 0.5F, 0.75F, 0.999F,
                                       1,     1.3F, 2.77F, 3.6F, 4,    4.2F,    9.5F, 1e9F,  NAN};

template <class T>
std::vector<T> texels(int many = 256) {
  std::vector<T> values(many);
  for (int i = 0; i < many; ++i) values[i] = T(i * i * 37 % 251 + 1);
  return values;
}

template <class Fetch>
__global__ void fetch_each(Fetch fetch, float* results) {
  results[threadIdx.x] = fetch(coordinates[threadIdx.x]);
}

template <class Fetch>
void show_fetches(const char* label, Fetch fetch) {
  float* results = uploaded(std::vector<float>(count));
  fetch_each<<<1, count>>>(fetch, results);
  show_values(label, downloaded(results, count));
}
#define FETCH(...) \
  show_fetches(#__VA_ARGS__ " within 1e-6", [t] __device__(float x) { return float(__VA_ARGS__); })

template <class T>
cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  std::vector<T> values = texels<T>();
  cudaMemcpy3DParms copy = {};
  copy.srcPtr =
      make_cudaPitchedPtr(values.data(), width * sizeof(T), width, extent.height + !extent.height);
  copy.dstArray = resource.res.array.array;
  copy.extent =
      make_cudaExtent(width, extent.height + !extent.height, extent.depth + !extent.depth);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, int address, int filter,
                               int normalized, int as_fraction = 0) {
  cudaTextureDesc how = {};
  for (auto& mode : how.addressMode) mode = cudaTextureAddressMode(address);
  how.filterMode = cudaTextureFilterMode(filter);
  how.readMode = cudaTextureReadMode(as_fraction);
  how.normalizedCoords = normalized;
  how.borderColor[0] = 1000;
  cudaTextureObject_t texture = 0;
  printf("cudaCreateTextureObject(), address %d, filter %d, normalized %d, fraction %d", address,
         filter, normalized, as_fraction);
  show_call("", cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  return texture;
}

void modes() {
  const cudaResourceDesc line = array_of<float>({width, 0, 0});
  for (int address = 0; address < 4; ++address) {
    for (int mode = 0; mode < 4; ++mode) {
      const auto t = texture_of(line, address, mode % 2, mode / 2);
      FETCH(tex1D<float>(t, x));
    }
  }
}

void shapes() {
  for (int filter = 0; filter < 2; ++filter) {
    auto t = texture_of(array_of<float>({width, height, 0}), cudaAddressModeClamp, filter, 0);
    FETCH(tex2D<float>(t, x, 1.5F));
    FETCH(tex2D<float>(t, 1.25F, x));
    FETCH(tex2D<float>(t, x, 1.3F));
    t = texture_of(array_of<float>({width, height, depth}), cudaAddressModeClamp, filter, 0);
    FETCH(tex3D<float>(t, 2.5F, 0.75F, x));
    FETCH(tex3D<float>(t, 1.7F, 1.1F, x));
    t = texture_of(array_of<float>({width, height, depth}, cudaArrayLayered), 1, filter, 0);
    FETCH(tex2DLayered<float>(t, x, 1.5F, 1));
    FETCH(tex2DLayered<float>(t, 0.5F, 0.5F, x < 10 ? int(x) : 0));
    t = texture_of(array_of<float>({width, 0, depth}, cudaArrayLayered), 1, filter, 0);
    FETCH(tex1DLayered<float>(t, x, 1));
  }
  const auto t = texture_of(array_of<float>({width, width, 6}, cudaArrayCubemap), 0, 0, 1);
  FETCH(texCubemap<float>(t, x < 10 ? x : 7, 0.3F, -0.7F));
  FETCH(texCubemap<float>(t, 0.3F, x < 10 ? x : 7, 0.7F));
  FETCH(texCubemap<float>(t, -0.7F, 0.3F, x < 10 ? x : 7));
}

void formats() {
  auto t = texture_of(array_of<unsigned char>({width, 0, 0}), 1, 0, 0);
  FETCH(tex1D<unsigned char>(t, x));
  t = texture_of(array_of<unsigned char>({width, 0, 0}), 1, 0, 0, 1);
  FETCH(tex1D<float>(t, x));
  t = texture_of(array_of<signed char>({width, 0, 0}), 1, 0, 0, 1);
  FETCH(tex1D<float>(t, x));
  t = texture_of(array_of<unsigned char>({width, 0, 0}), 1, 1, 0, 1);
  show_fetches("between bytes within 1e-3", [t] __device__(float x) { return tex1D<float>(t, x); });
  t = texture_of(array_of<short>({width, 0, 0}), 1, 0, 0);
  FETCH(tex1D<int>(t, x));
  texture_of(array_of<int>({width, 0, 0}), 1, 1, 0);
  texture_of(array_of<int>({width, 0, 0}), 1, 0, 0, 1);
  texture_of(array_of<float>({width, 0, 0}), 1, 0, 0, 1);
  texture_of(array_of<float>({width, 0, 0}), 9, 0, 0);
}

void plain_memory() {
  float* memory = uploaded(texels<float>(1024));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<float4>(), 4 * sizeof(float4)};
  auto t = texture_of(resource, 1, 0, 0);
  FETCH(tex1Dfetch<float4>(t, x < 10 ? int(x) : 0).w);
  SHOW(cudaDestroyTextureObject(t));
  SHOW(cudaDestroyTextureObject(0));
  resource.res.linear = {uploaded(texels<__half>()), cudaCreateChannelDescHalf(), 8};
  t = texture_of(resource, 1, 0, 0);
  FETCH(tex1Dfetch<float>(t, x < 10 ? int(x) : 0));
  resource.res.linear.devPtr = memory + 1;
  texture_of(resource, 1, 0, 0);
  resource.res.linear.devPtr = nullptr;
  texture_of(resource, 1, 0, 0);
  resource.resType = cudaResourceTypePitch2D;
  const auto format = cudaCreateChannelDesc(32, 32, 0, 0, cudaChannelFormatKindFloat);
  resource.res.pitch2D = {memory, format, width, height, 64};
  t = texture_of(resource, 0, 0, 1);
  FETCH(tex2D<float2>(t, 0.3F, x).y);
  resource.res.pitch2D.pitchInBytes = 40;
  texture_of(resource, 0, 0, 1);
}

template <class Store>
__global__ void store_once(Store store) {
  store();
}
#define STORE(...)                                         \
  store_once<<<1, 1>>>([t] __device__() { __VA_ARGS__; }); \
  show_call(#__VA_ARGS__, cudaDeviceSynchronize())

void surfaces() {
  cudaSurfaceObject_t all[3];
  const cudaExtent extents[] = {{width, 0, 0}, {width, height, 0}, {width, height, depth}};
  for (int i = 0; i < 3; ++i) {
    const cudaResourceDesc resource = array_of<float>(extents[i], cudaArraySurfaceLoadStore);
    SHOW(cudaCreateSurfaceObject(&all[i], &resource));
  }
  auto t = all[0];
  STORE(surf1Dwrite(-1.0F, t, 4));
  FETCH(surf1Dread<float>(t, x < 10 ? 4 * int(x) : 0, cudaBoundaryModeClamp));
  t = all[1];
  STORE(surf2Dwrite(-2.0F, t, 4, 1));
  STORE(surf2Dwrite(-9.0F, t, 400, 1, cudaBoundaryModeZero));
  FETCH(surf2Dread<float>(t, x < 10 ? 4 * int(x) : 0, 1, cudaBoundaryModeZero));
  t = all[2];
  STORE(surf3Dwrite(-3.0F, t, 4, 1, 1));
  FETCH(surf3Dread<float>(t, x > 0 && x < 4 ? 4 * int(x) : 0, 1, 1));
  SHOW(cudaDestroySurfaceObject(t));
  t = all[1];
  STORE(surf2Dwrite(-9.0F, t, 400, 1));
}

void arrays() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaChannelFormatDesc odd =
      cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  std::vector<float> host = texels<float>(12);
  cudaChannelFormatDesc given{};
  cudaArray_t array = nullptr;
  cudaPitchedPtr box{};
  constexpr auto up = cudaMemcpyHostToDevice;
  constexpr auto down = cudaMemcpyDeviceToHost;
  SHOW(cudaCreateChannelDesc<short2>().y);
  SHOW(cudaCreateChannelDesc<uchar4>().f);
  SHOW(cudaCreateChannelDesc<char>().f);
  SHOW(cudaCreateChannelDescHalf().x);
  SHOW(make_cudaPitchedPtr(nullptr, 1, 2, 3).ysize + 10 * make_cudaPos(1, 2, 3).y);
  SHOW(cudaMallocArray(nullptr, &format, width, height));
  SHOW(cudaMallocArray(&array, nullptr, width, height));
  SHOW(cudaMallocArray(&array, &odd, width, height));
  SHOW(cudaMallocArray(&array, &format, 1 << 20, height));
  SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 3, 6), cudaArrayCubemap));
  SHOW(cudaMallocArray(&array, &format, width, height));
  SHOW((cudaGetChannelDesc(&given, array), given.x));
  SHOW(cudaMemcpyToArray(array, 0, 0, host.data(), 48, up));
  SHOW(cudaMemcpyToArray(array, 0, 0, host.data(), 52, up));
  SHOW(cudaMemcpy2DToArray(array, 4, 1, host.data(), 8, 8, 2, up));
  SHOW(cudaMemcpy2DToArrayAsync(array, 12, 0, host.data(), 4, 4, 1, up));
  SHOW(cudaMemcpy2DToArray(array, 12, 1, host.data(), 8, 8, 2, up));
  SHOW(cudaMemcpy2DToArray(array, 0, 2, host.data(), 8, 8, 2, up));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host.data(), 8, 8, 2, down));
  SHOW(cudaMemcpy2DFromArray(host.data(), 16, array, 0, 0, 16, 3, down));
  SHOW(cudaMemcpy2DFromArrayAsync(host.data(), 16, array, 4, 1, 4, 1, down));
  SHOW(cudaMemcpyFromArray(&host[1], array, 8, 2, 4, down));
  show_values("the array", host);
  SHOW(cudaFreeArray(array));
  SHOW(cudaFreeArray(nullptr));

  SHOW((cudaMalloc3D(&box, make_cudaExtent(8, 3, 2)), box.pitch));
  SHOW(cudaMemset3D(box, 0, make_cudaExtent(8, 3, 2)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 8, 2, 3);
  copy.dstPtr = box;
  copy.dstPos = make_cudaPos(4, 1, 0);
  copy.extent = make_cudaExtent(4, 2, 2);
  copy.kind = up;
  SHOW(cudaMemcpy3DAsync(&copy));
  cudaMemcpy2D(host.data(), 8, box.ptr, box.pitch, 8, 6, down);
  show_values("the box", host);
  copy.extent.height = 4;
  SHOW(cudaMemcpy3D(&copy));
  SHOW(cudaMemcpy3D(nullptr));
}

int main() { return run_apart({modes, shapes, formats, plain_memory, surfaces, arrays}); }

// One fault each, in the use of cuBLAS, cuRAND, textures or WMMA. A comment names the
// specimen whose report must name that line.
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <mma.h>

#include "specimen.cuh"

constexpr int side = 8;
constexpr int elements = side * side;
constexpr cublasOperation_t as_is = CUBLAS_OP_N;
const float one = 1;
const float zero = 0;

cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  return handle;
}

float* room(int floats) {
  float* memory = nullptr;
  cudaMalloc(&memory, floats * sizeof(float));
  return memory;
}

float* zeros() {
  float* memory = room(elements);
  cudaMemset(memory, 0, elements * sizeof(float));
  cudaDeviceSynchronize();
  return memory;
}

// clang-format off
void square(cublasHandle_t h, const float* a, int lda, const float* beta, float* c) {
  const int n = side;
  cublasSgemm(h, as_is, as_is, n, n, n, &one, a, lda, a, n, beta, c, n);  // host_matrix short_rows short_result unset_result other_stream device_factor in_place
}
// clang-format on

void host_matrix(Data /*d*/) {
  const std::vector<float> a(elements);
  square(new_handle(), a.data(), side, &zero, zeros());
}

void short_rows(Data /*d*/) { square(new_handle(), zeros(), side - 1, &zero, zeros()); }
void short_result(Data /*d*/) { square(new_handle(), zeros(), side, &zero, room(elements - 1)); }
void unset_result(Data /*d*/) { square(new_handle(), zeros(), side, &one, room(elements)); }
void device_factor(Data /*d*/) { square(new_handle(), zeros(), side, zeros(), zeros()); }

void in_place(Data /*d*/) {
  float* matrix = zeros();
  square(new_handle(), matrix, side, &zero, matrix);
}

__global__ void set_first(float* values) {
  values[0] = 1;  // other_stream
}

void other_stream(Data /*d*/) {
  cublasHandle_t handle = new_handle();
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float* a = zeros();
  float* c = zeros();
  set_first<<<1, 1, 0, stream>>>(a);
  square(handle, a, side, &zero, c);
}

void bytes_for_count(Data /*d*/) {
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  float* values = room(elements);
  curandGenerateUniform(generator, values, elements * sizeof(float));  // bytes_for_count
}

__global__ void seed_one(curandState* state) { curand_init(1, 0, 0, state); }
__global__ void draw(curandState* state, int* out) {
  out[me()] = int(curand(state));  // shared_state unseeded_states
}

void shared_state(Data d) {
  auto* state = reinterpret_cast<curandState*>(room(elements));
  seed_one<<<1, 1>>>(state);
  draw<<<1, 2>>>(state, d.out);
}

void unseeded_states(Data d) {
  draw<<<1, 1>>>(reinterpret_cast<curandState*>(room(elements)), d.out);
}

__global__ void never_seeded(Data d) {
  curandState state;
  d.out[me()] = int(curand(&state));  // never_seeded
}

cudaTextureObject_t texture_over(float* memory, const cudaTextureDesc& how = {}) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), elements * sizeof(float)};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);  // never_cleared
  return texture;
}

template <class T>
__global__ void fetch_last(cudaTextureObject_t t, int* out) {
  const int last = elements - 1;
  *out = int(tex1Dfetch<T>(t, last));  // short_texture unset_texture wrong_type destroyed_texture
}

void short_texture(Data d) { fetch_last<float><<<1, 1>>>(texture_over(room(side)), d.out); }
void unset_texture(Data d) { fetch_last<float><<<1, 1>>>(texture_over(room(elements)), d.out); }
void wrong_type(Data d) { fetch_last<int><<<1, 1>>>(texture_over(zeros()), d.out); }

void destroyed_texture(Data d) {
  const cudaTextureObject_t texture = texture_over(zeros());
  cudaDestroyTextureObject(texture);
  fetch_last<float><<<1, 1>>>(texture, d.out);
}

void never_cleared(Data d) {
  cudaTextureDesc how;
  how.readMode = cudaReadModeElementType;
  fetch_last<float><<<1, 1>>>(texture_over(zeros(), how), d.out);
}

void copy_never_cleared(Data d) {
  cudaMemcpy3DParms copy;
  copy.srcPtr = make_cudaPitchedPtr(d.values, 16, 4, 4);
  copy.dstPtr = make_cudaPitchedPtr(d.out, 16, 4, 4);
  copy.extent = make_cudaExtent(16, 4, 2);
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);  // copy_never_cleared
}

__global__ void never_filled(Data d) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<matrix_b, 16, 16, 16, __half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(a, __half(1.0F));
  fill_fragment(b, __half(1.0F));
  mma_sync(sums, a, b, sums);  // never_filled
  d.out[me()] = int(sums.x[0]);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(host_matrix, "cublasSgemm reads A through a host pointer"),
                          HOST(short_rows, "the leading dimension of A is 7"),
                          HOST(short_result, "cublasSgemm writes C out of bounds"),
                          HOST(unset_result, "cublasSgemm reads C in global memory"),
                          HOST(device_factor, "reads beta on the host, through a device pointer"),
                          HOST(in_place, "cublasSgemm writes C over A"),
                          HOST(other_stream, "race between streams"),
                          HOST(bytes_for_count, "writes its output out of bounds"),
                          HOST(shared_state, "give each thread its own"),
                          HOST(unseeded_states, "seed each random state first"),
                          KERNEL(never_seeded, "call curand_init"),
                          KERNEL(never_filled, "call fill_fragment"),
                          HOST(short_texture, "reads out of bounds"),
                          HOST(unset_texture, "that nothing has written"),
                          HOST(wrong_type, "fetches integers from a texture that gives floats"),
                          HOST(destroyed_texture, "has been destroyed"),
                          HOST(never_cleared, "cudaTextureDesc that was never set"),
                          HOST(copy_never_cleared, "cudaMemcpy3DParms that was never set"),
                      });
}

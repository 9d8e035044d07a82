// One fault each, in what passes between the host and the device. A comment names the specimen
// whose report must name that line.
#include <new>

#include "specimen.cuh"

// ---- Copies past the host's memory. These only read it, so that they are safe on a card ----

[[gnu::noinline]] void upload(Data d, const int* from, int size) {
  const size_t bytes = size * sizeof(int);
  constexpr auto up = cudaMemcpyHostToDevice;
  cudaMemcpy(d.out, from, bytes, up);  // past_malloc past_vector past_local past_static
}

void past_malloc(Data d) {
  auto* values = static_cast<int*>(calloc(count / 16, 1));
  upload(d, values, count / 16);
  free(values);
}

void past_vector(Data d) {
  const std::vector<int> values(40);
  upload(d, &values[32], 9);
}

void past_local(Data d) {
  const int values[8] = {1};
  upload(d, values, 9);
}

void past_static(Data d) {
  static int values[8] = {1};
  upload(d, values + 4, 8);
}

void rows_past_new(Data d) {
  const int* rows = new int[6]();
  cudaMemcpy2D(d.out, 8, rows, 12, 8, 3, cudaMemcpyHostToDevice);  // rows_past_new
  delete[] rows;
}

// ---- Copies from memory that the host has freed ----

// NOLINTBEGIN(clang-analyzer-unix.Malloc): that is the fault
[[gnu::noinline]] void upload_last(Data d, const int* from) {
  cudaMemcpy(d.out, from + 39, sizeof(int), cudaMemcpyHostToDevice);  // after_free after_growth
}

void after_free(Data d) {
  int* const volatile values = static_cast<int*>(calloc(40, sizeof(int)));
  free(values);
  upload_last(d, values);
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void after_growth(Data d) {
  std::vector<int> values(40);
  const int* const volatile first = values.data();
  values.push_back(1);
  upload_last(d, first);
}

// ---- Addresses of the host's functions ----

struct Shape {
  __host__ __device__ virtual int corners() const { return 4; }
};

__global__ void ask(const Shape* shape, int* out) {
  *out = shape->corners();  // copied_object managed_object
}

void copied_object(Data d) {
  const Shape shape;
  auto* copy = allocate<Shape>(1);
  cudaMemcpy(copy, &shape, sizeof shape, cudaMemcpyHostToDevice);
  ask<<<1, 1>>>(copy, d.out);
}

void managed_object(Data d) {
  void* memory = nullptr;
  cudaMallocManaged(&memory, sizeof(Shape));
  ask<<<1, 1>>>(new (memory) Shape, d.out);
}

__host__ __device__ int twice(int value) { return 2 * value; }

__global__ void apply(int (*function)(int), int* out) {
  *out = function(*out);  // function_pointer
}
void function_pointer(Data d) { apply<<<1, 1>>>(twice, d.out); }

// ---- Others ----

void prints_device_string(Data d) {
  const char* word = reinterpret_cast<const char*>(d.out);
  printf("%d %.1f %s\n", 1, 2.0, word);  // prints_device_string
}

__global__ void greet(const char* name) {
  printf("Hello, %s\n", name);  // prints_host_string
}

void prints_host_string(Data /*d*/) {
  const std::vector<char> name = {'a', '\0'};
  greet<<<1, 1>>>(name.data());
}

void passes_literal(Data /*d*/) {
  greet<<<1, 1>>>("world");  // passes_literal
}

__global__ void double_rows(int* rows, int width) {
  rows[blockIdx.x * width + threadIdx.x] *= 2;  // width_for_pitch
}
void width_for_pitch(Data d) {
  constexpr size_t row_bytes = 10 * sizeof(int);
  int* rows = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&rows, &pitch, row_bytes, 4);
  cudaMemcpy2D(rows, pitch, d.values, row_bytes, row_bytes, 4, cudaMemcpyDeviceToDevice);
  double_rows<<<4, 10>>>(rows, 10);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(past_malloc, "192 bytes in 48 bytes of the host's memory"),
                          HOST(past_vector, "36 bytes in 32 bytes of the host's memory"),
                          HOST(past_local, "36 bytes in 32 bytes of the host's memory"),
                          HOST(past_static, "32 bytes in 16 bytes of the host's memory"),
                          HOST(rows_past_new, "32 bytes in 24 bytes of the host's memory"),
                          HOST(after_free, "memory of the host's that has been freed"),
                          HOST(after_growth, "memory of the host's that has been freed"),
                          HOST(copied_object, "virtual functions, that the host made"),
                          HOST(managed_object, "virtual functions, that the host made"),
                          HOST(function_pointer, "calls through a function pointer"),
                          HOST(prints_device_string, "host code uses a device pointer"),
                          HOST(prints_host_string, "reads through a host pointer"),
                          HOST(passes_literal, "passes one of its own strings to a kernel"),
                          HOST(width_for_pitch, "with the pitch and not the width"),
                      });
}

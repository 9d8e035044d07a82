// One fault each, in the use of the runtime's calls. A comment names the specimen whose report must
// name that line.
#include "specimen.cuh"

__global__ void set_to_one(int* flag) {
  *flag = 1;  // ignored_query ignored_event_query free_as_wait free_in_other_stream host_call
}

int* managed_flag() {
  int* flag = nullptr;
  cudaMallocManaged(&flag, sizeof(int));
  *flag = 0;
  return flag;
}

void show(const int* flag) {
  int value = *flag;  // ignored_query ignored_event_query free_as_wait used_after_reset host_call
  printf("%d\n", value);
}

void ignored_query(Data /*d*/) {
  int* flag = managed_flag();
  set_to_one<<<1, 1>>>(flag);
  cudaStreamQuery(nullptr);
  show(flag);
}

void host_call(Data /*d*/) {
  int* flag = managed_flag();
  set_to_one<<<1, 1>>>(flag);
  cudaLaunchHostFunc(nullptr, [](void* /*unused*/) {}, nullptr);
  show(flag);
}

void ignored_event_query(Data /*d*/) {
  int* flag = managed_flag();
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  set_to_one<<<1, 1>>>(flag);
  cudaEventRecord(done);
  cudaEventQuery(done);
  show(flag);
}

void free_as_wait(Data d) {
  int* flag = managed_flag();
  set_to_one<<<1, 1>>>(flag);
  cudaFreeAsync(d.values, nullptr);
  show(flag);
}

void free_in_other_stream(Data d) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  set_to_one<<<1, 1, 0, stream>>>(d.values);
  cudaFreeAsync(d.values, nullptr);  // free_in_other_stream
}

void stream_never_created(Data d) {
  cudaStream_t streams[2];
  cudaStreamCreate(&streams[0]);
  for (cudaStream_t& stream : streams)
    cudaMemsetAsync(d.out, 0, sizeof(int), stream);  // stream_never_created
}

void used_after_reset(Data /*d*/) {
  int* flag = managed_flag();
  cudaDeviceReset();
  show(flag);
}

__global__ void heap_is_full(Data /*d*/) {
  if (me() != 0) return;
  auto* table = static_cast<volatile int*>(malloc(16 << 20));
  *table = 1;  // heap_is_full
}

__global__ void prints_size(Data /*d*/) {
  if (me() == 0) printf("%zu bytes in block %u\n", sizeof(Data), blockIdx.x);  // prints_size
}

void memset_of_float(Data d) {
  constexpr float one = 1;
  // NOLINTNEXTLINE(bugprone-narrowing-conversions): that is the fault
  cudaMemset(d.values, one, count * sizeof(float));  // memset_of_float
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(ignored_query, "race between the host and the device"),
                          HOST(ignored_event_query, "race between the host and the device"),
                          HOST(host_call, "race between the host and the device"),
                          HOST(free_as_wait, "race between the host and the device"),
                          HOST(free_in_other_stream, "cudaFreeAsync writes it"),
                          HOST(stream_never_created, "its stream does not exist"),
                          HOST(used_after_reset, "host code uses freed memory"),
                          KERNEL(heap_is_full, "since the heap is full"),
                          KERNEL(prints_size, "printf does not have %zu"),
                          HOST(memset_of_float, "cannot fill memory with the number 1"),
                      });
}

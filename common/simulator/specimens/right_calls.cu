// Right programs that come close to the faults of wrong_calls.cu.
#include <semaphore.h>

#include <atomic>

#include "specimen.cuh"

__global__ void add_all(const int* values, int* sum) { atomicAdd(sum, values[me()]); }

void polls(Data d) {
  int* sum = nullptr;
  cudaEvent_t done = nullptr;
  cudaMallocManaged(&sum, sizeof(int));
  cudaEventCreate(&done);
  *sum = 0;
  add_all<<<blocks, threads>>>(d.values, sum);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
  *sum -= sum_of_values;
  add_all<<<blocks, threads>>>(d.values, sum);
  cudaEventRecord(done);
  while (cudaEventQuery(done) == cudaErrorNotReady) {
  }
  const int total = *sum;
  if (cudaStreamQuery(nullptr) == cudaSuccess)
    cudaMemcpy(d.out, &total, sizeof total, cudaMemcpyHostToDevice);
}

void frees_in_order(Data d) {
  cudaStream_t stream = nullptr;
  int* copy = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocAsync(&copy, count * sizeof(int), stream);
  cudaMemcpyAsync(copy, d.values, count * sizeof(int), cudaMemcpyDeviceToDevice, stream);
  add_all<<<blocks, threads, 0, stream>>>(copy, d.out);
  cudaFreeAsync(copy, stream);
}

// Together, these would be more than the heap's 8 MiB.
__global__ void reuses_heap(Data d) {
  for (int round = 0; round < 4 && me() == 0; ++round) {
    auto* table = static_cast<volatile int*>(malloc(3 << 20));
    *table = sum_of_values;
    *d.out = *table;
    free(const_cast<int*>(table));
  }
}

void memsets(Data d) {
  cudaMemset(d.out, -1, sizeof(int));
  cudaMemset(d.out, 0.0F, sizeof(int));
  add_all<<<blocks, threads>>>(d.values, d.out);
}

__global__ void store_sum(int* sum) { *sum = sum_of_values; }

// The host waits for the host function's signal, and so for the kernel.
void waits_for_signal(Data d, cudaHostFn_t signal, void (*wait)()) {
  int* sum = nullptr;
  cudaMallocManaged(&sum, sizeof(int));
  store_sum<<<1, 1>>>(sum);
  cudaLaunchHostFunc(nullptr, signal, nullptr);
  wait();
  const int seen = *sum;
  cudaMemcpy(d.out, &seen, sizeof seen, cudaMemcpyHostToDevice);
}

void waits_for_flag(Data d) {
  static std::atomic<bool> done;
  const auto wait = [] {
    while (!done.exchange(false)) {
    }
  };
  waits_for_signal(d, [](void* /*unused*/) { done = true; }, wait);
}

void waits_for_semaphore(Data d) {
  static sem_t done;
  sem_init(&done, 0, 0);
  waits_for_signal(d, [](void* /*unused*/) { sem_post(&done); }, [] { sem_wait(&done); });
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(polls, ""),
                          HOST(frees_in_order, ""),
                          KERNEL(reuses_heap, ""),
                          HOST(memsets, ""),
                          HOST(waits_for_flag, ""),
                          HOST(waits_for_semaphore, ""),
                      });
}

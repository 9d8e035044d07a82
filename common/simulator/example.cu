// A first race: `simcc example.cu -run` names it, although the sum may come out right.
#include <cstdio>

__global__ void add_up(int* total) { *total += threadIdx.x; }

int main() {
  int* total = nullptr;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  add_up<<<1, 32>>>(total);
  cudaDeviceSynchronize();
  printf("The sum is %d\n", *total);
  cudaFree(total);
}

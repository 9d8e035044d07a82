"""simcc learns a kernel's parameters and its shared memory, however it is declared."""

from .programs import Test, run

DECLARATIONS = r"""
#include <cstdio>
#include <utility>
struct node { int value; };
template <class A, class B> struct Two { A a; B b; };
struct Owner { int value; __host__ __device__ ~Owner() {} };
namespace inner { using Number = int; __shared__ char outside[300]; }
enum { one = 1 };
__global__ void none(void) { printf("0 "); }
__global__ void hidden(const node first, node node) { printf("%d ", first.value + node.value); }
__global__ void unnamed(const node, unsigned int, inner::Number, float* __restrict__, int last) {
  printf("%d ", last);
}
__global__ void __launch_bounds__(64, 2) odd(Two<int, char> two, int list[], int (*)(int) = nullptr,
                                             int bits = one << 1, Owner owner = {}) {
  printf("%d ", two.a + (list == nullptr) + bits + owner.value);
}
template <class... Each> __global__ void pack(Each... each) { printf("%d ", int((each + ...))); }
template <int n> __global__ void special(int) {}
template <> __global__ void special<1>(int value) { printf("%d ", value); }
struct Tile { __device__ Tile(int i) { __shared__ char s[20]; s[i] = 1; printf("%d", s[0]); } };
extern "C" __global__ void sizes(int i) {
  { __shared__ char same[1000]; same[i] = 1; printf("%d", same[0]); }
  { __shared__ char same[4000], other[50]; same[i] = other[i] = 1; printf("%d", same[0] + *other); }
  Tile tile(i);
  inner::outside[i] = 1;
  printf("%d", inner::outside[0]);
}
template <class Kernel, class... Arguments> void start(Kernel kernel, Arguments... arguments) {
  void* list[] = {&arguments..., nullptr};
  cudaLaunchKernel((const void*)kernel, 1, 1, list);
}
int main() {
  start(none);
  start(hidden, node{3}, node{-2});
  start(unnamed, node{}, 0, 0, nullptr, 2);
  start(odd, Two<int, char>{-1}, nullptr, nullptr, 1, Owner{2});
  start(pack<char, double>, char(1), 3.0);
  start(special<1>, 5);
  cudaDeviceSynchronize();
  cudaFuncAttributes of_odd, of_sizes;
  cudaFuncGetAttributes(&of_odd, odd);
  cudaFuncGetAttributes(&of_sizes, sizes);
  printf("%d %zu %zu", of_odd.maxThreadsPerBlock, of_odd.sharedSizeBytes, of_sizes.sharedSizeBytes);
}
"""


class Kernels(Test):
    def test_every_way_to_declare_one(self):
        for flags in ([], ["-G"]):
            with self.subTest(flags):
                done = run(self.build(DECLARATIONS, *flags))
                self.assertEqual((done.stdout, done.stderr), ("0 1 2 3 4 5 64 0 5370", ""))

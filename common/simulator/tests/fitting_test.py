"""What other people's programs and build files count on. package/ has the slower tests."""

import unittest

from simcc.gxx import HOME
from simcc.instances import explicit_instances
from simcc.tokens import tokenise

from .programs import SIMCC, Test, built, has_thrust, run

HOST_HEADERS = ["cuda.h", "cuda_runtime.h", "cuda_fp16.h", "cublas_v2.h", "curand.h"]

POOL = """\
#include <cuda.h>
#include <driver_functions.h>
#include <cstdint>
#include <cstdio>
static_assert(CUDA_VERSION == CUDART_VERSION);
int main() {
  cudaMemPool_t pool;
  uint64_t most = 1ULL << 40, read = 1;
  int has_pools = 0;
  cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, 0);
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &read);
  printf("%d %d %zu %d", has_pools, read == most, make_cudaExtent(1, 2, 3).depth,
         cudaMemPoolTrimTo(pool, 0));
  printf(" %d", cudaMemPoolTrimTo(nullptr, 0));
  cudaGetLastError();
}
"""

INSTANCES = {
    "a.h": """#include <vector>
namespace ns {
template <class T> struct Box { Box(); T operator()() const; T* there; };
template <class T> struct Part { std::vector<T> one(); T two(); };
}
template <class T, int n> std::vector<T> filled(T value);
template <class T> __global__ void mark(T* out);
""",
    "a.cu": """#include "a.h"
template <class T> __global__ void mark(T* out) { *out = 4; }
template <class T> ns::Box<T>::Box() { cudaMallocManaged(&there, sizeof(T)); }
template <class T> T ns::Box<T>::operator()() const { cudaDeviceSynchronize(); return *there; }
template <class T> std::vector<T> ns::Part<T>::one() { return {1}; }
template <class T, int n> std::vector<T> filled(T value) { return std::vector<T>(n, value); }
template struct ns::Box<int>;
template std::vector<int> ns::Part<int>::one();
template std::vector<int> filled<int, (4 >> 1)>(int);
template __global__ void mark(int*);
""",
    "b.cu": """#include "a.h"
int main() {
  ns::Box<int> box;
  mark<<<1, 1>>>(box.there);
  printf("%d %d %zu", box(), ns::Part<int>().one()[0], filled<int, 2>(7).size());
  cudaFree(box.there);
}
""",
}

HANDED_ON = """\
#include <thread>
__global__ void set(int* result) { *result = 5; }
std::thread reader;
void show(int* result) { printf("%d", *result); }
int main() {
  int* result;
  cudaMallocManaged(&result, sizeof *result);
  set<<<1, 1>>>(result);
  cudaLaunchHostFunc(0, [](void* at) { reader = std::thread(show, (int*)at); }, result);
  reader.join();
  cudaFree(result);
}
"""

TWO_BARRIERS = """\
__global__ void swap_halves(int* out) {
  __shared__ int values[64];
  values[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 32) {
    __syncthreads();
  } else {
    __syncthreads();
  }
  out[threadIdx.x] = values[threadIdx.x ^ 32];
  if (threadIdx.x < 32) {
    __syncthreads();
  } else {
    __syncthreads();
  }
}
int main() {
  int* out;
  cudaMallocManaged(&out, 64 * sizeof *out);
  for (int i = 0; i < 2; ++i) swap_halves<<<1, 64>>>(out);
  int error = cudaDeviceSynchronize();
  printf("%d %d %d", error, out[1], out[33]);
}
"""

WIDE_TILES = """\
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void sums(int* out, int reach) {
  __shared__ cg::block_tile_memory<256> scratch;
  __shared__ int values[256];
  auto block = cg::this_thread_block(scratch);
  auto tile = cg::tiled_partition<128>(block);
  values[threadIdx.x] = threadIdx.x;
  for (int i = 0; i <= tile.meta_group_rank(); ++i) tile.sync();
  int sum = cg::reduce(tile, values[threadIdx.x ^ reach], cg::plus<int>());
  int last = tile.shfl(int(threadIdx.x), 127), some = tile.any(threadIdx.x == 200);
  if (tile.thread_rank() == 70) out[blockIdx.x * 2 + tile.meta_group_rank()] = sum + last + some;
}
int main(int argc, char**) {
  int* out;
  cudaMallocManaged(&out, 200 * sizeof *out);
  for (int i = 0; i < 2; ++i) sums<<<100, 256>>>(out, argc > 1 ? 128 : 64);
  cudaDeviceSynchronize();
  printf("%d %d", out[198], out[199]);
  cudaFree(out);
}
"""


class Fitting(Test):
    def test_gxx_reads_the_hosts_headers_as_cxx11(self):
        (self.folder / "a.cpp").write_text("".join(f"#include <{h}>\n" for h in HOST_HEADERS))
        flags = ["-std=c++11", "-fsyntax-only", "-isystem", HOME / "include"]
        done = run("g++", *flags, "a.cpp", folder=self.folder)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_default_pool_from_a_static_library(self):
        (self.folder / "a.cpp").write_text(POOL)
        built(SIMCC, "-lib", "a.cpp", "-o", "libpool.a", folder=self.folder)
        done = run(SIMCC, "libpool.a", "-lcufft", "-lcublas_static", "-run", folder=self.folder)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "1 1 3 0 1", ""))

    def test_explicit_instances_serve_other_files(self):
        for name, text in INSTANCES.items():
            (self.folder / name).write_text(text)
        done = run(SIMCC, "a.cu", "b.cu", "-run", folder=self.folder)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "4 1 2", ""))

    def test_a_host_function_hands_its_streams_work_to_another_thread(self):
        program = self.build(HANDED_ON, "-no-plain-copy")
        done = run(program)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "5", ""))

    def test_tiles_of_several_warps(self):
        program = self.build(WIDE_TILES)
        expected = f"{sum(range(128)) + 127} {sum(range(128, 256)) + 255 + 1}"
        for settings in ({}, {"SIM_ORDER": "scattered"}, {"SIM_CHECK": "0"}):
            done = run(program, **settings)
            self.assertEqual((done.returncode, done.stdout), (0, expected), done.stderr)
        self.assertIn("data race on shared memory (values)", run(program, "across").stderr)

    def test_only_what_is_instantiated_keeps_its_name(self):
        tokens = tokenise(
            "template std::vector<Sum> ns::total<Sum>(int); x.template get<1>();"
        ).tokens
        others = {"_ZNSt6vectorI3SumE5clearEv", "_ZN2ns5otherI3SumEEvv", "_Z3getILi1EEvv"}
        wanted = {"_ZN2ns5totalI3SumEESt6vectorIT_SaIS3_EEi"}
        self.assertEqual(explicit_instances(tokens, frozenset(wanted | others)), wanted)

    @unittest.skipUnless(has_thrust(), "needs Thrust")
    def test_thrusts_errors_can_be_caught(self):
        code = "#include <thrust/device_malloc.h>\nthrust::system_error* caught;\n"
        (self.folder / "a.cpp").write_text(code)
        built(SIMCC, "-c", "a.cpp", folder=self.folder)

    def test_halves_at_two_barriers_are_named_and_go_on_as_on_a_card(self):
        done = run(self.build(TWO_BARRIERS))
        self.assertEqual((done.returncode, done.stdout), (1, "0 33 1"), done.stderr)
        self.assertEqual(done.stderr.count("a barrier that only some threads reach"), 1)

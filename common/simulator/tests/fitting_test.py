"""What other people's programs and build files count on. package/ has the slower tests."""

import unittest

from simcc.gxx import HOME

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

    @unittest.skipUnless(has_thrust(), "needs Thrust")
    def test_thrusts_errors_can_be_caught(self):
        code = "#include <thrust/device_malloc.h>\nthrust::system_error* caught;\n"
        (self.folder / "a.cpp").write_text(code)
        built(SIMCC, "-c", "a.cpp", folder=self.folder)

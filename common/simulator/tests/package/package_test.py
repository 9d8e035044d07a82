"""pip installs simcc far from this checkout, and others' build tools use it. pip needs its index,
so this is no part of `make test`:

PYTHONPATH=common/simulator python3 -m unittest tests.package.package_test
"""

import os
import shutil
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.programs import SPECIMENS, run

PROJECT = {
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.24)
project(squares LANGUAGES C CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES native)
set(CMAKE_CXX_STANDARD 11)
find_package(CUDAToolkit REQUIRED)

add_library(squares STATIC squares.cu square.cu)
set_target_properties(squares PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_library(total SHARED total.cu)
add_executable(app main.cpp memory.c)
target_link_libraries(app squares total CUDA::cudart CUDA::cublas CUDA::curand)
add_executable(mixed mixed.cpp total.cu)
add_executable(indirect mixed.cpp)
target_link_libraries(indirect total)

find_package(CUDA REQUIRED)
set(CUDA_NVCC_FLAGS -no-plain-copy)
cuda_add_executable(old old.cu)
""",
    "square.cu": "__device__ int square(int x) { return x * x; }\n",
    "squares.cu": """\
__device__ int square(int);
__global__ void fill(int* out) { out[threadIdx.x] = square(threadIdx.x); }
void squares(int* out) { fill<<<1, 8>>>(out); }
""",
    "total.cu": """\
static __device__ int sum;
__global__ void add_up(const int* values, bool with_care) {
  __shared__ int tile[8];
  tile[threadIdx.x] = values[threadIdx.x] + "\\1\\1\\1\\1\\1\\1\\1\\1"[threadIdx.x];
  if (with_care) __syncthreads();
  atomicAdd(&sum, tile[7 - threadIdx.x]);
}
int total(const int* values, bool with_care) {
  int result = 0;
  cudaMemcpyToSymbol(sum, &result, sizeof result);
  add_up<<<1, 8>>>(values, with_care);
  cudaMemcpyFromSymbol(&result, sum, sizeof result);
  return result;
}
""",
    "memory.c": """\
#include <cuda_runtime.h>
int* allocate(int count) {
  void* memory = 0;
  return cudaMalloc(&memory, count * sizeof(int)) == cudaSuccess ? memory : 0;
}
""",
    "main.cpp": """\
#include <cuda_runtime.h>
#include <cufft.h>
#include <cstdio>
extern "C" int* allocate(int);
void squares(int*);
int total(const int*, bool);
int main(int argc, char**) {
  int* values = allocate(8);
  squares(values);
  for (int i = 0; i < 2; ++i) std::printf("%d ", total(values, argc == 1));
  return cudaFree(values);
}
""",
    "mixed.cpp": "int total(const int*, bool);\nint main() { return total(nullptr, true); }\n",
    "driver.cpp": "#include <cuda.h>\nint main() { return cuInit(0); }\n",
    "old.cu": """\
__global__ void greet() { printf("thread %d", threadIdx.x); }
int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }
""",
    "alone.cu": """\
#include <thrust/device_vector.h>
int total(const int*, bool);
int main() { thrust::device_vector<int> twos(8, 2); printf("%d", total(twos.data().get(), true)); }
""",
}


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.top = Path(folder.name)
        cls.settings = {"XDG_CACHE_HOME": str(cls.top / "cache")}
        for name, text in PROJECT.items():
            (cls.top / name).write_text(text)

        shutil.copytree(SPECIMENS.parent, cls.top / "source")
        cls.succeeds(sys.executable, "-m", "venv", "--without-pip", "python")
        pip = [sys.executable, "-m", "pip", "--python", "python/bin/python"]
        cls.succeeds(*pip, "install", "./source")
        shutil.rmtree(cls.top / "source")

        cls.simcc = cls.top / "python/bin/simcc"
        with ThreadPoolExecutor() as pool:
            cls.first_calls = list(pool.map(cls.succeeds, [cls.simcc] * 3, ["--toolkit"] * 3))
        cls.toolkit = Path(cls.first_calls[0].stdout.strip())
        cls.settings["PATH"] = f"{cls.toolkit}/bin:{os.environ['PATH']}"
        cls.succeeds("cmake", "-S", ".", "-B", "build", "-DCMAKE_BUILD_TYPE=Release")
        cls.succeeds("cmake", "--build", "build", "--parallel", "2")

    @classmethod
    def succeeds(cls, *words, **settings):
        done = run(*words, folder=cls.top, seconds=600, **cls.settings, **settings)
        if done.returncode != 0:
            raise AssertionError(f"{words} failed:\n{done.stdout}{done.stderr}")
        return done

    def test_the_runtime_is_built_once(self):
        self.assertEqual(sum("building" in done.stderr for done in self.first_calls), 1)
        self.assertEqual({done.stdout for done in self.first_calls}, {f"{self.toolkit}\n"})

    def test_the_first_report_is_the_readmes(self):
        done = run(
            self.simcc, "common/simulator/example.cu", "-o", self.top / "a", "-run", **self.settings
        )
        self.assertIn(f"```\n{done.stderr}```", (SPECIMENS.parent / "README.md").read_text())
        self.assertEqual(done.returncode, 1)

    def test_cmake_takes_all_from_the_one_toolkit(self):
        found = (self.top / "build/CMakeCache.txt").read_text()
        for name in ("CUDART", "cudart_LIBRARY", "cudart_static_LIBRARY", "cublas_LIBRARY"):
            self.assertIn(f"CUDA_{name}:FILEPATH={self.toolkit}/", found)
        self.assertEqual(len(list((self.top / "cache/simcc").iterdir())), 2)  # and one runtime

    def test_no_nvcc_is_shadowed(self):
        self.assertEqual(list(self.top.glob("python/**/nvcc")), [])

    def test_the_project_runs_with_checks_and_without(self):
        self.assertEqual(self.succeeds("build/app").stdout, "148 148 ")
        done = self.succeeds("build/app", SIM_CHECK="0")
        self.assertEqual(done.stdout, "148 148 ")
        self.assertIn("of its blocks checked", done.stderr)

    def test_a_race_in_a_shared_library_is_named_at_its_line(self):
        done = run("build/app", "careless", folder=self.top)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"(?m)^total\.cu:\d: kernel add_up: data race on shared")

    def test_the_profile_has_the_lines_of_both_files(self):
        done = self.succeeds("build/app", SIM_PROFILE="-")
        for file in ("squares.cu", "total.cu"):
            self.assertIn(file, done.stdout + done.stderr)

    def test_gxx_links_the_runtime_unasked(self):
        for program in ("build/mixed", "build/indirect"):
            done = run(program, folder=self.top)
            self.assertRegex(done.stderr, r"^total\.cu:4: kernel add_up, .*null pointer")

    def test_gxx_names_what_is_left_out(self):
        include = f"{self.toolkit}/include"
        done = run("g++", "-std=c++11", "-c", "driver.cpp", folder=self.top, CPATH=include)
        self.assertNotIn("warning", done.stderr)
        self.assertRegex(
            done.stderr, r"driver\.cpp:2:\d+: error: the simulator does not have the driver"
        )

    def test_the_old_find_module(self):
        self.assertEqual(self.succeeds("build/old").stdout, "thread 0")

    def test_simcc_links_thrust_and_a_shared_library(self):
        flags = ["-no-plain-copy", "-Lbuild", "-ltotal", "-Xlinker", "-rpath=build", "-run"]
        done = self.succeeds(self.simcc, "alone.cu", *flags)
        self.assertEqual((done.stdout, done.stderr), ("24", ""))

"""simcc as its users meet it: in a Makefile, in gdb, on a terminal, and installed."""

import os
import pty
import re
import select
import shutil
import subprocess
import unittest

from .programs import ROOT, SIMCC, SPECIMENS, Test, built, run

PROJECT = {
    "Makefile": """\
FLAGS = -O2 -std=c++11 -gencode arch=compute_75,code=sm_75 -rdc=true -Xcompiler -Wall,-fPIC -MMD
app: main.o kernel.o twice.o seven.o
	$(NVCC) $(FLAGS) -dlink kernel.o twice.o -o link.o
	$(NVCC) $(FLAGS) $^ link.o -L/usr/local/cuda/lib64 -lcudart -lm -o $@
%.o: %.cu ; $(NVCC) $(FLAGS) -dc $<
%.o: %.cpp ; $(CXX) $(FLAGS) -I/usr/local/cuda/include -c $<
%.o: %.c ; $(NVCC) $(FLAGS) -c $< -o $@
""",
    "main.cpp": """#include <cuda_runtime.h>
extern "C" int seven();
void start(int);
int main() { start(seven()); return cudaDeviceSynchronize(); }
""",
    "kernel.cu": """extern __constant__ int factor;
__device__ int times(int);
__global__ void say(int x) { printf("%d: %d\\n", threadIdx.x, times(x) + factor); }
void start(int x) { say<<<1, 2>>>(x); }
""",
    "twice.cu": "__constant__ int factor = 2;\n__device__ int times(int x) { return 2 * x; }\n",
    "seven.c": """#include <cuda_runtime.h>
int seven(void) {
  struct cudaDeviceProp card;
  int class = 7, back = 0, *there;
  cudaGetDeviceProperties(&card, 0);
  cudaMalloc((void**)&there, sizeof class);
  cudaMemcpy(there, &class, sizeof class, cudaMemcpyHostToDevice);
  cudaMemcpy(&back, there, sizeof class, cudaMemcpyDeviceToHost);
  return cudaGetLastError() == cudaSuccess && card.maxThreadsDim[2] == 64 ? back : 0;
}
""",
}

TILE = """\
__global__ void reverse(int* out) {
  __shared__ int tile[8];
  int square = threadIdx.x * threadIdx.x;
  tile[threadIdx.x] = square;
  __syncthreads();
  out[threadIdx.x] = tile[7 - threadIdx.x];
}
int main() { int* out; cudaMalloc(&out, 32); reverse<<<1, 8>>>(out); cudaDeviceSynchronize(); }
"""

MANY_FAULTS = """\
__global__ void a(int* p) { p[threadIdx.x + 1] = 0; }
__global__ void b(int* p) { *p += 1; }
__global__ void c(int* p) { __shared__ int s[64]; p[threadIdx.x] = s[threadIdx.x]; }
__global__ void d(int* p) { if (threadIdx.x < 5) __syncthreads(); p[threadIdx.x] = 1; }
__global__ void e(int* p) { p[threadIdx.x] = p[63 - threadIdx.x] + 1; }
int main() { int* p; cudaMalloc(&p, 256); cudaMemset(p, 0, 256);
  for (auto kernel : {a, b, c, d, e, a, b}) kernel<<<1, 64>>>(p);
  cudaDeviceSynchronize(); printf("%d", *p);
  a<<<1, 2000>>>(p);
}
"""

LARGE_AND_SLOW = """\
__global__ void mark(char* p, size_t at) { p[at] = 42; }
__global__ void slow(int* p) { for (int i = 0; i < 1 << 28; ++i) p[blockIdx.x] = i; }
int main(int argc, char**) {
  const size_t bytes = argc > 1 ? 4096 : 3ULL << 30;
  char *p, last = 0;
  cudaMalloc(&p, bytes);
  if (argc > 1) slow<<<1000, 1>>>((int*)p);
  mark<<<1, 1>>>(p, bytes - 1);
  cudaMemcpy(&last, p + bytes - 1, 1, cudaMemcpyDeviceToHost);
  printf("%d", last);
}
"""


class Simcc(Test):
    def test_a_makefile_written_for_nvcc(self):
        for name, text in PROJECT.items():
            (self.folder / name).write_text(text)
        built("make", f"NVCC={SIMCC}", f"CXX={SIMCC}", folder=self.folder)
        done = run(self.folder / "app")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "0: 16\n1: 16\n", ""))
        self.assertRegex((self.folder / "kernel.d").read_text(), r"^kernel\.o: kernel\.cu")

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_sees_a_thread(self):
        program = self.build(TILE, "-G")
        steps = ["break a.cu:6 if threadIdx.x == 5", "run", "print square", "print tile"]
        done = run("gdb", "-batch", "-nx", *(w for step in steps for w in ("-ex", step)), program)
        self.assertIn("$1 = 25", done.stdout, done.stderr)
        self.assertIn("{0, 1, 4, 9, 16, 25, 36, 49}", done.stdout)

    def test_every_fault_of_a_program_is_reported_once(self):
        done = run(self.build(MANY_FAULTS, "-include", "initializer_list"), folder=self.folder)
        self.assertEqual(
            re.findall(r"^a\.cu:(\d+): ", done.stderr, re.M), list("1234589"), done.stderr
        )
        self.assertEqual(done.returncode, 1)

    def test_three_gibibytes_and_progress(self):
        program = self.build(LARGE_AND_SLOW)
        done = run(program)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "42", ""))
        ours, terminal = pty.openpty()
        with subprocess.Popen([program, "slow"], stderr=terminal) as child:
            shown = os.read(ours, 200) if select.select([ours], [], [], 60)[0] else b""
            child.kill()
        os.close(ours), os.close(terminal)
        self.assertRegex(shown.decode(), r"simulating slow: \d+ of 1000 blocks")

    def test_an_installed_copy_needs_no_source(self):
        built("make", "install", "LAB=template", "-o", "simcc", f"PREFIX={self.folder}/a place")
        home = (self.folder / "a place").rename(self.folder / "moved")
        for path in home.rglob("*"):
            self.assertTrue(path.resolve().is_relative_to(home), path)
        (self.folder / "a.cu").write_text(TILE.replace("__syncthreads();", ""))
        done = run(home / "bin/simcc", "a.cu", "-MD", "-MF", "a.d", "-run", folder=self.folder)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"^a\.cu:\d: kernel reverse: data race")
        self.assertNotIn(str(ROOT), (self.folder / "a.d").read_text())

    def test_the_source_is_never_the_output(self):
        source = shutil.copy(SPECIMENS / "wrong_memory.cu", self.folder)
        self.assertIn("would replace", run(SIMCC, source, "-o", source).stderr)

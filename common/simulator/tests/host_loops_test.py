"""A simple loop of the host runs with no hooks, and no fault is missed for that."""

import re

from simcc.arguments import read_command
from simcc.compiling import translate

from .programs import SIMCC, Test, run

SIMPLE = [
    "for (int i = 0; i < n; ++i) c[i] = a[i] * b[i];",
    "for (int i = 0; i < n; ++i) { float s = 0; for (;;) { s += 2 * m[i][0]; break; } }",
    "for (size_t i = 0; i < v.size(); ++i) if (v[i] < 0) v[i] = 0; else v[i] = std::sqrt(v[i]);",
    "for (int i = 0; i < n; ++i) p[i].x = (float)rand() / static_cast<float>(n) * (i + 1);",
]
NOT_SIMPLE = [
    "for (int i = 0; i < n; ++i) c[i] = *p;",
    "for (int i = 0; i < n; ++i) c[i] = (float)*p;",
    "for (int i = 0; i < n; ++i) if (c[i]) *p = 1;",
    "for (int i = 0; i < n; ++i) c[i] = p->x;",
    "for (int i = 0; i < n; ++i) c[i] = s.data[i];",
    "for (int i = 0; i < n; ++i) c[i] = f(i);",
    "for (int i = 0; i < n; ++i) c[i] = f<int>(i);",
    "for (int i = 0; i < n; ++i) k<<<1, 1>>>(c[i]);",
    "for (int i = 0; i < n; ++i) { c[i] = 0; c = next; }",
    "for (int i = 0; i < n; ++i) if (c[i]) return;",
    "for (int i = 0; i < n; ++i) c[i] = on_device;",
    "for (auto x : v) c[x] = 0;",
    "\n#pragma omp parallel for\nfor (int i = 0; i < n; ++i) c[i] = 0;",
]

FAULTS = """\
#include <vector>
__device__ int table[4];
__global__ void fill(int* p) { p[threadIdx.x] = 1; }
int main(int argc, char**) {
  int *device, *pinned, *rows[1], local[8], sum = 0, *variable = table;
  cudaMalloc(&device, 32), cudaMallocHost(&pinned, 32), rows[0] = device;
  fill<<<1, 4>>>(device), fill<<<1, 8>>>(pinned);
  for (int i = 0; i < 4; ++i) sum += device[i];
  for (int i = 0; i < 4; ++i) sum += rows[0][i];
  for (int i = 0; i < 4; ++i) sum += pinned[i];
  for (int i = 0; i < 4; ++i) sum += variable[i];
  std::vector<int> copy(8);
  cudaMemcpy(copy.data(), device, 32, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 8; ++i) sum += copy[i];
  int* heap = (int*)malloc(16);
  for (int i = 0; i < 4; ++i) heap[i] = local[i] = sum;
  cudaMemcpy(device, heap, 32, cudaMemcpyHostToDevice);
  int* managed;
  cudaMallocManaged(&managed, 4);
  int& one = *managed;
  for (int i = 0; i < 4; ++i) local[i] = one;
  printf("%d", local[argc]);
}
"""

ODD_TYPES = """\
#include <map>
#include <string>
#include <vector>
int main(int argc, char**) {
  std::map<int, int> squares;
  std::vector<bool> odd(4);
  std::string text = "abcd";
  int sum = 0, sized[argc + 3];
  for (int i = 0; i < 4; ++i) squares[i] = i * i, odd[i] = i % 2, text[i] += 1, sized[i] = i;
  for (int i = 0; i < 4; ++i) { int one = 1, two[2] = {2, 2}; sum += one + two[1] + sized[i]; }
  printf("%d %d %s %d", squares[3], int(odd[3]), text.c_str(), sum);
}
"""


def is_wrapped(loop, head="void f()"):
    code = f'# 1 "a.cu"\n__device__ int on_device; {head} {{ {loop} }}'
    return "run_loop" in translate(read_command(["a.cu"]), code)[0]


class HostLoops(Test):
    def test_which_loops_are_simple(self):
        for loop in SIMPLE:
            self.assertTrue(is_wrapped(loop), loop)
            self.assertFalse(is_wrapped(loop, "__host__ __device__ void f()"), loop)
        for loop in NOT_SIMPLE:
            self.assertFalse(is_wrapped(loop), loop)

    def test_every_fault_in_such_a_loop_is_still_named(self):
        done = run(self.build(FAULTS), folder=self.folder)
        named = sorted(map(int, re.findall(r"^a\.cu:(\d+): ", done.stderr, re.M)))
        self.assertEqual(named, [8, 9, 10, 11, 14, 17, 21], done.stderr)

    def test_a_loop_that_cannot_be_wrapped_still_builds(self):
        self.assertEqual(run(self.build(ODD_TYPES)).stdout, "9 1 bcde 18")

    def test_an_error_speaks_of_the_loop_as_written(self):
        (self.folder / "a.cu").write_text("void f(int* a) { for (;;) a[0] = misspelt; }")
        done = run(SIMCC, "-c", "a.cu", folder=self.folder)
        self.assertEqual(done.stderr.count("error"), 1, done.stderr)
        self.assertNotIn("lambda", done.stderr)

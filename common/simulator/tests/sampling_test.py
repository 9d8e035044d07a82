"""A long run, of which only some blocks are checked. SIM_CHECK=0 makes every run a long one."""

import re
import tempfile
import unittest
from pathlib import Path

from .programs import SIMCC, built, run

# Each mistake is in block 100 of 1,000, which no spread includes, unless its name says otherwise.
PROGRAM = """\
#include <string>
#define ME (blockIdx.x * 64 + threadIdx.x)
#define HERE (blockIdx.x == 100 && threadIdx.x == 3)
__global__ void fill(float* v) { v[ME] = 1.0f / (ME + 1); }
__global__ void fill_poison(int* v) { v[ME] = 0x7f7f7f7f; }
__global__ void sum(const float* v, float* total) {
  __shared__ float s[64];
  s[threadIdx.x] = v[gridDim.x * 64 - 1 - ME] * 3.3f + 0.7f;
  for (int half = 32; __syncthreads(), half > 0; half /= 2)
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
  if (threadIdx.x == 0) atomicAdd(total, s[0]);
}
__global__ void relay(int* v, int* turn) {
  if (threadIdx.x > 0) return;
  while (atomicAdd(turn, 0) != blockIdx.x) {}
  __threadfence();
  v[blockIdx.x % 2] = blockIdx.x == 0 ? 0x7f7f7f7f : v[(blockIdx.x + 1) % 2] + 1;
  if (blockIdx.x > 0) v[2 + blockIdx.x] = 0x7f7f7f7f;
  if (blockIdx.x > 1) v[2] = v[1 + blockIdx.x];
  __threadfence();
  atomicAdd(turn, 1);
}
__global__ void spin(int* v) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 63) flag = 1;
  if (HERE) while (flag == 0) {}
}
__global__ void neighbours(float* v) { if (threadIdx.x == 0) v[blockIdx.x / 2] = blockIdx.x; }
__global__ void last(float* v) { v[ME + 1] = 0; }
__global__ void far(float* v) { if (HERE) v[1 << 20] = 0; }
__global__ void null(int* p) { if (HERE) atomicAdd(p, 1); }
__global__ void zero(int* p, int by) { if (HERE) *p = 5 / by; }
__device__ int deep(int n, volatile int* p) { volatile int a[64]{n}; return deep(n + 1, a) + *p; }
__global__ void recursion(int* p) { if (HERE) *p = deep(0, p); }
__global__ void __launch_bounds__(32) bounded(float* v) { v[ME] = 0; }
int main(int, char** argv) {
  const std::string name = argv[1];
  float *v, *total, host[64000], ms;
  cudaMalloc(&v, sizeof host), cudaMalloc(&total, 4), cudaMemset(total, 0, 4);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  if (name == "timed") cudaEventRecord(start);
  if (name == "sum" || name == "timed") {
    for (int i = 0; i < 3; ++i) fill<<<1000, 64>>>(v), sum<<<1000, 64>>>(v, total);
    cudaEventRecord(stop);
    cudaMemcpy(host, total, 4, cudaMemcpyDeviceToHost);
    if (name == "timed") cudaEventElapsedTime(&ms, start, stop);
    printf("%a", name == "timed" ? ms : host[0]);
  }
  if (name == "poison") {
    fill_poison<<<1000, 64>>>((int*)v), sum<<<1000, 64>>>(v, total);
    cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g", host[6400]);
  }
  if (name == "relay") relay<<<1000, 64>>>((int*)v, (int*)total);
  if (name == "spin") spin<<<1000, 64>>>((int*)v);
  if (name == "neighbours") neighbours<<<1000, 64>>>(v);
  if (name == "last") last<<<1000, 64>>>(v);
  if (name == "far") far<<<1000, 64>>>(v);
  if (name == "null") null<<<1000, 64>>>(nullptr);
  if (name == "zero") zero<<<1000, 64>>>((int*)v, 0);
  if (name == "recursion") recursion<<<1000, 64>>>((int*)total);
  if (name == "bounded") bounded<<<1000, 64>>>(v);
  cudaDeviceSynchronize();
}
"""
SHARE = re.compile(
    r"simulator: .* [\d.]+% of its blocks checked \((\d+) of (\d+)\).*SIM_CHECK=all.*\n"
)


def line_of(words):
    return next(n for n, line in enumerate(PROGRAM.splitlines(), 1) if words in line)


class Sampling(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        (cls.folder / "a.cu").write_text(PROGRAM)
        built(SIMCC, "a.cu", folder=cls.folder)

    def outcome(self, name, budget="0", **settings):
        return run("./a.out", name, folder=self.folder, SIM_CHECK=budget, **settings)

    def test_a_short_run_is_checked_in_full(self):
        for budget in ("", "all"):
            done = self.outcome("sum", budget)
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_answer_is_exact_and_the_choice_repeats_on_any_number_of_cores(self):
        for order in ("", "scattered"):
            exact = self.outcome("sum", "all", SIM_ORDER=order).stdout
            checked = []
            for budget in ("0", "1e5", "1e6", "4e6"):
                runs = [
                    self.outcome("sum", budget, OMP_NUM_THREADS=cores, SIM_ORDER=order)
                    for cores in "124"
                ]
                outcomes = {(done.returncode, done.stdout, done.stderr) for done in runs}
                self.assertEqual(outcomes, {(0, exact, runs[0].stderr)})
                share = SHARE.fullmatch(runs[0].stderr)
                self.assertEqual(share[2], "6000")
                checked.append(int(share[1]))
            self.assertEqual(checked, sorted(set(checked)))
            self.assertLess(checked[0], 40)
            self.assertLess(checked[1], 1000, "the budget ends within a launch")

    def test_right_programs_draw_no_report(self):
        for name in ("poison", "relay", "spin"):
            with self.subTest(name):
                self.assertEqual(self.outcome(name, "all").stderr, "")
                done = self.outcome(name)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertRegex(done.stderr, SHARE)

    def test_neighbours_and_the_last_block_are_checked(self):
        self.assertIn("data race", self.outcome("neighbours").stderr)
        self.assertIn("block 999, thread 63: writes out of bounds", self.outcome("last").stderr)
        self.assertIn("__launch_bounds__ allow 32", self.outcome("bounded").stderr)

    def test_a_crash_in_a_block_that_is_not_checked_is_named(self):
        for name, place, words in [
            ("far", "void far", "out of bounds, at offset 4194304 in 256000 bytes"),
            ("null", "void null", "null pointer"),
            ("zero", "void zero", "divides an integer by zero"),
            ("recursion", "int deep", "a recursion that does not end"),
        ]:
            with self.subTest(name):
                done = self.outcome(name)
                start = f"a.cu:{line_of(place)}: kernel {name}, block 100, thread 3: "
                self.assertRegex(done.stderr, f"^{start}.*{words}")
                self.assertEqual(done.returncode, 1)

    def test_the_estimate_is_near_that_of_a_full_run(self):
        full, sampled = (float.fromhex(self.outcome("timed", b).stdout) for b in ("all", "0"))
        self.assertAlmostEqual(sampled / full, 1, delta=0.1)

    def test_a_profile_counts_every_block(self):
        self.assertEqual(self.outcome("sum", SIM_PROFILE="p.json").stderr, "")

    def test_a_bad_setting_is_named(self):
        for budget in ("some", "-1", "nan", "5 steps"):
            done = self.outcome("sum", budget)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(
                f"SIM_CHECK must be all or a number of steps, not '{budget}'", done.stderr
            )

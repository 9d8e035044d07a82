"""No run ends in a bare signal, or goes on for long in silence. And gdb stays with its thread."""

import re
import select
import shutil
import signal
import subprocess
import unittest

from .programs import Test, run

TROUBLE = r"""#include <string>
#include <sys/mman.h>
#include <vector>
__global__ void slow(long long rounds, double* out) {
  double x = 1;
  for (long long i = 0; threadIdx.x == 40 && i < rounds; ++i) x = x * 0.999 + i % 3;  // running
  __syncthreads();  // waiting
  if (threadIdx.x == 40) *out = x;
}
__global__ void tail(int* out) {
  __shared__ volatile int tree[64];
  tree[threadIdx.x] = tree[threadIdx.x + 32] = 1;
  for (int half = 32; half > 0; half /= 2) tree[threadIdx.x] += tree[threadIdx.x + half];
  if (threadIdx.x == 0) atomicAdd(out, tree[0]);
}
int depth(int n) { return n == 1 ? 1 : depth(n - 1) + depth(n - 2); }  // recursion
[[gnu::noinline]] int large(int i) { volatile char bytes[1 << 30]; return bytes[i]; }  // array
__host__ __device__ int find(int n) { if (n == 1) return 1; }  // no return
__global__ void finds(int n) { find(n); }
__global__ void huge(int n, double* out) { double row[1 << 19] = {}; row[n] = 1; *out = row[2]; }
int main(int count, char** words) {
  const std::string what = words[1];
  double* out = nullptr;
  if (what == "null") return int(out[count]);  // null
  if (what == "recursion") return depth(count);
  if (what == "array") return large(count);
  if (what == "zero") return 7 / (count - 2);  // zero
  if (what == "trap") __builtin_trap();  // trap
  if (what == "thrown") return std::vector<int>(1).at(count);  // thrown
  if (what == "bus") return *(char*)mmap(0, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);  // bus
  if (what == "no return") return find(count);
  cudaMallocManaged(&out, sizeof *out);
  *out = 0;
  if (what == "finds") return finds<<<1, 1>>>(count), 0;
  if (what == "huge") return huge<<<1, 8>>>(count, out), 0;
  if (what == "tail") {
    tail<<<100, 32>>>((int*)out);
    cudaDeviceSynchronize();
    return printf("%d", *(int*)out);
  }
  slow<<<1, 64>>>(1, out);
  slow<<<1, 64>>>(1LL << 60, out);
}
"""

STEPS = """__device__ void add_neighbour(int& value) {
  value += __shfl_xor_sync(~0U, value, 1);
}
__global__ void mirror(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  int other = tile[63 - threadIdx.x];
  add_neighbour(other);
  out[threadIdx.x] = other;
}
int main() {
  int* out;
  cudaMalloc(&out, 256);
  mirror<<<2, 64>>>(out);
}
"""


def line_of(mark):
    return next(n for n, line in enumerate(TROUBLE.splitlines(), 1) if line.endswith(f"// {mark}"))


class Endings(Test):
    def test_trouble(self):
        program = self.build(TROUBLE)
        crashes = (self.crashes_of_the_host, self.crashes_of_kernels)
        for check in (*crashes, self.tail_gives_the_cards_sum, self.long_block):
            with self.subTest(check.__name__):
                check(program)

    def crashes_of_the_host(self, program):
        for what, words in {
            "null": "uses a null pointer",
            "recursion": "runs out of stack, in a recursion",
            "array": "runs out of stack\n",
            "zero": "divides an integer by zero",
            "trap": "runs into code",
            "thrown": "aborts",
            "no return": "comes to the end of a function",
            "bus": "uses a null pointer or a stray one",
        }.items():
            done = run(program, what, folder=self.folder)
            self.assertIn(f"a.cu:{line_of(what)}: host code {words}", done.stderr)
            self.assertEqual(done.returncode, 1)

    def crashes_of_kernels(self, program):
        no_return = rf"a.cu:{line_of('no return')}: kernel finds.*: comes to the end of a function"
        self.assertRegex(run(program, "finds").stderr, no_return)
        self.assertRegex(run(program, "huge").stderr, "kernel .*512 KiB of local memory")

    def tail_gives_the_cards_sum(self, program):
        for checked in ("all", "0"):
            done = run(program, "tail", folder=self.folder, SIM_CHECK=checked)
            self.assertEqual((done.stdout, done.stderr.count("data race")), ("6400", 1))

    def long_block(self, program):
        """It is not checked, since its launch is of a kind that was seen before."""
        with subprocess.Popen(
            ["env", "--default-signal", "SIM_CHECK=0", program, "slow"],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            text=True,
        ) as child:
            try:
                self.assertTrue(select.select([child.stderr], [], [], 120)[0])
                child.send_signal(signal.SIGINT)
                said = child.communicate(timeout=60)[1]
                self.assertEqual(child.returncode, -signal.SIGINT)
            finally:
                child.kill()
        note, interruption = said.split("simulator: interrupted in kernel slow, block 0\n")
        self.assertIn("kernel slow, block 0 has run for 5 s, and goes on", note)
        for words in (note, interruption):
            self.assertIn(f"thread 40 is running at a.cu:{line_of('running')}\n", words)
            self.assertIn(
                f"40 threads are waiting at the barrier at a.cu:{line_of('waiting')}", words
            )
            self.assertIn("23 threads are not yet begun", words)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_steps_over_a_barrier_in_the_same_thread(self):
        steps = ["break a.cu:6", "run", "continue"]
        steps += ["next", "print threadIdx.x"] * 4 + ["print other"]
        steps += ["continue", "print blockIdx.x * 64 + threadIdx.x"]  # the breakpoint is back
        commands = (word for step in steps for word in ("-ex", step))
        done = run("gdb", "-batch", "-nx", *commands, self.build(STEPS, "-G"))
        printed = re.findall(r"^\$\d+ = (.*)", done.stdout, re.M)
        self.assertEqual(printed, ["1", "1", "1", "1", "125", "64"], done.stdout + done.stderr)

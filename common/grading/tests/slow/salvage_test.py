"""What does not compile costs its own row, and what needs a GPU costs nothing."""

import shutil
import time
import unittest

from ...course import write_tree
from ...exam.salvage import Blame, Salvage
from ...feedback import feedback
from ..students import ATOMIC_MAX, EVERY_GROUP, LAB3, Test, examiner, graded, master, student

EVERYTHING = EVERY_GROUP + " clean"
RIGHT = "void right(Max t) { *t.result = *std::max_element(t.values, t.values + t.n); }\n"

NEEDS_GPU = """
#include <cub/cub.cuh>
void with_cub(Max t) {
  size_t bytes = 0;
  cub::DeviceReduce::Max(nullptr, bytes, t.values, t.result, int(t.n));
}
__global__ void in_ptx(Max t) { asm volatile("mov.u32 %0, %%laneid;" : "=r"(*t.result)); }
void with_ptx(Max t) { in_ptx<<<1, 1>>>(t); }
void declines(Max) { lab::skip("needs a real GPU"); }
void typo(Max t) { rihgt(t); }
#include <thrust/reduce.h>
void with_thrust(Max t) { *t.result = thrust::reduce(t.values, t.values + t.n); }
"""


class Cuts(Test):
    def test_a_bad_kernel_a_missing_brace_and_a_missing_file(self):
        text = master(LAB3)["main.cu"].replace(
            b"size_t half = (n + 1) / 2;\n  size_t i", b"size_t i"
        )
        text = text.replace(b"  *t.result = best;\n}", b"  *t.result = best;\n", 1)
        grade = graded(LAB3, {"main.cu": text})
        self.loses(grade, "Max cpu", EVERY_GROUP, "max_on_cpu lacks a closing brace")
        self.loses(grade, "Max gpu-global", EVERYTHING, "'half' was not declared")
        self.loses(
            grade, "Max gpu-tuned", EVERY_GROUP, "max_tuned is declared, and defined nowhere"
        )
        for row in ("cpu-parallel", "gpu-shared", "gpu-shared-any", "gpu-copies"):
            self.loses(grade, f"Max {row}", "")

    def test_a_table_that_names_no_function_and_a_stray_copy(self):
        sources = student(LAB3, RIGHT, "cpu=right cpu-parallel=unwritten")
        sources["backup.cu"] = b'#include "check/max.h"\nvoid right(Max) {}'
        grade = graded(LAB3, sources)
        self.loses(grade, "Max cpu", "")
        self.loses(grade, "Max cpu-parallel", EVERY_GROUP, "'unwritten' was not declared")

    def test_warnings_of_the_build_and_of_a_run_are_shown_and_cost_nothing(self):
        code = ATOMIC_MAX.replace(
            "{ *t.result = INT_MIN; }",
            "{ int unused, i; if (t.n == 0) i = 0; *t.result = i; *t.result = INT_MIN; }",
        )
        code = code.replace("start<<<", "cudaMemset(t.result, INT_MAX, 4); start<<<")
        code += "__global__ void idle(Max t) { for (int k; k < 9; ++k) t.result[k] = 0; }\n"
        grade = graded(LAB3, student(LAB3, code, "gpu-global=by_atomics"))
        self.loses(grade, "Max gpu-global", "")
        self.assertRegex(feedback(grade), r"main.cu:\d+: warning: .k. may be used uninitialized")
        self.assertRegex(feedback(grade), r"main.cu:\d+: warning: cudaMemset sets each byte")
        self.assertNotIn("unused", feedback(grade))

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_a_build_for_a_gpu(self):
        """Too much shared memory is the assembler's complaint, which names no line."""
        code = """
        __global__ void huge(Max t) {
          __shared__ int a[99999];
          a[t.n] = 1;
          *t.result = a[*t.result];
        }
        void greedy(Max t) { huge<<<1, 1>>>(t); }
        """
        kit, folder = examiner(LAB3).kit, self.folder()
        write_tree(folder, kit.files)
        salvage = Salvage(LAB3, student(LAB3, code + RIGHT, "cpu=right gpu-global=greedy"))
        words, box = ["ARCH=sm_75", f"{LAB3}/main.cu.o"], examiner(LAB3).sandbox
        while (made := kit.make(words, salvage.sources, box, folder, time.monotonic() + 99)).code:
            self.assertTrue(salvage.cut(made.output, Blame.STUDENT), made.output)
        self.assertEqual([cut.name for cut in salvage.cuts], ["huge", "greedy"])
        self.assertIn("too much shared data", salvage.cuts[1].errors)

    def test_a_broken_main_costs_everything(self):
        grade = graded(LAB3, {"main.cu": b"int main() { oops; }"})
        self.assertRegex(grade.problem, r"(?s)does not compile.*main.cu:1")

    def test_code_that_needs_a_gpu(self):
        table = "cpu=right cpu-parallel=typo gpu-global=with_cub gpu-shared=with_ptx"
        table += " gpu-shared-any=with_thrust gpu-copies=declines"
        grade = graded(LAB3, student(LAB3, RIGHT + NEEDS_GPU, table))
        self.loses(grade, "Max cpu", "")
        self.loses(grade, "Max cpu-parallel", EVERY_GROUP, "rihgt")
        for row in ("gpu-global", "gpu-shared", "gpu-shared-any", "gpu-copies"):
            statuses = {mark.status for mark in grade.marks if mark.row == f"Max {row}"}
            self.assertEqual(statuses, {"not assessed"}, feedback(grade))

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_nvcc_decides_where_it_is_installed(self):
        code = """
        int on_host(int x) { return x; }
        __global__ void calls_host(Max t) { *t.result = on_host(*t.result); }
        void refused(Max t) { by_atomics(t); calls_host<<<1, 1>>>(t); }
        __global__ void rare(Max t) { *t.result = __isGridConstant(t.values); }
        void accepted(Max t) { rare<<<1, 1>>>(t); }
        """
        table = "gpu-global=by_atomics gpu-tuned=refused gpu-shared=accepted"
        grade = graded(LAB3, student(LAB3, ATOMIC_MAX + code, table), nvcc=True)
        self.loses(grade, "Max gpu-global", "")
        self.loses(grade, "Max gpu-tuned", EVERY_GROUP, "calling a __host__ function")
        self.assertEqual({m.row for m in grade.marks if m.needs_gpu}, {"Max gpu-shared"})

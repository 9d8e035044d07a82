"""What the simulator lacks stops a program only where it is used, and is then named."""

import unittest
from pathlib import Path

from simcc.gxx import ABSENT

from .programs import SIMCC, Test, has_thrust, run

ABSENT_HEADERS = [line.split()[0] for line in (ABSENT / "header.gcc").read_text().splitlines()]

USES = [
    ("cuda_gl_interop.h", "cudaGraphicsResource* picture;", "OpenGL"),
    ("cuda_gl_interop.h", "GLuint buffer;", "OpenGL"),
    ("cuda_runtime.h", "auto peer = cudaMemcpyPeer(0, 0, 0, 1, 4);", "several GPUs"),
    ("nccl.h", "ncclComm_t peers;", "several GPUs"),
    ("cuda.h", "auto begun = cuInit(0);", "the driver API"),
    ("cuda.h", "CUmodule code;", "the driver API"),
    ("cuda/barrier", "cuda::barrier<cuda::thread_scope_block>* gate;", "libcu++'s barriers"),
    ("cuda_pipeline.h", "void wait() { __pipeline_commit(); }", "libcu++'s barriers"),
    ("cub/cub.cuh", "using Sum = cub::BlockReduce<int, 32>;", "CUB"),
    ("cufft.h", "cufftHandle plan;", "cuFFT"),
]


class Missing(Test):
    def compiled(self, code, *flags, **settings):
        (self.folder / "a.cu").write_text(code)
        return run(SIMCC, "-c", "a.cu", "-no-plain-copy", *flags, folder=self.folder, **settings)

    def test_an_unused_include_stops_nothing(self):
        done = self.compiled("".join(f"#include <{name}>\n" for name in ABSENT_HEADERS), "-MD")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        for header in (self.folder / "a.d").read_text().split():
            self.assertNotRegex(str(Path(header).resolve()), r"/cuda[-.\d]*/include/")

    def test_a_program_s_short_macros_may_stand_before_the_libraries(self):
        macros = "".join(f"#define {name} 16\n" for name in "KMNT")
        self.build(macros + "#include <cublas_v2.h>\n#include <curand.h>\nint main() {}\n")

    def test_each_use_is_named_at_its_line(self):
        includes = "".join(f"#include <{header}>\n" for header, _, _ in USES)
        done = self.compiled(includes + "#line 1\n" + "\n".join(code for _, code, _ in USES))
        for line, (_, _, part) in enumerate(USES, 1):
            self.assertIn(f"a.cu:{line}: error: the simulator does not have {part}", done.stderr)

    @unittest.skipUnless(has_thrust(), "needs Thrust, which brings libcu++")
    def test_the_rest_of_libcuxx_works(self):
        code = """#include <cuda/std/limits>
__global__ void least(int* out) { *out = cuda::std::numeric_limits<int>::min(); }
"""
        done = self.compiled(code)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        done = self.compiled(f"{code}cuda::barrier<0>* gate;")
        self.assertIn("a.cu:3: error: the simulator does not have libcu++'s barriers", done.stderr)

    def test_a_toolkit_that_the_user_names_comes_last(self):
        other = self.folder / "other"
        other.mkdir()
        for name in ("driver_types.h", "cuda_runtime.h", "cufft.h"):
            (other / name).write_text("#error leaked\n")
        (other / "neighbour.h").write_text("int neighbour;\n")
        code = "#include <cuda_runtime.h>\n#include <cufft.h>\n#include <neighbour.h>\n"
        for done in (self.compiled(code, "-Iother"), self.compiled(code, CPATH="other")):
            self.assertEqual((done.returncode, done.stderr), (0, ""))

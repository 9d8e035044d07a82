"""simcc refuses what nvcc does, and nothing else. An installed nvcc checks these lists."""

# ruff: noqa: E501

import re
import shutil

from .programs import SIMCC, Test, run

HEADERS = ["algorithm", "cstdio", "iostream", "limits", "type_traits", "vector"]

ACCEPTED = """\
int host() { int sum = 0; for (int blockIdx = 0; blockIdx < 3; ++blockIdx) sum += blockIdx; return sum; }
int host(int threadIdx) { return threadIdx; } struct W { int blockIdx; int get() { return blockIdx; } };
struct W { int threadIdx; }; int host(W* w) { return w->threadIdx; }
int f(int); __device__ int f(float) { return 1; } __global__ void k(int* p) { *p = f(1.f); }
struct A { int go(); }; struct B { __device__ int go() { return 1; } }; __global__ void k(B b) { b.go(); }
struct A { __device__ int go(); }; __device__ int A::go() { return threadIdx.x; }
int g(); template <class F> __global__ void k(F g) { g(); }
int twice(int); __global__ void k(int* p) { auto twice = [](int x) { return 2 * x; }; *p = twice(1); }
int h(int); template <class T> __device__ int unused(T x) { return h(x); }
int h(int); template <class T> __device__ int f(T x) { if constexpr (sizeof(T) > 8) return h(x); return 0; } __global__ void k() { f(1); }
int h(); __global__ void k(int* p) { decltype(h()) x = sizeof(h()); *p = x; }
template <class T> __global__ std::enable_if_t<sizeof(T) == 4> k(T*) {} void host() { k<<<1, 1>>>((int*)0); }
using Nothing = void; __global__ Nothing k() {}
void atomicAdd(long* p, long x) { *p += x; } void host(long* p) { atomicAdd(p, 1); }
struct C { void atomicMax(int) {} }; void host(C c) { c.atomicMax(1); }
__device__ float distance(float a, float b) { return a - b; } long host(std::vector<int> v) { return distance(v.begin(), v.end()); }
__global__ void k(float* p, float time, int (*rand)()) { *p = time + rand(); }
__global__ void k(int* p) { *p = std::numeric_limits<int>::digits; }
constexpr int most = std::numeric_limits<int>::max(); const int n = 4; __global__ void k(int* p) { *p = most - n; }
int h(); inline __device__ int f() { return h(); } __global__ void k(int* p) { *p = strlen("ab"); }
__global__ void k(int* p) { *p = 1; asm volatile("" ::: "memory"); }
int n = 4; __global__ void k(int* p, int n) { *p = n; } __global__ void l(int* p) { int m = 1, n = 2; *p = n + m; }
int n = 4; struct S { int n; __device__ int get() { return n; } };
int n = 4; struct S { enum { n = 2 }; __device__ int get() { return n; } };
int table[4]; __global__ void k(int* p) { *p = sizeof(table); }
int x; __global__ void k(int2* p) { auto [x, y] = *p; p->x = x + y + threadIdx.x; }
__device__ int n; __constant__ int m[2]; __managed__ int o; __shared__ int s; __global__ void k() { s = n + m[0] + o; }
struct S { int size; __device__ int get() { return size; } };
__host__ __device__ int both() { return 1; } int host() { return both(); } __global__ void k() { both(); }
__global__ void k(float* p) { *p = std::sqrt(*p) + std::abs(*p); printf("rand() throw <<<"); }
__global__ void k(size_t* p, float* q, char c) { *p = min(*p, 1L) + max(c, threadIdx.x); *q = max(*q, 1.0); }
__global__ void k(int) {} void k(float) {} void host() { k(1.f); k<<<1, 1>>>(1); }
""".splitlines()

REFUSED = [
    line.split(" // ")
    for line in """\
int h() { return 1; } __global__ void k(int* p) { *p = h(); } // calls the host function h
struct A { int go_on() { return 1; } }; __global__ void k(A a) { a.go_on(); } // host function go_on
__device__ int dev() { return 1; } int host() { return dev(); } // calls the device function dev
void host(int* p) { atomicAdd(p, 1); } // calls the device function atomicAdd
__global__ void k() {} void host() { k(); } // without <<<blocks, threads>>>
void k() {} void host() { k<<<1, 1>>>(); } // is not __global__
__global__ int k() { return 1; } // must return void
__global__ void k(int* p) { *p = rand(); } // calls rand
__global__ void k() { std::cout << 1; } // std::cout
__global__ void k(int* p) { *p = std::max(*p, 1); } // with no std::
__global__ void k(int* p) { *p = std::numeric_limits<int>::max(); } // numeric_limits
__global__ void k(float* p) { float low = -std::numeric_limits<float>::infinity(); *p = low; } // numeric_limits
__global__ void k() { throw 1; } // no exceptions
static int n = 4; __global__ void k(int* p) { if (threadIdx.x < n) *p = 1; } // the host's variable n
const float mask[] = {1, 2}; __global__ void k(float* p) { *p = p[1] * mask[threadIdx.x]; } // the host's variable mask
__global__ void k() { __shared__ int sum = 0; } // cannot have an initial value
__global__ void k(int n, int* p) { int a[n]; a[0] = 1; *p = a[0]; } // size
__global__ void k(int n, int* p) { __shared__ int a[n]; *p = a[0]; } // size
""".splitlines()
]


def renamed(number, line):
    """The judge knows no namespaces, so each line gets names of its own."""
    names = r"(?<!\.)\b(k|l|f|g|h|n|m|A|B|S|W|host|table|dev|twice)\b"
    return re.sub(names, rf"\g<1>_{number}", line)


class Refusals(Test):
    def refusals(self, compiler, lines):
        code = [f"namespace case{i} {{ {renamed(i, line)} }}" for i, line in enumerate(lines)]
        text = [*(f"#include <{header}>" for header in HEADERS), "#line 1", *code, ""]
        (self.folder / "a.cu").write_text("\n".join(text))
        done = run(compiler, "-std=c++17", "-c", "a.cu", folder=self.folder)
        return done, re.findall(r"^a\.cu[:(](\d+)[):\d]*: error:? (.*)", done.stderr, re.M)

    def test_what_nvcc_accepts(self):
        for compiler in filter(None, [SIMCC, shutil.which("nvcc")]):
            done, _ = self.refusals(compiler, ACCEPTED)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_what_nvcc_refuses(self):
        done, errors = self.refusals(SIMCC, [code for code, _ in REFUSED])
        self.assertEqual([int(line) - 1 for line, _ in errors], [*range(len(REFUSED))], done.stderr)
        for (_, said), (_, words) in zip(errors, REFUSED, strict=True):
            self.assertIn(words, re.sub(r"_\d+", "", said))

        if shutil.which("nvcc"):  # which stops after each of its passes that finds an error
            left = [code for code, _ in REFUSED]
            while any(left):
                done, errors = self.refusals("nvcc", left)
                self.assertTrue(errors, left)
                for line, _ in errors:
                    left[int(line) - 1] = ""

    def test_min_and_max_of_unlike_types(self):
        pairs = ["min(size_t{1}, blockDim.x)", "max(0, 1.f)", "max(1L, 1LL)", "min(1.0, 1)"]
        lines = [f"__global__ void k(double* p) {{ *p = {pair}; }}" for pair in pairs]
        for compiler in filter(None, [SIMCC, shutil.which("nvcc")]):
            done, errors = self.refusals(compiler, lines)
            self.assertEqual([int(line) for line, _ in errors], [1, 2, 3, 4], done.stderr)
        self.assertIn("cast one of them", self.refusals(SIMCC, lines)[0].stderr)

    def test_what_is_left_out_is_named(self):
        for code, name in [
            ("int main() { cudaGraph_t graph; }", "graphs, and so not cudaGraph_t"),
            ("#include <cuda.h>\n#line 1\nint n = cudaDeviceProp().luid;", "luid"),
            ("namespace thrust {} auto policy = thrust::cuda::par;", "thrust::cuda"),
            ("texture<float, 2> picture;", "texture"),
            ('__global__ void k() { asm("exit;"); }', "inline PTX"),
            ("__global__ void k() { k<<<1, 1>>>(); }", "dynamic parallelism"),
        ]:
            (self.folder / "a.cu").write_text(code)
            done = run(SIMCC, "-c", "a.cu", folder=self.folder)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"a.cu:1: error: the simulator does not have {name}")

"""Host and device share one program here, and each must still behave as it does under nvcc."""

from .programs import SIMCC, Test, run

LEVELS = ([], ["-G"])

BRANCHES = """\
#ifdef __CUDA_ARCH__
#define SIDE 2
#else
#define SIDE 1
#endif
template <class T> __host__ __device__ constexpr T side() { return SIDE; }
static_assert(side<int>() > 0);
struct Counter {
  __host__ __device__ int who() const {
#ifdef __CUDA_ARCH__
    return threadIdx.x;
#else
    const int nobody_at_all = -1;
    return nobody_at_all;
#endif
  }
};
__global__ void say() { if (threadIdx.x == 3) printf("%d %d ", side<int>(), Counter().who()); }
int main() {
#ifndef __CUDA_ARCH__
  say<<<1, 8>>>();
#endif
  cudaDeviceSynchronize();
  printf("%d %d %d", side<int>(), Counter().who(), __builtin_LINE());
}
int line_after() { return __builtin_LINE(); }
int shown = printf("%d ", line_after());
"""

LAMBDAS = """\
#ifdef __CUDA_ARCH__
#define SIDE 2
#else
#define SIDE 1
#endif
__host__ __device__ constexpr int side() { return SIDE; }
template <class F> __global__ void say(F f, const int* unused, int zero = 0) {
  constexpr int known = side();
  printf("%d%d ", f() + (unused != nullptr) + zero, known);
}
int main() {
  auto both = [] __host__ __device__ () {
    return SIDE;
  };
  say<<<1, 1>>>(both, NULL), say<<<1, 1>>>([] __device__ { return SIDE; }, NULL);
  cudaDeviceSynchronize();
  printf("%d %d %d", both(), SIDE, __builtin_LINE());
}
"""

UNWAITED = """\
__global__ void fill(char* text) { text[threadIdx.x] = 'a'; }
int main(int argc, char**) {
  char *text, *device, wanted[32] = {};
  cudaMallocManaged(&text, 32), cudaMalloc(&device, 32), cudaMemset(device, 0, 32);
  FILE* file = fopen("/dev/zero", "r+");
  fill<<<1, 32>>>(text);
  if (argc > 1) cudaDeviceSynchronize(), device = text;
  if (memcmp(text, wanted, 30 + argc) == 0) return 3;
  if (fwrite(text, 1, 32, file) != 32) return 3;
  if (fread(text, 1, 32, file) != 32) return 3;
  if (fwrite(device, 1, 32, file) != 32) return 3;
}
"""

ONLY_ON_THE_HOST = """\
#ifndef __CUDA_ARCH__
int bits_by_hand(unsigned x) { return x ? 1 + bits_by_hand(x & (x - 1)) : 0; }
#endif
__host__ __device__ int bits(unsigned x) {
#ifdef __CUDA_ARCH__
  return __popc(x);
#else
  return bits_by_hand(x);
#endif
}
int main() { printf("%d", bits(7)); }
"""

HANDLES = """\
int made = 0, gone = 0;
template <class T> struct Handle {
  explicit Handle(T* data) : data(data) { ++made; }
  Handle(const Handle& other) : data(other.data) { ++made; }
  ~Handle() { ++gone; }
  T* data;
};
__global__ void plain(char c, Handle<int> h, float f) {
  h.data += blockIdx.x * 256 + threadIdx.x;  // each thread has its own
  __syncthreads();
  *h.data += c + int(f);
}
template <class T>
__global__ void deduced(Handle<T> h) { h.data[blockIdx.x * 256 + threadIdx.x] += 4; }
int main() {
  int* data;
  cudaMallocManaged(&data, 4096), cudaMemset(data, 0, 4096);
  {
    const Handle<int> h(data);
    plain<<<4, 256>>>(1, h, 2);
    deduced<<<4, 256>>>(h);
    (*plain)<<<4, 256>>>(8, h, 16);
  }
  cudaDeviceSynchronize();
  printf("%d %d %d %d", data[0], data[1023], made, gone);
}
"""

TWO_BRANCHES = """\
__device__ unsigned active() { return __activemask(); }
__global__ void ask(unsigned* out) {
  if (threadIdx.x % 2) out[threadIdx.x] = active();
  else out[32 + threadIdx.x] = active();
  __syncwarp();
  out[64 + threadIdx.x] = active();
}
int main() {
  unsigned* out;
  cudaMallocManaged(&out, 4 * 96);
  ask<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  printf("%x %x %x", out[1], out[32], out[64]);
}
"""

COPIES = """\
int main() {
  float *device, *heap = (float*)malloc(32), *other = heap, local[32] = {};
  cudaMalloc(&device, 128);
  cudaMemcpy(device, local, 128, cudaMemcpyHostToDevice);
  cudaMemcpy(heap, device, 32, cudaMemcpyDeviceToHost);
  cudaMemcpy(heap, device, 33, cudaMemcpyDeviceToHost);
  cudaMemcpy(&other, device, 128, cudaMemcpyDeviceToHost);
  cudaMemcpyAsync(device, local + 1, 128, cudaMemcpyHostToDevice);
}
"""

# Each thread keeps some buffers, and frees, grows and copies them at random.
CHURN = """\
#include <sys/resource.h>
#include <random>
#include <thread>
#include <vector>
void churn(int seed) {
  std::mt19937 random(seed);
  char *device, *buffers[8] = {};
  cudaMalloc(&device, 1);
  for (int turn = 0; turn < 1000; ++turn) {
    char*& buffer = buffers[random() % 8];
    const size_t bytes = 1 + random() % (1 << random() % 23);
    if (random() % 2) free(buffer), buffer = nullptr;
    buffer = (char*)realloc(buffer, bytes);
    memset(buffer, 1, bytes);
    const std::vector<char> other(1 + bytes % 100);
    cudaMemcpy(device, &other.back(), 1, cudaMemcpyHostToDevice);
    cudaMemcpy(buffer + bytes - 1, device, 1, cudaMemcpyDeviceToHost);
  }
}
int main() {
  std::thread first(churn, 1), second(churn, 2);
  first.join(), second.join();
  rusage used;
  getrusage(RUSAGE_SELF, &used);
  printf("%s", used.ru_maxrss < 200 << 10 ? "small" : "large");
}
"""

FREED_TWICE = """\
int main() {
  void* volatile memory = malloc(40);
  free(memory);
  free(memory);
}
"""


class Sides(Test):
    def prints(self, code, output):
        for flags in LEVELS:
            done = run(self.build(code, *flags))
            self.assertEqual((done.returncode, done.stdout, done.stderr), (0, output, ""), flags)

    def test_the_host_takes_its_own_branch_and_every_line_stays(self):
        self.prints(BRANCHES, "26 2 3 1 -1 24")

    def test_lambdas_constants_and_null(self):
        self.prints(LAMBDAS, "22 22 1 1 17")

    def test_the_c_library_reads_for_the_host(self):
        program = self.build(UNWAITED, "-include", "cstring")
        self.assertEqual(run(program, "wait").returncode, 0)
        said = run(program, folder=self.folder).stderr
        for line in (8, 9, 10):
            self.assertRegex(said, rf"the host (reads|writes) it at a.cu:{line}\n")
        self.assertIn("a.cu:11: host code uses a device pointer", said)

    def test_a_branch_that_cannot_be_kept_is_named(self):
        (self.folder / "a.cu").write_text(ONLY_ON_THE_HOST)
        done = run(SIMCC, "a.cu", "-run", folder=self.folder)
        self.assertEqual((done.returncode, done.stdout), (0, "3"))
        self.assertRegex(done.stderr, "^a.cu:4: warning: .* bits .* bits_by_hand\n$")

    def test_only_the_host_copies_and_destroys_an_argument(self):
        self.prints(HANDLES, "31 31 4 4")

    def test_lanes_of_two_branches_are_not_active_together_in_one_function(self):
        self.prints(TWO_BRANCHES, "aaaaaaaa 55555555 ffffffff")

    def test_a_copy_past_the_end_of_host_memory(self):
        done = run(self.build(COPIES), folder=self.folder)
        self.assertEqual(done.returncode, 1)
        heads = [line for line in done.stderr.splitlines() if line.startswith("a.cu:")]
        expected = [(6, "destination is 33 bytes in 32"), (7, "128 bytes in 8")]
        expected.append((8, "source is 128 bytes in 124"))
        for head, (line, words) in zip(heads, expected, strict=True):
            self.assertRegex(head, f"^a.cu:{line}: .*{words}")

    def test_memory_that_is_freed_and_used_again_draws_no_report_and_does_not_pile_up(self):
        done = run(self.build(CHURN))
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "small", ""))

    def test_a_second_free_still_ends_the_program(self):
        done = run(self.build(FREED_TWICE))
        self.assertEqual(done.returncode, 1)
        self.assertIn("a.cu:4: host code aborts", done.stderr)

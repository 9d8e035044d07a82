"""Typical mistakes, a row for each: what they cost, and what the student is told."""

from ...feedback import feedback
from ..students import EVERY_GROUP, LAB1, LAB2, LAB3, LAB4, LAB5, Test, graded, student

INDEX = "__device__ size_t me() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }\n"

PRINT = """
void from_zero(Print t) { for (size_t i = 0; i < t.n; ++i) printf("%zu%s", i, t.separator); }
void newline_always(Format t) {
  std::string text;
  for (size_t i = 1; i <= t.n; ++i) text += std::to_string(i) + "\\n";
  text.copy(t.text, t.bytes);
}
__global__ void say(Print t) { printf("%llu%s", me() + 1ULL, t.separator); }
void no_bound(Print t) { say<<<lab::blocks_for(t.n, 2), 2>>>(t); }
template <class Number>
__global__ void write(Format t, size_t n) {
  if (me() >= n) return;
  size_t at = me() * (1 + t.separator_size);
  int digits = 1;
  for (size_t power = 10; power <= me() + 1; power *= 10, ++digits) at += me() + 1 - power;
  Number number = me() + 1;
  for (int i = digits; i-- > 0; number /= 10) t.text[at + i] = '0' + number % 10;
  for (int i = 0; i < t.separator_size; ++i) t.text[at + digits + i] = t.separator[i];
}
void whole_blocks(Format t) { write<size_t><<<std::max<size_t>(1, t.n / 256), 256>>>(t, t.n); }
void narrow(Format t) { write<unsigned short><<<lab::blocks_for(t.n, 256), 256>>>(t, t.n); }
"""

SEARCH = """
__host__ __device__ bool find(const Search& t, size_t i, Bracket& b, int rounds = 99) {
  b = {i, t.grid.point(i), t.grid.point(i + 1), sign_of(evaluate(t.f, t.grid.point(i)))};
  if (sign_of(evaluate(t.f, b.high)) == b.before) return false;
  while (rounds-- > 0 && !is_narrow(b, t.epsilon)) {
    double middle = split(b.low, b.high, 1, 2);
    (sign_of(evaluate(t.f, middle)) == b.before ? b.low : b.high) = middle;
  }
  return true;
}
void by_product(Search t) {
  *t.count = 0;
  Bracket b;
  for (size_t i = 0; i < t.grid.n; ++i) {
    bool differ = evaluate(t.f, t.grid.point(i)) * evaluate(t.f, t.grid.point(i + 1)) < 0;
    if (differ && find(t, i, b)) t.brackets[(*t.count)++] = b;
  }
}
void few_rounds(Search t) {
  *t.count = 0;
  Bracket b;
  for (size_t i = 0; i < t.grid.n; ++i) if (find(t, i, b, 10)) t.brackets[(*t.count)++] = b;
}
__global__ void search(Search t, size_t n) {
  __shared__ Bracket mine[256];
  if (me() >= n || !find(t, me(), mine[threadIdx.x])) return;
  size_t slot = atomicAdd(t.count, 1ULL);
  if (slot < t.capacity) t.brackets[slot] = mine[threadIdx.x];
}
void no_reset(Search t) { search<<<lab::blocks_for(t.grid.n, 256), 256>>>(t, t.grid.n); }
void no_last(Search t) {
  cudaMemset(t.count, 0, sizeof *t.count);
  search<<<lab::blocks_for(t.grid.n, 256), 256>>>(t, t.grid.n - 1);
}
"""

MAX = """
void from_zero(Max t) {
  *t.result = 0;
  for (size_t i = 0; i < t.n; ++i) *t.result = std::max(*t.result, t.values[i]);
}
__global__ void start(Max t) { *t.result = INT_MIN; }
template <bool waits>
__global__ void tree(Max t) {
  __shared__ int best[256];
  best[threadIdx.x] = me() < t.n ? t.values[me()] : INT_MIN;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (waits) __syncthreads();
    if (threadIdx.x < half) best[threadIdx.x] = max(best[threadIdx.x], best[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) atomicMax(t.result, best[0]);
}
template <bool waits>
void halving(Max t) {
  start<<<1, 1>>>(t);
  tree<waits><<<lab::blocks_for(t.n, t.block_size), t.block_size>>>(t);
}
void whole_blocks(Max t) {
  start<<<1, 1>>>(t);
  tree<true><<<std::max<size_t>(1, t.n / 256), 256>>>(t);
}
"""

SCAN = """
void inclusive(Scan t) {
  unsigned sum = 0;
  for (size_t i = 0; i < t.n; ++i) t.out[i] = sum += t.in[i];
}
__global__ void each_block(Scan t) {
  unsigned sum = 0;
  for (size_t i = me() * 256; i < t.n && i < me() * 256 + 256; sum += t.in[i++]) t.out[i] = sum;
}
void no_carry(Scan t) { each_block<<<lab::blocks_for(t.n, 256), 1>>>(t); }
void no_blocks(Scan t) { each_block<<<(t.n + 255) / 256, 1>>>(t); }
void only_positive(Compact t) {
  *t.count = std::copy_if(t.in, t.in + t.n, t.out, [](int v) { return v > 0; }) - t.out;
}
void last_uncounted(Compact t) {
  *t.count = std::remove_copy(t.in, t.in + t.n, t.out, 0) - t.out - (t.n && t.in[t.n - 1]);
}
"""

NETWORK = """
enum Mistake { none, uncentred, either_sign, half_only, nan_is_edge };
template <Mistake mistake>
__host__ __device__ void connect(const Network& t, size_t i, size_t j) {
  const double *x = t.values + i * t.columns, *y = t.values + j * t.columns;
  double a = 0, b = 0, xy = 0, xx = 0, yy = 0;
  for (size_t k = 0; k < t.columns && mistake != uncentred; ++k) a += x[k], b += y[k];
  for (size_t k = 0; k < t.columns; ++k) {
    double u = x[k] - a / t.columns, v = y[k] - b / t.columns;
    xy += u * v, xx += u * u, yy += v * v;
  }
  double r = (mistake == either_sign ? fabs(xy) : xy) / sqrt(xx * yy);
  if (mistake == half_only && j < i) return;
  t.edges[i * t.rows + j] = mistake == nan_is_edge ? !(r < t.cutoff) : r >= t.cutoff;
}
template <Mistake mistake>
void loop(Network t) {
  for (size_t i = 0; i < t.rows * t.rows; ++i) connect<mistake>(t, i / t.rows, i % t.rows);
}
template <Mistake mistake>
__global__ void pairs(Network t) { connect<mistake>(t, me() / t.rows, me() % t.rows); }
template <Mistake mistake>
void launch(Network t) { pairs<mistake><<<t.rows, t.rows>>>(t); }
void no_bound(Network t) { pairs<none><<<lab::blocks_for(t.rows * t.rows, 256), 256>>>(t); }
"""

EVERYTHING = EVERY_GROUP + " clean"


class Mistakes(Test):
    def grade(self, lab, code, table):
        grade = graded(lab, student(lab, INDEX + code, table))
        self.assertEqual(grade.problem, "")
        return grade

    def test_print(self):
        table = "cpu=from_zero cpu-buffer=newline_always gpu-printf=no_bound"
        grade = self.grade(LAB1, PRINT, table + " gpu-global=whole_blocks gpu-tuned=narrow")
        self.loses(grade, "Print cpu", EVERY_GROUP, "counting starts at 0")
        self.loses(grade, "Format cpu-buffer", "values large", "expected '1, 2, 3")
        self.loses(grade, "Print gpu-printf", EVERYTHING, "expected a number from 1 to")
        self.loses(grade, "Format gpu-global", "boundaries values large clean", "a dropped tail")
        self.loses(grade, "Format gpu-tuned", EVERY_GROUP, "65536")  # it fails where it is traced

    def test_equation(self):
        table = "cpu=by_product cpu-parallel=few_rounds gpu-global=no_reset gpu-shared=no_last"
        grade = self.grade(LAB2, SEARCH, table)
        self.loses(grade, "Search cpu", "small values large", "zero and undefined are signs")
        self.loses(grade, "Search cpu-parallel", EVERY_GROUP, "narrow")
        self.loses(grade, "Search gpu-global", EVERYTHING, "that nothing has written")
        self.loses(grade, "Search gpu-shared", "small boundaries clean", "a dropped tail")

    def test_vector_max(self):
        table = "cpu=from_zero gpu-global=whole_blocks gpu-shared=halving<false>"
        grade = self.grade(
            LAB3, MAX, table + " gpu-shared-any=halving<true> gpu-copies=whole_blocks"
        )
        self.loses(grade, "Max cpu", "values", "the maximum starts at 0")
        self.loses(grade, "Max gpu-global", "boundaries large clean", "a dropped tail")
        self.loses(grade, "Max gpu-shared", EVERYTHING, "Is a barrier missing?")
        self.loses(
            grade, "Max gpu-shared-any", "small boundaries large clean", "never reach the top"
        )
        self.loses(grade, "Max gpu-copies", EVERYTHING, "through a host pointer")

    def test_scan_and_compaction(self):
        table = "cpu=inclusive gpu-naive=no_carry gpu-global=no_blocks"
        grade = self.grade(LAB4, SCAN, table + " cpu=only_positive cpu-scan=last_uncounted")
        self.loses(grade, "Scan cpu", EVERY_GROUP, "an inclusive scan")
        self.loses(grade, "Scan gpu-naive", "boundaries values large clean", "a lost carry")
        self.loses(grade, "Scan gpu-global", EVERYTHING, "invalid argument")
        self.loses(grade, "Compact cpu", "values large", "negative values are dropped")
        self.loses(grade, "Compact cpu-scan", EVERY_GROUP, "a dropped tail")
        self.assertRegex(
            feedback(grade),
            r"Case: random, n = 257\n +out\[256\] is 0, expected \d+\. .* a lost carry.*\n"
            r" +Replay: ./lab4-scan-compact --problem scan -n 257 --seed 1 .*--variant gpu-naive",
        )

    def test_pearson(self):
        table = "cpu=loop<uncentred> cpu-parallel=loop<either_sign> gpu-shared=no_bound"
        table += " gpu-one-block=launch<half_only> gpu-global=launch<nan_is_edge>"
        grade = self.grade(LAB5, NETWORK, table)
        self.loses(grade, "Network cpu", EVERY_GROUP, "expected 0")
        self.loses(grade, "Network cpu-parallel", EVERY_GROUP, "expected 0")
        self.loses(grade, "Network gpu-one-block", "small boundaries values clean", "never written")
        self.loses(grade, "Network gpu-global", "small values large", "constant")
        self.loses(grade, "Network gpu-shared", EVERYTHING, "out of bounds")

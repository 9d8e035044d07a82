"""What simcc adds for shifts, casts and locals: where it goes, and what it only warns of. The
faults are specimens."""

import contextlib
import io
import re
import unittest

from simcc.arguments import read_command
from simcc.compiling import translate

from .programs import SIMCC, Test, built, run


def best_translation(code):
    return translate(read_command(["a.cu"]), f'# 1 "a.cu"\n{code}')[0]


def added(helper, body):
    return best_translation(f"__device__ void f() {{ {body} }}").count(f"::simulator::{helper}")


class Rewriting(unittest.TestCase):
    def test_a_shift_is_told_from_the_end_of_two_templates(self):
        for body in [
            "a >> n;",
            "i < a >> n;",
            "i < n && j < a >> n;",
            "f<T>(a) << 32;",
            "a >>= n;",
        ]:
            self.assertEqual(added("Shift<", body), 1, body)
        for body in ["A<B<int>> x;", "A<B<C<T&&>>> x;", "f<A<int>>(x);", "a << 31;", "(a << ...);"]:
            self.assertEqual(added("Shift<", body), 0, body)

    def test_a_cast_is_told_from_a_declaration(self):
        for body in [
            "(int)x;",
            "return (unsigned char)-x;",
            "i < int(x);",
            "static_cast<long>(x);",
        ]:
            self.assertEqual(added("Cast<", body), 1, body)
        for body in ["int (*f)(int);", "sizeof(int) * n;", "F<int(float)> f;", "g<int>(x);"]:
            self.assertEqual(added("Cast<", body), 0, body)

    def test_only_a_local_with_no_value_is_filled(self):
        for body in ["int x; g(x);", "if (a) {} A<int> b = {}, x[2]; g(x);", "ns::T* x; g(x);"]:
            self.assertEqual(added("leave_unset", body), 1, body)
        for body in [
            "int x{}; g(x);",
            "struct S { int x; int g() { return x; } };",
            "delete x; x;",
        ]:
            self.assertEqual(added("leave_unset", body), 0, body)

    def test_a_counter_is_a_fault_only_if_it_is_sure_to_be_read_first(self):
        for head in [
            "int k; k < n; k = next(k)",
            "int k; ok && k < n; ++k",
            "int i = 0, j; i < n; ++i, ++j",
            "size_t n = 4, k; n > k;",
            "T *p; p != end; ++p",
        ]:
            self.assertEqual(added("found_unset_counter", f"for ({head}) {{}}"), 1, head)
        for head in [
            "int k = 0; k < n; ++k",
            "k; k < n; ++k",
            "int c; (c = next()) != 0;",
            "int c; next(c);",
            "int i = 0, size; i < n; i += size",
            "int i = 0, last; i == 0 || last < 4; ++i",
            "int k : all",
        ]:
            self.assertEqual(
                added("found_unset_counter", f"for ({head}) size = last = 1;"), 0, head
            )

    def test_a_power_draws_a_warning_only_where_it_is_cut(self):
        def is_warned_of(body):
            with contextlib.redirect_stderr(io.StringIO()) as said:
                best_translation(f"__device__ void f() {{ {body} }}")
            return "a.cu:1: warning: on a card, pow" in said.getvalue()

        for body in [
            "a[(int)pow(2, d)] = 0;",
            "g(); const int i = k + pow(2.0, d + 1) - 1;",
            "return static_cast<unsigned>(std::pow(10, d));",
            "for (int d = log2(n); d > 0; --d) {}",
        ]:
            self.assertTrue(is_warned_of(body), body)
        for body in [
            "int i = lround(pow(2, d));",
            "int i = 0; double x = pow(2, d);",
            "int i = (int)ceil(log2(n));",
            "int grey = 255 * pow(x, 2.2);",
            "for (int d = 0; d < log2(n); ++d) {}",
        ]:
            self.assertFalse(is_warned_of(body), body)

    def test_a_local_is_tried_only_where_a_function_may_build_on_it(self):
        for callee, tries in [
            ("x += 1;", 1),
            ("x = max(x, n);", 1),
            ("h(x);", 1),
            ("x = 1;", 0),
            ("x = 0; x += 1;", 0),
            ("x = n--;", 0),
            ("g(n, x);", 0),
        ]:
            code = f"""__device__ void h(int& y) {{ ++y; }}
                       __device__ void g(int n, int& x) {{ {callee} }}
                       __device__ void f() {{ int a; g(1, a); }}"""
            self.assertEqual(best_translation(code).count("try_unset"), tries, callee)

    def test_a_constructor_fills_only_the_members_that_nothing_else_can_have_set(self):
        for members, filled in [
            ("int a, b[2], never_used; __device__ S() {}", ["a", "b"]),
            ("__device__ S(int n) : a(n) { b = 0; } private: int a, b, c;", ["c"]),
            ("int a, b, c; __device__ S(int a) { a = a; int b = 0; this->c = 0; }", ["a", "b"]),
            ("int a = 0, b{}; static int c; __device__ S() {}", []),
            ("union { int a; float b; }; struct I { int c; }; __device__ S() {}", []),
            ("int a; __device__ S(int n) : a(n) {} __device__ S() : S(0) {}", []),
            ("int a; using Self = S; __device__ S() : Self(0) {}", []),
            ("int a, b; __device__ int set(); __device__ S() : b(set()) {}", []),
            ("int a; int b = (a = 1); __device__ S() {}", []),
            ("int a; S() {} __device__ ~S() {}", []),
        ]:
            user = "__device__ void f() { S s; g(s.a, s.b, s.c); }"
            translation = best_translation(f"struct S {{ {members} }}; {user}")
            self.assertEqual(re.findall(r"decltype\(this->(\w+)", translation), filled, members)

    def test_a_constructor_outside_its_class_is_one_of_its_methods(self):
        for head, filled in [
            ("S::S() : a(0)", ["b"]),
            ("template <class T> D S<T>::S(T n) : b{n}", ["a"]),
            ("S::S() : a(set())", []),
            ("S::~S()", []),
            ("T::T()", []),
        ]:
            code = f"""struct S {{ int a, b; D S(); D ~S(); D int set(); }};
                       D {head} {{}} D void f() {{ S s; g(s.a, s.b); }}"""
            translation = best_translation(code.replace("D ", "__device__ "))
            self.assertEqual(re.findall(r"decltype\(this->(\w+)", translation), filled, head)

    def test_a_member_beside_default_values_is_filled_only_if_it_is_built_on_first(self):
        for members, body, fills in [
            ("int a = 0, b;", "S s; s.b += 1;", 1),
            ("int a = 0, b;", "S s; s.a += 1;", 0),
            ("int a = 0, b;", "S s{}; s.b += 1;", 0),
            ("int a = 0, b;", "S s; s.clear(); s.b += 1;", 0),
            ("int b; int a = (b = 0);", "S s; s.b += 1;", 0),
            ("int b; int a = set(); __device__ int set();", "S s; s.b += 1;", 0),
        ]:
            code = f"struct S {{ {members} }}; __device__ void f() {{ {body} }}"
            self.assertEqual(best_translation(code).count("aggregate_member"), fills, code)

    def test_what_is_stored_whole_is_tried_only_if_an_unset_part_is_sure_to_be_built_on(self):
        for code, body, tries in [
            ("struct S { int x, pad; D S(int a) : x(a) {} };", "S s(1); s.x += 1;", 0),
            ("struct S { int x, pad; D S(int a) : pad(a) {} };", "S s(1); s.x += 1;", 1),
            ("struct S { int ok, x; D S() {} };", "S s = g(); if (n) s.x *= 2;", 0),
            ("struct S { int x; D void set() { x += 1; } };", "S s; s.set();", 1),
            ("struct T { int x; D void set() { x += 1; } };", "S s; s.set();", 0),
            ("D void g(S& s) { if (n) s.x++; else s.x = 0; }", "S s; g(s);", 0),
            ("D void g(S& s) { if (n) s.x++; }", "S s; g(s);", 1),
            ("D void g(S& s) { s.x++; } D void g(T& t) { t.x = 0; }", "T s; g(s);", 0),
            ("D void g(int* p) { *p++ = 1; }", "int s[4]; g(s);", 0),
            ("D S g(S s) { s.x += 1; return s; }", "S s; s = g(s); h(s.x);", 1),
        ]:
            code = f"{code} D void f() {{ {body} *out = s; }}".replace("D ", "__device__ ")
            self.assertEqual(best_translation(code).count("::try_unset"), tries, code)

    def test_a_value_steers_a_loop_only_by_way_of_its_condition(self):
        for head, faults in [
            ("int i = 0; i < x; ++i", 1),
            ("int i = x; i < n; ++i", 1),
            ("int i = 0; i < n; i += x", 1),
            ("int i = 0; i < x && ok; ++i", 0),
            ("int i = 0; i < __shfl_sync(all, x, 0); ++i", 0),
            ("int i = 0; i < n; ++i, last = x", 0),
        ]:
            body = f"int x; if (ok) x = 1; for ({head}) {{ if (ok) x = 2; }}"
            self.assertEqual(added("Unset::fault", body), faults, head)

    def test_what_has_no_name_is_passed_over(self):
        code = """struct S { using F = void (*)(int); std::function<void()> g; };
                  struct { void (*on_end)(int); } hooks;
                  __device__ void g(float (*)[4], int, int& x) { x += 1; }
                  __device__ void none() {}
                  __device__ void f() { float a[2][4]; int b, c; g(a, b, c); none(b); }"""
        self.assertEqual(best_translation(code).count("::try_unset"), 1)

    def test_of_the_hosts_locals_only_those_are_filled_for_which_zero_is_right(self):
        for body, fills in [
            ("cudaStream_t a, b[n], unused; g(a, b);", 2),
            ("struct cudaTextureDesc a; g(&a);", 1),
            ("cudaStream_t a = 0, b{}; static cudaStream_t c; g(a, b, c);", 0),
            ("std::vector<cudaStream_t> a; g(a);", 0),
            ("cudaStream_t a, b = create(&a); g(a, b);", 0),
        ]:
            translation = best_translation(f"void f() {{ {body} }}")
            self.assertEqual(translation.count("high_filling"), fills, body)

    def test_the_host_is_left_alone(self):
        code = "int f(float x, int n) { int unset; return int(x) << n + unset; }"
        self.assertEqual(best_translation(code), f'# 1 "a.cu"\n{code}')


# A line that ends in "build" or "run" must draw a warning there, and no other line may.
DOUBTFUL = """\
__global__ void tail(int n, float* out) {
  float best;
  if (threadIdx.x < n) best = 1;
  out[threadIdx.x] = fmaxf(best, 1);  // run
}
__global__ void never_launched(int n, int* out) {
  for (int i; i < n; ++i) out[i] = 0;  // build
}
__device__ int* dangling(int n) { int row[2] = {n, n}; return row; }  // build
__host__ __device__ unsigned shifted(int n) { return 1U << n; }
__global__ void shifts(int n, unsigned* out) { *out = shifted(n); }
int main(int count, char**) {
  float* out;
  for (int i = 0; i < 20; ++i) cudaMallocManaged(&out, 1 << 20);  // run
  cudaMemset(out, 1, 16);  // run
  cudaMemset((int*)out, 0x7fffffff, 16);  // run
  cudaMemset(out, 16, 0);  // run
  for (unsigned bytes : {0U, 0x7fU, 0xffffU, 0x3f3f3f3fU, ~0U}) cudaMemset(out, bytes, 16);
  static int page[1024];
  cudaHostRegister(page, sizeof page, 0);  // so that no other garbage can be tried
  tail<<<1, 4>>>(2, out);
  shifts<<<1, 1>>>(31 + count, (unsigned*)out + 5);
  cudaDeviceSynchronize();
  printf("%d %u %u", out[2] > 1e30 || out[3] > 1e30, ((unsigned*)out)[5], shifted(31 + count));
}
"""


class Warnings(Test):
    def test_what_may_be_right_is_a_warning_and_is_not_right_by_luck(self):
        (self.folder / "a.cu").write_text(DOUBTFUL)
        build = run(SIMCC, "a.cu", "-no-plain-copy", "-Xcompiler=-Werror", folder=self.folder)
        self.assertEqual(build.returncode, 0, build.stderr)
        done = run(self.folder / "a.out", folder=self.folder)
        self.assertEqual((done.returncode, done.stdout), (0, "1 0 1"), done.stderr)
        for stage, output in [("build", build.stderr), ("run", done.stderr)]:
            marked = [i for i, line in enumerate(DOUBTFUL.split("\n"), 1) if line.endswith(stage)]
            named = re.findall(r"a\.cu:(\d+)[:\d]*: warning", output)
            self.assertEqual(sorted(map(int, named)), marked, output)


UNUSUAL = """\
struct Bits { unsigned low : 3, high : 5; };
struct Tickets {
  int next = 1;
  __device__ operator int() { return next++; }
};
__global__ void styles(int n) {
  Bits bits;
  bits.low = bits.high = 1;
  bits.high <<= n;
  bits.low = bits.high;
  volatile int seen = 1;
  seen <<= n;
  int row[2] = {3, 4}, *first = row, other[2] = {first[1]}, *const second = other;
  int model[2] = {5, 6};
  decltype(model) copy;
  memcpy(copy, model, sizeof copy);
  Tickets tickets;
  const int ticket = tickets;
  const int later = (int)tickets;
  int low = 0, high = 0;
  while (low < 3000000) (n > 0 ? low : high) += 1;
  printf("%d %d %d %d %d %d", bits.low, seen, *second, copy[1], ticket + later, tickets.next);
}
int main() {
  styles<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
"""

PACKED = """\
struct __attribute__((packed)) Record { char kind; int size; };
__device__ void grow(Record* record, int n) { record->size <<= n; }
"""


class Styles(Test):
    def test_unusual_code_keeps_its_checks_and_its_meaning(self):
        (self.folder / "a.cu").write_text(UNUSUAL)
        done = run(SIMCC, "a.cu", "-no-plain-copy", "-run", folder=self.folder)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "2 2 4 6 3 3", ""))

    def test_a_file_that_loses_checks_says_where_and_still_builds(self):
        (self.folder / "a.cu").write_text(PACKED)
        done = run(SIMCC, "-c", "a.cu", "-no-plain-copy", folder=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, r"\Aa\.cu:2: note: simcc cannot follow this code.*\n\Z")


LOCALS_ALONE = """\
__device__ int work(int n) {
  int sum, i;
  float parts[4];
  for (sum = i = 0; i < 4; ++i) parts[i] = n * i;
  for (i = 0; i < n; ++i) {
    sum += int(fmaxf(parts[i % 4], 1));
    sum <<= i;
  }
  return sum;
}
"""


class Cost(Test):
    def test_the_checks_put_no_hook_before_an_access_to_a_local(self):
        (self.folder / "a.cu").write_text(LOCALS_ALONE)
        built(SIMCC, "-c", "a.cu", "-no-plain-copy", folder=self.folder)
        needed = run("nm", "--undefined-only", "a.o", folder=self.folder).stdout
        self.assertIn("found_unset", needed)
        self.assertNotRegex(needed, "__tsan_(read|write)4")

// Right programs that count on a GPU's result where C++ leaves one open.
#include <climits>
#include <cmath>
#include <cstdint>

#include "specimen.cuh"

// Spoils the total, and says where.
#define EXPECT(condition) \
  if (!(condition)) printf("line %d is false\n", __LINE__), atomicAdd(d.out, 1)

template <class T>
struct Box {
  T value;
  __device__ Box operator<<(int count) const { return {T(value + count)}; }
  __device__ Box& operator>>=(const Box& other) { return *this = other; }
};

template <int bits>
constexpr __device__ int power_of_two() {
  return 1 << bits;
}

__host__ __device__ unsigned lanes_below(int lane) { return (1U << lane) - 1; }

// nvcc may assume that a count is below the width, and settle a comparison without the shift.
template <class T>
__device__ bool is(T value, T expected) {
  const volatile T stored = value;
  return stored == expected;
}

__global__ void shifts(Data d) {
  const int one = d.values[0], n = d.values[31];  // unknown to the compiler
  EXPECT(is((1U << n) - 1, all_lanes) && is(lanes_below(n), all_lanes));
  EXPECT(lanes_below(3 * one) == 7);
  EXPECT(is(all_lanes >> n, 0U) && is(-7 >> n, -1) && is(7 >> (n + 1), 0) && is(-7 << n, 0));
  EXPECT(is(1ULL << n, 1ULL << 32) && is(1ULL << 2 * n, 0ULL) && is(-7LL >> (2 * n + 1), -1LL));
  EXPECT(is(1U << -one, 0U) && uint8_t(one) << (n - 24) == 256);
  EXPECT(1U << (n & 31) == 1 && 1U << (n + 1) % 32 == 2);
  EXPECT(one < n >> one && n >> one >> one == 8);

  unsigned words[] = {1, all_lanes};
  words[0] <<= n;
  words[one] >>= one ? n + 8 : 0;
  EXPECT(is(words[0], 0U) && is(words[1], 0U));
  EXPECT(is([=] { return 1U << n; }(), 0U));

  static_assert(power_of_two<4>() == 16);
  Box<Box<int>> nested{{1}};
  nested.value >>= nested.value << n;
  EXPECT(nested.value.value == 33);
  atomicAdd(d.out, d.values[me()]);
}

__global__ void casts(Data d) {
  const float one = float(d.values[0]);
  const float huge = 3e9F * one, negative = -5 * one, not_a_number = sqrtf(negative);
  EXPECT(int(huge) == INT_MAX && (int)-huge == INT_MIN && static_cast<int>(not_a_number) == 0);
  EXPECT(unsigned(negative) == 0 && (unsigned int)huge == 3000000000 && uint32_t(2 * huge) == ~0U);
  EXPECT((long long)(huge * huge * huge) == LLONG_MAX && std::size_t(negative) == 0);
  EXPECT((unsigned char)negative == 0 && (unsigned char)(300 * one) == 44 && short(huge) == -1);
  EXPECT(int(double(huge)) == INT_MAX && int(negative / 2) == -2 && unsigned(-one / 2) == 0);

  const int bin = huge, other = not_a_number;  // NOLINT(bugprone-narrowing-conversions)
  EXPECT(bin == INT_MAX && other == 0);

  int (*const no_function)(int) = nullptr;
  EXPECT((size_t)no_function == 0 && sizeof(int) * one == 4);
  atomicAdd(d.out, d.values[me()]);
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv, {KERNEL(shifts, ""), KERNEL(casts, "")});
}

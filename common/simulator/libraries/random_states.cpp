// Seeding the states of curand_kernel.h, and jumping ahead in their sequences.
#include <array>
#include <cstdint>
#include <vector>

#include "curand_kernel.h"

namespace simulator::random {
namespace {

// A step of XORWOW's five words is linear over their bits, so many steps are one matrix.
using Words = std::array<unsigned, 5>;
using Matrix = std::array<Words, 160>;  // what becomes of each bit

Words times(const Matrix& matrix, const Words& words) {
  Words sum{};
  for (size_t word = 0; word < words.size(); ++word) {
    for (unsigned left = words[word]; left != 0; left &= left - 1) {
      const Words& image = matrix[32 * word + __builtin_ctz(left)];
      for (size_t i = 0; i < sum.size(); ++i) sum[i] ^= image[i];
    }
  }
  return sum;
}

constexpr int bits_of_a_sequence = 67;  // it has 2^67 draws

// Entry i makes 2^i steps.
std::vector<Matrix> make_jumps() {
  std::vector<Matrix> jumps(bits_of_a_sequence + 64);
  for (size_t bit = 0; bit < jumps[0].size(); ++bit) {
    curandStateXORWOW state{};
    state.v[bit / 32] = 1U << bit % 32;
    curand(&state);
    jumps[0][bit] = std::to_array(state.v);
  }
  for (size_t i = 1; i < jumps.size(); ++i) {
    for (size_t bit = 0; bit < jumps[i].size(); ++bit)
      jumps[i][bit] = times(jumps[i - 1], jumps[i - 1][bit]);
  }
  return jumps;
}

void encrypt_counter(curandStatePhilox4_32_10& state) {
  uint4 x = state.counter;
  uint2 key = state.key;
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xd2511f53} * x.x;
    const uint64_t second = uint64_t{0xcd9e8d57} * x.z;
    x = {unsigned(second >> 32) ^ x.y ^ key.x, unsigned(second),
         unsigned(first >> 32) ^ x.w ^ key.y, unsigned(first)};
    key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
  }
  state.output[0] = x.x;
  state.output[1] = x.y;
  state.output[2] = x.z;
  state.output[3] = x.w;
}

}  // namespace

// Marsaglia's starting values, each mixed with one half of the seed.
void seed(curandStateXORWOW& state, unsigned long long seed) {
  const unsigned low = 1099087573U * (unsigned(seed) ^ 0xaad26b49);
  const unsigned high = 2591861531U * (unsigned(seed >> 32) ^ 0xf7dcefdd);
  state = {6615241 + low + high,
           {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

void seed(curandStatePhilox4_32_10& state, unsigned long long seed) {
  state = {.key = {unsigned(seed), unsigned(seed >> 32)}};
}

curandStateXORWOW skipped(curandStateXORWOW state, unsigned long long sequences,
                          unsigned long long draws) {
  static const std::vector<Matrix> jumps = make_jumps();
  Words words = std::to_array(state.v);
  for (int bit = 0; bit < 64; ++bit) {
    if ((draws >> bit & 1) != 0) words = times(jumps[bit], words);
    if ((sequences >> bit & 1) != 0) words = times(jumps[bits_of_a_sequence + bit], words);
  }
  for (size_t i = 0; i < words.size(); ++i) state.v[i] = words[i];
  state.d += 362437 * unsigned(draws);
  return state;
}

// The counter is one number of 128 bits, whose upper half is the sequence.
curandStatePhilox4_32_10 skipped(curandStatePhilox4_32_10 state, unsigned long long sequences,
                                 unsigned long long draws) {
  const __uint128_t used = __uint128_t{state.used} + draws;
  const auto counter = __builtin_bit_cast(__uint128_t, state.counter);
  state.counter = __builtin_bit_cast(uint4, counter + (__uint128_t{sequences} << 64) + used / 4);
  state.used = used % 4;
  encrypt_counter(state);
  return state;
}

}  // namespace simulator::random

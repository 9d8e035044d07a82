// cuRAND in a kernel: Marsaglia's XORWOW, and Philox of Salmon and others, seeded as a card's are.
#pragma once

#include <math.h>

#include "curand.h"
#include "locals.h"

// The sizes are the card's, since programs allocate arrays of states.
struct curandStateXORWOW {
  unsigned d, v[5];
  int has_spare, has_spare_double;  // normal numbers come in pairs
  float spare;
  double spare_double;
};
struct curandStatePhilox4_32_10 {
  uint4 counter;
  unsigned output[4];
  uint2 key;
  unsigned used;  // of the output
  int has_spare, has_spare_double;
  float spare;
  double spare_double;
};
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

// These are inlined, so that a fault in a state is reported at the line that draws from it.
namespace simulator::random {

// Each returns the state after `sequences` whole sequences and `draws` draws more.
curandStateXORWOW skipped(curandStateXORWOW state, unsigned long long sequences,
                          unsigned long long draws);
curandStatePhilox4_32_10 skipped(curandStatePhilox4_32_10 state, unsigned long long sequences,
                                 unsigned long long draws);
void seed(curandStateXORWOW& state, unsigned long long seed);
void seed(curandStatePhilox4_32_10& state, unsigned long long seed);

// One word of a state may equal a local's filling by chance.
SIMULATOR_INLINE void expect_seeded(unsigned one_word, unsigned another) {
  if (one_word == another && is_filling(another))
    found_unset_object("a random state that was never seeded", "call curand_init on it first.");
}

// From random bits to the interval (0, 1], and to pairs of normal numbers.
inline float uniform(unsigned bits) { return float(bits) * 0x1p-32F + 0x1p-33F; }
inline double uniform(unsigned low, unsigned high) {
  return double(low ^ (1ULL * high << 21)) * 0x1p-53 + 0x1p-54;
}
template <class Pair, class Real>
Pair normal_pair(Real for_length, Real turns) {
  const Real length = sqrt(-2 * log(for_length));
  return {Real(length * sin(2 * M_PI * turns)), Real(length * cos(2 * M_PI * turns))};
}

template <class State, class Result>
using IfState = std::enable_if_t<sizeof(State::has_spare_double) != 0, Result>;

}  // namespace simulator::random

#define SIMULATOR_RANDOM(Result) \
  template <class State>         \
  SIMULATOR_INLINE simulator::random::IfState<State, Result>

SIMULATOR_RANDOM(void) skipahead(unsigned long long draws, State* state) {
  *state = simulator::random::skipped(*state, 0, draws);
}
SIMULATOR_RANDOM(void) skipahead_sequence(unsigned long long sequences, State* state) {
  *state = simulator::random::skipped(*state, sequences, 0);
}
SIMULATOR_RANDOM(void)
curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
            State* state) {
  State first{};
  simulator::random::seed(first, seed);
  *state = simulator::random::skipped(first, sequence, offset);
}

SIMULATOR_INLINE unsigned curand(curandStateXORWOW* state) {
  unsigned* v = state->v;
  const unsigned first = v[0], newest = v[4];
  simulator::random::expect_seeded(first, newest);
  const unsigned oldest = first ^ (first >> 2);
  v[0] = v[1];
  v[1] = v[2];
  v[2] = v[3];
  v[3] = newest;
  v[4] = newest ^ (newest << 4) ^ oldest ^ (oldest << 1);
  state->d += 362437;
  return v[4] + state->d;
}
SIMULATOR_INLINE unsigned curand(curandStatePhilox4_32_10* state) {
  const unsigned used = state->used;
  const unsigned bits = state->output[used % 4];
  simulator::random::expect_seeded(bits, used);
  if (++state->used == 4) skipahead(0, state);
  return bits;
}

SIMULATOR_RANDOM(float) curand_uniform(State* state) {
  return simulator::random::uniform(curand(state));
}
SIMULATOR_INLINE double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned low = curand(state);
  return simulator::random::uniform(low, curand(state));
}
SIMULATOR_INLINE double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * 0x1p-32;
}

SIMULATOR_RANDOM(float2) curand_normal2(State* state) {
  const float for_length = curand_uniform(state);
  return simulator::random::normal_pair<float2>(for_length, curand_uniform(state));
}
SIMULATOR_RANDOM(double2) curand_normal2_double(State* state) {
  const unsigned bits[] = {curand(state), curand(state), curand(state), curand(state)};
  return simulator::random::normal_pair<double2>(simulator::random::uniform(bits[0], bits[1]),
                                                 simulator::random::uniform(bits[2], bits[3]));
}
SIMULATOR_RANDOM(float) curand_normal(State* state) {
  state->has_spare = !state->has_spare;
  if (!state->has_spare) return state->spare;
  const float2 pair = curand_normal2(state);
  state->spare = pair.y;
  return pair.x;
}
SIMULATOR_RANDOM(double) curand_normal_double(State* state) {
  state->has_spare_double = !state->has_spare_double;
  if (!state->has_spare_double) return state->spare_double;
  const double2 pair = curand_normal2_double(state);
  state->spare_double = pair.y;
  return pair.x;
}
SIMULATOR_RANDOM(float) curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
SIMULATOR_RANDOM(double) curand_log_normal_double(State* state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

// Knuth's method. A sum of Poisson numbers is one too, so a large mean is taken in parts.
SIMULATOR_RANDOM(unsigned) curand_poisson(State* state, double mean) {
  constexpr double largest_part = 64;
  constexpr double nearly_normal = 4000;
  if (mean > nearly_normal) return unsigned(mean + sqrt(mean) * curand_normal_double(state) + 0.5);
  unsigned count = 0;
  do {
    float product = expf(float(fmin(mean, largest_part))) * curand_uniform(state);
    for (; product > 1; ++count) product *= curand_uniform(state);
    mean -= largest_part;
  } while (mean > 0);
  return count;
}

SIMULATOR_INLINE uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
SIMULATOR_INLINE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}
SIMULATOR_INLINE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state);
  const float2 second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

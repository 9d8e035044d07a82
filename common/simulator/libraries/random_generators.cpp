// cuRAND's generators. As on a card, many sequences take turns to give the next numbers.
#include <algorithm>
#include <array>
#include <cstdio>
#include <set>
#include <utility>
#include <vector>

#include "../runtime/regions.h"
#include "../runtime/words.h"
#include "curand_kernel.h"
#include "library_call.h"
#include "math_functions.h"

struct curandGenerator_st {
  curandRngType_t type;
  bool on_host;
  cudaStream_t stream = nullptr;
  unsigned long long seed = 0;
  unsigned long long offset = 0;
  unsigned dimensions = 1;

  unsigned long long place = 0;  // of the next number
  std::vector<curandStateXORWOW> xorwow;
  std::vector<curandStatePhilox4_32_10> philox;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  void restart_at(unsigned long long new_place) {
    place = new_place;
    xorwow.clear();
    philox.clear();
  }
};

namespace simulator::random {
namespace {

using Generator = curandGenerator_st;

enum class Kind { bits, uniform, normal, log_normal };
struct Distribution {
  Kind kind;
  double mean = 0;
  double deviation = 1;

  bool comes_in_pairs() const { return kind >= Kind::normal; }
  double from_normal(double z) const {
    return kind == Kind::normal ? mean + deviation * z : std::exp(mean + deviation * z);
  }
};

// Writes one number, or a pair.
template <class T, class State>
void draw(State& state, Distribution wanted, T* out) {
  if constexpr (std::is_integral_v<T>) {
    *out = curand(&state);
  } else if (!wanted.comes_in_pairs()) {
    const unsigned low = curand(&state);
    *out = T(sizeof(T) == 4 ? uniform(low) : uniform(low, curand(&state)));
  } else if constexpr (sizeof(T) == 4) {
    const float2 pair = curand_normal2(&state);
    out[0] = T(wanted.from_normal(pair.x));
    out[1] = T(wanted.from_normal(pair.y));
  } else {
    const double2 pair = curand_normal2_double(&state);
    out[0] = wanted.from_normal(pair.x);
    out[1] = wanted.from_normal(pair.y);
  }
}

// XORWOW has 4096 sequences, and a pair takes one place. Philox has 65536, each of which takes
// four places in its turn.
template <class T, class State>
void fill_pseudo(Generator& g, std::vector<State>& states, Distribution wanted, T* out, size_t n) {
  constexpr bool is_philox = std::is_same_v<State, curandStatePhilox4_32_10>;
  constexpr size_t sequences = is_philox ? 65536 : 4096;
  constexpr size_t turn = is_philox ? 4 : 1;
  const size_t at_once = wanted.comes_in_pairs() ? 2 : 1;
  const size_t places = is_philox ? at_once : 1;
  for (size_t sequence = states.size(); sequence < sequences; ++sequence) {
    const long long into_round = g.place % (sequences * turn) - sequence * turn;
    const size_t passed =
        g.place / (sequences * turn) * turn + std::clamp<long long>(into_round, 0, turn);
    curand_init(g.seed, sequence, passed * at_once / places * sizeof(T) / 4,
                &states.emplace_back());
  }
  for (size_t i = 0; i < n; i += at_once, g.place += places)
    draw(states[g.place / turn % sequences], wanted, out + i);
}

// Sobol's sequence, with Joe and Kuo's choice for its first dimensions: a primitive polynomial,
// and the first direction numbers.
struct Dimension {
  int degree;
  unsigned middle_terms;
  unsigned first[5];
};
constexpr Dimension after_the_first[] = {
    {1, 0, {1}},          {2, 1, {1, 3}},        {3, 1, {1, 3, 1}},       {3, 2, {1, 1, 1}},
    {4, 1, {1, 1, 3, 3}}, {4, 4, {1, 3, 5, 13}}, {5, 2, {1, 1, 5, 5, 17}}};
constexpr unsigned most_dimensions = std::size(after_the_first) + 1;

std::array<unsigned, 32> directions_of(unsigned dimension) {
  std::array<unsigned, 32> v{};
  for (int i = 0; i < 32; ++i) v[i] = 1U << (31 - i);
  if (dimension == 0) return v;
  const auto& [degree, terms, first] = after_the_first[dimension - 1];
  for (int i = 0; i < degree; ++i) v[i] *= first[i];
  for (int i = degree; i < 32; ++i) {
    v[i] = v[i - degree] ^ (v[i - degree] >> degree);
    for (int k = 1; k < degree; ++k) v[i] ^= (terms >> (degree - 1 - k) & 1) * v[i - k];
  }
  return v;
}

template <class T>
void fill_quasi(Generator& g, Distribution wanted, T* out, size_t n) {
  const size_t points = n / g.dimensions;
  for (unsigned dimension = 0; dimension < g.dimensions; ++dimension) {
    const std::array<unsigned, 32> directions = directions_of(dimension);
    for (size_t point = g.place; point < g.place + points; ++point) {
      unsigned bits = 0;
      for (unsigned gray = point ^ (point >> 1); gray != 0; gray &= gray - 1)
        bits ^= directions[__builtin_ctz(gray)];
      const double middle = (bits + 0.5) * 0x1p-32;
      if (wanted.comes_in_pairs()) {
        *out++ = T(wanted.from_normal(normcdfinv(middle)));
      } else if (wanted.kind == Kind::bits) {
        *out++ = T(bits);
      } else {
        *out++ = T(sizeof(T) == 4 ? middle : (bits + 1.0) * 0x1p-32);
      }
    }
  }
  g.place += points;
}

std::set<Generator*>& generators() {
  static auto& all = lasting<std::set<Generator*>>();
  return all;
}

class RandomCall : public LibraryCall {
 public:
  RandomCall(const char* name, Code caller, Generator* g)
      : LibraryCall(name, caller, generators().contains(g) ? g->stream : nullptr), generator_(g) {}

  curandStatus_t run(const std::function<void()>& work) {
    LibraryCall::attempt([&] {
      expect(generators().contains(generator_), CURAND_STATUS_NOT_INITIALIZED,
             "its generator was never created, or has been destroyed");
      work();
    });
    return status_;
  }

  void expect(bool good, curandStatus_t status, const std::string& otherwise) {
    if (good) return;
    status_ = status;
    stop("does nothing: " + otherwise);
  }

 private:
  std::unique_lock<std::recursive_mutex> guard_ = lock_device();
  Generator* generator_;
  curandStatus_t status_ = CURAND_STATUS_SUCCESS;
};

template <class T>
curandStatus_t generate(RandomCall call, Generator* g, Distribution wanted, T* out, size_t n) {
  return call.run([&] {
    const size_t multiple = g->is_quasi() ? g->dimensions : wanted.comes_in_pairs() ? 2 : 1;
    call.expect(n % multiple == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                text("it makes a multiple of ", multiple, " numbers, and not ", n));
    if (n == 0) return;
    const size_t bytes = n * sizeof(T);
    const Region* region = find_region(out);
    if (!g->on_host) {
      call.use("its output", {reinterpret_cast<std::byte*>(out), bytes, true, 1, bytes}, sizeof(T),
               "the last size counts numbers, and not bytes.");
    } else if (region != nullptr && !region->open_to_host()) {
      call.stop("writes on the host, through a device pointer", "use curandCreateGenerator.");
    }
    if (g->is_quasi()) {
      fill_quasi(*g, wanted, out, n);
    } else if (g->type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
      fill_pseudo(*g, g->philox, wanted, out, n);
    } else {
      fill_pseudo(*g, g->xorwow, wanted, out, n);
    }
    LibraryCall::wrote(out, bytes);
  });
}

curandStatus_t create(Generator** generator, curandRngType_t type, bool on_host) {
  const auto guard = lock_device();
  switch (type) {
    case CURAND_RNG_PSEUDO_MRG32K3A:
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
      std::fputs(
          "simulator: XORWOW stands in for this generator, so its numbers are not a card's.\n",
          stderr);
      break;
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SOBOL64: break;
    default: return CURAND_STATUS_TYPE_ERROR;
  }
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  *generator = *generators().insert(new Generator{type, on_host}).first;
  return CURAND_STATUS_SUCCESS;
}

}  // namespace
}  // namespace simulator::random

using namespace simulator::random;
#define THIS_CALL RandomCall(__func__, SIMULATOR_CALLER, g)

curandStatus_t curandGetVersion(int* version) {
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandCreateGenerator(Generator** generator, curandRngType_t type) {
  return create(generator, type, false);
}
curandStatus_t curandCreateGeneratorHost(Generator** generator, curandRngType_t type) {
  return create(generator, type, true);
}
curandStatus_t curandDestroyGenerator(Generator* g) {
  if (generators().contains(g)) g->stream = nullptr;  // which may have been destroyed first
  return THIS_CALL.run([&] {
    generators().erase(g);
    delete g;
  });
}

curandStatus_t curandSetStream(Generator* g, cudaStream_t stream) {
  if (generators().contains(g)) g->stream = stream;
  return THIS_CALL.run([] {});
}
curandStatus_t curandSetPseudoRandomGeneratorSeed(Generator* g, unsigned long long seed) {
  RandomCall call = THIS_CALL;
  return call.run([&] {
    call.expect(!g->is_quasi(), CURAND_STATUS_TYPE_ERROR, "a quasi-random generator has no seed");
    // As on a card, the same seed changes nothing, and a new one keeps the place within a turn.
    if (std::exchange(g->seed, seed) == seed) return;
    const size_t turn = g->type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? 4 : 4096;
    g->restart_at(g->offset + (g->place - g->offset) % turn);
  });
}
curandStatus_t curandSetGeneratorOffset(Generator* g, unsigned long long offset) {
  return THIS_CALL.run([&] {
    g->offset = offset;
    g->restart_at(offset);
  });
}
curandStatus_t curandSetGeneratorOrdering(Generator* g, curandOrdering_t order) {
  RandomCall call = THIS_CALL;
  return call.run([&] {
    call.expect((order == CURAND_ORDERING_QUASI_DEFAULT) == g->is_quasi(),
                CURAND_STATUS_OUT_OF_RANGE, "that order is for the other kind of generator");
  });
}
curandStatus_t curandSetQuasiRandomGeneratorDimensions(Generator* g, unsigned dimensions) {
  RandomCall call = THIS_CALL;
  return call.run([&] {
    call.expect(g->is_quasi(), CURAND_STATUS_TYPE_ERROR, "the generator is not quasi-random");
    call.expect(dimensions >= 1 && dimensions <= most_dimensions, CURAND_STATUS_OUT_OF_RANGE,
                simulator::text("the simulator has from 1 to ", most_dimensions, " dimensions"));
    g->dimensions = dimensions;
    g->restart_at(g->offset);
  });
}
curandStatus_t curandGenerateSeeds(Generator* g) {
  return THIS_CALL.run([] {});
}

curandStatus_t curandGenerate(Generator* g, unsigned* out, size_t n) {
  return generate(THIS_CALL, g, {Kind::bits}, out, n);
}
curandStatus_t curandGenerateUniform(Generator* g, float* out, size_t n) {
  return generate(THIS_CALL, g, {Kind::uniform}, out, n);
}
curandStatus_t curandGenerateUniformDouble(Generator* g, double* out, size_t n) {
  return generate(THIS_CALL, g, {Kind::uniform}, out, n);
}
curandStatus_t curandGenerateNormal(Generator* g, float* out, size_t n, float mean,
                                    float deviation) {
  return generate(THIS_CALL, g, {Kind::normal, mean, deviation}, out, n);
}
curandStatus_t curandGenerateNormalDouble(Generator* g, double* out, size_t n, double mean,
                                          double deviation) {
  return generate(THIS_CALL, g, {Kind::normal, mean, deviation}, out, n);
}
curandStatus_t curandGenerateLogNormal(Generator* g, float* out, size_t n, float mean,
                                       float deviation) {
  return generate(THIS_CALL, g, {Kind::log_normal, mean, deviation}, out, n);
}
curandStatus_t curandGenerateLogNormalDouble(Generator* g, double* out, size_t n, double mean,
                                             double deviation) {
  return generate(THIS_CALL, g, {Kind::log_normal, mean, deviation}, out, n);
}

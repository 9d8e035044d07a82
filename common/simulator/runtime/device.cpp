#include "device.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "controls.h"
#include "faults.h"
#include "streams.h"
#include "words.h"

extern "C" [[gnu::weak]] const char simulator_debugging;  // simcc -G defines it

namespace simulator {
namespace {

// clang-format off
constexpr cudaDeviceProp cards[] = {
  // name              sm    SMs  threads blocks L2        kHz      memory's kHz, bits  fp64 all shared, and kept back
  {"simulator (H100)", 9, 0, 132, 2048,   32,    50 << 20, 1980000, 2619000,      5120, 2,   0,  227 << 10, 228 << 10, 1 << 10},
  {"simulator (T4)",   7, 5, 40,  1024,   16,    4 << 20,  1590000, 5001000,      256,  32,  0,  64 << 10,  64 << 10,  0},
};
// clang-format on

// By cudaLimit. Only the heap's is enforced.
constexpr std::array<size_t, 3> usual_limits = {1 << 10, 8448 << 10, 8 << 20};
constinit std::array limits = usual_limits;
constinit std::atomic<bool> heap_is_made = false;

bool fits(dim3 size, const int (&limit)[3]) {
  auto within = [](unsigned length, unsigned most) { return length >= 1 && length <= most; };
  return within(size.x, limit[0]) && within(size.y, limit[1]) && within(size.z, limit[2]);
}

std::string size_text(dim3 size) {
  return size.y == 1 && size.z == 1 ? text(size.x) : text(size.x, " x ", size.y, " x ", size.z);
}

cudaError_t give(auto* destination, auto value, Code caller) {
  if (destination == nullptr) return refuse_null_result(caller);
  *destination = value;
  return cudaSuccess;
}

cudaError_t refuse_unknown(const char* what, Code caller) {
  return refuse(cudaErrorInvalidValue, caller, text("there is no such ", what));
}

}  // namespace

size_t chosen_card() {
  static const size_t chosen = [] {
    const char* name = std::getenv("SIM_CARD");
    for (size_t card = 0; card < card_names.size(); ++card) {
      if (name == nullptr || *name == '\0' || strcasecmp(name, card_names[card]) == 0) return card;
    }
    std::fprintf(stderr, "SIM_CARD must be H100 or T4, not '%s'\n", name);
    _exit(2);
  }();
  return chosen;
}

cudaError_t refuse_device(Code caller) {
  return refuse(cudaErrorInvalidDevice, caller, "the simulator has one device, number 0");
}

bool built_for_debugging() { return &simulator_debugging != nullptr; }

size_t heap_limit() {
  heap_is_made = true;
  return limits[cudaLimitMallocHeapSize];
}

void reset_limits() {
  limits = usual_limits;
  heap_is_made = false;
}

cudaDeviceProp properties_of(size_t card) { return cards[card]; }

// The checks need memory too, so the device does not get all of the machine's.
cudaDeviceProp properties() {
  static const size_t machine_bytes = size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  cudaDeviceProp card = cards[chosen_card()];
  card.totalGlobalMem = machine_bytes / 4 * 3;
  if (settings().small_card) card.multiProcessorCount = 4, card.l2CacheSize = 1 << 20;
  return card;
}

int blocks_per_multiprocessor(const cudaDeviceProp& card, int threads, size_t shared_bytes) {
  const int whole_warps = (std::max(threads, 1) + 31) / 32 * 32;
  constexpr size_t unit = 128;
  const size_t taken = (shared_bytes + unit - 1) / unit * unit + card.reservedSharedMemPerBlock;
  const size_t by_memory = card.sharedMemPerMultiprocessor / std::max<size_t>(taken, 1);
  return std::min({card.maxBlocksPerMultiProcessor, card.maxThreadsPerMultiProcessor / whole_warps,
                   int(by_memory)});
}

cudaError_t refuse_bad_shape(const Shape& shape, Code caller) {
  constexpr cudaDeviceProp card;
  auto no = [&](cudaError_t error, const auto&... why) {
    return refuse(error, caller, text("the kernel is not launched: ", why...));
  };
  if (!fits(shape.block, card.maxThreadsDim) || volume(shape.block) > card.maxThreadsPerBlock) {
    return no(cudaErrorInvalidValue, "a block has ", size_text(shape.block),
              " threads, and may have from 1 to 1024, with at most 64 in z");
  }
  if (!fits(shape.grid, card.maxGridSize) || volume(shape.grid) > INT32_MAX) {
    return no(cudaErrorInvalidValue, "the grid has ", size_text(shape.grid),
              " blocks, and may have from 1 to 2^31 - 1, with at most 65535 in y and z");
  }
  if (!is_stream(shape.stream))
    return no(cudaErrorInvalidResourceHandle, "its stream does not exist");
  sticky_error();  // for cudaGetLastError: the kernel still runs
  return cudaSuccess;
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1, SIMULATOR_CALLER); }
cudaError_t cudaGetDevice(int* number) { return give(number, 0, SIMULATOR_CALLER); }
cudaError_t cudaSetDevice(int number) {
  return number == 0 ? cudaSuccess : refuse_device(SIMULATOR_CALLER);
}
cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp* wanted) {
  return give(wanted == nullptr ? nullptr : number, 0, SIMULATOR_CALLER);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int number, int peer) {
  return number == 0 && peer == 0 ? give(can, 0, SIMULATOR_CALLER)
                                  : refuse_device(SIMULATOR_CALLER);
}
cudaError_t cudaDriverGetVersion(int* version) {
  return give(version, CUDART_VERSION, SIMULATOR_CALLER);
}
cudaError_t cudaRuntimeGetVersion(int* version) {
  return give(version, CUDART_VERSION, SIMULATOR_CALLER);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  if (size_t(limit) >= limits.size()) return refuse_unknown("limit", SIMULATOR_CALLER);
  if (limit == cudaLimitMallocHeapSize && heap_is_made) {
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER,
                  "the heap's size must be set before any kernel calls malloc or new");
  }
  limits[limit] = value;
  return sticky_error();
}
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  if (size_t(limit) >= limits.size()) return refuse_unknown("limit", SIMULATOR_CALLER);
  return give(value, limits[limit], SIMULATOR_CALLER);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return flags > 0xff ? refuse_unknown("flag", SIMULATOR_CALLER) : sticky_error();
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preferred) {
  if (unsigned(preferred) > cudaFuncCachePreferEqual)
    return refuse_unknown("choice", SIMULATOR_CALLER);
  return sticky_error();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int number) {
  return number == 0 ? give(card, properties(), SIMULATOR_CALLER) : refuse_device(SIMULATOR_CALLER);
}

#define ANSWER(name, field) \
  case cudaDevAttr##name: return give(value, int(card.field), SIMULATOR_CALLER);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
  if (number != 0) return refuse_device(SIMULATOR_CALLER);
  const cudaDeviceProp card = properties();
  switch (attribute) { SIMULATOR_ATTRIBUTES(ANSWER) }
  return refuse_unknown("attribute", SIMULATOR_CALLER);
}

// The calls that make and free memory, and that find a variable.
#include <algorithm>
#include <cstring>
#include <cwchar>
#include <map>

#include "controls.h"
#include "device.h"
#include "events.h"
#include "grid.h"
#include "host_loops.h"
#include "images.h"
#include "words.h"

namespace simulator {
namespace {

constexpr unsigned all_pinning_flags = 0xf;
constinit bool has_managed_memory = false;

// What each variable held at the start, for a reset. Zeros at the end are left out.
std::map<const Region*, std::string>& first_values() {
  static auto& all = lasting<std::map<const Region*, std::string>>();
  return all;
}

void keep_first_value(const Region& variable) {
  const std::string_view value(reinterpret_cast<const char*>(variable.start), variable.bytes);
  first_values()[&variable] = value.substr(0, value.find_last_not_of('\0') + 1);
}

void restore_first_values() {
  for (auto [variable, value] : first_values()) {
    value.resize(variable->bytes);
    // A const one may be read-only.
    if (std::memcmp(variable->start, value.data(), value.size()) != 0)
      std::memcpy(variable->start, value.data(), value.size());
  }
}

cudaError_t refuse_symbol(Code caller) {
  return refuse(cudaErrorInvalidSymbol, caller,
                "this is not a __device__ or __constant__ variable");
}

cudaError_t allocate(Space space, void** memory, size_t bytes, Code caller,
                     const std::string& name = "") {
  const auto guard = lock_device();
  if (memory == nullptr) return refuse_null_result(caller);
  *memory = nullptr;
  if (bytes == 0) return sticky_error();
  const size_t room = properties().totalGlobalMem - allocated_bytes();
  Region* region = bytes <= room ? add_region(space, bytes, name, caller) : nullptr;
  if (region == nullptr) {
    return refuse(cudaErrorMemoryAllocation, caller,
                  text("this machine has no room for ", bytes, " bytes"));
  }
  *memory = region->start;
  has_managed_memory |= space == Space::managed;
  if (region->open_to_host()) {
    std::wmemset(static_cast<wchar_t*>(*memory), poison_word, (bytes + 3) / 4);
  } else {
    std::memset(*memory, poison_byte, bytes);
  }
  return sticky_error();
}

// To the checks, that is a write of all of it, so work that may still use it draws a report.
void free_in_stream(const Region& region, cudaStream_t stream, Code caller) {
  const Span all{region.start, region.bytes, true, 1, region.bytes};
  Unordered unordered;
  const Operation freeing{.name = "cudaFreeAsync", .code = caller, .spans = {all}};
  Operation& queued = enqueue(stream, freeing, unordered);
  events::copy_began(queued, unordered);
}

// With no stream, it waits for the device.
cudaError_t release(void* memory, bool pinned, Code caller, const cudaStream_t* stream = nullptr) {
  const auto guard = lock_device();
  if (memory == nullptr) return sticky_error();
  Region* region = region_at(memory);
  if (region != nullptr && region->space == Space::freed) {
    return refuse(cudaErrorInvalidValue, caller,
                  "this memory has been freed already, by a call like this or by cudaDeviceReset");
  }
  if (region == nullptr || memory != region->start || pinned != (region->space == Space::pinned)) {
    return refuse(cudaErrorInvalidValue, caller,
                  pinned
                      ? "cudaFreeHost takes only a pointer that cudaMallocHost gave"
                      : "cudaFree takes only a pointer that cudaMalloc or cudaMallocManaged gave");
  }
  if (stream == nullptr) {
    wait_for_device();
  } else if (is_stream(*stream)) {
    free_in_stream(*region, *stream, caller);
  } else {
    return refuse(cudaErrorInvalidResourceHandle, caller, "this stream does not exist");
  }
  if (region->made_at != 0) spend_on_host(allocate_and_free_ms(region->bytes));
  free_region(*region);
  return sticky_error();
}

// Each worker comes here once. That is no step, or their sum would depend on the number of cores.
void announce_declaration() {
  if (observed == nullptr) return;
  observed->set_steps(std::max<uint64_t>(observed->steps(), 1) - 1);
  events::shared_declared(*observed);
}

// The limit holds for each file that is compiled.
void count_constant(const char* file, const char* name, size_t bytes, Code caller) {
  static auto& by_file = lasting<std::map<const char*, size_t>>();
  const size_t limit = cudaDeviceProp().totalConstMem;
  const size_t before = by_file[file];
  by_file[file] += bytes;
  if (before > limit || before + bytes <= limit) return;
  report({"constant",
          text("with ", name, ", this file has ", before + bytes,
               " bytes of __constant__ variables, and nvcc allows ", limit),
          {{"", caller}},
          "make a large table __device__, or pass a pointer to it."});
}

Region* new_shared(const char* name, size_t bytes, Code code) {
  Region* region = add_region(Space::shared, bytes, name, 0);
  if (region == nullptr) stop_kernel(code, "the machine has no memory for a shared variable");
  return region;
}

}  // namespace

void* static_shared(const char* name, size_t bytes) noexcept {
  announce_declaration();
  return new_shared(name, bytes, SIMULATOR_CALLER)->start;
}

void* dynamic_shared() noexcept {
  Block& block = expect_kernel(SIMULATOR_CALLER);
  announce_declaration();
  if (block.dynamic_shared == nullptr) {
    block.dynamic_shared = new_shared("extern", 256 << 10, SIMULATOR_CALLER);
    block.dynamic_shared->bytes = block.launch->shape.shared_bytes;
  }
  return block.dynamic_shared->start;
}

void* allocate_named(const std::string& name, size_t bytes) {
  void* memory = nullptr;
  if (allocate(Space::global, &memory, bytes, 0, name) != cudaSuccess) cudaGetLastError();
  return memory;
}

void poison(void* memory, size_t bytes) {
  Region* region = region_at(memory);
  if (bytes == 0 || region == nullptr) return;
  std::memset(memory, poison_byte, bytes);
  events::poisoned(*region, region->offset_of(memory), bytes);
}

bool declare(const volatile void* address, size_t bytes, const char* name, Variable kind,
             const char* file) {
  constexpr Space spaces[] = {Space::global, Space::constant, Space::managed};
  if (variable_at(address) != nullptr) return true;
  has_managed_memory |= kind == Variable::managed;
  if (running != nullptr) take_turn(*running);  // it is a static variable of a device function
  if (variable_at(address) != nullptr) return true;
  add_variable(address, bytes, spaces[int(kind)], name, 0);
  keep_first_value(*variable_at(address));
  if (kind == Variable::constant) count_constant(file, name, bytes, SIMULATOR_CALLER);
  return true;
}

// Any name in a loop could be a reference to managed memory, and an array may run on into memory
// that is watched.
bool is_unwatched(const volatile void* array) {
  return running == nullptr && !has_managed_memory && granule_of(array) >= granule_count &&
         !(around_variables.holds(array) && variable_at(array) != nullptr) &&
         reinterpret_cast<uintptr_t>(array) >= around_watched.low + around_watched.bytes;
}

void run_host_loop(bool plain, void (*loop)(const void*), const void* closure) {
  const WithoutHooks if_plain(plain);
  loop(closure);
}

void pass_pointer(const volatile void* argument) {
  const Region* variable = around_variables.holds(argument) ? variable_at(argument) : nullptr;
  if (variable == nullptr || variable->open_to_host() || variable->address_given) return;
  report({"variable",
          text("host code passes the address of ", variable->name,
               " to a kernel. On the host, that name does not stand for the device's variable"),
          {{"", SIMULATOR_CALLER}},
          "name the variable in the kernel, or get its address from cudaGetSymbolAddress."});
}

// A kernel's own literals lie among the host's, so later the two cannot be told apart.
void pass_string(const char* argument) {
  if (!is_in_an_image(&Image::constants, argument) || variable_at(argument) != nullptr) return;
  report({"variable",
          "host code passes one of its own strings to a kernel, which cannot read it",
          {{"", SIMULATOR_CALLER}},
          "copy it to memory from cudaMalloc, or write the string in the kernel."});
}

cudaError_t find_symbol(void** address, const volatile void* symbol) {
  Region* variable = variable_at(symbol);
  if (variable == nullptr) return refuse_symbol(SIMULATOR_CALLER);
  if (address == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  variable->address_given = true;
  *address = variable->start;
  return sticky_error();
}

cudaError_t measure_symbol(size_t* bytes, const volatile void* symbol) {
  const Region* variable = variable_at(symbol);
  if (variable == nullptr) return refuse_symbol(SIMULATOR_CALLER);
  if (bytes == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  *bytes = variable->bytes;
  return sticky_error();
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return allocate(Space::global, memory, bytes, SIMULATOR_CALLER);
}
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t /*stream*/) {
  return allocate(Space::global, memory, bytes, SIMULATOR_CALLER);
}
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return refuse_flags(SIMULATOR_CALLER);
  return allocate(Space::managed, memory, bytes, SIMULATOR_CALLER);
}
cudaError_t cudaMallocHost(void** memory, size_t bytes, unsigned flags) {
  if (flags > all_pinning_flags) return refuse_flags(SIMULATOR_CALLER);
  return allocate(Space::pinned, memory, bytes, SIMULATOR_CALLER);
}
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags) {
  if (flags > all_pinning_flags) return refuse_flags(SIMULATOR_CALLER);
  return allocate(Space::pinned, memory, bytes, SIMULATOR_CALLER);
}
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  *pitch = (width + 511) / 512 * 512;
  if (height != 0 && *pitch > SIZE_MAX / height)
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER,
                  "the width or the height is negative, or far too large");
  const cudaError_t error = allocate(Space::global, memory, *pitch * height, SIMULATOR_CALLER);
  if (error == cudaSuccess && *memory != nullptr && *pitch > width)
    region_at(*memory)->pitch = *pitch;
  return error;
}

cudaError_t cudaFree(void* memory) { return release(memory, false, SIMULATOR_CALLER); }
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return release(memory, false, SIMULATOR_CALLER, &stream);
}
cudaError_t cudaFreeHost(void* memory) { return release(memory, true, SIMULATOR_CALLER); }

cudaError_t cudaDeviceReset() {
  const auto guard = lock_device();
  cudaDeviceSynchronize();
  for (Region* region : allocations()) free_region(*region);
  restore_first_values();
  reset_limits();
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags) {
  const auto guard = lock_device();
  if (flags > all_pinning_flags) return refuse_flags(SIMULATOR_CALLER);
  const Region* region = find_region(memory);
  if (memory == nullptr || bytes == 0 || region != nullptr) {
    const bool again = region != nullptr && region->is_variable && region->space == Space::pinned;
    return refuse(again ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
                  SIMULATOR_CALLER, "only ordinary host memory can be registered, and only once");
  }
  add_variable(memory, bytes, Space::pinned, "", SIMULATOR_CALLER);
  return sticky_error();
}

cudaError_t cudaHostUnregister(void* memory) {
  const auto guard = lock_device();
  Region* region = variable_at(memory);
  if (region == nullptr || region->space != Space::pinned) {
    return refuse(memory == nullptr ? cudaErrorInvalidValue : cudaErrorHostMemoryNotRegistered,
                  SIMULATOR_CALLER, "this memory is not registered");
  }
  wait_for_device();
  remove_variable(*region);
  return sticky_error();
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  if (on_device == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  *on_device = nullptr;
  if (flags != 0) return refuse_flags(SIMULATOR_CALLER);
  const Region* region = find_region(on_host);
  if (region == nullptr || !region->open_to_host()) {
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER,
                  "only pinned memory has a device pointer");
  }
  *on_device = on_host;
  return sticky_error();
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  if (total != nullptr) *total = properties().totalGlobalMem;
  if (free != nullptr) *free = properties().totalGlobalMem - allocated_bytes();
  return sticky_error();
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  if (attributes == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  constexpr cudaMemoryType types[] = {cudaMemoryTypeDevice, cudaMemoryTypeManaged,
                                      cudaMemoryTypeHost};
  const Region* region = find_region(memory);
  void* address = const_cast<void*>(memory);
  *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, address};
  if (region != nullptr && region->space <= Space::pinned) {
    *attributes = {types[int(region->space)], 0, address,
                   region->open_to_host() ? address : nullptr};
  }
  return sticky_error();
}

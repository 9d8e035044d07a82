// What a .cu file calls of the C and C++ libraries, where a kernel needs something else or a buffer
// has to be checked. simcc/names.py sends those calls here.
#include <printf.h>

#include <cassert>
#include <cstdarg>
#include <cstring>
#include <ctime>
#include <new>

#include "accesses.h"
#include "device.h"
#include "grid.h"
#include "host_memory.h"
#include "words.h"

namespace simulator {
namespace {

void* allocate_in_kernel(size_t bytes, Code caller) {
  take_turn(*running);
  Region* region = add_to_heap(std::max<size_t>(bytes, 1), heap_limit(), caller);
  if (region == nullptr) running->launch->found_heap_full = true;
  return region ? std::memset(region->start, poison_byte, bytes) : nullptr;
}

void free_in_kernel(void* memory, Code caller) {
  Region* region = region_at(memory);
  if (memory == nullptr) return;
  if (region == nullptr || region->start != memory || region->space != Space::global) {
    stop_kernel(caller, "frees memory that malloc did not give, or frees it twice");
  }
  take_turn(*running);
  if (observed != nullptr) {  // the observers finish with the region
    events::thread_paused(*observed);
    events::warp_paused(*observed, observed->thread->warp(), 0);
  }
  free_region(*region);
}

bool frees_device_memory(void* memory, Code caller) {
  if (region_at(memory) == nullptr) return false;
  report({"free",
          text("host code gives ", region_at(memory)->title(), " to free or delete"),
          {{"", caller}},
          "use cudaFree, or cudaFreeHost for pinned memory."});
  return true;
}

// Its first byte tells whose memory it is, and its length may not be safe to ask.
void announce_string(const char* string, CallSite site) {
  if (string == nullptr || (running != nullptr && region_at(string) != nullptr)) return;
  announce_buffer(string, 1, Use::read, site);
}

void announce_strings(const char* format, va_list arguments, CallSite site) {
  std::array<int, 32> types{};
  const size_t count = parse_printf_format(format, types.size(), types.data());
  for (size_t i = 0; i < std::min(count, types.size()); ++i) {
    // NOLINTBEGIN(bugprone-branch-clone): the types differ
    if (types[i] == PA_STRING) {
      announce_string(va_arg(arguments, const char*), site);
    } else if (types[i] == PA_DOUBLE) {
      va_arg(arguments, double);
    } else if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
      va_arg(arguments, long double);
    } else {
      va_arg(arguments, void*);  // any other value is passed as a pointer is
    }
    // NOLINTEND(bugprone-branch-clone)
  }
}

}  // namespace
}  // namespace simulator

using namespace simulator;

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is CUDA's
void __trap() { stop_kernel(SIMULATOR_CALLER, "calls __trap", "", cudaErrorLaunchFailure); }

extern "C" {

void* simulator_memmove(void* to, const void* from, size_t bytes) {
  announce_buffer(from, bytes, Use::read, SIMULATOR_CALL_SITE);
  announce_buffer(to, bytes, Use::write, SIMULATOR_CALL_SITE);
  return bytes > 0 ? std::memmove(to, from, bytes) : to;
}

void* simulator_memset(void* to, int value, size_t bytes) {
  announce_buffer(to, bytes, Use::write, SIMULATOR_CALL_SITE);
  return std::memset(to, value, bytes);
}

int simulator_memcmp(const void* a, const void* b, size_t bytes) {
  announce_buffer(a, bytes, Use::read, SIMULATOR_CALL_SITE);
  announce_buffer(b, bytes, Use::read, SIMULATOR_CALL_SITE);
  return bytes > 0 ? std::memcmp(a, b, bytes) : 0;
}

size_t simulator_fwrite(const void* from, size_t size, size_t count, FILE* file) {
  announce_buffer(from, size * count, Use::read, SIMULATOR_CALL_SITE);
  return std::fwrite(from, size, count, file);
}

size_t simulator_fread(void* to, size_t size, size_t count, FILE* file) {
  const size_t got = std::fread(to, size, count, file);
  announce_buffer(to, size * got, Use::write, SIMULATOR_CALL_SITE);
  return got;
}

int simulator_puts(const char* string) {
  announce_string(string, SIMULATOR_CALL_SITE);
  return std::puts(string);
}

int simulator_fputs(const char* string, FILE* file) {
  announce_string(string, SIMULATOR_CALL_SITE);
  return std::fputs(string, file);
}

size_t simulator_strlen(const char* string) {
  announce_string(string, SIMULATOR_CALL_SITE);
  return std::strlen(string);
}

int simulator_strcmp(const char* a, const char* b) {
  announce_string(a, SIMULATOR_CALL_SITE);
  announce_string(b, SIMULATOR_CALL_SITE);
  return std::strcmp(a, b);
}

char* simulator_strcpy(char* to, const char* from) {
  announce_string(from, SIMULATOR_CALL_SITE);
  const size_t bytes = std::strlen(from) + 1;
  announce_buffer(to, bytes, Use::write, SIMULATOR_CALL_SITE);
  return static_cast<char*>(std::memcpy(to, from, bytes));
}

void simulator_qsort(void* all, size_t count, size_t size, int (*order)(const void*, const void*)) {
  announce_buffer(all, count * size, Use::write, SIMULATOR_CALL_SITE);
  std::qsort(all, count, size, order);
}

int simulator_printf(const char* format, ...) {
  const int values = running != nullptr ? check_format(format, SIMULATOR_CALLER) : 0;
  va_list arguments;
  if (std::strchr(format, 's') != nullptr) {
    va_start(arguments, format);
    announce_strings(format, arguments, SIMULATOR_CALL_SITE);
    va_end(arguments);
  }
  va_start(arguments, format);
  char* line = nullptr;
  const int length =
      running ? vasprintf(&line, format, arguments) : std::vprintf(format, arguments);
  va_end(arguments);
  if (running == nullptr || length < 0) return length;
  running->printed.add(my_lane(), std::string(line, length));
  if (observed != nullptr) events::printed(*observed);
  std::free(line);
  return values;
}

void simulator_assert_fail(const char* claim, const char* file, unsigned line,
                           const char* function) {
  if (running == nullptr) __assert_fail(claim, file, line, function);
  stop_kernel(SIMULATOR_CALLER, text("the assertion ", claim, " fails"), "", cudaErrorAssert);
}

clock_t simulator_clock() { return running ? clock64() : std::clock(); }

void* simulator_malloc(size_t bytes) {
  if (running != nullptr) return allocate_in_kernel(bytes, SIMULATOR_CALLER);
  return note_host_allocation(std::malloc(bytes), bytes);
}
void* simulator_calloc(size_t count, size_t size) {
  return note_host_allocation(std::calloc(count, size), count * size);
}
void* simulator_realloc(void* memory, size_t bytes) {
  return note_host_allocation(std::realloc(memory, bytes), bytes);
}
void* simulator_aligned_alloc(size_t alignment, size_t bytes) {
  return note_host_allocation(std::aligned_alloc(alignment, bytes), bytes);
}
int simulator_posix_memalign(void** memory, size_t alignment, size_t bytes) {
  const int error = posix_memalign(memory, alignment, bytes);
  if (error == 0) note_host_allocation(*memory, bytes);
  return error;
}
void* simulator_new(size_t bytes) {
  if (running != nullptr) return allocate_in_kernel(bytes, SIMULATOR_CALLER);
  return note_host_allocation(operator new(bytes), bytes);
}
void simulator_free(void* memory) {
  if (running != nullptr) return free_in_kernel(memory, SIMULATOR_CALLER);
  if (!frees_device_memory(memory, SIMULATOR_CALLER)) std::free(memory);
}
void simulator_delete(void* memory) {
  if (running != nullptr) return free_in_kernel(memory, SIMULATOR_CALLER);
  if (!frees_device_memory(memory, SIMULATOR_CALLER)) operator delete(memory);
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): only the address is used
  forget_host_allocation(memory);  // the program may have a delete of its own
}
}

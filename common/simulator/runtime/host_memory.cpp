#include "host_memory.h"

#include <dlfcn.h>
#include <elf.h>

#include <fstream>
#include <map>

#include "images.h"
#include "local_checks.h"
#include "quarantine.h"

namespace simulator {
namespace {

// ---- Allocations ----

// The table has a fixed size, so that free() need take no lock and a program with millions of small
// objects loses little. A full bucket keeps its largest allocations.
struct Allocation {
  std::atomic<uintptr_t> start;
  std::atomic<size_t> bytes;  // 0 in a free slot
};
using Bucket = std::array<Allocation, 4>;

constexpr int bucket_bits = 9;
constinit Bucket buckets[1 << bucket_bits];
constinit std::mutex adding;

// Not so if the program has a free() of its own, or has loaded the runtime late.
constinit std::atomic<bool> hears_of_frees = false;

Bucket& bucket_of(uintptr_t start) {
  return buckets[start * 0x9e3779b97f4a7c15 >> (64 - bucket_bits)];
}

size_t room_in_allocation(uintptr_t address) {
  for (const Allocation& one : bucket_of(address)) {
    if (one.start == address && one.bytes > 0) return one.bytes;
  }
  const std::lock_guard guard(adding);
  for (const Bucket& bucket : buckets) {
    for (const Allocation& one : bucket) {
      const size_t bytes = one.bytes;
      const size_t offset = address - one.start;
      if (offset < bytes) return bytes - offset;
    }
  }
  return SIZE_MAX;
}

// ---- Static variables ----

template <class T>
std::vector<T> read_table(std::ifstream& file, size_t offset, size_t count) {
  std::vector<T> table(count);
  file.seekg(std::streamoff(offset));
  file.read(reinterpret_cast<char*>(table.data()), std::streamsize(count * sizeof(T)));
  return table;
}

// Where each starts and ends, from the image's own table of symbols.
void read_static_variables(const Image& image, std::map<uintptr_t, uintptr_t>& ends) {
  std::ifstream file(image.file(), std::ios::binary);
  const auto header = read_table<Elf64_Ehdr>(file, 0, 1)[0];
  for (const auto& section : read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum)) {
    if (section.sh_type != SHT_SYMTAB) continue;
    const size_t count = section.sh_size / sizeof(Elf64_Sym);
    for (const auto& symbol : read_table<Elf64_Sym>(file, section.sh_offset, count)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
      const uintptr_t start = image.offset + symbol.st_value;
      ends[start] = std::max(ends[start], start + symbol.st_size);
    }
  }
}

size_t room_in_static_variable(uintptr_t address) {
  static auto& ends = lasting<std::map<uintptr_t, uintptr_t>>();
  static size_t images_read = 0;
  while (images_read < cuda_images().size())
    read_static_variables(cuda_images()[images_read++], ends);
  const auto next = ends.upper_bound(address);
  if (next == ends.begin() || address >= std::prev(next)->second) return SIZE_MAX;
  return std::prev(next)->second - address;
}

}  // namespace

void* note_host_allocation(void* start, size_t bytes) {
  if (start == nullptr || !hears_of_frees) return start;
  Bucket& bucket = bucket_of(reinterpret_cast<uintptr_t>(start));
  Allocation* smallest = bucket.data();
  for (Allocation& one : bucket) {
    if (one.bytes < smallest->bytes) smallest = &one;
  }
  if (smallest->bytes >= bytes) return start;
  const std::lock_guard guard(adding);
  smallest->start.store(reinterpret_cast<uintptr_t>(start), std::memory_order_release);
  smallest->bytes.store(bytes, std::memory_order_release);
  return start;
}

bool forget_host_allocation(const void* start) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  bool was_noted = false;
  for (Allocation& one : bucket_of(address)) {
    if (one.start != address || one.bytes == 0) continue;
    one.bytes.store(0, std::memory_order_release);
    was_noted = true;
  }
  return was_noted;
}

size_t room_on_host(const void* address) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  if (is_in_an_image(&Image::whole, address)) return room_in_static_variable(number);
  const size_t on_stack = room_in_local_array(address);
  return on_stack != SIZE_MAX ? on_stack : room_in_allocation(number);
}

}  // namespace simulator

// These two stand in front of the C library's for the whole program, since any file or library may
// free what a .cu file has allocated.
// Before its version 2.34, glibc has dlsym only in a program that asks for -ldl.
#pragma weak dlsym
// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {

void __libc_free(void* memory);
void* __libc_realloc(void* memory, size_t bytes);

[[gnu::weak]] void free(void* memory) noexcept {
  if (memory == nullptr) return;  // dlsym itself may call this so
  static const auto next = dlsym ? decltype(&__libc_free)(dlsym(RTLD_NEXT, "free")) : __libc_free;
  if (!simulator::hears_of_frees) simulator::hears_of_frees = true;
  if (simulator::forget_host_allocation(memory)) return simulator::put_in_quarantine(memory, next);
  if (simulator::take_from_quarantine(memory)) next(memory);  // so that glibc sees both frees
  next(memory);
}

[[gnu::weak]] void* realloc(void* memory, size_t bytes) noexcept {
  static const auto next =
      dlsym ? decltype(&__libc_realloc)(dlsym(RTLD_NEXT, "realloc")) : __libc_realloc;
  simulator::forget_host_allocation(memory);
  simulator::take_from_quarantine(memory);
  return next(memory, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

#include "regions.h"

#include <sys/mman.h>
#include <unistd.h>

#include <set>

#include "events.h"
#include "faults.h"
#include "words.h"
#include "zeroed.h"

namespace simulator {
namespace {

struct Regions {
  std::mutex lock;  // blocks add their shared variables side by side
  std::set<Region*> live;
  std::vector<Region*> variables;
  std::vector<uint32_t> spare_numbers;
  uint32_t next_number = 0;
  size_t next_granule = 0;
  size_t bytes = 0;
  size_t heap_bytes = 0;
};

Regions& regions() {
  static auto& all = lasting<Regions>();
  return all;
}

// Granules are taken in rotation, so that a pointer to freed memory stays wrong for a long time.
// Returns granule_count if there is no room.
size_t find_granules(size_t count) {
  size_t& next = regions().next_granule;
  for (size_t tried = 0, run = 0; tried < granule_count + count; ++tried) {
    if (next == granule_count) next = run = 0;
    const Region* user = granules[next++];
    run = user == nullptr || user->space == Space::freed ? run + 1 : 0;
    if (run == count) return next - count;
  }
  return granule_count;
}

void watch_granules(const volatile void* start, size_t bytes) {
  const auto* first = static_cast<const volatile std::byte*>(start);
  for (size_t at = 0; at < bytes; at += size_t{1} << granule_bits)
    may_be_watched(first + at) = true;
  may_be_watched(first + bytes) = true;
}

Region* announce_new(Region&& fields) {
  Regions& all = regions();
  auto* region = new Region(std::move(fields));
  if (all.spare_numbers.empty()) {
    if (all.next_number == most_regions) exit_for_lack_of_memory();
    all.spare_numbers.push_back(all.next_number++);
  }
  region->number = all.spare_numbers.back();
  all.spare_numbers.pop_back();
  events::region_made(*region);
  return region;
}

void announce_end(Region& region) {
  events::region_freed(region);
  regions().spare_numbers.push_back(region.number);
}

}  // namespace

void watch_host_memory(const void* start, size_t bytes) {
  around_watched.cover(start, bytes);
  watch_granules(start, bytes);
}

// An allocation is known by what stands after the & in its line, as in cudaMalloc(&sums, bytes).
std::string Region::variable() const {
  if (!name.empty() || made_at == 0 || source_of(made_at).in_thrust) return name;
  const std::string line = quote_line(source_of(made_at).file, source_of(made_at).line);
  const size_t first = line.find('&', line.find("cuda")) + 1;
  if (first == 0 || line.find("cuda", first) < line.find("//")) return "";
  return line.substr(first, line.find_first_of(",) ", first) - first);
}

std::string Region::title() const {
  constexpr const char* spaces[] = {"global", "managed", "pinned", "shared", "constant", "freed"};
  std::string memory = text(spaces[int(space)], " memory");
  if (!variable().empty()) return text(memory, " (", variable(), ')');
  if (made_at == 0 || source_of(made_at).in_thrust) return memory;
  return text(memory, " (allocated at ", source_of(made_at).place(), ')');
}

Region* add_region(Space space, size_t bytes, std::string name, Code made_at) {
  Regions& all = regions();
  const std::lock_guard guard(all.lock);
  const size_t count = (bytes >> granule_bits) + 2;
  const size_t first = count < granule_count ? find_granules(count) : granule_count;
  if (first == granule_count) return nullptr;

  // Each starts elsewhere in its granule, so that a wild index does not land in another region.
  uintptr_t stagger = (first * 2654435761 % 1021 + 1024) << 16;
  // A kernel's shared variables then differ in their low bits too, which caches of them go by.
  thread_local unsigned shared_made = 0;
  if (space == Space::shared) stagger += shared_made++ % 4 * sysconf(_SC_PAGESIZE);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is chosen, not derived from a pointer
  auto* start = reinterpret_cast<std::byte*>(first_address + (first << granule_bits) + stagger);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
  if (mmap(start, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != start) return nullptr;
  use_large_pages(start, bytes);

  Region* region = announce_new({.start = start,
                                 .bytes = bytes,
                                 .space = space,
                                 .name = std::move(name),
                                 .made_at = made_at});
  std::fill_n(granules + first, count, region);
  watch_granules(start, (count - 1) << granule_bits);
  all.live.insert(region);
  all.bytes += space == Space::shared ? 0 : bytes;
  return region;
}

// Blocks take turns to call this.
Region* add_to_heap(size_t bytes, size_t limit, Code made_at) {
  if (bytes > limit || regions().heap_bytes > limit - bytes) return nullptr;
  Region* region = add_region(Space::global, bytes, "from malloc or new", made_at);
  if (region == nullptr) return nullptr;
  region->on_heap = true;
  regions().heap_bytes += bytes;
  return region;
}

// What is left of it explains a later use.
void free_region(Region& region) {
  const std::lock_guard guard(regions().lock);
  munmap(region.start, region.bytes);
  regions().live.erase(&region);
  regions().bytes -= region.bytes;
  if (region.on_heap) regions().heap_bytes -= region.bytes;
  announce_end(region);
  region.bytes = 0;
  region.space = Space::freed;
}

std::vector<Region*> allocations() {
  std::vector<Region*> found;
  for (Region* region : regions().live) {
    if (region->space != Space::shared) found.push_back(region);
  }
  return found;
}

std::vector<Region*> all_regions() {
  std::vector<Region*> found = regions().variables;
  found.insert(found.end(), regions().live.begin(), regions().live.end());
  return found;
}

size_t Region::fingerprint() const {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(start), bytes});
}

size_t fingerprint_of_global_memory() {
  size_t hash = 0;
  for (const Region* region : all_regions()) {
    if (region->space != Space::shared) hash += region->fingerprint() * (2 * region->number + 1);
  }
  return hash;
}

size_t allocated_bytes() { return regions().bytes; }

Region* variable_at(const volatile void* address, size_t slack) {
  for (Region* variable : regions().variables) {
    if (size_t(variable->offset_of(address)) + slack < variable->bytes + 2 * slack) return variable;
  }
  return nullptr;
}

void add_variable(const volatile void* address, size_t bytes, Space space, std::string name,
                  Code made_at) {
  const std::lock_guard guard(regions().lock);
  Region* variable = announce_new({.start = static_cast<std::byte*>(const_cast<void*>(address)),
                                   .bytes = bytes,
                                   .space = space,
                                   .is_variable = true,
                                   .name = std::move(name),
                                   .made_at = made_at});
  watch_granules(address, bytes);
  (space == Space::pinned ? around_watched : around_variables).cover(address, bytes);
  regions().variables.push_back(variable);
}

void remove_variable(Region& variable) {
  const std::lock_guard guard(regions().lock);
  std::erase(regions().variables, &variable);
  announce_end(variable);
  delete &variable;
}

void announce_all_as_written() {
  for (Region* region : allocations()) events::written_unseen(*region);
}

}  // namespace simulator

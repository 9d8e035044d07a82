#include "quarantine.h"

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace simulator {
namespace {

// glibc unmaps a larger allocation, so that a use of it crashes.
constexpr size_t most_bytes = 32 << 20;

struct Slot {
  std::atomic<void*> start;  // every free() looks at these, with no lock
  size_t bytes;
};

constinit std::array<Slot, 16> slots{};
constinit size_t oldest = 0;
constinit size_t bytes_kept = 0;
constinit std::mutex changing;

Slot& empty_oldest(GiveBack give_back) {
  Slot& slot = slots[oldest];
  oldest = (oldest + 1) % slots.size();
  give_back(slot.start.exchange(nullptr));
  bytes_kept -= slot.bytes;
  slot.bytes = 0;
  return slot;
}

}  // namespace

// It never waits for the lock, which a copy of the process may have been born with.
void put_in_quarantine(void* memory, GiveBack give_back) {
  const size_t bytes = malloc_usable_size(memory);
  const std::unique_lock guard(changing, std::try_to_lock);
  if (!guard || bytes > most_bytes) return give_back(memory);
  while (bytes_kept + bytes > most_bytes) empty_oldest(give_back);
  Slot& slot = empty_oldest(give_back);
  slot.bytes = bytes;
  slot.start = memory;
  bytes_kept += bytes;
}

bool take_from_quarantine(const void* memory) {
  for (Slot& slot : slots) {
    void* found = slot.start;
    if (found == memory) return slot.start.compare_exchange_strong(found, nullptr);
  }
  return false;
}

bool is_in_quarantine(const void* address) {
  const std::lock_guard guard(changing);
  return std::ranges::any_of(slots, [&](const Slot& slot) {
    const auto start = reinterpret_cast<uintptr_t>(slot.start.load());
    return start != 0 && reinterpret_cast<uintptr_t>(address) - start < slot.bytes;
  });
}

}  // namespace simulator

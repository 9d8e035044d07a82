// A worker's counts, and what one request of a warp adds to them.
#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "../profile/estimate.h"
#include "../runtime/events.h"
#include "../runtime/zeroed.h"

namespace simulator::counters {

struct BasicBlock;

enum class Event : uint8_t { step, barrier, meeting, load, store, atomic };

struct Counters {
  struct Entry {
    uint64_t rank;     // the depth of the stack and then the code, so a deeper call has the lower
    uint64_t details;  // bit fields would be put together in memory, which stalls

    Entry() = default;
    Entry(uint64_t rank, uint64_t address, uint64_t bytes, Event event)
        : rank(rank), details(address << 16 | bytes << 8 | uint64_t(event)) {}
    uint64_t address() const { return details >> 16; }
    int bytes() const { return uint8_t(details >> 8); }
    Event event() const { return Event(details); }
  };
  struct Trace {
    std::vector<Entry> entries;
    size_t size = 0;
  };
  struct Site {
    Code code = 0;
    Counts counts;
    Example example;
    const BasicBlock* basic_block = nullptr;  // what simcc says of the code that starts here
  };

  std::array<Trace, 32> traces;  // of the warp that is running
  std::unordered_map<Code, Site> sites;
  std::array<Site*, 1024> recent_sites{};
  std::array<Path, 32> paths{};                 // of the block's warps
  std::array<uint64_t, 4096> cached_sectors{};  // stands for the multiprocessor's L1 cache
  std::array<uint64_t, 1024> stored_sectors{};  // of late: further stores to these are merged
  std::array<uint32_t, 1024> atomics_by_address{};
  std::vector<uint64_t> accesses;  // of each of the block's threads
  Atomic last_atomic = Atomic::counts;
  Work totals;
};

// For each sector of a region, the launch that last needed it from memory.
struct Fetched {
  explicit Fetched(size_t bytes) : by(bytes / 32 + 1) {}
  Zeroed<uint32_t> by;
};

// One load, store or atomic of the lanes that run together.
struct Request {
  unsigned lanes;
  Event event;
  int bytes;
  uint64_t addresses[32];
};
void count_request(const Block& block, Counters::Site& site, int warp, const Request& request);

}  // namespace simulator::counters

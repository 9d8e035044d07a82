// What one request of a warp costs: sectors of global memory, or passes through the banks.
#include "requests.h"

#include <algorithm>
#include <bit>

#include "../runtime/controls.h"
#include "state.h"

namespace simulator::counters {
namespace {

// The distinct pieces of 2^bits bytes that some of the lanes touch, ascending.
int pieces(const Request& request, unsigned among, int bits, uint64_t* into) {
  int count = 0;
  bool sorted = true;
  uint64_t last = 0;
  const uint64_t reach = request.bytes - 1;
  for (unsigned left = request.lanes & among; left != 0; left &= left - 1) {
    const uint64_t first = request.addresses[std::countr_zero(left)];
    for (uint64_t piece = first >> bits; piece <= (first + reach) >> bits; ++piece) {
      into[count] = piece;
      count += piece != last;
      sorted &= piece >= last;
      last = piece;
    }
  }
  if (sorted) return count;
  // Each row of a two-dimensional block often wants the same pieces as the row before.
  const auto period = std::find(into + 1, into + count, into[0]) - into;
  if (std::equal(into + period, into + count, into)) count = int(period);
  std::sort(into, into + count);
  return int(std::unique(into, into + count) - into);
}

int distinct_addresses(const Request& request, uint64_t* into) {
  return pieces(request, ~0U, std::countr_zero(unsigned(request.bytes)), into);
}

// The banks serve 128 bytes at a time, so wide accesses go half or a quarter of a warp at a time.
// Returns the passes that it takes, and those that it would take with no conflict.
std::pair<int, int> bank_passes(const Request& request) {
  uint64_t words[5 * warpSize];
  const int together = request.bytes <= 4 ? warpSize : 4 * warpSize / request.bytes;
  int passes = 0, least = 0;
  for (int first = 0; first < warpSize; first += together) {
    const int count = pieces(request, ~0U >> (warpSize - together) << first, 2, words);
    uint8_t in_bank[32] = {};
    for (uint64_t word : std::span(words, count)) ++in_bank[word % 32];
    passes += std::ranges::max(in_bank);
    least += count > 0;
  }
  return {passes, least};
}

// Returns the sectors, and the fewest that could hold as many bytes.
std::pair<int, int> fetch_sectors(const Block& block, Region& region, const Request& request,
                                  Path& path) {
  Counters& counters = PerWorker<Counters>::mine();
  const auto start = reinterpret_cast<uintptr_t>(region.start);
  uint64_t sectors[2 * warpSize];
  const int count = pieces(request, ~0U, 5, sectors);
  int missed = 0;
  int merged = 0;
  for (int i = 0; i < count; ++i) {
    counters.totals.cache_lines += i == 0 || sectors[i] / 4 != sectors[i - 1] / 4;
    const uint64_t slot = sectors[i] ^ sectors[i] >> 12 ^ sectors[i] >> 23;
    uint64_t& cached = counters.cached_sectors[slot % counters.cached_sectors.size()];
    const uint64_t tag = sectors[i] ^ uint64_t { block.serial } << 42;
    if (request.event == Event::load && std::exchange(cached, tag) == tag) continue;
    ++missed;
    uint64_t& stored = counters.stored_sectors[slot % counters.stored_sectors.size()];
    if (request.event == Event::store) merged += int(std::exchange(stored, tag) == tag);
    const std::atomic_ref fetched(PerRegion<Fetched>::of(region).by[sectors[i] - start / 32]);
    const uint32_t mark = 2 * block.launch->operation.first_block + (request.event != Event::load);
    uint32_t before = fetched.load(std::memory_order_relaxed);
    while (before < mark && !fetched.compare_exchange_weak(before, mark)) {
    }
    counters.totals.memory_sectors += before < mark;
  }
  const int least =
      count == 1
          ? 1
          : std::min(count, (distinct_addresses(request, sectors) * request.bytes + 31) / 32);
  counters.totals.cache_sectors += missed;
  if (request.event != Event::load) {
    counters.totals.partial_sectors +=
        request.event == Event::store ? std::max(count - least - merged, 0) : count;
    path.loads_to_hide = 0;  // a later load may be of what was stored
  } else if (--path.loads_to_hide < 0 && missed > 0) {
    path.far_loads += 1;
    path.loads_to_hide = 15;
  } else {
    path.near_loads += 1;
  }
  return {count, least};
}

void count_atomic(Counts& counts, const Request& request, bool shared) {
  Counters& counters = PerWorker<Counters>::mine();
  uint64_t targets[2 * warpSize];
  const int count = distinct_addresses(request, targets);
  const int collisions = std::popcount(request.lanes) - count;
  ++(shared ? counts.shared_atomics : counts.global_atomics);
  counts.atomic_collisions += collisions;
  (shared ? counters.totals.shared_collisions : counters.totals.global_collisions) += collisions;
  // A warp combines its integers before they leave. Floats go one by one, and each takes longer.
  const int turns = counters.last_atomic == Atomic::adds_floats
                        ? 7 * std::popcount(request.lanes) / (3 * count)
                        : 1;
  auto& by_address = counters.atomics_by_address;
  for (int i = 0; i < count && !shared; ++i)
    by_address[targets[i] * request.bytes / 32 % by_address.size()] += turns;
}

}  // namespace

void count_request(const Block& block, Counters::Site& site, int warp, const Request& request) {
  const uint64_t first = request.addresses[std::countr_zero(request.lanes)];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the trace keeps addresses in 48 bits
  Region& region = *find_region(reinterpret_cast<void*>(first));
  const auto start = reinterpret_cast<uintptr_t>(region.start);
  unsigned elsewhere = 0;  // lanes that use another array
  for (int lane = 0; lane < warpSize; ++lane)
    elsewhere |= unsigned(request.addresses[lane] - start >= region.bytes) << lane;
  if ((elsewhere & request.lanes) != 0) {
    Request part = request;
    for (unsigned lanes : {request.lanes & ~elsewhere, request.lanes & elsewhere}) {
      part.lanes = lanes;
      count_request(block, site, warp, part);
    }
    return;
  }
  Counts& counts = site.counts;
  Path& path = PerWorker<Counters>::mine().paths[warp];
  const bool shared = region.space == Space::shared;
  const bool store = request.event == Event::store;
  const auto [cost, least] =
      shared ? bank_passes(request) : fetch_sectors(block, region, request, path);
  counts.lane_accesses += std::popcount(request.lanes);
  path.instructions += 1;
  if (shared) {
    PerWorker<Counters>::mine().totals.bank_passes += cost;
    path.near_loads += !store;
  }
  if (request.event == Event::atomic) return count_atomic(counts, request, shared);
  if (shared) {
    ++(store ? counts.shared_store_requests : counts.shared_load_requests);
    counts.bank_conflicts += cost - least;
  } else {
    ++(store ? counts.global_store_requests : counts.global_load_requests);
    (store ? counts.global_store_sectors : counts.global_load_sectors) += cost;
    (store ? counts.global_store_least_sectors : counts.global_load_least_sectors) += least;
  }

  const Example::Rank rank{cost - least, cost, -int64_t(block.number), -warp};
  if (!settings().profiling || (site.example.bytes > 0 && rank <= site.example.rank())) return;
  site.example = {region.variable(), shared, store, request.bytes, block.number, warp, cost, least};
  for (int lane = 0; lane < warpSize; ++lane) {
    site.example.offsets[lane] =
        request.lanes >> lane & 1 ? int64_t(request.addresses[lane] - start) : -1;
  }
}

}  // namespace simulator::counters

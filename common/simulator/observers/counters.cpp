#include "counters.h"

#include <algorithm>
#include <bit>
#include <map>

#include "../runtime/controls.h"
#include "../runtime/images.h"
#include "requests.h"
#include "state.h"

namespace simulator::counters {

// simcc lists each basic block, with what a GPU would spend on it.
struct BasicBlock {
  int32_t start;   // each place is given from its own field, since the code may be loaded anywhere
  int32_t branch;  // at its end
  uint16_t instructions;
  uint16_t in_double;
};

namespace {

using State = PerWorker<Counters>;
using Entry = Counters::Entry;
using Site = Counters::Site;
constexpr size_t longest_trace = 1024;

Code code_at(const int32_t& field) { return Code(reinterpret_cast<uintptr_t>(&field) + field); }

Site& site_at(Counters& counters, Code code) {
  Site*& recent = counters.recent_sites[code % counters.recent_sites.size()];
  if (recent != nullptr && recent->code == code) return *recent;
  static const auto* basic_blocks = [] {
    auto& all = lasting<std::unordered_map<Code, const BasicBlock*>>();
    for (const Image& image : cuda_images()) {
      for (const BasicBlock& block : entries_of<BasicBlock>(image.basic_blocks))
        all[code_at(block.start)] = &block;
    }
    return &all;
  }();
  recent = &counters.sites[code];
  recent->code = code;
  if (auto found = basic_blocks->find(code); found != basic_blocks->end())
    recent->basic_block = found->second;
  return *recent;
}

Counters::Trace& trace_of(const Block& block) { return State::mine().traces[block.thread->lane()]; }

// Each thread has a stack of its own, so it is the depth that can be compared.
uint64_t rank_of(const Block& block, CallSite site) {
  return uint64_t{site.stack - uint32_t(block.thread->stack_top)} << 32 | site.code;
}

[[gnu::always_inline]] inline void append(const Block& block, Entry entry) {
  Counters::Trace& trace = trace_of(block);
  if (trace.size == trace.entries.size()) [[unlikely]]
    trace.entries.resize(2 * trace.size + 67);
  trace.entries[trace.size++] = entry;
}

// From the blocks that were checked to all of them. They share what they fetch from memory, so that
// cannot be more than all of it, read and written.
void scale_to_grid(Work& work, const Launch& launch) {
  work.scale(double(launch.ended_blocks) / double(launch.checked_blocks));
  work.memory_sectors = std::min<uint64_t>(work.memory_sectors, 2 * allocated_bytes() / 32 + 2);
}

}  // namespace

void region_made(const Region& region) { PerRegion<Fetched>::make(region); }
void region_freed(const Region& region) { PerRegion<Fetched>::free(region); }

void block_began(const Block& block) { State::join().accesses.assign(block.thread_count, 0); }

void step(Block& block, CallSite site) {
  append(block, {rank_of(block, site), 0, 0, Event::step});
  while (trace_of(block).size >= longest_trace) let_warp_catch_up(block);
}

// Only the first thread on each worker sets a shared variable up. A GPU has no such branch.
void shared_declared(const Block& block) {
  Counters::Trace& trace = trace_of(block);
  if (trace.size > 0 && trace.entries[trace.size - 1].event() == Event::step) --trace.size;
}

void atomic_began(Atomic kind) { State::mine().last_atomic = kind; }

[[gnu::noinline]] void barrier_reached(const Block& block, CallSite site) {
  append(block, {rank_of(block, site), 0, 0, Event::barrier});
}

[[gnu::noinline]] void meeting_reached(const Block& block, CallSite site) {
  append(block, {rank_of(block, site), 0, 0, Event::meeting});
}

void constant_read(CallSite site) { ++site_at(State::mine(), site.code).counts.constant_reads; }

void printed() { ++State::mine().totals.printed_lines; }

[[gnu::noinline]] void access(const Block& block, const Access& access) {
  const auto address = reinterpret_cast<uintptr_t>(access.region.start + access.offset);
  const Event event = access.use == Use::atomic ? Event::atomic
                      : is_read(access.use)     ? Event::load
                                                : Event::store;
  const size_t piece =
      access.piece ? size_t{1} << std::countr_zero(access.bytes | access.offset | access.piece)
                   : access.bytes;
  for (size_t at = 0; at < access.bytes; at += piece)
    append(block, {rank_of(block, access.site), address + at, piece, event});
  ++State::mine().accesses[block.thread->number];
}

[[gnu::noinline]] void warp_paused(const Block& block, int warp, unsigned unfinished) {
  Counters& counters = State::mine();
  Path& path = counters.paths[warp];
  const Entry* next[warpSize];
  const Entry* end[warpSize];
  unsigned live = 0;
  for (int lane = 0; lane < warpSize; ++lane) {
    next[lane] = counters.traces[lane].entries.data();
    end[lane] = next[lane] + counters.traces[lane].size;
    live |= unsigned(next[lane] != end[lane]) << lane;
  }
  const BasicBlock* latest = nullptr;
  Request request{};
  for (unsigned together = 0; live != 0 && (unfinished & ~live) == 0;) {
    uint64_t lowest = UINT64_MAX;
    request.lanes = together;
    for (unsigned left = together == live ? 0 : live; left != 0; left &= left - 1) {
      const uint64_t rank = next[std::countr_zero(left)]->rank;
      if (rank < lowest) {
        lowest = rank;
        request.lanes = 0;
      }
      if (rank == lowest) request.lanes |= left & -left;
    }
    const Entry first = *next[std::countr_zero(request.lanes)];
    uint64_t any = 0, all = UINT64_MAX;  // of the bits of where the lanes go next
    for (unsigned left = request.lanes; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      request.addresses[lane] = next[lane]->address();
      if (++next[lane] == end[lane]) {
        live &= ~(1U << lane);
      } else {
        any |= next[lane]->rank;
        all &= next[lane]->rank;
      }
    }
    const bool diverges = any != all && (live & request.lanes) != 0;
    together = diverges ? 0 : live & request.lanes;

    Site& site = site_at(counters, Code(first.rank));
    site.counts.warp_steps += 1;
    site.counts.lane_steps += std::popcount(request.lanes);
    request.event = first.event();
    request.bytes = first.bytes();
    if (first.event() >= Event::load) count_request(block, site, warp, request);
    if (first.event() == Event::barrier) {
      ++site.counts.barriers;
      ++path.barriers;
      path.loads_to_hide = 0;
    }
    if (first.event() == Event::meeting) {
      ++site.counts.warp_functions;
      ++path.near_loads;
      ++counters.totals.bank_passes;
    }
    if (site.basic_block != nullptr) {
      latest = site.basic_block;
      path.instructions += latest->instructions;
      path.in_double += latest->in_double;
    }
    path.splits += double(diverges);
    if (diverges)
      ++site_at(counters, latest ? code_at(latest->branch) : site.code).counts.divergent_branches;
  }
  for (int lane = 0; lane < warpSize; ++lane) {
    Counters::Trace& trace = counters.traces[lane];
    trace.size = std::copy(next[lane], end[lane], trace.entries.data()) - trace.entries.data();
  }
}

void block_ended(const Block& block) {
  Counters& counters = State::mine();
  Work& totals = counters.totals;
  Path longest;
  for (Path& path : std::span(counters.paths.data(), (block.thread_count + 31) / 32)) {
    totals.all_warps += path;
    longest.stretch_to(std::exchange(path, {}));
  }
  totals.all_blocks += longest;
  totals.longest.stretch_to(longest);
  totals.shared_bytes =
      std::max(totals.shared_bytes, block.shared_bytes + block.launch->shape.shared_bytes);
  for (const uint64_t accesses : counters.accesses) {
    totals.threads_at_work += accesses > 0;
    totals.busiest_thread = std::max(totals.busiest_thread, accesses);
  }
  for (Counters::Trace& trace : counters.traces) trace.size = 0;  // of a block that was stopped
}

// A launch that had no block checked is taken to last as long as the latest of its kind.
[[gnu::cold]] void launch_ended(const Launch& launch) {
  static auto& latest_ms = lasting<std::map<const void*, PerCard>>();
  const Shape& shape = launch.shape;
  if (launch.checked_blocks == 0)
    return spend(shape.stream, Engine::kernels, latest_ms[launch.kind]);
  LaunchProfile profile{launch.kernel.load(),
                        {shape.grid.x, shape.grid.y, shape.grid.z},
                        {shape.block.x, shape.block.y, shape.block.z}};
  Work work;
  std::array<uint64_t, 1024> atomics{};
  for (Counters* of_worker : State::leave()) {
    Counters& counters = *of_worker;
    work += std::exchange(counters.totals, {});
    for (size_t i = 0; i < atomics.size(); ++i)
      atomics[i] += std::exchange(counters.atomics_by_address[i], 0);
    for (const auto& [code, site] : counters.sites) {
      profile.counts += site.counts;
      if (settings().profiling)
        profile.lines.push_back(
            {source_of(code).file, source_of(code).line, site.counts, site.example});
    }
    counters.sites.clear();
    counters.recent_sites = {};
  }
  work.hottest_atomic = std::ranges::max(atomics);
  if (launch.checked_blocks < launch.ended_blocks) scale_to_grid(work, launch);
  estimate(work, profile);
  latest_ms[launch.kind] = profile.estimated_ms;
  spend(shape.stream, Engine::kernels, profile.estimated_ms);
  if (settings().profiling) keep(std::move(profile));
}

}  // namespace simulator::counters

#include "warp.h"

#include <bit>

#include "events.h"
#include "garbage.h"
#include "words.h"

namespace simulator {
namespace {

bool same_meeting(const Wait& a, const Wait& b) {
  return a.meeting == b.meeting && a.mask == b.mask &&
         (a.meeting != Meeting::activemask || a.value == b.value);
}

template <class Test>
unsigned lanes_where(const Wait* lanes, unsigned among, Test test) {
  unsigned found = 0;
  for (unsigned left = among; left != 0; left &= left - 1) {
    if (test(lanes[std::countr_zero(left)])) found |= left & -left;
  }
  return found;
}

int64_t combine(Meeting kind, int64_t a, int64_t b) {
  switch (kind) {
    case Meeting::reduce_add: return a + b;
    case Meeting::reduce_min: return std::min(a, b);
    case Meeting::reduce_max: return std::max(a, b);
    case Meeting::reduce_and: return a & b;
    case Meeting::reduce_or: return a | b;
    default: return a ^ b;
  }
}

// The result of a meeting at which every lane gets the same.
int64_t common_result(Meeting kind, Wait* lanes, unsigned came) {
  int64_t result = lanes[std::countr_zero(came)].value;
  auto yes = [&] { return lanes_where(lanes, came, [](const Wait& t) { return t.value != 0; }); };
  switch (kind) {
    case Meeting::ballot: return yes();
    case Meeting::any: return yes() != 0;
    case Meeting::all: return yes() == came;
    case Meeting::match_all:
      return lanes_where(lanes, came, [&](const Wait& t) { return t.value != result; }) ? 0 : came;
    case Meeting::activemask: return came;
    default: break;
  }
  for (unsigned left = came & (came - 1); left != 0 && kind >= Meeting::reduce_add;
       left &= left - 1) {
    result = combine(kind, result, lanes[std::countr_zero(left)].value);
  }
  return result;
}

// For the shuffle in which `lane` of the current warp waits, with the lanes that `came`.
int64_t value_of_absent_lane(Block& block, int lane, unsigned came) {
  constexpr int64_t poison_value = 0x0101010101010101 * poison_byte;
  const Thread& thread = block.lanes[lane];
  const Wait& wait = block.waits[thread.number];
  if (!block.is_checked()) return garbage_to_try(wait.at).value_or(poison_value);
  if (!was_reported(wait.at)) {
    if (fate_of_garbage(block, wait.at, came) != Fate::used)
      return garbage_to_try(wait.at).value_or(poison_value);
    report({"absent lane",
            text(block.name_of(thread), ": shuffles from lane ", wait.source,
                 ", which takes no part, and the garbage that this gives is used"),
            {{"", wait.at}},
            "keep all 32 lanes in the shuffle, and give those with no element a neutral value, "
            "such as 0 for a sum. Or use the value only if its lane takes part."});
  }
  mute_rest_of_launch(true);
  return 0;
}

void hold(Block& block, Wait* lanes, unsigned came) {
  const Meeting kind = lanes[std::countr_zero(came)].meeting;
  const int64_t common = common_result(kind, lanes, came);
  int64_t results[warpSize];
  for (unsigned left = came; left != 0; left &= left - 1) {
    const Wait& me = lanes[std::countr_zero(left)];
    int64_t& result = results[std::countr_zero(left)] = common;
    if (kind >= Meeting::shfl && kind <= Meeting::shfl_xor) {
      result = came >> me.source & 1 ? lanes[me.source].value
                                     : value_of_absent_lane(block, std::countr_zero(left), came);
    } else if (kind == Meeting::match_any) {
      result = lanes_where(lanes, came, [&](const Wait& t) { return t.value == me.value; });
    }
  }
  for (unsigned left = came; left != 0; left &= left - 1)
    lanes[std::countr_zero(left)].value = results[std::countr_zero(left)];
  block.warp->in_meeting &= ~came;
  block.warp->ready |= came;
  if (block.is_checked())
    events::lanes_met(block, block.lanes->warp(), came, kind == Meeting::syncwarp);
}

const char* function_of(Meeting meeting) {
  constexpr const char* names[] = {"__syncwarp",       "__shfl_sync",     "__shfl_up_sync",
                                   "__shfl_down_sync", "__shfl_xor_sync", "__ballot_sync",
                                   "__any_sync",       "__all_sync",      "__match_any_sync",
                                   "__match_all_sync", "__activemask"};
  return meeting >= Meeting::reduce_add ? "a warp's reduction" : names[int(meeting)];
}

[[noreturn, gnu::cold]] void refuse_mask(Code caller) {
  stop_kernel(caller, "is missing from its own mask",
              "a mask must name every lane that makes the call.", cudaErrorLaunchFailure);
}

}  // namespace

// As on a GPU, a meeting does not wait for lanes that have ended.
[[gnu::noinline]] void hold_meetings(Block& block) {
  Wait* lanes = &block.waits[block.lanes->number];
  for (unsigned left = block.warp->in_meeting; left != 0;) {
    const Wait& first = lanes[std::countr_zero(left)];
    const unsigned came =
        lanes_where(lanes, left, [&](const Wait& t) { return same_meeting(first, t); });
    left &= ~came;
    if ((first.mask & block.warp->live() & ~came) == 0) hold(block, lanes, came);
  }
}

[[gnu::cold]] Report describe_standoff(const Block& block, int number) {
  const Warp& warp = block.warps[number];
  const int first = number * warpSize;
  const Wait* lanes = &block.waits[first];
  const int held = std::countr_zero(warp.in_meeting);
  const unsigned came = lanes_where(lanes, warp.in_meeting,
                                    [&](const Wait& t) { return same_meeting(lanes[held], t); });
  const int missing = std::countr_zero(lanes[held].mask & warp.live() & ~came);
  auto waits = [&](int lane) -> Message {
    const std::string who = "thread " + index_text(first + lane, block.launch->shape.block);
    if ((warp.in_meeting >> lane & 1) == 0)
      return {who + " waits in __syncthreads", block.barrier_at};
    const Wait& wait = lanes[lane];
    return {text(who, " waits in ", function_of(wait.meeting), " with the mask 0x", Hex{wait.mask}),
            wait.at};
  };
  return {"stop",
          block.name_of(block.threads[first + held]) + ": waits for a lane that never comes",
          {waits(missing), waits(held)},
          "every lane that a mask names must call the same function with the same mask. Move the "
          "call out of the branch, or name only the lanes that take it."};
}

int64_t meet_warp(Meeting kind, unsigned mask, int64_t value, int source) {
  Block& block = expect_kernel(SIMULATOR_CALLER);
  const unsigned lane = block.thread->bit();
  if (kind != Meeting::activemask && (mask & lane) == 0) refuse_mask(SIMULATOR_CALLER);
  block.warp->in_meeting |= lane;
  Wait& me = block.waits[block.thread->number];
  me.meeting = kind;
  me.mask = mask;
  // Lanes that call one function from two branches are not active together in it.
  me.value = kind == Meeting::activemask ? int64_t(path_of_running_thread()) : value;
  me.source = source & (warpSize - 1);
  me.at = SIMULATOR_CALLER;
  if (block.is_checked()) events::meeting_reached(block, SIMULATOR_CALL_SITE);
  pause_thread(block);
  return me.value;
}

// ---- WMMA ----

void expect_matrix_aligned(const void* start, size_t row_bytes) {
  const bool shared = region_at(start) != nullptr && region_at(start)->space == Space::shared;
  if (reinterpret_cast<uintptr_t>(start) % (shared ? 16 : 32) == 0 && row_bytes % 16 == 0) return;
  stop_kernel(SIMULATOR_CALLER, "uses a matrix that is misaligned",
              "it must start at a multiple of 32 bytes, and its rows must be a multiple of 16 "
              "bytes apart.");
}

void multiply_in_warp(int m, int n, int k, const double* a, const double* b, double* c) {
  struct Matrices {
    double a[512], b[512];
  };
  thread_local std::vector<Matrices> of_warp(32);
  const Code caller = SIMULATOR_CALLER;
  const Thread& me = *expect_kernel(caller).thread;
  const int lane = me.number % warpSize;
  Matrices& all = of_warp[me.number / warpSize];
  std::copy_n(a, m * k / warpSize, all.a + lane * m * k / warpSize);
  std::copy_n(b, k * n / warpSize, all.b + lane * k * n / warpSize);
  if (unsigned(meet_warp(Meeting::ballot, ~0U, 1, 0)) != ~0U) {
    stop_kernel(caller, "calls mma_sync without its whole warp", "all 32 lanes must make the call.",
                cudaErrorLaunchFailure);
  }
  for (int i = 0, element = lane * m * n / warpSize; i < m * n / warpSize; ++i, ++element) {
    for (int j = 0; j < k; ++j) c[i] += all.a[element / n * k + j] * all.b[j * n + element % n];
  }
  meet_warp(Meeting::ballot, ~0U, 1, 0);  // before any lane brings the next matrices
}

}  // namespace simulator

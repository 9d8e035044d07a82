#include "endless_loops.h"

#include <map>

#include "controls.h"
#include "grid.h"
#include "loops.h"
#include "words.h"

namespace simulator {
namespace {

constexpr uint64_t most_steps_between_watches = 1 << 26;
constexpr uint64_t share_watched = 128;  // one step in so many
constexpr int most_comparisons = 4;
constexpr int most_idle_rounds = 1000;  // of a block, in loops that loops.h says cannot end

constexpr const char* cure_for_circle =
    "its variables have come back to the same values, so its condition will never be false. An "
    "unsigned is never below 0. A float has only 7 digits, so allow a tolerance that it can reach, "
    "or count the rounds.";
constexpr const char* cure_for_wait =
    "nothing in the loop changes its condition. Is a step such as ++i missing? If it waits for "
    "another thread, the variable must be volatile, or be read by an atomic.";

// Of all but the watched thread.
struct Fingerprints {
  size_t memory = 0;
  size_t others = 0;
  bool operator==(const Fingerprints&) const = default;
};

// For a while, every step is looked at, to see whether one thread comes back to where it was.
struct Watch {
  uint32_t block = 0;  // its serial, or 0
  const Thread* thread = nullptr;
  Code code = 0;
  // From its second time there, when the watch's own litter has settled.
  size_t state_of_thread = 0;
  uint64_t length = 0;
  uint64_t end = 0;

  // Once it has come back.
  int comparisons = 0;
  Fingerprints state;
  uint64_t barriers_passed = 0;
  bool has_passed_turn = false;
  std::map<Code, uintptr_t> places;  // of its steps, each with its stack pointer
};

Watch& watch() {
  thread_local auto& mine = lasting<Watch>();
  return mine;
}

size_t mixed(size_t hash, size_t more) { return hash * 1000003 + more; }

// All but the running thread and global memory.
size_t fingerprint_of_others(const Block& block) {
  size_t hash = 0;
  for (int i = 0; i < block.thread_count; ++i) {
    const Thread& thread = block.threads[i];
    if (&thread == block.thread || !block.is_paused(thread)) continue;
    hash = mixed(hash, fingerprint(thread.fiber, thread.stack_top) + block.waits[i].value);
  }
  for (const Region* region : all_regions()) {
    if (region->space == Space::shared && region->last_block == block.serial)
      hash = mixed(hash, region->fingerprint());
  }
  return hash;
}

// Of the outermost function in the circle: the first line that begins a loop, or else the first.
Code head_of_loop(const std::map<Code, uintptr_t>& places) {
  auto rank = [](const auto& place) {
    const Source& source = source_of(place.first);
    const std::string line = quote_line(source.file, source.line);
    const bool is_head = std::ranges::any_of(std::array{"for (", "for(", "while"}, [&](auto word) {
      return line.find(word) != std::string::npos;
    });
    return std::tuple(~place.second, !is_head, source.line);
  };
  return std::ranges::min_element(places, {}, rank)->first;
}

// Notes that this block does, and returns whether all do that are under way.
bool all_blocks_circle(Block& block) {
  Launch& launch = *block.launch;
  auto& blocks = launch.circling[launch.ended_blocks];
  blocks.insert(block.number);
  return blocks.size() == blocks_under_way();
}

// The watched thread is as it was. Returns whether to go on watching.
[[gnu::noinline, gnu::cold]] bool compare_block(Block& block, Watch& watched) {
  if (block.heard == Heard::clock || ++watched.comparisons > most_comparisons) return false;
  take_turn(block);
  if (block.launch->stopped) abandon_block(block);
  const Fingerprints state{fingerprint_of_global_memory(), fingerprint_of_others(block)};
  watched.end = block.steps() + watched.length;
  const uint64_t barriers_before = std::exchange(watched.barriers_passed, block.barriers_passed);
  if (std::exchange(watched.state, state) != state) return true;
  // It may be waiting for a thread that has not run. That is for waiting.h to find out.
  if (block.heard != Heard::nothing && block.barriers_passed == barriers_before) return false;
  if (block.heard == Heard::grid) {
    if (!std::exchange(watched.has_passed_turn, true)) {
      pass_turn(block);
      watched.state.memory = fingerprint_of_global_memory();
      return true;
    }
    if (!all_blocks_circle(block)) return false;
  }
  stop_kernel(head_of_loop(watched.places), "loops forever",
              block.has_idled ? cure_for_wait : cure_for_circle, cudaErrorLaunchTimeout);
}

// `registers` is where they lie on the stack. Returns whether to go on watching.
[[gnu::noinline]] bool watch_step(Block& block, Code code, const void* registers) {
  Watch& watched = watch();
  const auto stack = reinterpret_cast<uintptr_t>(registers);
  if (watched.block != block.serial) {
    const uint64_t length = std::min(block.steps(), most_steps_between_watches) / share_watched;
    watched = {.block = block.serial,
               .thread = block.thread,
               .code = code,
               .length = length,
               .end = block.steps() + length};
    block.heard = Heard::nothing;
    block.has_idled = false;
    return true;
  }
  if (block.steps() > watched.end) return false;
  if (block.thread != watched.thread) return true;
  if (watched.comparisons > 0) watched.places[code] = stack;
  if (code != watched.code) return true;
  const size_t state = fingerprint(registers, block.thread->stack_top);
  if (state == watched.state_of_thread) return compare_block(block, watched);
  if (watched.state_of_thread == 0) watched.state_of_thread = state;
  const uint64_t cost = (block.thread->stack_top - stack) / 1024;  // a large stack takes long
  watched.end -= std::min(cost, watched.end);
  return true;
}

[[gnu::noinline]] void look(Block& block, Code code) {
  if (block.launch->stopped) abandon_block(block);
  if (double(block.steps()) >= settings().most_steps) {
    stop_kernel(code, text("seems to loop forever: its block has taken ", block.steps(), " steps"),
                "check that the loop's condition can become false. If it can, give each block less "
                "to do.",
                cudaErrorLaunchTimeout);
  }
  if (watch_step(block, code, __builtin_dwarf_cfa())) {
    block.next_look = 0;
    return;
  }
  watch().block = 0;
  block.next_look = block.steps() + std::min(block.steps(), most_steps_between_watches);
}

void count_idle_round(Code code, const char* cure) {
  if (observed == nullptr || ++observed->idle_rounds < most_idle_rounds) return;
  stop_kernel(code, "loops forever", cure, cudaErrorLaunchTimeout);
}

}  // namespace

// Its only job is to put the thread's registers on the stack, with no litter between them.
[[gnu::noipa]] void look_at_long_block(Block& block, Code code) {
  __builtin_unwind_init();
  look(block, code);
  asm("");  // the frame must outlast the call
}

void note_idle_round(bool goes_on, bool is_sure) noexcept {
  if (!goes_on || observed == nullptr) return;
  observed->has_idled = true;
  if (!is_sure) return;
  count_idle_round(SIMULATOR_CALLER,
                   "nothing in the loop changes its condition. Is a step such as ++i missing?");
}

void note_step(uint64_t before, uint64_t after) noexcept {
  if (before != after) return;
  count_idle_round(SIMULATOR_CALLER,
                   "its step leaves the counter as it was: the stride is 0, or too small for a "
                   "float. The stride of a whole grid is gridDim.x * blockDim.x. A counter that is "
                   "doubled must start at 1, and one that is halved must stop before 0.");
}

void note_step_up(uint64_t before, uint64_t after) noexcept {
  if (int64_t(after) > int64_t(before)) return;
  count_idle_round(SIMULATOR_CALLER,
                   "its counter wraps round before it comes to the limit. Make it an int.");
}

}  // namespace simulator

#include "absent_lanes.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <optional>
#include <set>

#include "grid.h"
#include "words.h"

namespace simulator {
namespace {

constexpr int64_t poison_value = 0x0101010101010101 * poison_byte;

// As an integer or a float of any size: nothing, a large one, and a large one below zero.
constexpr int64_t kinds_of_garbage[] = {0, poison_value, int64_t(0xfefefefefefefefe)};

constexpr int most_blocks_tried = 32;  // of one kernel
constexpr itimerval patience = {.it_value = {.tv_sec = 2}};
constexpr Code every_shuffle = 0;

// What a copy of the process is trying. Other shuffles give it zero.
struct Experiment {
  Code shuffle;
  int64_t garbage;
  int pipe;

  int64_t garbage_at(Code code) const {
    return shuffle == every_shuffle || shuffle == code ? garbage : 0;
  }
};
constinit std::optional<Experiment> experiment;

struct OfKernel {
  std::set<std::pair<Code, unsigned>> harmless;  // shuffles, with the lanes that came
  int blocks_tried = 0;
  uint32_t latest_block = 0;
  bool latest_uses_garbage = false;
  Code reported = 0;
};

// Nothing if the copy could not be made, or took too long. In the copy, this returns at once.
std::optional<size_t> outcome_with(Block& block, Code shuffle, int64_t garbage) {
  int ends[2];
  if (pipe(ends) != 0) return {};
  const pid_t copy = fork();
  if (copy == 0) {
    experiment = {shuffle, garbage, ends[1]};
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    block.mode = Mode::unchecked;
    block.announces_steps = false;
    observed = nullptr;
    steps_to_pass = INT64_MAX;
    return {};
  }
  close(ends[1]);
  size_t outcome = 0;
  const bool has_ended = TEMP_FAILURE_RETRY(read(ends[0], &outcome, sizeof outcome)) > 0;
  close(ends[0]);
  if (copy > 0) waitpid(copy, nullptr, 0);
  return has_ended ? std::optional(outcome) : std::nullopt;
}

// A copy would write for real to memory that the program shares with other processes.
bool has_registered_memory() {
  return std::ranges::any_of(all_regions(), [](const Region* region) {
    return region->is_variable && region->space == Space::pinned;
  });
}

bool garbage_matters(Block& block, Code shuffle, OfKernel& kernel) {
  if (has_registered_memory()) return false;
  std::set<size_t> outcomes;
  for (const int64_t garbage : kinds_of_garbage) {
    const std::optional<size_t> outcome = outcome_with(block, shuffle, garbage);
    if (experiment) return false;
    if (!outcome) {
      kernel.blocks_tried = most_blocks_tried;
      return false;
    }
    outcomes.insert(*outcome);
    if (outcomes.size() > 1) return true;
  }
  return false;
}

// One try settles all shuffles of a block, unless it has to be found out which of them matters.
bool is_used(Block& block, Code shuffle, OfKernel& kernel) {
  if (kernel.latest_block != block.serial) {
    if (kernel.blocks_tried++ >= most_blocks_tried) return false;
    kernel.latest_block = block.serial;
    kernel.latest_uses_garbage = garbage_matters(block, every_shuffle, kernel);
  }
  return kernel.latest_uses_garbage && garbage_matters(block, shuffle, kernel);
}

void report_use(const Block& block, int lane) {
  const Thread& thread = block.lanes[lane];
  const Wait& wait = block.waits[thread.number];
  report({"absent lane",
          text(block.name_of(thread), ": shuffles from lane ", wait.source,
               ", which takes no part, and the garbage that this gives is used"),
          {{"", wait.at}},
          "keep all 32 lanes in the shuffle, and give those with no element a neutral value, such "
          "as 0 for a sum. Or use the value only if its lane takes part."});
}

}  // namespace

// After the report the value is zero, so that garbage leads to no second one.
int64_t value_of_absent_lane(Block& block, int lane, unsigned came) {
  const Code shuffle = block.waits[block.lanes[lane].number].at;
  if (experiment) return experiment->garbage_at(shuffle);

  // Only the block whose turn it is changes these, and then no other runs.
  static auto& kernels = lasting<std::map<const char*, OfKernel>>();
  if (const auto known = kernels.find(block.launch->kernel); known != kernels.end()) {
    const OfKernel& kernel = known->second;
    if (was_reported(kernel.reported)) return 0;
    if (kernel.harmless.contains({shuffle, came})) return poison_value;
    if (kernel.blocks_tried > most_blocks_tried) return poison_value;
  }
  if (!block.is_checked()) return poison_value;
  if (!block.has_turn) {
    take_turn(block);
    return value_of_absent_lane(block, lane, came);
  }

  OfKernel& kernel = kernels[block.launch->kernel];
  if (is_used(block, shuffle, kernel)) {
    report_use(block, lane);
    kernel = {.reported = shuffle};
    return 0;
  }
  if (experiment) return experiment->garbage_at(shuffle);
  if (!kernel.latest_uses_garbage) kernel.harmless.insert({shuffle, came});
  return poison_value;
}

void end_if_experiment(const Block& block) {
  if (!experiment) return;
  const size_t outcome =
      block.stopped ? 0 : fingerprint_of_global_memory() + block.printed.fingerprint();
  _exit(write(experiment->pipe, &outcome, sizeof outcome) < 0);
}

}  // namespace simulator

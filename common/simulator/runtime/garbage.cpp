#include "garbage.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <set>

#include "grid.h"

namespace simulator {
namespace {

// Nothing, and a number that a loop soon counts to. Then, as an integer or a float of any size, a
// large one, and a large one below zero.
constexpr int64_t kinds_of_garbage[] = {0, 3, 0x7f7f7f7f7f7f7f7f, int64_t(0xfefefefefefefefe)};

constexpr int most_blocks_tried = 32;  // of one kernel
constexpr itimerval patience = {.it_value = {.tv_sec = 2}};
constexpr Code every_source = 0;

// What a copy of the process is trying. Other sources give it zero.
struct Experiment {
  Code source;
  int64_t garbage;
  int pipe;
};
constinit std::optional<Experiment> experiment;

struct OfKernel {
  std::set<std::pair<Code, unsigned>> harmless;  // sources, with their threads
  int blocks_tried = 0;
  bool can_be_tried = true;

  uint32_t latest_block = 0;
  std::map<Code, Fate> in_latest_block;
};

// Nothing if the copy could not be made, or took too long. In the copy, this returns at once.
std::optional<size_t> outcome_with(Block& block, Code source, int64_t garbage) {
  int ends[2];
  if (pipe(ends) != 0) return {};
  const pid_t copy = fork();
  if (copy == 0) {
    experiment = {source, garbage, ends[1]};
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

Fate try_garbage(Block& block, Code source) {
  if (has_registered_memory()) return Fate::unknown;
  std::set<size_t> outcomes;
  for (const int64_t garbage : kinds_of_garbage) {
    const std::optional<size_t> outcome = outcome_with(block, source, garbage);
    if (!outcome) return Fate::unknown;
    outcomes.insert(*outcome);
    if (outcomes.size() > 1) return Fate::used;
  }
  return Fate::dropped;
}

// One try settles all sources of a block, unless it has to be found out which of them matters.
Fate fate_in_block(Block& block, Code source, OfKernel& kernel) {
  if (std::exchange(kernel.latest_block, block.serial) != block.serial) {
    ++kernel.blocks_tried;
    kernel.in_latest_block = {{every_source, try_garbage(block, every_source)}};
  }
  std::map<Code, Fate>& fates = kernel.in_latest_block;
  if (fates[every_source] != Fate::used) return fates[every_source];
  if (!fates.contains(source)) fates[source] = try_garbage(block, source);
  return fates[source];
}

}  // namespace

Fate fate_of_garbage(Block& block, Code source, unsigned threads) {
  // Only the block whose turn it is changes these, and then no other runs.
  static auto& kernels = lasting<std::map<const char*, OfKernel>>();
  if (const auto known = kernels.find(block.launch->kernel); known != kernels.end()) {
    const OfKernel& kernel = known->second;
    if (kernel.harmless.contains({source, threads})) return Fate::dropped;
    if (!kernel.can_be_tried) return Fate::unknown;
    if (kernel.blocks_tried > most_blocks_tried) return Fate::dropped;
  }
  if (!block.has_turn) {
    take_turn(block);
    return fate_of_garbage(block, source, threads);
  }

  OfKernel& kernel = kernels[block.launch->kernel];
  const Fate fate = fate_in_block(block, source, kernel);
  if (fate == Fate::dropped) kernel.harmless.insert({source, threads});
  if (fate == Fate::unknown) kernel.can_be_tried = false;
  if (fate == Fate::used) kernel = {};  // another row of a lab may use it too
  return fate;
}

std::optional<int64_t> garbage_to_try(Code source) {
  if (!experiment) return {};
  const bool is_tried = experiment->source == every_source || experiment->source == source;
  return is_tried ? experiment->garbage : 0;
}

void end_if_experiment(const Block& block) {
  if (!experiment) return;
  const size_t outcome =
      block.stopped ? 0 : fingerprint_of_global_memory() + block.printed.fingerprint();
  _exit(write(experiment->pipe, &outcome, sizeof outcome) < 0);
}

}  // namespace simulator

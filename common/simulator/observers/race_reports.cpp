#include "race_reports.h"

#include <algorithm>
#include <map>
#include <utility>

#include "../runtime/words.h"
#include "races.h"

namespace simulator::races {
namespace {

struct Findings {
  std::mutex lock;
  std::vector<Race> races;
  std::set<Code> looks;
  std::map<std::string, Code> in_chain;  // lines, each with where its chain was reported
};

Findings& findings() {
  static auto& all = lasting<Findings>();
  return all;
}

bool is_volatile(Use use) { return use >= Use::volatile_read && use != Use::atomic; }
bool is_update(Use use) { return use == Use::update || use == Use::volatile_update; }

bool is_harmless_look(const Race& race) {
  auto looks_at = [](const Record& a, const Record& b) {
    return b.use == Use::atomic && findings().looks.contains(a.code);
  };
  return looks_at(race.earlier, race.later) || looks_at(race.later, race.earlier);
}

// Lanes of one warp pass values through shared memory, as if they ran in step.
bool is_between_lanes(const Race& race, const std::set<Code>& contested) {
  const Record& a = race.earlier;
  const Record& b = race.later;
  const bool one_warp = a.block == b.block && a.thread / warpSize == b.thread / warpSize;
  const bool lost_update = contested.contains(a.code) || contested.contains(b.code);
  return race.region->space == Space::shared && one_warp && !lost_update;
}

// In an unrolled tail each line races with the others, and all that is one mistake. Returns whether
// this race shares a line with a chain that has been reported, and adds it to its chain.
bool continues_chain(const Race& race) {
  const std::array lines = {source_of(race.earlier.code).place(),
                            source_of(race.later.code).place()};
  auto& in_chain = findings().in_chain;
  const auto known = std::ranges::find_if(
      lines, [&](const std::string& line) { return was_reported(in_chain[line]); });
  const Code head = known != lines.end() ? in_chain[*known] : race.later.code;
  for (const std::string& line : lines) in_chain[line] = head;
  return known != lines.end();
}

// `contested` are the stores with which several threads update one address.
const char* cure_for(const Race& race, const std::set<Code>& contested, bool cooperative) {
  const Record& a = race.earlier;
  const Record& b = race.later;
  const bool one_block = a.block == b.block;
  const bool one_warp = one_block && a.thread / warpSize == b.thread / warpSize;
  const bool any_atomic = a.use == Use::atomic || b.use == Use::atomic;
  const bool lost_update = contested.contains(a.code) || contested.contains(b.code);
  if (source_of(a.code).in_curand && source_of(b.code).in_curand) {
    return "each draw changes the random state, so give each thread its own. Seed them all alike, "
           "with the thread's number in the grid as the sequence.";
  }
  if (lost_update && !race.listened) {
    return "each thread reads the old value and then stores a new one, so some updates are lost. "
           "Use an atomic, such as atomicAdd or atomicMax, or combine the values in a tree.";
  }
  if (lost_update) {
    return "each thread reads the old value and then stores a new one. Use an atomic. If a lock is "
           "meant to protect this, a fence is missing: call __threadfence() before the lock is let "
           "go.";
  }
  if (one_warp && is_volatile(a.use) && is_volatile(b.use)) {
    return "volatile does not order threads. Older books leave out the barriers in the last warp, "
           "because its lanes once ran in step, but since Volta they need not. Put __syncwarp() "
           "between each read and write, or use __shfl_down_sync.";
  }
  if (!one_block && cooperative)
    return "Is a barrier missing? Put grid.sync() between the two, where every thread reaches it.";
  if (!one_block && race.listened && !any_atomic) {
    return "if a flag, a counter or a lock is meant to order these, a fence is missing: call "
           "__threadfence() between the first access and the atomic that announces it. Otherwise "
           "use a second buffer, or another launch.";
  }
  if (!one_block && any_atomic) {
    return "an atomic is safe only against other atomics, and blocks run in no order. Set the "
           "first value before this launch, and read the result after it.";
  }
  if (!is_read(a.use) && !is_read(b.use) && !any_atomic) {
    return one_block ? "the two store different values. Give each thread its own element, or use "
                       "an atomic, or put a barrier, __syncthreads(), between the two."
                     : "the two store different values, and blocks run in no order. Give each "
                       "thread its own element, or use an atomic.";
  }
  if (!one_block)
    return "blocks run in no order, and cannot wait for one another. Write to a second buffer, or "
           "do the later step in another launch.";
  if (source_of(a.code).place() == source_of(b.code).place()) {
    return "Is a barrier missing? Each round of a loop needs a __syncthreads(). If threads read "
           "what others replace in the same round, read into a variable, call __syncthreads(), and "
           "then write.";
  }
  if (race.region->space == Space::global) {
    return "Is a barrier missing? Put __syncthreads() between the two, where every thread reaches "
           "it. That orders one block only: if other blocks use the value too, use another launch.";
  }
  return "Is a barrier missing? Put __syncthreads() between the two, where every thread reaches "
         "it. Within one warp, __syncwarp() is enough.";
}

}  // namespace

void keep_race(const Race& race) {
  const std::lock_guard guard(findings().lock);
  findings().races.push_back(race);
}

void forget_races_in_dynamic_shared() {
  std::erase_if(findings().races, [](const Race& race) { return race.region->name == "extern"; });
}

void note_look_before_atomic(Code code) {
  thread_local Code latest = 0;
  if (std::exchange(latest, code) == code) return;
  const std::lock_guard guard(findings().lock);
  findings().looks.insert(code);
}

Message message_of(const Record& record, const Operation& operation, bool name_the_kernel) {
  const char* verb = record.use == Use::atomic ? " uses an atomic on it"
                     : is_read(record.use)     ? " reads it"
                                               : " writes it";
  return {text(name_the_kernel ? operation.name + ", " : "", "block ",
               index_text(record.block - operation.first_block, operation.grid), ", thread ",
               index_text(record.thread, operation.block), verb),
          record.code};
}

std::set<Code> report_races(const Launch& launch) {
  std::vector<Race> races = std::exchange(findings().races, {});
  std::erase_if(races, is_harmless_look);
  std::ranges::stable_sort(races, {}, [](const Race& race) {
    return std::pair(race.earlier.block == race.later.block, race.turn);
  });
  std::set<Code> contested, racing;
  for (const Race& race : races) {
    if (race.earlier.code == race.later.code && is_update(race.later.use))
      contested.insert(race.later.code);
  }
  for (const Race& race : races) {
    const Operation* other = launch.unordered.with_block(race.earlier.block);
    const Operation& mine = launch.operation;
    racing.insert({race.earlier.code, race.later.code});
    const bool between_lanes = is_between_lanes(race, contested);
    if (between_lanes && continues_chain(race)) continue;
    const bool is_tail =
        between_lanes && is_volatile(race.earlier.use) && is_volatile(race.later.use);
    report({is_tail ? warp_tail : "race",
            text(mine.name, ": data race on ", race.region->title(), ", at offset ", race.offset),
            {message_of(race.earlier, other ? *other : mine, other),
             message_of(race.later, mine, other)},
            other ? stream_cure : cure_for(race, contested, launch.shape.cooperative)});
  }
  return racing;
}

}  // namespace simulator::races

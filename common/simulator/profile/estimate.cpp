// A launch takes as long as the part of the card that it asks most of, and a little longer.
#include "estimate.h"

#include <cmath>
#include <span>

#include "../runtime/device.h"

namespace simulator {
namespace {

constexpr double partial_sector = 4.3;  // what it adds, in whole sectors through the cache

// In cycles.
constexpr double instruction_wait = 1.9;
constexpr double double_wait = 2.8;
constexpr double far_load_wait = 610;
constexpr double near_load_wait = 4.5;
constexpr double barrier_wait = 49;
constexpr double split_wait = 100;
constexpr double block_start = 167;  // on one multiprocessor
constexpr double atomic_turn = 1.5;  // at one sector

constexpr double printed_line_ms = 0.0024;

// What adds up over the blocks.
constexpr std::array sums = {
    &Work::memory_sectors,    &Work::cache_sectors, &Work::partial_sectors,
    &Work::cache_lines,       &Work::bank_passes,   &Work::shared_collisions,
    &Work::global_collisions, &Work::printed_lines, &Work::threads_at_work};

double cycles_of(const Path& path) {
  return path.instructions * instruction_wait + path.in_double * double_wait +
         path.far_loads * far_load_wait + path.near_loads * near_load_wait +
         path.barriers * barrier_wait + path.splits * split_wait;
}

}  // namespace

Work& Work::operator+=(const Work& other) {
  all_warps += other.all_warps;
  all_blocks += other.all_blocks;
  longest.stretch_to(other.longest);
  for (auto field : sums) this->*field += other.*field;
  busiest_thread = std::max(busiest_thread, other.busiest_thread);
  shared_bytes = std::max(shared_bytes, other.shared_bytes);
  return *this;
}

void Work::scale(double factor) {
  for (Path* path : {&all_warps, &all_blocks})
    path->combine(*path, [&](double amount, double /*same*/) { return amount * factor; });
  for (auto field : sums) this->*field = uint64_t(double(this->*field) * factor);
  hottest_atomic = uint64_t(double(hottest_atomic) * factor);
}

void estimate(const Work& work, LaunchProfile& launch) {
  const double blocks = double(launch.grid[0]) * launch.grid[1] * launch.grid[2];
  const int threads = int(launch.block[0] * launch.block[1] * launch.block[2]);
  launch.shared_bytes = work.shared_bytes;
  launch.threads_at_work = work.threads_at_work;
  launch.busiest_thread = work.busiest_thread;
  launch.estimated_ms = for_each_card([&](size_t number) {
    const cudaDeviceProp card = properties_of(number);
    const Rates& rate = rates[number];
    const double at_once = card.multiProcessorCount *
                           std::max(1, blocks_per_multiprocessor(card, threads, work.shared_bytes));
    launch.fill[number] = std::min(blocks, at_once) * threads /
                          (card.multiProcessorCount * card.maxThreadsPerMultiProcessor);

    const double cycle_ms = 1.0 / card.clockRate;
    const double busy_ms =
        cycle_ms / std::min<double>(blocks, card.multiProcessorCount);  // of a cycle's work
    const std::pair<double, const char*> limits[] = {
        {32e-6 * work.memory_sectors / rate.memory_gb_s, "the memory's bandwidth"},
        {32e-6 * (work.cache_sectors + partial_sector * work.partial_sectors) / rate.cache_gb_s,
         "sectors through the cache"},
        {busy_ms * (work.cache_lines + work.bank_passes + work.shared_collisions),
         "load and store requests"},
        {busy_ms * work.all_warps.instructions / rate.instructions, "instructions"},
        {busy_ms * work.all_warps.in_double / rate.in_double, "arithmetic in double"},
        {busy_ms * blocks * block_start, "starting blocks"},
        {cycle_ms * work.hottest_atomic * atomic_turn, "atomics on one address"},
        {cycle_ms * std::max(cycles_of(work.longest), cycles_of(work.all_blocks) / at_once),
         "waiting, with too few threads to hide it"},
        {printed_line_ms * work.printed_lines, "printf"},
        {launch_ms, "the launch itself"}};
    double cubes = 0;
    for (auto [ms, name] : std::span(limits).first(std::size(limits) - 1)) cubes += ms * ms * ms;
    if (number == chosen_card())
      launch.limit = std::ranges::max(limits, {}, &std::pair<double, const char*>::first).second;
    return launch_ms + std::cbrt(cubes);
  });
}

}  // namespace simulator

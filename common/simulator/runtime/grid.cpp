// Runs a launch's blocks on the host's cores.
#include "grid.h"

#include <sched.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <numeric>
#include <thread>
#include <utility>

#include "code_addresses.h"
#include "controls.h"
#include "crashes.h"
#include "debugger.h"
#include "device.h"
#include "events.h"
#include "garbage.h"
#include "images.h"
#include "kernels.h"
#include "progress.h"
#include "sampling.h"
#include "tap.h"
#include "whereabouts.h"
#include "words.h"
#include "zeroed.h"

namespace simulator {
namespace {

// A thread of the host, with the block that it runs. The first is whoever calls the launch.
struct Worker : Block {
  std::condition_variable wake;
  bool called = false;
};

struct Grid {
  std::mutex lock;
  std::condition_variable ended;
  std::deque<Worker> helpers;
  std::vector<Worker*> idle;

  Launch* launch = nullptr;
  const Sampler* sampler = nullptr;
  std::vector<Block*> used;
  std::vector<bool> begun;  // by number, once the order has fallen back to ascending
  uint64_t turns = 0;
  uint64_t end_of_wave = 0;
  uint64_t lowest = 0;  // no block below this has yet to begin
  size_t most_at_once = 0;
  size_t at_work = 0;   // workers that are in this launch
  size_t unparked = 0;  // those of them that are running
  bool in_turn = false;
  std::map<uint64_t, Worker*> for_first_turn;  // by turn, and by number after the fall back
  std::deque<Worker*> for_another_turn;
};

Grid& grid() {
  static auto& all = lasting<Grid>();
  return all;
}

size_t cores() {
  static const size_t count = [] {
    const char* setting = std::getenv("OMP_NUM_THREADS");
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return std::clamp<long>(setting ? std::strtol(setting, nullptr, 10) : CPU_SETSIZE, 1,
                            CPU_COUNT(&allowed));
  }();
  return built_for_debugging() ? 1 : count;
}

void set_up_worker() {
  thread_locals = find_thread_locals();
  catch_crashes();
}

// ---- All of these are called with the lock held ----

bool blocks_are_left(const Grid& g) { return g.turns < g.end_of_wave && !g.launch->stopped; }

void call(Grid& g, Worker& worker) {
  ++g.unparked;
  worker.called = true;
  worker.wake.notify_one();
}

void serve(Worker& worker);

// Returns false if the machine will not give another thread.
bool hire(Grid& g) {
  if (g.idle.empty()) {
    Worker& fresh = g.helpers.emplace_back();
    try {
      std::thread(serve, std::ref(fresh)).detach();
    } catch (const std::system_error&) {
      if (g.launch->shape.cooperative) exit_for_lack_of_memory();  // it needs them all
      g.helpers.pop_back();
      return false;
    }
    g.idle.push_back(&fresh);
  }
  ++g.at_work;
  call(g, *g.idle.back());
  g.idle.pop_back();
  return true;
}

uint64_t lowest_new_block(Grid& g) {
  while (g.begun[g.lowest]) ++g.lowest;
  return g.lowest;
}

// A block that another core began early must not go on sooner than one core would have begun it.
bool next_has_begun(Grid& g) {
  if (g.for_first_turn.empty()) return false;
  if (g.begun.empty() || !blocks_are_left(g)) return true;
  return g.for_first_turn.begin()->first < lowest_new_block(g);
}

// When nobody runs: the next block, if the card has room for it, or else one that waits.
void hand_over(Grid& g) {
  if (--g.unparked > 0) return;
  const bool has_room = g.for_another_turn.size() < g.most_at_once;
  if (has_room && next_has_begun(g))
    return call(g, *g.for_first_turn.extract(g.for_first_turn.begin()).mapped());
  if (g.for_another_turn.empty() || (has_room && blocks_are_left(g) && hire(g))) return;
  call(g, *g.for_another_turn.front());
  g.for_another_turn.pop_front();
}

void wait_for_call(Worker& worker, std::unique_lock<std::mutex>& lock) {
  worker.wake.wait(lock, [&] { return worker.called; });
  worker.called = false;
}

uint64_t next_number(Grid& g) {
  if (g.begun.empty()) return whose_turn(g.turns, g.launch->operation.blocks);
  g.begun[lowest_new_block(g)] = true;
  return g.lowest;
}

void work(Worker& worker, std::unique_lock<std::mutex>& lock) {
  Grid& g = grid();
  if (std::ranges::find(g.used, &worker) == g.used.end()) g.used.push_back(&worker);
  while (blocks_are_left(g) && (!g.in_turn || (g.unparked == 1 && !next_has_begun(g)))) {
    worker.launch = g.launch;
    worker.has_turn = g.in_turn;
    if (g.in_turn) g.launch->idle_polls = 0;
    worker.number = next_number(g);
    worker.turn = g.turns++;
    worker.mode = g.sampler->mode_of(worker.number);
    lock.unlock();
    worker.run();
    lock.lock();
    g.launch->ended_blocks.store(g.launch->ended_blocks + 1, std::memory_order_relaxed);
    if (!worker.is_checked()) continue;
    ++g.launch->checked_blocks;
    g.launch->checked_steps += worker.steps_in_all + cost_of_accesses + worker.thread_count;
  }
  --g.at_work;
  hand_over(g);
  if (g.at_work == 0) g.ended.notify_one();
}

void serve(Worker& worker) {
  set_up_worker();
  start_ticking();
  for (std::unique_lock lock(grid().lock);; grid().idle.push_back(&worker)) {
    wait_for_call(worker, lock);
    work(worker, lock);
  }
}

void run_wave(Worker& mine, std::unique_lock<std::mutex>& lock) {
  Grid& g = grid();
  g.at_work = g.unparked = 1;
  // Waking a core takes as long as some hundred threads do.
  const size_t blocks = g.end_of_wave - g.turns;
  const size_t threads = blocks * volume(g.launch->shape.block);
  const size_t wanted = std::min({cores(), blocks, threads / 512 + 1});
  g.in_turn = wanted == 1;
  while (g.at_work < wanted && hire(g)) {
  }
  work(mine, lock);
  g.ended.wait(lock, [&] { return g.at_work == 0; });
}

void run_blocks(Launch& launch, const void* kernel, Sampler& sampler) {
  thread_local auto& mine = lasting<Worker>();
  if (mine.thread_count == 0) set_up_worker();
  Grid& g = grid();
  std::unique_lock lock(g.lock);
  g.launch = &launch;
  g.sampler = &sampler;
  g.used.clear();
  g.begun.clear();
  g.turns = g.lowest = 0;
  g.most_at_once = resident_blocks(kernel, launch.shape);
  start_ticking();
  while (g.turns < launch.operation.blocks && !launch.stopped) {
    g.end_of_wave = sampler.plan_wave(g.turns);
    run_wave(mine, lock);
  }
  stop_ticking();
}

}  // namespace

// Scattered, neither the first nor the last is in its place, and neighbours are far apart.
size_t whose_turn(size_t turn, size_t count) {
  if (!settings().scattered) return turn;
  constexpr uint8_t few[][6] = {{0},          {1, 0},          {2, 1, 0},
                                {2, 0, 3, 1}, {2, 0, 4, 1, 3}, {3, 5, 0, 2, 4, 1}};
  if (count <= std::size(few)) return few[count - 1][turn];
  thread_local size_t known = 0, step = 0;
  if (std::exchange(known, count) != count) {
    for (step = count * 618 / 1000; std::gcd(step, count) != 1;) ++step;
  }
  return (turn * step + count / 3) % count;
}

[[gnu::noinline]] void wait_for_turn(Block& block) {
  Grid& g = grid();
  std::unique_lock lock(g.lock);
  g.in_turn = true;
  g.for_first_turn[block.turn] = static_cast<Worker*>(&block);
  hand_over(g);
  wait_for_call(static_cast<Worker&>(block), lock);
  block.has_turn = true;
}

// A GPU starts blocks in about ascending order, and some right programs count on it.
void pass_turn(Block& block) {
  end_if_experiment(block);
  take_turn(block);
  Grid& g = grid();
  std::unique_lock lock(g.lock);
  if (g.begun.empty()) {
    g.end_of_wave = g.launch->operation.blocks;  // it may be waiting for any of them
    g.begun.resize(g.launch->operation.blocks);
    for (uint64_t turn = 0; turn < g.turns; ++turn)
      g.begun[whose_turn(turn, g.begun.size())] = true;
    for (const auto& [turn, worker] : std::exchange(g.for_first_turn, {}))
      g.for_first_turn[worker->number] = worker;
  }
  g.for_another_turn.push_back(static_cast<Worker*>(&block));
  hand_over(g);
  wait_for_call(static_cast<Worker&>(block), lock);
}

uint64_t blocks_under_way() { return grid().turns - grid().launch->ended_blocks; }

void run_grid(const void* kernel, const Shape& shape, void (*body)(const void*),
              const void* closure) {
  launch_grid(kernel, shape, body, closure, SIMULATOR_CALLER, reinterpret_cast<uintptr_t>(body));
}

cudaError_t launch_grid(const void* kernel, const Shape& shape, void (*body)(const void*),
                        const void* closure, Code caller, uintptr_t site) {
  if (running != nullptr) {
    stop_kernel(caller, "launches a kernel, and the simulator does not have dynamic parallelism",
                "", cudaErrorNotSupported);
  }
  const auto guard = lock_device();
  finish_host_access();
  if (const cudaError_t error = refuse_bad_shape(shape, caller)) return error;
  if (shape.cooperative && volume(shape.grid) > resident_blocks(kernel, shape)) {
    return refuse(cudaErrorCooperativeLaunchTooLarge, caller,
                  text("the kernel is not launched: its ", volume(shape.grid),
                       " blocks must all run at once, and the card has room for ",
                       resident_blocks(kernel, shape)));
  }
  if (tap != nullptr && !tap->may_launch(site)) return cudaSuccess;

  Unordered unordered;
  Operation& operation = enqueue(shape.stream,
                                 {.code = caller,
                                  .blocks = uint32_t(volume(shape.grid)),
                                  .grid = shape.grid,
                                  .block = shape.block},
                                 unordered);
  Launch launch{operation,         shape,           std::move(unordered), body, closure,
                wants_estimates(), is_in_debugger()};
  Sampler sampler(launch, kernel);
  begin_progress(launch);
  put_off_interrupt();
  run_blocks(launch, kernel, sampler);
  end_progress();
  obey_interrupt(launch);
  if (launch.in_debugger) restore_breakpoints();  // the stepped thread may never have gone on
  operation.name = std::string("kernel ") + launch.kernel.load();
  ++activity.launches;
  Printed::end_launch(grid().used);
  if (built_for_debugging() || launch.stopped) flush_printing();
  events::launch_ended(launch);
  sampler.end_launch();

  cudaError_t error = sticky_error();
  if (launch.stopped && launch.stop_reason.messages.empty()) {
    error = refuse(launch.error, caller, launch.stop_reason.headline);
  } else if (launch.stopped) {
    report(launch.stop_reason);
    set_kernel_error(launch.error);
    if (!settings().keep_faults) announce_all_as_written();
  }
  mute_rest_of_launch(false);
  throw_if_faulty();
  return error;
}

}  // namespace simulator

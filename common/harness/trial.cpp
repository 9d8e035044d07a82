#include "trial.h"

#include <algorithm>

#include "machine.h"
#include "simulator/profile/estimate.h"
#include "simulator/simulator.h"

namespace lab {
namespace {

std::map<std::string, std::function<double()>> reported;

// Short runs are noisy and cheap, so they get more samples.
int samples_for(double ms) {
  if (ms < 0.2) return 51;
  if (ms < 10) return 21;
  return ms < 1000 ? 10 : 3;
}

}  // namespace

void report(const std::string& name, std::function<double()> measure) {
  reported[name] = std::move(measure);
}

Trial::Trial(const Row& row, Method method, Result& result, Elsewhere* elsewhere)
    : row_(row), method_(method), result_(result), elsewhere_(elsewhere) {
  if constexpr (simulated) {
    // A check is most telling on a small card, and a count must be that of the real one. These
    // settings have no budget, so every block is checked.
    simulator::settings() = {.small_card = !method.timed && !method.counted,
                             .keep_faults = true,
                             .most_steps = 5e8,
                             .allow_warp_tails = method.allow_warp_tails};
    simulator::take_faults();
  }
}

Trial::~Trial() {
  reported.clear();
  free_scratch();
}

const std::byte* Trial::add_input(const std::string& name, const void* values, size_t bytes) {
  inputs_.push_back({Buffer(name, bytes, on_device()), values});
  inputs_.back().buffer.write(values);
  return inputs_.back().buffer.data();
}

void Trial::run_elsewhere(std::span<const std::byte> task, const std::function<void()>& judge) {
  reset_outputs();
  std::vector<PlacedArray> arrays;
  auto add = [&](const Buffer& buffer, PlacedArray::Role role) {
    arrays.push_back({buffer.name(), role, {buffer.data(), buffer.bytes()}});
  };
  for (const Array& input : inputs_) add(input.buffer, PlacedArray::input);
  for (const Array& output : outputs_) {
    add(output.buffer, output.original ? PlacedArray::input_output : PlacedArray::output);
  }
  elsewhere_->run(task, arrays, before_each_run, judge);
}

void Trial::reset_outputs(bool zeroed) {
  for (Array& output : outputs_) {
    if (output.original == nullptr) {
      output.buffer.fill_with_poison();
    } else if (zeroed) {
      output.buffer.fill(0);
    } else {
      output.buffer.write(output.original);
    }
  }
  poison_scratch();
  before_each_run();
}

TimedRun Trial::run_once(const void* task, bool with_events) {
  if (row_.place == cpu) {
#ifdef LAB_SIMULATOR
    const simulator::WithoutHooks at_full_speed;
#endif
    return {time_on_cpu([&] { row_.call(task); })};
  }

  auto launch = [&] {
    row_.call(task);
    CUDA_CHECK(cudaGetLastError());  // a launch returns nothing: its error waits here
  };
  CUDA_CHECK(cudaDeviceSynchronize());
  if (with_events) return timed_run_on_gpu(launch);
  return {time_on_cpu([&] {
    launch();
    CUDA_CHECK(cudaDeviceSynchronize());
  })};
}

void Trial::verify(const std::function<void()>& judge) {
  for (const Array& output : outputs_) output.buffer.expect_guards_intact();
  expect_scratch_guards_intact();
  for (const Array& input : inputs_) {
    input.buffer.expect_guards_intact();
    input.buffer.expect_unchanged(input.original);
  }
  judge();
}

// The inputs go up, and as much of the outputs comes down as the oracle needed.
double Trial::time_transfers() {
  std::vector<double> samples;
  do {
    samples.push_back(time_on_cpu([&] {
      for (Array& input : inputs_) input.buffer.write(input.original);
      for (Array& output : outputs_) {
        if (output.original != nullptr) output.buffer.write(output.original);
        output.buffer.read(output.bytes_read);
      }
    }));
  } while (samples.size() < (samples[0] < 10 ? 11U : 3U));
  return summarise(samples).ms;
}

#ifdef LAB_SIMULATOR
void Trial::simulate(const void* task, const std::function<void()>& judge) {
  simulator::Profile profile;
  const auto run_and_judge = [&] {
    simulator::settings().profiling = method_.timed || method_.counted;
    reset_outputs();
    CUDA_CHECK(cudaDeviceSynchronize());
    simulator::take_profile("");
    row_.call(task);
    CUDA_CHECK(cudaGetLastError());
    profile = simulator::take_profile(
        text(result_.problem, ' ', result_.row,
             result_.block_size > 0 ? text(" [", result_.block_shape, ']') : "",
             ", n = ", result_.shape));
    CUDA_CHECK(cudaDeviceSynchronize());
    verify(judge);
  };
  simulator::in_every_order(run_and_judge);
  if (!method_.timed && !method_.counted) return;
  // Blocks that wait for earlier ones do far more work in a shuffled order than in a card's.
  if (simulator::activity.used_global_flags) simulator::in_ascending_order(run_and_judge);
  const size_t card = simulator::chosen_card();
  for (double& ms : profile.estimated_ms) ms += simulator::event_ms;  // as a row is timed on a GPU
  result_.estimated_ms = profile.estimated_ms[card];
  result_.profile = std::make_shared<simulator::Profile>(std::move(profile));

  double bytes = 0;
  for (const Array& input : inputs_) bytes += double(input.buffer.bytes());
  for (const Array& output : outputs_)
    bytes += double(output.bytes_read + (output.original ? output.buffer.bytes() : 0));
  const double transfers_ms =
      row_.place == gpu ? simulator::transfer_ms(size_t(bytes), true)[card] + simulator::wait_ms
                        : 0;
  result_.estimated_ms_with_transfers = *result_.estimated_ms + transfers_ms;
}
#else
void Trial::simulate(const void* /*task*/, const std::function<void()>& /*judge*/) {}
#endif

void Trial::run_and_time(const void* task, const std::function<void()>& judge) {
  if (method_.strict) {  // a row that remembers its answer will remember the wrong one
    for (Array& input : inputs_) input.buffer.fill(0);
    reset_outputs(true);
    run_once(task, false);
    for (Array& input : inputs_) input.buffer.write(input.original);
  }

  // The first run is the warm-up: it loads the kernels and fills the scratch pool.
  if (simulated && row_.place != cpu) {
    simulate(task, judge);
  } else {
    reset_outputs();
    run_once(task, false);
    verify(judge);
  }
  for (const auto& [name, measure] : reported) result_.figures[name] = measure();
  if (scratch_bytes() > 0) result_.figures["scratch_bytes"] = static_cast<double>(scratch_bytes());
  if (!method_.timed || (simulated && row_.place != cpu)) return;

  const double transfers_ms = row_.place == gpu ? time_transfers() : 0;
  std::vector<double> samples;
  size_t by_host_clock = 0;
  for (bool last = false; !last;) {
    reset_outputs();
    const TimedRun sample = run_once(task, row_.place == gpu);
    samples.push_back(sample.ms);
    by_host_clock += sample.by_host_clock;
    int wanted = method_.samples > 0 ? method_.samples : samples_for(samples[0]);
    if (method_.brief && method_.samples == 0)
      wanted = int(std::clamp<double>(100 / samples[0], 1, wanted));
    last = std::ssize(samples) == wanted;
    if (last || method_.strict) verify(judge);
  }
  result_.timing = summarise(samples);
  result_.by_host_clock = 2 * by_host_clock >= samples.size();  // fewer cannot be the median
  if (row_.place != cpu) result_.ms_with_transfers = result_.timing->ms + transfers_ms;
}

}  // namespace lab

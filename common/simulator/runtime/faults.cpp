#include "faults.h"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <set>
#include <utility>

#include "controls.h"
#include "crashes.h"
#include "cuda_runtime.h"
#include "events.h"
#include "printing.h"
#include "progress.h"
#include "sampling.h"
#include "words.h"

namespace simulator {
namespace {

constexpr double usual_budget = 3e8;  // steps, which take a few seconds of one core
constexpr size_t most_kept = 3;
constexpr size_t most_printed = 25;

struct Faults {
  std::mutex lock;
  std::set<std::set<std::string>> made;
  std::set<Code> places;
  std::atomic<bool> any = false;
  std::string kept;
  std::string kept_cause;
  std::optional<Fault> allowed;
  bool printed = false;
  std::atomic<bool> muted = false;

  Report last_refusal;
  std::vector<Report> unheeded;  // refusals that no cudaGetLastError has fetched
  bool latest_unheeded = false;
  cudaError_t last_error = cudaSuccess;
  cudaError_t kernel_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
};

struct RestoreSettings {
  Settings before = settings();
  ~RestoreSettings() { settings() = before; }
};

Faults& faults() {
  static auto& all = lasting<Faults>();
  return all;
}

std::string worded(const Report& fault) {
  std::string words = text(source_of(fault.messages.back().code).place(), ": ", fault.headline);
  for (const Message& message : fault.messages) {
    const Source& source = source_of(message.code);
    if (!message.words.empty()) words += text("\n      ", message.words, " at ", source.place());
    const std::string line = quote_line(source.file, source.line);
    if (!line.empty()) words += "\n        | " + line;
  }
  return fault.cure.empty() ? words : words + "\n      Cure: " + fault.cure;
}

// A stopped kernel's cure, if it has one, says more than its kind.
std::string cause_of(const Report& fault) {
  if (fault.kind != "stop") return text(fault.kind, ": ", fault.cure);
  return fault.cure.empty() ? fault.headline.substr(fault.headline.rfind(": ") + 2) : fault.cure;
}

cudaError_t or_sticky(cudaError_t error) {
  return faults().sticky_error != cudaSuccess ? faults().sticky_error : error;
}

// A call that failed is a fault unless the program fetched the error, and then ended well.
void at_exit(int status, void* /*unused*/) {
  Faults& all = faults();
  if (settings().keep_faults) return;
  flush_printing_at_exit();
  for (const Report& refusal : all.unheeded) report(refusal);
  if (status != 0 && !all.last_refusal.messages.empty()) report(all.last_refusal);
  tell_share_checked();
  if (events::program_ended() && !all.printed) return;
  std::cout.flush();
  std::fflush(nullptr);
  _exit(1);
}

double budget_of_steps() {
  const char* setting = std::getenv("SIM_CHECK");
  if (setting == nullptr || *setting == '\0') return usual_budget;
  if (std::strcmp(setting, "all") == 0) return INFINITY;
  char* end = nullptr;
  const double steps = std::strtod(setting, &end);
  if (*end == '\0' && steps >= 0) return steps;
  std::fprintf(stderr, "SIM_CHECK must be all or a number of steps, not '%s'\n", setting);
  _exit(2);
}

// Early, so that at_exit comes after the destructors of the program's own variables.
[[gnu::constructor(101)]] void at_start() {
  static const std::ios_base::Init streams;
  const char* order = std::getenv("SIM_ORDER");
  settings().scattered = order != nullptr && std::string(order) == "scattered";
  chosen_card();
  settings().budget = budget_of_steps();
  if (!events::program_began()) _exit(2);
  on_exit(at_exit, nullptr);
  catch_crashes();
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_device() {
  static auto& device = lasting<std::recursive_mutex>();
  return std::unique_lock(device);
}

void warn_once(Code code, const std::string& words) {
  thread_local Code latest = 0;
  if (std::exchange(latest, code) == code) return;
  static auto& lock = lasting<std::mutex>();
  static auto& places = lasting<std::set<std::string>>();
  const std::lock_guard guard(lock);
  if (!places.insert(source_of(code).place()).second) return;
  hide_progress();
  std::cerr << text(source_of(code).place(), ": warning: ", words, '\n');
}

void mute_rest_of_launch(bool muted) { faults().muted = muted; }

void report(const Report& fault) {
  if (faults().muted) return;
  std::set<std::string> key = {fault.kind};
  for (const Message& message : fault.messages) key.insert(source_of(message.code).place());
  Faults& all = faults();
  const std::lock_guard guard(all.lock);
  if (fault.kind == warp_tail && settings().allow_warp_tails) {
    if (!all.allowed) all.allowed.emplace(worded(fault), cause_of(fault));
    return;
  }
  all.places.insert(fault.messages.back().code);
  all.any = true;
  if (!all.made.insert(key).second) return;
  if (settings().keep_faults) {
    if (all.kept.empty()) all.kept_cause = cause_of(fault);
    if (all.made.size() <= most_kept)
      all.kept += (all.kept.empty() ? "" : "\n    ") + worded(fault);
    return;
  }
  all.printed = true;
  hide_progress();
  std::fflush(stdout);
  std::cerr << worded(fault) << '\n';
  if (all.made.size() < most_printed) return;
  std::cerr << "The simulator stops after " << most_printed << " faults.\n";
  _exit(1);
}

bool was_reported(Code code) {
  if (!faults().any) return false;
  if (faults().muted) return true;
  const std::lock_guard guard(faults().lock);
  return faults().places.contains(code);
}

std::string take_faults() {
  const std::lock_guard guard(faults().lock);
  faults().made.clear();
  faults().places.clear();
  faults().any = false;
  if (faults().last_error == faults().sticky_error) faults().last_error = cudaSuccess;
  faults().kernel_error = faults().sticky_error = cudaSuccess;
  return std::exchange(faults().kept, "");
}

std::optional<Fault> take_warp_tail() {
  const std::lock_guard guard(faults().lock);
  return std::exchange(faults().allowed, {});
}

void throw_if_faulty() {
  if (!faults().kept.empty()) throw Fault(take_faults(), faults().kept_cause);
}

cudaError_t refuse(cudaError_t error, Code caller, const std::string& why) {
  const auto guard = lock_device();
  Faults& all = faults();
  all.last_refusal = {
      "refused", text(why, " (", cudaGetErrorString(error), ')'), {{"", caller}}, ""};
  all.latest_unheeded = error != cudaErrorMemoryAllocation && all.unheeded.size() < 1000;
  if (all.latest_unheeded) all.unheeded.push_back(all.last_refusal);
  return all.last_error = or_sticky(error);
}

cudaError_t refuse_null_result(Code caller) {
  return refuse(cudaErrorInvalidValue, caller,
                "the pointer for this call's result is null. Is an & missing?");
}

cudaError_t refuse_flags(Code caller) {
  return refuse(cudaErrorInvalidValue, caller, "this call has no such flags");
}

std::string explain_last_error() {
  return faults().last_refusal.messages.empty() ? "" : worded(faults().last_refusal);
}

void set_kernel_error(cudaError_t error) { faults().kernel_error = error; }

cudaError_t take_kernel_error() {
  const cudaError_t error = std::exchange(faults().kernel_error, cudaSuccess);
  // A lower code is of a launch that a card would have refused, which does no lasting harm.
  if (error >= cudaErrorIllegalAddress) faults().sticky_error = or_sticky(error);
  if (or_sticky(error) != cudaSuccess) faults().last_error = or_sticky(error);
  return or_sticky(error);
}

cudaError_t sticky_error() {
  if (faults().sticky_error != cudaSuccess) faults().last_error = faults().sticky_error;
  return faults().sticky_error;
}

void in_ascending_order(const std::function<void()>& run_and_judge) {
  const RestoreSettings restore;
  settings().keep_faults = settings().silent = true;
  settings().scattered = false;
  run_and_judge();
  throw_if_faulty();
}

void in_every_order(const std::function<void()>& run_and_judge) {
  const RestoreSettings restore;
  settings().keep_faults = settings().scattered = true;
  activity = {};
  take_faults();  // left by a run that ended early
  try {
    run_and_judge();
  } catch (const Fault&) {
    throw;
  } catch (const std::runtime_error& wrong) {
    throw_if_faulty();
    if (!activity.order_matters) throw;
    const std::exception_ptr first = std::current_exception();
    try {
      in_ascending_order(run_and_judge);
    } catch (const std::runtime_error&) {
      std::rethrow_exception(first);
    }
    throw Fault(text("the answer depends on the order of threads or blocks, which a GPU does not"
                     " promise. It is right in ascending order, and in another: ",
                     wrong.what()),
                "the answer depends on the order of threads or blocks");
  }
  throw_if_faulty();
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaPeekAtLastError() {
  const auto guard = lock_device();
  // Only the latest error is fetched: those that it replaced stay unheeded.
  Faults& all = faults();
  if (std::exchange(all.latest_unheeded, false)) all.unheeded.pop_back();
  return all.last_error;
}

cudaError_t cudaGetLastError() {
  const auto guard = lock_device();
  cudaPeekAtLastError();
  return std::exchange(faults().last_error, cudaSuccess);
}

#define WORDS_OF(name, number, words) \
  case name: return words;
const char* cudaGetErrorString(cudaError_t error) {
  switch (error) { SIMULATOR_ERRORS(WORDS_OF) }
  return "unrecognized error code";
}

#define NAME_OF(name, number, words) \
  case name: return #name;
const char* cudaGetErrorName(cudaError_t error) {
  switch (error) { SIMULATOR_ERRORS(NAME_OF) }
  return "unrecognized error code";
}

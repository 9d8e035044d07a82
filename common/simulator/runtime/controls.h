// What a program may ask of the runtime beyond CUDA. Programs get it through ../simulator.h.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>

namespace simulator {

struct Settings {
  bool scattered = false;    // blocks and warps take their turns in a shuffled order, not ascending
  bool small_card = false;   // four multiprocessors, so that small inputs already fill the device
  bool silent = false;       // what kernels print is dropped
  bool profiling = false;    // launches are counted, and kept for take_profile
  bool keep_faults = false;  // for take_faults. Otherwise they are printed, and the exit code is 1

  // Of one block, before it is said to loop for ever although its state has not repeated.
  double most_steps = std::numeric_limits<double>::infinity();

  // The race in the old volatile tail of a reduction goes to take_warp_tail, and ends no work.
  bool allow_warp_tails = false;

  // The steps that are checked in full, before long runs are sampled. A program starts with what
  // SIM_CHECK says, or a few seconds' worth. One that makes its own Settings has every block
  // checked.
  double budget = std::numeric_limits<double>::infinity();
};
inline Settings& settings() {
  static constinit Settings chosen;
  return chosen;
}

// With keep_faults, a launch in which a fault was found throws this, and so ends the work.
struct Fault : std::runtime_error {
  Fault(const std::string& reports, std::string cause)
      : runtime_error(reports), cause(std::move(cause)) {}

  std::string cause;  // of the first report: its kind and its cure, with no name, line or thread
};

// The reports since the last call, or nothing.
std::string take_faults();

// With allow_warp_tails, the first such race since the last call.
std::optional<Fault> take_warp_tail();

// The line and the cause of the latest CUDA call that failed.
std::string explain_last_error();

// What kernels have done since this was last cleared.
struct Activity {
  int launches = 0;
  bool used_shared_memory = false;  // a kernel read or wrote it: declaring it is not enough
  bool order_matters = false;       // an atomic or a volatile let threads see who came first
  bool used_global_flags = false;   // volatile memory, by which blocks may wait for one another
};
inline constinit Activity activity;

// While one of these lives, this thread's host code runs unchecked, at the speed of plain C++.
class WithoutHooks {
 public:
  explicit WithoutHooks(bool wanted = true);
  WithoutHooks(const WithoutHooks&) = delete;
  ~WithoutHooks();

 private:
  bool before_;
};

// Device memory as from cudaMalloc, which reports call `name`, and which costs no estimated time.
void* allocate_named(const std::string& name, size_t bytes);

// Makes device memory count as never written, and fills it with the byte 0x7f.
void poison(void* memory, size_t bytes);

// Checks a copy that the host makes in code that simcc did not compile. A report names `caller`,
// which is a return address.
void check_host_copy(void* to, const void* from, size_t bytes, const void* caller);

// Runs `run_and_judge` with faults kept and turns scattered. Throws Fault if there was one. If it
// throws a runtime_error and would not in ascending order, the Fault says so.
void in_every_order(const std::function<void()>& run_and_judge);

// The same in ascending order alone, with what kernels print dropped.
void in_ascending_order(const std::function<void()>& run_and_judge);

}  // namespace simulator

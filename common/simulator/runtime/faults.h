// Reports of faults, and the errors of CUDA calls.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "driver_types.h"
#include "source.h"

namespace simulator {

// A line of a report: what one thread, copy or the host did, and where.
struct Message {
  std::string words;
  Code code;
};

struct Report {
  std::string kind;  // one report is made for each kind and set of lines
  std::string headline;
  std::vector<Message> messages;  // the report is filed under the last one's line
  std::string cure;
};
void report(const Report& fault);

// For what may be right. It changes no exit code.
void warn_once(Code code, const std::string& words);

// The kind of a race that a card forgives: see Settings::allow_warp_tails.
inline constexpr const char* warp_tail = "warp tail";

// After a fault from which others would follow. A launch turns it off as it ends.
void mute_rest_of_launch(bool muted);

// Whether a report is filed under this place. It spares a loop from wording one for each round.
bool was_reported(Code code);

// With keep_faults, throws Fault if there is a report.
void throw_if_faulty();

// Makes a CUDA call fail. It becomes a fault if the program ends without having asked for it.
cudaError_t refuse(cudaError_t error, Code caller, const std::string& why);

// The same, for a call that has nowhere to put its result, or flags that it does not know.
cudaError_t refuse_null_result(Code caller);
cudaError_t refuse_flags(Code caller);

// A kernel was stopped. The next call that waits for the device returns this, and from then on it
// is the sticky_error().
void set_kernel_error(cudaError_t error);
cudaError_t take_kernel_error();

// Held by every CUDA call, so that host threads take turns.
std::unique_lock<std::recursive_mutex> lock_device();

// Objects that are never destroyed, since CUDA may be called while the program exits.
template <class T>
T& lasting() {
  return *new T();
}

}  // namespace simulator

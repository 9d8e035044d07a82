#include "crashes.h"

#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdio>
#include <span>

#include "block.h"
#include "controls.h"
#include "garbage.h"
#include "images.h"
#include "progress.h"
#include "words.h"
#include "zeroed.h"

namespace simulator {
namespace {

constexpr int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
struct sigaction earlier_actions[NSIG];

constexpr const char* endless_recursion = "runs out of stack, in a recursion that does not end";
constexpr const char* cure_for_recursion =
    "give it a base case that every argument comes to. If it has one, it is too deep: use a loop.";

std::string cause_of_crash(int signal, const void* address) {
  if (signal == SIGFPE) return "divides an integer by zero, or the most negative one by -1";
  if (signal == SIGILL || signal == SIGTRAP) return "runs into code that must never be reached";
  if (signal == SIGABRT) return "aborts";
  const auto number = reinterpret_cast<uintptr_t>(address);
  if (signal == SIGSEGV && number != 0 && number < 1 << 20) return "uses a null pointer";
  const Region* region = region_at(address);
  if (region == nullptr) return "uses a null pointer or a stray one";
  if (region->space == Space::freed) return "uses " + region->title();
  return text("goes out of bounds, at offset ", region->offset_of(address), " in ", region->bytes,
              " bytes of ", region->title());
}

// After a jump to nowhere, the search for the place crashes too, and comes back here.
Trace trace_of_crash() {
  thread_local bool searching = false;
  const Trace trace = std::exchange(searching, true) ? Trace() : Trace::of_caller();
  searching = false;
  return trace;
}

[[noreturn]] void stop_crashed_kernel(Block& block, int signal, const void* address) {
  block.stopped = true;
  end_if_experiment(block);
  const Code line = trace_of_crash().innermost_line();
  const Code code = line != 0 ? line : block.launch->operation.code;
  if (block.thread->stack_top - reinterpret_cast<uintptr_t>(address) < 4 * most_local_bytes)
    stop_for_full_stack(code);
  stop_kernel(code, cause_of_crash(signal, address),
              block.is_checked()
                  ? ""
                  : "this block ran without checks. SIM_CHECK=all finds the first fault, and "
                    "explains it.",
              signal == SIGFPE ? cudaErrorLaunchFailure : cudaErrorIllegalAddress);
}

void tell_host_crash(int signal, const void* address) {
  constexpr uintptr_t near_stack_bytes = 1 << 20;
  const Trace trace = trace_of_crash();
  Code code = trace.innermost_line();
  std::string what = cause_of_crash(signal, address);
  std::string cure;
  const uintptr_t distance = reinterpret_cast<uintptr_t>(address) - trace.stack;
  if (signal == SIGSEGV && trace.stack != 0 && distance + near_stack_bytes < 2 * near_stack_bytes) {
    const Code recursive = trace.repeated(16);
    code = recursive != 0 ? recursive : code;
    what = recursive != 0 ? endless_recursion : "runs out of stack";
    cure = recursive != 0 ? cure_for_recursion : "keep a large array in a std::vector.";
  }
  if (was_reported(code)) return;
  const Source& source = source_of(code);
  std::string words = text(code != 0 ? source.place() : "simulator", ": host code ", what);
  if (const std::string line = quote_line(source.file, source.line); !line.empty())
    words += "\n        | " + line;
  if (!cure.empty()) words += "\n      Cure: " + cure;
  hide_progress();
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", words.c_str());
}

// A broken heap can make the report itself crash, or wait for a lock for ever.
[[noreturn]] void give_up(int /*signal*/) {
  constexpr char words[] = "simulator: host code has crashed, after it overwrote some memory\n";
  _exit(write(STDERR_FILENO, words, sizeof words - 1) < 0 ? 2 : 1);
}

void on_crash(int signal, siginfo_t* details, void* /*registers*/) {
  const bool was_sent = details->si_code <= 0;
  if (!was_sent) finish_starting();  // a kernel's locals may fill the stack before its first line
  if (running != nullptr && !was_sent) stop_crashed_kernel(*running, signal, details->si_addr);
  const bool has_handler = earlier_actions[signal].sa_handler != SIG_DFL;
  if ((!was_sent || details->si_pid == getpid()) && (!has_handler || settings().keep_faults)) {
    thread_local int depth = 0;
    if (++depth > 2) give_up(signal);
    const auto before = std::signal(SIGALRM, give_up);
    const unsigned seconds_before = alarm(5);
    tell_host_crash(signal, was_sent ? nullptr : details->si_addr);
    alarm(seconds_before);
    std::signal(SIGALRM, before);
    // A program that keeps its faults is run by another, which goes by the signal.
    if (!settings().keep_faults) _exit(1);
  }
  sigaction(signal, &earlier_actions[signal], nullptr);
  if (was_sent || signal == SIGTRAP) raise(signal);  // it would not come again
}

}  // namespace

Trace Trace::of_caller() {
  Trace trace;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* into) {
        Trace& trace = *static_cast<Trace*>(into);
        int interrupted = 0;  // then the address is that of the instruction, and not of the next
        const uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared
        const bool is_ours = is_in_an_image(&Image::whole, reinterpret_cast<void*>(address));
        if (interrupted != 0) {
          trace.count = 0;
          trace.stack = _Unwind_GetCFA(frame);
          trace.in_library = !is_ours;
        }
        if (is_ours) trace.calls[trace.count++] = Code(address) + interrupted;
        return trace.count < trace.calls.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &trace);
  return trace;
}

Code Trace::innermost_line() const {
  for (const Code code : std::span(calls.data(), count)) {
    if (source_of(code).line != 0) return code;
  }
  return 0;
}

Code Trace::repeated(int least_times) const {
  const std::span all(calls.data(), count);
  Code found = 0;
  for (const Code code : all) {
    const auto times = int(std::ranges::count(all, code));
    if (times < least_times) continue;
    found = code;
    least_times = times + 1;
  }
  return found;
}

std::string place_and_line(Code code) {
  const Source& source = source_of(code);
  const std::string line = quote_line(source.file, source.line);
  return line.empty() ? source.place() : text(source.place(), "\n        | ", line);
}

void stop_for_full_stack(Code code) {
  if (const Code recursive = Trace::of_caller().repeated(3))
    stop_kernel(recursive, endless_recursion, cure_for_recursion);
  stop_kernel(code, "has more than a thread's 512 KiB of local memory",
              "keep so large an array in global memory.");
}

// The handler needs a stack of its own, since the thread's may be full. It never returns from a
// kernel's crash, so the signal must not stay blocked.
void catch_crashes() {
  constexpr size_t handler_stack_bytes = 128 << 10;
  thread_local const stack_t stack{.ss_sp = allocate_zeroed(handler_stack_bytes),
                                   .ss_size = handler_stack_bytes};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : crash_signals) {
    struct sigaction earlier = {};
    sigaction(signal, &action, &earlier);
    if (earlier.sa_sigaction != on_crash) earlier_actions[signal] = earlier;
  }
}

}  // namespace simulator

#include "whereabouts.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <ctime>
#include <map>

#include "controls.h"
#include "crashes.h"
#include "device.h"
#include "progress.h"
#include "words.h"

namespace simulator {
namespace {

constexpr int tick_signal = SIGURG;  // it does nothing by default, and gdb passes it on in silence
constexpr int ticks_in_second = 20;

std::atomic<int> seconds_until_note = 5;  // it grows with each
std::atomic<bool> in_launch = false;
std::atomic<bool> interrupted = false;
struct sigaction earlier_interrupt;

// What a thread that is not running does, and where, if that is known.
std::pair<const char*, Code> doing_of(const Block& block, const Thread& thread) {
  const Warp& warp = block.warps[thread.warp()];
  const unsigned in_round = &warp == block.warp && &thread > block.thread ? block.in_round : 0;
  if ((warp.ended & thread.bit()) != 0) return {"at the end", 0};
  if (!block.is_paused(thread)) return {"not yet begun", 0};
  if ((warp.in_meeting & thread.bit()) != 0)
    return {"waiting for other lanes", block.waits[thread.number].at};
  if (((warp.ready | in_round) & thread.bit()) != 0) return {"ready to go on", 0};
  return {"waiting at the barrier", block.barrier_at};
}

std::string whereabouts(const Block& block, Code running_at) {
  std::map<std::pair<const char*, Code>, int> counts;
  for (int i = 0; i < block.thread_count; ++i) {
    if (&block.threads[i] != block.thread) ++counts[doing_of(block, block.threads[i])];
  }
  std::string words =
      text("      thread ", index_text(block.thread->number, block.launch->shape.block),
           " is running at ", place_and_line(running_at), '\n');
  for (const auto& [doing, count] : counts) {
    words += text("      ", count, count == 1 ? " thread is " : " threads are ", doing.first,
                  doing.second != 0 ? " at " + place_and_line(doing.second) : "", '\n');
  }
  return words;
}

void tell(const std::string& words) {
  hide_progress();
  std::fflush(stdout);
  std::fprintf(stderr, "simulator: %s", words.c_str());
}

// Wording takes memory and locks. So a tick that comes in a library, or between two threads, leaves
// it to the next.
void on_tick(int /*signal*/) {
  thread_local uint32_t serial = 0;
  thread_local int ticks = 0;
  const Block* block = running;
  if (block == nullptr || block->thread == nullptr) return;
  ticks = std::exchange(serial, block->serial) == block->serial ? ticks + 1 : 0;
  int seconds = seconds_until_note;
  // The labs and the grader have a limit on steps instead.
  const bool is_long = ticks >= seconds * ticks_in_second && !settings().keep_faults;
  if (!is_long && !interrupted) return;
  const Trace trace = Trace::of_caller();
  if (trace.in_library || block->thread->stack_top - trace.stack > most_local_bytes) return;
  const Code code = trace.innermost_line();
  if (code == 0) return;
  const std::string name = text("kernel ", block->launch->kernel.load(), ", block ",
                                index_text(block->number, block->launch->shape.grid));
  if (interrupted.exchange(false)) {
    tell(text("interrupted in ", name, '\n', whereabouts(*block, code)));
    raise(SIGINT);
  } else if (is_long && seconds_until_note.compare_exchange_strong(seconds, 4 * seconds)) {
    tell(text(name, " has run for ", seconds, " s, and goes on\n", whereabouts(*block, code)));
  }
}

// The next SIGINT does what the program would have it do.
void on_interrupt(int signal) {
  sigaction(signal, &earlier_interrupt, nullptr);
  if (in_launch) {
    interrupted = true;
  } else {
    raise(signal);
  }
}

void handle(int signal, void (*handler)(int), struct sigaction* earlier) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_RESTART;  // on a thread's own stack, it would leave litter
  sigaction(signal, &action, earlier);
}

void set_timer(long nanoseconds) {
  if (built_for_debugging()) return;
  thread_local timer_t timer{};
  thread_local const bool exists = [] {
    handle(tick_signal, on_tick, nullptr);
    sigevent event{.sigev_signo = tick_signal, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = gettid();
    return timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
  }();
  const itimerspec every{{0, nanoseconds}, {0, nanoseconds}};
  if (exists) timer_settime(timer, 0, &every, nullptr);
}

}  // namespace

void start_ticking() { set_timer(1'000'000'000 / ticks_in_second); }
void stop_ticking() { set_timer(0); }

void put_off_interrupt() {
  static std::once_flag once;
  std::call_once(once, [] {
    sigaction(SIGINT, nullptr, &earlier_interrupt);
    if (earlier_interrupt.sa_handler != SIG_IGN && !built_for_debugging())
      handle(SIGINT, on_interrupt, nullptr);
  });
  in_launch = true;
}

void obey_interrupt(const Launch& launch) {
  in_launch = false;
  if (!interrupted.exchange(false)) return;
  tell(text("interrupted at the end of kernel ", launch.kernel.load(), ", which is launched at ",
            place_and_line(launch.operation.code), '\n'));
  raise(SIGINT);
}

}  // namespace simulator

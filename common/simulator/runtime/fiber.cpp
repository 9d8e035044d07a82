// The compiler's own setjmp and longjmp do the switching. It forbids both in one function.
#include "fiber.h"

#include <alloca.h>
#include <unwind.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace simulator {
namespace {

__thread void* scheduler[5];
__thread bool resumed;

}  // namespace

[[gnu::noipa]] void Fiber::abandon() { __builtin_longjmp(scheduler, 1); }

// Once it has been paused, the frame that it would return to is no longer the same.
[[gnu::noipa]] void Fiber::run(void (*function)(const void*), const void* argument) {
  top_ = static_cast<std::byte*>(__builtin_dwarf_cfa());
  function(argument);
  if (resumed) abandon();
}

[[gnu::noipa]] void Fiber::start(void (*function)(const void*), const void* argument) {
  paused_ = resumed = false;
  if (__builtin_setjmp(scheduler) == 0) run(function, argument);
}

[[gnu::noipa]] void Fiber::save_and_leave() {
  const auto* bottom = static_cast<std::byte*>(__builtin_dwarf_cfa());
  bytes_ = top_ - bottom;
  if (stack_.size() < bytes_) stack_.resize(bytes_);
  std::memcpy(stack_.data(), bottom, bytes_);
  paused_ = true;
  __builtin_longjmp(scheduler, 1);
}

[[gnu::noipa]] void Fiber::pause() {
  if (__builtin_setjmp(paused_at_.data()) == 0) save_and_leave();
}

[[gnu::noipa]] void Fiber::restore() {
  std::memcpy(top_ - bytes_, stack_.data(), bytes_);
  __builtin_longjmp(paused_at_.data(), 1);
}

// restore() must work from below the bytes that it puts back.
[[gnu::noipa]] void Fiber::make_room_and_restore() {
  asm volatile("" : : "r"(alloca(bytes_ + 128)) : "memory");
  restore();
}

[[gnu::noipa]] void Fiber::resume() {
  paused_ = false;
  resumed = true;
  if (__builtin_setjmp(scheduler) == 0) make_room_and_restore();
}

size_t Fiber::path_of_calls() const {
  struct Walk {
    uintptr_t top;
    size_t path;
  } walk{reinterpret_cast<uintptr_t>(top_), 0};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* so_far) {
        Walk& walk = *static_cast<Walk*>(so_far);
        if (_Unwind_GetCFA(frame) >= walk.top) return _URC_END_OF_STACK;
        walk.path = walk.path * 1000003 + _Unwind_GetIP(frame);
        return _URC_NO_REASON;
      },
      &walk);
  return walk.path;
}

size_t Fiber::fingerprint() const {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(stack_.data()), bytes_});
}

}  // namespace simulator

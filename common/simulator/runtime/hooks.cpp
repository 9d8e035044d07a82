// g++ puts calls to these functions into every .cu file: ThreadSanitizer's before each load and
// store, UBSan's at a bad index, and the coverage hook at the start of each basic block. The
// sanitizers' own libraries are not linked.
#include "accesses.h"
#include "code_addresses.h"
#include "endless_loops.h"
#include "local_checks.h"
#include "words.h"

namespace simulator {

// As UBSan describes an array.
struct IndexCheck {
  struct Type {
    uint16_t kind, details;  // above its lowest bit, an integer's details are the log of its width
    char name[1];
  };
  const char* file;
  uint32_t line, column;
  const Type* array;
  const Type* index;
};

[[gnu::noinline]] static void take_step(CallSite site) {
  Block& block = *observed;
  if (block.steps() >= block.next_look) look_at_long_block(block, site.code);
  block.set_steps(block.steps());
  if (block.announces_steps) events::step(block, site);
}

static void report_open_result(Code code, const char* what, const char* cure) {
  if (running == nullptr || was_reported(code)) return;
  report({"arithmetic",
          text("kernel ", running->launch->kernel.load(), ": ", what),
          {{"", code}},
          cure});
}

}  // namespace simulator

using namespace simulator;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are the
// compiler's
extern "C" {

void __sanitizer_cov_trace_pc() {
  if (--steps_to_pass == 0) take_step(SIMULATOR_CALL_SITE);
}

// `flatten` puts the observers' first shortcuts into the hook.
#define ACCESSES(bytes)                                                                           \
  [[gnu::flatten]] void __tsan_read##bytes(void* at) { announce_access<bytes, Use::read>(at); }   \
  [[gnu::flatten]] void __tsan_write##bytes(void* at) { announce_access<bytes, Use::write>(at); } \
  void __tsan_volatile_read##bytes(void* at) {                                                    \
    announce_volatile(at, bytes, Use::volatile_read, SIMULATOR_CALL_SITE);                        \
  }                                                                                               \
  void __tsan_volatile_write##bytes(void* at) {                                                   \
    announce_volatile(at, bytes, Use::volatile_write, SIMULATOR_CALL_SITE);                       \
  }
ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

// simcc/alignments.py passes on a struct's alignment where g++ shows it. If it does not, the struct
// is of bytes, or is a variable of its own.
#define STRUCTS(use)                                                                   \
  void simulator_##use##_struct(void* at, size_t bytes, uint8_t alignment) {           \
    announce_any_access(at, bytes, Use::use, SIMULATOR_CALL_SITE, alignment);          \
  }                                                                                    \
  void __tsan_##use##_range(void* at, size_t bytes) {                                  \
    announce_any_access(at, bytes, Use::use, SIMULATOR_CALL_SITE, bytes <= 4 ? 1 : 4); \
  }
STRUCTS(read)
STRUCTS(write)
void __tsan_init() {}
void __tsan_vptr_update(void* at, void* table) {
  if (running != nullptr) note_code_addresses(&table, sizeof table, Origin::device);
  announce_any_access(at, sizeof(void*), Use::write, SIMULATOR_CALL_SITE);
}

// The host's own atomics, as in std::atomic and std::shared_ptr, are passed on.
#define HOST_UPDATE(bits, name, builtin)                                                  \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* at, uint##bits##_t value) { \
    host_has_signalled = true;                                                            \
    return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);                               \
  }
#define HOST_SWAP(bits, strength)                                                                  \
  bool __tsan_atomic##bits##_compare_exchange_##strength(uint##bits##_t* at, uint##bits##_t* old,  \
                                                         uint##bits##_t value) {                   \
    host_has_signalled = true;                                                                     \
    return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }
// clang-format off
#define HOST_ATOMICS(bits)                                                          \
  uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t* at) {                   \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                   \
  }                                                                                 \
  HOST_UPDATE(bits, store, exchange_n) HOST_UPDATE(bits, exchange, exchange_n)      \
  HOST_UPDATE(bits, fetch_add, fetch_add) HOST_UPDATE(bits, fetch_sub, fetch_sub)   \
  HOST_UPDATE(bits, fetch_and, fetch_and) HOST_UPDATE(bits, fetch_or, fetch_or)     \
  HOST_UPDATE(bits, fetch_xor, fetch_xor) HOST_SWAP(bits, weak) HOST_SWAP(bits, strong)
// clang-format on
HOST_ATOMICS(8)
HOST_ATOMICS(16)
HOST_ATOMICS(32)
HOST_ATOMICS(64)
void __tsan_atomic_thread_fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence() {}

// This one also sees into local arrays, __constant__ arrays and the rows of a tile.
void __ubsan_handle_out_of_bounds(const IndexCheck* check, int64_t index) {
  if (running == nullptr) return;
  const bool narrow = check->index->details >> 1 <= 5;
  events::bad_index(narrow ? int32_t(index) : index, check->array->name, SIMULATOR_CALLER);
}

void __ubsan_handle_type_mismatch_v1(void* /*details*/, void* address) {
  if (running == nullptr) return;
  check_pointer_was_set(address, SIMULATOR_CALLER);
  stop_kernel(SIMULATOR_CALLER, "uses an address that is misaligned for its type",
              "a value of 4, 8 or 16 bytes must start at a multiple of its size.",
              cudaErrorMisalignedAddress);
}

void __ubsan_handle_divrem_overflow(void* /*details*/, void* /*a*/, void* divisor) {
  if (running == nullptr) return;
  stop_kernel(
      SIMULATOR_CALLER,
      divisor == nullptr ? "divides an integer by zero" : "divides the most negative integer by -1",
      "", cudaErrorLaunchFailure);
}

// nvcc only warns of it, and the caller gets garbage at best.
void __ubsan_handle_missing_return(void* /*details*/) {
  const std::string what = "comes to the end of a function that must return a value";
  const std::string cure = "return a value on every path, or make the function void.";
  if (running != nullptr) stop_kernel(SIMULATOR_CALLER, what, cure, cudaErrorLaunchFailure);
  report({"host", "host code " + what, {{"", SIMULATOR_CALLER}}, cure});
  std::exit(1);
}

// These two hear only of the shifts and conversions that simcc/arithmetic.py could not see.
void __ubsan_handle_shift_out_of_bounds(void* /*details*/, void* /*value*/, void* /*count*/) {
  report_open_result(SIMULATOR_CALLER, "shifts an integer by its width or more",
                     "test the count first, or shift a wider type.");
}

void __ubsan_handle_float_cast_overflow(void* /*details*/, void* /*value*/) {
  report_open_result(SIMULATOR_CALLER, "converts a float to an integer type that cannot hold it",
                     "bring it into range first, with fminf and fmaxf. If you count on the "
                     "nearest integer, as a GPU gives, write the cast out: int(x) or unsigned(x).");
}
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

// What simcc/unset_locals.py and simcc/local_arrays.py add to local variables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "launch.h"

// gdb steps over these. Each access to a variable gets a hook once its address is taken for good,
// as a check of its alignment or a call of memset would take it.
#define SIMULATOR_UNSEEN __attribute__((always_inline, artificial, no_sanitize("alignment"))) inline

namespace simulator {

// ---- Variables that nothing has set ----

// Any one filling would be a right start for a maximum or for a minimum. So the bytes make a huge
// number in every second thread, and a hugely negative one, or an unsigned 0, in the others.
inline constexpr uint8_t high_filling = 0x7e;
inline constexpr uint8_t low_filling = 0xfe;

// The running thread's filling in each byte. For the host, 0.
[[gnu::pure]] uint64_t filling() noexcept;

template <class T>
inline constexpr bool starts_unset = std::is_trivial_v<T> && !std::is_empty_v<T>;

// What is larger than `bits` gets its lowest byte throughout.
template <class T>
SIMULATOR_UNSEEN void fill_with(uint64_t bits, T& variable) {
  using Element = std::remove_all_extents_t<T>;
  if constexpr (starts_unset<Element> && !std::is_const_v<T>) {
    if constexpr (std::is_unsigned_v<Element>) bits *= uint8_t(bits) != low_filling;
    if constexpr (std::is_same_v<Element, bool>) bits = uint64_t{0x0101010101010101} * (bits != 0);
    void* const bytes = (void*)__builtin_addressof(variable);
    if constexpr (sizeof(T) <= sizeof bits) {
      __builtin_memcpy(bytes, &bits, sizeof(T));
    } else if constexpr (sizeof(T) <= 4096) {
      struct [[gnu::may_alias]] Bytes {
        uint8_t each[sizeof(T)];
      } filled;
      __builtin_memset(&filled, uint8_t(bits), sizeof(T));
      *static_cast<Bytes*>(bytes) = filled;
    } else {
      __builtin_memset(bytes, uint8_t(bits), sizeof(T));
    }
  }
}

// g++ cannot tell that a thread always goes on to fill it, and so may still warn of a use.
template <bool may_warn, class T>
SIMULATOR_UNSEEN void leave_unset(T& variable) {
  if constexpr (starts_unset<std::remove_all_extents_t<T>>) {
    const uint64_t bits = filling();
    if (!may_warn || bits != 0) fill_with(bits, variable);
  }
}

// Whether a read of an unset value is a fault, or the value may yet be dropped. To find that out,
// the runtime tries other garbage, and so it returns the bits to go on with. After a fault those
// are 0, since a loop that starts or ends at a huge number would all but never end.
enum class Unset { fault, doubt };
uint64_t found_unset(const char* name, Unset verdict) noexcept;

// For a library's object, which has a cure of its own.
void found_unset_object(const char* what, const char* cure) noexcept;

// For what a loop's head declares with no value, and then reads. g++ may still warn of it.
template <class T>
SIMULATOR_UNSEEN std::nullptr_t found_unset_counter(const char* name, T& counter) {
  if (starts_unset<T> && filling() != 0)
    fill_with(with_hooks ? found_unset(name, Unset::fault) : 0, counter);
  return nullptr;
}

SIMULATOR_UNSEEN void mark_set(bool& is_set) { is_set = true; }

template <class T>
SIMULATOR_UNSEEN void expect_flag(bool& is_set, const char* name, Unset verdict, T& variable) {
  if (with_hooks && !is_set) fill_with(found_unset(name, verdict), variable);
  is_set = true;  // one mistake draws one report
}

// For what goes straight to a function that builds on it. What that reads is not seen.
template <class T>
SIMULATOR_UNSEEN void try_unset([[maybe_unused]] const char* name, [[maybe_unused]] T& variable) {
  if constexpr (with_hooks && starts_unset<std::remove_all_extents_t<T>>)
    fill_with(found_unset(name, Unset::doubt), variable);
}

// A value of fewer than four bytes may well equal the filling by chance.
template <class T>
SIMULATOR_UNSEEN bool is_filling([[maybe_unused]] const T& value) {
  if constexpr (with_hooks && (sizeof(T) == 4 || sizeof(T) == 8) && std::is_arithmetic_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    return __builtin_bit_cast(Bits, +value) == Bits(filling());
  }
  return false;
}

template <class T>
SIMULATOR_UNSEEN T&& expect_no_filling(const char* name, Unset verdict, T&& value) {
  if (is_filling(value)) fill_with(found_unset(name, verdict), value);
  return static_cast<T&&>(value);
}

// The same for what is only read. A number goes by value, and so its address is not taken.
template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
SIMULATOR_UNSEEN T read_no_filling(const char* name, Unset verdict, T value) {
  return expect_no_filling(name, verdict, value);
}
template <class T, std::enable_if_t<!std::is_arithmetic_v<std::decay_t<T>>, int> = 0>
SIMULATOR_UNSEEN T&& read_no_filling(const char* /*name*/, Unset /*verdict*/, T&& object) {
  return static_cast<T&&>(object);
}

// ---- Members that a constructor leaves out ----

// Elsewhere than on a thread's stack, memory has its own record of what was written.
void fill_if_local(volatile void* start, size_t bytes) noexcept;
void try_filled_words(const char* name, volatile void* start, size_t bytes) noexcept;

// No reference can be bound to a packed member, and an array that ends a struct may have no size.
template <class T>
SIMULATOR_UNSEEN void leave_member_unset([[maybe_unused]] volatile void* member) {
  constexpr bool has_size = !std::is_array_v<T> || std::extent_v<T> > 0;
  if constexpr (with_hooks && has_size && starts_unset<std::remove_all_extents_t<T>>)
    fill_if_local(member, sizeof(T));
}

template <class T, class Object>
SIMULATOR_UNSEEN void leave_aggregate_member_unset([[maybe_unused]] volatile void* member) {
  if constexpr (std::is_aggregate_v<Object> && !std::is_trivial_v<Object>)
    leave_member_unset<T>(member);
}

// The name of a class also stands before a pointer to one, and in the type of a container.
template <class T>
SIMULATOR_UNSEEN void try_unset_members([[maybe_unused]] const char* name,
                                        [[maybe_unused]] T& object) {
  if constexpr (with_hooks && !std::is_trivial_v<T> && !std::is_const_v<T>)
    try_filled_words(name, __builtin_addressof(object), sizeof object);
}

// ---- Arrays whose address is passed on ----

// While it lives, the runtime knows the array's bounds.
class KnownArray {
 public:
  SIMULATOR_UNSEEN KnownArray(const volatile void* start, size_t bytes, const char* name) {
    if (with_hooks) earlier_ = add(uintptr_t(start), bytes, name);
  }
  SIMULATOR_UNSEEN ~KnownArray() {
    if (with_hooks) keep_first(earlier_);
  }
  KnownArray(const KnownArray&) = delete;
  KnownArray& operator=(const KnownArray&) = delete;

 private:
  static size_t add(uintptr_t start, size_t bytes, const char* name) noexcept;
  static void keep_first(size_t count) noexcept;

  size_t earlier_ = 0;
};

// Takes the place of a thread's array. Nothing lies in the margins, so an access there is an
// overrun.
inline constexpr size_t margin_bytes = 256;

template <class Array, size_t alignment, bool = std::is_trivial_v<Array>>
struct WithMargins {
  SIMULATOR_UNSEEN WithMargins(Array& declared, bool has_values, const char* name)
      : known(&copy, sizeof copy, name) {
    if (has_values) __builtin_memcpy((void*)&copy, (const void*)&declared, sizeof copy);
  }
  SIMULATOR_UNSEEN Array& array() { return copy; }

  KnownArray known;
  alignas(alignment) char before[margin_bytes];
  std::remove_const_t<Array> copy;
  char after[margin_bytes];
};

// Objects that have constructors stay where they are.
template <class Array, size_t alignment>
struct WithMargins<Array, alignment, false> {
  SIMULATOR_UNSEEN WithMargins(Array& declared, bool /*has_values*/, const char* /*name*/)
      : declared(declared) {}
  SIMULATOR_UNSEEN Array& array() { return declared; }

  Array& declared;
};

}  // namespace simulator

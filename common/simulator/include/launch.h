// What simcc turns launches, kernels and device variables into.
#pragma once

#include <type_traits>
#include <utility>

#include "cuda_runtime.h"

namespace simulator {

// simcc compiles a file twice, and makes this false for the plain copy.
inline constexpr bool with_hooks = true;

// What stands between <<< and >>>.
struct Shape {
  Shape(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = {})
      : grid(grid), block(block), shared_bytes(shared_bytes), stream(stream) {}
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
  bool cooperative = false;
};

// Calls body(closure) once for each thread. `kernel` is its address, where that is known.
void run_grid(const void* kernel, const Shape& shape, void (*body)(const void*),
              const void* closure);

// A kernel's body begins with the first. A thread that leaves it says how.
struct Kernel;
void enter_kernel(const Kernel& kernel);
void return_early(const char* file, int first_line, int line);
void reach_end();
bool on_device();

void* static_shared(const char* name, size_t bytes) noexcept;
void* dynamic_shared() noexcept;

// An element of an extern __shared__ array, in a function that has two names for one: see
// simcc/extern_arrays.py.
enum class Named { array, pointer };
enum class NamedUse { reads, writes, updates };
void use_by_name(const volatile void* address, size_t bytes, const char* name, Named kind,
                 NamedUse use) noexcept;
template <class T>
SIMULATOR_INLINE T&& by_name(T&& element, const char* name, Named kind, NamedUse use) {
  if (with_hooks) use_by_name(__builtin_addressof(element), sizeof element, name, kind, use);
  return static_cast<T&&>(element);
}

enum class Variable { device, constant, managed };
bool declare(const volatile void* address, size_t bytes, const char* name, Variable kind,
             const char* file = __BASE_FILE__);
void pass_pointer(const volatile void* argument);
void pass_string(const char* argument);
void pass_bytes(const volatile void* argument,
                size_t bytes);  // which may hold a function's address

// Each thread copies the arguments from the host's stack, so that code must go unchecked.
#define SIMULATOR_UNCHECKED __attribute__((no_sanitize("thread", "undefined")))

// NULL as an argument, which a template would take for a long.
struct Null {
  template <class T>
  operator T*() const {
    return nullptr;
  }
  operator long() const { return 0; }
};

// A thread gets the bytes of an argument: no constructor or destructor runs for it. The C++ ABI
// passes an object that has a destructor by its address, so the address of such bytes will do.
template <class T>
struct BytesOf {
  SIMULATOR_UNCHECKED BytesOf(const T& object) {
    __builtin_memcpy(bytes, __builtin_addressof(object), sizeof(T));
  }
  alignas(T) char bytes[sizeof(T)];
};

template <class T>
using Sent = std::conditional_t<std::is_trivially_destructible_v<T>, T, const BytesOf<T>&>;

template <class... Parameters>
struct AsSent {
  auto operator()(void (*kernel)(Parameters...)) const {
    return reinterpret_cast<void (*)(Sent<Parameters>...)>(reinterpret_cast<void (*)()>(kernel));
  }
};

// What cudaLaunchKernel is given.
struct Invocation {
  const void* kernel;
  void** arguments;
};

// g++ 12 cannot cast a void* to the address of a __restrict__ pointer.
template <class Parameter>
struct Stored {
  using Type = std::remove_reference_t<Parameter>;
};
template <class T>
struct Stored<T* __restrict__> {
  using Type = T*;
};

template <class Function>
struct Signature;

template <class... Parameters>
struct Signature<void(Parameters...)> {
  static constexpr int parameters = sizeof...(Parameters);

  SIMULATOR_UNCHECKED static void invoke(const void* invocation) {
    call(*static_cast<const Invocation*>(invocation), std::index_sequence_for<Parameters...>());
  }

  template <size_t... i>
  SIMULATOR_UNCHECKED static void call([[maybe_unused]] const Invocation& given,
                                       std::index_sequence<i...> /*each*/) {
    using Kernel = void (*)(Sent<Parameters>...);
    if constexpr (std::is_invocable_v<Kernel, Parameters&...>) {
      reinterpret_cast<Kernel>(const_cast<void*>(given.kernel))(
          *static_cast<typename Stored<Parameters>::Type*>(given.arguments[i])...);
    } else {
      __builtin_trap();  // a parameter cannot be copied
    }
  }
};

// Each kernel has one, as a constant. `may_spin` is whether its file could hold a loop that waits
// for a volatile, which the plain copy would never leave. The rest are its __launch_bounds__.
struct Kernel {
  template <class Function>
  constexpr Kernel(const char* name, Signature<Function> signature, bool may_spin,
                   int most_threads = 1024, int /*fewest_blocks*/ = 0, int /*in_cluster*/ = 0)
      : name(name),
        invoke(signature.invoke),
        parameters(signature.parameters),
        may_spin(may_spin),
        most_threads(most_threads) {}
  const char* name;
  void (*invoke)(const void* invocation);
  int parameters;
  bool may_spin;
  int most_threads;
};

template <class Call, class... Parameters>
struct Launcher {
  // Arguments convert as in any call, so they may be {...} or NULL.
  SIMULATOR_INLINE void operator()(Parameters... arguments) const { run(arguments...); }

  // For a kernel that has default arguments, or whose parameters depend on the arguments.
  template <class... Arguments,
            std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters), int> = 0>
  SIMULATOR_INLINE void operator()(Arguments... arguments) const {
    run(arguments...);
  }

  template <class... Arguments>
  SIMULATOR_INLINE void run(Arguments&... arguments) const {
    static_assert((sizeof(Arguments) + ... + 0) <= 32764,
                  "a kernel's parameters may take 32764 bytes");
    (look_at(arguments), ...);
    auto bound = [&]() SIMULATOR_UNCHECKED { call(arguments...); };
    auto body = [](const void* closure)
                    SIMULATOR_UNCHECKED { (*static_cast<const decltype(bound)*>(closure))(); };
    run_grid(kernel, shape, body, &bound);
  }

  template <class T>
  SIMULATOR_INLINE static void look_at([[maybe_unused]] const T& argument) {
    if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const volatile void*>)
      pass_pointer(argument);
    if constexpr (std::is_same_v<std::decay_t<T>, const char*> ||
                  std::is_same_v<std::decay_t<T>, char*>)
      pass_string(argument);
    if constexpr (std::is_class_v<T> || std::is_function_v<std::remove_pointer_t<T>>)
      pass_bytes(__builtin_addressof(argument), sizeof argument);
  }

  const void* kernel;
  Call call;
  Shape shape;
};

template <class Call>
struct LauncherOf {
  template <class... Parameters>
  Launcher<Call, Parameters...> operator()(void (*kernel)(Parameters...)) const {
    return {reinterpret_cast<const void*>(kernel), call, shape};
  }
  Call call;
  Shape shape;
};

// `call` calls the kernel. `probe` hands it to a LauncherOf, which works only if the kernel's name
// stands for a single function: not for overloads, or a template with arguments left to deduce.
template <class Probe, class Call>
auto launch(Probe probe, Call call, Shape shape) {
  auto send = [=](auto&... all) SIMULATOR_UNCHECKED {
    using Exact = AsSent<std::remove_reference_t<decltype(all)>...>;
    constexpr bool plain = (std::is_trivially_destructible_v<std::decay_t<decltype(all)>> && ...);
    if constexpr (std::conjunction_v<std::bool_constant<!plain>, std::is_invocable<Probe, Exact>>) {
      probe(Exact())(all...);
    } else {
      call(all...);
    }
  };
  if constexpr (std::is_invocable_v<Probe, LauncherOf<decltype(send)>>) {
    return probe(LauncherOf<decltype(send)>{send, shape});
  } else {
    return Launcher<decltype(send)>{nullptr, send, shape};
  }
}

// For a kernel that an expression gives, as in table[i]<<<1, 1>>>(), which is worked out once.
template <class... Parameters>
auto launch(void (*kernel)(Parameters...), Shape shape) {
  auto sent = AsSent<Parameters...>()(kernel);
  auto call = [sent](auto&... all) SIMULATOR_UNCHECKED { sent(all...); };
  return LauncherOf<decltype(call)>{call, shape}(kernel);
}

}  // namespace simulator

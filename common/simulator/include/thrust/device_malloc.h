// Takes the place of Thrust's header, so that the memory is the simulated device's.
#pragma once

#include <thrust/device_ptr.h>
#include <thrust/system_error.h>  // which Thrust's CUDA side brings

#include <new>

#include "cuda_runtime.h"

THRUST_NAMESPACE_BEGIN
template <class T = void>
device_ptr<T> device_malloc(std::size_t count) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, count * sizeof(std::conditional_t<std::is_void_v<T>, char, T>)))
    throw std::bad_alloc();
  return device_ptr<T>(static_cast<T*>(memory));
}
THRUST_NAMESPACE_END

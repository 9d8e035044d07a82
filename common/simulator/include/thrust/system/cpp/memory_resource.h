// Takes the place of Thrust's header, so that its vectors live in the simulated device's memory.
#pragma once

#include <thrust/detail/config.h>
#include <thrust/mr/fancy_pointer_resource.h>
#include <thrust/mr/new.h>
#include <thrust/system/cpp/pointer.h>
#include <thrust/system_error.h>  // which Thrust's CUDA side brings

#include <new>

#include "cuda_runtime.h"

namespace thrust::system::cpp {

template <bool managed>
struct SimulatedMemory final : mr::memory_resource<> {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    managed ? cudaMallocManaged(&memory, bytes) : cudaMalloc(&memory, bytes);
    if (memory == nullptr && bytes > 0) throw std::bad_alloc();
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    cudaFree(memory);
  }
};

using memory_resource = mr::fancy_pointer_resource<SimulatedMemory<false>, cpp::pointer<void>>;
using universal_memory_resource =
    mr::fancy_pointer_resource<SimulatedMemory<true>, cpp::universal_pointer<void>>;
using universal_host_pinned_memory_resource = universal_memory_resource;

}  // namespace thrust::system::cpp

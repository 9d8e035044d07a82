#include "kernels.h"

#include "device.h"
#include "faults.h"
#include "grid.h"
#include "images.h"
#include "words.h"

namespace simulator {
namespace {

constexpr size_t usual_shared_bytes = cudaDeviceProp().sharedMemPerBlock;

template <class Test>
ListedKernel* find_kernel(Test is_wanted) {
  for (const Image& image : cuda_images()) {
    for (ListedKernel& listed : entries_of<ListedKernel>(image.kernels)) {
      if (is_wanted(listed)) return &listed;
    }
  }
  return nullptr;
}

cudaError_t refuse_address(const void* address, Code caller) {
  return refuse(
      address == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle, caller,
      "this is not a __global__ function");
}

std::string misfit_of(const ListedKernel& listed, const Shape& shape) {
  const Kernel& kernel = *listed.kernel;
  if (volume(shape.block) > size_t(kernel.most_threads)) {
    return text("kernel ", kernel.name, " is launched with ", volume(shape.block),
                " threads in a block, and its __launch_bounds__ allow ", kernel.most_threads);
  }
  if (listed.static_shared_bytes > usual_shared_bytes) {
    return text("kernel ", kernel.name, " has ", listed.static_shared_bytes,
                " bytes of __shared__ variables, and nvcc allows 48 KiB");
  }
  if (shape.shared_bytes <= listed.most_dynamic_bytes()) return "";
  const std::string beside =
      listed.static_shared_bytes == 0
          ? ""
          : text(" beside its ", listed.static_shared_bytes, " bytes of __shared__ variables");
  return text("the kernel is not launched: it asks for ", shape.shared_bytes,
              " bytes of shared memory, and may have ", listed.most_dynamic_bytes(), beside);
}

cudaError_t launch_by_address(const void* address, const Shape& shape, void** arguments,
                              Code caller) {
  const auto guard = lock_device();
  const ListedKernel* listed = kernel_at(address);
  if (listed == nullptr) return refuse_address(address, caller);
  const Kernel& kernel = *listed->kernel;
  if (arguments == nullptr && kernel.parameters > 0)
    return refuse(cudaErrorInvalidValue, caller, "the list of the kernel's arguments is null");
  const Invocation invocation{address, arguments};
  return launch_grid(address, shape, kernel.invoke, &invocation, caller,
                     reinterpret_cast<uintptr_t>(address));
}

}  // namespace

size_t ListedKernel::most_dynamic_bytes() const {
  if (dynamic_limit >= 0) return dynamic_limit;
  return usual_shared_bytes - std::min(static_shared_bytes, usual_shared_bytes);
}

ListedKernel* kernel_at(const void* address) {
  return find_kernel([&](const ListedKernel& listed) { return listed.address == address; });
}

std::string misfit_of(const Kernel& kernel, const Shape& shape) {
  const auto* found = find_kernel([&](const ListedKernel& one) { return one.kernel == &kernel; });
  return found ? misfit_of(*found, shape) : "";
}

size_t resident_blocks(const void* kernel, const Shape& shape) {
  const ListedKernel* listed = kernel_at(kernel);
  const size_t bytes = shape.shared_bytes + (listed ? listed->static_shared_bytes : 0);
  const cudaDeviceProp card = properties();
  const int each = blocks_per_multiprocessor(card, int(volume(shape.block)), bytes);
  return size_t(card.multiProcessorCount) * std::max(each, 1);
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch_by_address(kernel, {grid, block, shared_bytes, stream}, arguments,
                           SIMULATOR_CALLER);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  Shape shape(grid, block, shared_bytes, stream);
  shape.cooperative = true;
  return launch_by_address(kernel, shape, arguments, SIMULATOR_CALLER);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const auto guard = lock_device();
  ListedKernel* listed = kernel_at(kernel);
  if (listed == nullptr) return refuse_address(kernel, SIMULATOR_CALLER);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) {
    const bool is_share = attribute == cudaFuncAttributePreferredSharedMemoryCarveout;
    if (is_share && value >= -1 && value <= 100) return sticky_error();
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER,
                  is_share ? "the carveout is a percentage, or -1" : "there is no such attribute");
  }
  const size_t most = properties().sharedMemPerBlockOptin;
  if (value < 0 || value + listed->static_shared_bytes > most) {
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER,
                  text("a block can have ", most, " bytes of shared memory in all"));
  }
  listed->dynamic_limit = value;
  return sticky_error();
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const auto guard = lock_device();
  if (attributes == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  const ListedKernel* listed = kernel_at(kernel);
  if (listed == nullptr) return refuse_address(kernel, SIMULATOR_CALLER);
  *attributes = {};
  attributes->maxThreadsPerBlock = listed->kernel->most_threads;
  attributes->sharedSizeBytes = listed->static_shared_bytes;
  attributes->maxDynamicSharedSizeBytes = int(listed->most_dynamic_bytes());
  return sticky_error();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  const auto guard = lock_device();
  if (blocks == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  const ListedKernel* listed = kernel_at(kernel);
  if (listed == nullptr) return refuse_address(kernel, SIMULATOR_CALLER);
  if (threads < 1) return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER, "a block needs a thread");
  *blocks = 0;
  if (threads <= cudaDeviceProp().maxThreadsPerBlock &&
      shared_bytes <= listed->most_dynamic_bytes()) {
    *blocks = blocks_per_multiprocessor(properties(), threads,
                                        shared_bytes + listed->static_shared_bytes);
  }
  return sticky_error();
}

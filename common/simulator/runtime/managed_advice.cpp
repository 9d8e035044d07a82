// Advice on where managed memory should lie. It changes no result, so only its arguments matter.
#include "device.h"
#include "faults.h"
#include "regions.h"

namespace simulator {
namespace {

int device_of(cudaMemLocation place) {
  return place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId;
}

cudaError_t advise(const void* memory, size_t bytes, int device, Code caller) {
  const auto guard = lock_device();
  const Region* region = find_region(memory);
  if (region == nullptr || region->space != Space::managed || !region->holds(memory, bytes))
    return refuse(cudaErrorInvalidValue, caller, "not all of this is managed memory");
  return device == 0 || device == cudaCpuDeviceId ? sticky_error() : refuse_device(caller);
}

cudaError_t advise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device,
                   Code caller) {
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return refuse(cudaErrorInvalidValue, caller, "there is no such advice");
  const bool names_a_device =
      advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  return advise(memory, bytes, names_a_device ? device : 0, caller);
}

}  // namespace
}  // namespace simulator

using namespace simulator;

cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device,
                                 cudaStream_t /*stream*/) {
  return advise(memory, bytes, device, SIMULATOR_CALLER);
}
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation place,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return advise(memory, bytes, device_of(place), SIMULATOR_CALLER);
}
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
  return advise(memory, bytes, advice, device, SIMULATOR_CALLER);
}
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation place) {
  return advise(memory, bytes, advice, device_of(place), SIMULATOR_CALLER);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, const void* memory, size_t bytes,
                                     unsigned /*flags*/) {
  return advise(memory, bytes, 0, SIMULATOR_CALLER);
}

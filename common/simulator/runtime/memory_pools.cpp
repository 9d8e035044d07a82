#include <atomic>

#include "cuda_runtime.h"
#include "device.h"
#include "faults.h"

struct CUmemPoolHandle_st {
  std::atomic<uint64_t> release_threshold = 0;
};

namespace simulator {
namespace {

constinit CUmemPoolHandle_st default_pool;

cudaError_t refuse_pool(Code caller) {
  return refuse(cudaErrorInvalidValue, caller, "this is not a memory pool");
}

}  // namespace
}  // namespace simulator

using namespace simulator;

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  if (pool == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  if (device != 0) return refuse_device(SIMULATOR_CALLER);
  *pool = &default_pool;
  return sticky_error();
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*threshold*/,
                                    void* value) {
  if (pool != &default_pool) return refuse_pool(SIMULATOR_CALLER);
  if (value == nullptr)
    return refuse(cudaErrorInvalidValue, SIMULATOR_CALLER, "the value's address is null");
  pool->release_threshold = *static_cast<const uint64_t*>(value);
  return sticky_error();
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*threshold*/,
                                    void* value) {
  if (pool != &default_pool) return refuse_pool(SIMULATOR_CALLER);
  if (value == nullptr) return refuse_null_result(SIMULATOR_CALLER);
  *static_cast<uint64_t*>(value) = pool->release_threshold;
  return sticky_error();
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return pool == &default_pool ? sticky_error() : refuse_pool(SIMULATOR_CALLER);
}

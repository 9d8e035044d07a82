// Shuffles, votes, barriers, cooperative groups and WMMA. A line has one result for each lane.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <mma.h>

#include "probe.cuh"

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;
constexpr unsigned everyone = 0xffffffff;

__device__ __noinline__ void show_lanes(const char* label, int by, Long mine) {
  __shared__ Long results[128];
  results[threadIdx.x] = mine;
  __syncthreads();
  if (threadIdx.x == 0) {
    printf("%s, by = %d:", label, by);
    for (unsigned i = 0; i < blockDim.x; i += blockDim.x / 32) printf(" %lld", results[i]);
    printf("\n");
  }
  __syncthreads();
}
#define LANES(...) show_lanes(#__VA_ARGS__, 0, __VA_ARGS__)

__device__ int distances[] = {0, 1, 7, 9, 31, 32, 33, -1};
#define EACH_DISTANCE(...) \
  for (const int by : distances) show_lanes(#__VA_ARGS__, by, __VA_ARGS__)

__global__ void of_a_warp() {
  const int lane = int(threadIdx.x);
  int same = 0;
  EACH_DISTANCE(__shfl_sync(everyone, lane, by));
  EACH_DISTANCE(__shfl_sync(everyone, lane, by, 8));
  EACH_DISTANCE(__shfl_up_sync(everyone, lane, by));
  EACH_DISTANCE(__shfl_up_sync(everyone, lane, by, 8));
  EACH_DISTANCE(__shfl_down_sync(everyone, lane, by));
  EACH_DISTANCE(__shfl_down_sync(everyone, lane, by, 8));
  EACH_DISTANCE(__shfl_xor_sync(everyone, lane, by));
  EACH_DISTANCE(__shfl_xor_sync(everyone, lane, by, 8));
  LANES(__shfl_xor_sync(everyone, lane * 1e10, 1));
  LANES(sizeof __shfl_sync(everyone, char(lane), 0));
  LANES(__ballot_sync(everyone, lane % 3));
  LANES(lane < 16 ? __ballot_sync(0xffff, 1) : 0);
  LANES(__any_sync(everyone, lane * 2));
  LANES(__all_sync(everyone, lane + 2));
  LANES(__match_any_sync(everyone, lane % 3));
  LANES(__match_any_sync(everyone, lane % 2 ? -0.0F : 0.0F));
  LANES(__match_all_sync(everyone, lane / 40, &same) + Long(same));
  LANES(__match_all_sync(everyone, lane, &same) + Long(same));
  LANES((__syncwarp(), __activemask()));
  LANES(__reduce_add_sync(everyone, lane + INT_MAX / 4));
  LANES(__reduce_min_sync(everyone, lane - 5));
  LANES(__reduce_min_sync(everyone, lane - 5U));
  LANES(__reduce_max_sync(everyone, lane - 5));
  LANES(__reduce_and_sync(everyone, lane + 64U));
  LANES(__reduce_or_sync(everyone, lane + 64U));
  LANES(__reduce_xor_sync(everyone, lane * lane + 1U));
  LANES((__syncthreads(), __syncthreads_count(lane * 2)));
  LANES(__syncthreads_and(lane + 2));
  LANES(__syncthreads_or(lane * 2));
}

__global__ void of_groups() {
  const int lane = int(threadIdx.x);
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const auto warp = cg::tiled_partition<32>(block);
  const auto thirds = cg::labeled_partition(warp, lane % 3);
  const auto sides = cg::binary_partition(warp, lane % 3 == 0);
  const auto grid = cg::this_grid();
  int same = 0;
  EACH_DISTANCE(tile.shfl(lane, by));
  EACH_DISTANCE(tile.shfl_up(lane, by));
  EACH_DISTANCE(tile.shfl_down(lane, by));
  EACH_DISTANCE(tile.shfl_xor(lane, by & 7));
  LANES(thirds.shfl(lane, 2));
  LANES(thirds.shfl_up(lane, 2));
  LANES(thirds.shfl_down(lane, 2));
  LANES(tile.any(lane == 9) + 2 * tile.all(lane != 20));
  LANES(tile.ballot(lane % 3));
  LANES(thirds.ballot(lane % 2));
  LANES(tile.match_any(lane % 3));
  LANES(tile.match_all(lane / 12, same) + same);
  LANES(tile.thread_rank() + 100 * tile.size() + 10000 * tile.num_threads());
  LANES(tile.meta_group_rank() + 100 * tile.meta_group_size());
  LANES(thirds.thread_rank() + 100 * thirds.size());
  LANES(sides.meta_group_rank() + 100 * sides.meta_group_size());
  LANES(cg::labeled_partition(warp, lane / 5).size());
  LANES(cg::binary_partition(warp, lane < 5).size());
  LANES(cg::tiled_partition(block, 4).thread_rank());
  LANES((cg::sync(block), tile.sync(), cg::this_thread().size()));
  LANES((__syncwarp(), cg::coalesced_threads().thread_rank()));
  LANES(cg::this_thread_block().thread_index().x + 100 * block.group_index().x);
  LANES(block.group_dim().x + 100 * block.dim_threads().y);
  LANES(cg::this_grid().thread_rank() + 100 * grid.num_blocks() + 1000 * grid.block_rank());
  LANES(grid.dim_blocks().y + 100 * grid.is_valid());
  LANES(grid.block_index().x + 100 * grid.size());
  LANES(cg::reduce(tile, lane, cg::plus<int>()));
  LANES(cg::reduce(thirds, lane, cg::greater<int>()));
  LANES(cg::reduce(tile, lane, cg::less<int>()));
  LANES(cg::reduce(tile, lane, cg::bit_and<int>()));
  LANES(cg::inclusive_scan(tile, lane, cg::bit_or<int>()));
  LANES(cg::inclusive_scan(thirds, lane, cg::bit_xor<int>()));
  LANES(cg::exclusive_scan(tile, lane));
}

// In a block of 128 threads, of which every fourth is shown.
__global__ void of_wide_tiles() {
  __shared__ cg::block_tile_memory<128> memory;
  const int thread = int(threadIdx.x);
  auto wide = cg::tiled_partition<64>(cg::this_thread_block(memory));
  LANES(wide.thread_rank() + 100 * wide.meta_group_rank() + 1000 * wide.meta_group_size());
  LANES((wide.sync(), wide.shfl(thread, 41)));
  LANES(wide.any(thread == 99) + 2 * wide.all(thread != 99));
  LANES(cg::reduce(wide, thread, cg::plus<int>()));
}

// The elements are small whole numbers, so every sum is exact.
template <int m, int n, class T>
__device__ void multiply(const char* label) {
  __shared__ __align__(32) T values[512];
  __shared__ __align__(32) float product[256];
  for (int i = int(threadIdx.x); i < 512; i += 32) values[i] = T(float(i * i % 7 - 3));
  __syncthreads();
  wmma::fragment<wmma::matrix_a, m, n, 16, T, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, m, n, 16, T, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, m, n, 16, float> c;
  wmma::load_matrix_sync(a, values, 16);
  wmma::load_matrix_sync(b, values, 16);
  wmma::fill_fragment(c, 1.0F);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(product, c, m, wmma::mem_col_major);
  __syncthreads();
  show_lanes(label, m, Long(product[threadIdx.x * 7]));
}

__global__ void of_matrices() {
  multiply<16, 16, half>("load_matrix_sync(), fill_fragment(), mma_sync(), store_matrix_sync()");
  multiply<32, 8, half>("the same, 32 x 8");
  multiply<8, 32, __nv_bfloat16>("the same, 8 x 32 of bfloat16");
}

int main() {
  return run_probes(32, of_a_warp, of_groups, of_matrices) + run_probes(128, of_wide_tiles);
}

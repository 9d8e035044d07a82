// The network at the speed of fp16, with the answer of double precision.
//
//   1. Standardise each row in double, round it to fp16, and measure what the rounding lost.
//   2. Multiply on the tensor cores. A product that is further from the cutoff than any error could
//      take it decides its pair. The few others are listed as unsure.
//   3. Work out the unsure pairs in double. A tile that is crowded with them is done again whole,
//      so the lists have a fixed size, and the worst case is an ordinary tiled product.
#include "tuned.h"

#ifdef LAB_SIMULATOR

void network_in_patches(Network) { lab::skip("tensor cores need a real GPU"); }
void network_on_tensor_cores(Network) { lab::skip("tensor cores need a real GPU"); }

#else

#include <algorithm>

#include "exact.cuh"
#include "patches.cuh"
#include "writers.cuh"

namespace {

// ---- Step 2 ----

__device__ Band widest_band(const Workspace& w) {
  const double worst_error = __uint_as_float(w.counters->worst_error);
  return unsure_band(w, worst_error, worst_error);
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ bool built_for_hopper = true;

// A block stays for many tiles, and its warps have three jobs, so that the tensor cores never wait
// for memory: eight multiply and decide, one fetches the tiles ahead, and three write those behind.
__global__ void __launch_bounds__(hopper_threads, 1) product_kernel(Workspace w) {
  extern __shared__ char memory[];
  __shared__ Handover handover;
  Ring& ring = *reinterpret_cast<Ring*>(memory + -shared_address(memory) % stage_alignment);
  if (threadIdx.x == 0) {
    init_handover(handover);
    init_ring(ring);
  }
  __syncthreads();  // the barriers exist before anyone uses them

  unsigned step = 0;
  if (threadIdx.x < tile_threads) {
    const Band band = widest_band(w);
    Products r = {};
    for_each_tile(w, [&](unsigned index, Tile, unsigned turn) {
      multiply_on_hopper(w, ring, step, r);
      decide_tile(w, index, r, band, take_free_bits(handover, turn));
      hand_over(handover, turn);
    });
  } else if (threadIdx.x < tile_threads + writer_threads) {
    for_each_tile(w, [&](unsigned index, Tile tile, unsigned turn) {
      write_handed_tile(w, index, tile, handover, turn);
    });
  } else if (lane() == 0) {
    for_each_tile(w, [&](unsigned, Tile tile, unsigned) { fetch_tile(w, tile, ring, step); });
  }
}

#else

__device__ bool built_for_hopper = false;

__global__ void __launch_bounds__(tile_threads) product_kernel(Workspace w) {
  __shared__ TileBits bits;
  __shared__ MirrorBits mirror;
  Tile tile = tile_at(w, blockIdx.x);
  if (!tile.needed) return;
  if (threadIdx.x == 0) bits.unsure_count = 0;
  __syncthreads();  // the count is zero before anyone adds to it
  Products r;
  multiply_portably(w, tile, r);
  decide_tile(w, blockIdx.x, r, widest_band(w), bits);
  __syncthreads();  // the bits and the count are complete
  write_tile<tile_threads>(w, blockIdx.x, tile, bits, mirror, threadIdx.x);
}

#endif

// ---- Step 3 ----

constexpr int recheck_threads = 128;

// Left to itself, the compiler saves registers by asking for a long row's values one after another,
// which takes three times as long. So it is told how many blocks are enough. 0 leaves it free.
constexpr int enough_blocks(int in_flight) { return in_flight > 4 ? 5 : 0; }

// A column of the grid takes a tile's list, and a warp a pair.
template <int in_flight>
__global__ void __launch_bounds__(recheck_threads, enough_blocks(in_flight))
    recheck_kernel(Workspace w) {
  lab::wait_for_earlier_kernel();
  const Tile tile = tile_at(w, blockIdx.x);
  const unsigned count = tile.needed ? w.unsure_counts[blockIdx.x] : 0;
  if (count > most_unsure) return;
  constexpr unsigned warps = recheck_threads / warp_size;
  for (unsigned slot = blockIdx.y * warps + warp(); slot < count; slot += gridDim.y * warps) {
    const unsigned pair = w.unsure_pairs[size_t(blockIdx.x) * most_unsure + slot];
    const size_t i = tile.row + pair / tile_columns;
    const size_t j = tile.column + pair % tile_columns;
    const double r = exact_r<in_flight>(w, i, j);
    if (lane() == 0) set_pair(w.task, i, j, r);
  }
  if (threadIdx.x == 0 && blockIdx.y == 0 && count > 0) {
    atomicAdd(&w.counters->pairs_rechecked, count);  // the total is that of all tiles
  }
}

// gpu-shared's tiles, with 4 x 4 entries to a thread, so that each load from them serves four sums.
constexpr int side = 16;
constexpr int each = 4;
constexpr int patch = side * each;
constexpr int patches_across = tile_columns / patch;
constexpr int patches_per_tile = tile_rows / patch * patches_across;

__device__ void redo_patch(const Workspace& w, size_t top, size_t left) {
  __shared__ double of_i[patch][side + 1];
  __shared__ double of_j[patch][side + 1];
  const Network& t = w.task;
  auto z = [&](size_t row, size_t k) {
    if (row >= t.rows || k >= t.columns) return 0.0;
    return (t.values[row * t.columns + k] - w.scales[row].mean) * w.scales[row].scale;
  };
  double r[each][each] = {};
  for (size_t first = 0; first < t.columns; first += side) {
    for (int y = threadIdx.y; y < patch; y += side) {
      of_i[y][threadIdx.x] = z(top + y, first + threadIdx.x);
      of_j[y][threadIdx.x] = z(left + y, first + threadIdx.x);
    }
    __syncthreads();  // the tiles are complete before anyone reads them
    for (int k = 0; k < side; ++k) {
#pragma unroll
      for (int e = 0; e < each * each; ++e) {
        r[e / each][e % each] +=
            of_i[threadIdx.y + e / each * side][k] * of_j[threadIdx.x + e % each * side][k];
      }
    }
    __syncthreads();  // everyone has finished with them before they are replaced
  }
#pragma unroll
  for (int e = 0; e < each * each; ++e) {
    set_pair(t, top + threadIdx.y + e / each * side, left + threadIdx.x + e % each * side,
             r[e / each][e % each]);
  }
}

__global__ void __launch_bounds__(side* side) crowded_kernel(Workspace w) {
  lab::wait_for_earlier_kernel();
  const size_t patches = size_t(w.counters->crowded_tiles) * patches_per_tile;
  for (size_t p = blockIdx.x; p < patches; p += gridDim.x) {
    Tile tile = tile_at(w, w.crowded[p / patches_per_tile]);
    redo_patch(w, tile.row + p % patches_per_tile / patches_across * patch,
               tile.column + p % patches_across * patch);
  }
}

// ---- The host ----

__device__ Counters counters;

Counters read_counters() {
  Counters copy{};
  CUDA_CHECK(cudaMemcpyFromSymbol(&copy, counters, sizeof copy));
  return copy;
}

constexpr size_t ring_bytes = sizeof(Ring) + stage_alignment;

// The host cannot see which branch the device code was compiled from, so it asks.
bool prepare_hopper() {
  bool hopper = false;
  CUDA_CHECK(cudaMemcpyFromSymbol(&hopper, built_for_hopper, sizeof hopper));
  if (!hopper) return false;
  CUDA_CHECK(cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  ring_bytes));
  return true;
}

}  // namespace

void network_in_patches(Network t) {
  Workspace w{.task = t,
              .squares = lab::blocks_for(t.rows, square),
              .slabs = lab::blocks_for(t.columns, slab_columns)};
  lab::Scratch<half> rounded(size_t(w.squares) * square * w.slabs * slab_columns);
  lab::Scratch<RowScale> scales(t.rows);
  w.rounded = rounded.data();
  w.scales = scales.data();
  launch_rounding(w);
  const unsigned across = lab::blocks_for(t.rows, patch_side);
  lab::launch_early(patch_kernel, dim3(across, distances(across)), patch_threads, 0, w);
}

void network_on_tensor_cores(Network t) {
  static const bool hopper = prepare_hopper();
  const unsigned multiprocessors = lab::multiprocessors();
  const unsigned squares = lab::blocks_for(t.rows, square);
  const unsigned slabs = lab::blocks_for(t.columns, slab_columns);
  const unsigned tiles = squares * distances(squares) * tiles_per_square;

  lab::Scratch<half> rounded(size_t(squares) * square * slabs * slab_columns);
  lab::Scratch<RowScale> scales(t.rows);
  lab::Scratch<unsigned> unsure_counts(tiles);
  lab::Scratch<uint16_t> unsure_pairs(size_t(tiles) * most_unsure);
  lab::Scratch<unsigned> crowded(tiles);
  Workspace w{t,
              squares,
              slabs,
              tiles,
              rounded.data(),
              scales.data(),
              nullptr,
              unsure_counts.data(),
              unsure_pairs.data(),
              crowded.data()};
  CUDA_CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&w.counters), counters));
  CUDA_CHECK(cudaMemsetAsync(w.counters, 0, sizeof(Counters)));

  launch_rounding(w);
  if (hopper) {
    product_kernel<<<std::min(tiles, multiprocessors), hopper_threads, ring_bytes>>>(w);
  } else {
    product_kernel<<<tiles, tile_threads>>>(w);
  }
  auto recheck = t.columns <= 4 * warp_size ? recheck_kernel<4> : recheck_kernel<16>;
  const dim3 lists(tiles, std::clamp(16 * multiprocessors / tiles, 1U, 8U));
  recheck<<<lists, recheck_threads>>>(w);
  lab::launch_early(crowded_kernel, 4 * multiprocessors, dim3(side, side), 0, w);

  lab::report("pairs_rechecked", [] { return double(read_counters().pairs_rechecked); });
  lab::report("tiles_redone", [] { return double(read_counters().crowded_tiles); });
}

#endif

// Hopper's writing warps. They turn a tile's bits into bytes while the next tile is multiplied.
#pragma once

#include "decisions.cuh"

constexpr int writer_threads = 3 * warp_size;
constexpr int hopper_threads = tile_threads + writer_threads + warp_size;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// Calls work(index, tile, turn) for this block's tiles. The turns count from 0.
template <class Work>
__device__ void for_each_tile(const Workspace& w, Work work) {
  unsigned turn = 0;
  for (unsigned index = blockIdx.x; index < w.tiles; index += gridDim.x) {
    if (const Tile tile = tile_at(w, index); tile.needed) work(index, tile, turn++);
  }
}

// Two tiles of bits: one is filled while the other is written. Each thread arrives for itself,
// since racecheck takes it for a race if one arrives for the others.
struct Handover {
  TileBits bits[2];
  MirrorBits mirror;
  uint64_t decided[2];  // barriers: every multiplying thread has left its bits
  uint64_t written[2];  // the writers have finished with them
};

__device__ inline void init_handover(Handover& h) {
  for (int side = 0; side < 2; ++side) {
    h.bits[side].unsure_count = 0;
    init_barrier(h.decided[side], tile_threads);
    init_barrier(h.written[side], writer_threads);
  }
}

__device__ inline TileBits& take_free_bits(Handover& h, unsigned turn) {
  if (turn >= 2) wait_for(h.written[turn % 2], turn / 2 - 1);
  return h.bits[turn % 2];
}

__device__ inline void hand_over(Handover& h, unsigned turn) { arrive_at(h.decided[turn % 2]); }

__device__ inline void write_handed_tile(const Workspace& w, unsigned index, Tile tile, Handover& h,
                                         unsigned turn) {
  const unsigned me = threadIdx.x - tile_threads;
  TileBits& bits = h.bits[turn % 2];
  wait_for(h.decided[turn % 2], turn / 2);
  write_tile<writer_threads>(w, index, tile, bits, h.mirror, me);
  sync_writers<writer_threads>();  // the bits and the mirror have been read
  if (me == 0) bits.unsure_count = 0;
  arrive_at(h.written[turn % 2]);
}

#endif

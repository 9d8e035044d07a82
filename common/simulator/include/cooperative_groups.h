// Cooperative groups: the grid, the block, tiles, and the lanes that are together.
#pragma once

#include "device_functions.h"

namespace cooperative_groups {

// Some lanes of a warp or, with no lanes, the whole block.
class thread_group {
 public:
  explicit thread_group(unsigned lanes) : lanes_(lanes) {}
  unsigned lanes() const { return lanes_; }
  unsigned size() const { return lanes_ ? __popc(lanes_) : blockDim.x * blockDim.y * blockDim.z; }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const {
    return lanes_ ? __popc(lanes_ & ((1U << simulator::my_lane()) - 1)) : rank_in_block();
  }
  SIMULATOR_INLINE void sync(simulator::Line line = {}) const {
    lanes_ ? __syncwarp(lanes_) : __syncthreads(line);
  }

 protected:
  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  unsigned lanes_;
};

struct thread_block : thread_group {
  thread_block() : thread_group(0) {}
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(unsigned lanes, unsigned rank = 0, unsigned siblings = 1)
      : thread_group(lanes), rank_(rank), siblings_(siblings) {}
  unsigned meta_group_rank() const { return rank_; }
  unsigned meta_group_size() const { return siblings_; }

  // The hardware reads five bits of a lane or a distance, so these wrap round a whole warp.
  template <class T>
  SIMULATOR_INLINE T shfl(T value, unsigned rank) const {
    return from_rank(value, size() == warpSize ? rank % warpSize : rank);
  }
  template <class T>
  SIMULATOR_INLINE T shfl_up(T value, unsigned by) const {
    return from_rank(value, thread_rank() - (size() == warpSize ? by % warpSize : by));
  }
  template <class T>
  SIMULATOR_INLINE T shfl_down(T value, unsigned by) const {
    return from_rank(value, thread_rank() + (size() == warpSize ? by % warpSize : by));
  }

  SIMULATOR_INLINE int any(int vote) const { return __any_sync(lanes_, vote); }
  SIMULATOR_INLINE int all(int vote) const { return __all_sync(lanes_, vote); }
  SIMULATOR_INLINE unsigned ballot(int vote) const { return by_rank(__ballot_sync(lanes_, vote)); }
  template <class T>
  SIMULATOR_INLINE unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }
  template <class T>
  SIMULATOR_INLINE unsigned match_all(T value, int& all_equal) const {
    return by_rank(__match_all_sync(lanes_, value, &all_equal));
  }

 protected:
  // A rank outside the group stands for the caller's own.
  template <class T>
  SIMULATOR_INLINE T from_rank(T value, unsigned rank) const {
    unsigned above = lanes_;
    for (unsigned i = rank < size() ? rank : thread_rank(); i > 0; --i) above &= above - 1;
    long long words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (long long& word : words) word = __shfl_sync(lanes_, word, __ffs(above) - 1);
    __builtin_memcpy((void*)&value, words, sizeof(T));
    return value;
  }

 private:
  unsigned by_rank(unsigned chosen) const {
    unsigned ranks = 0;
    for (unsigned left = lanes_, rank = 0; left != 0; left &= left - 1, ++rank) {
      ranks |= unsigned((chosen & left & -left) != 0) << rank;
    }
    return ranks;
  }
  unsigned rank_, siblings_;
};

template <class Label>
SIMULATOR_INLINE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.lanes(), label));
}
SIMULATOR_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return coalesced_group(labeled_partition(parent, side).lanes(), side, 2);
}

inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  unsigned lanes = ~0U >> (warpSize - size) << (simulator::my_lane() / size * size);
  if (parent.lanes() != 0) {  // which need not be neighbours
    lanes = 0;
    for (unsigned left = parent.lanes(), rank = 0; left != 0; left &= left - 1, ++rank) {
      if (rank / size == parent.thread_rank() / size) lanes |= left & -left;
    }
  }
  return coalesced_group(lanes, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}

template <unsigned width, class Parent = void>
struct thread_block_tile : coalesced_group {
  static_assert(width <= warpSize && warpSize % width == 0,
                "the simulator needs this_thread_block(block_tile_memory) for so wide a tile");
  explicit thread_block_tile(const coalesced_group& tile) : coalesced_group(tile) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<width, Other>& tile) : coalesced_group(tile) {}
  static constexpr unsigned size() { return width; }
  static constexpr unsigned num_threads() { return width; }

  // A rank wraps round the tile, and a distance round the warp.
  template <class T>
  SIMULATOR_INLINE T shfl(T value, unsigned rank) const {
    return from_rank(value, rank % width);
  }
  template <class T>
  SIMULATOR_INLINE T shfl_up(T value, unsigned by) const {
    return from_rank(value, thread_rank() - by % warpSize);
  }
  template <class T>
  SIMULATOR_INLINE T shfl_down(T value, unsigned by) const {
    return from_rank(value, thread_rank() + by % warpSize);
  }
  template <class T>
  SIMULATOR_INLINE T shfl_xor(T value, unsigned bits) const {
    return from_rank(value, thread_rank() ^ (bits % warpSize));
  }
};

template <unsigned width>
thread_block_tile<width> tiled_partition(const thread_group& parent) {
  return thread_block_tile<width>(tiled_partition(parent, width));
}

struct grid_group {
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * thread_block().size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
  static dim3 dim_blocks() { return gridDim; }
  static bool is_valid() { return simulator::is_cooperative(); }
  SIMULATOR_INLINE static void sync(simulator::Line line = {}) { simulator::meet_grid(line); }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }
SIMULATOR_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group>
SIMULATOR_INLINE void sync(const Group& group, simulator::Line line = {}) {
  group.sync(line);
}

}  // namespace cooperative_groups

#include "cooperative_groups/details/wide_tiles.h"

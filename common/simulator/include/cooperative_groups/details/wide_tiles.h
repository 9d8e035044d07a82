// Tiles of several warps. They meet in shared memory, as on a card, and are checked as any code is.
#pragma once

namespace cooperative_groups {
namespace details {

// Each array has an element for each warp. A tile counts arrivals in that of its first.
struct TileMemory {
  unsigned arrivals[32];
  alignas(8) char values[32][8];
};

struct BlockWithMemory : thread_block {
  TileMemory* memory;
};

template <unsigned width>
class WideTile {
 public:
  static_assert(width <= 512 && (width & (width - 1)) == 0,
                "a tile has 1, 2, 4 ... or 512 threads");
  explicit WideTile(TileMemory* memory) : memory_(memory) {}
  static constexpr unsigned size() { return width; }
  static constexpr unsigned num_threads() { return width; }
  static unsigned thread_rank() { return thread_block().thread_rank() % width; }
  static unsigned meta_group_rank() { return thread_block().thread_rank() / width; }
  static unsigned meta_group_size() { return thread_block().size() / width; }

  // The count only rises, so a warp that is early for the next meeting disturbs no other.
  SIMULATOR_INLINE void sync(simulator::Line /*line*/ = {}) const {
    __syncwarp();
    if (simulator::my_lane() == 0) {
      unsigned* arrivals = &memory_->arrivals[first_warp()];
      __threadfence_block();
      const unsigned awaited = (atomicAdd(arrivals, 1U) / warps + 1) * warps;
      while (atomicAdd(arrivals, 0U) < awaited) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

  template <class T>
  SIMULATOR_INLINE T shfl(T value, unsigned rank) const {
    publish(coalesced_group(~0U).shfl(value, rank));
    value = published<T>(rank % width / warpSize);
    sync();
    return value;
  }
  SIMULATOR_INLINE int any(int vote) const {
    return across_warps(__any_sync(~0U, vote), [](int a, int b) { return a || b; });
  }
  SIMULATOR_INLINE int all(int vote) const { return !any(!vote); }

  // `value` is the same in all lanes of a warp.
  template <class T, class Combine>
  SIMULATOR_INLINE T across_warps(T value, Combine combine) const {
    publish(value);
    value = published<T>(0);
    for (unsigned warp = 1; warp < warps; ++warp) value = combine(value, published<T>(warp));
    sync();
    return value;
  }

 private:
  static constexpr unsigned warps = width / warpSize;
  static unsigned first_warp() { return meta_group_rank() * warps; }

  template <class T>
  SIMULATOR_INLINE void publish(T value) const {
    static_assert(sizeof(T) <= 8, "a tile of several warps passes values of up to 8 bytes");
    char* own = memory_->values[first_warp() + thread_rank() / warpSize];
    if (simulator::my_lane() == 0) *reinterpret_cast<T*>(own) = value;
    sync();
  }
  template <class T>
  SIMULATOR_INLINE T published(unsigned warp) const {
    return *reinterpret_cast<const T*>(memory_->values[first_warp() + warp]);
  }

  TileMemory* memory_;
};

}  // namespace details

template <unsigned most_threads = 1024>
struct block_tile_memory : details::TileMemory {};

SIMULATOR_INLINE details::BlockWithMemory this_thread_block(details::TileMemory& memory,
                                                            simulator::Line line = {}) {
  const thread_block block;
  if (block.thread_rank() % warpSize == 0) memory.arrivals[block.thread_rank() / warpSize] = 0;
  block.sync(line);
  return {block, &memory};
}

template <unsigned width, std::enable_if_t<(width > warpSize), int> = 0>
details::WideTile<width> tiled_partition(const details::BlockWithMemory& block) {
  return details::WideTile<width>(block.memory);
}

}  // namespace cooperative_groups

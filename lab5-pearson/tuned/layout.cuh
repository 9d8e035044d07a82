// The sizes and the memory that the steps of tuned.cu share.
#pragma once

#include <cuda_fp16.h>

#include "../check/network.h"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

// A block makes the answer one tile at a time, and each of its warps 16 rows of the tile.
constexpr int tile_rows = 128;
constexpr int tile_columns = 256;
constexpr int tile_threads = tile_rows / 16 * warp_size;
constexpr int products_per_thread = tile_rows * tile_columns / tile_threads;
constexpr int square = tile_columns;  // two tiles, one above the other
constexpr int tiles_per_square = square / tile_rows;

// The fp16 matrix is cut into slabs of 64 columns, so that a slab's rows are one run of memory.
constexpr int slab_columns = 64;
constexpr int chunk_columns = 8;  // 16 bytes

// A tile with more unsure pairs than this is crowded, and is done again whole.
constexpr unsigned most_unsure = 512;

struct RowScale {
  double mean;
  double scale;  // 1 / the length of the centred row
  double error;  // the length of what rounding to fp16 lost
};

// An fp16 product above `high` is surely an edge, and one not above `low` surely none.
struct Band {
  float low;
  float high;
};

struct Counters {
  unsigned worst_error;  // the bits of a float, which order as integers do
  unsigned crowded_tiles;
  unsigned long long pairs_rechecked;
};

struct Workspace {
  Network task;
  unsigned squares;  // along a side of the answer
  unsigned slabs;
  unsigned tiles;
  half* rounded;  // the standardised rows, padded to whole squares and slabs
  RowScale* scales;
  Counters* counters;
  unsigned* unsure_counts;  // for each tile
  uint16_t* unsure_pairs;   // most_unsure for each tile: row * tile_columns + column
  unsigned* crowded;        // a list of tiles
};

__device__ inline int lane() { return threadIdx.x % warp_size; }
__device__ inline int warp() { return threadIdx.x / warp_size; }

__device__ inline double warp_sum(double value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// Where a value of the fp16 matrix is. Eight rows in turn keep their chunks in eight different
// orders: the tensor cores expect that, since a column of chunks then meets every bank once.
__device__ inline half* rounded_at(const Workspace& w, size_t row, size_t column) {
  size_t slab = column / slab_columns;
  size_t within = (column % slab_columns) ^ (row % 8 * chunk_columns);
  return w.rounded + (slab * w.squares * square + row) * slab_columns + within;
}

struct Tile {
  unsigned row;  // of its first entry
  unsigned column;
  bool needed;
};

// Each tile is also written mirrored, so half of them do. Square row s takes the squares s, s + 1,
// ..., half way round and wrapping at the edge: a rectangle of work, which divides evenly among the
// blocks. Eight square rows go side by side, so that the tiles in progress share their rows in L2.
constexpr unsigned side_by_side = 8;

__host__ __device__ inline unsigned distances(unsigned squares) { return squares / 2 + 1; }

__device__ inline Tile tile_at(const Workspace& w, unsigned index) {
  unsigned part = index % tiles_per_square;
  index /= tiles_per_square;
  unsigned group = index / (side_by_side * distances(w.squares)) * side_by_side;
  unsigned height = min(side_by_side, w.squares - group);
  index -= group * distances(w.squares);
  unsigned s = group + index % height;
  unsigned distance = index / height;
  unsigned other = s + distance < w.squares ? s + distance : s + distance - w.squares;
  bool seen_from_both_sides = 2 * distance == w.squares;
  return {s * square + part * tile_rows, other * square, !(seen_from_both_sides && other < s)};
}

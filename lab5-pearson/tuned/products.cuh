// The fp16 products of a tile on the tensor cores: a way for any GPU, and a faster one for Hopper.
//
// Both leave a warp's 16 rows in the same registers. With g = lane / 4 and q = lane % 4,
// r[4 * j + 2 * half + c] is the entry in row g + 8 * half and column 8 * j + 2 * q + c.
#pragma once

#include "layout.cuh"

using Products = float[products_per_thread];

// ---- Any GPU from sm_75 on: each warp multiplies 16 x 8 x 8 at a time, from the L1 cache ----

__device__ inline void multiply_16x8x8(float* r, unsigned upper, unsigned lower, unsigned b) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+f"(r[0]), "+f"(r[1]), "+f"(r[2]), "+f"(r[3])
      : "r"(upper), "r"(lower), "r"(b));
}

// A dot product may take its columns in any order that both rows share. So a lane simply loads a
// whole chunk, and feeds it to four instructions.
__device__ inline void multiply_chunks(float* r, uint4 upper, uint4 lower, uint4 b) {
  multiply_16x8x8(r, upper.x, lower.x, b.x);
  multiply_16x8x8(r, upper.y, lower.y, b.y);
  multiply_16x8x8(r, upper.z, lower.z, b.z);
  multiply_16x8x8(r, upper.w, lower.w, b.w);
}

__device__ inline void multiply_portably(const Workspace& w, Tile tile, Products& r) {
#pragma unroll
  for (float& sum : r) sum = 0;
  for (size_t k = lane() % 4 * chunk_columns; k < size_t(w.slabs) * slab_columns;
       k += 4 * chunk_columns) {
    auto chunk = [&](size_t row) {
      return __ldg(reinterpret_cast<const uint4*>(rounded_at(w, row + lane() / 4, k)));
    };
    uint4 upper = chunk(tile.row + 16 * warp());
    uint4 lower = chunk(tile.row + 16 * warp() + 8);
#pragma unroll
    for (int j = 0; j < tile_columns / 8; ++j) {
      multiply_chunks(r + 4 * j, upper, lower, chunk(tile.column + 8 * j));
    }
  }
}

// ---- Hopper: the copy engine fills a ring of stages, and four warps multiply as one ----

constexpr int stages = 4;
constexpr int stage_alignment = 1024;  // eight rows of a slab: one turn of the order of chunks

struct Ring {
  struct Stage {
    half a[tile_rows * slab_columns];
    half b[tile_columns * slab_columns];
  } stage[stages];
  uint64_t filled[stages];   // barriers: the copies have landed
  uint64_t emptied[stages];  // every warp has finished reading
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

__device__ inline unsigned shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__device__ inline void init_barrier(uint64_t& barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(arrivals));
}

__device__ inline void init_ring(Ring& ring) {
  for (int s = 0; s < stages; ++s) {
    init_barrier(ring.filled[s], 1);
    init_barrier(ring.emptied[s], tile_threads / warp_size);
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // the copy engine must see them
}

__device__ inline void arrive_at(uint64_t& barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(&barrier)) : "memory");
}

// A barrier counts its completions modulo 2. This waits for the one that ends a lap of the ring.
__device__ inline void wait_for(uint64_t& barrier, unsigned lap) {
  for (unsigned done = 0; done == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(shared_address(&barrier)), "r"(lap % 2)
        : "memory");
  }
}

__device__ inline void bulk_copy(void* to, const void* from, unsigned bytes, uint64_t& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
      :
      : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(&barrier))
      : "memory");
}

// One thread does this. `step` counts the slabs that have gone through the ring, over all tiles.
__device__ inline void fetch_tile(const Workspace& w, Tile tile, Ring& ring, unsigned& step) {
  for (size_t slab = 0; slab < w.slabs; ++slab, ++step) {
    Ring::Stage& stage = ring.stage[step % stages];
    uint64_t& filled = ring.filled[step % stages];
    if (step >= stages) wait_for(ring.emptied[step % stages], step / stages - 1);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(&filled)),
                 "n"(sizeof stage)
                 : "memory");
    bulk_copy(stage.a, rounded_at(w, tile.row, slab * slab_columns), sizeof stage.a, filled);
    bulk_copy(stage.b, rounded_at(w, tile.column, slab * slab_columns), sizeof stage.b, filled);
  }
}

// A matrix for wgmma: its address, the bytes from 8 rows to the next, and the order of chunks.
__device__ inline uint64_t descriptor(const half* matrix) {
  constexpr uint64_t swizzle_128_bytes = 1;
  return shared_address(matrix) >> 4 | uint64_t{stage_alignment >> 4} << 32 |
         swizzle_128_bytes << 62;
}

#define SUMS_4(i) "+f"(r[i]), "+f"(r[(i) + 1]), "+f"(r[(i) + 2]), "+f"(r[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16((i) + 16), SUMS_16((i) + 32), SUMS_16((i) + 48)

// r = a b^T, or r += a b^T, for 64 x 256 entries and 16 columns. It returns before it has finished.
__device__ inline void multiply_64x256x16(Products& r, uint64_t a, uint64_t b, int add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.b32 add, %130, 0;"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
      "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
      "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
      "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
      "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,"
      "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"
      "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"
      "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,"
      "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
      "}, %128, %129, add, 1, 1, 0, 0; }"
      : SUMS_64(0), SUMS_64(64)
      : "l"(a), "l"(b), "r"(add));
}

__device__ inline void release(Ring& ring, unsigned step) {
  if (lane() == 0) arrive_at(ring.emptied[step % stages]);
}

// One slab's instructions are queued before the last one's are awaited, so the cores never idle.
__device__ inline void multiply_on_hopper(const Workspace& w, Ring& ring, unsigned& step,
                                          Products& r) {
  for (unsigned slab = 0; slab < w.slabs; ++slab, ++step) {
    const Ring::Stage& stage = ring.stage[step % stages];
    const half* a = stage.a + warp() / 4 * 64 * slab_columns;
    wait_for(ring.filled[step % stages], step / stages);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < slab_columns; k += 16) {
      multiply_64x256x16(r, descriptor(a + k), descriptor(stage.b + k), slab > 0 || k > 0);
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (slab > 0) release(ring, step - 1);
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  release(ring, step - 1);
  // This emits nothing, but keeps the compiler from moving a use of r above the wait.
#pragma unroll
  for (float& sum : r) asm volatile("" : "+f"(sum)::"memory");
}

#endif

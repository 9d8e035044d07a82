// Who last used each byte of a region, which is what races are found from.
//
// A cell is four bytes, until something nearby uses fewer at a time, and then one. Both kinds of
// history here give the cells at an offset in the same way: has(plane), get(plane), set(plane).
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

#include "../runtime/events.h"
#include "../runtime/zeroed.h"

namespace simulator::races {

struct Record {
  uint32_t block;  // every block of every launch has a number of its own, from 1. 0 is no record
  uint32_t clock;  // the block's, which counts its barriers and fences
  Code code;
  uint16_t thread;
  Use use;
};

// A cell has one record of the last write. Many threads may read it at once, or use atomics on it,
// so those have two records each: of the two threads that are furthest apart. Whoever has not
// synchronised with all such threads has then not synchronised with one of the two.
enum Plane { writes, reads, other_reads, polls, other_polls, signals, other_signals, plane_count };

// ---- Shared memory is small and is used most, so its records lie in plain arrays ----

class SharedHistory {
 public:
  explicit SharedHistory(size_t bytes) : plain_((bytes + 3) / 4) {}

  bool by_byte() const { return shift_ == 0; }
  void split();

  struct Cell {
    SharedHistory& history;
    size_t index;

    bool has(int plane) const { return plane < polls || !history.others_.empty(); }
    Record get(int plane) const { return has(plane) ? at(plane) : Record{}; }
    void set(int plane, const Record& record) const {
      if (!has(plane)) history.add_other_planes();
      at(plane) = record;
    }
    Record& at(int plane) const {
      return plane < polls ? history.plain_[index][plane] : history.others_[index][plane - polls];
    }
  };
  Cell cell_at(size_t offset) { return {*this, offset >> shift_}; }

  // Whether its cells have that size, and it has only the planes of plain reads and writes.
  bool is_simple(size_t cell_bytes) const { return simple_bytes_ == cell_bytes; }
  std::array<Record, polls>& simple_records(size_t index) { return plain_[index]; }

 private:
  void add_other_planes();

  size_t simple_bytes_ = 4;
  int shift_ = 2;
  Zeroed<std::array<Record, polls>> plain_;
  Zeroed<std::array<Record, plane_count - polls>> others_;
};

// ---- Global memory is large, so its records are packed ----

// The records of 256 cells in one plane. Neighbours mostly differ in their thread alone, so a cell
// has two bytes: its thread, and the number of a context that holds the rest. With more contexts
// than can be numbered, the page keeps whole records.
class Page {
 public:
  static constexpr size_t cells = 256;

  // It starts as zero bytes. These take the place of a constructor and a destructor.
  void open();
  void release();

  Record get(size_t cell) const {
    if (is_whole_) return records_[cell];
    Record record = records_[marks_[cell] >> thread_bits];
    record.thread = marks_[cell] % (1 << thread_bits);
    return record;
  }
  bool is_blank(size_t cell) const { return marks_[cell] == 0; }  // then it surely has no record

  void set(size_t cell, const Record& record) {
    if (!set_in_latest_context(cell, record)) set_anew(cell, record);
  }
  bool set_in_latest_context(size_t cell, const Record& record, size_t count = 1) {
    if (latest_when_ != when(record) || latest_what_ != what(record)) return false;
    std::fill_n(&marks_[cell], count, uint16_t(latest_mark_ | record.thread));
    return true;
  }

 private:
  static constexpr int thread_bits = 10;
  static constexpr int few_contexts = 4;
  static constexpr int most_contexts = 1 << (16 - thread_bits);

  static uint64_t when(const Record& record) { return uint64_t{record.clock} << 32 | record.block; }
  static uint64_t what(const Record& record) { return uint64_t(record.use) << 32 | record.code; }

  void set_anew(size_t cell, Record record);
  int find_context(const Record& record);
  void make_room();
  void replace_records(Record* records);

  uint64_t latest_when_;
  uint64_t latest_what_;
  uint16_t latest_mark_;
  bool is_whole_;
  uint8_t capacity_;
  uint64_t unused_;  // a bit for each context. The first always stands for no record
  Record* records_;  // the contexts, or if it is whole, the cells' own
  Record few_[few_contexts];
  uint16_t marks_[cells];
};

// 1 KiB of a region. Workers take its lock, unless it is their turn.
struct Chunk {
  static constexpr size_t bytes = 4 * Page::cells;

  bool try_lock() { return !std::atomic_ref(locked).exchange(true, std::memory_order_acquire); }
  void lock() {
    if (!try_lock()) wait_for_lock();
  }
  void unlock() { std::atomic_ref(locked).store(false, std::memory_order_release); }
  void wait_for_lock();

  bool locked;
  bool by_byte;
  uint8_t planes;  // a bit for each that has records

  uint32_t phase;  // the latest that has used it: see Now::phase. The rest is about that

  // In most kernels each element has a thread of its own, and neighbours have neighbouring threads.
  // Then nothing can race. This says which thread has which element, or is 0 if it is not so.
  uint64_t owners;
  Page* word_pages[2];  // of `writes` and `reads`, once they are open. The owners need no others

  // A bit for each byte that two blocks have read. They are tested with no lock.
  uint64_t settled[bytes / 64];
};

class GlobalHistory {
 public:
  explicit GlobalHistory(size_t bytes) : chunks_(bytes / Chunk::bytes + 1) {}
  GlobalHistory(const GlobalHistory&) = delete;
  ~GlobalHistory();

  Chunk& chunk_at(size_t offset) const { return chunks_[offset / Chunk::bytes]; }
  void split(size_t offset);

  struct Cell {
    GlobalHistory& history;
    Chunk& chunk;
    Zeroed<Page>* planes;
    size_t number_of_page;
    size_t index;

    Page& page(int plane) const { return planes[plane][number_of_page]; }
    bool has(int plane) const { return chunk.planes >> plane & 1; }
    Record get(int plane) const { return has(plane) ? page(plane).get(index) : Record{}; }
    void set(int plane, const Record& record) const {
      if (!has(plane)) history.add_plane(chunk, plane);
      page(plane).set(index, record);
    }
  };
  Cell cell_at(size_t offset) {
    return cell_at(chunk_at(offset), offset, chunk_at(offset).by_byte);
  }
  Cell cell_at(Chunk& chunk, size_t offset, bool by_byte) {
    const size_t cell = by_byte ? offset : offset / 4;
    return {*this, chunk, pages_[by_byte], cell / Page::cells, cell % Page::cells};
  }

 private:
  void add_plane(Chunk& chunk, int plane);

  Zeroed<Chunk> chunks_;
  Zeroed<Page> pages_[2][plane_count];  // by word and by byte. Each is made when it is first needed
  std::mutex lock_;                     // for that
};

}  // namespace simulator::races

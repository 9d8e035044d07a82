// The commonest accesses, dealt with in a few instructions and with no call, inside the hooks.
// races.cpp has the whole rule. Each function here either does just what that would, or returns
// false, and the access is then left to it.
#include "bits.h"
#include "race_state.h"
#include "races.h"

namespace simulator::races {
namespace {

// The thread made it itself, or a barrier has come since. An earlier block's clocks are all lower.
bool is_surely_over(const Record& record, int thread) {
  return record.clock < now.clock_at_barrier || record.thread == thread;
}

bool keep_shared_cell(const Region& region, size_t offset, size_t cell_bytes, const Record& me) {
  SharedHistory& history = PerRegion<SharedHistory>::of(region);
  if (!history.is_simple(cell_bytes)) return false;
  auto& [write, one, other] = history.simple_records(offset / cell_bytes);
  if (!is_surely_over(write, me.thread)) return false;
  if (me.use != Use::read) {
    if (!is_surely_over(one, me.thread) || !is_surely_over(other, me.thread)) return false;
    write = me;
  } else if (is_surely_over(one, me.thread)) {
    one = me;
  } else {
    if (now.has_synchronised || one.block != me.block) return false;
    if (is_surely_over(other, me.thread) ||
        distance_in_block(me.thread, one.thread) > distance_in_block(other.thread, one.thread)) {
      other = me;
    }
    if (cell_bytes == 4) read_by_many.note(region.start + offset, one.thread, other.thread);
  }
  return true;
}

// Only where no other thread of this launch has used the cell, or a barrier has come since.
bool keep_global_cell(const GlobalHistory::Cell& cell, const Record& me) {
  auto is_over = [&](Plane plane) {
    if (!cell.has(plane) || cell.page(plane).is_blank(cell.index)) return true;
    const Record record = cell.page(plane).get(cell.index);
    return record.block < now.first_block ||
           (record.block == me.block && is_surely_over(record, me.thread));
  };
  const Plane plane = me.use == Use::read ? reads : writes;
  if (cell.chunk.planes >> polls != 0 || !cell.has(plane)) return false;
  if (!is_over(writes) || !is_over(reads)) return false;
  if (plane == writes && !is_over(other_reads)) return false;
  return cell.page(plane).set_in_latest_context(cell.index, me);
}

bool keep_global(const Region& region, size_t offset, size_t bytes, const Record& me) {
  GlobalHistory& history = PerRegion<GlobalHistory>::of(region);
  Chunk& chunk = history.chunk_at(offset);
  if (std::atomic_ref(chunk.phase).load(std::memory_order_acquire) != now.phase) return false;
  if (me.use == Use::read && bits::all_aligned(chunk.settled, offset % Chunk::bytes, bytes))
    return true;
  if (now.beside_other_work || (now.locks && !chunk.try_lock())) return false;
  const bool by_byte = bytes < 4;
  bool kept = chunk.by_byte == by_byte && chunk.owners == 0;
  for (size_t at = 0; kept && at < bytes; at += by_byte ? 1 : 4)
    kept = keep_global_cell(history.cell_at(chunk, offset + at, by_byte), me);
  if (now.locks) chunk.unlock();
  return kept;
}

bool keep_shared(const Region& region, size_t offset, size_t bytes, const Record& me) {
  const size_t cell_bytes = bytes < 4 ? 1 : 4;
  bool kept = true;
  for (size_t at = 0; kept && at < bytes; at += cell_bytes)
    kept = keep_shared_cell(region, offset + at, cell_bytes, me);
  return kept;
}

[[gnu::always_inline]] inline Record record_of(const Block& block, const Access& access) {
  const bool updates = access.use == Use::write && recent.has_read(access.address());
  return {now.block, now.clock, access.site.code, block.thread->number,
          updates ? Use::update : access.use};
}

[[gnu::always_inline]] inline bool keep_own_element(const Block& block, const Access& access,
                                                    const Chunk& chunk) {
  Page* page = chunk.word_pages[access.use == Use::read ? reads : writes];
  const size_t cell = access.offset / 4 % Page::cells;
  if (!page || !page->set_in_latest_context(cell, record_of(block, access), access.bytes / 4))
    return false;
  if (access.use == Use::read) recent.note_read(access.address(), access.site.code);
  return true;
}

}  // namespace

bool read_adds_nothing(const volatile void* address, size_t bytes, Code code) {
  const auto* first = static_cast<const volatile std::byte*>(address);
  if (bytes < 4) first -= reinterpret_cast<uintptr_t>(address) % 4 / bytes * bytes;
  for (size_t at = 0; at < bytes; at += 4) {
    if (!read_by_many.covers(first + at)) return false;
  }
  recent.note_read(address, code);
  return true;
}

bool access_by_owner(const Block& block, const Access& access) {
  Chunk& chunk = PerRegion<GlobalHistory>::of(access.region).chunk_at(access.offset);
  const uint64_t owners = owners_for(block, access);
  if (chunk.owners != owners) return false;
  if (!now.locks) return keep_own_element(block, access, chunk);
  if (!chunk.try_lock()) return false;
  // Another worker may have come between the first look and the lock.
  const bool kept = chunk.owners == owners && keep_own_element(block, access, chunk);
  chunk.unlock();
  return kept;
}

bool access_quickly(const Block& block, const Access& access) {
  if (any_release_published()) return false;
  if (access.use == Use::write && now.has_unsettled_store) return false;
  const Record me = record_of(block, access);
  const bool kept = access.region.space == Space::shared
                        ? keep_shared(access.region, access.offset, access.bytes, me)
                        : keep_global(access.region, access.offset, access.bytes, me);
  if (kept && access.use == Use::read) recent.note_read(access.address(), access.site.code);
  return kept;
}

}  // namespace simulator::races

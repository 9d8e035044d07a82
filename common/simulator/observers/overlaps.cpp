#include "overlaps.h"

#include <map>
#include <optional>
#include <span>

#include "../runtime/words.h"
#include "state.h"

namespace simulator::overlaps {
namespace {

struct Store {
  std::string_view name;
  Code code = 0;
  size_t bytes = 0;
  const Thread* thread = nullptr;
  uint64_t syncs = 0;
};

struct Byte {
  Store latest;
  Store earlier;           // the last by another name
  bool is_lost = false;    // that one was overwritten unseen
  bool was_blank = false;  // and all its bits were the same
  std::string_view read_by;
};

struct Loss {
  Store lost;
  Store by;
  Named kind;
  uint64_t turn;
};

void keep_first(std::optional<Loss>& first, const std::optional<Loss>& other) {
  if (other && (!first || other->turn < first->turn)) first = other;
}

struct OfWorker {
  uint32_t block = 0;
  std::vector<Byte> bytes;

  // For the launch.
  std::map<std::string_view, size_t> extents;
  size_t touched = 0;  // up to here, by a name or through a pointer
  std::optional<Loss> first_loss;
  bool loses_data = false;  // and not only blanks
  std::optional<Loss> first_stale_read;
};
using State = PerWorker<OfWorker>;

constinit __thread bool block_has_names = false;
constinit __thread uint64_t syncs = 0;  // this worker's barriers and fences so far

void store(Byte& byte, const Store& fresh, bool over_blank) {
  if (byte.latest.name != fresh.name) {
    // Memory is often cleared through a wider name, and copied out through it.
    const bool was_cleared = over_blank && byte.latest.bytes != fresh.bytes;
    byte.earlier = byte.latest;
    byte.is_lost = byte.read_by != fresh.name && !was_cleared;
    byte.was_blank = over_blank;
  }
  byte.latest = fresh;
  byte.read_by = {};
}

void report_overlap(const Launch& launch, const Loss& loss, const std::string& cure) {
  const std::string first(loss.lost.name), second(loss.by.name);
  report({"overlap",
          text(launch.operation.name, ": the extern __shared__ arrays ", first, " and ", second,
               " overlap"),
          {{first + " gets a value", loss.lost.code}, {second + " overwrites it", loss.by.code}},
          cure});
}

}  // namespace

void used_by_name(const Block& block, const NamedAccess& access) {
  OfWorker& state = State::join();
  if (std::exchange(state.block, block.serial) != block.serial)
    state.bytes.assign(block.dynamic_shared->bytes, {});
  block_has_names = true;
  size_t& extent = state.extents[access.name];
  extent = std::max(extent, access.offset + access.bytes);
  const std::span before(block.dynamic_shared->start + access.offset, access.bytes);
  const bool over_blank = std::ranges::count(before, std::byte{0}) == std::ssize(before) ||
                          std::ranges::count(before, std::byte{0xff}) == std::ssize(before);
  for (Byte& byte : std::span(state.bytes).subspan(access.offset, access.bytes)) {
    if (access.use != NamedUse::writes) {
      if (byte.earlier.name == access.name) {
        const Loss loss{byte.earlier, byte.latest, access.kind, block.turn};
        if (byte.is_lost) keep_first(state.first_loss, loss);
        if (byte.is_lost && !byte.was_blank) state.loses_data = true;
        const bool is_recent = byte.earlier.thread == block.thread && byte.earlier.syncs == syncs;
        if (is_recent && access.kind == Named::array) keep_first(state.first_stale_read, loss);
      }
      byte.read_by = access.name;
    }
    if (access.use != NamedUse::reads)
      store(byte, {access.name, access.code, access.bytes, block.thread, syncs}, over_blank);
  }
}

void synchronised() { ++syncs; }

void block_ended(const Block& block) {
  if (!std::exchange(block_has_names, false)) return;
  const Region& memory = *block.dynamic_shared;
  size_t end = memory.bytes;
  while (end > 0 && memory.start[end - 1] == std::byte{poison_byte}) --end;
  State::mine().touched = std::max(State::mine().touched, end);
}

bool launch_ended(const Launch& launch) {
  OfWorker all;
  for (OfWorker* of_worker : State::leave()) {
    const OfWorker one = std::exchange(*of_worker, {});
    for (const auto& [name, extent] : one.extents)
      all.extents[name] = std::max(all.extents[name], extent);
    all.touched = std::max(all.touched, one.touched);
    keep_first(all.first_loss, one.first_loss);
    all.loses_data |= one.loses_data;
    keep_first(all.first_stale_read, one.first_stale_read);
  }
  if (const std::optional<Loss>& loss = all.first_loss) {
    const size_t smaller = std::min(all.extents[loss->lost.name], all.extents[loss->by.name]);
    const bool has_room = all.touched + smaller <= launch.shape.shared_bytes;
    size_t side_by_side = 0;
    for (const auto& [name, extent] : all.extents) side_by_side += extent;
    const bool fits_exactly = has_room && side_by_side == launch.shape.shared_bytes;
    if (loss->kind == Named::pointer && all.loses_data && fits_exactly) {
      report_overlap(launch, *loss,
                     "both point to the start of the memory. Make the second point to where the "
                     "first ends, as in `float* b = a + n`.");
      return true;
    }
    if (loss->kind == Named::array && (all.loses_data || has_room)) {
      report_overlap(launch, *loss,
                     "all extern __shared__ arrays start at the same address. Declare one, and "
                     "make each other a pointer to where the one before it ends. The launch needs "
                     "room for all.");
      return true;
    }
  }
  if (!all.first_stale_read) return false;
  report_overlap(launch, *all.first_stale_read,
                 "nvcc takes two names for separate memory, so on a card this thread can read the "
                 "first value back. Declare one array, and make the other a pointer into it.");
  return true;
}

}  // namespace simulator::overlaps

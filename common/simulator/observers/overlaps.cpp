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
};

struct Byte {
  Store latest;
  Store lost;  // by another name, and overwritten by `latest` unseen
  std::string_view read_by;
};

struct Loss {
  Store lost;
  Store by;
  uint64_t turn;
};

struct OfWorker {
  uint32_t block = 0;
  std::vector<Byte> bytes;

  // For the launch.
  std::map<std::string_view, size_t> extents;
  size_t touched = 0;  // up to here, by a name or through a pointer
  std::optional<Loss> first_loss;
};
using State = PerWorker<OfWorker>;

constinit __thread bool block_has_names = false;

void store(Byte& byte, const Store& fresh, bool over_zeros) {
  if (byte.latest.name != fresh.name) {
    // Memory is often cleared through a wider name, and copied out through it.
    const bool was_cleared = over_zeros && byte.latest.bytes != fresh.bytes;
    byte.lost = byte.read_by == fresh.name || was_cleared ? Store() : byte.latest;
  }
  byte.latest = fresh;
  byte.read_by = {};
}

}  // namespace

void used_by_name(const Block& block, const NamedAccess& access) {
  OfWorker& state = State::join();
  if (std::exchange(state.block, block.serial) != block.serial)
    state.bytes.assign(block.dynamic_shared->bytes, {});
  block_has_names = true;
  size_t& extent = state.extents[access.name];
  extent = std::max(extent, access.offset + access.bytes);
  const bool over_zeros =
      std::ranges::all_of(std::span(block.dynamic_shared->start + access.offset, access.bytes),
                          [](std::byte value) { return value == std::byte{0}; });
  for (Byte& byte : std::span(state.bytes).subspan(access.offset, access.bytes)) {
    if (access.use != NamedUse::writes) {
      if (byte.lost.name == access.name && !state.first_loss)
        state.first_loss = {byte.lost, byte.latest, block.turn};
      byte.read_by = access.name;
    }
    if (access.use != NamedUse::reads)
      store(byte, {access.name, access.code, access.bytes}, over_zeros);
  }
}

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
    if (one.first_loss && (!all.first_loss || one.first_loss->turn < all.first_loss->turn))
      all.first_loss = one.first_loss;
  }
  if (!all.first_loss) return false;
  const auto& [lost, by, turn] = *all.first_loss;
  const size_t smaller = std::min(all.extents[lost.name], all.extents[by.name]);
  if (all.touched + smaller > launch.shape.shared_bytes) return false;
  const std::string first(lost.name), second(by.name);
  report({"overlap",
          text(launch.operation.name, ": the extern __shared__ arrays ", first, " and ", second,
               " overlap"),
          {{first + " gets a value", lost.code}, {second + " overwrites it", by.code}},
          "all extern __shared__ arrays start at the same address. Declare one, and make each "
          "other a pointer to where the one before it ends."});
  return true;
}

}  // namespace simulator::overlaps

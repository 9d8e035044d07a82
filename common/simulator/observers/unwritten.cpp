#include "unwritten.h"

#include <cstring>
#include <map>

#include "../runtime/words.h"
#include "../runtime/zeroed.h"
#include "bits.h"
#include "state.h"

namespace simulator::unwritten {
namespace {

// Which bytes of a region have been written: a bit for each.
class Written {
 public:
  explicit Written(size_t bytes) : bytes_(bytes), words_(bytes / 64 + 1) {}

  void mark(size_t offset, size_t bytes, bool alone) {
    if (bytes == bytes_) all_ = true;
    if (!all_) bits::set(&words_[0], offset, bytes, alone);
  }

  void mark_aligned(size_t offset, size_t bytes, bool alone) {
    if (!all_) bits::set_in_word(words_[offset / 64], bits::mask_of(offset, bytes), alone);
  }

  void clear(size_t offset, size_t bytes) {
    if (all_ && bytes < bytes_) bits::set(&words_[0], 0, bytes_, true);
    all_ = false;
    bits::clear(&words_[0], offset, bytes);
  }

  bool all(size_t offset, size_t bytes) const {
    return all_ || bits::all(&words_[0], offset, bytes);
  }
  bool all_aligned(size_t offset, size_t bytes) const {
    return all_ || bits::all_aligned(&words_[0], offset, bytes);
  }
  bool any(size_t offset, size_t bytes) const {
    return all_ || bits::any(&words_[0], offset, bytes);
  }

  // Halves the range until each part is all written, or not at all.
  void copy(size_t offset, const Written& source, size_t from, size_t bytes) {
    if (source.all(from, bytes)) return mark(offset, bytes, true);
    if (!source.any(from, bytes)) return clear(offset, bytes);
    const size_t half = bytes / 2;
    copy(offset, source, from, half);
    copy(offset + half, source, from + half, bytes - half);
  }

 private:
  bool all_ = false;
  size_t bytes_;
  Zeroed<uint64_t> words_;
};

Written& written(const Region& region) { return PerRegion<Written>::of(region); }

// An atomic exchange may be meant as a plain store.
constinit __thread bool exchanging = false;

struct Findings {
  std::mutex lock;
  std::map<Code, std::pair<uint64_t, Report>> by_code;  // each with its block's turn

  // Host memory into which unwritten device memory has been copied, and where that came from.
  std::vector<std::pair<Envelope, const Region*>> copied;
};

Findings& findings() {
  static auto& all = lasting<Findings>();
  return all;
}

// Code that is not checked, such as fread, also writes to managed and pinned memory.
bool is_unwritten(const Region& region, size_t offset, size_t bytes, bool whole) {
  if (whole ? written(region).all(offset, bytes) : written(region).any(offset, bytes)) return false;
  return !region.open_to_host() || std::memcmp(region.start + offset / 4 * 4, &poison_word, 4) == 0;
}

bool is_alone(const Block& block, const Region& region) {
  return region.space == Space::shared || block.has_turn;
}

// Whether a block of this launch that is not checked may have written it.
bool may_be_written_unseen(const Launch& launch, const Access& access) {
  if (!launch.sampled || access.region.space == Space::shared) return false;
  if (launch.fenced_unseen || launch.uses_flags) return true;
  if (access.region.open_to_host()) return false;  // is_unwritten has looked
  return std::any_of(access.address(), access.address() + access.bytes,
                     [](std::byte value) { return value != std::byte{poison_byte}; });
}

// Filling such an array would only hide the fault, which is usually in the index.
std::string cure_for_pitch(const Region& region) {
  return text("cudaMallocPitch has put its rows ", region.pitch,
              " bytes apart. Find a row with the pitch and not the width, as in (float*)((char*)",
              "start + row * pitch), and copy it with cudaMemcpy2D.");
}

std::string cure_for_kernel(const Region& region, Code code) {
  if (source_of(code).in_curand) return "seed each random state first, with curand_init.";
  if (region.space == Space::shared) {
    return "shared memory does not start at zero. Give it a value first, also in threads that have "
           "no element, and then call __syncthreads().";
  }
  if (region.pitch > 0 && written(region).any(0, region.bytes)) return cure_for_pitch(region);
  return "new memory does not start at zero. Fill it first, with cudaMemset, cudaMemcpy or a "
         "kernel, and check the size of that.";
}

[[gnu::noinline, gnu::cold]] void note(Block& block, const Access& access) {
  if (may_be_written_unseen(*block.launch, access)) return;
  const std::lock_guard guard(findings().lock);
  auto [entry, is_new] = findings().by_code.try_emplace(access.site.code);
  if (!is_new && entry->second.first <= block.turn) return;
  entry->second = {
      block.turn,
      {"unwritten",
       text(block.name_of(*block.thread), ": ", access.use == Use::atomic ? "updates " : "reads ",
            access.region.title(), " that nothing has written, at offset ", access.offset),
       {{"", access.site.code}},
       cure_for_kernel(access.region, access.site.code)}};
}

[[gnu::noinline, gnu::cold]] void report_host_read(const Region& source, bool of_copy, Code code) {
  if (was_reported(code)) return;
  report({"unwritten",
          text("host code reads ", of_copy ? "a copy of " : "", source.title(),
               " that nothing has written"),
          {{"", code}},
          (source.pitch > 0 ? cure_for_pitch(source) + " Also " : "") +
              "check that the kernel has a thread for every element, and that it ran."});
}

const Region* source_of_copy(const volatile void* address) {
  const auto guard = lock_device();
  const Region* source = nullptr;
  for (const auto& [envelope, original] : findings().copied) {
    if (envelope.holds(address)) source = original;
  }
  return source;
}

}  // namespace

void region_made(const Region& region) {
  PerRegion<Written>::make(region);
  if (region.is_variable) written_unseen(region);
}

void region_freed(const Region& region) { PerRegion<Written>::free(region); }

void poisoned(const Region& region, size_t offset, size_t bytes) {
  written(region).clear(offset, bytes);
}

void written_unseen(const Region& region) { written(region).mark(0, region.bytes, true); }

// Copying unwritten memory is no fault, as when only a part of an array was needed. Using it is.
void copied(std::byte* to, const std::byte* from, size_t bytes) {
  const Region* target = find_region(to);
  const Region* source = find_region(from);
  const bool complete = source == nullptr || source->open_to_host() ||
                        written(*source).all(source->offset_of(from), bytes);
  const bool to_device = target != nullptr && !target->open_to_host();
  if (to_device && !complete) {
    return written(*target).copy(target->offset_of(to), written(*source), source->offset_of(from),
                                 bytes);
  }
  if (target != nullptr)
    written(*target).mark(target->offset_of(to), bytes, !target->open_to_host());
  if (to_device) return;
  auto& copies = findings().copied;
  std::erase_if(copies, [&](const auto& old) { return old.first.holds(to); });
  if (complete) return;
  if (copies.size() == 16) copies.erase(copies.begin());
  copies.emplace_back(Envelope(), source).first.cover(to, bytes);
  watch_host_memory(to, bytes);
}

void library_read(const Operation& call, const char* argument, const std::byte* start,
                  size_t bytes) {
  const Region& region = *find_region(start);
  const size_t first = region.offset_of(start);
  if (written(region).all(first, bytes) || was_reported(call.code)) return;
  for (size_t offset = first; offset < first + bytes; ++offset) {
    if (!is_unwritten(region, offset, 1, true)) continue;
    return report({"unwritten",
                   text(call.name, " reads ", argument, " in ", region.title(),
                        " that nothing has written, at offset ", offset),
                   {{"", call.code}},
                   "fill it first. A result is read too, unless beta is 0."});
  }
}

void host_access(Region* region, const volatile void* address, size_t bytes, Use use, Code code) {
  if (!is_read(use)) {
    if (region != nullptr) written(*region).mark(region->offset_of(address), bytes, false);
    return;
  }
  if (bytes > 8) return;
  if (bytes >= 4 && std::memcmp(const_cast<void*>(address), "\x7f\x7f\x7f\x7f", 4) == 0) {
    if (const Region* source = source_of_copy(address))
      return report_host_read(*source, source != region, code);
  }
  if (region != nullptr && is_unwritten(*region, region->offset_of(address), bytes, false))
    report_host_read(*region, false, code);
}

void atomic_began(Atomic kind) { exchanging = kind == Atomic::exchanges; }

bool access_quickly(const Block& block, const Access& access) {
  Written& bytes = written(access.region);
  if (access.use == Use::read) return bytes.all_aligned(access.offset, access.bytes);
  bytes.mark_aligned(access.offset, access.bytes, is_alone(block, access.region));
  return true;
}

void access(Block& block, const Access& access) {
  const Region& region = access.region;
  if (is_read(access.use) || (access.use == Use::atomic && !exchanging)) {
    if (is_unwritten(region, access.offset, access.bytes, !access.may_have_padding()))
      note(block, access);
  }
  if (!is_read(access.use))
    written(region).mark(access.offset, access.bytes, is_alone(block, region));
}

void launch_ended(const std::set<Code>& racing) {
  for (const auto& [code, finding] : std::exchange(findings().by_code, {})) {
    if (!racing.contains(code)) report(finding.second);
  }
}

}  // namespace simulator::unwritten

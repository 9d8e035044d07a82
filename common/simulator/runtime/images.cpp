#include "images.h"

#include <link.h>

#include "built_ins.h"
#include "faults.h"

namespace simulator {
namespace {

Image describe(const dl_phdr_info& loaded) {
  Image image{.path = loaded.dlpi_name, .offset = loaded.dlpi_addr};
  for (const auto& part : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    const auto* start = reinterpret_cast<const void*>(image.offset + part.p_vaddr);
    if (part.p_type == PT_LOAD) image.whole.cover(start, part.p_memsz);
    if (part.p_type == PT_GNU_RELRO || (part.p_type == PT_LOAD && (part.p_flags & PF_W) == 0))
      image.constants.cover(start, part.p_memsz);
    if (part.p_type == PT_LOAD && (part.p_flags & PF_X) != 0) image.code.cover(start, part.p_memsz);
    if (part.p_type == PT_GNU_RELRO) image.relocated.cover(start, part.p_memsz);
    if (part.p_type == PT_TLS && loaded.dlpi_tls_data != nullptr)
      image.thread_locals.cover(loaded.dlpi_tls_data, part.p_memsz);
  }
  return image;
}

std::vector<Image> all_images() {
  std::vector<Image> found;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t, void* into) {
        static_cast<std::vector<Image>*>(into)->push_back(describe(*loaded));
        return 0;
      },
      &found);
  return found;
}

std::vector<Image>& added() {
  static auto& all = lasting<std::vector<Image>>();
  return all;
}

}  // namespace

void add_image(char* basic_blocks, char* end_of_basic_blocks, char* kernels, char* end_of_kernels) {
  if (is_in_an_image(&Image::whole, basic_blocks)) return;
  for (Image& image : all_images()) {
    image.basic_blocks = {basic_blocks, end_of_basic_blocks};
    image.kernels = {kernels, end_of_kernels};
    if (!image.whole.holds(basic_blocks)) continue;
    added().push_back(image);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an envelope keeps its start as a number
    around_cuda_images.cover(reinterpret_cast<void*>(image.whole.low), image.whole.bytes);
  }
}

const std::vector<Image>& cuda_images() { return added(); }

Envelope find_thread_locals() {
  Envelope found;
  for (const Image& image : all_images()) {
    // NOLINTBEGIN(performance-no-int-to-ptr): an envelope keeps its start as a number
    const bool has_cuda = is_in_an_image(&Image::whole, reinterpret_cast<void*>(image.whole.low));
    const Envelope& own = image.thread_locals;
    if (own.holds(&threadIdx) || (has_cuda && own.bytes > 0))
      found.cover(reinterpret_cast<void*>(own.low), own.bytes);
    // NOLINTEND(performance-no-int-to-ptr)
  }
  return found;
}

// Two images could have the same low 32 bits, so those with kernels are tried first.
Image image_of(Code code) {
  for (const std::vector<Image>& images : {cuda_images(), all_images()}) {
    for (const Image& image : images) {
      if (Code(code - image.whole.low) < image.whole.bytes) return image;
    }
  }
  return {};
}

}  // namespace simulator

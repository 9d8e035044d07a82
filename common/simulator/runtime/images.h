// The files that are loaded: the program, and its shared libraries.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "regions.h"

namespace simulator {

struct Image {
  std::string path;  // empty for the program itself
  uintptr_t offset;  // of its addresses from those in the file
  Envelope whole;
  Envelope constants;  // and code
  Envelope code;
  Envelope relocated;            // the constants that hold addresses
  Envelope thread_locals;        // of the thread that asked
  std::span<char> basic_blocks;  // simcc's lists
  std::span<char> kernels;

  const char* file() const { return path.empty() ? "/proc/self/exe" : path.c_str(); }
};

template <class Entry>
std::span<Entry> entries_of(std::span<char> list) {
  return {reinterpret_cast<Entry*>(list.data()), list.size() / sizeof(Entry)};
}

// Each .cu file calls this: see include/image.h.
void add_image(char* basic_blocks, char* end_of_basic_blocks, char* kernels, char* end_of_kernels);

inline constinit Envelope around_cuda_images;

// Those that have code from a .cu file.
const std::vector<Image>& cuda_images();

// Where a .cu file's code finds the variables of this thread of the host. References to shared
// variables are among them.
Envelope find_thread_locals();

// The image that holds this code. If none does, it has no path and no offset.
Image image_of(Code code);

inline bool is_in_an_image(Envelope Image::* part, const volatile void* address) {
  for (const Image& image : cuda_images()) {
    if ((image.*part).holds(address)) return true;
  }
  return false;
}

}  // namespace simulator

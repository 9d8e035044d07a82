#include "debugger.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <span>

#include "crashes.h"
#include "device.h"
#include "faults.h"
#include "images.h"

namespace simulator {
namespace {

constexpr size_t breakpoint_bytes = 4;  // at most

// The machine code of the program, or of a shared library.
struct Text {
  uintptr_t start = 0;
  std::string in_file;

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the file gives the address
  char in_memory(size_t offset) const { return *reinterpret_cast<const char*>(start + offset); }
  bool differs(size_t offset) const {
    return offset < in_file.size() && in_memory(offset) != in_file[offset];
  }
};

Text read_text(const Image& image) {
  std::ifstream file(image.file(), std::ios::binary);
  auto read = [&](size_t at, void* into, size_t bytes) {
    return bool(
        file.seekg(std::streamoff(at)).read(static_cast<char*>(into), std::streamsize(bytes)));
  };
  ElfW(Ehdr) header{};
  read(0, &header, sizeof header);
  for (size_t i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) part{};
    read(header.e_phoff + i * sizeof part, &part, sizeof part);
    if (part.p_type != PT_LOAD || (part.p_flags & PF_X) == 0) continue;
    Text text{image.offset + part.p_vaddr, std::string(part.p_filesz, '\0')};
    if (read(part.p_offset, text.in_file.data(), part.p_filesz)) return text;
  }
  return {};
}

const Text& text_around(Code code) {
  static auto& known = lasting<std::map<std::string, Text>>();
  const Image image = image_of(code);
  if (!known.contains(image.path)) known[image.path] = read_text(image);
  return known[image.path];
}

// This way of writing, which is gdb's too, needs no permission to write to code.
bool patch(uintptr_t address, char byte) {
  static const int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
  return pwrite(memory, &byte, 1, off_t(address)) == 1;
}

struct Lifted {
  const Text* text = nullptr;  // null while none are
  size_t own_at = 0;           // gdb's breakpoint, which stays
  std::map<uintptr_t, char> bytes;
};

Lifted& lifted() {
  static auto& all = lasting<Lifted>();
  return all;
}

void lift_all_but(size_t own_at, const Text& text) {
  lifted() = {&text, own_at};
  for (size_t offset = 0; offset < text.in_file.size(); ++offset) {
    if (!text.differs(offset) || offset - own_at < breakpoint_bytes) continue;
    const char byte = text.in_memory(offset);
    if (patch(text.start + offset, text.in_file[offset]))
      lifted().bytes[text.start + offset] = byte;
  }
}

}  // namespace

bool is_in_debugger() {
  if (!built_for_debugging()) return false;
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("TracerPid:")) return !line.ends_with("\t0");
  }
  return false;
}

bool lift_breakpoints(Code code) {
  if (lifted().text != nullptr) return false;
  const Text& text = text_around(code);
  const Trace trace = Trace::of_caller();
  for (const Code call : std::span(trace.calls.data(), trace.count)) {
    const size_t offset = Code(call - text.start);
    if (!text.differs(offset)) continue;
    lift_all_but(offset, text);
    return true;
  }
  return false;
}

// If gdb's own is gone, it has stopped since for another reason, and has set the others anew.
void restore_breakpoints() {
  const Lifted was = std::exchange(lifted(), {});
  if (was.text == nullptr || !was.text->differs(was.own_at)) return;
  for (const auto& [address, byte] : was.bytes) patch(address, byte);
}

}  // namespace simulator

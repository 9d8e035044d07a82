#include "source.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <utility>

#include "images.h"
#include "words.h"

namespace simulator {
namespace {

// One addr2line serves an image for the whole run, since it takes a while to read. It ends with us.
FILE* start_addr2line(const Image& image) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return nullptr;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream : {0, 1, 2}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  // Under an emulator, only the program itself can open its own file by that name.
  const std::string program =
      text("/proc/", getpid(), "/fd/", open(image.file(), O_RDONLY | O_CLOEXEC));
  const char* words[] = {"addr2line", "--addresses",   "--inlines", "--functions",
                         "-e",        program.c_str(), nullptr};
  pid_t child = 0;
  posix_spawnp(&child, words[0], &actions, nullptr, const_cast<char**>(words), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return fdopen(ends[0], "r");
}

struct Frame {
  std::string function;
  std::string place;  // FILE:LINE
};

// Innermost first. Asking for address 0 as well marks the end of the answer.
std::vector<Frame> ask_addr2line(Code code) {
  static auto& started = *new std::map<std::string, FILE*>;
  const Image image = image_of(code);
  FILE*& answers = started[image.path];
  if (answers == nullptr) answers = start_addr2line(image);
  if (answers == nullptr) return {};
  const std::string question = text(Hex{Code(code - image.offset - 1)}, "\n0\n");
  if (send(fileno(answers), question.data(), question.size(), MSG_NOSIGNAL) < 0) return {};
  std::vector<Frame> frames;
  std::string words, before;
  int addresses = 0;
  for (char part[4096]; addresses < 2 && std::fgets(part, sizeof part, answers);) {
    words += part;
    if (!words.ends_with('\n')) continue;  // a template's name may be very long
    addresses += words.starts_with("0x");
    if (words.starts_with('/'))
      frames.push_back({before, words.substr(0, words.find(" (discriminator"))});
    before = std::exchange(words, "");
  }
  return frames;
}

Source look_up(Code code) {
  Source source;
  bool settled = false;
  for (const Frame& frame : ask_addr2line(code)) {
    const std::string& place = frame.place;
    auto under = [&](const char* folder) { return place.find(folder) != std::string::npos; };
    source.in_thrust |= under("/thrust/");
    source.in_curand |= under("/curand_kernel.h");
    if (under("/thrust/") && !under(".cu")) source.of_thrust = frame.function;
    if (settled) continue;
    settled = !under("/thrust/") && !under("/include/c++/") && !under("/usr/include/") &&
              !under("/simulator/include/") && !under("/cuda/std/");
    std::error_code ignored;
    const std::filesystem::path path = place.substr(0, place.rfind(':'));
    const std::string relative = std::filesystem::proximate(path, ignored);
    source.file = relative.starts_with("../../") ? path.lexically_normal().string() : relative;
    source.line = std::strtol(place.c_str() + place.rfind(':') + 1, nullptr, 10);
  }
  return source;
}

std::mutex lock;

}  // namespace

const Source& source_of(Code code) {
  static auto& known = *new std::map<Code, Source>;  // still needed while the program exits
  const std::lock_guard guard(lock);
  if (!known.contains(code)) known[code] = look_up(code);
  return known[code];
}

const std::vector<std::string>& lines_of(const std::string& file) {
  static auto& known = *new std::map<std::string, std::vector<std::string>>;
  const std::lock_guard guard(lock);
  auto [entry, is_new] = known.try_emplace(file);
  std::ifstream in(is_new ? file : "");
  for (std::string line; std::getline(in, line);) {
    entry->second.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  }
  return entry->second;
}

std::string quote_line(const std::string& file, int line) {
  const std::vector<std::string>& lines = lines_of(file);
  if (line < 1 || line > std::ssize(lines)) return "";
  const std::string& whole = lines[line - 1];
  return whole.substr(std::min(whole.size(), whole.find_first_not_of(" \t")), 160);
}

}  // namespace simulator

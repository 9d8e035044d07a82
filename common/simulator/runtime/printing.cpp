#include "printing.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "block.h"
#include "controls.h"
#include "words.h"

namespace simulator {
namespace {

std::string& waiting() {
  static auto& text = lasting<std::string>();
  return text;
}

}  // namespace

void Printed::add(int lane, std::string line) {
  if (!settings().silent) round_.emplace_back(counts_[lane]++, std::move(line));
}

void Printed::sort_round() {
  std::ranges::stable_sort(round_, {}, &std::pair<int, std::string>::first);
  for (const auto& [count, line] : round_) text_ += line;
  round_.clear();
  std::ranges::fill(counts_, 0);
}

void Printed::keep_text(uint64_t turn) { by_turn_.emplace_back(turn, std::exchange(text_, "")); }

void Printed::end_launch(std::span<Block* const> blocks) {
  decltype(by_turn_) all;
  for (Block* block : blocks) {
    auto more = std::exchange(block->printed.by_turn_, {});
    const auto middle = all.insert(all.end(), more.begin(), more.end());
    std::inplace_merge(all.begin(), middle, all.end());
  }
  for (const auto& [turn, lines] : all) waiting() += lines;
  if (waiting().size() > 16 << 20) flush_printing();
}

// CUDA has the sizes h, l and ll, and these types.
int check_format(const char* format, Code caller) {
  int values = 0;
  constexpr std::string_view types = "%cdiouxXpeEfgGaAs";
  for (const char* start = std::strchr(format, '%'); start != nullptr;) {
    const char* size = start + 1 + std::strspn(start + 1, "#+- 0123456789.*");
    const char* type = size + std::strspn(size, "hlLjzt");
    if (*type == '\0') break;
    values += int(*type != '%') + int(std::count(start, size, '*'));
    const std::string_view letters(size, type);
    const bool has_size = letters.empty() || letters == "h" || letters == "l" || letters == "ll";
    const bool has_type = types.find(*type) != types.npos;
    const bool takes_precision = std::string_view(start, size).find(".*") != std::string_view::npos;
    if ((!has_size || !has_type || takes_precision) && !was_reported(caller)) {
      report({"format",
              text("a GPU's printf does not have ", std::string(start, type + 1),
                   ", and may garble the values from there on"),
              {{"", caller}},
              "use a type of cdiouxXpeEfgGaAs, with no size but h, l or ll, and no .* in it. For a "
              "size_t, write %llu and cast it to unsigned long long."});
    }
    start = std::strchr(type + 1, '%');
  }
  return values;
}

void flush_printing() {
  if (waiting().empty()) return;
  const std::string lines = std::exchange(waiting(), "");
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

void flush_printing_at_exit() {
  if (waiting().empty()) return;
  flush_printing();
  std::fputs(
      "simulator: a GPU may lose what the last kernel printed, because the program ends"
      " without waiting for it. Add cudaDeviceSynchronize().\n",
      stderr);
}

}  // namespace simulator

// A kernel's printf. As on a GPU, the text comes out when the host next waits for the device.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "source.h"

namespace simulator {

struct Block;

// What the blocks on one core have printed.
class Printed {
 public:
  void add(int lane, std::string line);

  // A warp's lanes run together on a GPU, so each lane's first line comes before any second.
  void end_round() {
    if (!round_.empty()) sort_round();
  }
  void end_block(uint64_t turn) {
    end_round();
    if (!text_.empty()) keep_text(turn);
  }
  size_t fingerprint() const { return std::hash<std::string>()(text_); }  // of the block's so far
  static void end_launch(std::span<Block* const> blocks);

 private:
  void sort_round();
  void keep_text(uint64_t turn);

  std::vector<std::pair<int, std::string>> round_;
  int counts_[32] = {};
  std::string text_;
  std::vector<std::pair<uint64_t, std::string>> by_turn_;
};

// Reports a conversion that a GPU's printf does not have. Returns how many values the format takes,
// which is what that printf returns.
int check_format(const char* format, Code caller);

void flush_printing();
void flush_printing_at_exit();

}  // namespace simulator

// An equation as it was typed, beside the plain spelling that the parser reads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

// Each `at` is a place in the plain spelling.
class TypedEquation {
 public:
  explicit TypedEquation(std::string_view typed);

  // In lower case, and with x^(2) for x² and the like.
  const std::string& plain() const { return plain_; }

  char typed_at(size_t at) const { return typed_[place_of_[at]]; }

  // Throws lab::BadInput, which shows up to 40 typed characters on either side of the place.
  [[noreturn]] void fail(size_t at, const std::string& problem) const;

 private:
  void respell_next();

  std::string_view typed_;
  std::string plain_;
  std::vector<size_t> place_of_ = {0};  // in typed_, of each byte of plain_ and of its end
  bool after_superscript_ = false;
};

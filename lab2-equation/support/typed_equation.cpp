#include "typed_equation.h"

#include <algorithm>
#include <cctype>

#include "errors.h"
#include "names.h"

TypedEquation::TypedEquation(std::string_view typed) : typed_(typed) {
  while (place_of_.back() < typed.size()) respell_next();
}

void TypedEquation::respell_next() {
  const size_t from = place_of_.back();
  auto c = static_cast<unsigned char>(typed_[from]);
  std::string plain(1, std::isspace(c) ? ' ' : char(std::tolower(c)));
  size_t taken = 1;
  for (auto [fancy, replacement] : names::spellings) {
    if (!typed_.substr(from).starts_with(fancy)) continue;
    if (replacement.starts_with("^(") && after_superscript_) continue;  // x²³ is not x^(2)^(3)
    plain = replacement;
    taken = fancy.size();
  }
  after_superscript_ = plain.starts_with("^(");
  plain_ += plain;
  place_of_.resize(plain_.size(), from);
  place_of_.push_back(from + taken);
}

void TypedEquation::fail(size_t at, const std::string& problem) const {
  std::vector<std::string> characters;
  size_t column = 0;
  for (size_t i = 0; i < typed_.size(); ++i) {
    auto c = static_cast<unsigned char>(typed_[i]);
    if (characters.empty() || c >> 6 != 2) {  // a byte 10xxxxxx continues a UTF-8 character
      characters.emplace_back();
      column += i < place_of_[at];
    }
    characters.back() += c < ' ' || c == 0x7f ? ' ' : char(c);
  }
  const size_t first = column - std::min<size_t>(column, 40);
  std::string shown;
  for (size_t i = first; i < std::min(characters.size(), column + 40); ++i) shown += characters[i];
  throw lab::BadInput(lab::text("the equation, at character ", column + 1, ": ", problem, "\n  ",
                                shown, "\n  ", std::string(column - first, ' '), '^'));
}

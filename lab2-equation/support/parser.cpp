// A recursive-descent parser. Each function reads one level of precedence, and emits its operator
// after its operands, which is postfix order.
#include "parser.h"

#include <algorithm>
#include <charconv>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "errors.h"
#include "names.h"
#include "typed_equation.h"

namespace {

using names::Function;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

bool is_greek(char c) { return c == '\xce' || c == '\xcf'; }  // the first of two bytes

bool uses_unknown(const Program& f, int start = 0) {
  return std::count(f.op + start, f.op + f.length, Op::x) > 0;
}

const Function* function_named(std::string_view word) {
  const Function* found = std::ranges::find(names::functions, word, &Function::name);
  return found == std::end(names::functions) ? nullptr : found;
}

struct Fraction {
  long long top, bottom;
};

// In lowest terms, if the program from `start` on is one whole number over another, but for signs.
std::optional<Fraction> fraction_at(const Program& f, int start) {
  std::vector<Op> steps;
  std::vector<long long> numbers;
  for (int i = start; i < f.length; ++i) {
    if (f.op[i] != Op::negate) steps.push_back(f.op[i]);
    if (f.op[i] != Op::number) continue;
    if (f.number[i] != std::floor(f.number[i]) || f.number[i] >= 0x1p53) return {};
    numbers.push_back(static_cast<long long>(f.number[i]));
  }
  if (steps != std::vector{Op::number, Op::number, Op::divide} || numbers[1] == 0) return {};
  const long long common = std::gcd(numbers[0], numbers[1]);
  return Fraction{numbers[0] / common, numbers[1] / common};
}

class Parser {
 public:
  Parser(const TypedEquation& typed, bool capital_e_is_unknown)
      : typed_(typed), text_(typed.plain()), capital_e_is_unknown_(capital_e_is_unknown) {}

  Program equation() {
    if (!take_label()) at_ = 0;
    sum();
    if (take('=')) {
      sum();
      emit(Op::subtract);
    }
    if (peek() == ')') fail(at_, "this bracket was never opened");
    if (peek() == '=') fail(at_, "an equation has only one '='");
    if (at_ < text_.size()) fail_on_stray();
    return program_;
  }

 private:
  // "f(t) =" only names the function, and so does "y =", unless y is the unknown.
  bool take_label() {
    const char name = peek();
    if (std::string_view("fghpy").find(name) == std::string_view::npos) return false;
    ++at_;
    if (!take('(')) return name == 'y' && take('=') && !y_follows();
    if (!is_letter(peek())) return false;
    ++at_;
    return take(')') && take('=');
  }

  // As a name of its own: 2y has one, and neither "infinity" nor "y2" does.
  bool y_follows() const {
    for (size_t i = text_.find('y', at_); i != std::string::npos; i = text_.find('y', i + 1)) {
      const char next = text_[i + 1];
      if (!is_letter(text_[i - 1]) && !is_letter(next) && !is_digit(next)) return true;
    }
    return false;
  }

  [[noreturn]] void fail(size_t at, const std::string& problem) const { typed_.fail(at, problem); }

  [[noreturn]] void fail_on_stray() {
    if (peek() == ',') fail(at_, "a comma means nothing here; decimals take a point");
    if (is_digit(peek()) || peek() == '.') fail(at_, "an operator is missing before this number");
    fail(at_, "this character has no meaning here");
  }

  char peek() {
    while (text_[at_] == ' ') ++at_;
    return text_[at_];
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  bool next_is(std::string_view words) {
    return peek() && text_.compare(at_, words.size(), words) == 0;
  }

  // Inside bars, the next bar closes them.
  bool factor_is_next() {
    const char c = peek();
    return c == '(' || is_letter(c) || is_greek(c) || next_is("√") || (c == '|' && !in_bars_);
  }

  void emit(Op op, double number = 0) {
    if (program_.length == Program::longest) {
      fail(at_, lab::text("more than ", Program::longest, " numbers and operations"));
    }
    stack_ += 1 - operands(op);
    if (stack_ > Program::deepest) {
      fail(at_, lab::text("nested so deeply that over ", Program::deepest, " values are waiting"));
    }
    program_.op[program_.length] = op;
    program_.number[program_.length++] = number;
  }

  // The exponent is the program from `start` on. As at school, an odd root of a negative number is
  // real: x^(2/3) is |x|^(2/3), and x^(1/3) has the sign of x.
  void emit_power(int start) {
    const std::optional<Fraction> exponent = fraction_at(program_, start);
    if (!exponent || exponent->bottom == 1 || exponent->bottom % 2 == 0) return emit(Op::power);
    if (exponent->top % 2 == 1) return emit(Op::odd_power);
    if (program_.op[start - 1] != Op::abs) {  // which goes between the base and the exponent
      emit(Op::abs);
      const int end = program_.length;
      std::rotate(program_.op + start, program_.op + end - 1, program_.op + end);
      std::rotate(program_.number + start, program_.number + end - 1, program_.number + end);
    }
    emit(Op::power);
  }

  void sum() {
    product();
    while (peek() == '+' || peek() == '-') {
      Op op = text_[at_++] == '+' ? Op::add : Op::subtract;
      product();
      emit(op);
    }
  }

  // A name or a bracket straight after a factor multiplies it, unless readers could disagree.
  void product() {
    bool ambiguous = signed_factor();
    while (peek() == '*' || peek() == '/' || factor_is_next()) {
      const bool divides = take('/');
      if (!divides && !take('*') && ambiguous) {
        fail(at_, "ambiguous, as 1/2x and e^2x are; add brackets or a '*'");
      }
      ambiguous = signed_factor() || divides;
      emit(divides ? Op::divide : Op::multiply);
    }
  }

  // Returns whether the factor ends in an exponent that a following factor might belong to. That is
  // so for e^2x, but nobody reads x^2 sin(x) or x^2(x+1) in two ways.
  bool signed_factor() {
    if (++nesting_ > deepest_nesting)
      fail(at_, lab::text("nested over ", deepest_nesting, " deep"));
    bool open_ended = false;
    if (take('-')) {
      open_ended = signed_factor();
      emit(Op::negate);
    } else if (take('+')) {
      open_ended = signed_factor();
    } else if (next_is("√")) {
      at_ += std::string_view("√").size();
      open_ended = peek() != '(';
      if (open_ended) {
        signed_factor();
      } else {
        bracket();
      }
      emit(Op::sqrt);
      if (!open_ended) open_ended = exponent(true);
    } else {
      const int start = program_.length;
      primary();
      open_ended = exponent(!uses_unknown(program_, start));
    }
    --nesting_;
    return open_ended;
  }

  bool exponent(bool constant_base) {
    if (!take('^')) return false;
    const bool bracketed = peek() == '(';
    const int start = program_.length;
    signed_factor();  // so 2^3^2 is 2^(3^2), and 2^-x is allowed
    emit_power(start);
    return !bracketed && (constant_base || (next_is(unknown_) && !function_is_next()));
  }

  bool function_is_next() {
    size_t end = at_;
    while (is_letter(text_[end]) || is_digit(text_[end])) ++end;
    return function_named(text_.substr(at_, end - at_)) != nullptr;
  }

  void primary() {
    if (peek() == '(') return bracket();
    if (peek() == '|') return bars();
    if (is_letter(peek()) || is_greek(peek())) return name();
    if (is_digit(peek()) || peek() == '.') return emit(Op::number, read_number());
    if (at_ == text_.size() || std::string_view(")*/^=").find(peek()) != std::string_view::npos) {
      fail(at_, "expected a number, x, a function or a bracket");
    }
    fail_on_stray();
  }

  void bracket() {
    const size_t opened = at_++;
    enclosed_sum(false);
    close(opened, ')');
  }

  void bars() {
    const size_t opened = at_++;
    enclosed_sum(true);
    close(opened, '|');
    emit(Op::abs);
  }

  void enclosed_sum(bool in_bars) {
    const bool outer = std::exchange(in_bars_, in_bars);
    sum();
    in_bars_ = outer;
  }

  void close(size_t opened, char closer) {
    if (take(closer)) return;
    if (at_ == text_.size() || peek() == '=' || peek() == ')') {
      fail(opened, closer == '|' ? "this bar is never closed" : "this bracket is never closed");
    }
    fail_on_stray();
  }

  double read_number() {
    double value = 0;
    auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error == std::errc::result_out_of_range) fail(at_, "a double cannot hold this number");
    if (error != std::errc()) fail(at_, "this is not a number");
    at_ = end - text_.data();
    return value;
  }

  void name() {
    const bool from_numpy =
        next_is("np.") || next_is("numpy.") || next_is("scipy.") || next_is("special.");
    for (std::string_view library : names::libraries) at_ += next_is(library) ? library.size() : 0;
    const size_t start = at_;
    if (is_greek(text_[at_]) && at_ + 1 < text_.size()) {
      at_ += 2;
    } else {
      while (is_letter(text_[at_]) || is_digit(text_[at_])) ++at_;
    }
    const std::string word = text_.substr(start, at_ - start);
    if (word == "pi") return emit(Op::number, std::numbers::pi);
    if (word == "e" && !(capital_e_is_unknown_ && typed_.typed_at(start) == 'E')) {
      return emit(Op::number, std::numbers::e);
    }
    if (const Function* function = function_named(word)) {
      return call(*function, from_numpy);
    }
    const bool one_letter = word.size() == (is_greek(word[0]) ? 2U : 1U);
    // t(t + 1) is a product, but f(x) is a function that we do not know.
    const bool called = peek() == '(' && text_.find(word, at_) == std::string::npos;
    if (one_letter && !called && !uses_unknown(program_)) unknown_ = word;
    if (word == unknown_) return emit(Op::x);

    const bool product = word.starts_with(unknown_) && function_named(word.substr(unknown_.size()));
    if (peek() == '(' && !product) {
      fail(start,
           "unknown function " + lab::quote(word) + "; support/README.md lists those there are");
    }
    if (one_letter) fail(start, "a second unknown, after " + lab::quote(unknown_));
    fail(start, "unknown name " + lab::quote(word) +
                    "; the unknown is one letter, functions need brackets, and products a '*'");
  }

  // sin(x), sin^2(x), log(x, 2) or max(x, 1, 2).
  void call(const Function& function, bool from_numpy) {
    const double power = power_of_function();
    if (peek() != '(')
      fail(at_, lab::text("write ", function.name, "(...), with the bracket next"));
    const size_t opened = at_++;
    if (function.reciprocal) emit(Op::number, 1);
    enclosed_sum(false);
    if (function.op == Op::sinc && from_numpy) {  // whose sinc(x) is sin(pi x) / (pi x)
      emit(Op::number, std::numbers::pi);
      emit(Op::multiply);
    }
    if (operands(function.op) == 1) emit(function.op);
    if (operands(function.op) == 2 && peek() != ',') {
      fail(at_, lab::text(function.name, " takes two values, with a comma between them"));
    }
    for (bool more = operands(function.op) == 2 || function.name == "log"; more && take(',');) {
      const int start = program_.length;
      enclosed_sum(false);
      if (function.op == Op::power) {
        emit_power(start);
      } else {
        emit(function.op);
      }
      if (function.op == Op::log) emit(Op::divide);
      more = function.op == Op::min || function.op == Op::max;
    }
    close(opened, ')');
    if (function.reciprocal) emit(Op::divide);
    if (power == 1) return;
    emit(Op::number, power);
    emit(Op::power);
  }

  double power_of_function() {
    if (!take('^')) return 1;
    const size_t opened = at_;
    const bool bracketed = take('(');
    if (!is_digit(peek()))
      fail(at_, "only a power such as sin^2(x) may stand here; an inverse is asin(x)");
    const double power = read_number();
    if (bracketed) close(opened, ')');
    return power;
  }

  const TypedEquation& typed_;
  const std::string& text_;
  bool capital_e_is_unknown_;
  std::string unknown_ = "x";
  bool in_bars_ = false;
  size_t at_ = 0;
  int nesting_ = 0;
  int stack_ = 0;
  Program program_{};
};

}  // namespace

Program parse_equation(std::string_view equation) {
  if (equation.size() > longest_equation) {
    throw lab::BadInput(lab::text("an equation may have ", longest_equation,
                                  " bytes, and this has ", equation.size()));
  }
  const TypedEquation typed(equation);
  // E is the constant, unless the equation has no other unknown, as in E - 0.5 sin(E) = 1.
  const Program f = Parser(typed, false).equation();
  return uses_unknown(f) ? f : Parser(typed, true).equation();
}

std::optional<double> parse_constant(std::string_view expression) {
  try {
    const Program f = parse_equation(expression);
    if (expression.find('=') != std::string_view::npos || uses_unknown(f)) return {};
    const double value = evaluate(f, 0);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  } catch (const lab::BadInput&) {
    return {};
  }
}

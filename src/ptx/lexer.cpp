#include "ptx/lexer.hpp"

#include <bit>
#include <charconv>

namespace warpbook::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%' ||
         c == '.';
}

template <class Number, class... Base>
bool parse_whole(std::string_view text, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc{} && end == text.end();
}

bool parse_literal(std::string_view text, Operand& literal) {
  literal.kind = Operand::Kind::integer;
  if (text.ends_with('U')) text.remove_suffix(1);
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  if (prefix == 'f') literal.kind = Operand::Kind::single;
  if (prefix == 'd') literal.kind = Operand::Kind::real;
  if (prefix == 'f' || prefix == 'd' || prefix == 'x') return parse_whole(text.substr(2), literal.bits, 16);
  if (prefix == 'b') return parse_whole(text.substr(2), literal.bits, 2);
  if (parse_whole(text, literal.bits, text.starts_with('0') ? 8 : 10)) return true;

  double value = 0;
  if (text.find_first_of(".eE") == std::string_view::npos || !parse_whole(text, value)) return false;
  literal.kind = Operand::Kind::real;
  literal.bits = std::bit_cast<std::uint64_t>(value);
  return true;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { advance(); }

bool Lexer::at_number() const { return !done() && (is_digit(token_[0]) || token_[0] == '-'); }

std::string_view Lexer::take() {
  if (done()) fail("the text ends too early");
  const std::string_view taken = token_;
  advance();
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("expected `" + std::string(token) + "` before `" + std::string(token_) + "`");
}

void Lexer::skip_past(char mark) {
  const std::size_t found = text_.find(mark, position_ - token_.size());
  if (found == std::string_view::npos) fail(std::string("expected `") + mark + "`");
  position_ = found + 1;
  advance();
}

Operand Lexer::number() {
  const bool negative = accept("-");
  Operand literal;
  if (!parse_literal(token_, literal)) fail("`" + std::string(token_) + "` is not a number");
  advance();
  if (!negative) return literal;
  if (literal.kind == Operand::Kind::integer) literal.bits = 0 - literal.bits;
  if (literal.kind == Operand::Kind::single) literal.bits ^= 1ULL << 31;
  if (literal.kind == Operand::Kind::real) literal.bits ^= 1ULL << 63;
  return literal;
}

std::uint64_t Lexer::integer(std::uint64_t limit) {
  const Operand literal = number();
  if (literal.kind != Operand::Kind::integer || literal.bits > limit) {
    fail("expected a whole number of at most " + std::to_string(limit));
  }
  return literal.bits;
}

std::int64_t Lexer::optional_offset() {
  return accept("+") || token_ == "-" ? static_cast<std::int64_t>(number().bits) : 0;
}

std::string Lexer::quoted() {
  if (!token_.starts_with('"')) fail("expected a string");
  const std::string_view raw = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < raw.size(); ++i) {
    unsigned octal = 0;
    if (raw[i] != '\\') {
      text += raw[i];
    } else if (parse_whole(raw.substr(i + 1, 3), octal, 8)) {
      text += static_cast<char>(octal);  // How nvcc writes the non-ASCII bytes of a path.
      i += 3;
    } else {
      text += raw[++i];
    }
  }
  return text;
}

void Lexer::fail(const std::string& problem) const {
  const auto line = std::ranges::count(text_.substr(0, position_), '\n') + 1;
  throw Error("PTX line " + std::to_string(line) + ": " + problem);
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    if (static_cast<unsigned char>(text_[position_]) <= ' ') {
      ++position_;
    } else if (text_.substr(position_, 2) == "//") {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (text_.substr(position_, 2) == "/*") {
      position_ = std::min(text_.find("*/", position_ + 2), text_.size() - 2) + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skip_blanks();
  const std::size_t start = position_;
  if (position_ < text_.size() && text_[position_] == '"') {
    for (++position_; position_ < text_.size() && text_[position_] != '"'; ++position_) {
      if (text_[position_] == '\\') ++position_;
    }
    if (position_++ >= text_.size()) fail("a string is not closed");
  } else {
    while (position_ < text_.size()) {
      if (is_word_character(text_[position_])) {
        ++position_;
      } else if (text_.substr(position_, 2) == "::") {
        position_ += 2;
      } else {
        break;
      }
    }
    if (position_ == start && position_ < text_.size()) ++position_;
  }
  token_ = text_.substr(start, position_ - start);
}

}  // namespace warpbook::ptx

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace warpbook::ptx {

/// Splits PTX into words (dots included), strings and single punctuation marks, one token ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool done() const { return token_.empty(); }
  [[nodiscard]] bool at_number() const;

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  /// Drops everything up to and including the next `mark`.
  void skip_past(char mark);

  /// An integer or floating-point literal, with its sign.
  Operand number();
  std::uint64_t integer(std::uint64_t limit);
  /// The `+8` or `+-8` after a name, or 0.
  std::int64_t optional_offset();
  std::string quoted();

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void skip_blanks();
  void advance();

  std::string_view text_;
  std::size_t position_ = 0;
  std::string_view token_;
};

}  // namespace warpbook::ptx

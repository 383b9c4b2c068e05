#include "ptx/constant_expression.hpp"

namespace warpbook::ptx {
namespace {

constexpr unsigned kMaxDepth = 64;

/// As in C; 0 for a token that is no operator. A shift arrives as two tokens.
int precedence(std::string_view token) {
  if (token == "*" || token == "/") return 6;
  if (token == "+" || token == "-") return 5;
  if (token == "<" || token == ">") return 4;
  if (token == "&") return 3;
  if (token == "^") return 2;
  return token == "|" ? 1 : 0;
}

std::uint64_t combine(const Lexer& lexer, char operation, std::uint64_t a, std::uint64_t b) {
  switch (operation) {
    case '*': return a * b;
    case '+': return a + b;
    case '-': return a - b;
    case '<': return a << b % 64;
    case '>': return static_cast<std::uint64_t>(static_cast<std::int64_t>(a) >> b % 64);
    case '&': return a & b;
    case '^': return a ^ b;
    case '|': return a | b;
    default: break;
  }
  if (b == 0) lexer.fail("a constant is divided by zero");
  if (b == UINT64_MAX) return 0 - a;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b));
}

Operand read_expression(Lexer& lexer, int above, unsigned depth) {
  if (depth > kMaxDepth) lexer.fail("a constant nests too deeply");
  Operand value;
  if (lexer.accept("(")) {
    value = read_expression(lexer, 0, depth + 1);
    lexer.expect(")");
  } else if (lexer.accept("~")) {
    value = read_expression(lexer, precedence("*"), depth + 1);
    value.bits = ~value.bits;
  } else {
    value = lexer.number();
  }
  while (value.kind == Operand::Kind::integer && precedence(lexer.peek()) > above) {
    const std::string_view operation = lexer.take();
    if (operation == "<" || operation == ">") lexer.expect(operation);
    const Operand right = read_expression(lexer, precedence(operation), depth + 1);
    value.bits = combine(lexer, operation[0], value.bits, right.bits);
  }
  return value;
}

}  // namespace

Operand read_constant_expression(Lexer& lexer) { return read_expression(lexer, 0, 0); }

}  // namespace warpbook::ptx

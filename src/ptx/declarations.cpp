#include "ptx/declarations.hpp"

#include <bit>
#include <cstring>

namespace warpbook::ptx {
namespace {

constexpr std::uint64_t kMaxVariableBytes = 1ULL << 31;
constexpr std::uint64_t kMaxAlignment = 1U << 16;

/// Reads one word such as `.align` or `.ptr.global.align`, with its argument.
void read_attribute(Lexer& lexer, Variable& variable, unsigned& vector_length) {
  const std::string_view word = lexer.take().substr(1);
  if (word.ends_with("align")) {
    const auto alignment = static_cast<std::uint32_t>(lexer.integer(kMaxAlignment));
    if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
    // After the type, it describes what a pointer parameter points to.
    if (variable.type == Type::none) variable.alignment = alignment;
  } else if (word == "attribute") {
    lexer.expect("(");
    variable.managed = lexer.peek() == ".managed";
    lexer.skip_past(')');
  } else if (word == "v2" || word == "v4") {
    vector_length = word == "v2" ? 2 : 4;
  } else if (const auto type = type_named(word); type && size_of(*type) != 0) {
    variable.type = *type;
  } else if (!word.starts_with("ptr") && !space_named(word)) {
    lexer.fail("unknown attribute ." + std::string(word));
  }
}

Operand read_address_constant(Lexer& lexer, const SymbolTable& symbols) {
  const bool generic = lexer.accept("generic");
  if (generic) lexer.expect("(");
  const auto found = symbols.find(lexer.peek());
  if (found == symbols.end()) lexer.fail("unknown name `" + std::string(lexer.peek()) + "`");
  lexer.take();
  if (generic) lexer.expect(")");
  Operand symbol = found->second;
  symbol.offset = lexer.optional_offset();
  return symbol;
}

void read_element(Lexer& lexer, const SymbolTable& symbols, Variable& variable) {
  const unsigned size = size_of(variable.type);
  const std::size_t at = variable.initial.size();
  variable.initial.resize(at + size);
  if (!lexer.at_number()) {
    variable.relocations.push_back({at, size, 0, read_address_constant(lexer, symbols)});
    return;
  }
  Operand literal = lexer.number();
  if (lexer.accept("(")) {
    const auto shift = static_cast<unsigned>(std::countr_zero(literal.bits)) % 64;
    variable.relocations.push_back({at, size, shift, read_address_constant(lexer, symbols)});
    lexer.expect(")");
    return;
  }
  if (variable.type == Type::f32 && literal.kind == Operand::Kind::real) {
    literal.bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.bits)));
  }
  std::memcpy(&variable.initial[at], &literal.bits, size);
}

}  // namespace

Declaration read_declaration(Lexer& lexer, Space space) {
  Variable variable;
  variable.space = space;
  unsigned vector_length = 1;
  while (lexer.peek().starts_with('.')) read_attribute(lexer, variable, vector_length);
  if (variable.type == Type::none) lexer.fail("a variable has no type");

  const unsigned element_size = size_of(variable.type) * vector_length;
  variable.alignment = std::max(variable.alignment, element_size);
  variable.size = element_size;
  const std::string_view name = lexer.take();
  variable.name = name;
  while (lexer.accept("[")) {
    variable.size *= lexer.peek() == "]" ? 0 : lexer.integer(kMaxVariableBytes);
    if (variable.size > kMaxVariableBytes) lexer.fail("`" + variable.name + "` is larger than 2 GiB");
    lexer.expect("]");
  }
  return {name, std::move(variable)};
}

void read_initialiser(Lexer& lexer, const SymbolTable& symbols, Variable& variable) {
  if (!lexer.accept("=")) return;
  while (lexer.peek() != ";") {
    if (!lexer.accept("{") && !lexer.accept("}") && !lexer.accept(",")) read_element(lexer, symbols, variable);
  }
  if (variable.size == 0) variable.size = variable.initial.size();
  if (variable.initial.size() > variable.size) lexer.fail("`" + variable.name + "` has too many values");
}

bool skip_annotation(Lexer& lexer) {
  if (!lexer.accept(".pragma")) return false;
  lexer.skip_past(';');
  return true;
}

}  // namespace warpbook::ptx

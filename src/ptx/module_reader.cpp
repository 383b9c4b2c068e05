#include "ptx/declarations.hpp"

namespace warpbook::ptx {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{256} << 20;

void read_variable(Lexer& lexer, Space space, SymbolTable& symbols, Module& module) {
  auto [name, variable] = read_declaration(lexer, space);
  const Operand fresh{.kind = Operand::Kind::variable, .index = static_cast<std::uint32_t>(module.variables.size())};
  const auto [entry, added] = symbols.try_emplace(name, fresh);
  if (entry->second.kind != Operand::Kind::variable) lexer.fail("`" + variable.name + "` is a function");
  const std::uint32_t index = entry->second.index;
  if (added) module.variables.emplace_back();
  read_initialiser(lexer, symbols, variable);
  lexer.expect(";");
  module.variables[index] = std::move(variable);
}

void read_file_name(Lexer& lexer, Module& module) {
  const auto number = static_cast<std::uint32_t>(lexer.integer(UINT32_MAX));
  module.files[number] = lexer.quoted();
  while (lexer.accept(",")) lexer.take();  // A timestamp and a size.
}

void read_directive(Lexer& lexer, SymbolTable& symbols, Module& module) {
  const std::string_view word = lexer.take();
  if (word == ".visible" || word == ".extern" || word == ".weak" || word == ".common") return;
  const auto space = space_named(word.substr(1));
  if (word == ".version") {
    lexer.take();
  } else if (word == ".address_size") {
    lexer.expect("64");
  } else if (word == ".target") {
    lexer.take();
    while (lexer.accept(",")) module.debug |= lexer.take() == "debug";
  } else if (word == ".file") {
    read_file_name(lexer, module);
  } else if (word == ".section") {
    lexer.skip_past('}');
  } else if (word == ".entry" || word == ".func") {
    read_function(lexer, word == ".entry", symbols, module);
  } else if (space && space != Space::local && space != Space::param) {
    read_variable(lexer, *space, symbols, module);
  } else {
    lexer.fail("unknown directive `" + std::string(word) + "`");
  }
}

}  // namespace

Module read_module(std::string_view text) {
  if (text.size() > kMaxTextBytes) throw Error("the PTX is larger than 256 MiB");
  Lexer lexer(text);
  Module module;
  SymbolTable symbols;
  while (!lexer.done()) {
    if (!skip_annotation(lexer)) read_directive(lexer, symbols, module);
  }
  return module;
}

}  // namespace warpbook::ptx

// What the module reader and the function reader share.
#pragma once

#include <string_view>
#include <unordered_map>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpbook::ptx {

/// The keys point into the PTX text.
using SymbolTable = std::unordered_map<std::string_view, Operand>;

/// The words of a declaration up to and including its name, such as `.align 4 .b8 tile`.
struct Declaration {
  std::string_view name;
  Variable variable;
};

/// Reads a declaration after its state space: attributes, type, name and dimensions.
Declaration read_declaration(Lexer& lexer, Space space);

/// Reads `= value` or `= {values}`, if it is there.
void read_initialiser(Lexer& lexer, const SymbolTable& symbols, Variable& variable);

/// Reads a function after `.entry` or `.func`, and adds it to the module and its symbols.
void read_function(Lexer& lexer, bool is_kernel, SymbolTable& symbols, Module& module);

/// Drops a directive that has no effect on what a program computes. False if the next token is none.
bool skip_annotation(Lexer& lexer);

}  // namespace warpbook::ptx

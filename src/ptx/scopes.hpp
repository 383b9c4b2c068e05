#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/declarations.hpp"

namespace warpbook::ptx {

/// The names inside one function. Braces nest, and inline assembly reuses names and labels inside them.
class Scopes {
 public:
  Scopes(const Lexer& lexer, const SymbolTable& module_symbols, Function& function)
      : lexer_(lexer), module_symbols_(module_symbols), function_(function) {}

  void open();
  /// Points the branches made in this scope at their labels.
  void close();
  [[nodiscard]] std::size_t depth() const { return scopes_.size(); }

  void declare(std::string_view name, const Operand& operand) { scopes_.back().names[name] = operand; }
  Operand new_register(Type type);
  /// `%r<12>`: registers get numbers only when they are used.
  void declare_registers(std::string_view prefix, Type type, std::uint64_t count);
  Operand find(std::string_view name);

  /// Labels the instruction that will be added next.
  void declare_label(std::string_view name);
  void declare_label_list(std::string_view name, std::vector<std::string_view> labels);
  /// The instruction that will be added next branches to this label, or list of labels.
  void branch_to(std::string_view name);

 private:
  struct RegisterRange {
    Type type;
    std::uint64_t count;
  };
  struct Branch {
    std::size_t instruction;
    std::size_t target;
    std::string_view label;
  };
  struct Scope {
    SymbolTable names;
    std::unordered_map<std::string_view, RegisterRange> ranges;
    std::unordered_map<std::string_view, std::uint32_t> labels;
    std::vector<Branch> branches;
  };

  const Lexer& lexer_;
  const SymbolTable& module_symbols_;
  Function& function_;
  std::vector<Scope> scopes_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> label_lists_;
};

}  // namespace warpbook::ptx

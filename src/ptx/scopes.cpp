#include "ptx/scopes.hpp"

#include <charconv>
#include <ranges>

namespace warpbook::ptx {

constexpr std::size_t kMaxNesting = 64;

void Scopes::open() {
  if (depth() == kMaxNesting) lexer_.fail("braces nest deeper than " + std::to_string(kMaxNesting));
  scopes_.emplace_back();
}

void Scopes::close() {
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (const Branch& branch : scope.branches) {
    if (const auto label = scope.labels.find(branch.label); label != scope.labels.end()) {
      std::vector<std::uint32_t>& targets = function_.body[branch.instruction].targets;
      targets.resize(std::max(targets.size(), branch.target + 1));
      targets[branch.target] = label->second;
    } else if (scopes_.empty()) {
      lexer_.fail("unknown label `" + std::string(branch.label) + "`");
    } else {
      scopes_.back().branches.push_back(branch);
    }
  }
}

Operand Scopes::new_register(Type type) {
  function_.registers.push_back(type);
  return {.kind = Operand::Kind::reg, .index = static_cast<std::uint32_t>(function_.registers.size() - 1)};
}

void Scopes::declare_registers(std::string_view prefix, Type type, std::uint64_t count) {
  scopes_.back().ranges[prefix] = {type, count};
}

Operand Scopes::find(std::string_view name) {
  const std::string_view prefix = name.substr(0, name.find_last_not_of("0123456789") + 1);
  std::uint64_t number = UINT64_MAX;
  std::from_chars(name.begin() + prefix.size(), name.end(), number);
  for (Scope& scope : std::views::reverse(scopes_)) {
    if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
    const auto range = scope.ranges.find(prefix);
    if (range != scope.ranges.end() && number < range->second.count) {
      return scope.names[name] = new_register(range->second.type);
    }
  }
  if (const auto known = module_symbols_.find(name); known != module_symbols_.end()) return known->second;
  if (name == "_") return {};
  if (name == "WARP_SZ") return {.kind = Operand::Kind::integer, .bits = 32};
  if (!name.starts_with('%')) lexer_.fail("unknown name `" + std::string(name) + "`");
  return {.kind = Operand::Kind::special, .name = std::string(name)};
}

void Scopes::declare_label(std::string_view name) {
  scopes_.back().labels[name] = static_cast<std::uint32_t>(function_.body.size());
}

void Scopes::declare_label_list(std::string_view name, std::vector<std::string_view> labels) {
  label_lists_[name] = std::move(labels);
}

void Scopes::branch_to(std::string_view name) {
  const auto list = label_lists_.find(name);
  const std::vector<std::string_view> labels = list == label_lists_.end() ? std::vector{name} : list->second;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    scopes_.back().branches.push_back({function_.body.size(), i, labels[i]});
  }
}

}  // namespace warpbook::ptx

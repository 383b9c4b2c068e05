#include "analysis/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpbook::analysis {

std::optional<std::string> demangle(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain ? std::optional<std::string>(plain.get()) : std::nullopt;
}

std::string short_name(const std::string& mangled) {
  const std::optional<std::string> demangled = demangle(mangled);
  if (!demangled) return mangled;

  // Keeps the last component, and leaves out the result type, the scopes and the parameters.
  std::string name;
  int angles = 0;
  int parentheses = 0;
  for (const char c : *demangled) {
    angles += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (angles == 0 && c == '(') ++parentheses;
    if (parentheses == 0) name += c;
    if (angles == 0 && c == ')') --parentheses;
    if (angles == 0 && parentheses == 0 && (c == ':' || c == ' ')) name.clear();
  }
  constexpr std::size_t kLongest = 60;  // Library kernels have pages of template arguments.
  return name.size() > kLongest ? name.substr(0, name.find('<')) : name;
}

}  // namespace warpbook::analysis

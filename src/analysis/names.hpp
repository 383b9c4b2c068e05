#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simulator/memory.hpp"

namespace warpbook::analysis {

/// An array or pointer as the source declares it.
struct Declared {
  std::string name;
  std::uint64_t element_size = 0;           ///< 0 if unknown.
  std::vector<std::uint64_t> dimensions{};  ///< None for a scalar; one, of 0, for a pointer.
};

/// What PTX does not say. It is asked only when there is something to report, so it may be slow.
class Names {
 public:
  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  virtual ~Names() = default;

  /// Both take mangled names.
  virtual std::optional<Declared> parameter(const std::string& /*kernel*/, std::size_t /*index*/) { return {}; }
  virtual std::optional<Declared> variable(const std::string& /*symbol*/) { return {}; }
  /// For an allocation that the kernel has no name for.
  virtual std::string label_of(const simulator::Region& /*region*/) { return "global memory"; }
  /// Such as "a.cu:14"; empty if unknown.
  virtual std::string freed_at(const simulator::Region& /*region*/) { return {}; }
};

/// Nothing for a name that is not a mangled one.
std::optional<std::string> demangle(const std::string& mangled);

/// `_Z4fillILi3EEvPf` -> `fill<3>`, and `_ZZ4fillPfE4tile` -> `tile`.
std::string short_name(const std::string& mangled);

}  // namespace warpbook::analysis

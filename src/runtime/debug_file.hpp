#pragma once

#include <elfutils/libdw.h>
#include <fcntl.h>

#include <filesystem>
#include <memory>

#include "runtime/channel.hpp"

namespace warpbook::runtime {

/// The DWARF of an executable or a cubin; null if it has none.
class DebugFile {
 public:
  explicit DebugFile(const std::filesystem::path& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)), dwarf_(dwarf_begin(file_.get(), DWARF_C_READ), dwarf_end) {}

  [[nodiscard]] Dwarf* get() const { return dwarf_.get(); }

  template <class Visit>
  void for_each_unit(Visit visit) const {
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (get() != nullptr && dwarf_get_units(get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) visit(root);
  }

 private:
  Descriptor file_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
};

}  // namespace warpbook::runtime

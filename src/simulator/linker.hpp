#pragma once

#include <map>
#include <optional>
#include <set>

#include "simulator/program.hpp"

namespace warpbook::simulator {

/// Builds one Kernel: finds what it can call, lays out its shared memory and stack, and pools its constants.
class Linker {
 public:
  explicit Linker(const Program& program) : program_(program), module_(program.module()) {}

  Kernel link(u32 entry) &&;

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] u32 frame_bytes(const ptx::Function& function) const;
  /// The address of a variable in its own state space, or of a function.
  [[nodiscard]] Address address_of(const ptx::Operand& symbol) const;
  /// Cooperative groups find their scratch memory through this special register.
  static constexpr std::string_view kReservedShared = "%reserved_smem_offset_1";
  [[nodiscard]] Address reserved_shared_address() const { return reserved_shared_.value_or(0); }
  Slot constant(u64 bits, Width width);

 private:
  void find_reachable(u32 entry);
  void lay_out_shared_memory();
  /// UINT32_MAX if there is no bound.
  u32 stack_bytes(u32 function, unsigned depth);

  const Program& program_;
  const ptx::Module& module_;
  Kernel kernel_;
  std::set<u32> reachable_;
  std::set<u32> shared_variables_;
  std::map<u32, Address> shared_addresses_;
  std::optional<Address> reserved_shared_;
  std::map<u32, u32> stack_bytes_;
  std::map<std::pair<u64, Width>, Slot> constants_;
  u32 stack_alignment_ = 16;
};

}  // namespace warpbook::simulator

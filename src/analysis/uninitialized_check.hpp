#pragma once

#include "analysis/definedness.hpp"
#include "analysis/undefined_bits.hpp"

namespace warpbook::analysis {

/// Does a value that nobody wrote make a difference?
///
/// Reading it is no fault: structs have padding, compilers load ahead, and a tile may hold junk in rows whose sums
/// are thrown away. So it is followed through registers, and reported when it decides a branch or an address, or
/// when something computed from it reaches global memory. Warps that read none pay for no following.
class UninitializedCheck final : public Check {
 public:
  UninitializedCheck(Notebook& notebook, Definedness& global, const simulator::Launch& launch);

  [[nodiscard]] std::vector<Event> events() const override;
  void on_block_start(const simulator::Block& block) override;
  void on_barrier(const simulator::BarrierRelease& release) override;
  void on_call(const Warp& warp, LaneMask lanes) override;
  void on_op(const Warp& warp, const Op& op, LaneMask lanes) override;
  void on_access(const WarpAccess& access) override;
  void on_exchange(const simulator::Exchange& exchange) override;

  /// Where an undefined value was first seen.
  struct Origin {
    enum class Kind : u8 { memory, variable, absent_lane };

    Kind kind;
    LineId line;
    ThreadId thread;
    const Region* region = nullptr;
    u32 offset = 0;               ///< Or the absent lane.
    unsigned returned_early = 0;  ///< Threads that had ended before the latest barrier.
  };

 private:
  struct WarpState {
    bool followed = false;
    simulator::ZeroedArray<u8> local;
    UndefinedBits offered;
  };

  UndefinedView follow(const Warp& warp);
  u8 origin_for(const Origin& origin);
  void load(const WarpAccess& access, const u8* states, u64 defined_prefix);
  void store(const WarpAccess& access, u8* states, DefinedBytes* global);
  /// Reports the tagged lanes and clears their tags, so that a cause is told once.
  void report_use(const Warp& warp, const Op& op, UndefinedBits& tag, LaneMask lanes, std::string_view use);

  Definedness::Cache global_;
  bool debug_;
  u32 stack_bytes_;
  unsigned returned_early_ = 0;
  std::vector<u8> shared_;
  std::vector<u32> shared_prefix_;  ///< By array: it is defined from its start to here.
  std::vector<WarpState> warps_;
  RegisterTags<UndefinedBits> tags_;
  std::vector<Origin> origins_;
};

}  // namespace warpbook::analysis

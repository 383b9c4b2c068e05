#include "analysis/undefined_bits.hpp"

namespace warpbook::analysis {
namespace {

using simulator::Slot;

constexpr std::size_t kMaxOperands = 6;

bool is_wholly_undefined(UndefinedView tags, Slot slot, unsigned lane) {
  const u64 all = slot.width == simulator::Width::wide ? UINT64_MAX : UINT32_MAX;
  return has_lane(tags[slot].lanes, lane) && (tags[slot].bits[lane] & all) == all;
}

/// Runs the op on copies of its sources, with every undefined bit set to `fill`.
Lanes<u64> evaluate(const Warp& warp, const Op& op, LaneMask lanes, UndefinedView tags, u64 fill) {
  std::array<simulator::RegisterUnit, 2 * kMaxOperands> registers{};
  const simulator::Context copies{.banks = {reinterpret_cast<std::byte*>(registers.data())}};
  thread_local Op trial;  // Kept, so that its vectors are allocated once.
  trial = op;
  u32 offset = 0;
  const auto move_aside = [&](Slot& slot) { slot = {std::exchange(offset, offset + slot.bytes()), false, slot.width}; };
  for (std::size_t i = 0; i < op.sources.size(); ++i) {
    move_aside(trial.sources[i]);
    const UndefinedBits& tag = tags[op.sources[i]];
    for (const unsigned lane : EachLane{lanes}) {
      u64 undefined = has_lane(tag.lanes, lane) ? tag.bits[lane] : 0;
      if (op.sources[i].width == simulator::Width::predicate) undefined = u64{undefined != 0};
      copies.set(trial.sources[i], lane, (warp.context().get(op.sources[i], lane) & ~undefined) | (fill & undefined));
    }
  }
  move_aside(trial.results[0]);
  trial.handler(copies, trial, lanes);
  Lanes<u64> results{};
  for (const unsigned lane : EachLane{lanes}) results[lane] = copies.get(trial.results[0], lane);
  return results;
}

}  // namespace

void propagate(const Warp& warp, const Op& op, LaneMask lanes, UndefinedView tags) {
  // Where bits only move, the undefined ones are those that differ between two runs: so a select drops the side
  // that it does not take, and a mask or a shift gets a field out of a struct with padding.
  const bool shifts = op.flow == simulator::Flow::shifts_left;
  const bool exact = (shifts || op.flow == simulator::Flow::moves_bits) && op.sources.size() < kMaxOperands;
  Lanes<u64> with_zeros{};
  Lanes<u64> with_ones;
  with_ones.fill(UINT64_MAX);
  if (exact) {
    with_zeros = evaluate(warp, op, lanes, tags, 0);
    with_ones = evaluate(warp, op, lanes, tags, UINT64_MAX);
  }
  for (const unsigned lane : EachLane{lanes}) {
    u8 origin = 0;
    for (const Slot source : op.sources) {
      if (has_lane(tags[source].lanes, lane)) origin = std::max(origin, tags[source].origin[lane]);
    }
    // Packing a struct shifts a field that is narrower than its register. To shift all of one is arithmetic.
    const bool computed = !exact || (shifts && is_wholly_undefined(tags, op.sources[0], lane));
    for (const Slot result : op.results) {
      tags[result].set(lane, with_zeros[lane] ^ with_ones[lane], computed ? origin | kComputed : origin);
    }
  }
}

}  // namespace warpbook::analysis

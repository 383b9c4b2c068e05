#pragma once

#include "analysis/notebook.hpp"
#include "analysis/register_tags.hpp"

namespace warpbook::analysis {

/// Set in an origin once a value has been computed with, and so is no longer a harmless copy of padding.
inline constexpr u8 kComputed = 0x80;

/// Which bits of a register hold no value, and which read they came from.
struct UndefinedBits {
  LaneMask lanes = 0;  ///< The arrays mean something only for these.
  Lanes<u64> bits;
  Lanes<u8> origin;

  UndefinedBits() {}  // NOLINT(modernize-use-equals-default): `= default` would have vectors zero the arrays.

  void set(unsigned lane, u64 undefined, u8 from) {
    lanes = undefined != 0 ? lanes | simulator::kLaneBit[lane] : lanes & ~simulator::kLaneBit[lane];
    bits[lane] = undefined;
    origin[lane] = from;
  }
};

using UndefinedView = RegisterTags<UndefinedBits>::View;

/// Tags the result of an op that only reads and writes registers, for lanes of which some source is tagged.
void propagate(const Warp& warp, const Op& op, LaneMask lanes, UndefinedView tags);

}  // namespace warpbook::analysis

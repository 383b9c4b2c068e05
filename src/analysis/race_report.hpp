#pragma once

#include "analysis/access_history.hpp"
#include "analysis/notebook.hpp"

namespace warpbook::analysis {

/// Two accesses to one byte, in the order that the simulator happened to make them.
struct Race {
  struct Party {
    ThreadId thread;
    LineId line;
    Touch touch;
  };

  Party earlier;
  Party later;
  u32 offset;
  bool same_value;
  LineId latest_barrier;  ///< That the block has passed, or 0.
};

void note_race(Notebook& notebook, const Region& region, const Race& race);

}  // namespace warpbook::analysis

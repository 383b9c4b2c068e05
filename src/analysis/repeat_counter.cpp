#include "analysis/repeat_counter.hpp"

#include <cstring>

namespace warpbook::analysis {

constexpr u8 kRead = 1;
constexpr u8 kWritten = 2;

u32 Footprint::mark(u32 offset, u32 size, bool written) {
  const u8 bit = written ? kWritten : kRead;
  u32 repeats = 0;
  for (u8& marks : std::span(&marks_[offset], size)) {
    repeats += (marks & bit) != 0 ? 1 : 0;
    marks |= bit;
  }
  return repeats;
}

void Footprint::collect_written_words(std::unordered_set<u32>& values) const {
  for (u64 offset = 0; !region_.freed && offset + sizeof(u32) <= region_.size; offset += sizeof(u32)) {
    if ((marks_[offset] & kWritten) == 0) continue;
    u32 value = 0;
    std::memcpy(&value, region_.bytes.get() + offset, sizeof value);
    values.insert(value);
  }
}

void RepeatCounter::on_access(const WarpAccess& access) {
  Footprint& footprint = footprints_.of(*access.region);
  const bool written = access.kind() != AccessKind::load;
  u64 repeats = 0;
  for (const unsigned lane : EachLane{access.lanes}) {
    repeats += footprint.mark(access.offsets[lane], access.size(), written);
  }
  Counts& counts = notebook().at(access.line, access.region->id);
  (written ? counts.rewritten_bytes : counts.reread_bytes) += repeats;
}

}  // namespace warpbook::analysis

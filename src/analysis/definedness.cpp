#include "analysis/definedness.hpp"

#include <algorithm>
#include <cstring>

namespace warpbook::analysis {

DefinedBytes::DefinedBytes(const Region& region)
    : size_(region.size),
      tracked_(!is_mapped(region)),
      prefix_(tracked_ && region.origin != Region::Origin::variable ? 0 : size_),
      states_(size_) {}

void DefinedBytes::shorten_prefix(u64 offset) {
  const std::scoped_lock lock(shortening_);
  if (offset >= prefix_) return;
  std::memset(&states_[offset], kDefined, prefix_ - offset);
  prefix_ = offset;
}

void DefinedBytes::extend_prefix() {
  const void* gap = std::memchr(&states_[prefix_], kNeverWritten, size_ - prefix_);
  prefix_ = gap != nullptr ? static_cast<u64>(static_cast<const u8*>(gap) - states_.data()) : size_;
}

void DefinedBytes::set(u64 offset, u64 length, bool defined) {
  if (!tracked_) return;
  if (defined && offset <= prefix_) {
    prefix_ = std::max<u64>(prefix_, offset + length);
    return extend_prefix();
  }
  shorten_prefix(offset);
  std::memset(&states_[offset], defined ? kDefined : kNeverWritten, length);
}

void DefinedBytes::copy_from(const DefinedBytes& source, u64 source_offset, u64 offset, u64 length) {
  const u64 known = std::min(length, std::max(source.defined_prefix(), source_offset) - source_offset);
  set(offset, known, true);
  if (known == length || !tracked_) return;
  shorten_prefix(offset + known);
  std::memmove(&states_[offset + known], &source.states_[source_offset + known], length - known);
  extend_prefix();
}

u64 DefinedBytes::longest_undefined_run(u64 offset, u64 length) const {
  u64 longest = 0;
  u64 run = 0;
  for (u64 at = std::max(offset, defined_prefix()); at < offset + length; ++at) {
    run = states_[at] == kDefined ? 0 : run + 1;
    longest = std::max(longest, run);
  }
  return longest;
}

}  // namespace warpbook::analysis

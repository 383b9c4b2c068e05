// The race check's memory of who touched what. A cell has the last write and two reads, which is enough to find
// every race among threads that are ordered by barriers alone.
#pragma once

#include <atomic>
#include <memory>

#include "analysis/describer.hpp"
#include "simulator/zeroed_array.hpp"

namespace warpbook::analysis {

/// Bit 1 writes; bit 0 is meant to meet other threads.
enum class Touch : u8 { read, poll, write, atomic };

constexpr bool writes(Touch touch) { return touch >= Touch::write; }
constexpr bool can_race(Touch a, Touch b) {
  const auto cooperates = [](Touch touch) { return touch == Touch::poll || touch == Touch::atomic; };
  return (writes(a) || writes(b)) && !(cooperates(a) && cooperates(b));
}

/// One access in 64 bits: block, time, line, touch and thread, from the top down. 0 is no access.
using Stamp = u64;

/// The fields are as wide as one launch needs, and time gets the rest.
class StampFormat {
 public:
  StampFormat(u64 blocks, std::size_t lines);

  /// Add the thread to this. Throws Unsupported if the time does not fit.
  [[nodiscard]] Stamp make(u64 block, u64 time, LineId line, Touch touch) const {
    if (time >> (block_shift_ - time_shift_) != 0) too_many_barriers();
    return block << block_shift_ | time << time_shift_ | u64{line} << kLineShift |
           static_cast<u64>(touch) << kTouchShift;
  }

  [[nodiscard]] static unsigned thread(Stamp stamp) { return stamp & kThreadMask; }
  [[nodiscard]] static Touch touch(Stamp stamp) { return static_cast<Touch>(stamp >> kTouchShift & 3U); }
  [[nodiscard]] LineId line(Stamp stamp) const { return static_cast<LineId>(below(time_shift_, stamp) >> kLineShift); }
  [[nodiscard]] u64 time(Stamp stamp) const { return below(block_shift_, stamp) >> time_shift_; }
  [[nodiscard]] u64 block(Stamp stamp) const { return stamp >> block_shift_; }
  [[nodiscard]] ThreadId who(Stamp stamp) const { return {block(stamp), thread(stamp)}; }
  /// The bits that two stamps of one thread have in common.
  [[nodiscard]] u64 identity_mask() const { return UINT64_MAX << block_shift_ | kThreadMask; }

 private:
  static constexpr unsigned kTouchShift = 10;
  static constexpr unsigned kLineShift = kTouchShift + 2;
  static constexpr unsigned kThreadMask = (1U << kTouchShift) - 1;

  static u64 below(unsigned shift, Stamp stamp) { return stamp & ((u64{1} << shift) - 1); }
  [[noreturn]] static void too_many_barriers();

  unsigned time_shift_;
  unsigned block_shift_;
};

/// The history of 4 KiB. Its cells are as large as the smallest access so far, and each plane of stamps is
/// allocated on first use, so that an array that is only read, or only written, costs little.
class HistoryPage {
 public:
  static constexpr u32 kBytes = 4096;
  enum class Plane : u8 { write, recent_read, distant };

  void lock() {
    while (busy_.test_and_set(std::memory_order_acquire)) continue;
  }
  void unlock() { busy_.clear(std::memory_order_release); }

  [[nodiscard]] unsigned cell_shift() const { return cell_shift_; }
  void fit_cells_to(u32 access_size) {
    if (access_size < 1U << cell_shift_) split_cells(access_size);
  }

  /// Null while the plane is all zeros.
  [[nodiscard]] Stamp* peek(Plane plane) const { return planes_[static_cast<std::size_t>(plane)].data(); }
  Stamp* open(Plane plane) {
    simulator::ZeroedArray<Stamp>& stamps = planes_[static_cast<std::size_t>(plane)];
    if (stamps.data() == nullptr) stamps = simulator::ZeroedArray<Stamp>(kBytes >> cell_shift_);
    return stamps.data();
  }

 private:
  void split_cells(u32 size);

  std::atomic_flag busy_;
  unsigned cell_shift_ = 4;
  std::array<simulator::ZeroedArray<Stamp>, 3> planes_;
};

/// The history of one allocation during one launch, or of a block's shared memory.
class AccessHistory {
 public:
  explicit AccessHistory(u64 bytes);
  explicit AccessHistory(const Region& region) : AccessHistory(region.size) {}

  HistoryPage& page(u32 offset) { return pages_[offset / HistoryPage::kBytes]; }

  /// A word is *settled* once two blocks have read it and none has written it. More reads can add nothing:
  /// any write will race with one of the two. This is read without a lock.
  [[nodiscard]] bool all_settled(u32 begin, u32 end) const {
    const u32 first = begin / kWordBytes;
    const u32 last = (end - 1) / kWordBytes;
    for (u32 group = first / kGroup; group <= last / kGroup; ++group) {
      u64 wanted = UINT64_MAX;
      if (group == first / kGroup) wanted <<= first % kGroup;
      if (group == last / kGroup) wanted &= UINT64_MAX >> (kGroup - 1 - last % kGroup);
      if ((std::atomic_ref(settled_[group]).load(std::memory_order_relaxed) & wanted) != wanted) return false;
    }
    return true;
  }
  /// For an aligned access. Needs its page's lock.
  void set_settled(u32 offset, u32 size, bool settled) {
    const u64 bits = ((u64{1} << (size + kWordBytes - 1) / kWordBytes) - 1) << offset / kWordBytes % kGroup;
    const std::atomic_ref group(settled_[offset / kWordBytes / kGroup]);
    const u64 before = group.load(std::memory_order_relaxed);
    group.store(settled ? before | bits : before & ~bits, std::memory_order_relaxed);
  }

  static constexpr u32 kWordBytes = 4;

 private:
  static constexpr u32 kGroup = 64;

  std::vector<HistoryPage> pages_;
  simulator::ZeroedArray<u64> settled_;
};

}  // namespace warpbook::analysis

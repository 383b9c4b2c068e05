#pragma once

#include <vector>

#include "simulator/warp.hpp"

namespace warpbook::analysis {

/// A `T` beside every register of every frame of a block.
template <class T>
class RegisterTags {
 public:
  /// The tags of the frame that a warp is running in.
  class View {
   public:
    View(T* tags, T& of_constants) : tags_(tags), of_constants_(of_constants) {}

    T& operator[](simulator::Slot slot) const {
      return slot.constant ? of_constants_ : tags_[slot.offset / simulator::Slot::kUnitBytes];
    }

   private:
    T* tags_;
    T& of_constants_;
  };

  View of(const simulator::Warp& warp) {
    const simulator::Frame& frame = warp.frame();
    if (frame.id >= frames_.size()) frames_.resize(frame.id + 1);
    frames_[frame.id].resize(frame.registers.size());
    return {frames_[frame.id].data(), of_constants_};
  }

  /// Frames are reused, with whatever tags their last user left.
  void forget(const simulator::Frame& frame) {
    if (frame.id < frames_.size()) frames_[frame.id].clear();
  }

 private:
  std::vector<std::vector<T>> frames_;
  T of_constants_{};
};

}  // namespace warpbook::analysis

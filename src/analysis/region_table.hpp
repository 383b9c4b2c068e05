#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "simulator/memory.hpp"

namespace warpbook::analysis {

/// A `T(region)` for each global region, made on first use and shared by all workers.
template <class T>
class RegionTable {
 public:
  T& of(const simulator::Region& region) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<T>& entry = entries_[region.id];
    if (!entry) entry = std::make_unique<T>(region);
    return *entry;
  }
  /// Not while a kernel runs.
  std::unordered_map<simulator::u32, std::unique_ptr<T>>& entries() { return entries_; }

  /// One worker's way in, which seldom takes the lock.
  class Cache {
   public:
    explicit Cache(RegionTable& table) : table_(table) {}

    T& of(const simulator::Region& region) {
      auto& [id, entry] = recent_[region.id % recent_.size()];
      if (id != region.id) [[unlikely]]
        entry = &table_.of(region);
      id = region.id;
      return *entry;
    }

   private:
    RegionTable& table_;
    std::array<std::pair<simulator::u32, T*>, 32> recent_{};
  };

 private:
  std::mutex mutex_;
  std::unordered_map<simulator::u32, std::unique_ptr<T>> entries_;
};

}  // namespace warpbook::analysis

#pragma once

#include "analysis/extents.hpp"
#include "runtime/session.hpp"
#include "runtime/stream_order.hpp"

namespace warpbook::runtime {

/// Launches and copies that the host has not waited for. The simulator has run them already, but a GPU might not
/// have, so whatever touches the same bytes with nothing to order it is a race.
///
/// The host's own accesses to managed and pinned memory are seen by having it protect the pages in question.
class PendingWork {
 public:
  struct Work {
    StreamOrder::Ticket ticket;
    std::string name;  ///< Of the kernel or the CUDA function.
    Stack stack;
    analysis::Extents extents{};
  };

  explicit PendingWork(Session& session) : session_(session) {}

  StreamOrder& order() { return order_; }
  /// False where no race is possible, so that the extents need not be found.
  [[nodiscard]] bool needs(const Region& region, u64 stream) const;
  void add(const Region& region, Work work);

  /// The host has faulted at this address. True if that was our doing, and it may go on.
  bool host_touched(Address address, bool is_write, const Stack& stack);

  /// After each call: forgets what the host has waited for, and says how its protections must change.
  std::vector<Protection> settle();

 private:
  void protect(const Region& region);

  Session& session_;
  StreamOrder order_;
  std::map<const Region*, std::deque<Work>> pending_;
  std::vector<Protection> changes_;
};

}  // namespace warpbook::runtime

#pragma once

#include <chrono>
#include <set>

#include "runtime/call.hpp"

namespace warpbook::runtime {

/// Streams and events. Work runs as soon as it is issued, which is one of the orders that CUDA allows.
class StreamCalls {
 public:
  explicit StreamCalls(Session& session) : session_(session) {}

  Answer create_stream();
  void destroy_stream(u64 stream);
  void check_stream(u64 stream) const;

  Answer create_event(u64 flags);
  void destroy_event(u64 event);
  void record_event(u64 event, u64 stream);
  void check_event(u64 event) { event_at(event); }
  Answer elapsed_time(u64 start, u64 end);

 private:
  struct Event {
    bool timed = true;
    std::optional<std::chrono::steady_clock::time_point> recorded{};
  };

  Event& event_at(u64 handle);

  Session& session_;
  u64 next_handle_ = 16;  ///< The lowest few are CUDA's own streams.
  std::set<u64> streams_;
  std::map<u64, Event> events_;
};

}  // namespace warpbook::runtime

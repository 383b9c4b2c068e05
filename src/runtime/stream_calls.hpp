#pragma once

#include <chrono>
#include <set>

#include "runtime/call.hpp"
#include "runtime/stream_order.hpp"

namespace warpbook::runtime {

/// Streams and events. Work runs as soon as it is issued, which is one of the orders that CUDA allows.
class StreamCalls {
 public:
  StreamCalls(Session& session, StreamOrder& order) : session_(session), order_(order) {}

  Answer create_stream(u64 flags);
  void destroy_stream(u64 stream);
  /// The stream's name in StreamOrder.
  [[nodiscard]] u64 stream_at(u64 handle) const;
  void synchronize_stream(u64 stream) { order_.make_host_wait(mark_end_of(stream)); }
  void wait_for_event(u64 stream, u64 event) { order_.make_stream_wait(stream_at(stream), event_at(event).after); }

  Answer create_event(u64 flags);
  void destroy_event(u64 event);
  void record_event(u64 event, u64 stream);
  void synchronize_event(u64 event) { order_.make_host_wait(event_at(event).after); }
  Answer elapsed_time(u64 start, u64 end);

 private:
  struct Event {
    bool timed = true;
    std::optional<std::chrono::steady_clock::time_point> recorded{};
    StreamOrder::Clock after{};
  };

  Event& event_at(u64 handle);
  const StreamOrder::Clock& mark_end_of(u64 stream);

  Session& session_;
  StreamOrder& order_;
  u64 next_handle_ = 16;  ///< The lowest few are CUDA's own streams.
  std::set<u64> streams_;
  std::map<u64, Event> events_;
};

}  // namespace warpbook::runtime

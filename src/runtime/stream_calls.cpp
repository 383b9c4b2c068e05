#include "runtime/stream_calls.hpp"

namespace warpbook::runtime {

constexpr u64 kLegacyStream = 1;
constexpr u64 kPerThreadStream = 2;

Answer StreamCalls::create_stream(u64 flags) {
  streams_.insert(next_handle_);
  order_.add_stream(next_handle_, (flags & cudaStreamNonBlocking) == 0);
  return {.results = {next_handle_++}};
}

void StreamCalls::destroy_stream(u64 stream) {
  if (streams_.erase(stream) == 0) {
    throw Refusal{cudaErrorInvalidResourceHandle, "that stream was never created, or has been destroyed"};
  }
}

u64 StreamCalls::stream_at(u64 handle) const {
  if (handle > kPerThreadStream && !streams_.contains(handle)) {
    throw Refusal{cudaErrorInvalidResourceHandle, "its stream was never created, or has been destroyed"};
  }
  return handle == kLegacyStream ? 0 : handle;
}

const StreamOrder::Clock& StreamCalls::mark_end_of(u64 stream) {
  return order_.end_of(order_.enqueue(stream_at(stream)).stream);
}

Answer StreamCalls::create_event(u64 flags) {
  events_[next_handle_] = {.timed = (flags & cudaEventDisableTiming) == 0};
  return {.results = {next_handle_++}};
}

StreamCalls::Event& StreamCalls::event_at(u64 handle) {
  const auto found = events_.find(handle);
  if (found == events_.end()) {
    throw Refusal{cudaErrorInvalidResourceHandle, "its event was never created, or has been destroyed"};
  }
  return found->second;
}

void StreamCalls::destroy_event(u64 event) {
  event_at(event);
  events_.erase(event);
}

void StreamCalls::record_event(u64 event, u64 stream) {
  Event& state = event_at(event);
  state.after = mark_end_of(stream);
  state.recorded = std::chrono::steady_clock::now();
}

Answer StreamCalls::elapsed_time(u64 start, u64 end) {
  const Event& first = event_at(start);
  const Event& second = event_at(end);
  if (!first.recorded || !second.recorded || !first.timed || !second.timed) {
    throw Refusal{cudaErrorInvalidResourceHandle, "an event has not been recorded, or was created without timing"};
  }
  synchronize_event(end);  // It gives a time only once the event has happened.
  session_.note("any time that the program printed is the simulator's, and says nothing about a GPU");
  return {.results = {static_cast<u64>(std::chrono::nanoseconds(*second.recorded - *first.recorded).count())}};
}

}  // namespace warpbook::runtime

#include "runtime/stream_calls.hpp"

namespace warpbook::runtime {

constexpr u64 kLastBuiltInStream = 2;

Answer StreamCalls::create_stream() {
  streams_.insert(next_handle_);
  return {.results = {next_handle_++}};
}

void StreamCalls::destroy_stream(u64 stream) {
  if (streams_.erase(stream) == 0)
    throw Refusal{cudaErrorInvalidResourceHandle, "that stream was never created, or has been destroyed"};
}

void StreamCalls::check_stream(u64 stream) const {
  if (stream > kLastBuiltInStream && !streams_.contains(stream)) {
    throw Refusal{cudaErrorInvalidResourceHandle, "its stream was never created, or has been destroyed"};
  }
}

Answer StreamCalls::create_event(u64 flags) {
  events_[next_handle_] = {.timed = (flags & cudaEventDisableTiming) == 0};
  return {.results = {next_handle_++}};
}

StreamCalls::Event& StreamCalls::event_at(u64 handle) {
  const auto found = events_.find(handle);
  if (found == events_.end())
    throw Refusal{cudaErrorInvalidResourceHandle, "its event was never created, or has been destroyed"};
  return found->second;
}

void StreamCalls::destroy_event(u64 event) {
  event_at(event);
  events_.erase(event);
}

void StreamCalls::record_event(u64 event, u64 stream) {
  check_stream(stream);
  event_at(event).recorded = std::chrono::steady_clock::now();
}

Answer StreamCalls::elapsed_time(u64 start, u64 end) {
  const Event& first = event_at(start);
  const Event& second = event_at(end);
  if (!first.recorded || !second.recorded || !first.timed || !second.timed) {
    throw Refusal{cudaErrorInvalidResourceHandle, "an event has not been recorded, or was created without timing"};
  }
  session_.note("any time that the program printed is the simulator's, and says nothing about a GPU");
  return {.results = {static_cast<u64>(std::chrono::nanoseconds(*second.recorded - *first.recorded).count())}};
}

}  // namespace warpbook::runtime

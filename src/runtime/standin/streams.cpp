#include "runtime/standin/connection.hpp"

using namespace warpbook::runtime;
using namespace warpbook::runtime::standin;

extern "C" {

cudaError_t cudaDeviceSynchronize() { return ask(Call::synchronize).status; }

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return ask(Call::create_stream).into(stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return ask(Call::create_stream, {flags}).into(stream);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return ask(Call::create_stream, {flags}).into(stream);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return ask(Call::destroy_stream, {number(stream)}).status; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return ask(Call::synchronize_stream, {number(stream)}).status;
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return ask(Call::synchronize_stream, {number(stream)}).status; }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return ask(Call::wait_for_event, {number(stream), number(event)}).status;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return ask(Call::create_event).into(event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return ask(Call::create_event, {flags}).into(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return ask(Call::destroy_event, {number(event)}).status; }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(Call::record_event, {number(event), number(stream)}).status;
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return ask(Call::synchronize_event, {number(event)}).status; }
cudaError_t cudaEventQuery(cudaEvent_t event) { return ask(Call::synchronize_event, {number(event)}).status; }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const Response response = ask(Call::elapsed_time, {number(start), number(end)});
  if (response.status == cudaSuccess) {
    *milliseconds = static_cast<float>(static_cast<std::int64_t>(response.results[0])) / 1e6F;
  }
  return response.status;
}

/// Not CUDA's: a lab's driver says which part of the lab it is about to call.
void warpbook_begin_step(const char* name) { ask(Call::begin_step, {}, name); }

}  // extern "C"

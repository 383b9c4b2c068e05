#include <map>
#include <mutex>

#include "runtime/standin/connection.hpp"

using namespace warpbook::runtime;
using namespace warpbook::runtime::standin;

namespace {

/// The texts are the real library's, and must stay valid for as long as the program runs.
const char* error_text(cudaError_t error, bool name) {
  static std::mutex mutex;
  static auto& texts = *new std::map<std::pair<cudaError_t, bool>, std::string>;
  const std::scoped_lock lock(mutex);
  const auto [entry, added] = texts.try_emplace({error, name});
  if (added) entry->second = ask(Call::error_text, {error, name ? 1U : 0U}).payload;
  return entry->second.c_str();
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return error_text(error, true); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(error, false); }

}  // extern "C"

// One call of the CUDA API, as the parts of the server see it.
#pragma once

#include <driver_types.h>

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime/channel.hpp"
#include "runtime/protocol.hpp"
#include "runtime/session.hpp"

namespace warpbook::runtime {

/// The program has sent something that the stand-in library never would.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown to fail a call as CUDA would. It becomes the call's status, and a finding at the line of the call.
struct Refusal {
  cudaError_t status;
  std::string reason;
  std::string hint{};
  FindingKind kind = FindingKind::api_error;
  std::string subject{};  ///< In place of the name of the CUDA function.
};

inline std::string function_of(const Request& request) {
  return {request.function.data(), strnlen(request.function.data(), request.function.size())};
}

struct Answer {
  std::array<u64, 2> results{};
  std::string payload{};
  Descriptor mapping = Descriptor();
};

}  // namespace warpbook::runtime

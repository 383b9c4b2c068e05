#include "runtime/crashes.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace warpbook::runtime {

Finding explain_signal(Session& session, int signal, Address address) {
  constexpr Address kNullPageBytes = 1U << 16;
  if (signal == SIGXCPU || signal == SIGXFSZ) {
    return {
        .kind = FindingKind::runaway,
        .message = signal == SIGXCPU ? "the host code does not seem to end" : "the host code does not stop printing",
        .example = "it was here when it was stopped",
        .hint = "can the loop's condition ever become false?"};
  }
  if (signal != SIGSEGV && signal != SIGBUS) {
    const std::string_view cause =
        signal == SIGFPE    ? "an integer was divided by zero"
        : signal == SIGABRT ? "it called abort, as a failed assert or an uncaught exception does"
        : signal == SIGILL  ? "it met an illegal instruction, as at the end of a function that returns no value"
                            : strsignal(signal);
    return {.kind = FindingKind::crash, .message = "the host code crashed", .example = std::string(cause)};
  }
  const Region* region = session.memory().near(address);
  if (region == nullptr) {
    return {.kind = FindingKind::crash,
            .message = "the host code crashed",
            .example = address < kNullPageBytes
                           ? "it used a null pointer"
                           : fmt::format("it touched address {:#x}, where it has no memory", address),
            .hint = address < kNullPageBytes
                        ? ""
                        : "look for an index past the end, a freed pointer, or a large array on the stack"};
  }
  Finding finding{.example = fmt::format("it touches byte {} of {}", static_cast<std::int64_t>(address - region->base),
                                         session.describe(*region))};
  if (!is_mapped(*region)) {
    finding.kind = FindingKind::device_pointer;
    finding.message = "the host uses a pointer to device memory";
    // The C library's free looks just before the pointer that it is given.
    finding.hint = region->base - address - 1 < 16
                       ? "memory from cudaMalloc goes back to cudaFree, not to free or delete"
                       : "only kernels can follow a device pointer: copy the data with cudaMemcpy, and use the copy";
  } else {
    finding.kind = region->freed ? FindingKind::use_after_free : FindingKind::out_of_bounds;
    finding.message = region->freed ? "the host uses memory after it was freed" : "the host goes outside an array";
  }
  return finding;
}

}  // namespace warpbook::runtime

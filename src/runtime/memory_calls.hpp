#pragma once

#include "runtime/call.hpp"
#include "runtime/pending_work.hpp"

namespace warpbook::runtime {

/// Allocation, copies and fills.
class MemoryCalls {
 public:
  MemoryCalls(Session& session, PendingWork& pending) : session_(session), pending_(pending) {}

  Answer allocate(const Request& request);
  Answer free(const Request& request);
  void free_all(const Request& request);
  /// Checks a copy, and makes it if both ends are on the device.
  Answer copy(const Request& request, u64 stream);
  void upload(const Copy& copy, std::string_view rows);
  Answer download(const Copy& copy, const Stack& stack);
  void fill(const Request& request, u64 stream);
  Answer describe_pointer(Address address);

  /// Moves a region's bytes to memory that the program can map too.
  static Descriptor share(Region& region);

 private:
  struct Span {
    Region& region;
    u64 offset;
    u64 pitch;
    u64 width;
    u64 rows;

    [[nodiscard]] std::byte* bytes() const { return region.bytes.get() + offset; }
  };

  /// Refuses unless all the rows lie inside one live allocation.
  Span find(Address address, u64 pitch, u64 width, u64 rows, std::string_view role);

  void note_access(const Span& span, analysis::Touch touch, StreamOrder::Ticket ticket, const Request& request);

  Session& session_;
  PendingWork& pending_;
};

}  // namespace warpbook::runtime

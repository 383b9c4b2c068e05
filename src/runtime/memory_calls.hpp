#pragma once

#include "runtime/call.hpp"

namespace warpbook::runtime {

/// Allocation, copies and fills.
class MemoryCalls {
 public:
  explicit MemoryCalls(Session& session) : session_(session) {}

  Answer allocate(const Request& request);
  Answer free(const Request& request);
  void free_all(const Request& request);
  /// Checks a copy, and makes it if both ends are on the device.
  Answer copy(const Copy& copy);
  void upload(const Copy& copy, std::string_view rows);
  Answer download(const Copy& copy, const Stack& stack);
  void fill(const Request& request);
  Answer describe_pointer(Address address);

  /// Moves a region's bytes to memory that the program can map too.
  static Descriptor share(Region& region);

 private:
  struct Span {
    Region& region;
    u64 offset;

    [[nodiscard]] std::byte* bytes() const { return region.bytes.get() + offset; }
  };

  /// Refuses unless all the rows lie inside one live allocation.
  Span find(Address address, u64 pitch, u64 width, u64 rows, std::string_view role);

  Session& session_;
};

}  // namespace warpbook::runtime

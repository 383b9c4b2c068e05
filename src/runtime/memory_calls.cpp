#include "runtime/memory_calls.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "simulator/device.hpp"

namespace warpbook::runtime {
namespace {

using analysis::counted;
using simulator::is_global_address;
using Origin = Region::Origin;

/// Shorter stretches of bytes that nobody wrote are likely to be the padding of a struct.
constexpr u64 kLongestPadding = 15;

Origin origin_of(u64 memory) {
  if (memory > static_cast<u64>(Memory::pinned)) throw ProtocolError("an unknown kind of memory");
  return std::array{Origin::device, Origin::managed, Origin::pinned}[memory];
}

}  // namespace

Descriptor MemoryCalls::share(Region& region) {
  const std::size_t size = region.size;
  Descriptor file(memfd_create("warpbook", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  // Sealed, or the program could shrink it and crash the server.
  const bool made = file.valid() && ftruncate(file.get(), static_cast<off_t>(size)) == 0 &&
                    fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) == 0;
  void* bytes = made ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with the program");
  }
  if (region.origin == Origin::variable) std::memcpy(bytes, region.bytes.get(), size);
  region.bytes.reset(static_cast<std::byte*>(bytes), [size](std::byte* start) { munmap(start, size); });
  return file;
}

Answer MemoryCalls::allocate(const Request& request) {
  const Origin origin = origin_of(request.arguments[0]);
  const u64 size = request.arguments[1];
  if (size == 0) return {};
  constexpr u64 kRealMemory = u64{80} << 30;
  Region* region = session_.memory().allocate(size, origin);
  if (region == nullptr && size > kRealMemory) {
    throw Refusal{cudaErrorMemoryAllocation, fmt::format("no GPU has {}", counted(size, "byte")),
                  "did the size overflow, or was it negative?"};
  }
  if (region == nullptr) {
    throw simulator::Unsupported(
        "this much device memory: its limits are 4 GiB an allocation, 16 GiB and 131,072 allocations in all");
  }
  session_.note_allocation(*region, request.stack);
  return {.results = {region->base}, .mapping = origin == Origin::device ? Descriptor() : share(*region)};
}

Answer MemoryCalls::free(const Request& request) {
  const bool wants_pinned = origin_of(request.arguments[0]) == Origin::pinned;
  const Address address = request.arguments[1];
  if (address == 0) return {};
  Region* region = session_.memory().near(address);
  const auto refuse = [](std::string reason, std::string hint) {
    return Refusal{cudaErrorInvalidValue, std::move(reason), std::move(hint)};
  };
  if (region == nullptr) {
    throw refuse("CUDA did not allocate this pointer", "memory from malloc or new goes back to free or delete");
  }
  const std::string what = session_.describe(*region);
  if (region->freed) throw refuse(what + " has already been freed", "free each allocation once");
  if (!session_.belongs_to_program(*region)) {
    throw refuse(what + " is not this code's to free", "whoever allocates an array frees it");
  }
  if (address != region->base) {
    throw refuse("this is not the start of " + what, "pass the very pointer that the allocation gave");
  }
  if (wants_pinned != (region->origin == Origin::pinned)) {
    throw refuse(what + " is another kind of memory",
                 "cudaFree goes with cudaMalloc, and cudaFreeHost with cudaMallocHost");
  }
  session_.free(*region, request.stack);
  pending_.order().make_host_wait_for_all();
  return {.results = {region->origin == Origin::device ? 0 : region->size}};
}

void MemoryCalls::free_all(const Request& request) {
  for (const Region& region : session_.memory().regions()) {
    if (!region.freed && region.origin != Origin::variable) {
      session_.free(*session_.memory().near(region.base), request.stack);
    }
  }
}

MemoryCalls::Span MemoryCalls::find(Address address, u64 pitch, u64 width, u64 rows, std::string_view role) {
  Region* region = session_.memory().near(address);
  if (region == nullptr) {
    throw Refusal{cudaErrorInvalidValue, fmt::format("its {} is not device memory", role),
                  "pass the pointer that cudaMalloc set, not a host pointer or the address of the pointer"};
  }
  if (region->freed) {
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("its {} is {}, which has been freed", role, session_.describe(*region)),
                  "free an array only after its last use", FindingKind::use_after_free};
  }
  if (rows > 1 && pitch < width) {
    throw Refusal{cudaErrorInvalidPitchValue, "a row is wider than its pitch", "both are in bytes"};
  }
  const bool huge = std::max({pitch, width, rows}) > UINT32_MAX;
  const u64 offset = address - region->base;
  if (const u64 length = (rows - 1) * pitch + width; huge || !region->contains(address, length)) {
    throw Refusal{
        cudaErrorInvalidValue,
        fmt::format("its {} is {} from byte {} of {}, which has {}", role, counted(length, "byte"),
                    static_cast<std::int64_t>(offset), session_.describe(*region), counted(region->size, "byte")),
        "sizes are in bytes: did the allocation multiply by sizeof the element?"};
  }
  return {*region, offset, pitch, width, rows};
}

void MemoryCalls::note_access(const Span& span, analysis::Touch touch, StreamOrder::Ticket ticket,
                              const Request& request) {
  if (!pending_.needs(span.region, ticket.stream)) return;
  PendingWork::Work work{ticket, function_of(request), request.stack};
  for (u64 row = 0; row < span.rows; ++row) {
    const u64 begin = span.offset + row * span.pitch;
    work.extents.add({static_cast<u32>(begin), static_cast<u32>(begin + span.width), touch});
  }
  pending_.add(span.region, std::move(work));
}

Answer MemoryCalls::copy(const Request& request, u64 stream) {
  const auto copy = std::bit_cast<Copy>(request.arguments);
  if (copy.kind > cudaMemcpyDefault) {
    throw Refusal{cudaErrorInvalidMemcpyDirection, "its last argument is no cudaMemcpyKind"};
  }
  if (copy.width == 0 || copy.rows == 0) return {};
  if (copy.to == 0 || copy.from == 0) {
    throw Refusal{cudaErrorInvalidValue, fmt::format("its {} is null", copy.to == 0 ? "destination" : "source"),
                  "was it allocated?"};
  }
  const bool to_host = !is_global_address(copy.to);
  const bool from_host = !is_global_address(copy.from);
  const bool wants_to_device = copy.kind == cudaMemcpyHostToDevice || copy.kind == cudaMemcpyDeviceToDevice;
  const bool wants_from_device = copy.kind == cudaMemcpyDeviceToHost || copy.kind == cudaMemcpyDeviceToDevice;
  if ((to_host && wants_to_device) || (from_host && wants_from_device)) {
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("its direction says that the {} is on the device, but it is host memory",
                              to_host && wants_to_device ? "destination" : "source"),
                  "the destination comes first, as in memcpy, and the direction must match"};
  }
  const auto step = [](CopyStep next) { return Answer{.results = {static_cast<u64>(next)}}; };
  const auto end_at = [&](Address address, u64 pitch, std::string_view role) {
    return is_global_address(address) ? std::optional(find(address, pitch, copy.width, copy.rows, role)) : std::nullopt;
  };
  const std::optional<Span> source = end_at(copy.from, copy.from_pitch, "source");
  const std::optional<Span> destination = end_at(copy.to, copy.to_pitch, "destination");
  const StreamOrder::Ticket ticket = pending_.order().enqueue(stream);
  if (source) note_access(*source, analysis::Touch::read, ticket, request);
  if (destination) note_access(*destination, analysis::Touch::write, ticket, request);
  // A copy within the device never holds up the host, and one into ordinary host memory always does.
  const bool within_device = source && destination && !is_mapped(source->region) && !is_mapped(destination->region);
  if (to_host || (copy.asynchronous == 0 && !within_device)) {
    pending_.order().make_host_wait(pending_.order().end_of(stream));
  }
  if (!source || !destination) {
    return step(source ? CopyStep::download : destination ? CopyStep::upload : CopyStep::on_host);
  }

  const Span& from = *source;
  const Span& to = *destination;
  analysis::Analyzer& analyzer = session_.analyzer();
  for (u64 row = 0; row < copy.rows; ++row) {
    std::memmove(to.bytes() + row * copy.to_pitch, from.bytes() + row * copy.from_pitch, copy.width);
    analyzer.defined_bytes(to.region).copy_from(analyzer.defined_bytes(from.region),
                                                from.offset + row * copy.from_pitch, to.offset + row * copy.to_pitch,
                                                copy.width);
  }
  if (is_mapped(from.region)) session_.record().uploaded_bytes += copy.width * copy.rows;
  return step(CopyStep::done);
}

void MemoryCalls::upload(const Copy& copy, std::string_view rows) {
  if (copy.width == 0 || copy.rows == 0) throw ProtocolError("an empty upload");
  const Span to = find(copy.to, copy.to_pitch, copy.width, copy.rows, "destination");
  if (rows.size() != copy.width * copy.rows) throw ProtocolError("an upload of the wrong size");
  for (u64 row = 0; row < copy.rows; ++row) {
    std::memcpy(to.bytes() + row * copy.to_pitch, &rows[row * copy.width], copy.width);
    session_.analyzer().defined_bytes(to.region).set(to.offset + row * copy.to_pitch, copy.width, true);
  }
  session_.record().uploaded_bytes += rows.size();
}

Answer MemoryCalls::download(const Copy& copy, const Stack& stack) {
  if (copy.width == 0 || copy.rows == 0) throw ProtocolError("an empty download");
  const Span from = find(copy.from, copy.from_pitch, copy.width, copy.rows, "source");
  Answer answer;
  bool has_junk = false;
  for (u64 row = 0; row < copy.rows; ++row) {
    answer.payload.append(reinterpret_cast<const char*>(from.bytes() + row * copy.from_pitch), copy.width);
    if (session_.analyzer().depth() == analysis::Depth::none) continue;
    const u64 junk = session_.analyzer()
                         .defined_bytes(from.region)
                         .longest_undefined_run(from.offset + row * copy.from_pitch, copy.width);
    has_junk |= junk > kLongestPadding || junk == from.region.size;
  }
  if (has_junk) {
    session_.report({.kind = FindingKind::uninitialized,
                     .severity = analysis::Severity::warning,
                     .message = fmt::format("this copies back parts of {} that nothing has written",
                                            session_.describe(from.region)),
                     .hint = "did the kernel run, and do its threads cover the whole array?"},
                    stack);
  }
  return answer;
}

void MemoryCalls::fill(const Request& request, u64 stream) {
  const Arguments& a = request.arguments;
  const auto [address, pitch, width, rows, value] = std::array{a[0], a[1], a[2], a[3], a[4]};
  if (width == 0 || rows == 0) return;
  const Span to = find(address, pitch, width, rows, "destination");
  note_access(to, analysis::Touch::write, pending_.order().enqueue(stream), request);
  if (stream == 0 && is_mapped(to.region)) pending_.order().make_host_wait(pending_.order().end_of(stream));
  for (u64 row = 0; row < rows; ++row) {
    std::memset(to.bytes() + row * pitch, static_cast<int>(value), width);
    session_.analyzer().defined_bytes(to.region).set(to.offset + row * pitch, width, true);
  }
}

Answer MemoryCalls::describe_pointer(Address address) {
  const Region* region = session_.memory().near(address);
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  if (region != nullptr && !region->freed && region->contains(address, 1)) {
    type = region->origin == Origin::pinned    ? cudaMemoryTypeHost
           : region->origin == Origin::managed ? cudaMemoryTypeManaged
                                               : cudaMemoryTypeDevice;
  }
  return {.results = {static_cast<u64>(type)}};
}

}  // namespace warpbook::runtime

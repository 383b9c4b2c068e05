#include "runtime/pending_work.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <utility>

namespace warpbook::runtime {
namespace {

using analysis::Extent;
using analysis::Touch;

constexpr u64 kPageBytes = 4096;
/// For one allocation. Older work is forgotten, so that each call costs the same however many came before.
constexpr std::size_t kMostPending = 256;

Protection pages_of(const Region& region, u64 begin, u64 end, int access) {
  begin -= begin % kPageBytes;
  return {region.base + begin, end - begin, access};
}

std::string_view verb(const Extent& extent) { return analysis::writes(extent.touch) ? "writes" : "reads"; }

}  // namespace

bool PendingWork::needs(const Region& region, u64 stream) const {
  return session_.analyzer().depth() != analysis::Depth::none && (is_mapped(region) || order_.can_overlap(stream));
}

void PendingWork::add(const Region& region, Work work) {
  std::deque<Work>& pending = pending_[&region];
  const StreamOrder::Clock& past = order_.end_of(work.ticket.stream);
  for (const Work& earlier : pending) {
    const auto conflict =
        earlier.ticket.is_known_to(past) ? std::nullopt : find_conflict(earlier.extents, work.extents);
    if (!conflict) continue;
    const SourceLine other = session_.locate(earlier.stack);
    session_.report(
        {.kind = FindingKind::race,
         .other = other,
         .message = fmt::format("race between streams on {}", session_.describe(region)),
         .example =
             fmt::format("{} {} byte {} here; {} at line {} {} it in another stream, and may not have finished",
                         work.name, verb(conflict->second), std::max(conflict->first.begin, conflict->second.begin),
                         earlier.name, other.line, verb(conflict->first)),
         .hint =
             "put the two in one stream, or record an event after the first and make the second's stream wait for it"},
        work.stack);
    break;
  }
  std::erase_if(pending, [&](const Work& earlier) {
    return earlier.ticket.is_known_to(past) && earlier.extents == work.extents;
  });
  if (pending.size() == kMostPending) pending.pop_front();
  pending.push_back(std::move(work));
  // All of them, because a later protection replaces an earlier one.
  if (is_mapped(region)) protect(region);
}

void PendingWork::protect(const Region& region) {
  changes_.push_back(pages_of(region, 0, region.size, PROT_READ | PROT_WRITE));
  for (const auto& [list, access] :
       {std::pair{&analysis::Extents::reads, PROT_READ}, std::pair{&analysis::Extents::writes, PROT_NONE}}) {
    for (const Work& work : pending_[&region]) {
      const std::vector<Extent>& extents = work.extents.*list;
      if (!extents.empty()) changes_.push_back(pages_of(region, extents.front().begin, extents.back().end, access));
    }
  }
}

bool PendingWork::host_touched(Address address, bool is_write, const Stack& stack) {
  const Region* region = session_.memory().near(address);
  const auto found = pending_.find(region);
  if (found == pending_.end() || !is_mapped(*region) ||
      address - region->base >= ptx::align_up(region->size, kPageBytes)) {
    return false;
  }
  const auto offset = static_cast<u32>(address - region->base);
  analysis::Extents touched;
  // As a poll, because a kernel may be signalling to the host through this memory.
  touched.add({offset, offset + 1, is_write ? Touch::write : Touch::poll});
  for (const Work& work : found->second) {
    const auto conflict = find_conflict(work.extents, touched);
    if (!conflict) continue;
    const SourceLine other = session_.locate(work.stack);
    session_.report(
        {.kind = FindingKind::race,
         .other = other,
         .message = fmt::format("race between the host and the device on {}", session_.describe(*region)),
         .example = fmt::format("the host {} byte {} here; {} at line {} {} it, and may not have finished",
                                verb(conflict->second), offset, work.name, other.line, verb(conflict->first)),
         .hint = "launches and asynchronous copies return at once: wait with cudaDeviceSynchronize, or for the stream, "
                 "first",
         .unit = "access"},
        stack);
    changes_.push_back(pages_of(*region, 0, region->size, PROT_READ | PROT_WRITE));
    return true;
  }
  changes_.push_back(pages_of(*region, offset, u64{offset} + 1, PROT_READ | PROT_WRITE));
  return true;
}

std::vector<Protection> PendingWork::settle() {
  for (auto& [region, works] : pending_) {
    const auto ended = std::erase_if(works, [&, freed = region->freed](const Work& work) {
      return freed || work.ticket.is_known_to(order_.host());
    });
    if (ended > 0 && is_mapped(*region) && !region->freed) protect(*region);
  }
  std::erase_if(pending_, [](const auto& entry) { return entry.second.empty(); });
  return std::exchange(changes_, {});
}

}  // namespace warpbook::runtime

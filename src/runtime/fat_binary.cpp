#include "runtime/fat_binary.hpp"

#include "simulator/code.hpp"
#include "simulator/device.hpp"

namespace warpbook::runtime {
namespace {

using simulator::u16;
using simulator::u32;
using simulator::u64;

struct Header {
  u32 magic;
  u16 version;
  u16 header_bytes;
  u64 content_bytes;
};

struct Entry {
  u16 kind;
  u16 version;
  u32 header_bytes;
  u64 content_bytes;
  u32 compressed_bytes;
  u32 unknown;
  u32 code_version;
  u32 architecture;
};

constexpr u32 kMagic = 0xba55ed50;
constexpr u16 kPtx = 1;

template <class T>
std::pair<T, std::string_view> take(std::string_view& bytes) {
  T header{};
  if (bytes.size() >= sizeof header) bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  if (header.header_bytes < sizeof header || header.header_bytes > bytes.size() ||
      header.content_bytes > bytes.size() - header.header_bytes) {
    throw ptx::Error("the program's device code is damaged");
  }
  const std::string_view content = bytes.substr(header.header_bytes, header.content_bytes);
  bytes.remove_prefix(header.header_bytes + header.content_bytes);
  return {header, content};
}

}  // namespace

std::string_view ptx_in(std::string_view fat_binary) {
  constexpr u32 kOurs = simulator::device::kComputeMajor * 10 + simulator::device::kComputeMinor;
  auto [header, entries] = take<Header>(fat_binary);
  if (header.magic != kMagic) throw ptx::Error("the program's device code is not a fat binary");
  std::string_view best;
  u32 best_distance = UINT32_MAX;
  while (!entries.empty()) {
    const auto [entry, content] = take<Entry>(entries);
    const u32 distance = entry.architecture <= kOurs ? kOurs - entry.architecture : entry.architecture;
    if (entry.kind != kPtx || entry.compressed_bytes != 0 || distance >= best_distance) continue;
    best = content.substr(0, content.find('\0'));
    best_distance = distance;
  }
  if (best.empty()) {
    throw simulator::Unsupported("device code without plain PTX (build it with -arch=compute_80 --no-compress)");
  }
  return best;
}

}  // namespace warpbook::runtime

// Where each kind of memory lies among generic addresses. Linux leaves these ranges unused, so a device pointer
// that the host follows is a fault, and a host pointer is never mistaken for a device one.
#pragma once

#include <cstdint>

namespace warpbook::simulator {

using Address = std::uint64_t;

inline constexpr Address kWindowBytes = Address{1} << 32;
inline constexpr Address kCodeWindow = 0x1c00'0000'0000;
inline constexpr Address kParameterWindow = 0x1d00'0000'0000;
inline constexpr Address kLocalWindow = 0x1e00'0000'0000;
inline constexpr Address kSharedWindow = 0x1f00'0000'0000;
inline constexpr Address kGlobalStart = 0x2000'0000'0000;
inline constexpr Address kGlobalBytes = 0x2000'0000'0000;

constexpr bool is_global_address(Address address) { return address - kGlobalStart < kGlobalBytes; }

/// Each shared array has a stretch of addresses to itself, so an overrun cannot land in its neighbour.
/// The low bits of an address are still the real offset, which decides the bank.
inline constexpr unsigned kSharedStretchBits = 20;
inline constexpr Address kSharedMargin = Address{1} << 18;

}  // namespace warpbook::simulator

#pragma once

#include "simulator/code.hpp"

namespace warpbook::simulator {

/// The handler of every load, store and atomic. It finds the memory behind each lane's address, shows the
/// access to observers and calls the op's mover. An invalid access is shown, and never made.
Handler access_handler(const AccessForm& form, Width address_width);

/// One thread's view of a generic address, for built-in functions; null unless all `length` bytes are valid.
const std::byte* peek(const Warp& warp, unsigned lane, Address address, u32 length);

}  // namespace warpbook::simulator

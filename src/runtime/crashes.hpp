#pragma once

#include "runtime/session.hpp"

namespace warpbook::runtime {

/// The finding for a signal that ends the program. `address` is the one that it could not touch, if any.
Finding explain_signal(Session& session, int signal, Address address);

}  // namespace warpbook::runtime

#pragma once

#include "ptx/lexer.hpp"

namespace warpbook::ptx {

/// A literal, or integer arithmetic on literals such as `((32 - 16) << 8) | 31`, which inline assembly may hold.
Operand read_constant_expression(Lexer& lexer);

}  // namespace warpbook::ptx

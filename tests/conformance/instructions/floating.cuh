// Floating-point arithmetic with explicit rounding. Approximations are left out: PTX does not fix their bits.
#pragma once

#include "case.cuh"

// clang-format off
#define ROUNDED(M, op) ROUNDINGS(M, op, "", f32) ROUNDINGS(M, op, ".ftz", f32) ROUNDINGS(M, op, "", f64)
#define SATURATED(M, op) ROUNDED(M, op) ROUNDINGS(M, op, ".sat", f32) ROUNDINGS(M, op, ".ftz.sat", f32)
SATURATED(BINARY, "add")
SATURATED(BINARY, "sub")
SATURATED(BINARY, "mul")
SATURATED(TERNARY, "fma")
TERNARY("mad.rn", f32) TERNARY("mad.rn", f64)
ROUNDED(BINARY, "div")
ROUNDED(UNARY, "rcp")
ROUNDED(UNARY, "sqrt")

#define HALVES(M, op) M(op, f16) M(op, f16x2)
#define BFLOATS(M, op) M(op, bf16) M(op, bf16x2)
#define FLUSHABLE(M, op) M(op, f32) HALVES(M, op)
#define FLOAT_TYPES(M, op) FLUSHABLE(M, op) FLUSHABLE(M, op ".ftz") BFLOATS(M, op) M(op, f64)
FLOAT_TYPES(UNARY, "abs")
FLOAT_TYPES(UNARY, "neg")

#define EXTREME(op)                                                                     \
  FLOAT_TYPES(BINARY, op) FLUSHABLE(BINARY, op ".NaN") FLUSHABLE(BINARY, op ".ftz.NaN") \
  BFLOATS(BINARY, op ".NaN")
EXTREME("min")
EXTREME("max")
BINARY("copysign", f32) BINARY("copysign", f64)

#define CLASSIFY(what) OP1("testp." what ".f32", pred, f32) OP1("testp." what ".f64", pred, f64)
CLASSIFY("finite") CLASSIFY("infinite") CLASSIFY("number")
CLASSIFY("notanumber") CLASSIFY("normal") CLASSIFY("subnormal")

#define HALF_FORMS(M, op) HALVES(M, op) HALVES(M, op ".ftz") HALVES(M, op ".sat") HALVES(M, op ".ftz.sat")
HALF_FORMS(BINARY, "add.rn")
HALF_FORMS(BINARY, "sub.rn")
HALF_FORMS(BINARY, "mul.rn")
HALF_FORMS(TERNARY, "fma.rn")
HALVES(TERNARY, "fma.rn.relu")
HALVES(TERNARY, "fma.rn.ftz.relu")

// Before sm_90, fma is the only arithmetic on bf16: add, sub and mul are built from it.
BFLOATS(TERNARY, "fma.rn")
BFLOATS(TERNARY, "fma.rn.relu")
    // clang-format on

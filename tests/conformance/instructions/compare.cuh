// Comparisons and selections. Those of bf16 need sm_90.
#pragma once

#include "case.cuh"

// clang-format off
#define EQUALITIES(M, op, after, ...) M(op ".eq" after, __VA_ARGS__) M(op ".ne" after, __VA_ARGS__)
#define ORDERS(M, op, after, ...)                                                                     \
  EQUALITIES(M, op, after, __VA_ARGS__) M(op ".lt" after, __VA_ARGS__) M(op ".le" after, __VA_ARGS__) \
  M(op ".gt" after, __VA_ARGS__) M(op ".ge" after, __VA_ARGS__)
#define UNSIGNED_ORDERS(M, op, after, ...)                                                        \
  ORDERS(M, op, after, __VA_ARGS__) M(op ".lo" after, __VA_ARGS__) M(op ".ls" after, __VA_ARGS__) \
  M(op ".hi" after, __VA_ARGS__) M(op ".hs" after, __VA_ARGS__)
#define FLOAT_ORDERS(M, op, after, ...)                                                             \
  ORDERS(M, op, after, __VA_ARGS__) M(op ".equ" after, __VA_ARGS__) M(op ".neu" after, __VA_ARGS__) \
  M(op ".ltu" after, __VA_ARGS__) M(op ".leu" after, __VA_ARGS__) M(op ".gtu" after, __VA_ARGS__)   \
  M(op ".geu" after, __VA_ARGS__) M(op ".num" after, __VA_ARGS__) M(op ".nan" after, __VA_ARGS__)

#define SETP(op, T) OP2(op "." #T, pred, T, T)
#define SETP_PAIR(op, T) CASE(op "." #T, op "." #T " d|e, a, b;", pred, pred, T, T, none, none)
#define SETP_EACH(COMPARISONS, T) COMPARISONS(SETP, "setp", "", T)
BIT_TYPES(SETP_EACH, EQUALITIES)
SIGNED_TYPES(SETP_EACH, ORDERS)
UNSIGNED_TYPES(SETP_EACH, UNSIGNED_ORDERS)
SETP_EACH(FLOAT_ORDERS, f16) SETP_EACH(FLOAT_ORDERS, f32) SETP_EACH(FLOAT_ORDERS, f64)
FLOAT_ORDERS(SETP, "setp", ".ftz", f32)
FLOAT_ORDERS(SETP_PAIR, "setp", "", f16x2)
ORDERS(SETP, "setp", ".ftz", f16)
SETP_PAIR("setp.lt.ftz", f16x2)

#define SET(op, D, T) OP2(op "." #D "." #T, D, T, T)
ORDERS(SET, "set", "", u32, s32)
UNSIGNED_ORDERS(SET, "set", "", f32, u32)
FLOAT_ORDERS(SET, "set", "", u32, f32)
FLOAT_ORDERS(SET, "set", "", f32, f64)
FLOAT_ORDERS(SET, "set", "", f16, f16)
FLOAT_ORDERS(SET, "set", "", f16x2, f16x2)
FLOAT_ORDERS(SET, "set", "", u32, f16x2)
SET("set.lt", s32, s16) SET("set.lt", s32, s64) SET("set.lt", u32, u16) SET("set.lt", u32, u64)
SET("set.eq", u32, b64) SET("set.lt", f32, f32) SET("set.lt.ftz", s32, f32) SET("set.lt", f16, f32)
SET("set.lt", f16, s32) SET("set.lt", u16, f16) SET("set.lt", s32, f16) SET("set.lt.ftz", f16x2, f16x2)

// With a third operand to combine with, plain or negated, and a second result for the opposite outcome.
#define COMBINED(op, T)                                                                           \
  CASE("setp" op "." #T, "setp" op "." #T " d|e, a, b, c;", pred, pred, T, T, pred, none)         \
  CASE("setp" op "." #T ":not", "setp" op "." #T " d|e, a, b, !c;", pred, pred, T, T, pred, none) \
  OP3("set" op ".u32." #T, u32, T, T, pred)
#define COMBINATIONS(op, T) COMBINED(op ".and", T) COMBINED(op ".or", T) COMBINED(op ".xor", T)
COMBINATIONS(".lt", s32) COMBINATIONS(".geu", f32) COMBINATIONS(".le", f16x2)

#define SELP(op, T) OP3(op "." #T, T, T, T, pred)
BIT_TYPES(SELP, "selp") SELP("selp", s32) SELP("selp", u16) SELP("selp", f32) SELP("selp", f64)

#define SLCT(op, T) OP3(op "." #T ".s32", T, T, T, s32) OP3(op "." #T ".f32", T, T, T, f32)
BIT_TYPES(SLCT, "slct") SLCT("slct", f32) SLCT("slct", f64)
OP3("slct.ftz.b32.f32", b32, b32, b32, f32)
    // clang-format on

// Instructions that exchange values between lanes. Tuple i runs in lane i % 32.
#pragma once

#include "case.cuh"

// clang-format off
// The control word holds 32 - width in its second byte, and in its first the lane at which to clamp.
#define SHUFFLE_WIDTH(op, width, clamp)                                                                    \
  CASE(op ":width" #width, op " d|e, a, b, ((32 - " #width ") << 8) | " #clamp ", 0xffffffff;", b32, pred, \
       b32, count, none, none)
#define SHUFFLE(op, clamp)                                                              \
  SHUFFLE_WIDTH(op, 32, clamp) SHUFFLE_WIDTH(op, 16, clamp) SHUFFLE_WIDTH(op, 8, clamp) \
  SHUFFLE_WIDTH(op, 4, clamp) SHUFFLE_WIDTH(op, 2, clamp) SHUFFLE_WIDTH(op, 1, clamp)   \
  CASE(op, op " d|e, a, b, c, 0xffffffff;", b32, pred, b32, count, b32, none)
SHUFFLE("shfl.sync.up.b32", 0)
SHUFFLE("shfl.sync.down.b32", 31)
SHUFFLE("shfl.sync.bfly.b32", 31)
SHUFFLE("shfl.sync.idx.b32", 31)

// Each runs on the whole warp, on its two halves side by side, and on the lanes whose last operand is true.
#define HALF_MASK "mov.u32 t, %%laneid;\nand.b32 t, t, 16;\nshl.b32 t, 0xffff, t;\n"
#define CLEAR_pred "setp.ne.b32 d, t, t;\n"
#define CLEAR_b32 "mov.b32 d, 0;\n"
#define COLLECTIVE(op, D, A)                                                                              \
  CASE(op, op " d, a, 0xffffffff;", D, none, A, none, none, none)                                         \
  CASE(op ":halves", HALF_MASK op " d, a, t;", D, none, A, none, none, none)                              \
  CASE(op ":some", "vote.sync.ballot.b32 t, b, 0xffffffff;\n" CLEAR_##D "@b " op " d, a, t;", D, none, A, \
       pred, none, none)
COLLECTIVE("vote.sync.all.pred", pred, pred)
COLLECTIVE("vote.sync.any.pred", pred, pred)
COLLECTIVE("vote.sync.uni.pred", pred, pred)
COLLECTIVE("vote.sync.ballot.b32", b32, pred)
COLLECTIVE("match.any.sync.b32", b32, key32)
COLLECTIVE("match.any.sync.b64", b32, key64)
COLLECTIVE("redux.sync.add.s32", b32, s32)
COLLECTIVE("redux.sync.add.u32", b32, u32)
COLLECTIVE("redux.sync.min.s32", b32, s32)
COLLECTIVE("redux.sync.min.u32", b32, u32)
COLLECTIVE("redux.sync.max.s32", b32, s32)
COLLECTIVE("redux.sync.max.u32", b32, u32)
COLLECTIVE("redux.sync.and.b32", b32, key32)
COLLECTIVE("redux.sync.or.b32", b32, key32)
COLLECTIVE("redux.sync.xor.b32", b32, b32)

CASE("vote.sync.ballot.b32:not", "vote.sync.ballot.b32 d, !a, 0xffffffff;", b32, none, pred, none, none, none)
CASE("match.all.sync.b32", "match.all.sync.b32 d|e, a, 0xffffffff;", b32, pred, key32, none, none, none)
CASE("match.all.sync.b64", "match.all.sync.b64 d|e, a, 0xffffffff;", b32, pred, key64, none, none, none)
CASE("activemask.b32", "activemask.b32 d;", b32, none, pred, none, none, none)
CASE("activemask.b32:some", CLEAR_b32 "@a activemask.b32 d;", b32, none, pred, none, none, none)
// clang-format on

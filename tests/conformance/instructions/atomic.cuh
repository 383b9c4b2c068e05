// Atomics. Memory starts as a and is combined with b; the results are its final value and, for atom, the
// value returned. No result depends on the order in which threads run.
#pragma once

#include "case.cuh"

// Each thread has one word in each space. The global one is its first result.
__device__ inline Word* shared_word(unsigned thread) {
  __shared__ Word words[kBlock];
  return words + thread;
}

// clang-format off
#define ADDRESS_global(thread) "l"(__cvta_generic_to_global(out + blockIdx.x * kBlock + (thread)))
#define ADDRESS_shared(thread) "l"(__cvta_generic_to_shared(shared_word(thread)))

#define QUOTE(text) QUOTE_EXPANDED(text)
#define QUOTE_EXPANDED(text) #text
#define AROUND(space, T, ptx)                         \
  "st." #space ".b" QUOTE(BITS_##T) " [%2], a;\n" ptx \
  "\nld." #space ".b" QUOTE(BITS_##T) " d, [%2];"

#define ATOM_IN(space, op, T)                                                               \
  CASE("atom." #space op "." #T, AROUND(space, T, "atom." #space op "." #T " e, [%2], b;"), \
       T, T, T, T, none, none, ADDRESS_##space(threadIdx.x))
#define RED_IN(space, op, T)                                                           \
  CASE("red." #space op "." #T, AROUND(space, T, "red." #space op "." #T " [%2], b;"), \
       T, none, T, T, none, none, ADDRESS_##space(threadIdx.x))
#define CAS_IN(space, op, T)                                                                   \
  CASE("atom." #space op "." #T, AROUND(space, T, "atom." #space op "." #T " e, [%2], b, c;"), \
       T, T, T, T, T, none, ADDRESS_##space(threadIdx.x))
// Two lanes of each of a block's four warps meet at one word.
#define CONTENDED_IN(space, op, T)                                                                           \
  CASE("red." #space op "." #T ":contended",                                                                 \
       AROUND(space, T, "bar.sync 0;\nred." #space op "." #T " [%3], b;\nbar.sync 0;"), T, none, T, T, none, \
       none, ADDRESS_##space(threadIdx.x), ADDRESS_##space(threadIdx.x % 16))

#define ATOM(op, T) ATOM_IN(global, op, T) ATOM_IN(shared, op, T)
#define CAS(op, T) CAS_IN(global, op, T) CAS_IN(shared, op, T)
#define REDUCTION(op, T) ATOM(op, T) RED_IN(global, op, T) RED_IN(shared, op, T)
#define COMMUTING(op, T) REDUCTION(op, T) CONTENDED_IN(global, op, T) CONTENDED_IN(shared, op, T)

COMMUTING(".add", u32) COMMUTING(".add", s32) COMMUTING(".add", u64)
WORD_TYPES(COMMUTING, ".min")
WORD_TYPES(COMMUTING, ".max")
COMMUTING(".and", b32) COMMUTING(".and", b64)
COMMUTING(".or", b32) COMMUTING(".or", b64)
COMMUTING(".xor", b32) COMMUTING(".xor", b64)
REDUCTION(".inc", u32) REDUCTION(".dec", u32)
REDUCTION(".add", f32) REDUCTION(".add", f64)
REDUCTION(".add.noftz", f16) REDUCTION(".add.noftz", f16x2)
ATOM(".exch", b32) ATOM(".exch", b64)
BIT_TYPES(CAS, ".cas")
    // clang-format on

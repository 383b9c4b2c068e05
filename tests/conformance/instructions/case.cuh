// Macros that turn a line of PTX into a kernel of its own and add it to the table of cases. The line finds
// its operands in the registers a, b, c and f, and leaves its results in d and e.
#pragma once

#include <vector>

#include "operands.cuh"

constexpr int kResults = 2;

struct Results {
  Word word[kResults];
};

struct Case {
  const char* text;
  void (*kernel)(const Operands*, Results*);
  Kind results[kResults];
  Kind operands[kOperands];
};

// Not inline, so that it is initialised before the cases that add themselves to it.
static std::vector<Case> cases;

inline bool add_case(const Case& test) {
  cases.push_back(test);
  return true;
}

#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define PASTE_EXPANDED(a, b) a##b

// The width of the register that holds each Kind.
#define BITS_none 0
#define BITS_pred 1
#define BITS_u8 16
#define BITS_s8 16
#define BITS_b16 16
#define BITS_u16 16
#define BITS_s16 16
#define BITS_f16 16
#define BITS_bf16 16
#define BITS_b32 32
#define BITS_u32 32
#define BITS_s32 32
#define BITS_f32 32
#define BITS_f16x2 32
#define BITS_bf16x2 32
#define BITS_count 32
#define BITS_lane 32
#define BITS_offset 32
#define BITS_selector 32
#define BITS_key32 32
#define BITS_b64 64
#define BITS_u64 64
#define BITS_s64 64
#define BITS_f64 64
#define BITS_key64 64

#define DECLARE_0(r)
#define DECLARE_1(r) ".reg .pred " r ";\n"
#define DECLARE_16(r) ".reg .b16 " r ";\n"
#define DECLARE_32(r) ".reg .b32 " r ";\n"
#define DECLARE_64(r) ".reg .b64 " r ";\n"
#define DECLARE(kind, r) PASTE(DECLARE_, BITS_##kind)(r)

#define LOAD_0(r, at)
#define LOAD_1(r, at) "ld.global.b32 t, " at ";\nsetp.ne.b32 " r ", t, 0;\n"
#define LOAD_16(r, at) "ld.global.b16 " r ", " at ";\n"
#define LOAD_32(r, at) "ld.global.b32 " r ", " at ";\n"
#define LOAD_64(r, at) "ld.global.b64 " r ", " at ";\n"
#define LOAD(kind, r, at) DECLARE(kind, r) PASTE(LOAD_, BITS_##kind)(r, at)

#define STORE_0(r, at)
#define STORE_1(r, at) "selp.b32 t, 1, 0, " r ";\nst.global.b32 " at ", t;\n"
#define STORE_16(r, at) "st.global.b16 " at ", " r ";\n"
#define STORE_32(r, at) "st.global.b32 " at ", " r ";\n"
#define STORE_64(r, at) "st.global.b64 " at ", " r ";\n"
#define STORE(kind, r, at) PASTE(STORE_, BITS_##kind)(r, at)

// D and E are the kinds of the results, A to F those of the operands, and t is a spare 32-bit register.
// Further inputs of the asm statement may follow, and become %2 onwards.
// clang-format off
#define NUMBERED_CASE(n, text, ptx, D, E, A, B, C, F, ...)                                                   \
  extern "C" __global__ void PASTE(case_, n)(const Operands* in, Results* out) {                             \
    const unsigned i = blockIdx.x * kBlock + threadIdx.x;                                                    \
    asm volatile("{\n.reg .b32 t;\n" DECLARE(D, "d") DECLARE(E, "e")                                         \
                 LOAD(A, "a", "[%1]") LOAD(B, "b", "[%1+8]") LOAD(C, "c", "[%1+16]") LOAD(F, "f", "[%1+24]") \
                 ptx "\n" STORE(D, "d", "[%0]") STORE(E, "e", "[%0+8]") "}"                                  \
                 :: "l"(__cvta_generic_to_global(out + i)), "l"(__cvta_generic_to_global(in + i))            \
                    __VA_OPT__(,) __VA_ARGS__ : "memory");                                                   \
  }                                                                                                          \
  const bool PASTE(added_, n) =                                                                              \
      add_case({text, PASTE(case_, n), {Kind::D, Kind::E}, {Kind::A, Kind::B, Kind::C, Kind::F}});
// clang-format on
#define CASE(...) NUMBERED_CASE(__COUNTER__, __VA_ARGS__)

#define OP1(op, D, A) CASE(op, op " d, a;", D, none, A, none, none, none)
#define OP2(op, D, A, B) CASE(op, op " d, a, b;", D, none, A, B, none, none)
#define OP3(op, D, A, B, C) CASE(op, op " d, a, b, c;", D, none, A, B, C, none)

// The common shapes, in which everything has the type that ends the instruction's name.
#define UNARY(op, T) OP1(op "." #T, T, T)
#define BINARY(op, T) OP2(op "." #T, T, T, T)
#define TERNARY(op, T) OP3(op "." #T, T, T, T, T)

// Each of these repeats a shape M over a family of types or modifiers.
#define BIT_TYPES(M, op) M(op, b16) M(op, b32) M(op, b64)
#define SIGNED_TYPES(M, op) M(op, s16) M(op, s32) M(op, s64)
#define UNSIGNED_TYPES(M, op) M(op, u16) M(op, u32) M(op, u64)
#define INTEGER_TYPES(M, op) SIGNED_TYPES(M, op) UNSIGNED_TYPES(M, op)
#define WORD_TYPES(M, op) M(op, s32) M(op, u32) M(op, s64) M(op, u64)
#define ROUNDINGS(M, op, after, ...) \
  M(op ".rn" after, __VA_ARGS__)     \
  M(op ".rz" after, __VA_ARGS__) M(op ".rm" after, __VA_ARGS__) M(op ".rp" after, __VA_ARGS__)

// Applies a macro to each field name. The preprocessor has no loops, so each count is spelt out.
#pragma once

// clang-format off
// MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument unless it is rescanned.
#define SAMESTEP_RESCAN_(x) x
#define SAMESTEP_COMMA_() ,
#define SAMESTEP_NOTHING_()
#define SAMESTEP_FIRST_(first, ...) first

#define SAMESTEP_PICK_(id, \
    _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
    _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, \
    picked, ...) picked

// The arguments are an ID and then the fields, so that a tag needs no empty argument list.
#define SAMESTEP_COUNT_(...) SAMESTEP_RESCAN_(SAMESTEP_PICK_(__VA_ARGS__, \
    32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, \
    15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~))
#define SAMESTEP_ANY_(...) SAMESTEP_RESCAN_(SAMESTEP_PICK_(__VA_ARGS__, \
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, \
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, ~))
#define SAMESTEP_JOIN_(a, b) SAMESTEP_JOIN_NOW_(a, b)
#define SAMESTEP_JOIN_NOW_(a, b) a##b

// m(T, field) for each field, with s() between them.
#define SAMESTEP_EACH_(m, s, T, ...) SAMESTEP_RESCAN_( \
    SAMESTEP_JOIN_(SAMESTEP_E_, SAMESTEP_COUNT_(__VA_ARGS__))(m, s, T, __VA_ARGS__))
#define SAMESTEP_E_0(m, s, T, id)
#define SAMESTEP_E_1(m, s, T, id, a) m(T, a)
#define SAMESTEP_E_2(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_1(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_3(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_2(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_4(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_3(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_5(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_4(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_6(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_5(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_7(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_6(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_8(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_7(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_9(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_8(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_10(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_9(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_11(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_10(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_12(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_11(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_13(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_12(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_14(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_13(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_15(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_14(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_16(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_15(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_17(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_16(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_18(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_17(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_19(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_18(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_20(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_19(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_21(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_20(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_22(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_21(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_23(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_22(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_24(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_23(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_25(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_24(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_26(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_25(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_27(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_26(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_28(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_27(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_29(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_28(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_30(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_29(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_31(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_30(m, s, T, id, __VA_ARGS__))
#define SAMESTEP_E_32(m, s, T, id, a, ...) m(T, a) s() SAMESTEP_RESCAN_(SAMESTEP_E_31(m, s, T, id, __VA_ARGS__))
// clang-format on

// Gives a struct its stable ID and its field list, which drive hashing, files and the fingerprint.
//
//     struct Cargo { ss::Fixed weight; ss::Entity depot; };
//     SAMESTEP_COMPONENT(Cargo, "game.cargo", weight, depot);
//
// Put the macro in the struct's namespace, and list every field, up to 32, in the order declared.
// Fields are sized integers, bools, enums with a stated underlying type, Fixed, vectors,
// quaternions, transforms, shapes, Random, Entity, Timer, Ref, described structs, and arrays of
// those.
#pragma once

#include "detail/describe.hpp"
#include "detail/for_each.hpp"

/// A component: each entity has at most one. A component without fields is a tag.
#define SAMESTEP_COMPONENT(T, ...) SAMESTEP_DESCRIBE_(component, T, __VA_ARGS__)
/// The element of a list on each entity, each player and the world.
#define SAMESTEP_LIST(T, ...) SAMESTEP_DESCRIBE_(list, T, __VA_ARGS__)
/// A singleton: the world has exactly one.
#define SAMESTEP_SINGLETON(T, ...) SAMESTEP_DESCRIBE_(singleton, T, __VA_ARGS__)
/// A singleton of which each player has one.
#define SAMESTEP_PLAYER_SINGLETON(T, ...) SAMESTEP_DESCRIBE_(player_singleton, T, __VA_ARGS__)
/// A command: something that a player asks the game to do.
#define SAMESTEP_COMMAND(T, ...) SAMESTEP_DESCRIBE_(command, T, __VA_ARGS__)
/// An event: something that has happened, for later systems and for frames to read.
#define SAMESTEP_EVENT(T, ...) SAMESTEP_DESCRIBE_(event, T, __VA_ARGS__)
/// A message, which a parallel system or a timer sends to a handler.
#define SAMESTEP_MESSAGE(T, ...) SAMESTEP_DESCRIBE_(message, T, __VA_ARGS__)
/// The players' held input.
#define SAMESTEP_INPUT(T, ...) SAMESTEP_DESCRIBE_(input, T, __VA_ARGS__)
/// What each seat chooses in the lobby.
#define SAMESTEP_SEAT(T, ...) SAMESTEP_DESCRIBE_(seat, T, __VA_ARGS__)
/// The row of a part of the match set-up.
#define SAMESTEP_SETUP_PART(T, ...) SAMESTEP_DESCRIBE_(setup_part, T, __VA_ARGS__)
/// The row of a content table.
#define SAMESTEP_TABLE(T, ...) SAMESTEP_DESCRIBE_(table, T, __VA_ARGS__)
/// A struct that is only a field of others, and so has no ID.
#define SAMESTEP_STRUCT(T, ...) SAMESTEP_DESCRIBE_(field, T, "", __VA_ARGS__)

/// Names an enum's values, for files and reports. A command with any other value is rejected.
#define SAMESTEP_ENUM(T, ...)                                                        \
    [[maybe_unused]] constexpr auto samestep_variants(::ss::detail::Of<T>) {         \
        return ::ss::detail::variants(                                               \
            SAMESTEP_EACH_(SAMESTEP_VARIANT_, SAMESTEP_COMMA_, T, "", __VA_ARGS__)); \
    }                                                                                \
    static_assert(::ss::detail::has_stated_size<T>,                                  \
                  #T " must state its underlying type, as in `: std::uint8_t`")

// clang-format off
#define SAMESTEP_DESCRIBE_(role, T, ...)                                                           \
    static_assert(::ss::detail::count_names(#__VA_ARGS__) <= 32,                                   \
                  #T " has over 32 fields: put some in an array or a SAMESTEP_STRUCT");            \
    static_assert(::std::is_trivially_copyable_v<T> && ::std::is_standard_layout_v<T>,             \
                  #T " must be plain data: no virtual functions, containers or references");       \
    SAMESTEP_EACH_(SAMESTEP_REFUSE_FLAWS_, SAMESTEP_NOTHING_, T, __VA_ARGS__)                      \
    SAMESTEP_JOIN_(SAMESTEP_BIND_, SAMESTEP_ANY_(__VA_ARGS__))(T, __VA_ARGS__)                     \
    [[maybe_unused]] constexpr auto samestep_describe(::ss::detail::Of<T>) {                       \
        return ::ss::detail::describe(                                                             \
            ::ss::detail::Role::role, SAMESTEP_RESCAN_(SAMESTEP_FIRST_(__VA_ARGS__, ~))            \
            SAMESTEP_EACH_(SAMESTEP_MEMBER_, SAMESTEP_NOTHING_, T, __VA_ARGS__));                  \
    }                                                                                              \
    static_assert(samestep_describe(::ss::detail::Of<T>{})                                         \
                      .accounts_for(::ss::detail::stored_size<T>),                                 \
                  "list every field of " #T " in the order declared, without packing or alignas")

#define SAMESTEP_MEMBER_(T, name) , ::ss::detail::Member<decltype(T::name)>{#name, offsetof(T, name)}
#define SAMESTEP_VARIANT_(T, name) ::ss::detail::Variant{#name, static_cast<::std::int64_t>(T::name)}

#define SAMESTEP_REFUSE_(T, name, flaw, advice)                                                    \
    static_assert(::ss::detail::flaw_of<decltype(T::name)> != ::ss::detail::Flaw::flaw,            \
                  #T "::" #name advice);
#define SAMESTEP_REFUSE_FLAWS_(T, name)                                                            \
    SAMESTEP_REFUSE_(T, name, floating, " is a float, which differs between machines: use ss::Fixed") \
    SAMESTEP_REFUSE_(T, name, pointer, " is a pointer, which differs between machines: use ss::Entity or ss::Ref") \
    SAMESTEP_REFUSE_(T, name, character, " is a plain char, whose sign differs between machines: use std::uint8_t") \
    SAMESTEP_REFUSE_(T, name, other, " cannot be state: a struct needs SAMESTEP_STRUCT, an enum a stated underlying type, and a container SAMESTEP_LIST")

// Only a structured binding finds a forgotten field that hides where padding would be.
#define SAMESTEP_BIND_0(T, ...)
#define SAMESTEP_BIND_1(T, ...)                                                                    \
    [[maybe_unused]] inline void samestep_list_every_field(const T& list_every_field) {    \
        [[maybe_unused]] const auto& [SAMESTEP_EACH_(SAMESTEP_BINDING_, SAMESTEP_COMMA_, T, __VA_ARGS__)] = list_every_field; \
    }
#define SAMESTEP_BINDING_(T, name) samestep_field_##name
// clang-format on

namespace ss {

/// The held input of a game that declares none of its own.
struct DefaultInput {
    /// For the game to interpret.
    std::uint32_t bits = 0;
};
SAMESTEP_INPUT(DefaultInput, "sim.input", bits);

/// Why a command was not applied.
enum class RejectReason : std::uint32_t {
    /// The command's handler rejected it.
    handler = SS_REJECT_HANDLER,
    /// It named a live entity that its issuer does not own.
    not_owner = SS_REJECT_NOT_OWNER,
    /// It had the wrong size, an invalid bool or enum, or too many entities.
    malformed = SS_REJECT_MALFORMED,
    /// The game has no such command.
    unknown_type = SS_REJECT_UNKNOWN_TYPE,
};
SAMESTEP_ENUM(RejectReason, handler, not_owner, malformed, unknown_type);

/// The event for a command that was not applied. Its subject is the player who issued the command,
/// and only that player sees it.
struct Rejected {
    /// The key of the command's type.
    std::uint64_t command = 0;
    /// The number that `submit` gave.
    std::uint32_t sequence = 0;
    RejectReason reason = RejectReason::handler;
    /// The game's own code, if the handler rejected it.
    std::int64_t code = 0;
};
SAMESTEP_EVENT(Rejected, "sim.rejected", command, sequence, reason, code);

/// Whether a player is taking part.
enum class Presence : std::uint8_t {
    present = SS_PRESENCE_PRESENT,
    /// Disconnected, and may return.
    dropped = SS_PRESENCE_DROPPED,
    surrendered = SS_PRESENCE_SURRENDERED,
};
SAMESTEP_ENUM(Presence, present, dropped, surrendered);

/// The event for a player who leaves or returns. Its subject is that player.
struct PresenceChanged {
    Presence presence = Presence::present;
};
SAMESTEP_EVENT(PresenceChanged, "sim.presence_changed", presence);

/// The key of a described type's ID.
template <class T>
constexpr std::uint64_t key_of() {
    return detail::type_of<T>.key;
}

}  // namespace ss

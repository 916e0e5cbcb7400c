// Handles to entities, players, content, timers, settings and caches. All are plain values.
#pragma once

#include <cstdint>
#include <string_view>

#include "../samestep.h"
#include "detail/linkage.hpp"

namespace ss {

/// The key of a stable ID or of a row's name; the same as `ss_key`.
constexpr std::uint64_t key_of(std::string_view id) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : id) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// A player's number, from 1.
using Player = std::uint8_t;
/// The owner of whatever no player owns. As a viewer, it is an observer who sees everything.
SAMESTEP_LOCAL_ inline constexpr Player nobody = 0;

/// A handle to an entity, null by default. One that outlives its entity reads as absent.
struct Entity {
    /// Loops visit entities in the order of this index.
    std::uint32_t index = 0;
    /// How many entities have had this index.
    std::uint32_t generation = 0;

    /// Whether the handle is not null. The entity may still have been destroyed.
    constexpr explicit operator bool() const { return generation != 0; }
    friend constexpr bool operator==(Entity a, Entity b) {
        return a.index == b.index && a.generation == b.generation;
    }
    friend constexpr bool operator!=(Entity a, Entity b) { return !(a == b); }
    /// The order in which loops visit entities.
    friend constexpr bool operator<(Entity a, Entity b) {
        return a.index != b.index ? a.index < b.index : a.generation < b.generation;
    }

    constexpr ss_entity to_c() const { return {index, generation}; }
    static constexpr Entity from_c(ss_entity raw) { return {raw.index, raw.generation}; }
};

/// What a list, a singleton or an event belongs to: an entity, a player, or `ss::world`.
class Subject {
public:
    constexpr Subject() = default;
    constexpr Subject(Entity owner) : raw_{owner.to_c(), SS_SUBJECT_ENTITY, 0} {}
    constexpr Subject(Player owner) : raw_{{0, 0}, SS_SUBJECT_PLAYER, owner} {}

    /// Null unless the subject is an entity.
    constexpr Entity entity() const { return Entity::from_c(raw_.entity); }
    /// Nobody unless the subject is a player.
    constexpr Player player() const { return raw_.player; }

    constexpr ss_subject to_c() const { return raw_; }
    static constexpr Subject from_c(ss_subject raw) {
        Subject subject;
        subject.raw_ = raw;
        return subject;
    }

private:
    ss_subject raw_ = {{0, 0}, SS_SUBJECT_WORLD, 0};
};

/// The whole match, as a subject.
SAMESTEP_LOCAL_ inline constexpr Subject world;

/// Refers to a row of the content table `T` by the row's name. By default it refers to none.
template <class T>
struct alignas(8) Ref {
    constexpr Ref() = default;
    /// Refers to the row called `name`. `View::content_name` returns the name.
    constexpr explicit Ref(std::string_view name) : key(key_of(name)) {}

    constexpr explicit operator bool() const { return key != 0; }
    friend constexpr bool operator==(Ref a, Ref b) { return a.key == b.key; }
    friend constexpr bool operator!=(Ref a, Ref b) { return a.key != b.key; }

    std::uint64_t key = 0;
};

/// A handle to a running timer, to be kept in state. By default it refers to none.
struct alignas(8) Timer {
    std::uint64_t id = 0;
};

/// Names a stream of random numbers.
struct Stream {
    constexpr explicit Stream(std::string_view id) : key(key_of(id)) {}
    std::uint64_t key;
};

/// Names a setting of type `Fixed`, `bool`, an integer or `std::string_view`.
template <class T>
struct Setting {
    constexpr explicit Setting(std::string_view id) : key(key_of(id)) {}
    std::uint64_t key;
};

/// Names a local setting, which may differ between machines. Systems cannot read it.
template <class T>
struct LocalSetting {
    constexpr explicit LocalSetting(std::string_view id) : key(key_of(id)) {}
    std::uint64_t key;
};

/// Names each world's cache of type `T`.
template <class T>
struct Cache {
    constexpr explicit Cache(std::string_view id) : key(key_of(id)) {}
    std::uint64_t key;
};

}  // namespace ss

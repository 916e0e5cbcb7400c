// A game's types by ID, so that Blueprint can build and read values without their C++ structs.
#pragma once

#include <map>
#include <samestep.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ss::unreal {

/// Paths, such as "target.x", and their values as a scenario spells them.
using Fields = std::vector<std::pair<std::string, std::string>>;

class Catalogue {
public:
    explicit Catalogue(const Definition& game);

    /// The type whose ID has this key, or null.
    const TypeInfo* find(std::uint64_t key) const;
    /// The type with this ID. The error suggests one that it is like.
    Result<TypeInfo> named(const std::string& id) const;
    /// The type of a player's faction, or null if the game has none.
    const TypeInfo* seat_type() const;
    /// Refuses a name that no row of a content table has.
    Result<> require_row(const std::string& table, const std::string& name) const;

private:
    std::map<std::uint64_t, TypeInfo> types_;
    Definition game_;
};

/// The bytes of a value, in words so that they are aligned.
struct Value {
    TypeInfo type;
    std::vector<std::uint64_t> words;
};

/// Fields that are left out have the type's defaults.
Result<Value> encode(const TypeInfo& type, const Fields& fields);
/// Every field of a value of `type`.
Fields decode(const TypeInfo& type, const void* value);

}  // namespace ss::unreal

// A game's types by ID, so that Blueprint can build and read values without their C++ structs.
#pragma once

#include <map>
#include <samestep.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "layout.hpp"

namespace ss::unreal {

/// One line of a manifest.
struct Entry {
    std::string kind, id, field, value;
};

std::vector<Entry> entries_of(const Definition& game);

/// Paths, such as "target.x", and their values as a scenario spells them.
using Fields = std::vector<std::pair<std::string, std::string>>;

/// A component, singleton, command, held input or event.
struct KnownType {
    std::string id;
    Layout layout;

    /// Valid while this is.
    ss_type to_c() const { return {id.c_str(), key_of(id), layout.size, nullptr, 0, nullptr}; }
};

class Catalogue {
public:
    explicit Catalogue(const Definition& game);

    /// The type whose ID has this key, or null.
    const KnownType* find(std::uint64_t key) const;
    /// A value of `type`, in words so that it is aligned. Fields that are left out are zero.
    Result<std::vector<std::uint64_t>> encode(const KnownType& type, const Fields& fields) const;
    /// Every field of a value of `type`.
    Fields decode(const KnownType& type, const void* value) const;

private:
    std::optional<std::uint64_t> parse(const Leaf& leaf, std::string_view text) const;
    std::string format(const Leaf& leaf, std::uint64_t bits) const;

    std::map<std::uint64_t, KnownType> types_;
    /// By table and key.
    std::map<std::pair<std::string, std::uint64_t>, std::string> row_names_;
};

}  // namespace ss::unreal

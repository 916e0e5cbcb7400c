// The field list of a type, read from its spelling in a manifest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ss::unreal {

/// One scalar inside a type.
struct Leaf {
    enum class Kind { integer, boolean, fixed, handle, content };

    /// The way to it: "weapon.range", "slots[2]".
    std::string path;
    Kind kind = Kind::integer;
    std::size_t offset = 0;
    std::size_t size = 8;
    bool is_signed = false;
    /// The table that content refers to.
    std::string table;
    /// An enum's names and values.
    std::vector<std::pair<std::string, std::int64_t>> variants;
};

struct Layout {
    std::size_t size = 0;
    std::size_t alignment = 1;
    /// In ascending offset.
    std::vector<Leaf> leaves;
};

/// Lays out the type that `spelling` begins with, as C does. None if it is unreadable.
std::optional<Layout> parse_layout(std::string_view spelling);

}  // namespace ss::unreal

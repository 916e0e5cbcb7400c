#include "catalogue.hpp"

#include <algorithm>
#include <cstring>

#include "text.hpp"

namespace ss::unreal {
namespace {

// A manifest writes backslashes and control characters as a backslash and two hex digits.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\\') {
            plain += text[at];
            continue;
        }
        unsigned code = 0;
        std::from_chars(text.data() + at + 1, text.data() + at + 3, code, 16);
        if (code >= 0x80) plain += '\xc2';
        plain += static_cast<char>(code);
        at += 2;
    }
    return plain;
}

std::int64_t sign_extended(const Leaf& leaf, std::uint64_t bits) {
    const std::size_t spare = leaf.is_signed ? 64 - 8 * leaf.size : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
}

std::optional<std::uint64_t> parse_whole(const Leaf& leaf, std::string_view text) {
    for (const auto& [name, value] : leaf.variants) {
        if (name == text) return static_cast<std::uint64_t>(value);
    }
    if (!leaf.variants.empty()) return std::nullopt;
    if (!leaf.is_signed) {
        const auto value = parse_integer<std::uint64_t>(text);
        return value && (leaf.size == 8 || *value >> 8 * leaf.size == 0) ? value : std::nullopt;
    }
    const auto value = parse_integer<std::int64_t>(text);
    const auto bits = static_cast<std::uint64_t>(value.value_or(0));
    if (value != sign_extended(leaf, bits)) return std::nullopt;
    return bits;
}

template <class Items, class Name>
std::string listed(const Items& items, Name name) {
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ", ") + item.*name;
    return text.empty() ? "none" : text;
}

std::string expectation(const Leaf& leaf) {
    if (leaf.kind == Leaf::Kind::boolean) return "true or false";
    if (leaf.kind == Leaf::Kind::fixed) return "a number";
    if (leaf.kind == Leaf::Kind::handle) return "an entity, such as 12v1 or null";
    if (leaf.kind == Leaf::Kind::content) return "a row of `" + leaf.table + "`";
    if (leaf.variants.empty()) {
        return "a whole number that fits " + std::string(leaf.is_signed ? "i" : "u") +
               std::to_string(8 * leaf.size);
    }
    return "one of " + listed(leaf.variants, &std::pair<std::string, std::int64_t>::first);
}

}  // namespace

std::vector<Entry> entries_of(const Definition& game) {
    std::vector<Entry> entries;
    for (const std::string_view line : split(game.manifest(), '\n')) {
        const std::size_t equals = line.find(" = ");
        if (equals == std::string_view::npos) continue;
        std::vector<std::string_view> words = split(line.substr(0, equals), ' ');
        words.resize(3);
        entries.push_back({std::string(words[0]), std::string(words[1]), std::string(words[2]),
                           unescaped(line.substr(equals + 3))});
    }
    return entries;
}

Catalogue::Catalogue(const Definition& game) {
    for (const Entry& entry : entries_of(game)) {
        if (entry.kind == "content" && entry.field.empty()) {
            const std::size_t dot = entry.id.rfind('.');
            const std::string name = entry.id.substr(dot + 1);
            row_names_[{entry.id.substr(0, dot), key_of(name)}] = name;
        }
        for (const char* kind :
             {"component", "singleton", "player-singleton", "command", "event"}) {
            const auto layout = entry.kind == kind ? parse_layout(entry.value) : std::nullopt;
            if (layout) types_[key_of(entry.id)] = {entry.id, *layout};
        }
    }
}

const KnownType* Catalogue::find(std::uint64_t key) const {
    const auto found = types_.find(key);
    return found == types_.end() ? nullptr : &found->second;
}

Result<std::vector<std::uint64_t>> Catalogue::encode(const KnownType& type,
                                                     const Fields& fields) const {
    const std::vector<Leaf>& leaves = type.layout.leaves;
    std::vector<std::uint64_t> words(type.layout.size / 8 + 1);
    for (const auto& field : fields) {
        const auto refuse = [&](const std::string& cause) {
            return Error{SS_INVALID_ARGUMENT, type.id + "." + field.first + ": " + cause};
        };
        const auto leaf = std::find_if(leaves.begin(), leaves.end(), [&](const Leaf& candidate) {
            return lower_cased(candidate.path) == lower_cased(trimmed(field.first));
        });
        if (leaf == leaves.end())
            return refuse("unknown field; it has " + listed(leaves, &Leaf::path));
        const std::optional<std::uint64_t> bits = parse(*leaf, trimmed(field.second));
        if (!bits)
            return refuse("expected " + expectation(*leaf) + ", not \"" + field.second + "\"");
        std::memcpy(reinterpret_cast<char*>(words.data()) + leaf->offset, &*bits, leaf->size);
    }
    return words;
}

Fields Catalogue::decode(const KnownType& type, const void* value) const {
    Fields fields;
    for (const Leaf& leaf : type.layout.leaves) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, static_cast<const char*>(value) + leaf.offset, leaf.size);
        fields.emplace_back(leaf.path, format(leaf, bits));
    }
    return fields;
}

std::optional<std::uint64_t> Catalogue::parse(const Leaf& leaf, std::string_view text) const {
    Fixed number;
    Entity entity;
    switch (leaf.kind) {
        case Leaf::Kind::integer:
            return parse_whole(leaf, text);
        case Leaf::Kind::boolean:
            if (lower_cased(text) == "true") return 1;
            if (lower_cased(text) == "false") return 0;
            break;
        case Leaf::Kind::fixed:
            if (from_text(text, number)) return static_cast<std::uint64_t>(number.raw());
            break;
        case Leaf::Kind::handle:
            if (from_text(text, entity))
                return std::uint64_t{entity.generation} << 32 | entity.index;
            break;
        case Leaf::Kind::content:
            if (text.empty()) return 0;
            if (row_names_.count({leaf.table, key_of(text)}) != 0) return key_of(text);
            break;
    }
    return std::nullopt;
}

std::string Catalogue::format(const Leaf& leaf, std::uint64_t bits) const {
    if (leaf.kind == Leaf::Kind::boolean) return bits != 0 ? "true" : "false";
    if (leaf.kind == Leaf::Kind::fixed) {
        return to_text(Fixed::from_raw(static_cast<std::int64_t>(bits)));
    }
    if (leaf.kind == Leaf::Kind::handle) {
        return to_text(
            Entity{static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)});
    }
    if (leaf.kind == Leaf::Kind::content) {
        const auto found = row_names_.find({leaf.table, bits});
        return found == row_names_.end() ? "" : found->second;
    }
    for (const auto& [name, value] : leaf.variants) {
        if (value == sign_extended(leaf, bits)) return name;
    }
    return leaf.is_signed ? std::to_string(sign_extended(leaf, bits)) : std::to_string(bits);
}

}  // namespace ss::unreal

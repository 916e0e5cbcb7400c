#include "game.hpp"

#include <algorithm>

#include "text.hpp"

namespace ss::unreal {
namespace {

// A packaged game keeps only the first spelling of each name that it meets, so case cannot count.
std::string squashed(std::string_view name) {
    std::string letters = lower_cased(name);
    letters.erase(std::remove(letters.begin(), letters.end(), '_'), letters.end());
    return letters;
}

std::string setting_id(const SettingsGroup& group, const Property& property) {
    std::string id = group.id + ".";
    for (const char letter : lower_cased(property.path)) {
        if (letter != ']') id += letter == '[' ? '.' : letter;
    }
    return property.kind == Property::Kind::length ? id + ".count" : id;
}

void declare_setting(Builder& game, const std::string& id, const Property& property) {
    if (property.kind == Property::Kind::fixed) {
        game.setting(id.c_str(), Fixed::from_raw(property.number));
    } else if (property.kind == Property::Kind::boolean) {
        game.setting(id.c_str(), property.number != 0);
    } else if (property.kind == Property::Kind::text) {
        game.setting(id.c_str(), property.text);
    } else {
        game.setting(id.c_str(), property.number);
    }
}

// Octal escapes have a fixed length, and read the same in every source encoding.
std::string cpp_string(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= ' ' && code <= '~' && letter != '"' && letter != '\\' && letter != '?') {
            literal += letter;
            continue;
        }
        literal += '\\';
        for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (code >> shift & 7));
    }
    return literal + "\"";
}

std::string cpp_value(const Property& property) {
    const std::string number =
        property.number == INT64_MIN ? "INT64_MIN" : std::to_string(property.number);
    if (property.kind == Property::Kind::text) return cpp_string(property.text);
    if (property.kind == Property::Kind::boolean) return property.number != 0 ? "true" : "false";
    if (property.kind != Property::Kind::fixed) return "std::int64_t{" + number + "}";
    return "ss::Fixed::from_raw(" + number + ") /* " + to_text(Fixed::from_raw(property.number)) +
           " */";
}

const ss_scalar* leaf_for(Span<const ss_scalar> leaves, const Property& property) {
    std::vector<std::string> names = {squashed(property.path)};
    // Unreal's names for bools begin with a "b".
    const std::size_t last_name = names[0].rfind('.') + 1;
    if (property.kind == Property::Kind::boolean && names[0][last_name] == 'b') {
        names.push_back(std::string(names[0]).erase(last_name, 1));
    }
    for (const std::string& name : names) {
        for (const ss_scalar& leaf : leaves) {
            if (squashed(leaf.path) == name) return &leaf;
        }
    }
    return nullptr;
}

std::string field_value(const ss_scalar* leaf, const Property& property) {
    if (property.kind == Property::Kind::fixed) return to_text(Fixed::from_raw(property.number));
    if (property.kind == Property::Kind::boolean) return property.number != 0 ? "true" : "false";
    if (property.kind == Property::Kind::text) return property.text;
    if (property.kind == Property::Kind::integer || !leaf || leaf->variant_count == 0) {
        return std::to_string(property.number);
    }
    for (const ss_variant& variant : Span<const ss_variant>(leaf->variants, leaf->variant_count)) {
        if (squashed(variant.name) == squashed(property.text)) return variant.name;
    }
    return property.text;
}

// A property without a field is set all the same, so that the freeze names it.
void add_content_row(Builder& game, const ContentRow& row) {
    const Result<TypeInfo> type = row.table.describe();
    row.table.add_row(game, row.name.c_str());
    for (const Property& property : row.properties) {
        if (property.kind == Property::Kind::length) continue;
        const ss_scalar* leaf = type ? leaf_for(type->scalars(), property) : nullptr;
        const std::string path = leaf ? leaf->path : lower_cased(property.path);
        game.set((row.table.id + "." + row.name + "." + path).c_str(),
                 field_value(leaf, property).c_str());
    }
}

}  // namespace

Result<Definition> Game::freeze() const {
    Builder game;
    for (const GameModule& part : modules) {
        part.define(game);
        game.source(part.id.c_str(), part.digest);
    }
    for (const SettingsGroup& group : settings) {
        for (const Property& property : group.properties) {
            declare_setting(game, setting_id(group, property), property);
        }
    }
    for (const ContentRow& row : rows) add_content_row(game, row);
    game.set("sim.tick_rate", std::to_string(tick_rate).c_str());
    Result<Definition> frozen = game.freeze();
    if (frozen || frozen.error().message.find("names no row") == std::string::npos) return frozen;
    return Error{
        frozen.error().status,
        frozen.error().message + ". An asset must be listed under Content in the settings."};
}

std::string Game::declarations() const {
    std::string text =
        "// Written by Samestep.Export: what Unreal adds to the game's own declarations.\n"
        "#pragma once\n\n#include <samestep.hpp>\n\n"
        "inline void declare_exported([[maybe_unused]] ss::Builder& game) {\n";
    for (const GameModule& part : modules) {
        text += "    game.source(" + cpp_string(part.id) + ", " + cpp_string(part.digest) + ");\n";
    }
    for (const SettingsGroup& group : settings) {
        for (const Property& property : group.properties) {
            text += "    game.setting(" + cpp_string(setting_id(group, property)) + ", " +
                    cpp_value(property) + ");\n";
        }
    }
    return text + "}\n";
}

}  // namespace ss::unreal

// A game as the engine gathers it: code from modules, and values from settings and assets.
#pragma once

#include <functional>
#include <samestep.hpp>
#include <string>
#include <vector>

#include "Portable/table.hpp"

namespace ss::unreal {

/// One value of a settings class or a data asset.
struct Property {
    enum class Kind { fixed, integer, boolean, text, variant, length };

    /// The engine's names, in any case: "Weapon.Range", "Slots[2]".
    std::string path;
    Kind kind = Kind::integer;
    /// Raw for a fixed-point number; for `length`, that of the array at `path`.
    std::int64_t number = 0;
    /// Also the name of an enum's variant.
    std::string text;
};

struct GameModule {
    std::string id;
    /// Stands for its source.
    std::string digest;
    std::function<void(Builder&)> define;
};

/// Each property becomes the setting `id` + "." + its path in lower case.
struct SettingsGroup {
    std::string id;
    std::vector<Property> properties;
};

/// Each property fills the field of its name, whatever the case and the underscores.
struct ContentRow {
    Table table;
    std::string name;
    std::vector<Property> properties;
};

struct Game {
    std::vector<GameModule> modules;
    std::vector<SettingsGroup> settings;
    std::vector<ContentRow> rows;
    std::int64_t tick_rate = 20;

    Result<Definition> freeze() const;
    /// A C++ header whose `declare_exported` declares the settings and source digests, so that a
    /// program without the engine can have the same manifest.
    std::string declarations() const;
};

}  // namespace ss::unreal

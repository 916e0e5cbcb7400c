// The real-time strategy modules. Their structs and enums are in rts/records.hpp.
#pragma once

#include "rts/abilities.hpp"
#include "rts/combat.hpp"
#include "rts/custom_orders.hpp"
#include "rts/map.hpp"
#include "rts/modifiers.hpp"
#include "rts/orders.hpp"
#include "rts/paths.hpp"
#include "rts/triggers.hpp"
#include "rts/units.hpp"
#include "rts/vision.hpp"

namespace ss::rts {

/// A set of the optional modules, joined with `|`. Maps and unit types come with any set, and
/// `orders` brings `movement`.
enum class Modules : std::uint32_t {
    none = 0,
    movement = SS_RTS_MOVEMENT,
    orders = SS_RTS_ORDERS,
    vision = SS_RTS_VISION,
    combat = SS_RTS_COMBAT,
    modifiers = SS_RTS_MODIFIERS,
    all = SS_RTS_ALL,
};

constexpr Modules operator|(Modules a, Modules b) {
    return Modules{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

/// Adds the strategy modules. The order of their systems depends on the whole set, so a second call
/// with a different set is an error, which `freeze` returns.
inline void install(Builder& game, Modules modules = Modules::all) {
    ss_builder_install_rts(game.handle(), static_cast<std::uint32_t>(modules));
}

}  // namespace ss::rts

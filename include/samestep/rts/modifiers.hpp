// Upgrades and effects: changes to the numbers of a unit's type.
#pragma once

#include "units.hpp"

namespace ss::rts {

/// Adds a modifier to a unit, or to all present and future units of a player or the world. It takes
/// effect at once. It replaces a modifier with the same source, number and unit type, so renewing
/// an effect does not stack it. Returns false for an entity that is not a unit, and for a player
/// without a seat.
inline bool add_modifier(Tick& tick, Subject subject, const Modifier& modifier) {
    return detail::worked(
        tick, ss_tick_add_modifier(tick.handle(), subject.to_c(), &modifier, sizeof modifier));
}

/// Takes every modifier of `source` off a unit, a player or the world, at once.
inline void remove_modifiers(Tick& tick, Subject subject, std::uint64_t source) {
    detail::worked(tick, ss_tick_remove_modifiers(tick.handle(), subject.to_c(), source));
}

}  // namespace ss::rts

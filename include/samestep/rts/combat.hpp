// Health, shots and death. `Weapon` is in units.hpp.
#pragma once

#include "units.hpp"

namespace ss::rts {

/// Lets an entity be hurt. It dies when it has no points left.
struct Health {
    Fixed points = 1;
    /// Healing stops here.
    Fixed maximum = 1;
};
SAMESTEP_COMPONENT(Health, "rts.health", points, maximum);

/// Makes an entity with a transform and `Health` something that weapons can hit.
struct Hitbox {
    /// In metres.
    Fixed radius = Fixed(1) / 2;
    /// Bits whose meaning is the game's, such as ground and air.
    std::uint32_t classes = 1;
    /// Enemies go for a higher one first.
    std::int32_t priority = 0;
};
SAMESTEP_COMPONENT(Hitbox, "rts.hitbox", radius, classes, priority);

/// What a unit does of its own accord: go for enemies within its lookout, shoot at those in range,
/// or shoot only when ordered to attack.
enum class Stance : std::uint32_t { aggressive, defensive, hold_fire };
SAMESTEP_ENUM(Stance, aggressive, defensive, hold_fire);

/// What a unit's order leaves it free to do: whatever its stance says, shoot without seeking, not
/// shoot, or shoot only at its target.
enum class Duty : std::uint32_t { free, stand, travel, focus };
SAMESTEP_ENUM(Duty, free, stand, travel, focus);

/// Makes an entity with a transform and a `Weapon` use it.
struct Aim {
    /// What it shoots at or goes for; null for nothing.
    Entity target;
    /// From it to its target.
    Vector2 offset;
    /// How many metres too far away its target is; 0 or less when in range.
    Fixed shortfall = 0;
    /// Ticks until it can shoot.
    Fixed reload = 0;
    /// The game's to set.
    Stance stance = Stance::aggressive;
    /// Set by orders, or by a game that has its own.
    Duty duty = Duty::free;
};
SAMESTEP_COMPONENT(Aim, "rts.aim", target, offset, shortfall, reload, stance, duty);

/// Marks a shot in flight: an entity with a transform, which belongs to the shooter's owner.
struct Projectile {
    /// The type of unit that fired it.
    Ref<UnitType> unit_type;
};
SAMESTEP_COMPONENT(Projectile, "rts.projectile", unit_type);

/// One blow. `tick.list<Damage>(ss::world)` is the tick's damage, which systems that run after
/// "rts.combat.fire" and before "rts.combat.resolve" may change.
struct Damage {
    Entity target;
    /// Who dealt it, who may be dead by now.
    Entity source;
    /// The source's type, and below its owner, as they were when it struck.
    Ref<UnitType> source_type;
    /// Health points; negative to heal.
    Fixed amount = 0;
    std::uint32_t source_owner = 0;
    /// 0 for weapons. Other values are the game's.
    std::uint32_t kind = 0;
};
SAMESTEP_LIST(Damage, "rts.damage", target, source, source_type, amount, source_owner, kind);

/// Adds a blow to the tick's damage, or after "rts.combat.resolve" to the next tick's.
inline void deal(Tick& tick, const Damage& blow) { tick.list<Damage>(world).push(blow); }

/// The same from a parallel system.
inline void deal(Step& step, const Damage& blow) {
    const ss_type* type = &detail::type_of<Damage>;
    detail::worked(step, ss_step_send(step.handle(), blow.target.to_c(), type, &blow));
}

/// The event for a shot. Its subject is the shooter.
struct Fired {
    Entity target;
    /// Where the shooter stood.
    Vector2 from;
    /// Toward the target, one metre long.
    Vector2 direction;
};
SAMESTEP_EVENT(Fired, "rts.fired", target, from, direction);

/// The event for a projectile that has come down. Its subject is the projectile.
struct Landed {
    Vector2 at;
    /// How far its damage reached, in metres.
    Fixed splash = 0;
};
SAMESTEP_EVENT(Landed, "rts.landed", at, splash);

/// The event for an entity that has been hurt or healed. Its subject is that entity.
struct Damaged {
    /// The sum of the tick's blows.
    Fixed amount = 0;
    /// Who dealt the largest.
    Entity source;
};
SAMESTEP_EVENT(Damaged, "rts.damaged", amount, source);

/// The event for a death. Its subject is the entity, which stays readable until the tick ends.
struct Died {
    Vector2 at;
    Ref<UnitType> unit_type;
    /// Who dealt the largest blow of the tick; null if none did.
    Entity killer;
    std::uint32_t owner = 0, killer_owner = 0;
};
SAMESTEP_EVENT(Died, "rts.died", at, unit_type, killer, owner, killer_owner);

}  // namespace ss::rts

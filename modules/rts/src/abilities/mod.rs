//! What it takes to cast an ability, and what follows. Orders do the walking and the waiting.

mod afflictions;
mod effects;

use samestep_core::math::{Fixed, Transform, Vector2, ticks_for};
use samestep_core::{Audience, Builder, Entity, Phase, Player, Ref, System, Tick, View, record};

pub use self::afflictions::*;
pub use self::effects::*;
use crate::combat::Hitbox;
use crate::units::{Ability, AbilityTarget, Energy, Unit, UnitStage, is_component, on_new_unit};

record! {
    /// An element of a unit's list, for each ability with a cooldown that it has cast.
    pub struct Cooldown = "rts.cooldown" {
        /// Which.
        pub ability: Ref<Ability>,
        /// The tick on which it was cast.
        pub start_tick: u32,
        /// The first tick on which it can be begun again.
        pub end_tick: u32,
    }

    /// The event for an ability whose effects happen in this tick. Its subject is the caster.
    pub struct Cast = "rts.cast" {
        /// The point that it was cast at, or else where the caster stands.
        pub point: Vector2,
        /// Which.
        pub ability: Ref<Ability>,
        /// The unit that it was cast at, if any.
        pub target: Entity,
    }
}

/// It needs combat and modifiers, and comes with them and orders.
pub(crate) fn install(game: &mut Builder) {
    game.component::<Energy>();
    game.present::<Energy>(Audience::Seen);
    game.list::<Cooldown>();
    game.present::<Cooldown>(Audience::Allies);
    game.event::<Cast>(Some(Audience::Seen));
    on_new_unit(game, "rts.abilities", UnitStage::Equip, |tick, unit, row| {
        if let Some(energy) = row.energy.at_birth() {
            tick.add(unit, energy);
        }
    });
    let regenerate = System::new("rts.abilities.regenerate").phase(Phase::Early);
    game.parallel_system::<&mut Energy>(regenerate, |step, energy| {
        energy.points = (energy.points + energy.regeneration * step.dt()).min(energy.maximum);
    });
    effects::install(game);
    afflictions::install(game);
}

/// Whether a unit's type has the ability, in a game that has the modules for it.
pub(crate) fn knows(view: &View<'_>, unit: Entity, ability: Ref<Ability>) -> bool {
    let row = view.get::<Unit>(unit).and_then(|unit| view.content(unit.unit_type));
    is_component::<Energy>(view) && row.is_some_and(|row| row.abilities.contains(&ability))
}

pub(crate) fn can_pay(view: &View<'_>, unit: Entity, ability: &Ability) -> bool {
    ability.cost <= view.get::<Energy>(unit).map_or(Fixed::ZERO, |energy| energy.points)
}

/// For how many more ticks a unit cannot begin to cast an ability. A player's view knows that only
/// of its own team. A parallel system must declare that it looks up [`Cooldown`].
pub fn cooldown_left(view: &View<'_>, unit: Entity, ability: Ref<Ability>) -> u32 {
    let cooldown = view.list::<Cooldown>(unit).iter().find(|it| it.ability == ability);
    cooldown.map_or(0, |cooldown| cooldown.end_tick.saturating_sub(view.tick()))
}

fn are_enemies(view: &View<'_>, player: Player, unit: Entity) -> bool {
    let owner = view.owner(unit);
    owner != Player::NOBODY && !view.are_allies(player, owner)
}

fn classes(view: &View<'_>, entity: Entity) -> u32 {
    let of_type = || view.content(view.get::<Unit>(entity)?.unit_type).map(|row| row.classes);
    view.get::<Hitbox>(entity).map(|hitbox| hitbox.classes).or_else(of_type).unwrap_or(1)
}

/// Whether `caster` may cast an ability that takes a unit at `target`.
pub(crate) fn suits(view: &View<'_>, caster: Entity, ability: &Ability, target: Entity) -> bool {
    let is_on_side = match ability.target {
        AbilityTarget::ENEMY => are_enemies(view, view.owner(caster), target),
        AbilityTarget::ALLY => view.are_allies(view.owner(caster), view.owner(target)),
        _ => true,
    };
    is_on_side
        && view.is_alive(target)
        && view.has::<Transform>(target)
        && classes(view, target) & ability.target_classes != 0
}

/// Pays for an ability, starts its cooldown and sets its effects off.
pub(crate) fn release(
    tick: &mut Tick<'_>,
    caster: Entity,
    ability: Ref<Ability>,
    target: Entity,
    point: Vector2,
) {
    let Some(row) = tick.content(ability) else { return };
    if let Some(energy) = tick.get_mut::<Energy>(caster) {
        energy.points -= row.cost;
    }
    let (start_tick, ticks) = (tick.tick(), ticks_for(row.cooldown, tick.tick_rate()));
    if let Some(mut cooldowns) = tick.list_mut::<Cooldown>(caster).filter(|_| ticks != 0) {
        cooldowns.retain(|cooldown| cooldown.ability != ability);
        cooldowns.push(Cooldown {
            ability,
            start_tick,
            end_tick: start_tick.saturating_add(ticks),
        });
    }
    // Whoever sees the caster may not see its target.
    let own = tick.get::<Transform>(caster).map_or(point, |at| at.position.xy());
    tick.emit(caster, Cast { point: if target.is_null() { point } else { own }, ability, target });
    let target = if row.target == AbilityTarget::NONE { caster } else { target };
    for effect in row.effects.into_iter().filter(|&effect| effect != Ref::NONE) {
        apply_effect(tick, Impact { point, effect, caster, target, ..Impact::default() });
    }
}

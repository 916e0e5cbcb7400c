//! Carries out all of a tick's effects together, so that no cast comes before another.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Transform, Vector2, ticks_for};
use samestep_core::{Audience, Builder, Entity, Player, Ref, Subject, System, Tick, View, record};
use samestep_scenario::add_trigger_action_with_optional_group;

use super::{afflictions, are_enemies, classes};
use crate::combat::{self, Damage};
use crate::limits::within_world;
use crate::modifiers::{Modifier, add_modifier};
use crate::spawning::spawn_units;
use crate::units::{Affects, Effect, Unit};

record! {
    /// An effect that is about to happen. Triggers set one off with `call rts.effect(…)`.
    pub struct Impact = "rts.effect" {
        /// Where, unless it has a target.
        pub point: Vector2,
        /// What.
        pub effect: Ref<Effect>,
        /// Who caused it, if anyone.
        pub caster: Entity,
        /// On whom, if anyone.
        pub target: Entity,
        /// The number of the player whose effect it is. A caster's owner replaces it.
        pub owner: u32,
        /// Unused.
        pub spare: u32,
    }

    /// The event for a unit that an effect has acted on or spawned. Its subject is that unit.
    pub struct Affected = "rts.affected" {
        /// Which.
        pub effect: Ref<Effect>,
        /// Who caused it, if anyone.
        pub caster: Entity,
    }
}

impl Impact {
    /// An effect with neither caster nor owner, around a point.
    pub fn at(effect: Ref<Effect>, point: Vector2) -> Self {
        Self { effect, point, ..Self::default() }
    }

    /// An effect with neither caster nor owner, on a unit or around it.
    pub fn on(effect: Ref<Effect>, target: Entity) -> Self {
        Self { effect, target, ..Self::default() }
    }

    /// The same, caused by `caster`.
    pub fn by(self, caster: Entity) -> Self {
        Self { caster, ..self }
    }

    fn player(&self) -> Player {
        Player(self.owner.try_into().unwrap_or(0))
    }
}

type Handler = dyn Fn(&mut Tick<'_>, &Impact, &[Entity]) + Send + Sync;

/// By the key of the row's name.
#[derive(Default)]
struct Handlers(BTreeMap<u64, Box<Handler>>);

/// Adds an effect with code of the game's own. `handler` runs after what `row` says, and gets the
/// units that it acts on, in order.
pub fn add_effect(
    game: &mut Builder,
    name: &str,
    row: Effect,
    handler: impl Fn(&mut Tick<'_>, &Impact, &[Entity]) + Send + Sync + 'static,
) -> Ref<Effect> {
    let effect = game.row(name, row);
    game.extension::<Handlers>().0.insert(effect.key().0, Box::new(handler));
    effect
}

/// Sets an effect off without an ability, as a mine or a trap does. It happens in the next run of
/// `rts.abilities.apply`. Returns false if the game lacks the effect, or the modules for it.
pub fn apply_effect(tick: &mut Tick<'_>, mut impact: Impact) -> bool {
    if tick.content(impact.effect).is_none() || !afflictions::is_installed(tick) {
        return false;
    }
    if tick.is_alive(impact.caster) {
        impact.owner = tick.owner(impact.caster).0.into();
    }
    impact.point = position(tick, impact.target).unwrap_or(within_world(impact.point));
    tick.list_mut(Subject::World).map(|mut pending| pending.push(impact)).is_some()
}

pub(super) fn install(game: &mut Builder) {
    game.list::<Impact>();
    game.present::<Impact>(Audience::Private);
    game.event::<Affected>(Some(Audience::Seen));
    let system = System::new("rts.abilities.apply").after(combat::SURVEY_SYSTEM);
    game.system(system.before(combat::FIRE_SYSTEM), |tick| {
        let pending = tick.list::<Impact>(Subject::World).to_vec();
        if pending.is_empty() {
            return;
        }
        tick.list_mut::<Impact>(Subject::World).into_iter().for_each(|mut list| list.clear());
        for mut impact in pending {
            impact.point = position(tick, impact.target).unwrap_or(impact.point);
            apply(tick, &impact);
        }
    });
    add_trigger_action_with_optional_group(game, |tick, impact: &Impact, units| {
        for &target in units.unwrap_or(&[impact.target]) {
            apply_effect(tick, Impact { target, ..*impact });
        }
    });
}

fn position(view: &View<'_>, entity: Entity) -> Option<Vector2> {
    view.get::<Transform>(entity).map(|at| at.position.xy())
}

fn affected(view: &View<'_>, impact: &Impact, effect: &Effect) -> Vec<Entity> {
    let mut units = Vec::new();
    match effect.affects {
        Affects::CASTER => units.push(impact.caster),
        _ if effect.radius == Fixed::ZERO => units.push(impact.target),
        _ => combat::within(view, impact.point, effect.radius, &mut units),
    }
    units.retain(|&unit| {
        let is_on_side = match effect.affects {
            Affects::ENEMIES => are_enemies(view, impact.player(), unit),
            Affects::ALLIES => view.are_allies(impact.player(), view.owner(unit)),
            _ => true,
        };
        is_on_side && view.is_alive(unit) && classes(view, unit) & effect.target_classes != 0
    });
    units.sort_unstable();
    units
}

fn apply(tick: &mut Tick<'_>, impact: &Impact) {
    let Some(effect) = tick.content(impact.effect) else { return };
    let (units, &Impact { caster, point, .. }) = (affected(tick, impact, effect), impact);
    // This tick's moving is over, so what lasts begins with the next.
    let (next, rate) = (tick.tick().saturating_add(1), tick.tick_rate());
    let after = |seconds| next.saturating_add(ticks_for(seconds, rate));
    let end_tick = if effect.duration == Fixed::ZERO { 0 } else { after(effect.duration) };
    let &Effect { stat, add, increase, multiply, .. } = effect;
    let source = impact.effect.key().0;
    let modifier =
        Modifier { source, stat, add, increase, multiply, end_tick, ..Modifier::default() };
    let blow = Damage {
        source: caster,
        source_type: tick.get::<Unit>(caster).map_or(Ref::NONE, |unit| unit.unit_type),
        source_owner: impact.owner,
        ..Damage::default()
    };
    let event = Affected { effect: impact.effect, caster };
    for &target in &units {
        for (amount, damage_kind) in
            [(effect.damage, effect.damage_kind), (-effect.healing, Ref::NONE)]
        {
            if amount != Fixed::ZERO {
                combat::deal(tick, Damage { target, amount, damage_kind, ..blow });
            }
        }
        if (add, increase, multiply) != (Fixed::ZERO, Fixed::ZERO, Fixed::ONE) {
            add_modifier(tick, target, modifier);
        }
        if effect.stun > Fixed::ZERO {
            afflictions::stun(tick, target, after(effect.stun));
        }
        if let Some(at) = position(tick, target).filter(|_| effect.knock_back > Fixed::ZERO) {
            let from_caster = position(tick, caster).map_or(Vector2::ZERO, |from| at - from);
            let away = if at == point { from_caster } else { at - point };
            afflictions::throw(tick, target, away.with_length(effect.knock_back));
        }
        tick.emit(target, event);
    }
    for unit in spawn_units(tick, impact.player(), effect.spawn, point, effect.count) {
        if end_tick != 0 {
            afflictions::limit_life(tick, unit, end_tick);
        }
        tick.emit(unit, event);
    }
    if let Some(handler) = tick.extension::<Handlers>().and_then(|it| it.0.get(&source)) {
        handler(tick, impact, &units);
    }
}

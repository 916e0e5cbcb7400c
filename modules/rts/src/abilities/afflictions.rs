//! What effects leave on a unit for a while: a stun, a throw, or a short life.

use samestep_core::config::Key;
use samestep_core::math::{Fixed, Transform, Vector2, ticks_for};
use samestep_core::{Audience, Builder, Entity, Phase, Record, System, Tick, View, fx, record};

use crate::combat::Health;
use crate::limits::within_world;
use crate::modifiers::{Modifier, add_modifier};
use crate::movement::{self, Mover};
use crate::navigation::Navigation;
use crate::units::{Stunned, is_component};

/// How many seconds a unit takes to be thrown.
const FLIGHT: Fixed = fx!(0.25);
/// A throw is checked against walls in steps of at most so many metres.
const STRIDE: Fixed = fx!(0.25);

record! {
    /// A unit that is being knocked back.
    struct Thrown = "rts.abilities.thrown" {
        /// The way that it has still to go.
        way: Vector2,
        ticks_left: u64,
    }

    /// A unit that an effect has spawned for a while.
    pub struct Summoned = "rts.summoned" {
        /// It dies in this tick.
        pub end_tick: u32,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Thrown>();
    game.present::<Thrown>(Audience::Private);
    game.component::<Summoned>();
    game.present::<Summoned>(Audience::Seen);
    game.system(System::new("rts.abilities.wear_off").phase(Phase::Early), |tick| {
        wear_off(tick);
        tick.visit::<&Thrown>(|tick, unit| {
            if fly(tick, unit).is_none() {
                tick.remove::<Thrown>(unit);
            }
        });
    });
}

pub(super) fn is_installed(view: &View<'_>) -> bool {
    is_component::<Thrown>(view)
}

/// Of two stuns, the one that ends later counts.
pub(super) fn stun(tick: &mut Tick<'_>, unit: Entity, end_tick: u32) {
    let end_tick = tick.get::<Stunned>(unit).map_or(end_tick, |it| it.end_tick.max(end_tick));
    tick.add(unit, Stunned { end_tick });
    let Key(source) = Stunned::KEY;
    add_modifier(
        tick,
        unit,
        Modifier { source, multiply: Fixed::ZERO, end_tick, ..Modifier::default() },
    );
}

/// Throws add up, so their order has no effect.
pub(super) fn throw(tick: &mut Tick<'_>, unit: Entity, way: Vector2) {
    if movement::is_mobile(tick, unit) {
        let way = tick.get::<Thrown>(unit).map_or(way, |thrown| thrown.way + way);
        tick.add(unit, Thrown { way, ticks_left: ticks_for(FLIGHT, tick.tick_rate()).into() });
    }
}

pub(super) fn limit_life(tick: &mut Tick<'_>, unit: Entity, end_tick: u32) {
    tick.add(unit, Summoned { end_tick });
}

fn wear_off(tick: &mut Tick<'_>) {
    let now = tick.tick();
    tick.visit::<&Stunned>(|tick, unit| {
        if tick.get::<Stunned>(unit).is_some_and(|stunned| stunned.end_tick <= now) {
            tick.remove::<Stunned>(unit);
        }
    });
    tick.visit::<&Summoned>(|tick, unit| {
        if tick.get::<Summoned>(unit).is_some_and(|summoned| summoned.end_tick <= now) {
            match tick.get_mut::<Health>(unit) {
                // No healing can save it then.
                Some(health) => *health = Health { points: Fixed::ZERO, maximum: Fixed::ZERO },
                None => _ = tick.destroy(unit),
            }
        }
    });
}

/// Moves a unit by one tick's share of its throw. Returns `None` when that is over.
fn fly(tick: &mut Tick<'_>, unit: Entity) -> Option<()> {
    let Thrown { way, ticks_left } = *tick.get(unit)?;
    let disc = tick.get::<Mover>(unit)?.disc(tick.get(unit)?);
    let share = way * Fixed::from_ratio(1, ticks_left.clamp(1, 1000) as i64);
    let (mut centre, end) = (disc.centre, within_world(disc.centre + share));
    let navigation = Navigation::followed(tick);
    let ground = navigation.ground(navigation.walker(tick, unit));
    while centre != end {
        let next = centre.move_towards(end, STRIDE);
        if ground.is_some_and(|ground| !ground.fits(next, disc.radius)) {
            break;
        }
        centre = next;
    }
    let at = tick.get_mut::<Transform>(unit)?;
    at.position = centre.with_z(at.position.z);
    tick.add(unit, Thrown { way: way - share, ticks_left: ticks_left.saturating_sub(1) });
    (centre == end && ticks_left > 1).then_some(())
}

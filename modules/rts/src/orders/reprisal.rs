//! Has a unit that loses sight of its attacker go on to where it last saw it.
//!
//! The way round a stream or a wall may lead out of sight. A unit that turned home there would be
//! shot again, and so on until it died.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Bool, Builder, Entity, Tick, View, record};

use crate::combat::{Aim, Provoked};
use crate::movement::{self, Mover, Place, Stride, destination};
use crate::navigation::Navigation;

/// Within so many metres of the point, one that is held up has seen enough.
const SPREAD: u16 = 2;

record! {
    /// Where a guard last saw an enemy whose fire it answers, or to which it goes round a wall.
    struct Lead = "rts.orders.lead" {
        point: Vector2,
        /// Whether the unit's journey is to there, and not home.
        is_followed: Bool,
        /// Whether the point is newer than that journey.
        is_fresh: Bool,
        spare: [u8; 6],
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Lead>();
    game.present::<Lead>(Audience::Private);
}

pub(super) fn forget(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Lead>(unit);
}

/// For a guard that is in a fight, and so saw its target when the last tick ended.
pub(super) fn note(tick: &mut Tick<'_>, unit: Entity) {
    let lead = tick.get::<Lead>(unit).copied();
    let is_keen = tick.has::<Provoked>(unit) || goes_round_wall(tick, unit).is_some();
    let Some(aim) = tick.get::<Aim>(unit).filter(|_| lead.is_some() || is_keen) else { return };
    let lead = lead.unwrap_or_default();
    match tick.get::<Transform>(aim.target).map(|at| at.position.xy()) {
        Some(point) if is_keen => _ = tick.add(unit, Lead { point, is_fresh: Bool::TRUE, ..lead }),
        Some(_) => {}
        None => {
            forget(tick, unit);
            if lead.is_followed.get() {
                movement::halt(tick, unit);
            }
        }
    }
}

/// The next corner, if a unit has found a short way round a wall to its target.
fn goes_round_wall(view: &View<'_>, unit: Entity) -> Option<Vector2> {
    let Stride::Toward(corner) = Stride::on(view.get(unit)) else { return None };
    let (aim, navigation) = (view.get::<Aim>(unit)?, view.cache::<Navigation>());
    let disc = view.get::<Mover>(unit)?.disc(view.get(unit)?);
    let place = disc.centre + aim.offset.with_length(aim.shortfall.max(Fixed::ZERO));
    let ground = navigation.known(navigation.walker(view, unit))?;
    (!ground.is_way_clear(disc.centre, place, disc.radius)).then_some(corner)
}

/// For a guard that is in no fight. Returns whether it is looking for its attacker.
pub(super) fn search(tick: &mut Tick<'_>, unit: Entity) -> bool {
    let Some(&lead) = tick.get::<Lead>(unit) else { return false };
    if lead.is_fresh.get() {
        tick.add(unit, Lead { is_followed: Bool::TRUE, is_fresh: Bool::FALSE, ..lead });
        movement::set_out(tick, unit, Place { spread: SPREAD, ..Place::alone(lead.point) });
    }
    destination(tick, unit).is_some()
}

/// For a guard whose journey has ended. Returns whether that was a search, after which it goes home.
pub(super) fn end_search(tick: &mut Tick<'_>, unit: Entity) -> bool {
    tick.get::<Lead>(unit).is_some_and(|lead| lead.is_followed.get()) && tick.remove::<Lead>(unit)
}

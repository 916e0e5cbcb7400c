//! Keeps units on the ground, or at their altitude above it, and leans those that tilt.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector2};
use samestep_core::parallel::for_each_part;
use samestep_core::{Audience, Builder, Phase, Record, System, Tick, record};

use crate::buildings;
use crate::map::{MovementClass, Surface};
use crate::movement::{self, Mover};
use crate::units::{Mobility, Unit, class_of};

pub(crate) const SETTLE_SYSTEM: &str = "rts.units.settle";
pub(crate) const FIRST_SETTLE_SYSTEM: &str = "rts.units.settle_at_start";

record! {
    /// A unit leans only between ticks, so that systems can turn it about the vertical alone.
    struct Lean = "rts.lean" {
        upright: Quaternion,
        leaning: Quaternion,
    }
}

/// Comes after `rts.movement`, if the game has that.
pub(crate) fn install(game: &mut Builder) {
    game.component::<Lean>();
    game.present::<Lean>(Audience::Private);
    let has_movers = game.has_module(movement::MODULE);
    let mut system = System::new(SETTLE_SYSTEM);
    if has_movers {
        system = system.after(movement::CROWD_SYSTEM);
    }
    game.system(system, move |tick| settle(tick, has_movers));
    game.system(System::new("rts.units.right").phase(Phase::Early), right);
    game.system(System::new("rts.units.lean").phase(Phase::Late).last(), lean);
    game.start_system(System::new(FIRST_SETTLE_SYSTEM).last(), move |tick| {
        settle(tick, has_movers);
        lean(tick);
    });
}

fn settle(tick: &mut Tick<'_>, has_movers: bool) {
    buildings::update(tick);
    let surface = Surface::of(tick).filter(|surface| !surface.is_flat());
    match &surface {
        Some(surface) if has_movers => put_down::<Mover>(tick, surface),
        Some(surface) => put_down::<Unit>(tick, surface),
        None => {}
    }
    let Some(classes) = tick.table_with_key(MovementClass::KEY) else { return };
    tick.for_each::<(&mut Transform, &Mobility)>(|_, (at, mobility)| {
        let class = classes.row(mobility.movement.key()).map(bytemuck::from_bytes);
        let altitude = class.map_or(Fixed::ZERO, |class: &MovementClass| class.altitude);
        if altitude > Fixed::ZERO || surface.is_none() {
            let ground = surface.as_ref().map(|surface| surface.height_at(at.position.xy()));
            at.position.z = ground.unwrap_or_default() + altitude;
        }
    });
}

/// Puts all that have a `T` on the ground.
fn put_down<T: Record>(tick: &mut Tick<'_>, surface: &Surface<'_>) {
    for_each_part(tick.jobs(), tick.chunks_mut::<(&mut Transform, &T)>(), |chunk| {
        chunk.for_each(|_, (at, _)| at.position.z = surface.height_at(at.position.xy()));
    });
}

/// A rotation that the game has set since the last tick stays.
fn right(tick: &mut Tick<'_>) {
    tick.for_each::<(&mut Transform, &Lean)>(|_, (at, lean)| {
        if at.rotation == lean.leaning {
            at.rotation = lean.upright;
        }
    });
}

fn lean(tick: &mut Tick<'_>) {
    let Some(surface) = Surface::of(tick).filter(|surface| !surface.is_flat()) else { return };
    tick.visit::<(&Transform, &Mobility)>(|tick, unit| {
        let class = class_of(tick, unit);
        if !class.is_some_and(|class| class.tilts.get() && !class.flies()) {
            return;
        }
        let Some(at) = tick.get_mut::<Transform>(unit) else { return };
        let upright = at.rotation;
        let leaning = tilt_at(&surface, at.position.xy()) * upright;
        at.rotation = leaning;
        tick.add(unit, Lean { upright, leaning });
    });
}

/// The shortest turn from the vertical to the ground's normal. The slope is taken over a metre, so
/// it changes smoothly from cell to cell.
fn tilt_at(surface: &Surface<'_>, point: Vector2) -> Quaternion {
    let [along_x, along_y] = [[Fixed::HALF, Fixed::ZERO], [Fixed::ZERO, Fixed::HALF]]
        .map(|[x, y]| Vector2::new(x, y))
        .map(|half| surface.height_at(point + half) - surface.height_at(point - half));
    let normal_length = along_x.hypot(along_y).hypot(Fixed::ONE);
    Quaternion::new(along_y, -along_x, Fixed::ZERO, Fixed::ONE + normal_length).normalized()
}

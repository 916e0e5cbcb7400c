//! Notices units that enter and leave regions.

use samestep_core::math::{Fixed, Segment, Vector2};
use samestep_core::{Audience, Bool, Builder, Entity, Tick, View, record};

use super::builtins::position;
use super::limits::MAX_WATCHED_REGIONS;
use super::value::Region;
use crate::units;

type RegionBits = [u64; MAX_WATCHED_REGIONS / 64];

record! {
    /// Where a unit was when triggers last looked.
    struct Whereabouts = "rts.trigger_regions" {
        /// A bit for each watched region that it was in.
        inside: RegionBits,
        at: Vector2,
        /// False if it has teleported since, and in a migrated save, which has no `at`.
        is_placed: Bool,
        reserved: [u8; 7],
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Whereabouts>();
    game.present::<Whereabouts>(Audience::Private);
}

/// A unit that has passed the edge of some region.
pub(super) struct Crossing {
    pub(super) unit: Entity,
    before: RegionBits,
    /// The regions that it has been in during the tick, at its start and end too.
    touched: RegionBits,
    now: RegionBits,
}

impl Crossing {
    pub(super) fn went(&self, region: usize, inwards: bool) -> bool {
        has(&self.touched, region) && !has(if inwards { &self.before } else { &self.now }, region)
    }

    pub(super) fn went_through(&self, region: usize) -> bool {
        self.went(region, true) && self.went(region, false)
    }
}

/// Whether any of the units went through a region, by its number.
pub(super) fn passed_through(crossings: &[Crossing]) -> impl Fn(usize) -> bool {
    let passed: RegionBits = std::array::from_fn(|word| {
        let through = |it: &Crossing| it.touched[word] & !it.before[word] & !it.now[word];
        crossings.iter().fold(0, |bits, crossing| bits | through(crossing))
    });
    move |region| has(&passed, region)
}

fn has(bits: &RegionBits, region: usize) -> bool {
    bits[region / 64] >> (region % 64) & 1 == 1
}

/// In entity order.
pub(super) fn crossings(tick: &mut Tick<'_>, watched: &[Region]) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    if let Some(units) = units::of_view(tick).filter(|_| !watched.is_empty()) {
        let stride = teleport_distance(tick);
        units.visit(tick, &mut |tick, unit| crossings.extend(track(tick, watched, stride, unit)));
    }
    crossings
}

/// A unit that moves much further than any can walk counts as teleported, and crosses no region on
/// the way.
pub(super) fn teleport_distance(view: &View<'_>) -> Fixed {
    units::of_view(view).map_or(Fixed::ZERO, |units| units.top_speed() * 2 * view.dt())
}

/// Remembers which units the triggers' own actions have teleported, as the next tick cannot tell.
pub(super) fn note_teleports(tick: &mut Tick<'_>) {
    tick.visit::<&Whereabouts>(|tick, unit| {
        if tick.has_teleported(unit)
            && let Some(at) = position(tick, unit)
            && let Some(known) = tick.get_mut::<Whereabouts>(unit).filter(|known| known.at != at)
        {
            known.is_placed = Bool::FALSE;
        }
    });
}

/// Notes where a unit is. One that is seen for the first time has crossed nothing.
pub(super) fn track(
    tick: &mut Tick<'_>,
    watched: &[Region],
    stride: Fixed,
    unit: Entity,
) -> Option<Crossing> {
    let point = position(tick, unit).filter(|_| !watched.is_empty())?;
    let known = tick.get::<Whereabouts>(unit).copied();
    let from = known.filter(|known| known.is_placed.get()).map(|known| known.at);
    if from == Some(point) {
        return None;
    }
    let has_walked = |from: &Vector2| from.is_within(point, stride) && !tick.has_teleported(unit);
    let path = from.filter(has_walked).map(|from| Segment::new(from, point));
    let before = known.unwrap_or_default().inside;
    let (mut now, mut touched) = (RegionBits::default(), before);
    for (index, region) in watched.iter().enumerate() {
        let is_inside = region.contains(point);
        let is_touched = is_inside || path.is_some_and(|path| region.overlaps(path));
        now[index / 64] |= u64::from(is_inside) << (index % 64);
        touched[index / 64] |= u64::from(is_touched) << (index % 64);
    }
    tick.add(unit, Whereabouts { inside: now, at: point, is_placed: Bool::TRUE, reserved: [0; 7] });
    let has_crossed = known.is_some() && (touched != before || touched != now);
    has_crossed.then_some(Crossing { unit, before, touched, now })
}

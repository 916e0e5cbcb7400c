//! Notices units that enter and leave regions.

use samestep_core::{Builder, Entity, Tick, record};

use super::builtins::position;
use super::limits::MAX_WATCHED_REGIONS;
use super::value::Region;
use crate::Unit;

type RegionBits = [u64; MAX_WATCHED_REGIONS / 64];

record! {
    /// A bit for each watched region that a unit was in when triggers last looked.
    struct Whereabouts = "rts.trigger_regions" { inside: RegionBits }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Whereabouts>();
}

/// A unit that is in other regions than it was.
pub(super) struct Crossing {
    pub(super) unit: Entity,
    before: RegionBits,
    now: RegionBits,
}

impl Crossing {
    pub(super) fn went(&self, region: usize, inwards: bool) -> bool {
        let is_in = |bits: &RegionBits| bits[region / 64] >> (region % 64) & 1 == 1;
        is_in(&self.before) != inwards && is_in(&self.now) == inwards
    }
}

/// In entity order.
pub(super) fn crossings(tick: &mut Tick<'_>, watched: &[Region]) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    if !watched.is_empty() {
        tick.visit::<&Unit>(|tick, unit| crossings.extend(track(tick, watched, unit)));
    }
    crossings
}

/// Notes where a unit is. One that is seen for the first time has crossed nothing.
pub(super) fn track(tick: &mut Tick<'_>, watched: &[Region], unit: Entity) -> Option<Crossing> {
    let point = position(tick, unit).filter(|_| !watched.is_empty())?;
    let mut now = RegionBits::default();
    for (index, region) in watched.iter().enumerate() {
        now[index / 64] |= u64::from(region.contains(point)) << (index % 64);
    }
    let before = tick.get::<Whereabouts>(unit).map(|known| known.inside);
    if before == Some(now) {
        return None;
    }
    tick.add(unit, Whereabouts { inside: now });
    Some(Crossing { unit, before: before?, now })
}

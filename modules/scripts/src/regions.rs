//! Notices units that enter and leave the regions that scripts watch, by the rules of triggers.

use samestep_core::math::{Box2, Circle, Segment, Transform, Vector2};
use samestep_core::{Area, Entity, ReadOnly, Tick, View};
use samestep_scenario::Units;

use crate::state::{Watch, Whereabouts, all};

pub(crate) fn position(view: &View<'_>, entity: Entity) -> Option<Vector2> {
    view.get::<Transform>(entity).map(|transform| transform.position.xy())
}

pub(crate) fn contains(area: Area, point: Vector2) -> bool {
    match area {
        Area::Circle(center, radius) => Circle::new(center, radius).contains(point),
        Area::Box(low, high) => Box2::new(low, high).contains(point),
        _ => false,
    }
}

/// A unit that is not where it was on the last tick.
pub(crate) struct Move {
    pub(crate) unit: Entity,
    path: Segment,
    /// False if it was teleported, and so crossed no region on its way.
    has_walked: bool,
}

impl Move {
    /// Whether it has entered the area, and whether it has left it. One that passes through does both.
    pub(crate) fn crossings(&self, area: Area) -> (bool, bool) {
        let (was_in, is_in) = (contains(area, self.path.start), contains(area, self.path.end));
        let has_passed = || match area {
            Area::Circle(center, radius) => Circle::new(center, radius).overlaps_segment(self.path),
            Area::Box(low, high) => self.path.overlaps_box(Box2::new(low, high)),
            _ => false,
        };
        let has_touched = was_in || is_in || self.has_walked && has_passed();
        (has_touched && !was_in, has_touched && !is_in)
    }
}

fn is_watching(view: &View<'_>) -> bool {
    all::<Watch>(view).iter().any(Watch::is_of_region)
}

/// In entity order. It notes where each is now.
pub(crate) fn moves(tick: &mut Tick<'_>, units: &dyn Units) -> Vec<Move> {
    let mut moves = Vec::new();
    if is_watching(tick) {
        let stride = units.top_speed() * 2 * tick.dt();
        tick.for_each::<(&Transform, &mut Whereabouts)>(|unit, (transform, known)| {
            let at = transform.position.xy();
            let path = Segment::new(std::mem::replace(&mut known.at, at), at);
            if path.start != at {
                moves.push(Move { unit, path, has_walked: path.start.is_within(at, stride) });
            }
        });
        moves.iter_mut().for_each(|went| went.has_walked &= !tick.has_teleported(went.unit));
    }
    moves
}

/// Begins to follow new units, which have crossed nothing; or forgets all, if no region is watched.
pub(crate) fn follow(tick: &mut Tick<'_>, units: &dyn Units) {
    fn count<Q: ReadOnly>(tick: &Tick<'_>) -> usize {
        tick.chunks::<Q>().map(|chunk| chunk.count()).sum()
    }
    if is_watching(tick) {
        if count::<&Transform>(tick) == count::<(&Transform, &Whereabouts)>(tick) {
            return;
        }
        units.visit(tick, &mut |tick, unit| {
            if !tick.has::<Whereabouts>(unit)
                && let Some(at) = position(tick, unit)
            {
                tick.add(unit, Whereabouts { at });
            }
        });
    } else if tick.iter::<&Whereabouts>().next().is_some() {
        tick.visit::<&Whereabouts>(|tick, unit| _ = tick.remove::<Whereabouts>(unit));
    }
}

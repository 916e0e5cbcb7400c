//! Units' routes, for a picture or for `page/routes.js`.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Segment, Transform, Vector2};
use samestep_core::{Entity, View, fx};
use samestep_rts::{Mover, destination, route};
use serde_json::{Value, json};

use super::archive::{Archive, Block};

/// An entity's index, and its generation unless any will do.
pub(crate) type EntityChoice = (u32, Option<u32>);

pub(super) const ROUTE_COLOUR: u32 = 0xffffff;
const STEPS_A_METRE: f64 = 8.0;
/// How often units are checked against their routes.
const CHECK_TICKS: u32 = 4;
/// A route is recomputed when its unit is this far from it, or its end is this far from the unit's
/// destination.
const STRAY_METRES: Fixed = fx!(2);
/// Finding a route takes time in proportion to its length, so a page has only this many metres of
/// routes for units that were not asked for. A quarter is available from the start, and the rest is
/// added evenly.
const PAGE_METRES: f64 = 400_000.0;
/// What a route costs besides its length, in metres.
const OVERHEAD_METRES: f64 = 20.0;

fn is_among(chosen: &[EntityChoice], unit: Entity) -> bool {
    let is_it = |&(index, generation): &EntityChoice| {
        index == unit.index() && generation.is_none_or(|it| it == unit.generation())
    };
    chosen.iter().any(is_it)
}

/// The route of one unit; `None` if the view has no such unit.
pub(super) fn route_of(view: &View<'_>, choice: EntityChoice) -> Option<Vec<[f64; 2]>> {
    let (unit, _) = view.iter::<&Transform>().find(|&(unit, _)| is_among(&[choice], unit))?;
    let mut points = Vec::new();
    route(view, unit, &mut points);
    Some(points.iter().map(|point| [point.x.to_f64(), point.y.to_f64()]).collect())
}

#[derive(Default)]
pub(super) struct Routes {
    /// With none, it follows every unit as far as its allowance goes.
    chosen: Vec<EntityChoice>,
    /// The last route of each unit that has one.
    latest: BTreeMap<Entity, Vec<Vector2>>,
    /// Each route's tick, its unit's index and generation, and its points. One without points ends
    /// the unit's last.
    block: Block,
    /// The bytes that it may take.
    room: usize,
    /// The metres that are left, and those that each tick adds.
    allowance: [f64; 2],
    /// Whether it has had to leave out some.
    is_partial: bool,
    has_begun: bool,
}

impl Routes {
    pub(super) fn new(ticks: u32, room: usize) -> Self {
        let allowance = [PAGE_METRES / 4.0, PAGE_METRES * 0.75 / f64::from(ticks.max(1))];
        Self { room, allowance, ..Self::default() }
    }

    /// Starts again, for these units alone.
    pub(super) fn choose(&mut self, chosen: &[EntityChoice]) {
        let (chosen, allowance) = (chosen.to_vec(), [f64::INFINITY; 2]);
        *self = Self { chosen, room: self.room, allowance, ..Self::default() };
    }

    pub(super) fn observe(&mut self, view: &View<'_>) {
        self.allowance[0] += self.allowance[1];
        let is_due = view.tick().is_multiple_of(CHECK_TICKS) || !self.has_begun;
        self.has_begun = true;
        if self.room == 0 || !is_due && self.chosen.is_empty() {
            return;
        }
        self.latest.retain(|&unit, _| view.is_alive(unit));
        for (unit, (at, _)) in view.iter::<(&Transform, &Mover)>() {
            if self.chosen.is_empty() || is_among(&self.chosen, unit) {
                self.follow(view, unit, at.position.xy());
            }
        }
    }

    fn follow(&mut self, view: &View<'_>, unit: Entity, at: Vector2) {
        let (place, old) = (destination(view, unit), self.latest.get(&unit));
        let is_current = old.zip(place).is_some_and(|(old, place)| {
            let mut legs = old.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
            old[old.len() - 1].is_within(place, STRAY_METRES)
                && legs.any(|leg| leg.closest_point(at).is_within(at, STRAY_METRES))
        });
        if is_current {
            return;
        }
        let mut points = Vec::new();
        if self.allowance[0] > 0.0 && self.block.bytes.len() < self.room {
            route(view, unit, &mut points);
        } else {
            self.is_partial |= place.is_some();
        }
        if points.is_empty() && self.latest.remove(&unit).is_none() {
            return;
        }
        let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1]).to_f64()).sum();
        self.allowance[0] -= length + OVERHEAD_METRES;
        for number in [view.tick(), unit.index(), unit.generation(), points.len() as u32] {
            self.block.number(number);
        }
        let mut earlier = [0; 2];
        for point in &points {
            let steps = [point.x, point.y].map(|at| (at.to_f64() * STEPS_A_METRE).round() as i32);
            (0..2).for_each(|axis| self.block.change(earlier[axis], steps[axis]));
            earlier = steps;
        }
        if !points.is_empty() {
            self.latest.insert(unit, points);
        }
    }

    pub(super) fn pack(&self, archive: &mut Archive) -> Value {
        json!({
            "quantum": 1.0 / STEPS_A_METRE,
            "isPartial": self.is_partial,
            "block": archive.add(&self.block.compress()),
        })
    }
}

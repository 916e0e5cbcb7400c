//! A character's movement over the ground and through the air: slopes, walls, steps and snapping.

use arrayvec::ArrayVec;
use samestep_core::math::{Fixed, Vector};
use samestep_core::{Entity, fx};

use super::mover::Mover;
use super::planes::{MAX_SLIDES, Planes, across};
use crate::queries::Hit;

/// A longer motion is made in pieces, so that each meets one stair.
const STRIDE: Fixed = fx!(0.25);
const MAX_STRIDES: i32 = 32;
/// It always looks this far down for the ground.
const GROUND_PROBE: Fixed = fx!(0.002);
/// How far past an edge it looks for the top of a step.
const PAST_EDGE: Fixed = fx!(0.004);
/// A surface counts as vertical if its normal's upward component is below this.
const UPRIGHT: Fixed = fx!(0.02);
/// How much farther a step may reach, to get over a bevelled kerb at a slow pace.
const REACHES: [Fixed; 2] = [fx!(0.06), fx!(0.2)];

#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) entity: Entity,
    pub(super) normal: Vector,
    pub(super) point: Vector,
}

/// A character's position and surroundings, part of the way through a move.
#[derive(Clone, Default)]
pub(super) struct Way {
    pub(super) at: Vector,
    pub(super) ground: Option<Ground>,
    /// What was in its way, each with the horizontal direction in which it blocks the character.
    pub(super) walls: ArrayVec<(Hit, Vector), MAX_SLIDES>,
    /// A dynamic body that it has risen into.
    pub(super) overhead: Option<Hit>,
}

impl Mover<'_> {
    /// Moves by `level`, which is perpendicular to up, and in the air also by `rise`. Also returns
    /// the share of its upward speed that is left after hitting ceilings that it cannot push.
    pub(super) fn travel(&self, mut way: Way, level: Vector, rise: Fixed) -> (Way, Fixed) {
        let strides =
            ((level.length() / STRIDE).raw() >> 32).min(i64::from(MAX_STRIDES - 1)) as i32 + 1;
        let (level, mut rise, mut kept) = (level / strides, rise / strides, Fixed::ONE);
        let mut overhead = None;
        for _ in 0..strides {
            let mut next = match way.ground {
                Some(ground) => self.walk(way.at, level, &ground),
                None if rise > Fixed::ZERO => {
                    let (at, ceilings, hit) = self.slide(way.at, self.up * rise);
                    let share = ceilings.clip(self.up).dot(self.up);
                    let body = hit.filter(|it| self.dynamic_mass(it.entity).is_some());
                    rise *= share;
                    kept *= if body.is_some() { Fixed::ONE } else { share };
                    overhead = overhead.or(body);
                    self.advance(at, level, self.up)
                }
                None => self.fall(way.at, level, -rise),
            };
            if next.walls.is_empty() {
                next.walls = way.walls;
            }
            way = next;
        }
        (Way { overhead, ..way }, kept)
    }

    /// The ground that it already stands on.
    pub(super) fn ground_under(&self, at: Vector) -> Option<Ground> {
        self.fall(at, Vector::ZERO, Fixed::ZERO).ground
    }

    fn fall(&self, from: Vector, level: Vector, depth: Fixed) -> Way {
        let way = self.advance(from, level, self.up);
        let foot =
            Ground { entity: Entity::NULL, normal: self.up, point: way.at + self.foot_offset() };
        let (at, ground) = self.descend(way.at, depth.max(GROUND_PROBE), &foot);
        if ground.is_none() && depth < GROUND_PROBE {
            return Way { at: self.slide(way.at, -self.up * depth).0, ..way };
        }
        Way { at, ground, ..way }
    }

    fn walk(&self, from: Vector, level: Vector, ground: &Ground) -> Way {
        let mut plain = self.snap(from, self.advance(from, level, ground.normal), ground);
        let (ahead, least) = (level.normalized(), level.length() / 256);
        // Its ground may slope down into a crack that it can cross on the level.
        if !plain.walls.is_empty() && level.dot(ground.normal) > Fixed::ZERO {
            let straight = self.snap(from, self.advance(from, level, self.up), ground);
            if (straight.at - plain.at).dot(ahead) > least {
                plain = straight;
            }
        }
        let Some(&(wall, bar)) = plain.walls.first() else { return plain };
        if self.character.step_height == Fixed::ZERO {
            return plain;
        }
        let lift = (ground.point - from - self.foot_offset()).dot(self.up).max(Fixed::ZERO);
        let raised =
            self.cast(from, self.up * (self.character.step_height + lift + GROUND_PROBE)).at;
        let step = |reach: Fixed| {
            let way = self.advance(raised, level - bar * reach, self.up);
            let is_farther = |way: &Way| {
                (way.at - plain.at).dot(ahead) > least
                    || across(way.at - from, self.up).is_within(level, least / 16)
            };
            let way = self.snap(from, Some(way).filter(is_farther)?, ground);
            let top = way.ground?;
            let is_new = top.entity != ground.entity;
            let is_higher = (way.at - plain.at).dot(self.up) > GROUND_PROBE;
            let is_sound = self.is_within_a_step(top.point, ground)
                && !(is_new && self.is_light(top.entity))
                && (reach == Fixed::ZERO || is_higher && way.walls.is_empty());
            (is_sound && is_farther(&way)).then_some(way)
        };
        let is_bevel = wall.normal.dot(self.up) > UPRIGHT;
        let reaches = REACHES.into_iter().filter(|_| is_bevel);
        [Fixed::ZERO].into_iter().chain(reaches).find_map(step).unwrap_or(plain)
    }

    /// Puts it back on the ground, if that is not far below where it started.
    fn snap(&self, from: Vector, way: Way, before: &Ground) -> Way {
        let risen = (way.at - from).dot(self.up).max(Fixed::ZERO);
        match self.descend(way.at, risen + self.character.snap_distance + GROUND_PROBE, before) {
            (at, ground @ Some(_)) => Way { at, ground, ..way },
            _ => way,
        }
    }

    /// Moves by `wanted` horizontally, over whatever it can walk on and along whatever it cannot.
    fn advance(&self, mut at: Vector, mut wanted: Vector, mut floor: Vector) -> Way {
        let mut walls = ArrayVec::<(Hit, Vector), MAX_SLIDES>::new();
        for _ in 0..MAX_SLIDES {
            let level = walls.iter().map(|&(_, bar)| bar).collect::<Planes>().clip(wanted);
            let stop = self.cast(at, level - self.up * (level.dot(floor) / floor.dot(self.up)));
            at = stop.at;
            let Some(hit) = stop.hit else { break };
            wanted *= stop.left;
            if self.is_walkable(hit.normal) {
                floor = hit.normal;
            } else {
                walls.push((hit, Vector::ZERO));
            }
            // A wall bars the way across the line in which it meets the floor, and so lifts nothing.
            for (wall, bar) in &mut walls {
                let share = wall.normal.dot(self.up) / floor.dot(self.up);
                *bar = across(wall.normal - floor * share, self.up).normalized();
            }
        }
        Way { at, walls, ..Way::default() }
    }

    /// Goes down until something holds it, sliding off what is too steep.
    fn descend(&self, mut at: Vector, depth: Fixed, before: &Ground) -> (Vector, Option<Ground>) {
        let (mut planes, mut wanted) = (Planes::default(), -self.up * depth);
        for _ in 0..MAX_SLIDES {
            let stop = self.cast(at, planes.clip(wanted));
            at = stop.at;
            let Some(hit @ Hit { entity, normal, point, .. }) = stop.hit else { break };
            let floor = Some(normal).filter(|&normal| self.is_walkable(normal));
            if let Some(normal) = floor.or_else(|| self.top_of_edge(&hit, before)) {
                return (at, Some(Ground { entity, normal, point }));
            }
            planes.add(normal);
            // Steep sides hold it too, where the groove between them is level enough.
            let held = self.up + planes.clip(-self.up);
            if held.length() >= self.least_level {
                let (normal, point) = (held.normalized(), at + self.foot_offset());
                return (at, Some(Ground { entity, normal, point }));
            }
            wanted *= stop.left;
        }
        (at, None)
    }

    /// A round foot meets the edge of a step at a steep angle, though the step itself is level.
    fn top_of_edge(&self, hit: &Hit, before: &Ground) -> Option<Vector> {
        if hit.normal.dot(self.up) < UPRIGHT
            || !self.is_within_a_step(hit.point, before)
            || hit.entity != before.entity && self.is_light(hit.entity)
        {
            return None;
        }
        let inwards = -across(hit.normal, self.up).normalized();
        let start = hit.point + (inwards + self.up * 2) * PAST_EDGE;
        let top = self.index.ray_on(hit.entity, start, -self.up, PAST_EDGE * 4)?;
        (top.distance > Fixed::ZERO && self.is_walkable(top.normal)).then_some(top.normal)
    }

    /// Heights count from the ground's own slope where that goes up.
    fn is_within_a_step(&self, point: Vector, ground: &Ground) -> bool {
        let offset = point - ground.point;
        let above_slope = offset.dot(ground.normal) / ground.normal.dot(self.up);
        offset.dot(self.up).min(above_slope) <= self.character.step_height + GROUND_PROBE
    }
}

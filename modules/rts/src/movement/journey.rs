//! What one unit does about its move order in one tick: where it heads, and when it has arrived.

use samestep_core::math::{Fixed, Random, Vector2};
use samestep_core::record;

use super::traffic::Traffic;
use super::way::{Course, Paths, Way};
use crate::crowd::Agent;
use crate::length::{limit_length, with_length};

/// A unit this near its place has arrived.
pub(super) const TOLERANCE: Fixed = Fixed::from_ratio(3, 100);
/// Near its target a unit goes this many metres a second for each metre left.
const BRAKING: u32 = 6;
/// A unit checks what is in sight on one tick in this many.
const GLANCE_TICKS: u32 = 8;
/// Seconds without progress after which a unit takes itself to be in a jam.
const JAM_SECONDS: u32 = 2;
/// Seconds without progress after which a unit settles for a spot from which it sees no goal.
const BLIND_PATIENCE: u32 = 10;
/// Seconds without progress beyond which a unit gets no more willing to settle.
const MAX_PATIENCE: u32 = 30;

record! {
    /// A unit's move order, and its progress.
    pub(crate) struct Journey = "rts.journey" {
        pub(super) place: Vector2,
        /// The middle of the group's places.
        pub(super) goal: Vector2,
        /// How far the group's places reach from the goal, in whole metres.
        pub(super) spread: u16,
        /// Ticks without progress. Progress soon wears it down.
        pub(super) stalled: u16,
        /// One bit for the eighth of a turn in which it is travelling, or none.
        pub(super) heading: u8,
        spare: [u8; 3],
    }
}

/// What a unit reads while it steers.
pub(super) struct Surroundings<'a> {
    pub(super) paths: Paths<'a>,
    pub(super) traffic: &'a Traffic,
    /// The index of the unit's entity.
    pub(super) index: u32,
    pub(super) tick: u32,
    pub(super) tick_rate: u32,
}

/// In 2^-16 m, or those a second.
#[inline]
pub(super) fn narrow(vector: Vector2) -> [i32; 2] {
    [vector.x, vector.y].map(|part| (part.raw() >> 16).clamp(-1 << 30, 1 << 30) as i32)
}

#[inline]
pub(super) fn widen([x, y]: [i32; 2]) -> Vector2 {
    Vector2::new(Fixed::from_raw(i64::from(x) << 16), Fixed::from_raw(i64::from(y) << 16))
}

#[inline]
fn dot(a: [i32; 2], b: [i32; 2]) -> i64 {
    i64::from(a[0]) * i64::from(b[0]) + i64::from(a[1]) * i64::from(b[1])
}

impl Surroundings<'_> {
    /// Counts ticks from a start that differs by unit, which spreads their occasional work.
    #[inline]
    fn phase(&self) -> u32 {
        self.tick.wrapping_add(self.index)
    }
}

impl Journey {
    pub(super) fn new(place: Vector2, goal: Vector2, spread: u16) -> Self {
        Self { place, goal, spread, ..Self::default() }
    }

    /// Sets the agent's wanted velocity. Returns whether the unit arrived.
    #[inline]
    pub(super) fn steer(
        &mut self,
        way: &mut Way,
        agent: &mut Agent,
        around: &Surroundings,
    ) -> bool {
        if agent.top_speed == Fixed::ZERO {
            (self.heading, agent.wanted_velocity) = (0, Vector2::ZERO);
            return false;
        }
        let glances = around.phase().is_multiple_of(GLANCE_TICKS);
        let course = way.course(agent, self, &around.paths, glances);
        let is_there =
            matches!(course, Course::Ended) || agent.position.is_within(self.place, TOLERANCE);
        if is_there || glances && self.settles(way, agent, around) {
            (agent.velocity, agent.wanted_velocity) = (Vector2::ZERO, Vector2::ZERO);
            return true;
        }
        self.heading = 0;
        agent.wanted_velocity = widen(match course {
            Course::Toward(point) => self.approach(point, agent, around),
            Course::Along(direction) => self.cruise(direction, agent, around),
            Course::Unknown | Course::Ended => narrow(agent.velocity),
        });
        false
    }

    /// Whether the unit has been held up near its goal for long enough to stop where it is.
    fn settles(&self, way: &Way, agent: &Agent, around: &Surroundings) -> bool {
        let seconds = u32::from(self.stalled) / around.tick_rate;
        let near = || Fixed::from_ratio(2 * i64::from(self.spread) + i64::from(seconds), 2);
        seconds > 0
            && agent.position.is_within(self.goal, near() + agent.radius + agent.radius)
            && (way.is_straight()
                || seconds >= BLIND_PATIENCE
                || around.paths.sees(agent, self.goal))
    }

    #[inline]
    fn approach(&mut self, target: Vector2, agent: &mut Agent, around: &Surroundings) -> [i32; 2] {
        let (offset, speed) = (narrow(target - agent.position), top_speed(agent));
        let braking = BRAKING.min(around.tick_rate) as i32;
        if dot(offset, offset) >= i64::from(speed / braking).pow(2) {
            return self.cruise(offset, agent, around);
        }
        let wanted = limit_length(offset.map(|part| part * braking), speed);
        self.note_progress(wanted, agent, around);
        // Inertia would carry it past the target, or round it.
        agent.velocity = widen(wanted);
        wanted
    }

    #[inline]
    fn cruise(&mut self, direction: [i32; 2], agent: &Agent, around: &Surroundings) -> [i32; 2] {
        let unit = with_length(direction, 1 << 20);
        let wanted = with_length(unit, top_speed(agent));
        self.note_progress(wanted, agent, around);
        if self.is_on_groups_ground(agent) {
            return wanted;
        }
        self.heading = Traffic::heading(unit);
        let at = narrow(agent.position);
        if u32::from(self.stalled) > JAM_SECONDS * around.tick_rate {
            // Units that all push can lock for good, against an opposed crowd or in an arch before
            // a gap. Once stuck they take turns, a second each, to make room or to ease off.
            let second = around.phase() / around.tick_rate;
            let turn = Random::new(around.index.into(), second.into()).below(4);
            match (around.traffic.is_opposed(at, unit), turn) {
                (true, 1..) => return [-wanted[1], wanted[0]],
                (false, 2..) => return wanted.map(|part| -part / 8),
                _ => {}
            }
        }
        around.traffic.give_way(at, unit, wanted)
    }

    #[inline]
    fn is_on_groups_ground(&self, agent: &Agent) -> bool {
        agent.position.is_within(self.goal, Fixed::from_int(self.spread.into()))
    }

    /// Progress is a twelfth of the wanted velocity. On its group's ground it is two thirds, so that
    /// a latecomer stops rather than shove through those who have.
    #[inline]
    fn note_progress(&mut self, wanted: [i32; 2], agent: &Agent, around: &Surroundings) {
        let twelfths = if self.is_on_groups_ground(agent) { 8 } else { 1 };
        self.stalled = if 12 * dot(narrow(agent.velocity), wanted) > twelfths * dot(wanted, wanted)
        {
            self.stalled.saturating_sub(1 + self.stalled / 8)
        } else {
            (u32::from(self.stalled) + 1).min(MAX_PATIENCE * around.tick_rate).min(0xffff) as u16
        };
    }
}

#[inline]
fn top_speed(agent: &Agent) -> i32 {
    (agent.top_speed.raw() >> 16) as i32
}

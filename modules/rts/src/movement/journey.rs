//! What one unit does about its move order in one tick: where it heads, and when it has arrived.

use std::hint::select_unpredictable;

use samestep_core::math::{Fixed, Random, Vector2};
use samestep_core::{Bool, Entity, Player, Step, record};

use super::bypass::{Errand, Outcome};
use super::detour::{Detour, Outlook, look_distance};
use super::standing::{Body, Hindrance};
use super::survey::{Survey, key_of};
use super::traffic::Advice;
use super::way::{Course, Paths, Way};
use crate::crowd::{Agent, Layer};
use crate::ground::Disc;
use crate::length::{dot, limit_length, scale, with_length};
use crate::navigation::Navigation;

/// A unit this near its place has arrived.
pub(super) const TOLERANCE: Fixed = Fixed::from_ratio(3, 100);
/// Near its target a unit goes this many metres a second for each metre left.
const BRAKING: u32 = 6;
/// Seconds without progress after which a unit takes itself to be in a jam.
const JAM_SECONDS: u32 = 2;
/// Seconds without progress after which a unit settles for a spot from which it sees no goal.
const BLIND_PATIENCE: u32 = 10;
/// Seconds without progress beyond which a unit gets no more willing to settle.
const MAX_PATIENCE: u32 = 30;
/// How many metres along its route a detour ends: the first of these at which nobody stands.
const REJOINING: [i32; 4] = [12, 18, 26, 40];
/// The sine and cosine of the 45° by which units keep to one side, in 65536ths.
const HALF_ROOT_TWO: i32 = 46340;
/// How much of its drive a unit keeps while it steps aside in a jam. With none, both crowds would
/// only press against the walls.
const EDGING: i32 = 20_000;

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
        /// These two are what it adds to the traffic.
        pub(super) flow: [i8; 2],
        pub(super) advice: Advice,
        /// Whether only its own place will do, as in a formation.
        pub(super) is_ranked: Bool,
    }

    /// Marks a unit that has come to the end of a journey, so that others with that goal stop
    /// beside it.
    pub(crate) struct Parked = "rts.parked" {
        /// The key of the goal.
        pub(super) gathering: u16,
    }
}

/// What a unit reads while it steers.
pub(super) struct Surroundings<'a> {
    pub(super) paths: &'a Paths<'a>,
    pub(super) survey: &'a Survey,
    pub(super) navigation: &'a Navigation,
    pub(super) unit: Entity,
    pub(super) owner: Player,
    pub(super) layer: Layer,
    pub(super) tick_rate: u32,
}

/// In 2^-16 m, or those a second.
#[inline]
pub(super) fn narrow(vector: Vector2) -> [i32; 2] {
    const LIMIT: i64 = (1 << 30) - (1 << 24);
    [vector.x, vector.y].map(|part| (part.raw() >> 16).clamp(-LIMIT, LIMIT) as i32)
}

#[inline]
pub(super) fn widen([x, y]: [i32; 2]) -> Vector2 {
    Vector2::new(Fixed::from_raw(i64::from(x) << 16), Fixed::from_raw(i64::from(y) << 16))
}

impl Journey {
    pub(super) fn new(place: Vector2, goal: Vector2, spread: u16) -> Self {
        Self { place, goal, spread, ..Self::default() }
    }

    #[inline]
    pub(super) fn leave_traffic(&mut self) {
        (self.flow, self.advice) = ([0; 2], Advice::default());
    }

    pub(super) fn parked(&self) -> Parked {
        Parked { gathering: key_of(self.goal, 0, 0).max(1) }
    }

    /// Sets the agent's wanted velocity. Returns whether the unit arrived.
    #[inline(always)]
    pub(super) fn steer(
        &mut self,
        step: &mut Step<'_>,
        way: &mut Way,
        agent: &mut Agent,
        around: &Surroundings,
    ) -> bool {
        self.flow = [0; 2];
        if agent.top_speed == Fixed::ZERO {
            agent.wanted_velocity = Vector2::ZERO;
            return false;
        }
        let glances = around.survey.glances(around.unit);
        let course = way.course(agent, self, around.paths, glances);
        let is_there =
            matches!(course, Course::Ended) || is_near(agent.position, self.place, TOLERANCE);
        let has_company = || {
            let reach = look_distance(agent.radius, agent.top_speed) + agent.radius + agent.radius;
            around.layer != Layer::Apart
                && around
                    .survey
                    .standing
                    .has_any_near(narrow(agent.position), (reach.raw() >> 16) as i32)
        };
        let may_have_detour = around.survey.may_have_detour(around.unit);
        let detour = if may_have_detour { step.get::<Detour>(around.unit).copied() } else { None };
        let has_joined = glances
            && (detour.is_some() || has_company())
            && self.look_around(step, (way, course), detour, agent, around);
        if is_there || has_joined || glances && self.settles(way, agent, around) {
            (agent.velocity, agent.wanted_velocity) = (Vector2::ZERO, Vector2::ZERO);
            return true;
        }
        // Where speeds vary, inertia would carry a unit off the road that its route has picked.
        let before = agent.wanted_velocity;
        let is_nimble = around.paths.varies()
            && agent.velocity.is_within(before, before.length() / Fixed::from_int(16));
        let direction = match (detour.and_then(|detour| detour.next()), course) {
            (Some(corner), _) => Some(narrow(corner - agent.position)),
            (_, Course::Toward(point)) => self.approach(point, agent, around),
            (_, Course::Along(direction)) => Some(direction),
            _ => None,
        };
        agent.wanted_velocity = widen(match direction {
            Some(direction) => self.cruise(direction, agent, around),
            None => narrow(agent.velocity),
        });
        if is_nimble {
            agent.velocity = agent.wanted_velocity;
        }
        false
    }

    /// Deals with the units that stand about. Returns whether it has joined those at its goal.
    #[inline(never)]
    fn look_around(
        &self,
        step: &mut Step<'_>,
        (way, course): (&Way, Course),
        detour: Option<Detour>,
        agent: &Agent,
        around: &Surroundings,
    ) -> bool {
        let (unit, disc) = (around.unit, Disc { centre: agent.position, radius: agent.radius });
        let outlook = Outlook::new(step, (around.survey, around.navigation), unit, disc);
        let is_held_up = 2 * u32::from(self.stalled) > around.tick_rate;
        if self.joins(&outlook, is_held_up) {
            return true;
        }
        let toward = match course {
            Course::Toward(point) => point,
            Course::Along(direction) => agent.position + widen(with_length(direction, 1 << 20)),
            _ => return false,
        };
        // It squeezes past friends who are busy, unless that gets it nowhere.
        let least = if is_held_up { Hindrance::Soft } else { Hindrance::Hard };
        let is_blocked = |toward| outlook.is_soon_blocked(toward, agent.top_speed, least);
        let rejoining = |from: usize| {
            let ends = REJOINING[from..].iter();
            let mut ends = ends.map(|&metres| narrow(way.ahead(agent, self, around.paths, metres)));
            let first = ends.clone().next().unwrap_or_default();
            let standing = &around.survey.standing;
            let free =
                ends.find(|&end| standing.has_room(&outlook.body, end, 120, Hindrance::Hard));
            free.unwrap_or(first)
        };
        let mut ask = |end| {
            // Where somebody stands on its goal, it only wants to get next to that.
            let reach = around.survey.standing.clearance(&outlook.body, end);
            let beside = widen([reach, 0]).x + Fixed::ONE;
            if reach == 0 || !agent.position.is_within(widen(end), beside) {
                step.emit(unit, Errand { low: end, high: end, reach, ..Errand::default() });
            }
        };
        let Some(detour) = detour else {
            if is_blocked(toward) {
                ask(rejoining(0));
            }
            return false;
        };
        let (seconds, end) = (u32::from(detour.age) / around.tick_rate, detour.end.point());
        match detour.next() {
            None if detour.outcome == Outcome::NO_WAY && is_blocked(toward) => {
                if seconds >= 2 {
                    ask(rejoining(REJOINING.len() - 1));
                }
            }
            _ if detour.runs_out() => ask(narrow(end)),
            Some(corner) if detour.left > 1 || !is_alongside(agent, corner, toward) => {
                if seconds >= 1 && (is_blocked(corner) || outlook.is_walled_off(corner)) {
                    ask(narrow(end));
                }
            }
            Some(_) if is_blocked(toward) => {}
            _ => step.remove::<Detour>(unit),
        }
        false
    }

    /// Whether it has come up against those who rest at its goal, and can get little nearer.
    fn joins(&self, outlook: &Outlook<'_>, is_held_up: bool) -> bool {
        let body = Body { gathering: self.parked().gathering, ..outlook.body };
        outlook.survey.standing.gathering_touched(&body).is_some_and(|radius| {
            let (radius, spread) = (widen([radius, 0]).x, Fixed::from_int(self.spread.into()));
            let edge = radius + outlook.disc.radius + outlook.disc.radius;
            // A group has places of its own, unless others were there before it.
            let is_full = radius > spread + spread / Fixed::from_int(2);
            // One that pushed on to a place that another has been pushed to would drive all away.
            let Disc { centre, radius } = outlook.disc;
            let is_displaced = !self.is_ranked.get()
                && centre.is_within(self.goal, spread)
                && !centre.is_within(self.place, radius * Fixed::from_int(4))
                && outlook.survey.standing.is_taken(&body, narrow(self.place));
            is_displaced || is_full && (is_held_up || centre.is_within(self.goal, edge))
        })
    }

    /// Whether the unit has been held up near its goal for long enough to stop where it is.
    fn settles(&self, way: &Way, agent: &Agent, around: &Surroundings) -> bool {
        let seconds = u32::from(self.stalled) / around.tick_rate;
        let (middle, spread) = self.resting_ground();
        let near = || Fixed::from_ratio(2 * i64::from(spread) + i64::from(seconds), 2);
        seconds > 0
            && agent.position.is_within(middle, near() + agent.radius + agent.radius)
            && (way.is_straight() || seconds >= BLIND_PATIENCE || around.paths.sees(agent, middle))
    }

    /// The middle and the radius of the ground on which it may stop short of its place.
    #[inline]
    fn resting_ground(&self) -> (Vector2, u16) {
        if self.is_ranked.get() { (self.place, 1) } else { (self.goal, self.spread) }
    }

    /// Gives the direction of a far target. Near it, this sets the agent's velocity instead.
    #[inline]
    fn approach(
        &mut self,
        target: Vector2,
        agent: &mut Agent,
        around: &Surroundings,
    ) -> Option<[i32; 2]> {
        let (offset, speed) = (narrow(target - agent.position), top_speed(agent));
        let braking = BRAKING.min(around.tick_rate) as i32;
        if dot(offset, offset) >= i64::from(speed / braking).pow(2) {
            return Some(offset);
        }
        let wanted = limit_length(offset.map(|part| part * braking), speed);
        self.note_progress(wanted, agent, around);
        // Inertia would carry it past the target, or round it.
        agent.velocity = widen(wanted);
        None
    }

    #[inline(always)]
    fn cruise(&mut self, direction: [i32; 2], agent: &Agent, around: &Surroundings) -> [i32; 2] {
        let unit = with_length(direction, 1 << 20);
        let speed = i64::from(top_speed(agent));
        let wanted = unit.map(|part| ((i64::from(part) * speed) >> 20) as i32);
        if self.note_progress(wanted, agent, around) || around.layer != Layer::Ground {
            return wanted;
        }
        let weight = ((agent.radius.raw() * 40) >> 32).clamp(8, 100) as i32;
        self.flow = unit.map(|part| (part * weight / (1 << 20)) as i8);
        let Survey { traffic, hand, .. } = around.survey;
        let traveller =
            |journey: &Self| around.survey.traveller(journey, agent.position, around.owner);
        let aside = [-hand * wanted[1], hand * wanted[0]];
        let turned = |forward: i32| {
            [0, 1].map(|axis| scale(wanted[axis], forward) + scale(aside[axis], HALF_ROOT_TWO))
        };
        if around.survey.minds_traffic(around.unit) {
            self.advice = traffic.advise(traveller(self), unit);
        }
        if self.advice.queue() > 0 {
            self.stalled = 0;
            // With no wish at all it would count as idle, and be shoved.
            return wanted.map(|part| part / 256);
        }
        if u32::from(self.stalled) > JAM_SECONDS * around.tick_rate {
            // Units that all push can lock for good, against an opposed crowd or in an arch before
            // a gap. Once stuck they take turns, a second each, to make room or to ease off.
            let second = around.survey.phase(around.unit) / around.tick_rate;
            let turn = Random::new(around.unit.index().into(), second.into()).below(4);
            match (traffic.is_opposed(traveller(self), unit), turn) {
                (true, 1..) => return turned(EDGING),
                (false, 2..) => return wanted.map(|part| -part / 8),
                _ => {}
            }
        }
        if self.advice == Advice::KEEP_TO_SIDE { turned(HALF_ROOT_TWO) } else { wanted }
    }

    /// Progress is a twelfth of the wanted velocity. Where it may rest it is two thirds, so that
    /// a latecomer stops rather than shove through those who have. Returns whether it is on its
    /// group's ground.
    #[inline(always)]
    fn note_progress(&mut self, wanted: [i32; 2], agent: &Agent, around: &Surroundings) -> bool {
        let is_in = |(middle, metres): (Vector2, u16)| {
            is_near(agent.position, middle, Fixed::from_int(metres.into()))
        };
        let is_with_group = is_in((self.goal, self.spread));
        let may_rest =
            if self.is_ranked.get() { is_in(self.resting_ground()) } else { is_with_group };
        let twelfths = if may_rest { 8 } else { 1 };
        let progresses = 12 * dot(narrow(agent.velocity), wanted) > twelfths * dot(wanted, wanted);
        let less = self.stalled.saturating_sub(1 + self.stalled / 8);
        let more = (u32::from(self.stalled) + 1).min(MAX_PATIENCE * around.tick_rate).min(0xffff);
        self.stalled = select_unpredictable(progresses, less, more as u16);
        is_with_group
    }
}

/// `is_within`, for points that are seldom so.
#[inline(always)]
fn is_near(a: Vector2, b: Vector2, range: Fixed) -> bool {
    let apart = |a: Fixed, b: Fixed| a.raw().abs_diff(b.raw());
    apart(a.x, b.x).max(apart(a.y, b.y)) <= range.raw() as u64 && a.is_within(b, range)
}

/// Whether two points lie within 45° of each other, as the agent sees them.
fn is_alongside(agent: &Agent, a: Vector2, b: Vector2) -> bool {
    let [a, b] = [a, b].map(|point| with_length(narrow(point - agent.position), 1 << 16));
    dot(a, b) > i64::from(HALF_ROOT_TWO) << 16
}

#[inline]
fn top_speed(agent: &Agent) -> i32 {
    (agent.top_speed.raw() >> 16) as i32
}

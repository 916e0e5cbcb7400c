//! Decides, for one unit with a target, whether to stand, to go for it, or to leave it be.

use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Entity, Step, enumeration, fx, record};

use super::{OrderKind, Task};
use crate::buildings::Obstacle;
use crate::combat::{Aim, Duty, Provoked, TooClose, WindUp};
use crate::ground::Disc;
use crate::limits::{MAX_RANGE, MAX_SPEED, within_world};
use crate::movement::{Chase, Detour, Mover, Outlook, Purpose, Spot, Stride, Survey, pace};
use crate::navigation::Navigation;
use crate::weapon::Weapon;

/// From further out of range than this many metres a unit takes a route to its target.
const CHARGE: Fixed = fx!(32);
/// The same for an ordered target that is behind a wall.
const ORDERED_CHARGE: Fixed = fx!(4);
/// A weapon with less range than this is for close quarters.
const CLOSE_QUARTERS: Fixed = fx!(2);
/// A unit follows a fleeing target once that is within so many metres of escaping.
const ESCAPING: Fixed = fx!(0.5);
/// It then tries to keep the target so many metres within range.
const MARGIN: Fixed = fx!(0.12);
/// How many metres beyond its minimum range a unit backs away.
const ELBOW_ROOM: Fixed = fx!(0.25);
/// For how many seconds a unit leaves alone a target that led it astray, or that it cannot get at.
const SULKING: u32 = 5;
/// How often a unit asks for a way round a wall before it goes on without one.
const MAX_ASKS: u16 = 3;

enumeration! {
    pub(super) struct Posture: u32 {
        DISENGAGED = 0,
        CHASING = 1,
        FIRING = 2,
        /// It stands behind those who have taken every place in range.
        WAITING = 3,
        /// It goes on with its order, and shoots its target only if that comes in range.
        IGNORING = 4,
    }
}

record! {
    pub(super) struct Engagement = "rts.engagement" {
        pub(super) posture: Posture,
        /// Where its target was on the last tick, in 2^-11 m. These wrap round.
        seen_at: [i16; 2],
        /// Where it left its way.
        anchor: Spot,
        /// A digest of its target, or 0.
        quarry: u16,
        /// The ticks of ignoring that are left, or else its unanswered requests for a way.
        count: u16,
    }
}

impl Posture {
    #[inline]
    pub(super) fn is_engaged(self) -> bool {
        self == Self::CHASING || self.stands()
    }

    #[inline]
    pub(super) fn stands(self) -> bool {
        matches!(self, Self::FIRING | Self::WAITING)
    }
}

/// A unit whose weapon is aimed at something.
pub(super) struct Pursuit<'a> {
    pub(super) disc: Disc,
    pub(super) mover: &'a Mover,
    pub(super) aim: &'a Aim,
    pub(super) survey: &'a Survey,
    pub(super) navigation: &'a Navigation,
    pub(super) leash: Fixed,
}

/// A posture, and the velocity that goes with it.
type Decision = (Posture, Vector2);

const FIRE: Decision = (Posture::FIRING, Vector2::ZERO);
const GO_ON: Decision = (Posture::DISENGAGED, Vector2::ZERO);

fn digest(target: Entity) -> u16 {
    ((target.index() ^ target.generation() << 11) as u16).max(1)
}

impl<'a> Pursuit<'a> {
    /// Updates all of `state` but its posture.
    #[inline]
    pub(super) fn decide(&self, step: &mut Step<'_>, state: &mut Engagement) -> Decision {
        let (unit, aim, before) = (step.entity(), self.aim, *state);
        state.quarry = digest(aim.target);
        let point = self.disc.centre + aim.offset;
        state.seen_at = [point.x, point.y].map(|part| (part.raw() >> 21) as i16);
        let is_new = state.quarry != before.quarry;
        let is_chasing = matches!(before.posture, Posture::CHASING | Posture::WAITING);
        if before.posture == Posture::DISENGAGED || before.quarry == 0 || is_new && !is_chasing {
            (state.anchor, state.count) = (Spot::near(self.disc.centre), 0);
        }
        let is_in_range = aim.shortfall <= Fixed::ZERO;
        if self.mover.speed <= Fixed::ZERO || aim.duty == Duty::STAND {
            return if is_in_range { FIRE } else { GO_ON };
        }
        let moved = [0, 1].map(|axis| state.seen_at[axis].wrapping_sub(before.seen_at[axis]));
        let flight = if is_new || moved == [0; 2] { None } else { self.flight(step, moved) };
        if is_in_range && !step.has::<TooClose>(unit) {
            return self.in_range(step, state, flight);
        } else if is_in_range && self.has_backed_far(step, state) {
            return FIRE;
        }
        let glances = self.survey.glances(unit);
        match before.posture {
            Posture::IGNORING if state.count > 0 => {
                state.count -= 1;
                (Posture::IGNORING, Vector2::ZERO)
            }
            Posture::IGNORING => GO_ON,
            Posture::DISENGAGED if !glances && !is_new => GO_ON,
            _ if is_chasing && !glances => self.go(step, state, Stride::on(step.get(unit)), flight),
            _ => match self.look(step, state, is_chasing) {
                Some(stride) => self.go(step, state, stride, flight),
                None => GO_ON,
            },
        }
    }

    /// Whether it has given as much ground as it will to a target that keeps too close.
    #[inline(never)]
    fn has_backed_far(&self, step: &Step<'_>, state: &Engagement) -> bool {
        let minimum = step.get::<Weapon>(step.entity()).map_or(Fixed::ZERO, |it| it.minimum_range);
        let back = state.anchor.point() - self.disc.centre;
        self.aim.duty != Duty::BOMBARD
            && back.dot(self.aim.offset) > Fixed::ZERO
            && !back.is_within(Vector2::ZERO, self.leash.max(minimum + self.disc.radius * 2))
    }

    /// The velocity of a target that has `moved` in the last tick, if it is running away.
    fn flight(&self, step: &Step<'_>, moved: [i16; 2]) -> Option<Vector2> {
        let [x, y] =
            moved.map(|it| Fixed::from_raw((i64::from(it) * i64::from(step.tick_rate())) << 21));
        let velocity = Vector2::new(x, y);
        let flees = velocity.dot(self.aim.offset) > Fixed::ZERO
            && velocity.dot(self.aim.offset.normalized()) * 4 > self.mover.speed;
        flees.then_some(velocity)
    }

    #[inline]
    fn in_range(&self, step: &Step<'_>, state: &Engagement, flight: Option<Vector2>) -> Decision {
        let (unit, aim) = (step.entity(), self.aim);
        // It keeps up between its blows.
        if let Some(flight) = flight.filter(|_| aim.shortfall > -ESCAPING)
            && !step.has::<WindUp>(unit)
            && self.is_on_leash(step, state)
        {
            let closing = aim.offset.normalized() * ((aim.shortfall + MARGIN) * 3);
            return (Posture::CHASING, flight + closing);
        }
        // Where it would tread on a friend, it goes on to the place that it has found.
        if state.posture == Posture::CHASING
            && let Stride::Toward(corner) = Stride::on(step.get(unit))
            && !step.has::<WindUp>(unit)
            && !self.chase(step).has_room()
        {
            return (Posture::CHASING, self.along(step, corner - self.disc.centre));
        }
        FIRE
    }

    /// Reconsiders a target that the unit must walk to, or back away from. `None` leaves it for now.
    #[inline(never)]
    fn look(
        &self,
        step: &mut Step<'_>,
        state: &mut Engagement,
        is_chasing: bool,
    ) -> Option<Stride> {
        let (unit, aim) = (step.entity(), self.aim);
        if aim.shortfall >= CHARGE && !step.has::<Provoked>(unit) {
            return None;
        }
        if !self.is_on_leash(step, state) {
            let has_post = step.get::<Task>(unit).is_some_and(|it| it.kind == OrderKind::GUARD);
            return (!has_post).then_some(Stride::Foiled);
        }
        let (chase, detour) = (self.chase(step), step.get::<Detour>(unit).copied());
        let detour = detour.filter(|_| is_chasing);
        if detour.is_some() || !chase.is_walled_off() {
            state.count = 0;
        } else if self.is_ordered() && aim.shortfall > ORDERED_CHARGE {
            return None;
        } else if state.count >= MAX_ASKS || !chase.is_connected() {
            return Some(Stride::Foiled);
        } else {
            state.count += 1;
        }
        let keeps = chase.look(step, detour.as_ref());
        if detour.is_some() && !keeps {
            step.remove::<Detour>(unit);
        }
        Some(Stride::on(detour.as_ref().filter(|_| keeps)))
    }

    #[inline]
    fn go(
        &self,
        step: &Step<'_>,
        state: &mut Engagement,
        stride: Stride,
        flight: Option<Vector2>,
    ) -> Decision {
        let offset = self.aim.offset;
        let way = match stride {
            Stride::Straight if self.aim.shortfall <= Fixed::ZERO => -offset,
            Stride::Straight => flight.map_or(offset, |flight| self.interception(flight)),
            Stride::Toward(corner) => corner - self.disc.centre,
            Stride::Wait => return (Posture::WAITING, Vector2::ZERO),
            Stride::Foiled => {
                state.count = (SULKING * step.tick_rate()) as u16;
                return (Posture::IGNORING, Vector2::ZERO);
            }
        };
        (Posture::CHASING, self.along(step, way))
    }

    /// The direction that meets a fleeing target soonest. Pursuers that all made for the target
    /// itself would lose their speed in jostling.
    fn interception(&self, flight: Vector2) -> Vector2 {
        let (direction, speed) = (self.aim.offset.normalized(), self.mover.speed.min(MAX_SPEED));
        let across = direction.cross(flight).clamp(-speed / 2, speed / 2);
        direction * (speed * speed - across * across).sqrt() + direction.perpendicular() * across
    }

    #[inline]
    fn along(&self, step: &Step<'_>, way: Vector2) -> Vector2 {
        let ground = self.navigation.known(self.navigation.walker(step, step.entity()));
        way.with_length(pace(self.mover.speed, ground, self.disc.centre))
    }

    fn is_ordered(&self) -> bool {
        matches!(self.aim.duty, Duty::FOCUS | Duty::BOMBARD)
    }

    /// Whether the target is near enough to the unit's post, or to the way that it has left.
    fn is_on_leash(&self, step: &Step<'_>, state: &Engagement) -> bool {
        let unit = step.entity();
        let Some(task) = step.get::<Task>(unit).filter(|_| !self.is_ordered()) else { return true };
        let lookout = step.get::<Weapon>(unit).map_or(Fixed::ZERO, |weapon| weapon.lookout);
        let (target, place) = (self.disc.centre + self.aim.offset, within_world(task.place));
        let (leash, is_provoked) = (lookout + self.leash, || step.has::<Provoked>(unit));
        if task.kind == OrderKind::GUARD {
            return place.is_within(target, leash) || is_provoked();
        }
        let anchor = state.anchor.point();
        let along = (target - anchor).dot((place - anchor).normalized());
        let nearest = anchor.move_towards(place, along.max(Fixed::ZERO));
        // Even one that shoots as it runs must not lead an army right across the map.
        nearest.is_within(target, leash) || nearest.is_within(target, leash * 2) && is_provoked()
    }

    fn chase(&self, step: &Step<'_>) -> Chase<'a> {
        let (unit, aim) = (step.entity(), self.aim);
        let (range, minimum) =
            step.get::<Weapon>(unit).map(|it| (it.range, it.minimum_range)).unwrap_or_default();
        let point = self.disc.centre + aim.offset;
        let area = step.get(aim.target).map_or(Box2::new(point, point), Obstacle::area);
        let reach = (aim.offset.length() - aim.shortfall).clamp(Fixed::ZERO, MAX_RANGE * 2);
        let least =
            if minimum > Fixed::ZERO { reach - range + minimum + ELBOW_ROOM } else { Fixed::ZERO };
        let purpose = match (range < CLOSE_QUARTERS, self.is_ordered()) {
            (false, _) => Purpose::SHOOT,
            (true, true) => Purpose::STRIKE,
            (true, false) => Purpose::BRAWL,
        };
        Chase {
            outlook: Outlook::new(step, (self.survey, self.navigation), unit, self.disc),
            speed: self.mover.speed,
            area: Box2::new(within_world(area.low), within_world(area.high)),
            distances: [least.clamp(Fixed::ZERO, reach), reach],
            purpose,
        }
    }
}

//! Brings a unit to a free place in range of a target, round walls and those who stand in the way.

use samestep_core::Step;
use samestep_core::math::{Box2, Fixed, Vector2};

use super::bypass::{Errand, Outcome, Purpose};
use super::detour::{Detour, Outlook};
use super::journey::{narrow, widen};
use super::standing::Hindrance;

/// How far a target can move before the way to it is searched again.
const STRAYING: Fixed = Fixed::from_int(2);
/// After so many seconds a way is searched again, and a unit that waits looks for a place again.
const PATIENCE: u32 = 2;

/// The least room, in percent, into which a unit at close quarters tries to wedge itself.
const WEDGING: i32 = 64;

/// What a chasing unit does in this tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stride {
    /// It heads straight for its target, or away from one that is too close.
    Straight,
    /// It heads for a corner of a detour.
    Toward(Vector2),
    /// Every place is taken, so it stands until one is free.
    Wait,
    /// There is no way.
    Foiled,
}

impl Stride {
    #[inline]
    pub(crate) fn on(detour: Option<&Detour>) -> Self {
        match detour.map(|detour| (detour.next(), detour.outcome)) {
            Some((Some(corner), _)) => Self::Toward(corner),
            Some((_, Outcome::CROWDED)) => Self::Wait,
            Some((_, Outcome::NO_WAY)) => Self::Foiled,
            _ => Self::Straight,
        }
    }
}

/// A unit and the places from which it would attack.
pub(crate) struct Chase<'a> {
    pub(crate) outlook: Outlook<'a>,
    pub(crate) speed: Fixed,
    /// The target's centre, or a building's rectangle.
    pub(crate) area: Box2,
    /// The least and the greatest distance from that.
    pub(crate) distances: [Fixed; 2],
    pub(crate) purpose: Purpose,
}

impl Chase<'_> {
    /// Whether a wall lies between the unit and the nearest point in range.
    pub(crate) fn is_walled_off(&self) -> bool {
        self.outlook.is_walled_off(self.nearest_place())
    }

    /// Whether its ground leads to any point in range, however long the way.
    pub(crate) fn is_connected(&self) -> bool {
        let (Outlook { ground, disc, .. }, [_, reach]) = (&self.outlook, self.distances);
        let point = self.area.closest_point(disc.centre);
        ground.is_none_or(|ground| ground.can_reach(disc.centre, disc.radius, point, reach))
    }

    /// Whether it could stop where it is without treading on anybody.
    pub(crate) fn has_room(&self) -> bool {
        self.has_room_at(self.outlook.body.at, 0)
    }

    /// Checks its way, and asks for another if that is blocked. Returns whether to keep `detour`.
    pub(crate) fn look(&self, step: &mut Step<'_>, detour: Option<&Detour>) -> bool {
        let (outlook, place, errand) = (&self.outlook, self.nearest_place(), self.errand());
        let Some(detour) = detour else {
            if outlook.is_soon_blocked(place, self.speed, Hindrance::Soft) || self.is_walled_off() {
                step.emit(step.entity(), errand);
            }
            return false;
        };
        if !outlook.is_blocked(place, Hindrance::Soft) && !self.is_walled_off() {
            return false;
        }
        let is_found = detour.outcome == Outcome::FOUND;
        let is_stale = u32::from(detour.age) >= PATIENCE * step.tick_rate()
            || detour.runs_out()
            || !detour.end.point().is_within(widen(errand.low), STRAYING)
            || is_found && (detour.left == 0 || !self.has_room_at(narrow(detour.last()), 20));
        if is_stale {
            // One that has failed to wedge itself in waits for a while, or several would lock.
            let tightest = if detour.outcome == Outcome::TIGHT { 100 } else { errand.tightest };
            step.emit(step.entity(), Errand { tightest, ..errand });
        }
        true
    }

    fn has_room_at(&self, point: [i32; 2], leeway: i32) -> bool {
        let Outlook { survey, body, .. } = &self.outlook;
        survey.standing.has_room(body, point, self.purpose.room() - leeway, Hindrance::Soft)
    }

    fn nearest_place(&self) -> Vector2 {
        let (centre, [least, reach]) = (self.outlook.disc.centre, self.distances);
        let nearest = self.area.closest_point(centre);
        let away = centre - nearest;
        nearest + away.with_length(away.length().max(least).min(reach))
    }

    fn errand(&self) -> Errand {
        let Self { area, distances: [least, reach], purpose, .. } = *self;
        let [reach, least] = narrow(Vector2::new(reach, least));
        let tightest = if purpose == Purpose::SHOOT { 100 } else { WEDGING };
        Errand { low: narrow(area.low), high: narrow(area.high), reach, least, purpose, tightest }
    }
}

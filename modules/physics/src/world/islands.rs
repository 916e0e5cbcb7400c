//! Islands: bodies that touch or are joined. Each is solved apart, and sleeps and wakes as one.

use samestep_core::math::Fixed;
use samestep_core::{Bool, fx};

use super::objects::Object;
use crate::geometry::narrow::ONE;
use crate::solver::algebra::{mul, span};
use crate::solver::{Motion, Pace};

/// An island falls asleep once all of it has been almost still for this long.
const SECONDS_TO_SLEEP: Fixed = fx!(0.5);
/// A body is almost still if every point is slower than this, and slower than half the body's reach
/// per second.
const STILL_SPEED: i64 = ONE / 32;

#[derive(Default)]
pub(super) struct Islands {
    /// For each object, a lower one in its island, or itself.
    parents: Vec<usize>,
    /// For each object, whether it has a contact or a joint.
    is_held: Vec<bool>,
    /// For the lowest object of each island, whether any of it is not ready to sleep.
    is_restless: Vec<bool>,
    /// The numbers of the sleeping islands that are to wake.
    waking: Vec<u32>,
}

impl Islands {
    /// Wakes an object, and notes that its island must follow.
    pub(super) fn wake_object(&mut self, object: &mut Object) {
        if !object.is_awake() && object.is_dynamic() {
            self.waking.push(object.activity.island);
        }
        (object.activity.is_asleep, object.activity.still_seconds) = (Bool::FALSE, Fixed::ZERO);
    }

    /// Wakes either of two touching objects, if it is a sleeping body and the other is awake or
    /// gone.
    #[inline]
    pub(super) fn pass_on(&mut self, objects: &mut [Object], places: [Option<usize>; 2]) {
        for (place, other) in [(places[0], places[1]), (places[1], places[0])] {
            if let Some(place) =
                place.filter(|&it| !objects[it].is_awake() && objects[it].is_dynamic())
                && other.is_none_or(|other| objects[other].is_awake())
            {
                self.wake_object(&mut objects[place]);
            }
        }
    }

    /// Wakes the islands of all objects that have been woken. Returns whether there were any.
    pub(super) fn wake(&mut self, objects: &mut [Object]) -> bool {
        if self.waking.is_empty() {
            return false;
        }
        self.waking.sort_unstable();
        for Object { activity, .. } in
            objects.iter_mut().filter(|it| !it.is_awake() && it.is_dynamic())
        {
            if self.waking.binary_search(&activity.island).is_ok() {
                (activity.is_asleep, activity.still_seconds) = (Bool::FALSE, Fixed::ZERO);
            }
        }
        self.waking.clear();
        true
    }

    /// Makes each object an island of its own.
    pub(super) fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count);
        for flags in [&mut self.is_held, &mut self.is_restless] {
            flags.clear();
            flags.resize(count, false);
        }
    }

    /// The lowest object of an island.
    #[inline]
    pub(super) fn root(&mut self, mut place: usize) -> usize {
        while self.parents[place] != place {
            self.parents[place] = self.parents[self.parents[place]];
            place = self.parents[place];
        }
        place
    }

    /// Notes a contact or a joint. `is_driven` keeps its bodies awake, as a moving kinematic one does.
    #[inline]
    pub(super) fn join(&mut self, objects: &[Object], places: [Option<usize>; 2], is_driven: bool) {
        let dynamic = places.map(|place| place.filter(|&it| objects[it].is_dynamic()));
        let is_moving =
            |&it: &usize| !objects[it].is_dynamic() && objects[it].velocity() != Motion::default();
        let is_driven = is_driven || places.iter().flatten().any(is_moving);
        for place in dynamic.into_iter().flatten() {
            self.is_held[place] = true;
            self.is_restless[place] |= is_driven;
        }
        if let [Some(a), Some(b)] = dynamic {
            let (a, b) = (self.root(a), self.root(b));
            self.parents[a.max(b)] = a.min(b);
        }
    }

    /// After a step: puts to sleep the islands that have come to rest, and all else that stands still.
    pub(super) fn settle(&mut self, objects: &mut [Object], pace: &Pace) {
        for (place, object) in objects.iter_mut().enumerate().filter(|(_, it)| it.is_awake()) {
            let velocity = object.velocity();
            if !object.is_dynamic() {
                self.is_restless[place] = velocity != Motion::default();
                continue;
            }
            // Nothing would stop a free body that drifts, so it must not fall asleep.
            let limit =
                STILL_SPEED.min(object.reach / 2) >> if self.is_held[place] { 0 } else { 8 };
            let is_still = span(velocity.linear) + mul(span(velocity.angular), object.reach)
                < limit
                && span(object.moved) < mul(limit, pace.step_seconds)
                && object.body.can_sleep.get()
                && !self.is_restless[place];
            let seconds = &mut object.activity.still_seconds;
            let longer = (*seconds + Fixed::from_raw(pace.step_seconds)).min(SECONDS_TO_SLEEP);
            *seconds = if is_still { longer } else { Fixed::ZERO };
            let root = self.root(place);
            self.is_restless[root] |= *seconds < SECONDS_TO_SLEEP;
        }
        for place in 0..objects.len() {
            let root = self.root(place);
            if objects[place].is_awake() && !self.is_restless[root] {
                objects[place].activity.island = objects[root].entity.index();
                objects[place].activity.is_asleep = Bool::TRUE;
                objects[place].set_velocity(Motion::default());
            }
        }
    }
}

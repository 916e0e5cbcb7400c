//! Spreads the units that approach one target round it, and has the rest wait their turn.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Tick, View, fx};

use super::queue::{self, HAS_STOPPED, IS_WAITING, Task};
use super::targets::Outline;
use crate::ground::Disc;
use crate::movement::{self, Berth, Mover, Outlook, Place, Survey, destination};
use crate::navigation::Navigation;

/// From so many metres beyond its reach a unit minds who stands at its target.
const NEAR: Fixed = fx!(6);
/// One that finds every place taken walks on until it is so many of its radii beyond its reach.
const SECOND_ROW: i32 = 4;

/// A unit that is not yet within reach of a target that it sees.
pub(super) struct Berthing {
    pub(super) unit: Entity,
    pub(super) own: Outline,
    pub(super) target: Outline,
    /// How far it still has to go.
    pub(super) shortfall: Fixed,
    /// The gap at which it wants to stand.
    pub(super) gap: Fixed,
}

impl Berthing {
    /// Returns whether other units have had a say in where it goes or waits.
    pub(super) fn steer(&self, tick: &mut Tick<'_>, mut task: Task) -> bool {
        let Self { unit, own, target, shortfall, .. } = *self;
        let (is_waiting, has_stopped) = (task.has(IS_WAITING), task.has(HAS_STOPPED));
        let is_walking = destination(tick, unit).is_some();
        if shortfall > NEAR {
            return false;
        }
        let looks = match is_waiting {
            true => is_walking || tick.cache::<Survey>().retries(unit, tick.tick_rate()),
            false => has_stopped || is_walking && tick.cache::<Survey>().glances(unit),
        };
        if !looks {
            return is_waiting;
        }
        let has_berth = is_walking && task.place != target.centre;
        let place = match self.search(tick, if has_berth { task.place } else { own.centre }) {
            Berth::Absent => return false,
            Berth::Taken => {
                if is_waiting || has_stopped || shortfall < own.radius * SECOND_ROW {
                    self.wait(tick);
                }
                return true;
            }
            Berth::AtHand if is_walking => task.place,
            Berth::AtHand => target.place_for(&own, self.gap),
            Berth::At(place) => place,
        };
        let is_new = !is_walking || !place.is_within(task.place, own.radius / 2);
        // Standing units are noted only near those that move. So one that has waited looks again on
        // the next tick, before it has taken a step.
        task.set(IS_WAITING, is_waiting && !is_walking);
        task.set(HAS_STOPPED, false);
        task.place = if is_new { place } else { task.place };
        tick.add(unit, task);
        if is_new {
            movement::set_out(tick, unit, Place::alone(place));
        }
        true
    }

    fn search(&self, view: &View<'_>, from: Vector2) -> Berth {
        let (survey, navigation) = (view.cache::<Survey>(), view.cache::<Navigation>());
        let Outline { centre, radius, .. } = self.own;
        let outlook =
            Outlook::new(view, (&survey, &navigation), self.unit, Disc { centre, radius });
        outlook.berth(|point| self.target.nearest(point), radius + self.gap, from)
    }

    fn wait(&self, tick: &mut Tick<'_>) {
        movement::halt(tick, self.unit);
        queue::mark(tick, self.unit, HAS_STOPPED, false);
        queue::mark(tick, self.unit, IS_WAITING, true);
        if let Some(mover) = tick.get_mut::<Mover>(self.unit) {
            mover.velocity = Vector2::ZERO;
        }
    }
}

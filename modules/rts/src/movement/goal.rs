//! Keeps an order's own point. The nearest one that a unit can reach is only where to go meanwhile.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Bool, Builder, Entity, Step, Tick, View, fx, record};

use super::Mover;
use super::formation::Place;
use super::journey::Journey;
use super::trail::Trail;
use super::travel::send;
use super::way::Way;
use crate::ground::{Disc, Ground, Region};
use crate::limits::within_world;
use crate::navigation::{Navigation, Walker};

/// A group changes its goal only for one that is so many metres nearer to its order's point.
const GAIN: Fixed = fx!(1.5);
/// The nodes of work that a tick may spend on looking whether ways have opened.
const RESUMING_WORK: u64 = 100_000;

record! {
    /// A unit that has gone as far as it can, and goes on when a way opens.
    struct CutOff = "rts.cut_off" {
        place: Vector2,
        goal: Vector2,
        asked: Vector2,
        /// What its team knew of the ground when it last looked for a way.
        stamp: u32,
        spread: u16,
        /// The terrain itself keeps it away, and not only obstacles.
        is_stranded: Bool,
        is_ranked: Bool,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<CutOff>();
    game.present::<CutOff>(Audience::Private);
}

/// Works out where units can go. It remembers its last answer, since a group's units ask in a row.
#[derive(Default)]
pub(super) struct Aims {
    last: Option<((Walker, Fixed, Region, Vector2), Vector2)>,
    /// The nodes of work done.
    pub(super) work: u64,
}

impl Aims {
    /// For when the ground may have changed.
    pub(super) fn forget(&mut self) {
        self.last = None;
    }

    /// Moves a journey's goal to the nearest point to `asked` that the unit can reach, and its place
    /// along with it. Returns whether there is any.
    pub(super) fn aim(
        &mut self,
        ground: Option<&Ground>,
        walker: Walker,
        Disc { centre, radius }: Disc,
        asked: Vector2,
        journey: &mut Journey,
    ) -> bool {
        let move_goal = |journey: &mut Journey, goal: Vector2| {
            (journey.place, journey.goal) =
                (within_world(journey.place + goal - journey.goal), goal);
        };
        let (old, asked) = (within_world(journey.goal), within_world(asked));
        (journey.place, journey.goal) = (within_world(journey.place), old);
        let Some(ground) = ground else {
            if !old.is_within(asked, GAIN) {
                move_goal(journey, asked);
            }
            return true;
        };
        let Some(region) = ground.region_at(centre, radius) else { return false };
        let mut nearest = |point: Vector2| {
            let found = ground.nearest_fit(point, radius, Some(region)).unwrap_or(centre);
            self.work += 4 * found.distance(point).floor_to_int() as u64;
            found
        };
        let is_lost = !ground.fits_in(old, radius, Some(region));
        if is_lost || old != asked {
            let question = (walker, radius, region, asked);
            let remembered = self.last.filter(|&(other, _)| other == question);
            let goal = remembered.map_or_else(|| nearest(asked), |(_, goal)| goal);
            self.last = Some((question, goal));
            let is_lone = journey.place == old;
            let gain = if is_lone && goal == asked { Fixed::ZERO } else { GAIN };
            if is_lost || goal.distance(asked) + gain < old.distance(asked) {
                move_goal(journey, goal);
            }
        }
        journey.place = nearest(journey.place);
        true
    }
}

impl Way {
    /// Takes the way off a unit whose journey has ended at `at`.
    pub(super) fn finish(
        &self,
        step: &mut Step<'_>,
        journey: &Journey,
        Disc { centre, radius }: Disc,
        navigation: &Navigation,
    ) {
        let (unit, &Self { asked, stamp, .. }) = (step.entity(), self);
        step.remove::<Self>(unit);
        if step.has::<Trail>(unit) {
            step.remove::<Trail>(unit);
        }
        let (known, bare) = (navigation.known(self.walker()), navigation.bare(self.walker()));
        let Some(known) = known.filter(|_| journey.goal != asked) else { return };
        let Some(point) = known.nearest_fit(within_world(asked), radius, None) else { return };
        let fails = |it: &Ground| !it.fits_in(point, radius, it.region_at(centre, radius));
        if fails(known) {
            let (&Journey { place, goal, spread, is_ranked, .. }, is_stranded) =
                (journey, bare.is_some_and(fails).into());
            step.add(unit, CutOff { place, goal, asked, stamp, spread, is_stranded, is_ranked });
        }
    }
}

/// Whether a unit's journey has ended short of a point that only obstacles keep it from. Unless it
/// is halted, it gets a new journey when a way opens.
pub(crate) fn is_cut_off(view: &View<'_>, unit: Entity) -> bool {
    view.get::<CutOff>(unit).is_some_and(|it| !it.is_stranded.get())
}

/// Runs `halt`. Returns whether the unit had stopped short of a point that the terrain keeps it
/// from; then it still gets a new journey when a way opens, unless it is halted again.
pub(crate) fn stay_stranded(
    tick: &mut Tick<'_>,
    unit: Entity,
    halt: impl FnOnce(&mut Tick<'_>),
) -> bool {
    let kept = tick.get::<CutOff>(unit).copied();
    halt(tick);
    kept.is_some_and(|kept| tick.add(unit, kept).is_some())
}

pub(crate) fn give_up(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<CutOff>(unit);
}

/// Sends on the units that were cut off, and can get nearer.
pub(super) fn resume(tick: &mut Tick<'_>, navigation: &Navigation, aims: &mut Aims) {
    aims.work = 0;
    tick.visit::<(&CutOff, &Transform, &Mover)>(|tick, unit| {
        if aims.work > RESUMING_WORK {
            return;
        }
        let walker = navigation.walker(tick, unit);
        let stamp = navigation.stamp(walker);
        let Some(&old) = tick.get::<CutOff>(unit).filter(|old| old.stamp != stamp) else { return };
        let Some((mover, at)) = tick.get::<Mover>(unit).zip(tick.get(unit)) else { return };
        let (mut journey, disc) = (Journey::new(old.place, old.goal, old.spread), mover.disc(at));
        let known = navigation.known(walker);
        // One that has given up its task stirs only if it can get all the way.
        let is_open = |it: &Ground| {
            let point = it.nearest_fit(within_world(old.asked), disc.radius, None);
            let region = it.region_at(disc.centre, disc.radius);
            point.is_some_and(|point| it.fits_in(point, disc.radius, region))
        };
        if !old.is_stranded.get() || known.is_none_or(is_open) {
            aims.aim(known, walker, disc, old.asked, &mut journey);
        }
        let (Journey { place, goal, spread, .. }, asked) = (journey, within_world(old.asked));
        if goal.distance(asked) < within_world(old.goal).distance(asked) {
            let (shares_field, is_ranked) = (false, old.is_ranked.get());
            let place = Place { place, goal, asked, spread, shares_field, is_ranked };
            send(tick, navigation, unit, place);
        } else {
            tick.add(unit, CutOff { stamp, ..old });
        }
    });
}

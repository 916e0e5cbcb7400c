//! Keeps a formation together on its way, and dresses its ranks at the end.
//!
//! Each unit has its own route to its own place, so a formation needs no leader and no path. It is
//! in shape when all have the same way left to go. A unit whose way differs from the group's median
//! is pulled by the difference, as long as no wall is in between.

use samestep_core::math::{Fixed, Transform, Vector2, ticks_for};
use samestep_core::parallel::usual_share;
use samestep_core::{Audience, Builder, Cache, Definition, Entity, Tick, View, fx, record};

use super::casting::face;
use super::engagement::is_engaged;
use super::queue::{Job, Task, TaskDetails};
use crate::buffers::reuse;
use crate::movement::{self, Mover, destination};
use crate::navigation::Navigation;

/// Metres a second for each metre that a unit is out of place.
const PULL: Fixed = fx!(1.5);
/// How many metres a unit may lag before the group slows down for it.
const SLACK: Fixed = fx!(0.25);
/// The group does not wait for a unit that is further out of place than its formation's
/// width and so many metres.
const STRAGGLING: Fixed = fx!(24);
/// The share of its pace that a group keeps while it waits.
const WAITING: Fixed = fx!(0.35);
/// The share of the pace that a unit keeps while it is ahead, so that no group stands for ever.
const CREEPING: Fixed = fx!(0.1);
/// The same for a unit that a wall keeps from its place, which must not block those behind it.
const FILING: Fixed = fx!(0.6);
/// The share of its speed that a unit spends on getting sideways into place, however far it lags.
const SIDLING: Fixed = fx!(0.45);
/// Within so many metres a unit goes straight to its place.
const LAST_STRETCH: Fixed = fx!(1.5);
/// For so many seconds after arriving, a unit that is pushed steps back to its place.
const DRESSING_SECONDS: Fixed = fx!(4);
/// It does so from between these distances, in metres.
const DRESSING_RANGE: [Fixed; 2] = [fx!(0.15), fx!(6)];

record! {
    /// A unit that has arrived, and takes its exact place and its facing.
    struct Dressing = "rts.orders.dressing" {
        place: Vector2,
        facing: Vector2,
        /// Until then it steps back to its place.
        still_tick: u32,
        end_tick: u32,
    }
}

/// What the units of one order share: their owner, and the tick and the point of the order.
pub(super) type GroupKey = (u8, u32, [Fixed; 2]);

pub(super) fn group_key(view: &View<'_>, unit: Entity, details: &TaskDetails) -> GroupKey {
    (view.owner(unit).0, details.given_tick, [details.order.point.x, details.order.point.y])
}

/// The median on each axis of `points`, which are not none. `numbers` is working memory.
pub(super) fn median(
    points: impl Iterator<Item = Vector2> + Clone,
    numbers: &mut Vec<Fixed>,
) -> Vector2 {
    let mut along = |part: fn(Vector2) -> Fixed| {
        numbers.clear();
        numbers.extend(points.clone().map(part));
        let middle = [(numbers.len() - 1) / 2, numbers.len() / 2];
        let [low, high] = middle.map(|nth| numbers.select_nth_unstable(nth).1.raw());
        Fixed::from_raw(low.midpoint(high))
    };
    Vector2::new(along(|point| point.x), along(|point| point.y))
}

#[derive(Clone, Copy)]
struct Marcher {
    group: GroupKey,
    unit: Entity,
    position: Vector2,
    radius: Fixed,
    /// The way left to its place.
    left: Vector2,
    /// How it moved in the last tick.
    moved: Vector2,
    /// What its route has it do.
    wanted: Vector2,
    /// The way that counts as forward.
    direction: Vector2,
    top_speed: Fixed,
    /// That of its formation, at most.
    width: Fixed,
    /// The way to where it should be by now.
    error: Vector2,
    is_clear: bool,
}

/// Working memory.
#[derive(Default)]
struct Marchers {
    all: Vec<Marcher>,
    numbers: Vec<Fixed>,
}

impl Cache for Marchers {
    const ID: &'static str = "rts.orders.marchers";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

pub(super) fn install(game: &mut Builder) {
    game.cache::<Marchers>();
    game.component::<Dressing>();
    game.present::<Dressing>(Audience::Private);
}

pub(super) fn keep_together(tick: &mut Tick<'_>) {
    let Marchers { all, numbers } = &mut *tick.cache_mut::<Marchers>();
    let navigation = tick.cache::<Navigation>();
    reuse(all, usual_share(tick).max(tick.entity_count().min(256)));
    all.extend(
        tick.iter::<&TaskDetails>()
            .filter_map(|(unit, details)| Marcher::new(tick, &navigation, unit, details)),
    );
    all.sort_unstable_by_key(|marcher| (marcher.group, marcher.unit));
    for group in all.chunk_by_mut(|a, b| a.group == b.group).filter(|group| group.len() > 1) {
        let left = median(group.iter().map(|marcher| marcher.left), numbers);
        let ahead = left.normalized();
        for marcher in group.iter_mut() {
            marcher.error = marcher.left - left;
            let Marcher { unit, position, radius, error, .. } = *marcher;
            let ground = navigation.known(navigation.walker(tick, unit));
            marcher.is_clear = error.is_within(Vector2::ZERO, STRAGGLING + marcher.width)
                && ground.is_none_or(|it| it.is_way_clear(position, position + error, radius));
            // On a straight way the wings would otherwise take their distance aside for a lag.
            let goes_straight = marcher.direction.dot(marcher.left.normalized()) > fx!(0.99);
            if marcher.is_clear && goes_straight && marcher.direction.dot(ahead) > Fixed::HALF {
                marcher.direction = ahead;
            }
        }
        let pace = group.iter().map(|marcher| marcher.top_speed).min().unwrap_or_default();
        let waited = group.iter().filter_map(Marcher::pace_to_catch_up).fold(pace, Fixed::min);
        for marcher in group.iter().filter(|marcher| marcher.wanted != Vector2::ZERO) {
            let velocity = marcher.velocity(pace, waited.max(pace * WAITING));
            if let Some(mover) = tick.get_mut::<Mover>(marcher.unit) {
                mover.wanted_velocity = velocity;
            }
            if marcher.keeps_up(velocity) {
                movement::excuse(tick, marcher.unit);
            }
        }
    }
}

impl Marcher {
    fn new(
        view: &View<'_>,
        navigation: &Navigation,
        unit: Entity,
        details: &TaskDetails,
    ) -> Option<Self> {
        let order = &details.order;
        view.content(order.formation)
            .filter(|row| row.keeps_together.get() && order.has_places())?;
        let mover = view.get::<Mover>(unit).filter(|mover| mover.speed > Fixed::ZERO)?;
        let disc = mover.disc(view.get(unit)?);
        let place = destination(view, unit).filter(|_| !is_engaged(view, unit))?;
        let ground = navigation.ground(navigation.walker(view, unit));
        Some(Self {
            group: group_key(view, unit, details),
            unit,
            position: disc.centre,
            radius: disc.radius,
            left: place - disc.centre,
            moved: mover.velocity,
            wanted: mover.wanted_velocity,
            top_speed: mover.speed * ground.map_or(Fixed::ONE, |it| it.speed_factor(disc.centre)),
            direction: mover.wanted_velocity.normalized(),
            width: Fixed::from_int(2 * i32::from(view.get::<Task>(unit)?.destination().spread)),
            error: Vector2::ZERO,
            is_clear: false,
        })
    }

    /// The fastest that the group can go if this unit is to get back into place.
    fn pace_to_catch_up(&self) -> Option<Fixed> {
        let direction = self.direction;
        let lag = self.error.dot(direction).max(self.error.cross(direction).abs() * Fixed::HALF);
        self.is_clear.then(|| self.top_speed - (lag - SLACK).max(Fixed::ZERO))
    }

    /// Whether it is slow only because its group asks for no more than `velocity`.
    fn keeps_up(&self, velocity: Vector2) -> bool {
        self.moved.dot(velocity) > velocity.dot(velocity) * fx!(0.7)
    }

    fn velocity(&self, full_pace: Fixed, pace: Fixed) -> Vector2 {
        if self.left.is_within(Vector2::ZERO, LAST_STRETCH) {
            return self.wanted.clamp_length(full_pace);
        }
        let direction = self.direction;
        let lag = self.error.dot(direction);
        if !self.is_clear {
            return self.wanted.clamp_length((full_pace + lag * PULL).max(full_pace * FILING));
        }
        let along = (pace + lag * PULL).max(full_pace * CREEPING);
        let aside = (self.error - direction * lag) * PULL;
        // Keeping level comes before spreading out, so that the group is never strung out.
        let beside = |speed: Fixed| {
            (self.top_speed * self.top_speed - speed * speed).max(Fixed::ZERO).sqrt()
        };
        let along = along.min(beside(aside.length().min(self.top_speed * SIDLING)));
        direction * along + aside.clamp_length(beside(along))
    }
}

/// Has a unit that has finished `job` take its facing, if that has one.
pub(super) fn start_dressing(tick: &mut Tick<'_>, unit: Entity, job: &Job) {
    let Some(order) = job.details.map(|details| details.order) else { return };
    let Some(mover) = tick.get::<Mover>(unit).filter(|_| order.facing != Vector2::ZERO) else {
        return;
    };
    let after = |seconds| tick.tick().saturating_add(ticks_for(seconds, tick.tick_rate()));
    let stepping = tick.content(order.formation).map_or(Fixed::ZERO, |_| DRESSING_SECONDS);
    let turning = Fixed::ONE + Fixed::TWO_PI / mover.turn_rate.max(fx!(0.1));
    let (place, facing) = (job.task.place, order.facing.normalized());
    let (still_tick, end_tick) = (after(stepping), after(stepping + turning));
    tick.add(unit, Dressing { place, facing, still_tick, end_tick });
}

pub(super) fn stop_dressing(tick: &mut Tick<'_>, unit: Entity) {
    tick.remove::<Dressing>(unit);
}

pub(super) fn dress(tick: &mut Tick<'_>) {
    tick.visit::<(&Dressing, &Transform, &Mover)>(|tick, unit| {
        let is_busy = is_engaged(tick, unit) || destination(tick, unit).is_some();
        let parts = tick.get::<Dressing>(unit).zip(tick.get::<Mover>(unit)).zip(tick.get(unit));
        let Some(((&dressing, &mover), at)) = parts.filter(|_| !is_busy) else {
            return stop_dressing(tick, unit);
        };
        let (disc, [near, far]) = (mover.disc(at), DRESSING_RANGE);
        let steps = tick.tick() < dressing.still_tick
            && !disc.centre.is_within(dressing.place, near)
            && disc.centre.is_within(dressing.place, far);
        movement::halt(tick, unit);
        if let Some(mover) = tick.get_mut::<Mover>(unit).filter(|_| steps) {
            mover.wanted_velocity =
                ((dressing.place - disc.centre) * fx!(4)).clamp_length(mover.speed);
        } else if mover.speed > Fixed::ZERO {
            face(tick, unit, dressing.facing);
        }
        if tick.tick() >= dressing.end_tick {
            stop_dressing(tick, unit);
        }
    });
}

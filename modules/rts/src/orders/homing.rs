//! Sends an idle unit back to where it stood, once those that carried it off have passed.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::{sift, usual_share};
use samestep_core::{Audience, Builder, Cache, Definition, Entity, Tick, fx, record};

use super::queue::{self, Task};
use crate::movement::{self, Gatherings, Mover, Spot, Survey};
use crate::prefetch::look_ahead;

const CHECKS_PER_SECOND: u32 = 5;
/// It is being carried while it moves at more than this share of its speed.
const CARRIED: Fixed = fx!(0.2);
/// It stays where it is unless it is so many metres, and twice its width, from its post.
const LEEWAY: Fixed = fx!(3);

record! {
    /// An idle unit that others are pushing along.
    struct Displaced = "rts.displaced" {
        post: Spot,
        /// Where it was at the last check.
        last: Spot,
        /// The checks since it was last carried.
        calm: u32,
    }
}

/// Working memory: the units that have begun to be carried, and where.
struct Found(Vec<(Entity, Spot)>);

impl Cache for Found {
    const ID: &'static str = "rts.orders.displaced";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self(Vec::new())
    }
}

pub(super) fn install(game: &mut Builder) {
    game.cache::<Found>();
    game.component::<Displaced>();
    game.present::<Displaced>(Audience::Private);
}

#[inline]
fn is_carried(mover: &Mover) -> bool {
    mover.wanted_velocity == Vector2::ZERO
        && !mover.velocity.is_within(Vector2::ZERO, mover.speed * CARRIED)
}

pub(super) fn run(tick: &mut Tick<'_>) {
    let period = tick.tick_rate().div_ceil(CHECKS_PER_SECOND);
    if tick.tick().is_multiple_of(period) {
        tick.visit::<&Displaced>(|tick, unit| {
            if review(tick, unit, period).is_none() {
                tick.remove::<Displaced>(unit);
            }
        });
        notice(tick);
    }
}

fn notice(tick: &mut Tick<'_>) {
    let (survey, Found(found)) = (tick.cache::<Survey>(), &mut *tick.cache_mut::<Found>());
    found.reserve(usual_share(tick));
    if !survey.has_movers() {
        return;
    }
    let (view, survey) = (&**tick, &*survey);
    let find = |unit, (at, mover): (&Transform, &Mover)| {
        look_ahead(mover);
        let is_new = is_carried(mover) && !view.has::<Task>(unit) && !view.has::<Displaced>(unit);
        (is_new && survey.has_movers_near(at)).then(|| (unit, Spot::near(at.position.xy())))
    };
    sift(tick.jobs(), tick.chunks::<(&Transform, &Mover)>(), find, |it| found.push(it));
    if !found.is_empty() {
        // Those who make room for the rest of their own gathering have no better place.
        let gatherings = Gatherings::growing(tick);
        found.retain(|&(unit, _)| !gatherings.include(tick, unit));
    }
    found.sort_unstable_by_key(|&(unit, _)| unit);
    for (unit, post) in found.drain(..) {
        tick.add(unit, Displaced { post, last: post, calm: 0 });
    }
}

/// `None` when there is no more to watch.
fn review(tick: &mut Tick<'_>, unit: Entity, period: u32) -> Option<()> {
    let (&Displaced { post, last, calm }, mover) = (tick.get(unit)?, *tick.get::<Mover>(unit)?);
    let disc = mover.disc(tick.get(unit)?);
    // One that the game has steered or put elsewhere belongs there.
    let furthest = mover.speed * tick.dt() * period as i32 + Fixed::HALF;
    let is_idle = mover.wanted_velocity == Vector2::ZERO && !tick.has::<Task>(unit);
    if !is_idle || !disc.centre.is_within(last.point(), furthest) {
        return None;
    }
    let calm = if is_carried(&mover) { 0 } else { calm.saturating_add(1) };
    if calm < CHECKS_PER_SECOND {
        tick.add(unit, Displaced { post, last: Spot::near(disc.centre), calm });
        return Some(());
    }
    if !disc.centre.is_within(post.point(), LEEWAY + disc.radius * 4)
        && movement::is_mobile(tick, unit)
    {
        queue::take_post(tick, unit, post.point(), 2);
    }
    None
}

//! Each tick's share of path work. It is budgeted by count, so it is the same on every machine.

use std::sync::{Mutex, PoisonError};

use samestep_core::math::Transform;
use samestep_core::parallel::{for_each_part, sift, usual_share};
use samestep_core::{
    Audience, Builder, Cache, Definition, Entity, MAX_PLAYERS, Player, Setting, System, Tick, View,
    fx, record,
};

use super::dispatch::{Dispatcher, Need, Quota};
use super::flows::Flow;
use super::trail::Trail;
use super::way::{Leg, Way};
use super::{Mover, goal};
use crate::buffers::reuse;
use crate::ground::{Patch, cells_under, size_for};
use crate::navigation::{Navigation, forget_hindrances, report_bump};
use crate::prefetch::look_ahead;

pub(crate) const SYSTEM: &str = "rts.movement.plan";
/// On one tick in this many, the planner checks what a unit is and what it touches.
const CHECK_TICKS: u32 = 8;
/// About what a careful search costs, in nodes. When more wait than a tick can serve, they are hasty.
const USUAL_SEARCH: u64 = 2000;
/// A player with fewer units waiting than this is always served with care.
const FEW: usize = 32;
/// A tick may do five times its usual work in order to make so many hasty searches. That gets 10,000
/// units under way within a second, even in a maze.
const RUSH: u32 = 570;

record! {
    struct Turns = "rts.routes" {
        /// For each player, the entity index from which the next tick's searches go on.
        next_units: [u32; MAX_PLAYERS + 1],
        /// How many units were left waiting for a route or a stage.
        backlog: u32,
    }
}

#[derive(Default)]
pub(super) struct Planner {
    pub(super) dispatcher: Dispatcher,
    requests: Vec<Request>,
    bumps: Vec<(Entity, Patch)>,
    /// How many units each flow has.
    users: Vec<u32>,
}

impl Cache for Planner {
    const ID: &'static str = "rts.movement.planner";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

/// They are served in this order within each player's share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    player: u8,
    need: Need,
    /// How far its entity index is after the player's turn.
    wait: u32,
    unit: Entity,
}

/// What the planner needs to know of a unit on its way.
#[derive(Clone, Copy, Default)]
struct Finding {
    unit: Entity,
    need: Option<Need>,
    bumps: bool,
}

#[derive(Clone, Copy)]
struct Budget {
    nodes: Setting<i64>,
    fields: Setting<i64>,
    searches: Setting<i64>,
}

pub(super) fn install(game: &mut Builder) {
    let mut limit = |id, default, most, text| game.setting(id, default, 1..=most, text);
    let budget = Budget {
        nodes: limit(
            "rts.movement.nodes_per_tick",
            200_000,
            1 << 30,
            "The usual limit of path work in one tick",
        ),
        fields: limit(
            "rts.movement.fields_per_tick",
            1000,
            1000,
            "The most flow fields in one tick",
        ),
        searches: limit(
            "rts.movement.searches_per_tick",
            100_000,
            100_000,
            "The most single paths searched in one tick",
        ),
    };
    game.singleton::<Turns>();
    game.present::<Turns>(Audience::Private);
    game.list::<Flow>();
    game.present::<Flow>(Audience::Private);
    game.cache::<Planner>();
    goal::install(game);
    game.start_system(System::new("rts.movement.start").last(), |tick| {
        Navigation::current(tick).build_sectors(tick, tick.jobs());
    });
    game.system(SYSTEM, move |tick| tick.cache_mut::<Planner>().run(tick, budget));
}

impl Planner {
    fn run(&mut self, tick: &mut Tick<'_>, budget: Budget) {
        forget_hindrances(tick);
        let mut navigation = Navigation::current(tick);
        navigation.build_sectors(tick, tick.jobs());
        tick.reserve::<Trail>();
        self.dispatcher.aims.forget();
        goal::resume(tick, &navigation, &mut self.dispatcher.aims);
        self.dispatcher.fields.refresh(tick, &navigation);
        self.survey(tick, &navigation);
        self.dispatcher.fields.release(tick, &self.users, &navigation);
        self.serve(tick, &navigation, budget);
        self.bumps.sort_unstable();
        for (unit, patch) in self.bumps.drain(..) {
            report_bump(tick, tick.owner(unit), patch);
        }
    }

    /// Notes who needs a search, and who uses each flow.
    fn survey(&mut self, tick: &Tick<'_>, navigation: &Navigation) {
        let Self { dispatcher: Dispatcher { fields, .. }, requests, bumps, users } = self;
        reuse(requests, usual_share(tick));
        users.clear();
        users.resize(fields.len(), 0);
        let (turns, view): (_, &View<'_>) = (tick.singleton::<Turns>().next_units, tick);
        let find = |unit: Entity, way: &Way| {
            look_ahead(way);
            // Neighbours in memory are checked together.
            let is_checked =
                view.tick().wrapping_add(unit.index() / 64).is_multiple_of(CHECK_TICKS);
            let need = if way.leg == Leg::LOST
                || way.leg == Leg::FIELD && fields.get(way.flow).is_none()
                || is_checked && !is_for(way, view, unit, navigation)
            {
                Some(Need::Route)
            } else if way.wants_next.get() {
                Some(Need::NextStage)
            } else {
                (way.stamp != navigation.stamp(way.walker())).then_some(Need::Review)
            };
            let bumps = is_checked && bump(way, view, unit, navigation).is_some();
            (need.is_some() || bumps).then_some(Finding { unit, need, bumps })
        };
        sift(tick.jobs(), tick.chunks::<&Way>(), find, |Finding { unit, need, bumps: does }| {
            if let Some(need) = need {
                let player = view.owner(unit).0;
                let wait = unit.index().wrapping_sub(turns[usize::from(player)]);
                requests.push(Request { player, need, wait, unit });
            }
            if does {
                let patch = view.get(unit).and_then(|way| bump(way, view, unit, navigation));
                bumps.extend(patch.map(|patch| (unit, patch)));
            }
        });
        count_users(tick, users);
        requests.sort_unstable();
    }

    /// Always serves the player who has had the least work so far, until the budget is spent.
    fn serve(&mut self, tick: &mut Tick<'_>, navigation: &Navigation, budget: Budget) {
        let Self { dispatcher, requests, .. } = self;
        let nodes = tick.setting(budget.nodes) as u64;
        let [fields, searches] = [budget.fields, budget.searches].map(|it| tick.setting(it) as u32);
        let mut quota = Quota { fields, searches };
        dispatcher.note_company(tick, requests.iter().map(|request| request.unit));
        let mut queues = [(0_u64, &requests[..0]); MAX_PLAYERS + 1];
        let mut has_many = [false; MAX_PLAYERS + 1];
        for queue in requests.chunk_by(|a, b| a.player == b.player) {
            let player = usize::from(queue[0].player);
            queues[player].1 = queue;
            has_many[player] = queue.get(FEW).is_some_and(|request| request.need != Need::Review);
        }
        let mut pressing = requests.iter().filter(|request| request.need != Need::Review).count();
        let is_busy = pressing as u64 * USUAL_SEARCH > nodes;
        // A tick that has taken thousands of orders has little time left.
        let new = pressing.saturating_sub(tick.singleton::<Turns>().backlog as usize);
        let is_flooded = new > 4 * RUSH as usize;
        let (nodes, most) = if is_flooded { (nodes / 10, nodes / 10) } else { (nodes, 5 * nodes) };
        let (mut spent, mut reviewed) = (0, 0);
        // Equals take turns to go first, in case the budget serves only one.
        let first = tick.tick() as usize % (tick.players().len() + 1);
        queues[..tick.players().len() + 1].rotate_left(first);
        while spent < most.max(1) {
            // Units that are under way can wait, so they get only a share of the budget.
            let may_serve =
                |request: &Request| request.need != Need::Review || reviewed <= nodes / 2;
            let waiting =
                queues.iter_mut().filter(|(_, queue)| queue.first().is_some_and(may_serve));
            let Some((share, queue)) = waiting.min_by_key(|(share, _)| *share) else { break };
            let Request { player, need, unit, .. } = queue[0];
            let is_hasty = is_busy && has_many[usize::from(player)] && need != Need::Review;
            let (before, searched) = (quota, searches - quota.searches);
            if spent >= nodes.max(1) && !(is_hasty && (RUSH / 8..RUSH).contains(&searched)) {
                break;
            }
            let work = dispatcher.serve(tick, navigation, unit, (need, is_hasty), &mut quota);
            (*share, *queue, spent) = (*share + work, &queue[1..], spent + work);
            if need == Need::Review {
                reviewed += work
            } else {
                pressing -= 1
            }
            if quota != before {
                tick.singleton_mut::<Turns>().next_units[usize::from(player)] = unit.index() + 1;
            }
        }
        tick.singleton_mut::<Turns>().backlog = pressing as u32;
    }
}

/// Adds up the units on each flow. A chunk has few flows, so it counts them apart before it locks.
fn count_users(tick: &Tick<'_>, users: &mut [u32]) {
    const TALLIES: usize = 16;
    let users = Mutex::new(users);
    let add = |(flow, count): (u16, u32)| {
        if flow != 0 {
            let mut users = users.lock().unwrap_or_else(PoisonError::into_inner);
            users.get_mut(usize::from(flow) - 1).into_iter().for_each(|it| *it += count);
        }
    };
    for_each_part(tick.jobs(), tick.chunks::<&Way>(), |chunk| {
        let mut tallies = [(0, 0); TALLIES];
        chunk.for_each(|_, &Way { flow, .. }| {
            let tally = &mut tallies[usize::from(flow) % TALLIES];
            if tally.0 != flow {
                add(std::mem::replace(tally, (flow, 0)));
            }
            tally.1 += 1;
        });
        tallies.into_iter().for_each(add);
    });
}

/// Whether a way was found for a unit of the class, owner and size that this one has.
fn is_for(way: &Way, view: &View<'_>, unit: Entity, navigation: &Navigation) -> bool {
    let size = |mover: &Mover| size_for(mover.disc(&Transform::default()).radius);
    way.walker() == navigation.walker(view, unit)
        && view.get(unit).is_none_or(|it| size(it) == way.size)
}

/// The cells round a unit, if an obstacle that its team does not know of is among them.
fn bump(way: &Way, view: &View<'_>, unit: Entity, navigation: &Navigation) -> Option<Patch> {
    let (real, known) = (navigation.ground(way.walker())?, navigation.known(way.walker()));
    if way.player == Player::NOBODY.0 || known.is_some_and(|known| std::ptr::eq(real, known)) {
        return None;
    }
    let disc = view.get::<Mover>(unit)?.disc(view.get(unit)?);
    let patch = cells_under(disc.centre, disc.radius + fx!(0.125));
    real.blocks_more_than(known, patch).then_some(patch)
}

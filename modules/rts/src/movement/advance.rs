//! Moves and turns every unit: the crowd's step, between copying units in and out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::for_each_part;
use samestep_core::{Cache, Definition, Entity, LocalSetting, Tick, View};

use super::detour::Detour;
use super::journey::Parked;
use super::rest::{self, Cast, Part, Rest, Units};
use super::survey::{Survey, chance};
use super::tags::Tags;
use super::wheels::Drive;
use super::{Braced, Diverted, Firm, Mover, SIMD, facing, pace};
use crate::crowd::{Agent, Conditions, Crowd, Role};
use crate::ground::{Disc, Ground};
use crate::navigation::{Navigation, Walker};
use crate::prefetch::look_ahead;

/// Working memory.
#[derive(Default)]
pub(super) struct Workspace {
    crowd: Crowd,
    cast: Cast,
    /// These three have a row for each unit that has a part, in order.
    agents: Vec<Agent>,
    roles: Vec<Role>,
    /// Stale while all are on one ground.
    walkers: Vec<Walker>,
    /// Likewise, each one's place among all the units. Stale while all have a part.
    numbers: Vec<u32>,
    /// Empty between uses.
    units: Vec<Entity>,
    tags: Vec<Tags>,
    drives: Vec<Drive>,
}

impl Cache for Workspace {
    const ID: &'static str = "rts.movement.workspace";
    const SURVIVES_RESTORE: bool = true;

    fn new(definition: &Definition) -> Self {
        let mut workspace = Self::default();
        workspace.crowd.allow_simd(definition.local_setting(LocalSetting::new(SIMD)));
        workspace
    }
}

pub(super) fn run(tick: &mut Tick<'_>) {
    let (navigation, mut workspace) = (Navigation::current(tick), tick.cache_mut::<Workspace>());
    let (navigation, workspace) = (&*navigation, &mut *workspace);
    tick.reserve::<Braced>();
    tick.reserve::<Diverted>();
    tick.reserve::<Firm>();
    tick.reserve::<Detour>();
    tick.reserve::<Parked>();
    rest::enrol(tick, &mut workspace.units);
    let (has_wheels, common) = (Tags::collect(&mut workspace.tags, tick), navigation.common());
    let view: &View<'_> = tick;
    workspace.cast.choose(tick, &workspace.tags, |unit, at, mover, tags| {
        let ground = common.unwrap_or_else(|| navigation.ground(navigation.walker(view, unit)));
        (!is_stuck(mover.disc(at), mover, ground)).then(|| agent_of(at, mover, tags, ground))
    });
    if !workspace.gather(tick, navigation) {
        workspace.free_from_walls(tick, navigation);
    }
    if has_wheels {
        workspace.drive(tick, navigation);
    }
    let Workspace { crowd, cast, agents, roles, walkers, numbers, .. } = workspace;
    let excerpt = (!cast.is_whole).then_some((&cast.bounds, &numbers[..]));
    let conditions =
        Conditions { roles, excerpt, chance: chance(tick), tick_rate: tick.tick_rate() };
    crowd.step_within(agents, conditions, tick.jobs(), |index, agent, by| {
        let ground = common.unwrap_or_else(|| navigation.ground(walkers[index]));
        ground.map_or(by, |ground| ground.slide(agent.position, agent.radius, by))
    });
    workspace.scatter(tick);
    for drive in workspace.drives.drain(..) {
        drive.finish(tick);
        // Its wheels may be turning, though it has not moved.
        tick.get_mut(drive.unit).into_iter().for_each(|rest| *rest = Rest::default());
    }
}

/// Cuts a list into a share for each chunk.
fn shares<'a, T: Send>(
    mut rows: &'a mut [T],
    counts: &[usize],
) -> impl ExactSizeIterator<Item = &'a mut [T]> + Send {
    counts.iter().map(move |&count| rows.split_off_mut(..count).unwrap_or_default())
}

/// The units that have a part, as `agents` has them.
fn members<'a>(cast: &'a Cast, view: &'a View<'_>) -> impl Iterator<Item = (Entity, Units<'a>)> {
    view.iter::<Units>().filter(|(unit, _)| cast.part(*unit) != Part::Absent)
}

impl Workspace {
    /// Returns whether every unit that can move is clear of walls.
    fn gather(&mut self, tick: &Tick<'_>, navigation: &Navigation) -> bool {
        let (common, teams) = (navigation.common(), tick.cache::<Survey>().teams);
        let (Self { agents, roles, walkers, numbers, tags, cast, .. }, view): (_, &View<'_>) =
            (self, tick);
        let (cast, counts, tags) = (&*cast, &cast.counts[..], &tags[..]);
        agents.resize(counts.iter().sum(), Agent::default());
        roles.resize(agents.len(), Role::default());
        walkers.resize(agents.len(), Walker::default());
        numbers.resize(agents.len(), 0);
        let all_fit = AtomicBool::new(true);
        let rows = shares(agents, counts).zip(shares(roles, counts));
        let rows = rows.zip(shares(walkers, counts).zip(shares(numbers, counts)));
        let mut total = 0;
        let chunks = tick.chunks::<Units>().map(move |chunk| {
            let first = total;
            total += chunk.count() as u32;
            (chunk, first)
        });
        for_each_part(tick.jobs(), chunks.zip(rows), |((chunk, mut number), rows)| {
            let ((agents, roles), (walkers, numbers)) = rows;
            if agents.is_empty() {
                return;
            }
            let mut row = 0;
            chunk.for_each(|unit, (at, mover, _)| {
                number += 1;
                match cast.part(unit) {
                    _ if cast.is_whole => {}
                    Part::Absent => return,
                    _ => numbers[row] = number - 1,
                }
                look_ahead(at);
                look_ahead(mover);
                look_ahead(&agents[row]);
                let tags = Tags::of(tags, unit);
                let ground = common.unwrap_or_else(|| {
                    walkers[row] = navigation.walker(view, unit);
                    navigation.ground(walkers[row])
                });
                if is_stuck(mover.disc(at), mover, ground) {
                    all_fit.store(false, Relaxed);
                }
                agents[row] = agent_of(at, mover, tags, ground);
                roles[row] = Role { team: teams.of(view, unit), ..tags.role };
                row += 1;
            });
        });
        all_fit.into_inner()
    }

    fn drive(&mut self, tick: &Tick<'_>, navigation: &Navigation) {
        for ((unit, _), agent) in members(&self.cast, tick).zip(&mut self.agents) {
            if Tags::of(&self.tags, unit).has_wheels {
                let ground = navigation.known(navigation.walker(tick, unit));
                self.drives.extend(Drive::new(tick, unit, agent, ground));
            }
        }
    }

    /// A building has gone up on a unit, or the game has put it in a wall.
    fn free_from_walls(&mut self, tick: &Tick<'_>, navigation: &Navigation) {
        for ((unit, (at, mover, _)), agent) in members(&self.cast, tick).zip(&mut self.agents) {
            if let Some(ground) = navigation.ground(navigation.walker(tick, unit))
                && is_stuck(mover.disc(at), mover, Some(ground))
                && let Some(free) = ground.step_out(agent.position, agent.radius)
            {
                agent.position = free;
                self.units.push(unit);
            }
        }
    }

    fn scatter(&mut self, tick: &mut Tick<'_>) {
        let (jobs, dt, cast, tags) = (tick.jobs(), tick.dt(), &self.cast, &self.tags[..]);
        let chunks = tick.chunks_mut::<(&mut Transform, &mut Mover, &mut Rest)>();
        let parts = chunks.zip(shares(&mut self.agents, &cast.counts));
        for_each_part(jobs, parts, |(chunk, agents)| {
            if agents.is_empty() {
                return;
            }
            let mut agents = agents.iter();
            chunk.for_each(|unit, (at, mover, rest)| {
                let part = cast.part(unit);
                let agent = if part == Part::Absent { None } else { agents.next() };
                let Some(agent) = agent.filter(|_| part == Part::Mobile) else { return };
                look_ahead(at);
                look_ahead(mover);
                look_ahead(agent);
                let has_stayed =
                    mover.velocity == Vector2::ZERO && at.position.xy() == agent.position;
                at.position = agent.position.with_z(at.position.z);
                mover.velocity = agent.velocity;
                *rest = Rest::default();
                if has_stayed {
                    *rest = Rest::of(at, mover, Tags::of(tags, unit));
                }
                facing::follow(at, mover, dt);
            });
        });
        self.units.drain(..).for_each(|unit| tick.teleport(unit));
    }
}

#[inline(always)]
fn agent_of(at: &Transform, mover: &Mover, tags: Tags, ground: Option<&Ground>) -> Agent {
    let agent = mover.agent(at);
    let speed = pace(agent.top_speed, ground, agent.position);
    Agent { top_speed: if tags.is_braced { Fixed::ZERO } else { speed }, ..agent }
}

#[inline]
fn is_stuck(Disc { centre, radius }: Disc, mover: &Mover, ground: Option<&Ground>) -> bool {
    mover.speed > Fixed::ZERO && ground.is_some_and(|ground| !ground.fits(centre, radius))
}

//! Moves and turns every unit: the crowd's step, between copying units in and out.

use std::sync::{Mutex, PoisonError};

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::{for_each_part, usual_share};
use samestep_core::{Cache, Definition, Entity, LocalSetting, Tick, View};

use super::detour::Detour;
use super::journey::{Journey, Parked};
use super::rest::{self, Cast, Part, Rest, Units};
use super::survey::{Survey, chance};
use super::tags::Tags;
use super::wheels::Drive;
use super::{Braced, Diverted, Firm, Mover, SIMD, facing, pace};
use crate::buffers::reuse;
use crate::crowd::{Agent, Bounds, Conditions, Crowd, Role, StepRate, dispatch_scalar};
use crate::ground::{Disc, Ground};
use crate::navigation::{Navigation, Walker};
use crate::prefetch::look_ahead;

/// Working memory.
#[derive(Default)]
pub(super) struct Workspace {
    crowd: Crowd,
    cast: Cast,
    /// For each unit that has a part, in order. Stale while all are on one ground.
    walkers: Vec<Walker>,
    /// Likewise, each one's place among all the units. Stale while all have a part.
    rows: Vec<u32>,
    /// Empty between uses.
    units: Vec<Entity>,
    tags: Vec<Tags>,
    /// By ascending unit.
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
    reuse(&mut workspace.units, usual_share(tick));
    rest::enrol(tick, &mut workspace.units);
    let (has_wheels, common) = (Tags::collect(&mut workspace.tags, tick), navigation.common());
    let (view, rate): (&View<'_>, _) = (tick, StepRate::new(tick.tick_rate()));
    workspace.cast.choose(tick, &workspace.tags, navigation.version, |unit, at, mover, tags| {
        let ground = common.unwrap_or_else(|| navigation.ground(navigation.walker(view, unit)));
        (!is_stuck(mover.disc(at), mover, ground))
            .then(|| rate.pack(&agent_of(at, mover, tags, ground), tags.role))
    });
    if has_wheels {
        workspace.drive(tick, navigation);
    }
    for number in 0..rate.steps_per_tick {
        let step = CrowdStep { navigation, common, rate, number };
        let bounds = workspace.gather(tick, step);
        let rows = (!workspace.cast.is_whole).then_some(&workspace.rows[..]);
        let conditions = Conditions { bounds: &bounds, rows, chance: chance(tick), rate };
        workspace.crowd.solve(conditions, tick.jobs());
        workspace.scatter(tick, step);
        workspace.free_from_walls(tick, navigation);
    }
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

/// One of the crowd's steps. A slow tick has several.
#[derive(Clone, Copy)]
struct CrowdStep<'a> {
    navigation: &'a Navigation,
    /// The ground that all units collide with, if they have one.
    common: Option<Option<&'a Ground>>,
    rate: StepRate,
    number: u32,
}

impl CrowdStep<'_> {
    /// Has an agent do only what its wheels can.
    #[cold]
    fn restrain(&self, agent: &mut Agent, unit: Entity, drives: &[Drive]) {
        if let Ok(found) = drives.binary_search_by_key(&unit.index(), |drive| drive.unit.index()) {
            agent.wanted_velocity = drives[found].velocity();
            if self.number == 0 {
                agent.velocity = agent.wanted_velocity;
            }
        }
    }
}

impl Workspace {
    fn drive(&mut self, tick: &Tick<'_>, navigation: &Navigation) {
        for (unit, (at, mover, _)) in tick.iter::<Units>() {
            let tags = Tags::of(&self.tags, unit);
            if tags.has_wheels && self.cast.part(unit) != Part::Absent {
                let walker = navigation.walker(tick, unit);
                let agent = agent_of(at, mover, tags, navigation.ground(walker));
                self.drives.extend(Drive::new(tick, unit, &agent, navigation.known(walker)));
            }
        }
    }

    /// Gives the crowd the units that have a part. Returns the bounds of all units.
    fn gather(&mut self, tick: &Tick<'_>, step: CrowdStep<'_>) -> Bounds {
        let (Self { crowd, walkers, rows, tags, cast, drives, .. }, view): (_, &View<'_>) =
            (self, tick);
        let (cast, counts, tags, drives) = (&*cast, &cast.counts[..], &tags[..], &drives[..]);
        let (teams, simd) = (tick.cache::<Survey>().teams, crowd.allows_simd());
        let agents = crowd.agents_mut(counts.iter().sum());
        walkers.resize(agents.len(), Walker::default());
        rows.resize(agents.len(), 0);
        let all_bounds =
            Mutex::new(if cast.is_whole { Bounds::default() } else { cast.bounds.uncounted() });
        let lists = shares(agents, counts).zip(shares(walkers, counts).zip(shares(rows, counts)));
        let mut total = 0;
        let chunks = tick.chunks::<Units>().zip(tick.chunks::<&Journey>()).map(move |chunks| {
            let first = total;
            total += chunks.0.count() as u32;
            (chunks, first)
        });
        for_each_part(tick.jobs(), chunks.zip(lists), |(((chunk, travellers), first), lists)| {
            let (agents, (walkers, rows)) = lists;
            if agents.is_empty() {
                return;
            }
            let (mut row, mut next, travellers) = (0, first, travellers.members());
            let mut bounds = Bounds::default();
            dispatch_scalar(
                simd,
                #[inline(always)]
                || {
                    chunk.for_each(
                        #[inline(always)]
                        |unit, (at, mover, _)| {
                            next += 1;
                            match cast.part(unit) {
                                _ if cast.is_whole => {}
                                Part::Absent => return,
                                _ => rows[row] = next - 1,
                            }
                            look_ahead(at);
                            look_ahead(mover);
                            look_ahead(&agents[row]);
                            let tags = Tags::of(tags, unit);
                            let ground = step.common.unwrap_or_else(|| {
                                walkers[row] = step.navigation.walker(view, unit);
                                step.navigation.ground(walkers[row])
                            });
                            let mut agent = agent_of(at, mover, tags, ground);
                            if tags.has_wheels {
                                step.restrain(&mut agent, unit, drives);
                            }
                            let (team, is_unguided) = (teams.of(view, unit), !travellers(unit));
                            agents[row] =
                                step.rate.pack(&agent, Role { team, is_unguided, ..tags.role });
                            row += 1;
                        },
                    );
                    bounds.add_all(agents);
                },
            );
            all_bounds.lock().unwrap_or_else(PoisonError::into_inner).include(&bounds);
        });
        all_bounds.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Moves and turns the mobile units, and lists those that are in a wall.
    fn scatter(&mut self, tick: &mut Tick<'_>, step: CrowdStep<'_>) {
        let Self { crowd, cast, walkers, units, tags, drives, .. } = self;
        let (jobs, dt, stuck) = (tick.jobs(), tick.dt(), Mutex::new(units));
        let (tags, drives, walkers, crowd, cast) =
            (&tags[..], &drives[..], &walkers[..], &*crowd, &*cast);
        let is_last = step.number + 1 == step.rate.steps_per_tick;
        let mut total = 0;
        let rows = cast.counts.iter().map(move |count| {
            total += count;
            total - count..total
        });
        let chunks = tick.chunks_mut::<(&mut Transform, &mut Mover, &mut Rest)>();
        for_each_part(jobs, chunks.zip(rows), |(chunk, mut rows)| {
            if rows.is_empty() {
                return;
            }
            dispatch_scalar(
                crowd.allows_simd(),
                #[inline(always)]
                || {
                    chunk.for_each_row(
                        #[inline(always)]
                        |unit, components| {
                            let part = cast.part(unit);
                            let row = if part == Part::Absent { None } else { rows.next() };
                            let Some(row) = row.filter(|_| part == Part::Mobile) else { return };
                            let ((at, mover, rest), tags) = (&*components, Tags::of(tags, unit));
                            look_ahead(&**at);
                            look_ahead(&**mover);
                            let ground =
                                step.common.unwrap_or_else(|| step.navigation.ground(walkers[row]));
                            let (mut agent, mut movement) =
                                (agent_of(at, mover, tags, ground), crowd.movement(row));
                            if tags.has_wheels {
                                step.restrain(&mut agent, unit, drives);
                            }
                            if let Some(ground) = ground
                                .filter(|it| it.may_hinder(agent.position, agent.radius, movement))
                            {
                                if is_stuck(mover.disc(at), mover, Some(ground)) {
                                    stuck.lock().unwrap_or_else(PoisonError::into_inner).push(unit);
                                }
                                movement = ground.slide(agent.position, agent.radius, movement);
                            }
                            step.rate.advance(&mut agent, movement);
                            let has_stayed = mover.velocity == Vector2::ZERO
                                && at.position.xy() == agent.position
                                && agent.velocity == Vector2::ZERO;
                            let new_rest = if has_stayed {
                                Rest::of(at, mover, tags)
                            } else {
                                Rest::default()
                            };
                            if new_rest != Rest::default() && new_rest == **rest {
                                return;
                            }
                            let (at, mover, rest) = components.open();
                            at.position = agent.position.with_z(at.position.z);
                            (mover.velocity, *rest) = (agent.velocity, new_rest);
                            if is_last {
                                facing::follow(at, mover, dt);
                            }
                        },
                    )
                },
            );
        });
    }

    /// A building has gone up on a unit, or the game has put it in a wall.
    fn free_from_walls(&mut self, tick: &mut Tick<'_>, navigation: &Navigation) {
        self.units.sort_unstable();
        for unit in self.units.drain(..) {
            let ground = navigation.ground(navigation.walker(tick, unit));
            if let Some((&mover, ground)) = tick.get::<Mover>(unit).zip(ground)
                && let Some(at) = tick.get_mut::<Transform>(unit)
                && let disc = mover.disc(at)
                && is_stuck(disc, &mover, Some(ground))
                && let Some(free) = ground.step_out(disc.centre, disc.radius)
            {
                at.position = free.with_z(at.position.z);
                tick.teleport(unit);
            }
        }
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

//! Moves and turns every unit: the crowd's step, between copying units in and out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use samestep_core::math::{Fixed, Transform};
use samestep_core::parallel::for_each_part;
use samestep_core::{Cache, Chunk, Definition, Entity, LocalSetting, Query, Tick};

use super::{Braced, Diverted, Mover, SIMD, facing};
use crate::crowd::{Agent, Crowd};
use crate::ground::Ground;
use crate::navigation::{Navigation, Walker};
use crate::prefetch::look_ahead;

type Units<'a> = (&'a Transform, &'a Mover);

/// Working memory.
pub(super) struct Workspace {
    crowd: Crowd,
    /// One for each unit, in order.
    agents: Vec<Agent>,
    /// Likewise, unless all are on one ground.
    walkers: Vec<Walker>,
    displaced: Vec<Entity>,
    braced: Vec<Entity>,
}

impl Cache for Workspace {
    const ID: &'static str = "rts.movement.workspace";
    const SURVIVES_RESTORE: bool = true;

    fn new(definition: &Definition) -> Self {
        let mut crowd = Crowd::new();
        crowd.allow_simd(definition.local_setting(LocalSetting::new(SIMD)));
        Self {
            crowd,
            agents: Vec::new(),
            walkers: Vec::new(),
            displaced: Vec::new(),
            braced: Vec::new(),
        }
    }
}

pub(super) fn run(tick: &mut Tick<'_>) {
    let (navigation, mut workspace) = (Navigation::current(tick), tick.cache_mut::<Workspace>());
    tick.reserve::<Braced>();
    tick.reserve::<Diverted>();
    workspace.walkers.clear();
    if navigation.common().is_none() {
        let walkers = tick.iter::<Units>().map(|(unit, _)| navigation.walker(tick, unit));
        workspace.walkers.extend(walkers);
    }
    if !workspace.gather(tick, &navigation) {
        workspace.free_from_walls(tick, &navigation);
    }
    let Workspace { crowd, agents, walkers, .. } = &mut *workspace;
    let common = navigation.common();
    crowd.step_within(agents, [tick.tick(), tick.tick_rate()], tick.jobs(), |index, agent, by| {
        let ground = common.unwrap_or_else(|| navigation.ground(walkers[index]));
        ground.map_or(by, |ground| ground.slide(agent.position, agent.radius, by))
    });
    workspace.scatter(tick);
}

/// Pairs each chunk with its entities' agents.
fn with_agents<'a, 'c, Q: Query>(
    chunks: impl ExactSizeIterator<Item = Chunk<'c, Q>> + Send,
    mut agents: &'a mut [Agent],
) -> impl ExactSizeIterator<Item = (Chunk<'c, Q>, &'a mut [Agent])> + Send {
    chunks.map(move |chunk| {
        let own = agents.split_off_mut(..chunk.count()).unwrap_or_default();
        (chunk, own)
    })
}

impl Workspace {
    /// Returns whether every unit that can move is clear of walls.
    fn gather(&mut self, tick: &mut Tick<'_>, navigation: &Navigation) -> bool {
        let common = navigation.common();
        let Self { agents, braced, .. } = self;
        agents.resize(tick.chunks::<Units>().map(|chunk| chunk.count()).sum(), Agent::default());
        braced.clear();
        braced.reserve(agents.len());
        tick.for_each::<(&Transform, &Mover, &Braced)>(|unit, _| braced.push(unit));
        let all_fit = AtomicBool::new(true);
        for_each_part(
            tick.jobs(),
            with_agents(tick.chunks::<Units>(), agents),
            |(chunk, agents)| {
                let first =
                    braced.partition_point(|unit| (unit.index() as usize) < chunk.indices().start);
                let (mut agents, mut braced) =
                    (agents.iter_mut(), braced[first..].iter().peekable());
                chunk.for_each(|unit, (at, mover)| {
                    look_ahead(at);
                    look_ahead(mover);
                    let Some(agent) = agents.next() else { return };
                    look_ahead(agent);
                    *agent = mover.agent(at);
                    let ground =
                        common.unwrap_or_else(|| navigation.ground(navigation.walker(tick, unit)));
                    if ground.is_some_and(|ground| is_stuck(agent, mover, ground)) {
                        all_fit.store(false, Relaxed);
                    }
                    if braced.next_if_eq(&&unit).is_some() {
                        agent.top_speed = Fixed::ZERO;
                    }
                });
            },
        );
        all_fit.into_inner()
    }

    /// A building has gone up on a unit, or the game has put it in a wall.
    fn free_from_walls(&mut self, tick: &Tick<'_>, navigation: &Navigation) {
        for ((unit, (_, mover)), agent) in tick.iter::<Units>().zip(&mut self.agents) {
            if let Some(ground) = navigation.ground(navigation.walker(tick, unit))
                && is_stuck(agent, mover, ground)
                && let Some(free) = ground.step_out(agent.position, agent.radius)
            {
                agent.position = free;
                self.displaced.push(unit);
            }
        }
    }

    fn scatter(&mut self, tick: &mut Tick<'_>) {
        let (jobs, dt) = (tick.jobs(), tick.dt());
        let chunks = tick.chunks_mut::<(&mut Transform, &mut Mover)>();
        for_each_part(jobs, with_agents(chunks, &mut self.agents), |(chunk, agents)| {
            let mut agents = agents.iter();
            chunk.for_each(|_, (at, mover)| {
                look_ahead(at);
                look_ahead(mover);
                let Some(agent) = agents.next() else { return };
                look_ahead(agent);
                at.position = agent.position.with_z(at.position.z);
                mover.velocity = agent.velocity;
                facing::follow(at, mover, dt);
            });
        });
        self.displaced.drain(..).for_each(|unit| tick.teleport(unit));
    }
}

#[inline]
fn is_stuck(agent: &Agent, mover: &Mover, ground: &Ground) -> bool {
    mover.speed > Fixed::ZERO && !ground.fits(agent.position, agent.radius)
}

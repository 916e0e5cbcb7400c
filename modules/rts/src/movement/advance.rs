//! Moves and turns every unit: the crowd's step, between copying units in and out.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use samestep_core::math::{Fixed, Transform};
use samestep_core::parallel::for_each_part;
use samestep_core::{Cache, Chunk, Definition, Entity, LocalSetting, Query, Tick, View};

use super::detour::Detour;
use super::journey::Parked;
use super::survey::{Survey, chance, layer_of};
use super::wheels::{Drive, has_wheels};
use super::{Braced, Diverted, Firm, Mover, SIMD, facing, pace};
use crate::buildings::Obstacle;
use crate::crowd::{Agent, Conditions, Crowd, Layer, Role};
use crate::ground::Ground;
use crate::navigation::{Navigation, Walker};
use crate::prefetch::look_ahead;
use crate::units::{Mobility, class_of};

type Units<'a> = (&'a Transform, &'a Mover);

/// Working memory.
pub(super) struct Workspace {
    crowd: Crowd,
    /// One for each unit, in order.
    agents: Vec<Agent>,
    roles: Vec<Role>,
    /// Likewise, unless all are on one ground.
    walkers: Vec<Walker>,
    displaced: Vec<Entity>,
    /// By entity index, up to the last that is not plain.
    tags: Vec<Tags>,
    drives: Vec<Drive>,
}

/// What few entities have, collected so that no unit has to be asked for it.
#[derive(Clone, Copy, Default)]
struct Tags {
    role: Role,
    is_braced: bool,
    has_wheels: bool,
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
            roles: Vec::new(),
            tags: Vec::new(),
            drives: Vec::new(),
        }
    }
}

pub(super) fn run(tick: &mut Tick<'_>) {
    let (navigation, mut workspace) = (Navigation::current(tick), tick.cache_mut::<Workspace>());
    tick.reserve::<Braced>();
    tick.reserve::<Diverted>();
    tick.reserve::<Firm>();
    tick.reserve::<Detour>();
    tick.reserve::<Parked>();
    let has_wheels = workspace.collect_tags(tick);
    workspace.walkers.clear();
    if navigation.common().is_none() {
        let walkers = tick.iter::<Units>().map(|(unit, _)| navigation.walker(tick, unit));
        workspace.walkers.extend(walkers);
    }
    if !workspace.gather(tick, &navigation) {
        workspace.free_from_walls(tick, &navigation);
    }
    if has_wheels {
        workspace.drive(tick);
    }
    let Workspace { crowd, agents, roles, walkers, .. } = &mut *workspace;
    let common = navigation.common();
    let conditions = Conditions { roles, chance: chance(tick), tick_rate: tick.tick_rate() };
    crowd.step_within(agents, conditions, tick.jobs(), |index, agent, by| {
        let ground = common.unwrap_or_else(|| navigation.ground(walkers[index]));
        ground.map_or(by, |ground| ground.slide(agent.position, agent.radius, by))
    });
    workspace.scatter(tick);
    workspace.drives.drain(..).for_each(|drive| drive.finish(tick));
}

/// Pairs each chunk with its entities' agents, or the like.
fn with_agents<'a, 'c, Q: Query, T: Send>(
    chunks: impl ExactSizeIterator<Item = Chunk<'c, Q>> + Send,
    mut agents: &'a mut [T],
) -> impl ExactSizeIterator<Item = (Chunk<'c, Q>, &'a mut [T])> + Send {
    chunks.map(move |chunk| {
        let own = agents.split_off_mut(..chunk.count()).unwrap_or_default();
        (chunk, own)
    })
}

impl Workspace {
    /// Returns whether any unit has wheels.
    fn collect_tags(&mut self, tick: &Tick<'_>) -> bool {
        fn of(tags: &mut Vec<Tags>, entity: Entity) -> &mut Tags {
            let index = entity.index() as usize;
            if tags.len() <= index {
                tags.resize(index + 1, Tags::default());
            }
            &mut tags[index]
        }
        let (tags, mut any_wheels) = (&mut self.tags, false);
        tags.fill(Tags::default());
        tags.reserve(tick.entity_count().saturating_sub(tags.len()));
        tick.iter::<&Braced>().for_each(|(unit, _)| of(tags, unit).is_braced = true);
        tick.iter::<&Firm>().for_each(|(unit, _)| of(tags, unit).role.is_firm = true);
        tick.iter::<&Diverted>().for_each(|(unit, _)| of(tags, unit).role.is_fighting = true);
        for (unit, _) in tick.iter::<&Mobility>() {
            let (class, tags) = (class_of(tick, unit), of(tags, unit));
            (tags.role.layer, tags.has_wheels) = (layer_of(class), class.is_some_and(has_wheels));
            any_wheels |= tags.has_wheels;
        }
        // A building is a wall to others, and not also a disc.
        tick.iter::<&Obstacle>().for_each(|(unit, _)| of(tags, unit).role.layer = Layer::Apart);
        any_wheels
    }

    /// Returns whether every unit that can move is clear of walls.
    fn gather(&mut self, tick: &Tick<'_>, navigation: &Navigation) -> bool {
        let (common, teams) = (navigation.common(), tick.cache::<Survey>().teams);
        let (Self { agents, roles, tags, .. }, view): (_, &View<'_>) = (self, tick);
        agents.resize(tick.chunks::<Units>().map(|chunk| chunk.count()).sum(), Agent::default());
        roles.resize(agents.len(), Role::default());
        let all_fit = AtomicBool::new(true);
        let roles = with_agents(tick.chunks::<Units>(), roles).map(|(_, roles)| roles);
        let parts = with_agents(tick.chunks::<Units>(), agents).zip(roles);
        for_each_part(tick.jobs(), parts, |((chunk, agents), roles)| {
            let mut members = agents.iter_mut().zip(roles);
            chunk.for_each(|unit, (at, mover)| {
                look_ahead(at);
                look_ahead(mover);
                let Some((agent, role)) = members.next() else { return };
                look_ahead(agent);
                *agent = mover.agent(at);
                let ground =
                    common.unwrap_or_else(|| navigation.ground(navigation.walker(view, unit)));
                if ground.is_some_and(|ground| is_stuck(agent, mover, ground)) {
                    all_fit.store(false, Relaxed);
                }
                let tags = tags.get(unit.index() as usize).copied().unwrap_or_default();
                *role = Role { team: teams.of(view, unit), ..tags.role };
                let speed = pace(agent.top_speed, ground, agent.position);
                agent.top_speed = if tags.is_braced { Fixed::ZERO } else { speed };
            });
        });
        all_fit.into_inner()
    }

    fn drive(&mut self, tick: &Tick<'_>) {
        for ((unit, _), agent) in tick.iter::<Units>().zip(&mut self.agents) {
            if self.tags.get(unit.index() as usize).is_some_and(|tags| tags.has_wheels) {
                self.drives.extend(Drive::new(tick, unit, agent));
            }
        }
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

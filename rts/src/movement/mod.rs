//! Gets units to their places, round walls and each other.
//!
//! Four systems run in a row: `plan` does the tick's share of path work, `steer` picks each
//! travelling unit's wanted velocity, `crowd` moves all units, and `face` turns them.

mod facing;
mod formation;
mod journey;
mod plan;
mod routes;
mod traffic;
mod travel;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Batch, Builder, Cache, Definition, Entity, LocalSetting, System, Tick, fx, record,
};

pub(crate) use self::facing::turn;
pub(crate) use self::formation::Place;
use self::journey::{Journey, Surroundings};
use self::plan::Planner;
pub(crate) use self::plan::SYSTEM as PLAN_SYSTEM;
pub use self::travel::destination;
pub(crate) use self::travel::{arrange, halt, set_out};
use crate::ground::{Disc, size_for};
use crate::limits::{MAX_RADIUS, MAX_SPEED, MIN_RADIUS, within_world};
use crate::map::Navigation;
use crate::{Agent, Crowd};

pub(crate) const MODULE: &str = "rts.movement";
const REVISION: u32 = 1;
const SIMD: &str = "rts.simd";
pub(crate) const STEER_SYSTEM: &str = "rts.movement.steer";
pub(crate) const CROWD_SYSTEM: &str = "rts.movement.crowd";
pub(crate) const LAST_SYSTEM: &str = "rts.movement.face";

record! {
    /// Makes an entity with a transform part of the crowd. Systems may change any field.
    pub struct Mover = "rts.mover" {
        /// How it moved in the last tick, in metres a second.
        pub velocity: Vector2,
        /// How it would move if it were alone. A move order sets it on every tick; a game can
        /// steer a unit that has no order by setting it.
        pub wanted_velocity: Vector2,
        /// In metres. Taken as 0.1 if less and 16 if more.
        pub radius: Fixed = fx!(0.5),
        /// Never exceeded. In metres a second, and taken as 250 if more.
        pub speed: Fixed,
        /// In radians a second. With 0 its rotation is left to the game.
        pub turn_rate: Fixed = fx!(10),
    }

    /// Keeps a unit where it is: it neither walks nor is pushed. Orders add and remove it as a unit
    /// holds its position or shoots.
    pub struct Braced = "rts.braced" {}

    /// Suspends a unit's journey while something else steers it.
    pub(crate) struct Diverted = "rts.diverted" {}

    /// The event for a unit that has got as near to its place as it will.
    pub(crate) struct JourneyEnded = "rts.journey_ended" {
        pub(crate) goal: Vector2,
    }
}

impl Mover {
    #[inline]
    pub(crate) fn disc(&self, at: &Transform) -> Disc {
        let radius = self.radius.clamp(MIN_RADIUS, MAX_RADIUS);
        Disc { centre: within_world(at.position.xy()), radius }
    }

    #[inline]
    fn agent(&self, at: &Transform) -> Agent {
        let Disc { centre: position, radius } = self.disc(at);
        let Self { velocity, wanted_velocity, speed, .. } = *self;
        let top_speed = speed.clamp(Fixed::ZERO, MAX_SPEED);
        Agent { position, velocity, wanted_velocity, radius, top_speed }
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    game.local_setting(SIMD, true, .., "Whether crowds may use AVX2; results are the same");
    game.component::<Mover>();
    game.present::<Mover>(Audience::Allies);
    game.component::<Journey>();
    game.cache::<Workspace>();
    game.component::<Braced>();
    game.component::<Diverted>();
    game.event::<JourneyEnded>(None);
    plan::install(game);
    let after = |id: &str, earlier: &str| System::new(id).after(earlier);
    game.batch_system::<Travellers>(after(STEER_SYSTEM, PLAN_SYSTEM).without::<Diverted>(), steer);
    game.system(after(CROWD_SYSTEM, STEER_SYSTEM), move_crowd);
    game.parallel_system::<(&mut Transform, &Mover)>(
        after(LAST_SYSTEM, CROWD_SYSTEM),
        |step, (at, mover)| {
            if mover.wanted_velocity != Vector2::ZERO && mover.turn_rate > Fixed::ZERO {
                let way = facing::way(mover.velocity, mover.wanted_velocity);
                at.rotation = facing::turn_toward(at.rotation, way, mover.turn_rate * step.dt());
            }
        },
    );
}

type Travellers<'a> = (&'a Transform, &'a mut Mover, &'a mut Journey);

fn steer(batch: &mut Batch<'_, '_>) {
    let (navigation, planner) = (batch.cache::<Navigation>(), batch.cache::<Planner>());
    let mut around = Surroundings {
        ground: navigation.ground.as_ref(),
        fields: &planner.fields,
        traffic: &planner.traffic,
        index: 0,
        tick: batch.tick(),
        tick_rate: batch.tick_rate(),
    };

    batch.for_each::<Travellers>(|step, (at, mover, journey)| {
        let (entity, mut agent) = (step.entity(), mover.agent(at));
        around.index = entity.index();
        if journey.steer(&mut agent, &around) {
            step.remove::<Journey>(entity);
            step.emit(entity, JourneyEnded { goal: journey.goal });
        }
        (mover.velocity, mover.wanted_velocity) = (agent.velocity, agent.wanted_velocity);
    });
}

/// Working memory of the crowd system.
struct Workspace {
    crowd: Crowd,
    agents: Vec<Agent>,
    displaced: Vec<Entity>,
    braced: Vec<Entity>,
}

impl Cache for Workspace {
    const ID: &'static str = "rts.movement.workspace";
    const SURVIVES_RESTORE: bool = true;

    fn new(definition: &Definition) -> Self {
        let mut crowd = Crowd::new();
        crowd.allow_simd(definition.local_setting(LocalSetting::new(SIMD)));
        Self { crowd, agents: Vec::new(), displaced: Vec::new(), braced: Vec::new() }
    }
}

fn move_crowd(tick: &mut Tick<'_>) {
    let (mut navigation, mut workspace) =
        (Navigation::current(tick), tick.cache_mut::<Workspace>());
    let Workspace { crowd, agents, displaced, braced } = &mut *workspace;
    agents.clear();
    braced.clear();
    tick.for_each::<(&Transform, &Mover, &Braced)>(|entity, _| braced.push(entity));
    let mut braced = braced.iter().peekable();
    tick.for_each::<(&Transform, &Mover)>(|entity, (at, mover)| {
        let mut agent = mover.agent(at);
        // A building has gone up on it, or the game has put it in a wall.
        if let Some(ground) = &mut navigation.ground
            && !ground.fits(agent.position, agent.radius)
            && agent.top_speed > Fixed::ZERO
        {
            ground.prepare(size_for(agent.radius));
            if let Some(free) = ground.nearest_fit(agent.position, agent.radius, None) {
                agent.position = free;
                displaced.push(entity);
            }
        }
        if braced.next_if_eq(&&entity).is_some() {
            agent.top_speed = Fixed::ZERO;
        }
        agents.push(agent);
    });
    let ground = navigation.ground.as_ref();
    crowd.step_within(agents, [tick.tick(), tick.tick_rate()], tick.jobs(), |agent, movement| {
        ground.map_or(movement, |ground| ground.slide(agent.position, agent.radius, movement))
    });
    let mut moved = agents.iter();
    tick.for_each::<(&mut Transform, &mut Mover)>(|_, (at, mover)| {
        if let Some(agent) = moved.next() {
            at.position = agent.position.with_z(at.position.z);
            mover.velocity = agent.velocity;
        }
    });
    displaced.drain(..).for_each(|entity| tick.teleport(entity));
}

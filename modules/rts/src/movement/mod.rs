//! Gets units to their places, round walls and each other.
//!
//! Three systems run in a row: `plan` does the tick's share of path work, `steer` picks each
//! travelling unit's wanted velocity, and `crowd` moves and turns all units.

mod advance;
mod dispatch;
mod facing;
mod flows;
mod formation;
mod goal;
mod journey;
mod plan;
mod ranking;
mod traffic;
mod trail;
mod travel;
mod way;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Batch, Builder, Entity, System, Tick, fx, record};

pub(crate) use self::facing::turn;
pub(crate) use self::formation::Place;
pub(crate) use self::goal::{give_up, is_cut_off, stay_stranded};
use self::journey::{Journey, Surroundings};
use self::plan::Planner;
pub(crate) use self::plan::SYSTEM as PLAN_SYSTEM;
pub(crate) use self::ranking::{Bearings, assign, mean, with_spares};
use self::traffic::Traffic;
use self::trail::Trail;
pub use self::travel::{Destination, destination, route};
pub(crate) use self::travel::{arrange, halt, is_mobile, set_out};
use self::way::{Paths, Way};
use crate::crowd::Agent;
use crate::ground::Disc;
use crate::limits::{MAX_RADIUS, MAX_SPEED, MIN_RADIUS, within_world};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;
use crate::units::{UnitStage, UnitType, on_new_unit};

pub(crate) const MODULE: &str = "rts.movement";
const REVISION: u32 = 2;
const SIMD: &str = "rts.simd";
const SURVEY_SYSTEM: &str = "rts.movement.survey";
pub(crate) const STEER_SYSTEM: &str = "rts.movement.steer";
pub(crate) const CROWD_SYSTEM: &str = "rts.movement.crowd";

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
    game.present::<Journey>(Audience::Private);
    game.cache::<advance::Workspace>();
    game.component::<Braced>();
    game.component::<Diverted>();
    game.present::<Diverted>(Audience::Private);
    game.event::<JourneyEnded>(None);
    game.cache::<Traffic>();
    plan::install(game);
    way::install(game);
    on_new_unit(game, MODULE, UnitStage::Equip, |tick, unit, row| {
        let &UnitType { radius, speed, turn_rate, .. } = row;
        tick.add(unit, Mover { radius, speed, turn_rate, ..Mover::default() });
    });
    let after = |id: &str, earlier: &str| System::new(id).after(earlier);
    game.system(after(SURVEY_SYSTEM, PLAN_SYSTEM), traffic::survey);
    game.batch_system::<Travellers>(
        after(STEER_SYSTEM, SURVEY_SYSTEM).without::<Diverted>().looks_up::<Trail>(),
        steer,
    );
    game.system(after(CROWD_SYSTEM, STEER_SYSTEM), advance::run);
}

/// Forgets that a unit has been held up, so that one that is slowed on purpose does not settle.
pub(crate) fn excuse(tick: &mut Tick<'_>, unit: Entity) {
    if let Some(journey) = tick.get_mut::<Journey>(unit) {
        journey.stalled = 0;
    }
}

type Travellers<'a> = (&'a Transform, &'a mut Mover, &'a mut Journey, &'a mut Way);

fn steer(batch: &mut Batch<'_, '_>) {
    let (navigation, planner) = (batch.cache::<Navigation>(), batch.cache::<Planner>());
    let traffic = batch.cache::<Traffic>();
    let mut around = Surroundings {
        paths: Paths::default(),
        traffic: &traffic,
        index: 0,
        tick: batch.tick(),
        tick_rate: batch.tick_rate(),
    };

    batch.for_each::<Travellers>(|step, (at, mover, journey, way)| {
        look_ahead(at);
        look_ahead(mover);
        look_ahead(journey);
        let (entity, mut agent) = (step.entity(), mover.agent(at));
        around.index = entity.index();
        around.paths = Paths::of(step, entity, way, &navigation, &planner.dispatcher.fields);
        if journey.steer(way, &mut agent, &around) {
            step.remove::<Journey>(entity);
            way.finish(step, journey, mover.disc(at), &navigation);
            step.emit(entity, JourneyEnded { goal: journey.goal });
        }
        (mover.velocity, mover.wanted_velocity) = (agent.velocity, agent.wanted_velocity);
    });
}

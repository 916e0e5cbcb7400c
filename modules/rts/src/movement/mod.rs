//! Gets units to their places, round walls and each other.
//!
//! Its systems run in a row: `plan` does the tick's share of path work, `survey` notes who moves
//! and who stands, `steer` picks each travelling unit's wanted velocity, `find_detours` searches
//! for those that are blocked, and `crowd` moves and turns all units but those at rest.

mod advance;
mod berth;
mod bypass;
mod chase;
mod detour;
mod dispatch;
mod districts;
mod facing;
mod flows;
mod formation;
mod gatherings;
mod goal;
mod journey;
mod lattice;
mod onlookers;
mod plan;
mod ranking;
mod rest;
mod standing;
mod survey;
mod tags;
mod traffic;
mod trail;
mod travel;
mod way;
mod wheels;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Batch, Builder, Entity, System, Tick, fx, record};

pub(crate) use self::berth::Berth;
pub(crate) use self::bypass::Purpose;
pub(crate) use self::chase::{Chase, Stride};
pub(crate) use self::detour::{Detour, FOLLOW_SYSTEM, Outlook, Spot};
pub(crate) use self::facing::turn;
pub(crate) use self::formation::Place;
pub(crate) use self::gatherings::Gatherings;
pub(crate) use self::goal::{give_up, is_cut_off, stay_stranded};
use self::journey::{Journey, Parked, Surroundings};
pub(crate) use self::onlookers::{Watched, hide_units_by};
use self::plan::Planner;
pub(crate) use self::plan::SYSTEM as PLAN_SYSTEM;
pub(crate) use self::ranking::{Bearings, assign, mean, with_spares};
pub(crate) use self::survey::Survey;
use self::trail::Trail;
pub use self::travel::*;
pub(crate) use self::travel::{arrange, goal_of, halt, is_mobile, park, set_out};
use self::way::{PathsFinder, Way};
pub(crate) use self::wheels::pivots;
use crate::crowd::{Agent, dispatch_scalar};
use crate::ground::{Disc, Ground};
use crate::limits::{MAX_RADIUS, MAX_SPEED, MIN_RADIUS, within_world};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;
use crate::units::{Mobility, UnitStage, UnitType, class_of, on_new_unit};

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
    /// holds its position.
    pub struct Braced = "rts.braced" {}

    /// Marks a unit that is busy where it stands. Friends go round it, or squeeze past if they must.
    pub(crate) struct Firm = "rts.firm" {}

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

/// A unit's top speed on the terrain at a point.
#[inline]
pub(crate) fn pace(speed: Fixed, ground: Option<&Ground>, point: Vector2) -> Fixed {
    match ground.filter(|ground| !ground.is_even()) {
        Some(ground) => (speed * ground.speed_factor(point)).min(MAX_SPEED),
        None => speed,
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
    game.component::<Firm>();
    game.present::<Firm>(Audience::Private);
    game.component::<Parked>();
    game.present::<Parked>(Audience::Private);
    game.component::<rest::Rest>();
    game.present::<rest::Rest>(Audience::Private);
    game.cache::<Survey>();
    detour::install(game);
    wheels::install(game);
    plan::install(game);
    way::install(game);
    on_new_unit(game, MODULE, UnitStage::Equip, |tick, unit, row| {
        let &UnitType { radius, speed, turn_rate, .. } = row;
        tick.add(unit, Mover { radius, speed, turn_rate, ..Mover::default() });
    });
    let after = |id: &str, earlier: &str| System::new(id).after(earlier);
    game.system(after(SURVEY_SYSTEM, PLAN_SYSTEM), |tick| tick.cache_mut::<Survey>().run(tick));
    game.batch_system::<Travellers>(
        after(STEER_SYSTEM, SURVEY_SYSTEM)
            .without::<Diverted>()
            .looks_up::<Trail>()
            .looks_up::<Detour>()
            .looks_up::<Mobility>(),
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
    let (survey, tick_rate) = (&*batch.cache::<Survey>(), batch.tick_rate());
    let navigation = &*navigation;
    let mut paths = PathsFinder::new(navigation, &planner.dispatcher.fields, batch.dt());
    dispatch_scalar(
        survey.allows_simd,
        #[inline(always)]
        || {
            batch.for_each::<Travellers>(
                #[inline(always)]
                |step, (at, mover, journey, way)| {
                    look_ahead(at);
                    look_ahead(mover);
                    look_ahead(journey);
                    look_ahead(way);
                    let (unit, mut agent) = (step.entity(), mover.agent(at));
                    let paths = paths.of(step, unit, way);
                    agent.top_speed = pace(agent.top_speed, paths.ground, agent.position);
                    let class = if survey.has_classes { class_of(step, unit) } else { None };
                    let layer = survey::layer_of(class);
                    let around = Surroundings {
                        paths,
                        survey,
                        navigation,
                        unit,
                        owner: step.owner(unit),
                        layer,
                        tick_rate,
                    };
                    if journey.steer(step, way, &mut agent, &around) {
                        step.remove::<Journey>(unit);
                        if step.has::<Detour>(unit) {
                            step.remove::<Detour>(unit);
                        }
                        step.add(unit, journey.parked());
                        way.finish(step, journey, mover.disc(at), navigation);
                        step.emit(unit, JourneyEnded { goal: journey.goal });
                    }
                    (mover.velocity, mover.wanted_velocity) =
                        (agent.velocity, agent.wanted_velocity);
                },
            )
        },
    );
}

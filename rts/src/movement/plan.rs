//! Each tick's share of path work. It is budgeted by count, so it is the same on every machine.

use samestep_core::math::{Transform, Vector2};
use samestep_core::{Builder, Cache, Definition, Entity, Setting, Tick};

use super::Mover;
use super::journey::{Journey, Leg, narrow};
use super::routes::{Fields, Routes, SLOTS};
use super::traffic::Traffic;
use crate::ground::{Disc, Ground, Search, size_for};
use crate::map::Navigation;

pub(crate) const SYSTEM: &str = "rts.movement.plan";

#[derive(Default)]
pub(super) struct Planner {
    pub(super) fields: Fields,
    pub(super) traffic: Traffic,
    /// The version of the ground that the fields were built on.
    ground_version: u64,
    search: Search,
    waiting: Vec<(Entity, Disc)>,
    corners: Vec<Vector2>,
}

impl Cache for Planner {
    const ID: &'static str = "rts.movement.planner";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

#[derive(Clone, Copy)]
struct Budget {
    fields: Setting<i64>,
    searches: Setting<i64>,
}

pub(super) fn install(game: &mut Builder) {
    let (fields, searches) = ("rts.movement.fields_per_tick", "rts.movement.searches_per_tick");
    let budget = Budget {
        fields: game.setting(fields, 1, 1..=SLOTS as i64, "Flow fields built in one tick"),
        searches: game.setting(searches, 32, 1..=100_000, "Single paths searched in one tick"),
    };
    game.singleton::<Routes>();
    game.cache::<Planner>();
    game.system(SYSTEM, move |tick| tick.cache_mut::<Planner>().run(tick, budget));
}

impl Planner {
    fn run(&mut self, tick: &mut Tick<'_>, budget: Budget) {
        let mut navigation = Navigation::current(tick);
        let used_routes = self.survey(tick, navigation.ground.as_mut());
        if self.ground_version != navigation.version {
            self.ground_version = navigation.version;
            self.fields.forget();
        }
        let obstacles = navigation.obstacle_digest();
        let Some(ground) = &mut navigation.ground else { return };
        let field_budget = tick.setting(budget.fields) as usize;
        let routes = tick.singleton_mut::<Routes>();
        routes.advance(obstacles, used_routes, field_budget);
        self.fields.refresh(routes, ground);

        // Searches go round the units, so that neither a low entity nor a low player is favoured.
        let turn = routes.next_search;
        let first = self.waiting.partition_point(|(unit, _)| unit.index() < turn);
        self.waiting.rotate_left(first);
        for &(unit, disc) in self.waiting.iter().take(tick.setting(budget.searches) as usize) {
            tick.singleton_mut::<Routes>().next_search = unit.index() + 1;
            if let Some(journey) = tick.get_mut::<Journey>(unit) {
                find_way(journey, disc, ground, &mut self.search, &mut self.corners);
            }
        }
    }

    /// Notes the traffic and who waits for a search. Returns a bit for each route in use.
    fn survey(&mut self, tick: &mut Tick<'_>, mut ground: Option<&mut Ground>) -> u32 {
        self.traffic.clear();
        self.waiting.clear();
        let mut used_routes = 0;
        tick.for_each::<(&Transform, &Mover, &mut Journey)>(|unit, (at, mover, journey)| {
            let disc = mover.disc(at);
            self.traffic.mark(narrow(disc.centre), journey.heading);
            let Some(ground) = &mut ground else { return };
            let size = size_for(disc.radius);
            ground.prepare(size);
            if journey.size != size {
                *journey = Journey { size, leg: Leg::LOST, route: 0, ..*journey };
            }
            used_routes |= 1_u32.wrapping_shl(journey.route.into());
            if journey.leg == Leg::LOST || journey.leg == Leg::CORNER {
                self.waiting.push((unit, disc));
            }
        });
        used_routes
    }
}

/// Gives a unit its next two corners. It searches again from each, so no whole path is kept.
fn find_way(
    journey: &mut Journey,
    Disc { centre, radius }: Disc,
    ground: &Ground,
    search: &mut Search,
    corners: &mut Vec<Vector2>,
) {
    let layer = ground.layer(journey.size);
    let region = layer.region(layer.node_at(centre));
    let Some(place) = ground.nearest_fit(journey.place, radius, region) else {
        journey.leg = Leg::ENDED;
        return;
    };
    if place != journey.place {
        (journey.place, journey.goal) = (place, place);
    }
    if ground.is_way_clear(centre, place, radius) {
        journey.leg = Leg::STRAIGHT;
        return;
    }
    let continues = journey.leg == Leg::CORNER;
    let start = if continues { journey.corners[0] } else { centre };
    if !search.find_path(ground, radius, [start, place], corners) {
        journey.leg = Leg::LOST;
        return;
    }
    if continues {
        corners.push(start);
    }
    (journey.leg, journey.corners) = match corners[..] {
        [.., second, first] => (Leg::CORNERS, [first, second]),
        _ => (Leg::STRAIGHT, journey.corners),
    };
}

//! Each tick's share of path work. It is budgeted by count, so it is the same on every machine.

use samestep_core::math::{Transform, Vector2};
use samestep_core::parallel::{sift, usual_share};
use samestep_core::{Audience, Builder, Cache, Definition, Entity, Setting, Tick};

use super::Mover;
use super::journey::Journey;
use super::routes::{Fields, Routes, SLOTS};
use super::way::{Leg, Way};
use crate::ground::{Disc, Ground, MAX_SIZE, Search, size_for};
use crate::navigation::Navigation;
use crate::prefetch::look_ahead;

pub(crate) const SYSTEM: &str = "rts.movement.plan";
const USUAL_CORNERS: usize = 256;

#[derive(Default)]
pub(super) struct Planner {
    pub(super) fields: Fields,
    /// The version of the ground that the fields were built on.
    ground_version: u64,
    search: Search,
    waiting: Vec<Entity>,
    corners: Vec<Vector2>,
}

impl Cache for Planner {
    const ID: &'static str = "rts.movement.planner";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

/// What the planner needs to know of a unit on its way.
#[derive(Clone, Copy, Default)]
struct Traveller {
    unit: Entity,
    size: u8,
    route: u8,
    waits: bool,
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
    game.present::<Routes>(Audience::Private);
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
        let first = self.waiting.partition_point(|unit| unit.index() < turn);
        self.waiting.rotate_left(first);
        self.corners.clear();
        self.corners.reserve(USUAL_CORNERS);
        for &unit in self.waiting.iter().take(tick.setting(budget.searches) as usize) {
            tick.singleton_mut::<Routes>().next_search = unit.index() + 1;
            let disc =
                tick.get::<Mover>(unit).zip(tick.get(unit)).map(|(mover, at)| mover.disc(at));
            let found = tick.get::<Journey>(unit).copied().zip(tick.get::<Way>(unit).copied());
            if let Some((disc, (mut journey, mut way))) = disc.zip(found) {
                find_way(&mut journey, &mut way, disc, ground, &mut self.search, &mut self.corners);
                tick.add(unit, journey);
                tick.add(unit, way);
            }
        }
    }

    /// Notes who waits for a search. Returns a bit for each route in use.
    fn survey(&mut self, tick: &mut Tick<'_>, ground: Option<&mut Ground>) -> u32 {
        self.waiting.clear();
        self.waiting.reserve(usual_share(tick));
        let (has_ground, mut used_routes, mut sizes) = (ground.is_some(), 0, 0_u64);
        sift(
            tick.jobs(),
            tick.chunks_mut::<(&Mover, &mut Way)>(),
            |unit, (mover, way)| {
                look_ahead(mover);
                look_ahead(way);
                let size = size_for(mover.disc(&Transform::default()).radius);
                if way.size != size && has_ground {
                    *way = Way::new(Leg::LOST, size);
                }
                let waits = way.leg == Leg::LOST || way.leg == Leg::CORNER;
                Some(Traveller { unit, size, route: way.route, waits })
            },
            |traveller| {
                sizes |= 1 << traveller.size;
                used_routes |= 1_u32.wrapping_shl(traveller.route.into());
                if traveller.waits {
                    self.waiting.push(traveller.unit);
                }
            },
        );
        self.waiting.sort_unstable_by_key(|unit| unit.index());
        if let Some(ground) = ground {
            for size in (1..=MAX_SIZE).filter(|size| sizes >> size & 1 != 0) {
                ground.prepare(size);
                self.search.prepare(ground.layer(size));
            }
        }
        used_routes
    }
}

/// Gives a unit its next two corners. It searches again from each, so no whole path is kept.
fn find_way(
    journey: &mut Journey,
    way: &mut Way,
    Disc { centre, radius }: Disc,
    ground: &Ground,
    search: &mut Search,
    corners: &mut Vec<Vector2>,
) {
    let layer = ground.layer(way.size);
    let region = layer.region(layer.node_at(centre));
    let Some(place) = ground.nearest_fit(journey.place, radius, region) else {
        way.leg = Leg::ENDED;
        return;
    };
    if place != journey.place {
        (journey.place, journey.goal) = (place, place);
    }
    if ground.is_way_clear(centre, place, radius) {
        way.leg = Leg::STRAIGHT;
        return;
    }
    let continues = way.leg == Leg::CORNER;
    let start = if continues { way.corners[0] } else { centre };
    if !search.find_path(ground, radius, [start, place], corners) {
        way.leg = Leg::LOST;
        return;
    }
    if continues {
        corners.push(start);
    }
    (way.leg, way.corners) = match corners[..] {
        [.., second, first] => (Leg::CORNERS, [first, second]),
        _ => (Leg::STRAIGHT, way.corners),
    };
}

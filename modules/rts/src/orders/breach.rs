//! Sends an attack-move that enemy buildings have cut off to the one that bars its way.

use std::collections::BTreeMap;

use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Entity, Player, Tick, View, fx};

use super::order::OrderKind;
use super::queue::{self, IS_UNASKED, Job, Task};
use super::{engagement, refusal};
use crate::buildings::{known_obstacles, remembered};
use crate::combat::{self, Aim};
use crate::ground::{Disc, Ground, Region};
use crate::movement::{Mover, Place};
use crate::navigation::{Navigation, Walker};

/// Through how many metres of further buildings a wall is still one wall.
const THICKEST: i32 = 8;
/// How many metres a unit goes to a wall that is not the last before its point.
const FURTHEST_GUESS: Fixed = fx!(48);

/// An enemy building between a unit's region and another.
#[derive(Clone, Copy)]
struct Barrier {
    building: Entity,
    /// Free ground before it, and behind it.
    sides: [Vector2; 2],
    beyond: Region,
}

/// One tick's barriers, which all the units of a region share.
#[derive(Default)]
pub(super) struct Breaches(BTreeMap<(Walker, Fixed, Region), Vec<Barrier>>);

impl Breaches {
    /// `job` is the attack-move of a unit that has stopped short.
    pub(super) fn seek(&mut self, tick: &mut Tick<'_>, unit: Entity, mut job: Job) {
        let looks = tick.tick().is_multiple_of(tick.tick_rate());
        if !looks || !tick.has::<Aim>(unit) || engagement::is_engaged(tick, unit) {
            return;
        }
        let asked = job.details.map_or(job.task.goal, |details| details.order.point);
        let Some(door) = self.door(tick, unit, asked) else { return };
        // Its goal was only as near as it could get.
        (job.task.place, job.task.goal) = (job.task.place + asked - job.task.goal, asked);
        tick.add(unit, job.task);
        let place = Place { spread: job.task.destination().spread, ..Place::alone(door) };
        let mut task = Task::new(OrderKind::ATTACK_MOVE, place, Entity::NULL);
        task.set(IS_UNASKED, true);
        queue::prepend(tick, unit, Job { task, details: None });
    }

    /// The ground before the best building to break.
    fn door(&mut self, view: &View<'_>, unit: Entity, asked: Vector2) -> Option<Vector2> {
        let Disc { centre, radius } = view.get::<Mover>(unit)?.disc(view.get(unit)?);
        let navigation = view.cache::<Navigation>();
        let walker = navigation.walker(view, unit);
        let known = navigation.known(walker)?;
        let region = known.region_at(centre, radius)?;
        let survey = Survey { known, bare: navigation.bare(walker), radius, region };
        let barriers = self.0.entry((walker, radius, region));
        let barriers = barriers.or_insert_with(|| survey.barriers(view, view.owner(unit)));
        barriers.first()?;
        let goal = known.region_at(known.nearest_fit(asked, radius, None)?, radius)?;
        let helps = |&&Barrier { building, sides: [before, behind], beyond }: &&Barrier| {
            let leads_on = || {
                behind.distance(asked) < before.distance(asked)
                    && before.is_within(centre, FURTHEST_GUESS)
            };
            (beyond == goal || leads_on())
                && refusal::can_attack(view, unit, building).is_ok()
                && combat::would_pick(view, unit, building)
        };
        // Measured from the point alone, so that a group picks one building.
        let rank = |it: &&Barrier| (it.beyond != goal, it.sides[0].distance(asked));
        barriers.iter().filter(helps).min_by_key(rank).map(|barrier| barrier.sides[0])
    }
}

/// The ground of the units of one size in one region.
struct Survey<'a> {
    known: &'a Ground,
    bare: Option<&'a Ground>,
    radius: Fixed,
    region: Region,
}

impl Survey<'_> {
    fn barriers(&self, view: &View<'_>, player: Player) -> Vec<Barrier> {
        let (mut obstacles, mut barriers) = (Vec::new(), Vec::new());
        known_obstacles(view, player, &mut obstacles);
        for known in obstacles {
            let (building, area) = (known.entity, known.obstacle.area());
            let memory = remembered(view, player, building);
            let owner = memory.map_or_else(|| view.owner(building), |it| Player(it.owner as u8));
            if owner == Player::NOBODY || view.are_allies(player, owner) {
                continue;
            }
            let ways = [Vector2::X, Vector2::Y, -Vector2::X, -Vector2::Y];
            let is_own = |&(_, region): &(Vector2, Region)| region == self.region;
            let near = ways.into_iter().find_map(|way| self.beside(area, way, 0).filter(is_own));
            let Some((before, _)) = near else { continue };
            let far = ways.into_iter().filter_map(|way| self.beside(area, way, THICKEST));
            let barrier = |(behind, beyond)| Barrier { building, sides: [before, behind], beyond };
            barriers.extend(far.filter(|side| !is_own(side)).map(barrier));
        }
        barriers
    }

    /// The first free ground on one side of `area`, past up to `depth` metres of other buildings.
    fn beside(&self, area: Box2, way: Vector2, depth: i32) -> Option<(Vector2, Region)> {
        let edge = area.closest_point(area.center() + way * area.low.distance(area.high));
        let out = |metres| edge + way * (self.radius + Fixed::HALF + Fixed::from_int(metres));
        let is_land = |&point: &Vector2| self.bare.is_none_or(|it| it.fits(point, self.radius));
        let mut points = (0..=depth).map(out).take_while(is_land);
        let free = points.find(|&point| self.known.fits(point, self.radius))?;
        Some((free, self.known.region_at(free, self.radius)?))
    }
}

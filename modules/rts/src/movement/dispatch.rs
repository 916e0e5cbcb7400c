//! Gives one unit its next stage: a straight line, a flow field to share, or a trail of its own.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::usual_share;
use samestep_core::{Entity, Tick, View, fx};

use super::Mover;
use super::detour::drop_detour;
use super::flows::{Fields, Flow, FlowKey};
use super::goal::Aims;
use super::journey::Journey;
use super::trail::{Progress, Scout, Trail};
use super::way::{Leg, Way};
use crate::buffers::reuse;
use crate::ground::{
    Care, Disc, FieldPlan, Ground, Node, grown, overlap, patch_of, size_for, union,
};
use crate::navigation::Navigation;

/// Fewer units than this search their own paths, which is cheaper than a flow field.
pub(super) const FIELD_GROUP: usize = 24;
/// A flow that has so many units left is followed by another.
const FIELD_REMNANT: u32 = 8;
/// A field blurs ground whose speed changes from cell to cell, so there it is only for so many.
const MASS: usize = 256;
/// Likewise on a shorter journey than this, of which the way from the goal to a place is much.
const SHORT: Fixed = fx!(48);
const ROUGHNESS_WORK: u64 = 60;
/// How many metres of its route a field covers for a narrow group.
const HORIZON: i32 = 64;
/// How far such a field reaches to either side of its sectors, in metres.
const MARGIN: i32 = 12;
/// A wider group than twice this has several fields side by side.
const MAX_SPREAD: i32 = 128;
/// What serving a unit counts as beside its searches, in nodes of work.
const UNIT_WORK: u64 = 12;

/// Why a unit asks, the most pressing reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// It has no way to follow.
    Route,
    /// It is near the end of a stage.
    NextStage,
    /// Its team has learnt of a change to the ground.
    Review,
}

/// How many more of each a tick may make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Quota {
    pub(super) fields: u32,
    pub(super) searches: u32,
}

/// Equal for units that could share a field.
type Party = (u64, u32);

#[derive(Default)]
pub(super) struct Dispatcher {
    pub(super) fields: Fields,
    pub(super) aims: Aims,
    scout: Scout,
    /// The party and the place of each unit that asks in this tick, in order.
    company: Vec<(Party, [i32; 2])>,
    work: u64,
}

/// One unit while it is served.
struct Client<'a> {
    unit: Entity,
    disc: Disc,
    ground: &'a Ground,
    journey: Journey,
    way: Way,
    party: Party,
    /// Whether its team has learnt anything of the ground since its way was found.
    is_stale: bool,
    ends_stage: bool,
    is_hasty: bool,
}

/// How a request ended.
enum Outcome {
    Found(Leg),
    /// The tick may make no more of what it needs.
    Deferred,
}

fn party(journey: &Journey, way: &Way) -> Party {
    let [x, y] = [journey.goal.x, journey.goal.y].map(|part| u64::from((part.raw() >> 16) as u32));
    (x << 32 | y, u32::from(way.class) << 16 | u32::from(way.player) << 8 | u32::from(way.size))
}

/// In 256ths of a metre.
fn coarse(point: Vector2) -> [i32; 2] {
    [point.x, point.y].map(|part| (part.raw() >> 24) as i32)
}

impl Dispatcher {
    /// Takes note of all who ask in this tick, so that groups can be told from single units.
    pub(super) fn note_company(&mut self, view: &View<'_>, units: impl Iterator<Item = Entity>) {
        reuse(&mut self.company, usual_share(view));
        self.company.extend(units.filter_map(|unit| {
            let at = view.get::<Mover>(unit)?.disc(view.get::<Transform>(unit)?).centre;
            Some((party(view.get(unit)?, view.get(unit)?), coarse(at)))
        }));
        self.company.sort_unstable_by_key(|&(party, _)| party);
    }

    /// Returns the nodes of work that it took.
    pub(super) fn serve(
        &mut self,
        tick: &mut Tick<'_>,
        navigation: &Navigation,
        unit: Entity,
        (need, is_hasty): (Need, bool),
        quota: &mut Quota,
    ) -> u64 {
        (self.work, self.scout.tracer.router.work, self.aims.work) = (UNIT_WORK, 0, 0);
        let disc = tick.get::<Mover>(unit).zip(tick.get(unit)).map(|(mover, at)| mover.disc(at));
        let (Some(disc), Some(&journey), Some(&old)) =
            (disc, tick.get::<Journey>(unit), tick.get::<Way>(unit))
        else {
            return self.work;
        };
        let (walker, party) = (navigation.walker(tick, unit), party(&journey, &old));
        let (mut journey, mut way, old_goal) = (journey, old, journey.goal);
        way.set_walker(walker, size_for(disc.radius), navigation);
        let ground = navigation.known(walker);
        let has_aim = self.aims.aim(ground, walker, disc, way.asked, &mut journey);
        way.leg = match ground {
            _ if !has_aim => Leg::ENDED,
            None => Leg::STRAIGHT,
            Some(ground) => {
                let is_stale =
                    (way.stamp, way.walker(), way.size) != (old.stamp, old.walker(), old.size);
                let ends_stage = need == Need::NextStage && !is_stale;
                way.is_alone = (way.is_alone.get() && journey.goal == old_goal).into();
                let mut client = Client {
                    unit,
                    disc,
                    ground,
                    journey,
                    way,
                    party,
                    is_stale,
                    ends_stage,
                    is_hasty,
                };
                let Outcome::Found(leg) = self.find(tick, navigation, &mut client, quota) else {
                    return self.work;
                };
                // Its detour leads back to the old route, which may go through the new plug.
                if is_stale && ground.is_plugged(disc.centre, disc.centre, disc.radius + Fixed::ONE)
                {
                    drop_detour(tick, unit);
                }
                way = client.way;
                leg
            }
        };
        if way.leg != Leg::FIELD {
            way.flow = 0;
        }
        if way.leg != Leg::CORNERS {
            tick.remove::<Trail>(unit);
        }
        (way.corner, way.wants_next) = (0, false.into());
        tick.add(unit, journey);
        tick.add(unit, way);
        self.work + self.scout.tracer.router.work + self.aims.work
    }

    fn find(
        &mut self,
        tick: &mut Tick<'_>,
        navigation: &Navigation,
        client: &mut Client<'_>,
        quota: &mut Quota,
    ) -> Outcome {
        let is_grouped = client.way.is_grouped.get();
        if !is_grouped && self.sees_place(client) {
            return Outcome::Found(Leg::STRAIGHT);
        }
        if let Some(outcome) = self.share_field(tick, navigation, client, quota) {
            return outcome;
        }
        if is_grouped && self.sees_place(client) {
            return Outcome::Found(Leg::STRAIGHT);
        }
        let Some(searches) = quota.searches.checked_sub(1) else { return Outcome::Deferred };
        quota.searches = searches;
        let Client { unit, disc, ground, journey, is_stale, ends_stage, is_hasty, .. } = *client;
        let progress = tick.get::<Trail>(unit).map_or(Progress::default(), |trail| trail.progress);
        let progress = (if is_stale { progress.afresh() } else { progress }, ends_stage);
        Outcome::Found(match self.scout.search(ground, disc, journey.place, progress, is_hasty) {
            None => Leg::ENDED,
            Some(trail) if trail.corners(0).next().is_none() => Leg::STRAIGHT,
            Some(trail) => {
                tick.add(unit, trail);
                Leg::CORNERS
            }
        })
    }

    fn sees_place(&mut self, Client { disc, ground, journey, .. }: &Client<'_>) -> bool {
        let sees = ground.is_straight_best(disc.centre, journey.place, disc.radius);
        let rows = (journey.place.y - disc.centre.y).abs().floor_to_int() as u64;
        // A way that is blocked is usually found to be so early on.
        self.work += if sees { rows / 4 } else { rows / 32 };
        sees
    }

    /// Puts the unit on a flow, unless it has too little company for one.
    fn share_field(
        &mut self,
        tick: &mut Tick<'_>,
        navigation: &Navigation,
        client: &mut Client<'_>,
        quota: &mut Quota,
    ) -> Option<Outcome> {
        let Client { ground, journey, way, .. } = *client;
        let layer = ground.layer(way.size);
        let (node, goal) = (layer.node_at(client.disc.centre), layer.node_at(journey.goal));
        if way.is_alone.get() || node == goal {
            return None;
        }
        let key = FlowKey { goal, class: way.class, player: way.player, size: way.size };
        let (last, users) = self
            .fields
            .flow(way.flow)
            .map_or(Default::default(), |(it, users)| (it.progress, users));
        let last = if client.is_stale { last.afresh() } else { last };
        let above = if client.ends_stage && last.best != 0 { last.best } else { u32::MAX };
        let (found, tried) = self.fields.find(key, node, above);
        self.work += tried;
        if let Some(flow) = found {
            client.way.flow = flow;
            return Some(Outcome::Found(Leg::FIELD));
        }
        let (company, crowd) = self.company_of(client, node);
        if company < FIELD_GROUP && users < FIELD_REMNANT {
            return None;
        }
        if company.max(users as usize) < MASS && !ground.is_uniform() {
            self.work += ROUGHNESS_WORK;
            let is_short = way.flow == 0 && client.disc.centre.is_within(journey.goal, SHORT);
            if is_short || ground.is_rough(way.size, node) {
                return None;
            }
        }
        let Some(fields) = quota.fields.checked_sub(1) else { return Some(Outcome::Deferred) };
        quota.fields = fields;
        let width = company.max(users as usize).isqrt() as i32 * i32::from(way.size) / 2;
        let spread = width.max(journey.spread.into()).min(MAX_SPREAD);
        let care = Care::new(HORIZON + 2 * spread, last.setbacks);
        let stage = self.scout.tracer.router.search(ground, layer, [node, goal], care)?;
        let patch = union(grown(stage.patch, MARGIN + spread), grown(crowd, MARGIN));
        let start = if stage.is_last { goal } else { node };
        let plan =
            FieldPlan { patch: overlap(patch, layer.bounds())?, target: stage.target, start };
        let mut progress = last.after(stage.cost, client.ends_stage);
        progress.best = progress.best.min(above - 1).max(1);
        let digest = ground.digest(way.size, plan.patch);
        let flow = Flow { digest, plan, key, progress, stamp: way.stamp, ..Flow::default() };
        self.work += plan.work();
        client.way.flow = self.fields.add(tick, flow, ground, navigation.version)?;
        Some(Outcome::Found(Leg::FIELD))
    }

    /// How many of the unit's party ask from near it, and the nodes that they are within.
    fn company_of(&mut self, client: &Client<'_>, node: Node) -> (usize, [Node; 2]) {
        let first = self.company.partition_point(|&(party, _)| party < client.party);
        let party = &self.company[first..];
        let party = &party[..party.partition_point(|&(party, _)| party == client.party)];
        self.work += party.len() as u64 / 16;
        let reach = (2 * i32::from(client.journey.spread).min(MAX_SPREAD) + 2 * MARGIN) << 8;
        let (own, mut count, mut crowd) = (coarse(client.disc.centre), 0, patch_of(node));
        for &(_, at) in party {
            let offset = [0, 1].map(|axis| at[axis] - own[axis]);
            if offset[0].abs().max(offset[1].abs()) <= reach {
                count += 1;
                crowd = union(crowd, patch_of([0, 1].map(|axis| node[axis] + offset[axis] / 256)));
            }
        }
        (count, crowd)
    }
}

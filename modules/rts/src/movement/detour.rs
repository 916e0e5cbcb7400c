//! Takes a unit round those that stand in its way.
//!
//! A unit that finds its way blocked emits an [`Errand`]. The tick's share of those is searched, and
//! each answer is kept as a [`Detour`]. One that gets no answer asks again at its next glance.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::usual_share;
use samestep_core::{
    Audience, Batch, Builder, Cache, Definition, Entity, Setting, Subject, System, Tick, View,
    record,
};

use super::bypass::{Errand, Outcome, Search};
use super::journey::{Journey, narrow, widen};
use super::lattice::{Lattice, Tiles};
use super::standing::{Body, Hindrance};
use super::survey::{Survey, chance};
use super::{CROWD_SYSTEM, Diverted, Mover, STEER_SYSTEM, SURVEY_SYSTEM};
use crate::ground::{Disc, Ground};
use crate::navigation::{Navigation, report_plug};
use crate::units::Mobility;

pub(crate) const FOLLOW_SYSTEM: &str = "rts.movement.follow_detours";
const CORNERS: usize = 3;
/// Seconds after which a detour is dropped, whatever has become of it.
const LIFETIME: u32 = 30;
/// The search work that each entity adds to the budget of a second.
const WORK_FOR_EACH: i64 = 1;
/// No line longer than this is checked for standing units.
const LONGEST_LOOK: Fixed = Fixed::from_int(16);
/// A unit that finds no way reports the friends, and the enemies, that stand within so many 2^-16 m.
const PLUG_REACH: [i32; 2] = [8 << 16, 2 << 16];
/// A plug is reported this much wider than it is, so that it is worth a long way round.
const PLUG_MARGIN: Fixed = Fixed::from_int(2);
/// What a report costs, in points expanded.
const PLUG_WORK: i64 = 100;

record! {
    /// A point, in quarters of a metre.
    pub(crate) struct Spot {
        x: i16,
        y: i16,
    }

    /// Where a unit goes before it goes on with its journey or its chase.
    pub(crate) struct Detour = "rts.detour" {
        /// The next one is `corners[left - 1]`.
        corners: [Spot; CORNERS],
        /// What the errand was for.
        pub(super) end: Spot,
        /// In ticks.
        pub(super) age: u16,
        pub(super) outcome: Outcome,
        pub(super) left: u8,
    }

    /// The work that searches have done beyond their budget.
    struct Overdraft = "rts.detour_overdraft" {
        work: i64,
    }
}

impl Spot {
    pub(crate) fn near(point: Vector2) -> Self {
        let quarters = |part: i32| ((part + (1 << 13)) >> 14).clamp(-0x8000, 0x7fff) as i16;
        let [x, y] = narrow(point).map(quarters);
        Self { x, y }
    }

    pub(crate) fn point(self) -> Vector2 {
        widen([self.x, self.y].map(|part| i32::from(part) << 14))
    }
}

impl Detour {
    #[inline]
    pub(super) fn next(&self) -> Option<Vector2> {
        self.corners.get(usize::from(self.left).wrapping_sub(1)).map(|corner| corner.point())
    }

    pub(super) fn last(&self) -> Vector2 {
        self.corners[0].point()
    }

    /// Whether the rest of its way must be searched for by now.
    pub(super) fn runs_out(&self) -> bool {
        self.outcome == Outcome::PARTIAL && self.left <= 1
    }
}

/// Drops the detour of a journey that is over. That of a fight stays.
pub(super) fn drop_detour(tick: &mut Tick<'_>, unit: Entity) {
    if !tick.has::<Diverted>(unit) {
        tick.remove::<Detour>(unit);
    }
}

/// What is in the way of one unit.
pub(crate) struct Outlook<'a> {
    pub(super) survey: &'a Survey,
    pub(super) ground: Option<&'a Ground>,
    pub(super) body: Body,
    pub(super) disc: Disc,
}

impl<'a> Outlook<'a> {
    pub(crate) fn new(
        view: &View<'_>,
        (survey, navigation): (&'a Survey, &'a Navigation),
        unit: Entity,
        disc: Disc,
    ) -> Self {
        let ground = navigation.known(navigation.walker(view, unit));
        let body = survey.body(view, unit, disc);
        Self { survey, ground, body, disc }
    }

    pub(super) fn is_walled_off(&self, point: Vector2) -> bool {
        let Disc { centre, radius } = self.disc;
        self.ground.is_some_and(|ground| !ground.is_way_clear(centre, point, radius))
    }

    pub(super) fn is_blocked(&self, toward: Vector2, least: Hindrance) -> bool {
        let to = self.disc.centre.move_towards(toward, LONGEST_LOOK);
        self.survey.standing.is_in_way(&self.body, narrow(to), least)
    }

    /// Whether the unit would be blocked before its next glance or two.
    pub(super) fn is_soon_blocked(&self, toward: Vector2, speed: Fixed, least: Hindrance) -> bool {
        let to = self.disc.centre.move_towards(toward, look_distance(self.disc.radius, speed));
        self.survey.standing.is_in_way(&self.body, narrow(to), least)
    }
}

/// How far ahead a unit looks for those who stand in its way.
#[inline]
pub(super) fn look_distance(radius: Fixed, speed: Fixed) -> Fixed {
    (radius + speed * const { Fixed::from_ratio(2, 3) }).min(LONGEST_LOOK)
}

struct Workspace {
    search: Search,
    tiles: Tiles,
    /// Each with its place in the queue.
    errands: Vec<(u32, Entity, Errand)>,
}

impl Cache for Workspace {
    const ID: &'static str = "rts.movement.detours";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self { search: Search::new(), tiles: Tiles::new(), errands: Vec::new() }
    }
}

type Followers<'a> = (&'a Transform, &'a Mover, &'a mut Detour);

pub(super) fn install(game: &mut Builder) {
    game.component::<Detour>();
    game.present::<Detour>(Audience::Private);
    game.singleton::<Overdraft>();
    game.present::<Overdraft>(Audience::Private);
    game.event::<Errand>(None);
    game.cache::<Workspace>();
    let description = "Points searched in a second for ways round standing units";
    let budget = game.setting("rts.movement.detour_work", 30_000, 1000..=100_000_000, description);
    let following = System::new(FOLLOW_SYSTEM).after(SURVEY_SYSTEM).before(STEER_SYSTEM);
    game.batch_system::<Followers>(following.looks_up::<Mobility>(), follow);
    let searching = System::new("rts.movement.find_detours").after(STEER_SYSTEM);
    game.system(searching.before(CROWD_SYSTEM), move |tick| serve(tick, budget));
}

/// Moves each detour on to its next corner when the unit is at this one, or can cut it.
fn follow(batch: &mut Batch<'_, '_>) {
    let (survey, navigation) = (batch.cache::<Survey>(), batch.cache::<Navigation>());
    batch.for_each::<Followers>(|step, (at, mover, detour)| {
        let (unit, disc) = (step.entity(), mover.disc(at));
        detour.age = detour.age.saturating_add(1);
        if u32::from(detour.age) > LIFETIME * step.tick_rate() {
            return step.remove::<Detour>(unit);
        }
        let Some(corner) = detour.next() else { return };
        let rest = Detour { left: detour.left - 1, ..*detour };
        let can_cut = |after: Vector2| {
            let outlook = Outlook::new(step, (&survey, &navigation), unit, disc);
            !outlook.is_blocked(after, Hindrance::Soft) && !outlook.is_walled_off(after)
        };
        let near = (disc.radius + mover.speed * step.dt()) * Fixed::from_ratio(3, 4);
        let looks = survey.phase(unit).is_multiple_of(step.tick_rate().div_ceil(5));
        if disc.centre.is_within(corner, near) || looks && rest.next().is_some_and(can_cut) {
            *detour = rest;
        }
    });
}

fn serve(tick: &mut Tick<'_>, budget: Setting<i64>) {
    let Workspace { search, tiles, errands } = &mut *tick.cache_mut::<Workspace>();
    let (survey, navigation) = (tick.cache::<Survey>(), tick.cache::<Navigation>());
    let salt = chance(tick).salt.wrapping_add(tick.tick()).wrapping_mul(0x85eb_ca6b);
    errands.clear();
    errands.reserve(usual_share(tick));
    for (subject, errand) in tick.events::<Errand>() {
        // The queue is shuffled, so that neither a low entity nor a low player is favoured.
        if let Subject::Entity(unit) = subject {
            errands.push(((unit.index() ^ salt).wrapping_mul(0x9e37_79b9), unit, errand));
        }
    }
    errands.sort_unstable_by_key(|&(place, ..)| place);
    let budget = tick.setting(budget) + WORK_FOR_EACH * tick.entity_count() as i64;
    let mut overdraft =
        tick.singleton::<Overdraft>().work.saturating_sub(budget / i64::from(tick.tick_rate()));
    for &(place, unit, errand) in errands.iter() {
        if overdraft >= 0 {
            break;
        }
        let disc = tick.get::<Mover>(unit).zip(tick.get(unit)).map(|(mover, at)| mover.disc(at));
        let Some(disc) = disc.filter(|_| tick.has::<Journey>(unit) || tick.has::<Diverted>(unit))
        else {
            continue;
        };
        let Outlook { ground, body, .. } = Outlook::new(tick, (&survey, &navigation), unit, disc);
        let mut lattice = Lattice::new(body, &survey.standing, ground, tiles);
        let outcome = search.run(&mut lattice, &errand, (place >> 16) as u16);
        overdraft += i64::from(search.work);
        if errand.is_exact() {
            overdraft += PLUG_WORK * report_blockers(tick, &survey, (&body, errand.low), outcome);
        }
        let is_cut_short = outcome == Outcome::FOUND && search.corners.len() > CORNERS;
        let kept = &search.corners[..search.corners.len().min(CORNERS)];
        let mut detour = Detour {
            end: Spot::near(widen(errand.low)),
            outcome: if is_cut_short { Outcome::PARTIAL } else { outcome },
            left: kept.len() as u8,
            ..Detour::default()
        };
        for (spot, &corner) in detour.corners.iter_mut().zip(kept.iter().rev()) {
            *spot = Spot::near(widen(corner));
        }
        tick.add(unit, detour);
    }
    tick.singleton_mut::<Overdraft>().work = overdraft.max(0);
}

/// Has the team's routes avoid those who leave a unit no way nearby, and the unseen ones that it has
/// run into, which it would forget as it stepped aside. Returns how many they are.
fn report_blockers(
    tick: &mut Tick<'_>,
    survey: &Survey,
    (mover, end): (&Body, [i32; 2]),
    outcome: Outcome,
) -> i64 {
    let (mut blockers, has_way) = (Vec::new(), outcome != Outcome::NO_WAY);
    survey.standing.any([mover.at; 2], mover.radius + PLUG_REACH[usize::from(has_way)], |body| {
        let reach = PLUG_REACH[usize::from(body.is_enemy_of(mover))] + mover.radius + body.radius;
        let is_near = body.distance_squared(mover.at) < i64::from(reach).pow(2);
        let counts = !has_way || body.is_hidden_from(mover);
        if is_near && counts && body.hindrance_to(mover) == Hindrance::Hard {
            blockers.push(*body);
        }
        false
    });
    blockers.sort_unstable_by_key(|body| body.unit);
    blockers.dedup_by_key(|body| body.unit);
    for &Body { unit, at, radius, .. } in &blockers {
        // The margin lies behind it. A unit that stood within would find it as cheap to go on as back.
        let behind = (widen(end) - widen(mover.at)).with_length(PLUG_MARGIN);
        let disc = Disc { centre: widen(at) + behind, radius: widen([radius, 0]).x + PLUG_MARGIN };
        report_plug(tick, tick.owner(mover.unit), unit, disc);
    }
    blockers.len() as i64
}

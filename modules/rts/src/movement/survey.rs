//! Notes, once a tick, what units must know of each other beyond the reach of avoidance.

use samestep_core::math::{Fixed, Random, Transform, Vector2};
use samestep_core::parallel::{for_each_part, sift, usual_share};
use samestep_core::{Cache, Definition, Entity, LocalSetting, MAX_PLAYERS, Player, Tick, View};

use super::detour::Detour;
use super::districts::{Districts, Streams};
use super::journey::{Journey, Parked, narrow};
use super::onlookers::Strangers;
use super::standing::{Body, Footing, Standing};
use super::traffic::{Trace, Traffic, Traveller};
use super::{Braced, Diverted, Firm, Mover, SIMD};
use crate::buildings::Obstacle;
use crate::crowd::{Chance, Layer};
use crate::ground::Disc;
use crate::limits::within_world;
use crate::map::MovementClass;
use crate::prefetch::look_ahead;
use crate::units::class_of;

/// How long one stream keeps the right of way over another, in seconds.
const TURN_SECONDS: u32 = 30;

/// For nobody and then each player, the lowest number among its allies.
#[derive(Clone, Copy, Default)]
pub(super) struct Teams([u8; MAX_PLAYERS + 1]);

impl Teams {
    pub(super) fn new(view: &View<'_>) -> Self {
        let mut teams = Self::default();
        for player in view.players() {
            let first = view.players().find(|&other| view.are_allies(player, other));
            teams.0[usize::from(player.0)] = first.unwrap_or(player).0;
        }
        teams
    }

    #[inline]
    pub(super) fn of(&self, view: &View<'_>, unit: Entity) -> u8 {
        self.0[usize::from(view.owner(unit).0)]
    }
}

/// The match's seed settles ties, so that no side or direction is favoured.
pub(super) fn chance(view: &View<'_>) -> Chance {
    let drawn = Random::new(view.setup().seed(), 0).next_u32();
    Chance { salt: drawn.wrapping_add(view.tick() / 16), hand: (drawn as i32 >> 31) | 1 }
}

pub(super) fn layer_of(class: Option<&MovementClass>) -> Layer {
    match class {
        Some(class) if class.ignores_units.get() => Layer::Apart,
        Some(class) if class.flies() => Layer::Air,
        _ => Layer::Ground,
    }
}

pub(crate) struct Survey {
    pub(super) traffic: Traffic,
    pub(super) standing: Standing,
    pub(super) teams: Teams,
    districts: Districts,
    /// A bit for each entity index whose unit had a detour, up to the last.
    detoured: Vec<u64>,
    /// Working memory. A trace comes with its team.
    passing: Strangers<(Trace, u8)>,
    waiting: Strangers<Body>,
    rank_salt: u32,
    phase: u32,
    /// One less than the power of two of the ticks from one glance to the next.
    glance_mask: u32,
    pub(super) hand: i32,
    /// Whether the game has any movement class.
    pub(super) has_classes: bool,
    pub(super) allows_simd: bool,
}

impl Cache for Survey {
    const ID: &'static str = "rts.movement.survey";
    const SURVIVES_RESTORE: bool = true;

    fn new(definition: &Definition) -> Self {
        Self {
            traffic: Traffic::new(),
            standing: Standing::new(),
            teams: Teams::default(),
            districts: Districts::new(),
            detoured: Vec::new(),
            passing: Strangers::default(),
            waiting: Strangers::default(),
            rank_salt: 0,
            phase: 0,
            glance_mask: (1 << (definition.tick_rate() * 2 / 5).max(1).ilog2()) - 1,
            hand: 1,
            allows_simd: definition.local_setting(LocalSetting::new(SIMD)),
            has_classes: definition
                .table::<MovementClass>()
                .is_some_and(|it| !it.names().is_empty()),
        }
    }
}

/// A bit for each team but `own` that moves near a point.
#[inline]
fn others_near(districts: &Districts, at: [i32; 2], own: u8) -> u32 {
    districts.teams_near(at) & !(1 << own)
}

/// A number that points share if they lie in one square of 2^`bits` metres.
#[inline]
pub(super) fn key_of(point: Vector2, bits: u32, salt: u32) -> u16 {
    let [x, y] = [point.x, point.y].map(|part| (part.raw() >> (32 + bits)) as u32);
    let mixed = ((x ^ y << 16) ^ salt).wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as u16
}

#[inline]
fn place(at: &Transform) -> [i32; 2] {
    narrow(within_world(at.position.xy()))
}

#[inline]
fn rank_of(journey: &Journey, salt: u32) -> u16 {
    key_of(journey.goal, 2, salt)
}

impl Survey {
    pub(super) fn run(&mut self, tick: &mut Tick<'_>) {
        let (seed, turn) = (tick.setup().seed(), tick.tick() / (TURN_SECONDS * tick.tick_rate()));
        // Every other turn has the ranks of the one before reversed.
        self.rank_salt = Random::new(seed, (1 + turn / 2).into()).next_u32() & !1 | turn & 1;
        self.phase = tick.tick().wrapping_add(Random::new(seed, 0).next_u32());
        (self.teams, self.hand) = (Teams::new(tick), chance(tick).hand);
        self.traffic.clear(32 * usual_share(tick));
        self.standing.clear(4 * usual_share(tick));
        self.passing.reserve(16 * usual_share(tick));
        self.note_detours(tick);
        self.note_movers(tick);
        if self.districts.has_traffic() {
            self.note_traffic(tick);
        }
        if self.districts.has_movers() {
            self.note_standing(tick);
        }
    }

    fn note_detours(&mut self, tick: &Tick<'_>) {
        self.detoured.clear();
        self.detoured.reserve(tick.entity_count() / 32);
        for index in tick.iter::<&Detour>().map(|(unit, _)| unit.index() as usize) {
            self.detoured.resize(index / 64 + 1, 0);
            self.detoured[index / 64] |= 1 << (index % 64);
        }
    }

    /// It is quicker than looking, and holds until the tick's detours are searched.
    #[inline]
    pub(super) fn may_have_detour(&self, unit: Entity) -> bool {
        let index = unit.index() as usize;
        self.detoured.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    fn note_movers(&mut self, tick: &mut Tick<'_>) {
        tick.visit::<(&Journey, &Parked)>(|tick, unit| _ = tick.remove::<Parked>(unit));
        tick.for_each::<(&Diverted, &mut Journey)>(|_, (_, journey)| journey.leave_traffic());
        let (Self { teams, districts, rank_salt, .. }, view): (_, &View<'_>) = (&*self, tick);
        tick.iter::<(&Transform, &Diverted)>().for_each(|(unit, (at, _))| {
            districts.note(place(at), teams.of(view, unit), Streams::default());
        });
        for_each_part(tick.jobs(), tick.chunks::<(&Transform, &Journey)>(), |chunk| {
            chunk.for_each(|unit, (at, journey)| {
                look_ahead(at);
                look_ahead(journey);
                let (rank, queues) =
                    (Self::ranked(journey, *rank_salt), journey.advice.queue() > 0);
                districts.note(place(at), teams.of(view, unit), Streams::one(rank, queues));
            });
        });
        self.districts.draw();
    }

    fn note_traffic(&mut self, tick: &Tick<'_>) {
        let Self { traffic, teams, districts, rank_salt, passing, .. } = self;
        let find = |unit: Entity, (at, journey): (&Transform, &Journey)| {
            look_ahead(at);
            look_ahead(journey);
            let (at, &Journey { flow, advice, .. }) = (place(at), journey);
            (flow != [0; 2] && districts.has_traffic_near(at)).then(|| {
                let (rank, team) = (Self::ranked(journey, *rank_salt), teams.of(tick, unit));
                let trace = Trace::new(Traveller { at, rank, team }, flow, advice, unit.index());
                (unit, at, team, trace)
            })
        };
        sift(
            tick.jobs(),
            tick.chunks::<(&Transform, &Journey)>(),
            find,
            |(unit, at, team, trace)| {
                traffic.mark(trace, team);
                if !trace.is_claim() && others_near(districts, at, team) != 0 {
                    passing.push(unit, at, (trace, team));
                }
            },
        );
        let near = |at, &(_, team): &(Trace, u8)| others_near(districts, at, team);
        passing.resolve(tick, near, |(trace, _), mut onlookers| {
            while onlookers != 0 {
                traffic.mark(trace, onlookers.trailing_zeros() as u8);
                onlookers &= onlookers - 1;
            }
        });
    }

    fn note_standing(&mut self, tick: &Tick<'_>) {
        let Self { standing, teams, districts, waiting, .. } = self;
        waiting.reserve(16 * usual_share(tick));
        let find = |unit, (at, mover): (&Transform, &Mover)| {
            look_ahead(mover);
            if mover.wanted_velocity != Vector2::ZERO && mover.speed > Fixed::ZERO {
                return None;
            }
            let disc = mover.disc(at);
            let near = districts.teams_near(narrow(disc.centre));
            if near == 0 {
                return None;
            }
            let footing = if mover.speed <= Fixed::ZERO || tick.has::<Braced>(unit) {
                Footing::Fixed
            } else if tick.has::<Firm>(unit) {
                Footing::Firm
            } else {
                Footing::Idle
            };
            let gathering = tick.get::<Parked>(unit).map_or(0, |parked| parked.gathering);
            let own = 1 << teams.of(tick, unit);
            if footing == Footing::Idle && gathering == 0 && near == own {
                return None;
            }
            let body = Body { footing, gathering, ..body_of(teams, tick, unit, disc) };
            (body.layer != Layer::Apart && !tick.has::<Obstacle>(unit)).then_some(body)
        };
        sift(tick.jobs(), tick.chunks::<(&Transform, &Mover)>(), find, |body| {
            match others_near(districts, body.at, body.team) {
                0 => standing.add(body),
                _ => waiting.push(body.unit, body.at, body),
            }
        });
        let near = |at, body: &Body| others_near(districts, at, body.team);
        waiting.resolve(tick, near, |body, onlookers| {
            let hidden = near(body.at, &body) & !onlookers;
            standing.add(Body { hidden_from: (hidden >> 1) as u16, ..body });
        });
    }

    #[inline]
    fn ranked(journey: &Journey, salt: u32) -> u16 {
        rank_of(journey, salt >> 1) ^ 0_u16.wrapping_sub(salt as u16 & 1)
    }

    #[inline]
    pub(super) fn traveller(&self, journey: &Journey, at: Vector2, owner: Player) -> Traveller {
        let (rank, team) =
            (Self::ranked(journey, self.rank_salt), self.teams.0[usize::from(owner.0)]);
        Traveller { at: narrow(at), rank, team }
    }

    /// Counts ticks from a start that differs by unit, which spreads their occasional work.
    #[inline]
    pub(super) fn phase(&self, unit: Entity) -> u32 {
        self.phase.wrapping_add(unit.index())
    }

    /// Whether it is a unit's turn to look about, which comes two to five times a second.
    #[inline]
    pub(crate) fn glances(&self, unit: Entity) -> bool {
        self.phase(unit) & self.glance_mask == 0
    }

    /// Whether it is a waiting unit's turn to try again, which comes once a second.
    pub(crate) fn retries(&self, unit: Entity, tick_rate: u32) -> bool {
        self.phase(unit).is_multiple_of(tick_rate)
    }

    /// Whether any unit is travelling or fighting.
    pub(crate) fn has_movers(&self) -> bool {
        self.districts.has_movers()
    }

    pub(crate) fn has_movers_near(&self, at: &Transform) -> bool {
        self.districts.teams_near(place(at)) != 0
    }

    /// Whether it is a unit's turn to mind the traffic, which comes twice as often.
    #[inline]
    pub(super) fn minds_traffic(&self, unit: Entity) -> bool {
        self.phase(unit) & self.glance_mask >> 1 == 0
    }

    pub(super) fn body(&self, view: &View<'_>, unit: Entity, disc: Disc) -> Body {
        body_of(&self.teams, view, unit, disc)
    }
}

#[inline]
fn body_of(teams: &Teams, view: &View<'_>, unit: Entity, Disc { centre, radius }: Disc) -> Body {
    let (team, layer) = (teams.of(view, unit), layer_of(class_of(view, unit)));
    Body {
        unit,
        at: narrow(centre),
        radius: (radius.raw() >> 16) as i32,
        team,
        layer,
        ..Body::default()
    }
}

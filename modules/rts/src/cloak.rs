//! Units that only detectors reveal.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Builder, Cache, Definition, Entity, MAX_PLAYERS, Player, System, Tick, View, record,
};

use crate::limits::{MAX_RANGE, within_world};
use crate::units::{UnitStage, UnitType, on_new_unit};

pub(crate) const SYSTEM: &str = "rts.vision.detect";
pub(crate) const START_SYSTEM: &str = "rts.vision.detect_at_start";
/// Cloaked entities are sorted into rows that are 8 m high.
const ROW_BITS: u32 = 35;

record! {
    /// Hides an entity from every other team that has no [`Detector`] near it. Systems may add and
    /// remove it.
    pub struct Cloaked = "rts.cloaked" {}

    /// Lets its owner's team see the cloaked entities around it, where the fog shows them.
    pub struct Detector = "rts.detector" {
        /// In metres from centre to centre, and taken as 256 if more.
        pub range: Fixed,
    }

    /// On a cloaked entity that some team detects. No player is shown it.
    pub struct Detected = "rts.detected" {
        /// Who detects it: bit 0 for player 1, and so on.
        pub players: u16,
    }
}

/// Working memory: each cloaked entity, by row and then from west to east.
struct Lurkers(Vec<Lurker>);

struct Lurker {
    at: Vector2,
    entity: Entity,
    players: u16,
}

impl Cache for Lurkers {
    const ID: &'static str = "rts.vision.cloaked";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self(Vec::new())
    }
}

/// `system` is [`SYSTEM`], with its place among the others.
pub(crate) fn install(game: &mut Builder, system: System) {
    game.component::<Cloaked>();
    game.present::<Cloaked>(Audience::Seen);
    game.component::<Detector>();
    game.present::<Detector>(Audience::Allies);
    game.component::<Detected>();
    game.present::<Detected>(Audience::Private);
    game.cache::<Lurkers>();
    game.start_system(System::new(START_SYSTEM).last(), detect);
    game.system(system, detect);
    on_new_unit(game, "rts.cloak", UnitStage::Equip, |tick, unit, row| {
        let (cloaked, detector) = fittings(row);
        cloaked.into_iter().for_each(|it| _ = tick.add(unit, it));
        detector.into_iter().for_each(|it| _ = tick.add(unit, it));
    });
}

/// What a type gives its units.
pub(crate) fn fittings(row: &UnitType) -> (Option<Cloaked>, Option<Detector>) {
    let detector = (row.detects > Fixed::ZERO).then_some(Detector { range: row.detects });
    (row.cloaked.get().then_some(Cloaked {}), detector)
}

/// Whether a cloak hides `entity` from `player`. The view must be limited to no player's.
#[inline]
pub(crate) fn hides(view: &View<'_>, player: Player, entity: Entity) -> bool {
    let detects = |it: &Detected| u32::from(it.players) << 1 >> player.0.min(31) & 1 != 0;
    view.has::<Cloaked>(entity)
        && player != Player::NOBODY
        && !view.are_allies(player, view.owner(entity))
        && !view.get(entity).is_some_and(detects)
}

fn key(at: Vector2) -> (i64, Fixed) {
    (at.y.raw() >> ROW_BITS, at.x)
}

fn detect(tick: &mut Tick<'_>) {
    tick.visit::<&Detected>(|tick, entity| _ = tick.remove::<Detected>(entity));
    let Lurkers(lurkers) = &mut *tick.cache_mut::<Lurkers>();
    lurkers.clear();
    lurkers.extend(tick.iter::<(&Transform, &Cloaked)>().map(|(entity, (at, _))| Lurker {
        at: within_world(at.position.xy()),
        entity,
        players: 0,
    }));
    if lurkers.is_empty() {
        return;
    }
    lurkers.sort_unstable_by_key(|lurker| (key(lurker.at), lurker.entity));
    let mut teams = [0; MAX_PLAYERS + 1];
    for player in tick.players() {
        let allies = tick.players().filter(|&other| tick.are_allies(player, other));
        teams[usize::from(player.0)] = allies.map(|ally| 1 << (ally.0 - 1)).sum();
    }
    for (detector, (at, &Detector { range })) in tick.iter::<(&Transform, &Detector)>() {
        let (centre, range) = (within_world(at.position.xy()), range.min(MAX_RANGE));
        let (team, corner) =
            (teams[usize::from(tick.owner(detector).0)], Vector2::new(range, range));
        let ((top, west), (bottom, east)) = (key(centre - corner), key(centre + corner));
        for row in top..=bottom {
            let first = lurkers.partition_point(|lurker| key(lurker.at) < (row, west));
            for lurker in lurkers[first..].iter_mut().take_while(|it| key(it.at) <= (row, east)) {
                if lurker.players & team != team && lurker.at.is_within(centre, range) {
                    lurker.players |= team;
                }
            }
        }
    }
    for &Lurker { entity, players, .. } in lurkers.iter().filter(|lurker| lurker.players != 0) {
        tick.add(entity, Detected { players });
    }
}

//! What a team's units have run into: standing units that plug a way, and unseen obstacles.

use samestep_core::math::Transform;
use samestep_core::{Audience, Builder, Entity, Player, Tick, View, record};

use crate::buildings::{Obstacle, known_obstacles, remembered};
use crate::ground::{Disc, Patch, cells_under, overlap, patch_of};

/// How long a team believes in a plug that it hears no more of.
const PLUG_SECONDS: u32 = 60;
/// A team keeps so many plugs. A further one replaces the oldest.
const MAX_PLUGS: usize = 256;

record! {
    /// An element of each player's list.
    pub(super) struct Hindrance = "rts.hindrance" {
        pub(super) patch: Patch,
        /// The obstacle, or the blocker if that is an ally.
        entity: Entity,
        /// The tick on which a plug is forgotten; 0 for an obstacle.
        until: u32,
        spare: u32,
    }
}

impl Hindrance {
    pub(super) fn is_plug(&self) -> bool {
        self.until != 0
    }

    fn holds(&self, view: &View<'_>, player: Player) -> bool {
        if !self.is_plug() {
            // Once it has been seen, the fog's memory takes over.
            let is_there = view.get(self.entity).map(Obstacle::patch) == Some(self.patch);
            let is_own = view.are_allies(player, view.owner(self.entity));
            let seen = remembered(view, player, self.entity).map(|it| it.footprint.patch());
            return is_there && !is_own && seen != Some(self.patch);
        }
        let stands = |at: &Transform| {
            let cell = [at.position.x, at.position.y].map(|part| part.floor_to_int());
            overlap(patch_of(cell.map(|part| part.min(i32::MAX - 1))), self.patch).is_some()
        };
        // What becomes of another team's blocker must not show, since it may be out of sight.
        view.tick() < self.until
            && (self.entity.is_null() || view.get(self.entity).is_some_and(stands))
    }
}

pub(super) fn install(game: &mut Builder) {
    game.list::<Hindrance>();
    game.present::<Hindrance>(Audience::Private);
}

/// Tells the team of `player` that `blocker` and others stand in the way within a disc.
///
/// The team's routes then go round it or by another way, unless that is much longer.
pub(crate) fn report_plug(tick: &mut Tick<'_>, player: Player, blocker: Entity, disc: Disc) {
    let until = tick.tick().saturating_add(PLUG_SECONDS * tick.tick_rate());
    let patch = cells_under(disc.centre, disc.radius);
    let entity = if tick.are_allies(player, tick.owner(blocker)) { blocker } else { Entity::NULL };
    tell_team(tick, player, Hindrance { patch, entity, until, spare: 0 });
}

/// Tells the team of `player` of the obstacles that one of its units touches within `patch`.
pub(crate) fn report_bump(tick: &mut Tick<'_>, player: Player, patch: Patch) {
    let mut touched = Vec::new();
    known_obstacles(tick, Player::NOBODY, &mut touched);
    touched.retain(|it| overlap(it.obstacle.patch(), patch).is_some());
    for (entity, patch) in touched.into_iter().map(|it| (it.entity, it.obstacle.patch())) {
        let hindrance = Hindrance { patch, entity, ..Hindrance::default() };
        if hindrance.holds(tick, player) {
            tell_team(tick, player, hindrance);
        }
    }
}

fn tell_team(tick: &mut Tick<'_>, player: Player, news: Hindrance) {
    for ally in tick.players() {
        if !tick.are_allies(player, ally) {
            continue;
        }
        let Some(mut list) = tick.list_mut::<Hindrance>(ally) else { continue };
        let covers = |it: &&mut Hindrance| {
            it.is_plug() == news.is_plug() && overlap(it.patch, news.patch) == Some(news.patch)
        };
        if let Some(known) = list.iter_mut().find(covers) {
            known.until = news.until;
            continue;
        }
        if list.iter().filter(|it| it.is_plug()).nth(MAX_PLUGS - 1).is_some() && news.is_plug() {
            list.iter().position(Hindrance::is_plug).and_then(|oldest| list.remove(oldest));
        }
        list.push(news);
    }
}

/// Drops the hindrances that hold no longer.
pub(crate) fn forget_hindrances(tick: &mut Tick<'_>) {
    for player in tick.players() {
        let all = tick.list::<Hindrance>(player);
        if !all.iter().all(|it| it.holds(tick, player)) {
            let kept: Vec<_> = all.iter().filter(|it| it.holds(tick, player)).copied().collect();
            if let Some(mut list) = tick.list_mut(player) {
                list.splice(0..usize::MAX, &kept);
            }
        }
    }
}

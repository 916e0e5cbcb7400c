//! The buildings that a team knows of. `rts.vision` keeps the memory that this reads.

use samestep_core::math::{Quaternion, Transform, Vector};
use samestep_core::{Entity, Player, Ref, View, record};

use super::{Gate, Obstacle};
use crate::map::FogGrid;
use crate::units::UnitType;

record! {
    /// Makes players remember an entity as they do those with an [`Obstacle`].
    pub struct Landmark = "rts.landmark" {
        /// For the game to tell what to draw, if the entity has no unit type.
        pub kind: u64,
    }

    /// An element of each player's list: another's building or landmark as it was last seen.
    ///
    /// The list is in entity order. An element stays until its place is seen without it.
    pub struct LastSeen = "rts.last_seen" {
        /// Where it stood.
        pub position: Vector,
        /// How it was turned.
        pub rotation: Quaternion,
        /// It may be gone by now.
        pub entity: Entity,
        /// Null if it was no unit.
        pub unit_type: Ref<UnitType>,
        /// That of its [`Landmark`], or 0.
        pub kind: u64,
        /// Its obstacle, or one without width and height.
        pub footprint: Obstacle,
        /// Its owner's number, or 0 for nobody.
        pub owner: u32,
        /// The last tick on which it was seen. While it is in sight, that is the current one.
        pub tick: u32,
    }
}

/// An obstacle as one team knows it. It may be gone by now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownObstacle {
    pub(crate) entity: Entity,
    pub(crate) obstacle: Obstacle,
    /// Whether it is a gate of that team's.
    pub(crate) is_open: bool,
}

/// Replaces `known` with the obstacles that `player` plans with, in entity order.
///
/// Those of the player's team are as they are, and so are those without a place to be seen at.
/// The others are as they were last seen.
pub(crate) fn known_obstacles(view: &View<'_>, player: Player, known: &mut Vec<KnownObstacle>) {
    let view = view.unlimited();
    let sees_all = player == Player::NOBODY || !FogGrid::is_laid(&view);
    let is_ally = |entity| player != Player::NOBODY && view.are_allies(player, view.owner(entity));
    let is_plain = |entity| sees_all || is_ally(entity) || !view.has::<Transform>(entity);
    known.clear();
    let live = view.iter::<&Obstacle>().filter(|&(entity, _)| is_plain(entity));
    known.extend(live.map(|(entity, &obstacle)| KnownObstacle {
        entity,
        obstacle,
        is_open: is_ally(entity) && view.has::<Gate>(entity),
    }));
    if !sees_all {
        let others = view.list::<LastSeen>(player).iter().filter(|seen| {
            let was_allied = view.are_allies(player, Player(seen.owner as u8));
            seen.footprint.width > 0 && !was_allied && !is_ally(seen.entity)
        });
        known.extend(others.map(|seen| KnownObstacle {
            entity: seen.entity,
            obstacle: seen.footprint,
            is_open: false,
        }));
    }
    known.sort_by_key(|known| known.entity);
}

/// Another's building or landmark as `player` last saw it; `None` once its place was seen empty.
pub(crate) fn remembered(view: &View<'_>, player: Player, entity: Entity) -> Option<LastSeen> {
    let list = view.list::<LastSeen>(player);
    list.binary_search_by_key(&entity, |seen| seen.entity).ok().map(|found| list[found])
}

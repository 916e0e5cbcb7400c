//! Who may see what.

use crate::entity::{Entity, Player};
use crate::game::access::{Scope, View};
use crate::math::Vector;

/// Who is shown a component, list, singleton or event. Observers are shown everything presented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// Its owner.
    Owner,
    /// Its owner's team.
    Allies,
    /// Whoever sees its entity. What has no position is seen by allies, or by all if it has no owner.
    Seen,
    /// Everyone, even of an entity that they cannot see.
    All,
    /// No player and no observer: it is a module's own working state.
    Private,
}

/// Something that a [visibility filter](crate::Builder::visibility) is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Sighting {
    /// Where it is.
    pub position: Vector,
    /// The entity. When an event is asked about, it may be gone already.
    pub entity: Entity,
    /// Its owner.
    pub owner: Player,
}

impl Sighting {
    pub(crate) fn new(entity: Entity, owner: Player, position: Vector) -> Self {
        Self { position, entity, owner }
    }
}

impl View<'_> {
    /// The same view without a player's limits, for a module's query that needs private state to
    /// work out what that player may know.
    pub fn unlimited(&self) -> View<'_> {
        match self.scope {
            Scope::SeenBy(_) => self.with_scope(Scope::Everything),
            scope => self.with_scope(scope),
        }
    }

    /// Whether the entity has [teleported](crate::Tick::teleport) so far in this tick.
    pub fn has_teleported(&self, entity: Entity) -> bool {
        self.world().teleported.contains(entity.index() as usize)
    }

    /// Sets a flag for each of `sightings`.
    pub(crate) fn filter_sightings(
        &self,
        viewer: Player,
        sightings: &[Sighting],
        seen: &mut [bool],
    ) {
        let Some(filter) = self.rules.visibility.as_ref().filter(|_| viewer != Player::NOBODY)
        else {
            return seen.fill(true);
        };
        seen.fill(false);
        filter(&self.with_scope(Scope::Everything), viewer, sightings, seen);
        for (seen, sighting) in seen.iter_mut().zip(sightings) {
            *seen |= sighting.owner == viewer;
        }
    }

    /// The filter's answer for one thing.
    pub(crate) fn sees(&self, viewer: Player, sighting: Sighting) -> bool {
        let mut seen = [false];
        self.filter_sightings(viewer, &[sighting], &mut seen);
        seen[0]
    }

    /// `is_seen` gives the filter's answer, or `None` for something without a position.
    #[inline]
    pub(crate) fn is_in_audience(
        &self,
        viewer: Player,
        audience: Audience,
        owner: Player,
        is_seen: impl FnOnce() -> Option<bool>,
    ) -> bool {
        match audience {
            Audience::Private => false,
            _ if viewer == Player::NOBODY || viewer == owner => true,
            Audience::Owner => false,
            Audience::Allies => self.are_allies(viewer, owner),
            Audience::Seen if self.rules.visibility.is_none() => true,
            Audience::Seen => is_seen()
                .unwrap_or_else(|| owner == Player::NOBODY || self.are_allies(viewer, owner)),
            Audience::All => true,
        }
    }
}

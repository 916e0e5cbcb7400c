//! Who may see what.

use super::Visibility;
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
    /// Every player who sees its entity. Without a position, it is shown to its owner's team, or to
    /// everyone if it has no owner.
    Seen,
    /// Every player, even those who cannot see its entity.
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
    /// The entity. If the filter is asked about an event, it may already be destroyed.
    pub entity: Entity,
    /// Its owner.
    pub owner: Player,
}

impl Sighting {
    /// A sighting of `owner`'s entity at `position`.
    pub fn new(entity: Entity, owner: Player, position: Vector) -> Self {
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
        let filters = self.rules.visibility.split_first().filter(|_| viewer != Player::NOBODY);
        let Some(((_, first), others)) = filters else { return seen.fill(true) };
        let whole = self.with_scope(Scope::Everything);
        seen.fill(false);
        first(&whole, viewer, sightings, seen);
        for (_, filter) in others {
            whole.hide_by(filter, viewer, sightings, seen);
        }
        for (seen, sighting) in seen.iter_mut().zip(sightings) {
            *seen |= sighting.owner == viewer;
        }
    }

    /// The IDs of the game's [visibility filters](crate::Builder::visibility), ascending.
    pub fn visibility_filters(&self) -> impl Iterator<Item = &str> {
        self.rules.visibility.iter().map(|(id, _)| id.as_str())
    }

    /// Clears the flag of each sighting that the filter `id` hides from `player`, so that a
    /// module's rules can obey what frames do. In a parallel system the filter can read only what
    /// that system declared.
    pub fn apply_visibility_filter(
        &self,
        id: &str,
        player: Player,
        sightings: &[Sighting],
        seen: &mut [bool],
    ) {
        let filter = self.rules.visibility.iter().find(|(known, _)| known == id);
        if let Some((_, filter)) = filter.filter(|_| player != Player::NOBODY) {
            self.unlimited().hide_by(filter, player, sightings, seen);
        }
    }

    fn hide_by(
        &self,
        filter: &Visibility,
        viewer: Player,
        sightings: &[Sighting],
        seen: &mut [bool],
    ) {
        const BATCH: usize = 256;
        for (sightings, seen) in sightings.chunks(BATCH).zip(seen.chunks_mut(BATCH)) {
            let mut shown = [false; BATCH];
            filter(self, viewer, sightings, &mut shown[..sightings.len()]);
            for ((seen, shown), sighting) in seen.iter_mut().zip(shown).zip(sightings) {
                *seen &= shown || sighting.owner == viewer;
            }
        }
    }

    /// The filters' answer for one thing.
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
            Audience::Seen if self.rules.visibility.is_empty() => true,
            Audience::Seen => is_seen()
                .unwrap_or_else(|| owner == Player::NOBODY || self.are_allies(viewer, owner)),
            Audience::All => true,
        }
    }
}

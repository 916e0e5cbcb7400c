//! Reading types that are known only at run time, and the checks that every read passes.

use std::any::Any;

use samestep_config::{Key, SettingValue, Table};

use super::view::Scope;
use super::{TypeClaim, View};
use crate::entity::{Entity, Player, Subject};
use crate::error::AccessError;
use crate::game::definition::Kind;
use crate::game::presentation::{Audience, Sighting};
use crate::game::world::cache::CacheRef;
use crate::storage::Lists;

/// The forms that the C ABI uses. Each is the typed method of the same name, with errors in place
/// of absence and panics.
impl<'w> View<'w> {
    /// The content table whose ID has this key, whatever its fields.
    pub fn table_with_key(&self, key: Key) -> Option<&'w Table> {
        self.rules.config.table(key)
    }

    /// Whether the type is registered in this role, with this size.
    #[inline]
    pub fn check_type(&self, kind: Kind, ty: impl Into<TypeClaim>) -> Result<(), AccessError> {
        self.rules.catalogue(kind).checked_slot(ty.into()).map(drop)
    }

    /// Whether `bytes` are a valid value of a type that is registered in this role.
    pub fn accepts(&self, kind: Kind, key: Key, bytes: &[u8]) -> bool {
        let types = self.rules.catalogue(kind);
        types.slot(key).is_ok_and(|slot| types.schema(slot).accepts(bytes))
    }

    /// See [`get`](Self::get).
    #[inline]
    pub fn get_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        entity: Entity,
    ) -> Result<&[u8], AccessError> {
        let slot = self.readable_slot(Kind::Component, ty.into())?;
        let index = self.shown_index(entity, self.component_audience(slot))?;
        self.state().columns[slot].get(index).ok_or(AccessError::Absent)
    }

    /// See [`has`](Self::has).
    #[inline]
    pub fn has_type(&self, ty: TypeClaim, entity: Entity) -> Result<bool, AccessError> {
        let slot = self.rules.catalogue(Kind::Component).named_slot(ty)?;
        let index = self.shown_index(entity, self.component_audience(slot));
        Ok(index.is_ok_and(|index| self.state().columns[slot].present().contains(index)))
    }

    /// The same for a component that is known only by its key.
    #[inline]
    pub fn has_key(&self, key: Key, entity: Entity) -> bool {
        self.has_type(key.into(), entity) == Ok(true)
    }

    /// See [`list`](Self::list).
    pub fn list_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        subject: Subject,
    ) -> Result<&[u8], AccessError> {
        let slot = match subject {
            // A parallel system edits only entities' lists, so it has nothing to declare.
            Subject::World => self.rules.catalogue(Kind::List).checked_slot(ty.into())?,
            _ => self.readable_slot(Kind::List, ty.into())?,
        };
        let list = self.list_slot(subject, self.rules.catalogue(Kind::List).audience(slot))?;
        Ok(self.state().lists[slot].get(list))
    }

    /// See [`singleton`](Self::singleton), [`player_singleton`](Self::player_singleton) and
    /// [`input`](Self::input).
    pub fn singleton_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        subject: Subject,
    ) -> Result<&[u8], AccessError> {
        let ty = ty.into();
        let (slot, row) = self.singleton_place(ty, subject)?;
        Ok(match row {
            None => &self.state().singletons[slot],
            Some(row) => &self.state().player_singletons[slot][row * ty.size..][..ty.size],
        })
    }

    /// See [`seat`](Self::seat). The bytes may be unaligned.
    pub fn seat_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        player: Player,
    ) -> Result<&'w [u8], AccessError> {
        self.readable_slot(Kind::Seat, ty.into())?;
        let row = self.state().player_row(player).ok_or(AccessError::UnknownPlayer)?;
        Ok(&self.setup().seats()[row].data)
    }

    /// See [`Setup::part`](crate::Setup::part).
    pub fn setup_part_bytes(&self, ty: impl Into<TypeClaim>) -> Result<&'w [u8], AccessError> {
        let ty = ty.into();
        self.readable_slot(Kind::SetupPart, ty).map(|_| self.setup().part_bytes(ty.key))
    }

    /// See [`event`](Self::event).
    pub fn event_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        nth: usize,
    ) -> Result<(Subject, &[u8]), AccessError> {
        let slot = self.readable_slot(Kind::Event, ty.into())?;
        match (self.world().events.nth(slot, nth), self.scope) {
            (None, _) | (_, Scope::SeenBy(_)) => Err(AccessError::Absent),
            (Some((event, payload)), _) => Ok((event.subject, payload)),
        }
    }

    /// See [`setting`](Self::setting). Local settings are absent.
    pub fn setting_value(&self, key: Key) -> Result<&'w SettingValue, AccessError> {
        let setting = self.rules.config.setting(key).filter(|setting| !setting.is_local());
        setting.map(|setting| setting.value()).ok_or(AccessError::Unregistered)
    }

    /// See [`content`](Self::content) and [`rows`](Self::rows).
    #[inline]
    pub fn table(&self, ty: impl Into<TypeClaim>) -> Result<&'w Table, AccessError> {
        self.rules.table(ty.into())
    }

    /// See [`cache`](Self::cache).
    pub fn cache_with_key<C: Any>(&self, key: Key) -> Result<CacheRef<'w, C>, AccessError> {
        // Serial code in another language may write through what it reads here.
        if self.is_alone() {
            self.environment.caches.count_loan();
        }
        self.environment.caches.read(key, self.is_in_parallel()).ok_or(AccessError::Unregistered)
    }

    /// Frames have a pose for whatever is seen, so the transform needs no presenting.
    #[inline]
    pub(crate) fn component_audience(&self, slot: usize) -> Option<Audience> {
        let Scope::SeenBy(_) = self.scope else { return None };
        let presented = self.rules.catalogue(Kind::Component).audience(slot);
        presented.or((slot == self.rules.transform_slot).then_some(Audience::Seen))
    }

    /// The entity's index, if it is readable and this view may see its state with this `audience`.
    #[inline(always)]
    pub(crate) fn shown_index(
        &self,
        entity: Entity,
        audience: Option<Audience>,
    ) -> Result<usize, AccessError> {
        let index = self.state().entities.readable_index(entity).ok_or(AccessError::StaleEntity)?;
        // A hidden entity answers like a dead one, so that asking gives nothing away.
        if self.shows(index, audience) { Ok(index) } else { Err(AccessError::StaleEntity) }
    }

    /// Whether this view may see state with this audience on the entity at `index`.
    #[inline(always)]
    pub(crate) fn shows(&self, index: usize, audience: Option<Audience>) -> bool {
        let Scope::SeenBy(viewer) = self.scope else { return true };
        self.shows_to(viewer, index, audience)
    }

    /// Out of line, so that a system's every lookup need not be a call.
    #[inline(never)]
    fn shows_to(&self, viewer: Player, index: usize, audience: Option<Audience>) -> bool {
        let owner = self.state().entities.owners()[index];
        self.is_in_audience(viewer, audience.unwrap_or(default_audience(owner)), owner, || {
            let position = self.state().transform(self.rules, index)?.position;
            let sighting = Sighting::new(self.state().entities.handle(index), owner, position);
            Some(self.sees(viewer, sighting))
        })
    }

    /// Whether this view may see state that belongs to `holder`, which is nobody for the world.
    fn shows_holding(&self, holder: Player, audience: Option<Audience>) -> Result<(), AccessError> {
        let Scope::SeenBy(viewer) = self.scope else { return Ok(()) };
        let audience = audience.unwrap_or(default_audience(holder));
        let is_shown = self.is_in_audience(viewer, audience, holder, || None);
        is_shown.then_some(()).ok_or(AccessError::Absent)
    }

    pub(crate) fn list_slot(
        &self,
        subject: Subject,
        audience: Option<Audience>,
    ) -> Result<usize, AccessError> {
        match subject {
            Subject::World => self.shows_holding(Player::NOBODY, audience).map(|()| 0),
            Subject::Player(player) => {
                let row = self.state().player_row(player).ok_or(AccessError::UnknownPlayer)?;
                self.shows_holding(player, audience).map(|()| row + 1)
            }
            Subject::Entity(entity) => self.shown_index(entity, audience).map(Lists::entity_slot),
        }
    }

    /// A singleton's slot, and its player's row unless it is the world's.
    pub(crate) fn singleton_place(
        &self,
        ty: TypeClaim,
        subject: Subject,
    ) -> Result<(usize, Option<usize>), AccessError> {
        let (kind, holder, row) = match subject {
            Subject::World => (Kind::Singleton, Player::NOBODY, Ok(None)),
            Subject::Player(player) => {
                let row = self.state().player_row(player).ok_or(AccessError::UnknownPlayer);
                (Kind::PlayerSingleton, player, row.map(Some))
            }
            Subject::Entity(_) => return Err(AccessError::Unregistered),
        };
        let slot = self.readable_slot(kind, ty)?;
        self.shows_holding(holder, self.rules.catalogue(kind).audience(slot))?;
        Ok((slot, row?))
    }
}

/// The audience of state that was declared without one. A player's state is hidden from others, so
/// that a bot cannot read an enemy's plans. The world's is not, since a module's queries need it.
fn default_audience(owner: Player) -> Audience {
    if owner == Player::NOBODY { Audience::Seen } else { Audience::Owner }
}

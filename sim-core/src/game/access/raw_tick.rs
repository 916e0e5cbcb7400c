//! Changing types that are known only at run time.

use super::{Tick, TypeClaim};
use crate::entity::{Entity, Player, Subject};
use crate::error::AccessError;
use crate::game::definition::Kind;
use crate::game::world::events::Emitted;
use crate::game::world::journal::Place;
use crate::game::world::spatial::Neighbor;
use crate::game::world::timers::{Head, Timer};
use crate::math::Transform;
use crate::storage::RawList;

/// The forms that the C ABI uses. Each is the typed method of the same name, with errors in place
/// of absence and panics. Components and singletons do not move while a system runs.
impl Tick<'_> {
    #[inline]
    fn component_place(
        &self,
        ty: TypeClaim,
        entity: Entity,
    ) -> Result<(usize, usize), AccessError> {
        Ok((self.readable_slot(Kind::Component, ty)?, self.shown_index(entity, None)?))
    }

    /// See [`get_mut`](Self::get_mut).
    #[inline]
    pub fn get_bytes_mut(
        &mut self,
        ty: impl Into<TypeClaim>,
        entity: Entity,
    ) -> Result<&mut [u8], AccessError> {
        let (slot, index) = self.component_place(ty.into(), entity)?;
        self.world_mut().changes.note(entity, Some(slot));
        self.before_writing(Place::Row { slot, index });
        self.state_mut().columns[slot].get_mut(index).ok_or(AccessError::Absent)
    }

    /// See [`add`](Self::add).
    pub fn add_bytes(
        &mut self,
        ty: impl Into<TypeClaim>,
        entity: Entity,
        value: &[u8],
    ) -> Result<&mut [u8], AccessError> {
        let (slot, index) = self.component_place(ty.into().sized_as(value), entity)?;
        let state = self.state();
        if slot == self.rules.transform_slot && !state.columns[slot].present().contains(index) {
            let position = bytemuck::pod_read_unaligned::<Transform>(value).position.xy();
            self.world_mut().spatial.admit(Neighbor { entity, position });
        }
        self.world_mut().changes.note(entity, Some(slot));
        self.before_writing(Place::Row { slot, index });
        let row = self.state_mut().columns[slot].insert(index);
        row.copy_from_slice(value);
        Ok(row)
    }

    /// See [`remove`](Self::remove).
    pub fn remove_key(
        &mut self,
        ty: impl Into<TypeClaim>,
        entity: Entity,
    ) -> Result<(), AccessError> {
        let slot = self.rules.catalogue(Kind::Component).named_slot(ty.into())?;
        let index = self.shown_index(entity, None)?;
        self.world_mut().changes.note(entity, Some(slot));
        self.before_writing(Place::Row { slot, index });
        let state = self.state_mut();
        if !state.columns[slot].remove(index) {
            return Err(AccessError::Absent);
        }
        state.removed.push((slot, index));
        Ok(())
    }

    /// See [`list_mut`](Self::list_mut).
    pub fn list_bytes_mut(
        &mut self,
        ty: impl Into<TypeClaim>,
        subject: Subject,
    ) -> Result<RawList<'_>, AccessError> {
        let ty = ty.into();
        let (slot, list) = (self.readable_slot(Kind::List, ty)?, self.list_slot(subject, None)?);
        self.before_writing(Place::List { slot, list });
        Ok(self.state_mut().lists[slot].edit(list, ty.size))
    }

    /// See [`singleton_mut`](Self::singleton_mut) and
    /// [`player_singleton_mut`](Self::player_singleton_mut).
    pub fn singleton_bytes_mut(
        &mut self,
        ty: impl Into<TypeClaim>,
        subject: Subject,
    ) -> Result<&mut [u8], AccessError> {
        let ty = ty.into();
        let (slot, row) = self.singleton_place(ty, subject)?;
        self.before_writing(row.map_or(Place::Singleton(slot), |_| Place::PlayerSingleton(slot)));
        Ok(match row {
            None => &mut self.state_mut().singletons[slot],
            Some(row) => &mut self.state_mut().player_singletons[slot][row * ty.size..][..ty.size],
        })
    }

    /// See [`emit`](Self::emit).
    pub fn emit_bytes(
        &mut self,
        ty: impl Into<TypeClaim>,
        subject: Subject,
        payload: &[u8],
    ) -> Result<(), AccessError> {
        let (rules, state) = (self.rules, self.state());
        let events = rules.catalogue(Kind::Event);
        let slot = events.checked_slot(ty.into().sized_as(payload))?;
        let (owner, position) = match subject {
            Subject::World => (Player::NOBODY, None),
            Subject::Player(player) => {
                state.player_row(player).ok_or(AccessError::UnknownPlayer)?;
                (player, None)
            }
            Subject::Entity(entity) => {
                let transform = state.transform(rules, self.shown_index(entity, None)?);
                (state.owner(entity), transform.map(|transform| transform.position))
            }
        };
        let event = Emitted { slot, subject, owner, position };
        self.world_mut().events.push(event, events.schema(slot), payload);
        Ok(())
    }

    /// See [`start_timer`](Self::start_timer).
    pub fn start_timer_bytes(
        &mut self,
        ty: impl Into<TypeClaim>,
        target: Entity,
        message: &[u8],
        delay_ticks: u32,
        period_ticks: u32,
    ) -> Result<Timer, AccessError> {
        let messages = self.rules.catalogue(Kind::Message);
        let slot = messages.checked_slot(ty.into().sized_as(message))?;
        let due_tick = self.tick().saturating_add(delay_ticks.max(1));
        let head = Head { id: Timer::default(), target, due_tick, period_ticks };
        self.before_writing(Place::Timers);
        let (timer, room) = self.state_mut().timers.start(slot, head);
        let stored = &mut room[..message.len()];
        stored.copy_from_slice(message);
        messages.schema(slot).clear_padding(stored);
        Ok(timer)
    }
}

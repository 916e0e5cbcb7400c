//! The context of a parallel system for one entity.
#![allow(unsafe_code)]

use std::ops::{Deref, Range};

use samestep_config::Key;

use super::effects::{Effect, Effects};
use super::{ListMut, TypeClaim, View, if_known, if_present, misuse};
use crate::entity::{Entity, Player, Subject};
use crate::error::AccessError;
use crate::game::definition::{Access, Kind};
use crate::game::world::spawns::Cause;
use crate::math::Random;
use crate::reflect::Record;
use crate::storage::{Lists, RawList};

const MAX_STREAMS: usize = 16;

/// Names a stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(pub Key);

impl Stream {
    pub(crate) const WORLD_ID: &str = "sim.random";

    /// The stream that `random` returns.
    pub const WORLD: Self = Self::new(Self::WORLD_ID);

    /// The stream with this ID.
    pub const fn new(id: &str) -> Self {
        Self(Key::of(id))
    }
}

/// The context of a parallel system while it runs for one entity. It dereferences to a [`View`]
/// that reads only the components and lists that the system declared.
///
/// Messages, events, spawns, additions and removals take effect after the system, in the order of
/// the entities that asked for them. It can read caches, but not change them:
///
/// ```compile_fail,E0277
/// fn change<C: samestep_core::Cache>(step: &samestep_core::Step<'_>) {
///     step.cache_mut::<C>();
/// }
/// ```
pub struct Step<'w> {
    pub(crate) view: View<'w>,
    pub(crate) access: &'w Access,
    pub(crate) system: Key,
    pub(crate) index: usize,
    pub(crate) effects: &'w mut Effects,
    /// The streams that have been drawn from, each with the index that it was derived for. It never
    /// outgrows its capacity, so pointers into it stay valid.
    pub(crate) streams: &'w mut Vec<(Stream, usize, Random)>,
}

impl<'w> Deref for Step<'w> {
    type Target = View<'w>;

    #[inline]
    fn deref(&self) -> &View<'w> {
        &self.view
    }
}

/// No type has this trait. It turns a parallel system's call of `cache_mut` into a compile error.
#[diagnostic::on_unimplemented(
    message = "a parallel system can only read the cache `{Self}`",
    note = "bring it up to date in an earlier serial system, and read it with `cache`"
)]
pub trait WritableInParallel {}

impl Step<'_> {
    /// Hides [`View::cache_mut`]: which entities saw a change would depend on thread timing.
    #[doc(hidden)]
    pub fn cache_mut<C: WritableInParallel>(&self) -> C {
        unreachable!("no type has the trait")
    }

    /// The entity that the system is running for.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.state().entities.handle(self.index)
    }

    /// This entity's own random numbers for this system and tick.
    pub fn random(&mut self) -> &mut Random {
        self.stream(Stream::WORLD)
    }

    /// Like [`random`](Self::random), but independent of it. The stream need not be declared.
    ///
    /// # Panics
    /// If one entity uses more than 16 streams.
    pub fn stream(&mut self, stream: Stream) -> &mut Random {
        self.try_stream(stream).unwrap_or_else(|error| misuse("random", error))
    }

    /// This entity's list, which the system declared that it [edits](crate::System::edits_list).
    pub fn list_mut<T: Record>(&mut self) -> ListMut<'_, T> {
        let list = self.list_bytes_mut(TypeClaim::of::<T>());
        ListMut::new(list.unwrap_or_else(|error| misuse(T::ID, error)))
    }

    /// Sends a message to an entity, or with a null target to the handler alone.
    pub fn send<M: Record>(&mut self, target: Entity, message: M) {
        if_present::<M, _>(self.send_bytes(
            TypeClaim::of::<M>(),
            target,
            bytemuck::bytes_of(&message),
        ));
    }

    /// Emits an event.
    pub fn emit<E: Record>(&mut self, subject: impl Into<Subject>, event: E) {
        if_present::<E, _>(self.emit_bytes(
            TypeClaim::of::<E>(),
            subject.into(),
            bytemuck::bytes_of(&event),
        ));
    }

    /// Spawns an entity. Add its components through the returned [`Spawn`].
    pub fn spawn(&mut self, owner: Player) -> Spawn<'_> {
        let cause = Cause::new(self.system.0, self.entity());
        self.effects.queue.push(Effect::Spawn { owner, cause });
        Spawn { view: &self.view, effects: self.effects }
    }

    /// Adds a component to any entity, or replaces it.
    pub fn add<T: Record>(&mut self, entity: Entity, value: T) {
        if_present::<T, _>(self.add_bytes(
            TypeClaim::of::<T>(),
            entity,
            bytemuck::bytes_of(&value),
        ));
    }

    /// Removes a component from any entity.
    pub fn remove<T: Record>(&mut self, entity: Entity) {
        if_known::<T, _>(self.remove_key(TypeClaim::of::<T>(), entity));
    }

    /// Destroys any entity.
    pub fn destroy(&mut self, entity: Entity) {
        self.effects.queue.push(Effect::Destroy { entity });
    }

    /// Tells frames not to interpolate this tick's change to this entity's transform.
    pub fn teleport(&mut self) {
        self.effects.queue.push(Effect::Teleport { entity: self.entity() });
    }

    /// Stops the match once this system returns, as a panic would.
    pub fn fail(&self, message: impl Into<String>) {
        self.environment.failure.raise(message.into());
    }
}

/// The forms that the C ABI uses. Each is the typed method of the same name, with errors in place
/// of panics.
impl Step<'_> {
    /// See [`stream`](Self::stream).
    pub fn try_stream(&mut self, stream: Stream) -> Result<&mut Random, AccessError> {
        if self.streams.first().is_some_and(|&(_, index, _)| index != self.index) {
            self.streams.clear();
        }
        let position = self.streams.iter().position(|&(used, _, _)| used == stream);
        let position = position.unwrap_or(self.streams.len());
        if position == MAX_STREAMS {
            return Err(AccessError::Limit("an entity uses at most 16 random streams in a system"));
        }
        if position == self.streams.len() {
            let path =
                [self.system.0, stream.0.0, self.tick().into(), bytemuck::cast(self.entity())];
            let random = Random::derive(self.setup().seed(), &path);
            self.streams.reserve(MAX_STREAMS - position);
            self.streams.push((stream, self.index, random));
        }
        Ok(&mut self.streams[position].2)
    }

    /// See [`list_mut`](Self::list_mut).
    pub fn list_bytes_mut(&mut self, ty: TypeClaim) -> Result<RawList<'_>, AccessError> {
        let slot = self.rules.catalogue(Kind::List).checked_slot(ty)?;
        if !self.access.edited_lists.contains(&slot) {
            return Err(AccessError::Undeclared);
        }
        // SAFETY: this entity is in no other batch, no entity's list of this type is readable
        // through the view, and the result borrows this step.
        Ok(unsafe {
            self.view.state().lists[slot].edit_shared(Lists::entity_slot(self.index), ty.size)
        })
    }

    /// See [`send`](Self::send).
    pub fn send_bytes(
        &mut self,
        ty: TypeClaim,
        target: Entity,
        message: &[u8],
    ) -> Result<(), AccessError> {
        let (slot, payload) = keep(&self.view, self.effects, Kind::Message, ty, message)?;
        self.effects.queue.push(Effect::Send { slot, sender: self.entity(), target, payload });
        Ok(())
    }

    /// See [`emit`](Self::emit).
    pub fn emit_bytes(
        &mut self,
        ty: TypeClaim,
        subject: Subject,
        event: &[u8],
    ) -> Result<(), AccessError> {
        let (_, payload) = keep(&self.view, self.effects, Kind::Event, ty, event)?;
        self.effects.queue.push(Effect::Emit { key: ty.key, subject, payload });
        Ok(())
    }

    /// See [`add`](Self::add).
    pub fn add_bytes(
        &mut self,
        ty: TypeClaim,
        entity: Entity,
        value: &[u8],
    ) -> Result<(), AccessError> {
        add_later(&self.view, self.effects, ty, Some(entity), value)
    }

    /// See [`remove`](Self::remove).
    pub fn remove_key(&mut self, ty: TypeClaim, entity: Entity) -> Result<(), AccessError> {
        self.rules.catalogue(Kind::Component).named_slot(ty)?;
        self.effects.queue.push(Effect::Remove { key: ty.key, entity });
        Ok(())
    }
}

fn keep(
    view: &View<'_>,
    effects: &mut Effects,
    kind: Kind,
    ty: TypeClaim,
    value: &[u8],
) -> Result<(usize, Range<usize>), AccessError> {
    let slot = view.rules.catalogue(kind).checked_slot(ty.sized_as(value))?;
    Ok((slot, effects.payloads.push_aligned(value)))
}

fn add_later(
    view: &View<'_>,
    effects: &mut Effects,
    ty: TypeClaim,
    entity: Option<Entity>,
    value: &[u8],
) -> Result<(), AccessError> {
    let (_, payload) = keep(view, effects, Kind::Component, ty, value)?;
    effects.queue.push(Effect::Add { key: ty.key, entity, payload });
    Ok(())
}

/// An entity that will be spawned once the parallel system has finished.
pub struct Spawn<'a> {
    view: &'a View<'a>,
    effects: &'a mut Effects,
}

impl Spawn<'_> {
    /// Gives it a component.
    pub fn with<T: Record>(mut self, value: T) -> Self {
        if_present::<T, _>(self.add_bytes(TypeClaim::of::<T>(), bytemuck::bytes_of(&value)));
        self
    }

    /// [`with`](Self::with) for a type that is known only by its key.
    pub fn add_bytes(&mut self, ty: TypeClaim, value: &[u8]) -> Result<(), AccessError> {
        add_later(self.view, self.effects, ty, None, value)
    }
}

//! Changing a world from serial code.

use std::ops::Deref;

use super::view::{Hold, Scope};
use super::{ListMut, TypeClaim, View, if_known, if_present, misuse};
use crate::entity::{Entity, Player, Subject};
use crate::game::access::Stream;
use crate::game::definition::Kind;
use crate::game::world::journal::{Change, Place};
use crate::game::world::state::State;
use crate::game::world::timers::Timer;
use crate::game::world::{Environment, World};
use crate::jobs::Jobs;
use crate::math::Random;
use crate::reflect::Record;

/// The context of a serial system or a handler, through which it changes the world. It dereferences
/// to a [`View`].
///
/// A missing entity, component or player is never an error. Writing a type that was not declared
/// is, and stops the match.
pub struct Tick<'w> {
    view: View<'w>,
}

impl<'w> Deref for Tick<'w> {
    type Target = View<'w>;

    #[inline]
    fn deref(&self) -> &View<'w> {
        &self.view
    }
}

impl<'w> Tick<'w> {
    pub(crate) fn new(environment: &'w Environment, world: &'w mut World) -> Self {
        world.changes.end();
        Self { view: View::new(environment, Hold::Exclusive(world), Scope::Everything) }
    }

    #[inline]
    pub(crate) fn world_mut(&mut self) -> &mut World {
        match &mut self.view.hold {
            Hold::Exclusive(world) => world,
            Hold::Shared(_) => unreachable!("a tick holds its world exclusively"),
        }
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut State {
        &mut self.world_mut().state
    }

    /// A new entity without components, usable at once. It is null if `owner` has no seat (and is
    /// not nobody), or the world is [full](crate::MAX_ENTITIES).
    pub fn spawn(&mut self, owner: Player) -> Entity {
        if !self.can_own(owner) {
            return Entity::NULL;
        }
        let (tick, world) = (self.tick(), self.world_mut());
        let used = world.state.entities.generations().len();
        let Some(entity) = world.state.entities.spawn(owner) else { return Entity::NULL };
        let index = entity.index() as usize;
        world.journal.note(Change::Spawned { index, is_new_index: index == used });
        world.spawns.record(entity, owner, tick);
        entity
    }

    /// Destroys a live entity. Loops skip it from now on; it stays readable until the tick ends.
    pub fn destroy(&mut self, entity: Entity) -> bool {
        if self.is_alive(entity) {
            self.world_mut().changes.note(entity, None);
            self.world_mut().journal.note(Change::Destroyed(entity.index() as usize));
        }
        self.state_mut().entities.destroy(entity)
    }

    /// Gives a live entity to another player, or to nobody.
    pub fn set_owner(&mut self, entity: Entity, owner: Player) -> bool {
        let index = self.state().entities.live_index(entity).filter(|_| self.can_own(owner));
        let (Some(index), world) = (index, self.world_mut()) else { return false };
        world.journal.note(Change::Owner(index, world.state.entities.owners()[index]));
        world.state.entities.set_owner(index, owner);
        true
    }

    fn can_own(&self, owner: Player) -> bool {
        u32::from(owner.0) <= self.state().header.players
    }

    /// Moves a player to another team.
    pub fn set_team(&mut self, player: Player, team: u8) -> bool {
        let rules = self.rules;
        let row = self.state().player_row(player);
        self.before_writing(Place::PlayerSingleton(rules.player_state_slot));
        row.map(|row| self.state_mut().players_mut(rules)[row].team = team).is_some()
    }

    /// Adds a component, or replaces it.
    pub fn add<T: Record>(&mut self, entity: Entity, value: T) -> Option<&mut T> {
        let added = self.add_bytes(TypeClaim::of::<T>(), entity, bytemuck::bytes_of(&value));
        if_present::<T, _>(added).map(bytemuck::from_bytes_mut)
    }

    /// Makes room for the component `T` on every entity index in use, so that adding it later
    /// allocates nothing. It changes no result.
    pub fn reserve<T: Record>(&mut self) {
        let slot = self.readable_slot(Kind::Component, TypeClaim::of::<T>());
        if let Some(slot) = if_known::<T, _>(slot) {
            let state = self.state_mut();
            state.columns[slot].reserve(state.entities.generations().len());
        }
    }

    /// Removes a component. Returns whether there was one.
    pub fn remove<T: Record>(&mut self, entity: Entity) -> bool {
        if_known::<T, _>(self.remove_key(TypeClaim::of::<T>(), entity)).is_some()
    }

    /// An entity's component, to be changed.
    #[inline]
    pub fn get_mut<T: Record>(&mut self, entity: Entity) -> Option<&mut T> {
        if_known::<T, _>(self.get_bytes_mut(TypeClaim::of::<T>(), entity))
            .map(bytemuck::from_bytes_mut)
    }

    /// The list of an entity, a player or the world, to be changed.
    pub fn list_mut<T: Record>(&mut self, subject: impl Into<Subject>) -> Option<ListMut<'_, T>> {
        if_present::<T, _>(self.list_bytes_mut(TypeClaim::of::<T>(), subject.into()))
            .map(ListMut::new)
    }

    /// The world's one `T`, to be changed.
    pub fn singleton_mut<T: Record>(&mut self) -> &mut T {
        let singleton = self.singleton_bytes_mut(TypeClaim::of::<T>(), Subject::World);
        bytemuck::from_bytes_mut(singleton.unwrap_or_else(|error| misuse(T::ID, error)))
    }

    /// A player's `T`, to be changed.
    pub fn player_singleton_mut<T: Record>(&mut self, player: Player) -> Option<&mut T> {
        let singleton = self.singleton_bytes_mut(TypeClaim::of::<T>(), player.into());
        if_present::<T, _>(singleton).map(bytemuck::from_bytes_mut)
    }

    /// Emits an event, for later systems in this tick and for its audience's frames. An event about
    /// an absent entity or player is dropped.
    pub fn emit<E: Record>(&mut self, subject: impl Into<Subject>, event: E) {
        if_present::<E, _>(self.emit_bytes(
            TypeClaim::of::<E>(),
            subject.into(),
            bytemuck::bytes_of(&event),
        ));
    }

    /// Delivers `message` in `delay_ticks` ticks (at least 1), and then every `period_ticks` unless
    /// that is zero. The timer ends if `target` has been destroyed when it fires. `target` may be
    /// null.
    pub fn start_timer<M: Record>(
        &mut self,
        target: Entity,
        message: M,
        delay_ticks: u32,
        period_ticks: u32,
    ) -> Timer {
        let payload = bytemuck::bytes_of(&message);
        let timer = self.start_timer_bytes(
            TypeClaim::of::<M>(),
            target,
            payload,
            delay_ticks,
            period_ticks,
        );
        if_present::<M, _>(timer).unwrap_or_default()
    }

    /// Stops a timer. Returns whether it was running.
    pub fn cancel_timer(&mut self, timer: Timer) -> bool {
        self.before_writing(Place::Timers);
        let timers = &mut self.state_mut().timers;
        timers.find(timer).map(|place| timers.set_due_tick(place, 0)).is_some()
    }

    /// The world's random numbers.
    pub fn random(&mut self) -> &mut Random {
        let slot = self.rules.world_stream_slot;
        &mut self.state_mut().streams[slot]
    }

    /// A named stream of random numbers; `None` if it has not been declared.
    pub fn stream(&mut self, stream: Stream) -> Option<&mut Random> {
        let slot = self.rules.catalogue(Kind::Stream).slot(stream.0).ok()?;
        Some(&mut self.state_mut().streams[slot])
    }

    /// Tells frames not to interpolate this tick's change to the entity's transform.
    pub fn teleport(&mut self, entity: Entity) {
        if let Some(index) = self.state().entities.live_index(entity) {
            let world = self.world_mut();
            if !world.teleported.contains(index) {
                world.journal.note(Change::Teleported(index));
            }
            world.teleported.insert(index);
        }
    }

    /// The threads, for a module's own parallel loops.
    pub fn jobs(&self) -> &'w dyn Jobs {
        &*self.environment.jobs
    }

    /// Stops the match once this system returns, as a panic would.
    pub fn fail(&self, message: impl Into<String>) {
        self.environment.failure.raise(message.into());
    }

    /// [`fail`](Self::fail) for a start system that cannot use one row of the set-up's part `T`.
    /// The error names the row, so that a scenario can point at the entry that made it.
    pub fn refuse_setup_row<T: Record>(&self, row: usize, cause: impl Into<String>) {
        match self.tick() {
            0 => self.environment.failure.raise_at(T::ID, row, cause.into()),
            _ => self.fail(format!("{}[{row}]: {}", T::ID, cause.into())),
        }
    }
}

//! What enters a simulation: commands, held input and players leaving or returning.

use std::cell::Cell;
use std::ops::Deref;

use samestep_config::Key;

use crate::entity::{Entity, Player};
use crate::reflect::Record;
use crate::{enumeration, record};

/// The most entities that one command can name.
pub const MAX_COMMAND_ENTITIES: usize = 1 << 18;

enumeration! {
    /// Whether a player is taking part.
    pub struct Presence: u8 {
        /// Playing.
        PRESENT = 0,
        /// Disconnected; may return.
        DROPPED = 1,
        /// Has given up.
        SURRENDERED = 2,
    }
}

enumeration! {
    /// Why a command was not applied.
    pub struct RejectReason: u32 {
        /// Its handler called [`Command::reject`].
        HANDLER = 0,
        /// It named a live entity that its issuer does not own.
        NOT_OWNER = 1,
        /// Its payload had the wrong size or an invalid bool or enum, or it named too many entities.
        MALFORMED = 2,
        /// The game has no such command.
        UNKNOWN_TYPE = 3,
    }
}

record! {
    /// The held input of a game that declares none of its own.
    pub struct DefaultInput = "sim.input" {
        /// For the game to interpret.
        pub bits: u32,
    }

    /// The event for a command that was not applied. Its subject is the player who issued the
    /// command, and only that player sees it.
    pub struct Rejected = "sim.rejected" {
        /// The key of the command's type.
        pub command: u64,
        /// The number that the command was given when it was submitted.
        pub sequence: u32,
        /// Why.
        pub reason: RejectReason,
        /// The game's own code, if the handler rejected it.
        pub code: i64,
    }

    /// The event for a player who leaves or returns. Its subject is that player.
    pub struct PresenceChanged = "sim.presence_changed" {
        /// What the player is now.
        pub presence: Presence,
    }
}

/// A command as it is sent and stored, before any check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IssuedCommand {
    /// The issuer. Whoever receives the command fills this in.
    pub player: Player,
    /// Increases with each of that player's commands.
    pub sequence: u32,
    /// The key of its type.
    pub key: Key,
    /// A value of that type.
    pub payload: Vec<u8>,
    /// The acting entities.
    pub entities: Vec<Entity>,
}

impl IssuedCommand {
    /// A command that has yet to be stamped with its issuer and sequence number.
    pub fn new<C: Record>(command: &C, entities: &[Entity]) -> Self {
        Self::from_bytes(C::KEY, bytemuck::bytes_of(command), entities)
    }

    /// [`new`](Self::new) for a type that is known only by its key.
    pub fn from_bytes(key: Key, payload: &[u8], entities: &[Entity]) -> Self {
        let (payload, entities) = (payload.to_vec(), entities.to_vec());
        Self { player: Player::NOBODY, sequence: 0, key, payload, entities }
    }
}

/// Everything that enters one tick. Equal inputs give equal hashes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickInput {
    /// Players who leave or return.
    pub presence: Vec<(Player, Presence)>,
    /// Held inputs that change. A malformed one changes nothing.
    pub held: Vec<(Player, Vec<u8>)>,
    /// In any order: they apply by player, then by sequence number.
    pub commands: Vec<IssuedCommand>,
}

impl TickInput {
    /// Changes a player's held input.
    pub fn hold<I: Record>(&mut self, player: Player, input: I) {
        self.held.push((player, bytemuck::bytes_of(&input).to_vec()));
    }

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.presence.clear();
        self.held.clear();
        self.commands.clear();
    }
}

/// A checked command, as its handler sees it. It dereferences to the payload.
pub struct Command<'a, C: ?Sized> {
    pub(crate) payload: &'a C,
    pub(crate) issued: &'a IssuedCommand,
    pub(crate) entities: &'a [Entity],
    pub(crate) rejection: &'a Cell<Option<i64>>,
}

impl<'a, C: ?Sized> Command<'a, C> {
    /// Who issued it.
    pub fn player(&self) -> Player {
        self.issued.player
    }

    /// Its number among that player's commands.
    pub fn sequence(&self) -> u32 {
        self.issued.sequence
    }

    /// The acting entities: alive, owned by the issuer, distinct and in ascending order.
    pub fn entities(&self) -> &'a [Entity] {
        self.entities
    }

    /// Emits a [`Rejected`] event with the game's `code` once the handler returns. Nothing that the
    /// handler has changed is undone.
    pub fn reject(&self, code: i64) {
        self.rejection.set(Some(code));
    }
}

impl<C: ?Sized> Deref for Command<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.payload
    }
}

/// A message from a parallel system or a timer, as its handler sees it. It dereferences to the
/// payload.
pub struct Message<'a, M: ?Sized> {
    pub(crate) payload: &'a M,
    pub(crate) sender: Entity,
    pub(crate) target: Entity,
}

impl<M: ?Sized> Message<'_, M> {
    /// The entity that sent it; null for a timer.
    pub fn sender(&self) -> Entity {
        self.sender
    }

    /// The live entity that it is for, or null if it was addressed to none.
    pub fn target(&self) -> Entity {
        self.target
    }
}

impl<M: ?Sized> Deref for Message<'_, M> {
    type Target = M;

    fn deref(&self) -> &M {
        self.payload
    }
}

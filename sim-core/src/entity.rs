//! Handles to entities and players.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use samestep_config::{Digest, Type};

use crate::reflect::Reflect;

/// The most entities that a world holds at once.
pub const MAX_ENTITIES: usize = 1 << 22;
/// The most players in a match.
pub const MAX_PLAYERS: usize = 16;

/// A handle to an entity. One that outlives its entity reads as absent. Handles sort by index.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Entity {
    index: u32,
    generation: u32,
}

impl Entity {
    /// Never an entity.
    pub const NULL: Self = Self::new(0, 0);

    /// Rebuilds a handle from its halves.
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// Loops visit entities in the order of this index.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities have had this index, this one included.
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// Whether it is [`NULL`](Self::NULL).
    pub const fn is_null(self) -> bool {
        self.generation == 0
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Type::Handle.format(bytemuck::bytes_of(self), &|_, _| None))
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Reflect for Entity {
    const DIGEST: Digest = Digest::HANDLE;

    fn ty() -> Type {
        Type::Handle
    }
}

/// A player's number, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Player(pub u8);

impl Player {
    /// The owner of whatever no player owns.
    pub const NOBODY: Self = Self(0);

    /// Its row in a per-player table.
    pub(crate) fn row(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }
}

impl Reflect for Player {
    const DIGEST: Digest = u8::DIGEST;

    fn ty() -> Type {
        u8::ty()
    }
}

/// What a list, a singleton or an event belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The whole match.
    World,
    /// One player.
    Player(Player),
    /// One entity.
    Entity(Entity),
}

impl From<Entity> for Subject {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Player> for Subject {
    fn from(player: Player) -> Self {
        Self::Player(player)
    }
}

//! The registered types of each kind.

use samestep_config::{Key, KeyMap, Schema};

use crate::error::AccessError;
use crate::game::access::{TypeClaim, View};
use crate::game::definition::Definition;
use crate::game::presentation::Audience;

/// The role in which a type is registered. One type can have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// At most one value on each entity.
    Component,
    /// The element of a list on each entity, each player and the world.
    List,
    /// One value in the world.
    Singleton,
    /// One value for each player.
    PlayerSingleton,
    /// The payload of a command.
    Command,
    /// The payload of an event.
    Event,
    /// The payload of a message or a timer.
    Message,
    /// The row of a part of the match set-up.
    SetupPart,
    /// What each seat chooses in the lobby.
    Seat,
    /// A named stream of random numbers.
    Stream,
}

impl Kind {
    pub(crate) const ALL: [Self; 10] = [
        Self::Component,
        Self::List,
        Self::Singleton,
        Self::PlayerSingleton,
        Self::Command,
        Self::Event,
        Self::Message,
        Self::SetupPart,
        Self::Seat,
        Self::Stream,
    ];

    /// Its name in manifests.
    pub fn name(self) -> &'static str {
        match self {
            Self::Component => "component",
            Self::List => "list",
            Self::Singleton => "singleton",
            Self::PlayerSingleton => "player-singleton",
            Self::Command => "command",
            Self::Event => "event",
            Self::Message => "message",
            Self::SetupPart => "setup-part",
            Self::Seat => "seat",
            Self::Stream => "stream",
        }
    }
}

/// Sorted by ID, so the order of registration does not matter. A type's position is its slot.
pub(crate) struct Catalogue {
    types: Vec<(Schema, Option<Audience>)>,
    slots: KeyMap,
}

impl Catalogue {
    pub(crate) fn new(types: Vec<(Schema, Option<Audience>)>) -> Self {
        Self { slots: KeyMap::new(types.iter().map(|(schema, _)| schema.key())), types }
    }

    #[inline]
    pub(crate) fn slot(&self, key: Key) -> Result<usize, AccessError> {
        self.slots.get(key).ok_or(AccessError::Unregistered)
    }

    /// The slot of a type, if it matches the caller's description.
    #[inline]
    pub(crate) fn checked_slot(&self, ty: TypeClaim) -> Result<usize, AccessError> {
        let slot = self.slot(ty.key)?;
        let schema = self.schema(slot);
        ty.check(schema.size(), schema.digest()).map(|()| slot)
    }

    /// The same for a use that passes no value.
    #[inline]
    pub(crate) fn named_slot(&self, ty: TypeClaim) -> Result<usize, AccessError> {
        let slot = self.slot(ty.key)?;
        ty.check_fields(self.schema(slot).digest()).map(|()| slot)
    }

    #[inline]
    pub(crate) fn schema(&self, slot: usize) -> &Schema {
        &self.types[slot].0
    }

    /// Its audience; `None` if it is not presented.
    #[inline]
    pub(crate) fn audience(&self, slot: usize) -> Option<Audience> {
        self.types[slot].1
    }

    pub(crate) fn schemas(&self) -> impl ExactSizeIterator<Item = &Schema> {
        self.types.iter().map(|(schema, _)| schema)
    }

    /// The slot, type and audience of each type that frames show.
    pub(crate) fn presented(&self) -> impl Iterator<Item = (usize, &Schema, Audience)> {
        let types = self.types.iter().enumerate();
        types.filter_map(|(slot, (schema, audience))| {
            Some((slot, schema, audience.filter(|audience| *audience != Audience::Private)?))
        })
    }
}

impl Definition {
    /// Every type of the game, with the manifest's word for its kind, such as `component` or
    /// `table`. A type that has several kinds comes once for each. They are grouped by kind, and
    /// each group is in the order of IDs.
    pub fn types(&self) -> impl Iterator<Item = (&'static str, &Schema)> {
        let kinds = Kind::ALL.into_iter().filter(|&kind| kind != Kind::Stream);
        kinds
            .flat_map(|kind| self.schemas(kind).map(move |schema| (kind.name(), schema)))
            .chain([("input", self.input_schema())])
            .chain(self.config().tables().iter().map(|table| ("table", table.schema())))
    }
}

impl View<'_> {
    /// The field list of the component whose ID has this key.
    pub fn component_schema(&self, key: Key) -> Option<&Schema> {
        let components = self.rules.catalogue(Kind::Component);
        components.slot(key).ok().map(|slot| components.schema(slot))
    }
}

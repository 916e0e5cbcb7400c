//! A game: its types, settings, content and systems.

mod builder;
mod catalogue;
mod drawings;
mod extensions;
mod freeze;
mod raw_builder;
mod renames;
mod schedule;
mod settings;
mod system;

use std::collections::BTreeMap;
use std::sync::Arc;

use samestep_config::{Config, Key, Manifest, Schema, Table, Type};

pub use builder::Builder;
pub(crate) use builder::THREADS;
pub(crate) use catalogue::Catalogue;
pub use catalogue::Kind;
pub(crate) use renames::Renames;
pub(crate) use schedule::predecessor;
pub use settings::{LocalSetting, Setting, SettingType, TextSetting};
pub(crate) use system::{Access, Body, Scheduled};
pub use system::{Phase, System};

use crate::entity::Entity;
use crate::error::AccessError;
use crate::game::access::{Tick, TypeClaim, if_known};
use crate::game::presentation::{BufferFiller, Drawer, EventType, Visibility};
use crate::game::world::cache::CacheRecipe;
use crate::input::{Command, IssuedCommand, MAX_COMMAND_ENTITIES, Message};
use crate::math::Fixed;
use crate::reflect::{Record, Ref};

pub(crate) type CommandHandler = Box<dyn Fn(&mut Tick<'_>, Command<'_, [u8]>) + Send + Sync>;
pub(crate) type MessageHandler = Box<dyn Fn(&mut Tick<'_>, Message<'_, [u8]>) + Send + Sync>;

pub(crate) struct Rules {
    pub(crate) config: Config,
    pub(crate) tick_rate: u32,
    pub(crate) dt: Fixed,
    catalogues: [Catalogue; Kind::ALL.len()],
    /// Parallel to the catalogue of commands.
    pub(crate) command_handlers: Vec<CommandHandler>,
    /// Parallel to the catalogue of messages.
    pub(crate) message_handlers: Vec<MessageHandler>,
    /// In running order, so the start systems come first.
    pub(crate) systems: Vec<Scheduled>,
    pub(crate) caches: Vec<CacheRecipe>,
    pub(crate) renames: Renames,
    extensions: extensions::Extensions,
    pub(crate) event_types: Arc<[EventType]>,
    pub(crate) visibility: Vec<(String, Box<Visibility>)>,
    pub(crate) frame_buffers: Vec<(Key, BufferFiller)>,
    pub(crate) drawings: BTreeMap<String, Drawer>,
    pub(crate) has_spatial_index: bool,
    pub(crate) transform_slot: usize,
    pub(crate) player_state_slot: usize,
    pub(crate) input_slot: usize,
    pub(crate) world_stream_slot: usize,
}

impl Rules {
    #[inline]
    pub(crate) fn catalogue(&self, kind: Kind) -> &Catalogue {
        &self.catalogues[kind as usize]
    }

    #[inline]
    pub(crate) fn table(&self, ty: TypeClaim) -> Result<&Table, AccessError> {
        let table = self.config.table(ty.key).ok_or(AccessError::Unregistered)?;
        ty.check(table.schema().size(), table.schema().digest()).map(|()| table)
    }

    #[inline]
    pub(crate) fn content<T: Record>(&self, row: Ref<T>) -> Option<&T> {
        let table = if_known::<T, _>(self.table(TypeClaim::of::<T>()))?;
        bytemuck::try_from_bytes(table.row(row.key())?).ok()
    }
}

/// A frozen game, from which any number of worlds can be made. Clones share one copy.
#[derive(Clone)]
pub struct Definition(Arc<Rules>);

impl Definition {
    #[inline]
    pub(crate) fn rules(&self) -> &Rules {
        &self.0
    }

    pub(crate) fn is_same_game(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.manifest().as_bytes() == other.manifest().as_bytes()
    }

    /// Every setting, local ones too, and all content.
    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// What peers compare before they play.
    pub fn manifest(&self) -> &Manifest {
        self.0.config.manifest()
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    /// The value of a setting.
    ///
    /// # Panics
    /// If this game has not declared it.
    pub fn setting<T: SettingType>(&self, setting: Setting<T>) -> T {
        setting.read(&self.0.config, false)
    }

    /// The value of a local setting, which systems cannot read.
    ///
    /// # Panics
    /// If this game has not declared it.
    pub fn local_setting<T: SettingType>(&self, setting: LocalSetting<T>) -> T {
        setting.0.read(&self.0.config, true)
    }

    /// A row of content.
    pub fn content<T: Record>(&self, row: Ref<T>) -> Option<&T> {
        self.0.content(row)
    }

    /// The name of a row of content.
    pub fn content_name<T: Record>(&self, row: Ref<T>) -> Option<&str> {
        self.table::<T>()?.name(row.key())
    }

    /// The content table of `T`.
    pub fn table<T: Record>(&self) -> Option<&Table> {
        self.0.config.table(T::KEY)
    }

    /// The types of one kind, by ascending ID.
    pub fn schemas(&self, kind: Kind) -> impl ExactSizeIterator<Item = &Schema> {
        self.0.catalogue(kind).schemas()
    }

    /// The type of one kind whose ID has this key.
    pub fn schema(&self, kind: Kind, key: Key) -> Option<&Schema> {
        let catalogue = self.0.catalogue(kind);
        catalogue.slot(key).ok().map(|slot| catalogue.schema(slot))
    }

    /// The type of the players' held input.
    pub fn input_schema(&self) -> &Schema {
        self.0.catalogue(Kind::PlayerSingleton).schema(self.0.input_slot)
    }

    /// The IDs of the systems, in running order.
    pub fn systems(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.systems.iter().map(|system| system.id.as_str())
    }

    /// A command of this game with its padding zeroed, yet to be stamped with its issuer.
    #[doc(hidden)]
    pub fn checked_command(
        &self,
        ty: impl Into<TypeClaim>,
        payload: &[u8],
        entities: &[Entity],
    ) -> Result<IssuedCommand, AccessError> {
        let (commands, ty) = (self.0.catalogue(Kind::Command), ty.into().sized_as(payload));
        let schema = commands.schema(commands.checked_slot(ty)?);
        if entities.len() > MAX_COMMAND_ENTITIES {
            return Err(AccessError::Limit("a command names at most 262,144 entities"));
        }
        let mut command = IssuedCommand::from_bytes(ty.key, payload, entities);
        schema.clear_padding(&mut command.payload);
        Ok(command)
    }

    /// A held input of this game, with its padding zeroed.
    #[doc(hidden)]
    pub fn checked_input(
        &self,
        ty: impl Into<TypeClaim>,
        input: &[u8],
    ) -> Result<Vec<u8>, AccessError> {
        let (schema, ty) = (self.input_schema(), ty.into().sized_as(input));
        if ty.key != schema.key() {
            return Err(AccessError::Unregistered);
        }
        ty.check(schema.size(), schema.digest())?;
        let input = schema.without_padding(input);
        if self.can_hold(&input) { Ok(input) } else { Err(AccessError::InvalidValue) }
    }

    /// The default can always be held, even if one of its enums has no zero: it is what a player
    /// starts with, and returns to when dropped.
    pub(crate) fn can_hold(&self, input: &[u8]) -> bool {
        let schema = self.input_schema();
        schema.accepts(input) || input == schema.default_value()
    }

    pub(crate) fn format(&self, ty: &Type, value: &[u8]) -> String {
        self.0.config.format(ty, value)
    }
}

impl std::fmt::Debug for Definition {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Definition({})", self.manifest().fingerprint())
    }
}

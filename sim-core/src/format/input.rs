//! A tick's input as bytes.

use samestep_config::Key;

use super::{Blob, FormatError, Reader, encode, within_limit};
use crate::entity::{Entity, MAX_ENTITIES, Player};
use crate::input::{IssuedCommand, TickInput};

/// The most bytes in one tick's encoded input.
pub const MAX_TICK_INPUT_BYTES: usize = 64 << 20;
const ITEMS: (&str, usize) = ("the number of commands or changes in a tick", 1 << 20);

impl IssuedCommand {
    /// Appends its bytes. Entities in ascending order take about two bytes each.
    #[doc(hidden)]
    pub fn write_bytes(&self, out: &mut Vec<u8>) {
        let Self { player, sequence, key, payload, entities } = self;
        encode(&(player.0, sequence, key.0.to_le_bytes(), Blob(payload), entities.len()), out);
        let mut previous = 0;
        for entity in entities {
            let gap = entity.index().wrapping_sub(previous).cast_signed();
            encode(&(gap, entity.generation()), out);
            previous = entity.index();
        }
    }

    /// Reads exactly what [`write_bytes`](Self::write_bytes) wrote.
    #[doc(hidden)]
    pub fn read_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new("a command", bytes);
        let command = Self::read(&mut reader)?;
        reader.finish().map(|()| command)
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, FormatError> {
        let (player, sequence, key, Blob(payload)) = reader.read()?;
        let mut index = 0_u32;
        // A command that names too many entities must still decode, because the tick is what
        // rejects it.
        let entities = reader.read_list(("a command's entities", MAX_ENTITIES), |reader| {
            let (gap, generation) = reader.read()?;
            index = index.wrapping_add_signed(gap);
            Ok(Entity::new(index, generation))
        })?;
        let (player, key) = (Player(player), Key(u64::from_le_bytes(key)));
        Ok(Self { player, sequence, key, payload: payload.to_vec(), entities })
    }
}

impl TickInput {
    /// Appends its bytes: three if it is empty. The enclosing format adds the version and checksum.
    #[doc(hidden)]
    pub fn write_bytes(&self, out: &mut Vec<u8>) {
        encode(&self.presence.len(), out);
        for &(player, presence) in &self.presence {
            encode(&(player.0, bytemuck::cast::<_, u8>(presence)), out);
        }
        encode(&self.held.len(), out);
        self.held.iter().for_each(|(player, held)| encode(&(player.0, Blob(held)), out));
        encode(&self.commands.len(), out);
        self.commands.iter().for_each(|command| command.write_bytes(out));
    }

    /// Reads exactly what [`write_bytes`](Self::write_bytes) wrote. Whether the commands make sense
    /// is decided in the tick, identically everywhere.
    #[doc(hidden)]
    pub fn read_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        within_limit("a tick's input in bytes", bytes.len() as u64, MAX_TICK_INPUT_BYTES)?;
        let mut reader = Reader::new("a tick's input", bytes);
        let presence = reader.read_list(ITEMS, |reader| {
            reader.read().map(|(player, to): (u8, u8)| (Player(player), bytemuck::cast(to)))
        })?;
        let held = reader.read_list(ITEMS, |reader| {
            reader.read().map(|(player, Blob(held))| (Player(player), held.to_vec()))
        })?;
        let commands = reader.read_list(ITEMS, IssuedCommand::read)?;
        reader.finish().map(|()| Self { presence, held, commands })
    }

    /// Rejects the input if [`read_bytes`](Self::read_bytes) would. `length` is its encoded size.
    pub(crate) fn require_readable(&self, length: usize) -> Result<(), FormatError> {
        within_limit("a tick's input in bytes", length as u64, MAX_TICK_INPUT_BYTES)?;
        let items = self.presence.len().max(self.held.len()).max(self.commands.len());
        within_limit(ITEMS.0, items as u64, ITEMS.1)?;
        let named = self.commands.iter().map(|command| command.entities.len()).max().unwrap_or(0);
        within_limit("a command's entities", named as u64, MAX_ENTITIES).map(drop)
    }
}

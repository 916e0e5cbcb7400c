//! How large a snapshot is, and whether that is within the limits.

use samestep_config::Key;

use super::SavedSnapshot;
use super::section::Section;
use crate::error::{FormatError, SimError};
use crate::format::{MAX_SNAPSHOT_BYTES, within_limit};
use crate::game::definition::{Definition, Kind};
use crate::storage::PAGE_ROWS;

impl SavedSnapshot {
    /// Roughly how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.generations.len() * 5 + self.sections.iter().map(Section::memory).sum::<usize>()
    }

    /// An upper bound on the length of its file's body.
    pub(super) fn body_size(&self) -> usize {
        const FRAMING: usize = 256;
        let seats = self.setup.seats().iter().map(|seat| seat.data.len());
        let parts = self.setup.parts().map(|(_, rows)| rows.len());
        let others = [self.size(), self.manifest().as_bytes().len(), self.generations.len() / 8];
        seats.chain(parts).chain(others).map(|bytes| bytes + FRAMING).sum()
    }

    /// Refuses to save what could not be loaded later, while the game can still shrink its state.
    pub(crate) fn within_limits(self, definition: &Definition) -> Result<Self, SimError> {
        within_limit("its uncompressed size in bytes", self.body_size() as u64, MAX_SNAPSHOT_BYTES)
            .and_then(|_| self.require_fits_in_memory(definition))
            .map_err(SimError::TooLarge)?;
        Ok(self)
    }

    /// A few rows far apart take a page each, so a small file could ask for a great deal.
    pub(super) fn require_fits_in_memory(
        &self,
        definition: &Definition,
    ) -> Result<(), FormatError> {
        let needed = |section: &Section| {
            let size = definition.schema(section.kind, Key::of(&section.id))?.size() as u64;
            let same_page = |a: &u32, b: &u32| *a as usize / PAGE_ROWS == *b as usize / PAGE_ROWS;
            let slots = u64::from(section.holders.last().copied().unwrap_or(0));
            Some(match section.kind {
                Kind::Component => {
                    section.holders.chunk_by(same_page).count() as u64 * PAGE_ROWS as u64 * size
                }
                // A slot's size on a 64-bit machine, so that all machines refuse alike.
                _ => slots * 32 + section.rows().len() as u64 * size,
            })
        };
        let needed = self.sections.iter().filter_map(needed).sum();
        within_limit("its size in memory", needed, MAX_SNAPSHOT_BYTES).map(drop)
    }
}

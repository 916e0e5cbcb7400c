//! A saved snapshot's bytes.

use std::sync::Arc;

use bytemuck::cast_slice;
use samestep_config::Manifest;
use serde::{Deserialize, Serialize};

use super::section::{STATE_KINDS, Section, entries};
use super::{DesyncNotes, Origin, SavedSnapshot};
use crate::error::FormatError;
use crate::format::envelope::{Signature, open, seal};
use crate::format::{Blob, Reader, encode, require};
use crate::game::setup::Setup;
use crate::storage::Bits;

const SNAPSHOT: Signature = Signature { name: "snapshot", magic: *b"SAMESNAP", version: 1 };

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Head<'a> {
    manifest: Blob<'a>,
    tick: u32,
    hash: [u8; 8],
    next_timer: u64,
    generations: Blob<'a>,
    owners: Blob<'a>,
    alive: Blob<'a>,
}

#[derive(Serialize, Deserialize)]
struct StoredSection<'a> {
    kind: &'a str,
    id: &'a str,
    /// The difference between each holder and the one before it, which compresses to almost
    /// nothing.
    gaps: Blob<'a>,
    lengths: Blob<'a>,
    values: Blob<'a>,
}

impl SavedSnapshot {
    /// Compressed and checksummed. Equal states give equal bytes, on every machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::with_capacity(self.body_size());
        let head = Head {
            manifest: Blob(self.manifest().as_bytes()),
            tick: self.tick,
            hash: self.hash.to_le_bytes(),
            next_timer: self.next_timer,
            generations: Blob(cast_slice(&self.generations)),
            owners: Blob(cast_slice(&self.owners)),
            alive: Blob(cast_slice(self.alive.used_words())),
        };
        encode(&head, &mut body);
        self.setup.write(&mut body);
        for Section { kind, id, holders, lengths, values, .. } in &self.sections {
            let before = [0].iter().chain(holders);
            let gaps: Vec<u32> = holders.iter().zip(before).map(|(a, b)| a - b).collect();
            let (gaps, lengths) = (Blob(cast_slice(&gaps)), Blob(cast_slice(lengths)));
            let (kind, values) = (kind.name(), Blob(values));
            encode(&StoredSection { kind, id, gaps, lengths, values }, &mut body);
        }
        self.desync.iter().for_each(|notes| notes.write(&mut body));
        seal(SNAPSHOT, &body)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and refuses any state that no match could
    /// have produced. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let body = open(SNAPSHOT, bytes)?;
        let mut reader = Reader::new("the snapshot", &body);
        let head: Head<'_> = reader.read()?;
        let manifest = Manifest::from_bytes(head.manifest.0)
            .map_err(|error| FormatError::Inconsistent(error.to_string()))?;
        let saved = Self {
            setup: Arc::new(Setup::read(&mut reader)?),
            tick: head.tick,
            hash: u64::from_le_bytes(head.hash),
            generations: head.generations.numbers("the list of generations")?,
            owners: head.owners.numbers("the list of owners")?,
            alive: Bits::from_words(head.alive.numbers("the set of live entities")?),
            next_timer: head.next_timer,
            sections: read_sections(&mut reader, &manifest)?,
            desync: match reader.is_at_end() {
                true => None,
                false => Some(Arc::new(DesyncNotes::read(&mut reader)?)),
            },
            origin: Origin::File(Arc::new(manifest)),
        };
        reader.finish()?;
        saved.require_consistent().map(|()| saved)
    }
}

fn read_sections(
    reader: &mut Reader<'_>,
    manifest: &Manifest,
) -> Result<Vec<Section>, FormatError> {
    let mut sections = Vec::new();
    for kind in STATE_KINDS {
        for entry in entries(manifest, kind) {
            let stored: StoredSection<'_> = reader.read()?;
            let name = format!("{} {}", entry.kind, entry.id);
            let is_listed = (stored.kind, stored.id) == (&entry.kind, &entry.id);
            require(is_listed && entry.field.is_empty(), || format!("{name} is not in its place"))?;
            let mut holders: Vec<u32> = stored.gaps.numbers(&name)?;
            let mut sum = 0_u32;
            for holder in &mut holders {
                sum = sum.saturating_add(*holder);
                *holder = sum;
            }
            let (lengths, values) = (stored.lengths.numbers(&name)?, stored.values.0.to_vec());
            sections.push(Section { holders, lengths, values, ..Section::listed(kind, entry)? });
        }
    }
    Ok(sections)
}

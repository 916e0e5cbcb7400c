//! A saved snapshot as text.

use std::collections::BTreeMap;

use samestep_config::{Key, Manifest, Type};

use super::SavedSnapshot;
use super::section::Section;
use crate::entity::{Entity, Player, Subject};
use crate::game::definition::Kind;
use crate::storage::Lists;

/// How much a snapshot holds of one type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SectionSummary<'a> {
    /// The type's role. Messages are running timers.
    pub kind: Kind,
    /// The type's stable ID.
    pub id: &'a str,
    /// How many values, lists or timers there are.
    pub count: usize,
    /// Their size, uncompressed.
    pub bytes: usize,
}

/// A component, list, singleton, stream or timer in a snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedValue<'a> {
    /// Whose it is: `entity 12v1`, `player 2`, `timer 7` or `world`.
    pub holder: String,
    /// The type's role.
    pub kind: Kind,
    /// The type's stable ID.
    pub id: &'a str,
    /// Exact text, with content by name.
    pub value: String,
}

/// Writes values with the names that a manifest gives to content.
pub(super) struct Printer<'a>(BTreeMap<(&'a str, Key), &'a str>);

impl<'a> Printer<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let entries = manifest.entries().iter();
        let rows = entries.filter(|entry| entry.kind == "content" && entry.field.is_empty());
        let names = rows.filter_map(|entry| entry.id.rsplit_once('.'));
        Self(names.map(|(table, row)| ((table, Key::of(row)), row)).collect())
    }

    pub(super) fn value(&self, ty: &Type, bytes: &[u8]) -> String {
        ty.format(bytes, &|table, row| self.0.get(&(table, row)).map(|&name| name.to_owned()))
    }

    /// One holder's value, or its list.
    pub(super) fn holding(&self, section: &Section, bytes: &[u8]) -> String {
        if !section.is_list() {
            return self.value(&section.ty, bytes);
        }
        let elements = bytes.chunks(section.row_size).map(|row| self.value(&section.ty, row));
        format!("[{}]", elements.collect::<Vec<_>>().join(", "))
    }
}

impl SavedSnapshot {
    /// How much it holds of each type.
    pub fn sections(&self) -> impl Iterator<Item = SectionSummary<'_>> {
        self.sections.iter().map(|section| SectionSummary {
            kind: section.kind,
            id: &section.id,
            count: section.holdings().count(),
            bytes: section.values.len(),
        })
    }

    /// The live entities in ascending order, each with its owner.
    pub fn entities(&self) -> impl Iterator<Item = (Entity, Player)> {
        self.alive.iter().map(|index| (self.handle(index), self.owners[index]))
    }

    /// Calls `visit` with each value whose subject and type ID `wanted` accepts, type by type.
    /// Timers count as the world's.
    pub fn for_each_value<'a>(
        &'a self,
        wanted: impl Fn(Subject, &str) -> bool,
        mut visit: impl FnMut(SavedValue<'a>),
    ) {
        let printer = Printer::new(self.manifest());
        for section @ Section { kind, id, .. } in &self.sections {
            for (holder, bytes) in section.holdings() {
                if wanted(self.subject(*kind, holder), id) {
                    let (holder, value) =
                        (self.holder_name(*kind, holder), printer.holding(section, bytes));
                    visit(SavedValue { holder, kind: *kind, id, value });
                }
            }
        }
    }

    /// The bytes of the world's own singleton or list of one type; none if it has no such thing.
    pub fn world_bytes(&self, kind: Kind, id: &str) -> &[u8] {
        let section = self.sections.iter().find(|section| section.kind == kind && section.id == id);
        let first = section.and_then(|section| section.holdings().next());
        let first = first.filter(|&(holder, _)| self.subject(kind, holder) == Subject::World);
        first.map_or(&[], |(_, bytes)| bytes)
    }

    /// The field list that it has for a type in one role, and each holder with the bytes of its
    /// value, or of its whole list. They may be unaligned. Timers count as the world's.
    pub fn value_bytes<'a>(
        &'a self,
        kind: Kind,
        id: &str,
    ) -> Option<(&'a Type, impl Iterator<Item = (Subject, &'a [u8])> + use<'a>)> {
        let section = self.sections.iter().find(|found| found.kind == kind && found.id == id)?;
        let holdings = section.holdings();
        Some((
            &section.ty,
            holdings.map(move |(holder, bytes)| (self.subject(kind, holder), bytes)),
        ))
    }

    pub(super) fn subject(&self, kind: Kind, holder: u64) -> Subject {
        match kind {
            Kind::Component => Subject::Entity(self.handle(holder as usize)),
            Kind::List => Lists::subject(holder as usize, |index| self.handle(index)),
            Kind::PlayerSingleton | Kind::Seat => Subject::Player(Player(holder as u8)),
            _ => Subject::World,
        }
    }

    pub(super) fn holder_name(&self, kind: Kind, holder: u64) -> String {
        match self.subject(kind, holder) {
            _ if kind == Kind::Message => format!("timer {holder}"),
            Subject::World => "world".to_owned(),
            Subject::Player(player) => format!("player {}", player.0),
            Subject::Entity(entity) => format!("entity {entity}"),
        }
    }
}

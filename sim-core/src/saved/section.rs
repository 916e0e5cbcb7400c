//! All the values of one type in one role.

use samestep_config::{Entry, Field, Manifest, Type};

use crate::error::FormatError;
use crate::game::definition::Kind;
use crate::game::setup::Setup;
use crate::reflect::Reflect;

/// The kinds that hold state, in the order in which they are stored.
pub(super) const STATE_KINDS: [Kind; 6] = [
    Kind::Component,
    Kind::List,
    Kind::Singleton,
    Kind::PlayerSingleton,
    Kind::Stream,
    Kind::Message,
];

#[derive(Clone)]
pub(super) struct Section {
    pub(super) kind: Kind,
    pub(super) id: String,
    /// The type of a row.
    pub(super) ty: Type,
    pub(super) row_size: usize,
    /// Ascending: the entity indices that have a component, or the slots whose list is not empty.
    pub(super) holders: Vec<u32>,
    /// The number of elements in each list.
    pub(super) lengths: Vec<u32>,
    pub(super) values: Vec<u8>,
}

impl Section {
    /// An empty section for a type as the manifest lists it.
    pub(super) fn new(kind: Kind, id: &str, listed: Type) -> Self {
        let ty = if kind == Kind::Message { timer_row(listed) } else { listed };
        let (holders, lengths, values) = Default::default();
        Self { kind, id: id.to_owned(), row_size: ty.size(), ty, holders, lengths, values }
    }

    pub(super) fn listed(kind: Kind, entry: &Entry) -> Result<Self, FormatError> {
        let ty = entry.value.parse().map_err(|error| {
            FormatError::Inconsistent(format!(
                "{} {} in its manifest: {error}",
                entry.kind, entry.id
            ))
        })?;
        Ok(Self::new(kind, &entry.id, ty))
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::SetupPart)
    }

    /// Each holder, ascending, with its value or list. A holder is an entity index, a list's slot,
    /// a player, a timer's ID, or zero for the world.
    pub(super) fn holdings(&self) -> Box<dyn Iterator<Item = (u64, &[u8])> + '_> {
        let mut rest = &self.values[..];
        let mut take = move |rows: u32| rest.split_off(..rows as usize * self.row_size);
        let holders = self.holders.iter().map(|&holder| u64::from(holder));
        match self.kind {
            Kind::Component => Box::new(holders.zip(std::iter::from_fn(move || take(1)))),
            Kind::List => Box::new(holders.zip(self.lengths.iter().map_while(move |&n| take(n)))),
            Kind::PlayerSingleton | Kind::Seat => Box::new((1..).zip(self.rows())),
            Kind::Message => Box::new(
                self.rows().map(|row| (bytemuck::pod_read_unaligned::<u64>(&row[..8]), row)),
            ),
            _ => Box::new(std::iter::once((0, &self.values[..]))),
        }
    }

    /// A tag has none.
    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.values.chunks_exact(self.row_size.max(1))
    }

    pub(super) fn memory(&self) -> usize {
        const TYPE_AND_NAME: usize = 1024;
        TYPE_AND_NAME + self.values.len() + 4 * (self.holders.len() + self.lengths.len())
    }
}

/// The entries that list the types of one kind, by ascending ID.
pub(super) fn entries(manifest: &Manifest, kind: Kind) -> impl Iterator<Item = &Entry> {
    manifest.entries().iter().filter(move |entry| entry.kind == kind.name())
}

/// The seats and parts of a set-up, so that they are checked, compared and migrated as state is.
pub(super) fn of_setup(setup: &Setup, manifest: &Manifest) -> Result<Vec<Section>, FormatError> {
    let mut sections = Vec::new();
    if let Some(entry) = entries(manifest, Kind::Seat).next() {
        let values = setup.seats().iter().flat_map(|seat| &seat.data).copied().collect();
        sections.push(Section { values, ..Section::listed(Kind::Seat, entry)? });
    }
    let mut listed = entries(manifest, Kind::SetupPart);
    for (id, rows) in setup.parts() {
        let entry = listed.find(|entry| entry.id == id).ok_or_else(|| {
            FormatError::Inconsistent(format!("its manifest has no set-up part `{id}`"))
        })?;
        sections
            .push(Section { values: rows.to_vec(), ..Section::listed(Kind::SetupPart, entry)? });
    }
    Ok(sections)
}

/// A row of the table of timers: its head, then the message.
fn timer_row(message: Type) -> Type {
    let head = [
        ("id", u64::ty()),
        ("target", Type::Handle),
        ("due_tick", u32::ty()),
        ("period_ticks", u32::ty()),
    ];
    let message = (message.size() > 0).then_some(("message", message));
    Type::structure(head.into_iter().chain(message))
}

/// Sets the bits that a value of `ty` may have: none in padding, and one in a bool.
pub(super) fn mark_permitted_bits(ty: &Type, mask: &mut [u8]) {
    match ty {
        Type::Struct(fields) => {
            for Field { offset, ty, .. } in fields {
                mark_permitted_bits(ty, &mut mask[*offset..]);
            }
        }
        Type::Array(element, count) => {
            let size = element.size();
            mark_permitted_bits(element, mask);
            (1..*count).for_each(|index| mask.copy_within(..size, index * size));
        }
        Type::Bool => mask[0] = 1,
        scalar => mask[..scalar.size()].fill(0xff),
    }
}

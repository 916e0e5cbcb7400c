//! What a lobby chooses.

use std::collections::{BTreeMap, BTreeSet};

use samestep_config::{ConfigError, Difference, Digest, Key, Schema, suggestion};

use crate::entity::MAX_PLAYERS;
use crate::error::AccessError;
use crate::game::access::misuse;
use crate::game::definition::{Definition, Kind};
use crate::reflect::Record;
use crate::storage::{Bytes, chain};

/// The field list of the struct that some bytes came from. It is no part of their value.
#[derive(Clone, Copy, Debug, Eq)]
struct Source(Digest);

impl Default for Source {
    fn default() -> Self {
        Self(Digest::UNKNOWN)
    }
}

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One player's place in a match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat {
    /// Players with the same team are allies. Zero is no team.
    pub team: u8,
    /// A value of the game's [seat type](crate::Builder::seat), or empty for its default.
    pub data: Vec<u8>,
    source: Source,
}

impl Seat {
    /// A seat in `team` with a value of the game's seat type.
    pub fn new<T: Record>(team: u8, value: T) -> Self {
        Self::from_bytes(team, bytemuck::bytes_of(&value), T::DIGEST)
    }

    /// [`new`](Self::new) for a type that is known only by its field list.
    pub fn from_bytes(team: u8, value: &[u8], digest: Digest) -> Self {
        Self { team, data: value.to_vec(), source: Source(digest) }
    }
}

/// A match's seed, seats and parts (map, starting units, triggers). Every hash covers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    seed: u64,
    seats: Vec<Seat>,
    parts: BTreeMap<String, (Key, Bytes, Source)>,
}

impl Setup {
    /// A match of `players` players without teams.
    pub fn new(seed: u64, players: u8) -> Self {
        Self { seed, seats: vec![Seat::default(); players.into()], parts: BTreeMap::new() }
    }

    /// The seed of every random stream.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Changes the seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Player 1's seat comes first.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The seats, to choose teams and factions.
    pub fn seats_mut(&mut self) -> &mut [Seat] {
        &mut self.seats
    }

    /// Sets the rows of a [part](crate::Builder::setup_part).
    pub fn set_part<T: Record>(&mut self, rows: &[T]) {
        self.set_part_of(T::ID, T::DIGEST, bytemuck::cast_slice(rows));
    }

    /// [`set_part`](Self::set_part) for a type that is known only by its ID.
    pub fn set_part_bytes(&mut self, id: &str, rows: &[u8]) {
        self.set_part_of(id, Digest::UNKNOWN, rows);
    }

    /// The same with the field list of the rows, which a match's start compares with the game's.
    pub fn set_part_of(&mut self, id: &str, digest: Digest, rows: &[u8]) {
        match rows {
            [] => self.parts.remove(id),
            _ => self.parts.insert(id.to_owned(), (Key::of(id), Bytes::new(rows), Source(digest))),
        };
    }

    /// The rows of a part; none if it was not given.
    ///
    /// # Panics
    /// If they are of another struct with this ID.
    pub fn part<T: Record>(&self) -> &[T] {
        if self.parts.get(T::ID).is_some_and(|(.., source)| !source.0.matches(T::DIGEST)) {
            misuse(T::ID, AccessError::WrongFields);
        }
        bytemuck::try_cast_slice(self.part_bytes(T::KEY)).unwrap_or_default()
    }

    /// [`part`](Self::part) for a type that is known only by its key.
    pub fn part_bytes(&self, key: Key) -> &[u8] {
        self.parts.values().find(|part| part.0 == key).map_or(&[], |part| &part.1)
    }

    /// The ID and rows of each part that was given, by ascending ID.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.parts.iter().map(|(id, (_, rows, _))| (id.as_str(), &**rows))
    }

    /// Checks it against the game, fills in default seats and zeroes padding.
    pub(crate) fn conform(&mut self, definition: &Definition) -> Result<(), ConfigError> {
        if self.seats.len() > MAX_PLAYERS {
            let cause = format!("{} is over the limit of {MAX_PLAYERS}", self.seats.len());
            return Err(ConfigError::new("players", cause));
        }
        let seat_type = definition.schemas(Kind::Seat).next();
        for (number, seat) in (1..).zip(&mut self.seats) {
            let refuse = |cause| Err(ConfigError::new(format!("seats.{number}"), cause));
            let Source(digest) = std::mem::take(&mut seat.source);
            match seat_type {
                None if seat.data.is_empty() => {}
                None => return refuse("this game has no seat type".to_owned()),
                Some(schema) if seat.data.is_empty() => seat.data = schema.default_value().into(),
                Some(schema) if !digest.matches(schema.digest()) => {
                    return refuse(format!("not a valid `{}`: it has other fields", schema.id()));
                }
                // The default is always accepted, even if it zeroes an enum that has no zero, so
                // that it can be saved and loaded.
                Some(schema) if seat.data == schema.default_value() => {}
                Some(schema) if schema.accepts(&seat.data) => schema.clear_padding(&mut seat.data),
                Some(schema) => return refuse(format!("not a valid `{}`", schema.id())),
            }
        }
        for (id, (key, rows, source)) in &mut self.parts {
            let Some(schema) = definition.schema(Kind::SetupPart, *key) else {
                let hint = suggestion(id, definition.schemas(Kind::SetupPart).map(Schema::id));
                return Err(ConfigError::new(
                    id,
                    format!("this game has no such set-up part{hint}"),
                ));
            };
            if !std::mem::replace(&mut source.0, schema.digest()).matches(schema.digest()) {
                return Err(ConfigError::new(id, AccessError::WrongFields.to_string()));
            }
            if let Some(row) = rows.chunks(schema.size()).position(|row| !schema.accepts(row)) {
                return Err(ConfigError::new(
                    format!("{id}[{row}]"),
                    format!("not a valid `{}`", schema.ty()),
                ));
            }
            schema.clear_padding(rows);
        }
        Ok(())
    }

    pub(crate) fn hash(&self) -> u64 {
        let seats = self.seats.iter();
        let hash = chain(self.seats.len() as u64, &self.seed.to_le_bytes());
        let hash = seats.fold(hash, |hash, seat| chain(chain(hash, &[seat.team]), &seat.data));
        self.parts.values().fold(hash, |hash, (key, rows, _)| chain(hash ^ key.0, rows))
    }

    /// How `other` differs from this set-up. Of each part it gives the first row that differs.
    pub fn compare(&self, other: &Setup, definition: &Definition) -> Vec<Difference> {
        let mut differences = Vec::new();
        let mut compare = |id: String, of: &dyn Fn(&Setup) -> Option<String>| {
            let (a, b) = (of(self), of(other));
            if a != b {
                differences.push(Difference::new("set-up", id, a, b));
            }
        };
        let format = |schema: Option<&Schema>, value: &[u8]| match schema {
            Some(schema) if value.is_empty() => {
                definition.format(schema.ty(), schema.default_value())
            }
            Some(schema) if schema.accepts(value) => definition.format(schema.ty(), value),
            _ => format!("{value:02x?}"),
        };
        compare("seed".into(), &|setup| Some(setup.seed.to_string()));
        compare("players".into(), &|setup| Some(setup.seats.len().to_string()));
        let seat_type = definition.schemas(Kind::Seat).next();
        for row in 0..self.seats.len().min(other.seats.len()) {
            let id = format!("seats.{}", row + 1);
            compare(format!("{id}.team"), &|setup| Some(setup.seats[row].team.to_string()));
            compare(id, &|setup| Some(format(seat_type, &setup.seats[row].data)));
        }
        for id in self.parts.keys().chain(other.parts.keys()).collect::<BTreeSet<_>>() {
            let key = Key::of(id);
            let schema = definition.schema(Kind::SetupPart, key);
            let size = schema.map_or(1, Schema::size);
            compare(id.clone(), &|setup| {
                setup.parts.get(id).map(|(_, rows, _)| format!("{} rows", rows.len() / size))
            });
            let mut pairs =
                self.part_bytes(key).chunks(size).zip(other.part_bytes(key).chunks(size));
            if let Some(row) = pairs.position(|(a, b)| a != b) {
                compare(format!("{id}[{row}]"), &|setup| {
                    setup.part_bytes(key).chunks(size).nth(row).map(|value| format(schema, value))
                });
            }
        }
        differences
    }
}

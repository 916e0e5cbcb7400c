//! Where two snapshots differ, down to the field.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use samestep_config::Leaf;
use serde::Serialize;

use super::SavedSnapshot;
use super::inspect::Printer;
use super::section::{self, Section};
use crate::game::definition::Kind;
use crate::math::Random;
use crate::storage::chain;

/// One value that two states disagree on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StateDifference {
    /// What the value belongs to: `entity 12v1`, `player 2`, `timer 7` or `world`. An index's use
    /// count is reported as the field `generation` of `entity 12`.
    pub holder: String,
    /// The stable ID of its type. Empty for what has none, such as an entity's owner.
    pub id: String,
    /// `position.x`, or in a list `[3].target` or `length`. Empty if one side lacks all of it.
    pub field: String,
    /// What the first state has.
    pub a: Option<String>,
    /// What the second state has.
    pub b: Option<String>,
}

impl StateDifference {
    /// Describes it in one line, with `a` and `b` as the names of the two sides.
    pub fn describe(&self, a: &str, b: &str) -> String {
        let Self { holder, id, field, .. } = self;
        let is_joined = id.is_empty() || field.is_empty() || field.starts_with('[');
        let dot = if is_joined { "" } else { "." };
        let [left, right] = [&self.a, &self.b].map(|value| match value.as_deref() {
            None => "absent",
            Some("") => "none",
            Some(value) => value,
        });
        format!("{holder} {id}{dot}{field}: {a} {left}, {b} {right}")
    }
}

/// How many numbers each of two states has drawn from one stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Draws {
    /// The stream's stable ID.
    pub stream: String,
    /// The first state's count.
    pub a: u64,
    /// The second state's count.
    pub b: u64,
}

/// How two states differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first differences, up to the limit that was asked for.
    pub differences: Vec<StateDifference>,
    /// How many there are in all. Zero means that the states are equal.
    pub total: usize,
    /// Every stream that both have, whether it differs or not.
    pub draws: Vec<Draws>,
}

impl SavedSnapshot {
    /// Compares states and set-ups, by stable ID and field name, so the games need not be the same.
    /// It lists at most `limit` differences.
    pub fn compare(&self, other: &SavedSnapshot, limit: usize) -> Comparison {
        self.compare_described(other, limit, &[], [&[], &[]])
    }

    /// [`compare`](Self::compare), for a module that keeps text or memory in the world's `opaque`
    /// types. In place of their rows it compares each side's `values`, which are a type's ID, a
    /// field and its value. If those agree, rows that differ count as one value.
    pub fn compare_described(
        &self,
        other: &SavedSnapshot,
        limit: usize,
        opaque: &[&str],
        values: [&[(&str, String, String)]; 2],
    ) -> Comparison {
        let sides = [self, other];
        let printers = sides.map(|side| Printer::new(side.manifest()));
        let mut comparer = Comparer { sides, printers, limit, found: Comparison::default() };
        comparer.compare_matches();
        comparer.compare_entities();
        let setups = sides.map(|side| section::of_setup(&side.setup, side.manifest()));
        let mut pairs: BTreeMap<_, [Option<&Section>; 2]> = BTreeMap::new();
        for (number, (side, setup)) in sides.iter().zip(&setups).enumerate() {
            for section in side.sections.iter().chain(setup.iter().flatten()) {
                pairs.entry((section.kind, &section.id)).or_default()[number] = Some(section);
            }
        }
        for ((kind, id), sections) in pairs {
            match opaque.contains(&id.as_str()) {
                true => comparer.compare_opaque(id, sections, values),
                false => comparer.compare_sections(kind, id, sections),
            }
        }
        comparer.found
    }
}

/// The leaves of two versions of a type, paired by path.
type LeafPairs<'a> = Vec<(String, [Option<Leaf<'a>>; 2])>;

fn pair_leaves(sections: [&Section; 2]) -> LeafPairs<'_> {
    let [ours, theirs] = sections.map(|section| section.ty.leaves());
    let mut theirs: BTreeMap<_, _> =
        theirs.into_iter().map(|leaf| (leaf.path.clone(), leaf)).collect();
    let mut pairs = Vec::new();
    for leaf in ours {
        let twin = theirs.remove(&leaf.path);
        pairs.push((leaf.path.clone(), [Some(leaf), twin]));
    }
    pairs.extend(theirs.into_iter().map(|(path, leaf)| (path, [None, Some(leaf)])));
    pairs
}

struct Comparer<'a> {
    sides: [&'a SavedSnapshot; 2],
    printers: [Printer<'a>; 2],
    limit: usize,
    found: Comparison,
}

impl Comparer<'_> {
    /// Counts a difference, and lists it if there is room. `value` is given the side's number.
    fn note(&mut self, place: [&str; 3], value: impl Fn(&Self, usize) -> Option<String>) {
        self.found.total += 1;
        if self.found.differences.len() < self.limit {
            let [holder, id, field] = place.map(str::to_owned);
            let (a, b) = (value(self, 0), value(self, 1));
            self.found.differences.push(StateDifference { holder, id, field, a, b });
        }
    }

    fn compare_numbers(
        &mut self,
        holder: &str,
        field: &str,
        of: impl Fn(&SavedSnapshot) -> Option<u64>,
    ) {
        let numbers = self.sides.map(of);
        if numbers[0] != numbers[1] {
            self.note([holder, "", field], |_, side| Some(numbers[side]?.to_string()));
        }
    }

    fn compare_matches(&mut self) {
        self.compare_numbers("world", "tick", |side| Some(side.tick.into()));
        self.compare_numbers("world", "seed", |side| Some(side.setup.seed()));
        self.compare_numbers("world", "players", |side| Some(side.setup.seats().len() as u64));
        self.compare_numbers("world", "next_timer", |side| Some(side.next_timer));
        for row in 0..self.sides[0].setup.seats().len() {
            self.compare_numbers(&format!("player {}", row + 1), "starting_team", |side| {
                Some(side.setup.seats().get(row)?.team.into())
            });
        }
    }

    fn compare_entities(&mut self) {
        let slots = self.sides.map(|side| side.generations.len());
        for index in 0..slots[0].max(slots[1]) {
            let generations = self.sides.map(|side| side.generations.get(index));
            let live =
                self.sides.map(|side| side.alive.contains(index).then(|| side.handle(index)));
            if let [Some(entity), twin] = live
                && twin == Some(entity)
            {
                if self.sides[0].owners[index] != self.sides[1].owners[index] {
                    let owner = |side: &SavedSnapshot| Some(side.owners[index].0.into());
                    self.compare_numbers(&format!("entity {entity}"), "owner", owner);
                }
                continue;
            }
            for entity in live.into_iter().flatten() {
                self.note([&format!("entity {entity}"), "", "alive"], |_, side| {
                    Some((live[side] == Some(entity)).to_string())
                });
            }
            // It decides the next handle, so it matters even where nothing is alive.
            if live == [None; 2] && generations[0] != generations[1] {
                self.note([&format!("entity {index}"), "", "generation"], |_, side| {
                    generations[side].map(u32::to_string)
                });
            }
        }
    }

    fn compare_opaque(
        &mut self,
        id: &str,
        sections: [Option<&Section>; 2],
        values: [&[(&str, String, String)]; 2],
    ) {
        let mut fields: BTreeMap<&str, [Option<&String>; 2]> = BTreeMap::new();
        for (side, values) in values.into_iter().enumerate() {
            for (_, field, value) in values.iter().filter(|(owner, ..)| *owner == id) {
                fields.entry(field).or_default()[side] = Some(value);
            }
        }
        fields.retain(|_, [a, b]| a != b);
        let bytes = sections.map(|side| side.map_or(&[][..], |section| &section.values));
        if fields.is_empty() && bytes[0] != bytes[1] {
            self.note(["world", id, ""], |_, side| {
                Some(format!(
                    "{} bytes with hash {:016x}",
                    bytes[side].len(),
                    chain(0, bytes[side])
                ))
            });
        }
        for (field, values) in fields {
            self.note(["world", id, field], |_, side| values[side].cloned());
        }
    }

    fn compare_sections(&mut self, kind: Kind, id: &str, sections: [Option<&Section>; 2]) {
        if let (Kind::Stream, [Some(a), Some(b)]) = (kind, sections)
            && let [Ok(a), Ok(b)] =
                [a, b].map(|stream| bytemuck::try_pod_read_unaligned::<Random>(&stream.values))
        {
            self.found.draws.push(Draws { stream: id.to_owned(), a: a.draws(), b: b.draws() });
        }
        let is_same_type = sections[0].map(|a| &a.ty) == sections[1].map(|b| &b.ty);
        let leaves = OnceCell::new();
        let mut holdings =
            sections.map(|side| side.into_iter().flat_map(Section::holdings).peekable());
        while let Some(holder) = holdings.iter_mut().filter_map(|side| Some(side.peek()?.0)).min() {
            let values =
                holdings.each_mut().map(|side| Some(side.next_if(|next| next.0 == holder)?.1));
            // One index may hold different entities, whose values have nothing to do with each other.
            let subjects =
                [0, 1].map(|side| values[side].map(|_| self.sides[side].subject(kind, holder)));
            if let ([Some(a), Some(b)], [Some(left), Some(right)]) = (sections, values)
                && subjects[0] == subjects[1]
            {
                if !is_same_type || left != right {
                    let name = self.sides[0].holder_name(kind, holder);
                    let leaves = leaves.get_or_init(|| pair_leaves([a, b]));
                    self.compare_holdings(&name, [a, b], leaves, [left, right]);
                }
                continue;
            }
            for owner in (0..2).filter(|&side| values[side].is_some()) {
                let name = self.sides[owner].holder_name(kind, holder);
                match kind {
                    Kind::SetupPart => self.note([&name, id, "length"], |_, side| {
                        Some(sections[side].map_or(0, |part| part.rows().len()).to_string())
                    }),
                    _ => self.note([&name, id, ""], |comparer, side| {
                        let value = values[side].filter(|_| side == owner)?;
                        Some(comparer.printers[side].holding(sections[side]?, value))
                    }),
                }
            }
        }
    }

    fn compare_holdings(
        &mut self,
        holder: &str,
        [a, b]: [&Section; 2],
        leaves: &LeafPairs<'_>,
        [left, right]: [&[u8]; 2],
    ) {
        if !a.is_list() {
            return self.compare_rows([holder, &a.id, ""], leaves, [left, right]);
        }
        let lengths = [left.len() / a.row_size, right.len() / b.row_size];
        if lengths[0] != lengths[1] {
            self.note([holder, &a.id, "length"], |_, side| Some(lengths[side].to_string()));
        }
        let is_same_type = a.ty == b.ty;
        for (index, rows) in left.chunks(a.row_size).zip(right.chunks(b.row_size)).enumerate() {
            if !is_same_type || rows.0 != rows.1 {
                self.compare_rows([holder, &a.id, &format!("[{index}].")], leaves, rows.into());
            }
        }
    }

    fn compare_rows(
        &mut self,
        [holder, id, prefix]: [&str; 3],
        leaves: &LeafPairs<'_>,
        rows: [&[u8]; 2],
    ) {
        for (path, pair) in leaves {
            let text = |comparer: &Self, side: usize| {
                let leaf = pair[side].as_ref()?;
                Some(comparer.printers[side].value(leaf.ty, &rows[side][leaf.span()]))
            };
            let is_equal = match pair {
                [Some(a), Some(b)] if a.ty == b.ty => rows[0][a.span()] == rows[1][b.span()],
                _ => text(self, 0) == text(self, 1),
            };
            if !is_equal {
                self.note([holder, id, &format!("{prefix}{path}")], text);
            }
        }
    }
}

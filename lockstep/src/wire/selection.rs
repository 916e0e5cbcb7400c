//! Large selections of entities as runs of bits, and as changes to ones that were sent before.

use std::collections::VecDeque;

use samestep_core::{Entity, IssuedCommand, MAX_COMMAND_ENTITIES, TickInput};
use serde::{Deserialize, Serialize};

use crate::reason::Reason;

/// A smaller selection is cheap enough as it is.
pub(crate) const MIN_PACKED_ENTITIES: usize = 64;
const MAX_RECENT: usize = 32;
const MAX_RECENT_ENTITIES: usize = 2 * MAX_COMMAND_ENTITIES;
const SAMPLES: usize = 16;

/// Some input, with its large selections taken out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Packed {
    /// As [`plain`] gives it.
    input: Vec<u8>,
    /// Each with the place of its command.
    selections: Vec<(u32, Vec<u8>)>,
}

/// An input's bytes, as a replay has them; none if it is empty.
pub(crate) fn plain(input: &TickInput) -> Vec<u8> {
    let mut bytes = Vec::new();
    if *input != TickInput::default() {
        input.write_bytes(&mut bytes);
    }
    // Limits count lengths, so no spare capacity may be kept.
    bytes.shrink_to_fit();
    bytes
}

/// How much of an input's plain bytes one command takes.
pub(crate) fn command_bytes(command: &IssuedCommand) -> usize {
    let mut bytes = Vec::new();
    command.write_bytes(&mut bytes);
    bytes.len()
}

/// Reads what [`plain`] gave.
pub(crate) fn from_plain(bytes: &[u8]) -> Result<TickInput, Reason> {
    match bytes {
        [] => Ok(TickInput::default()),
        _ => TickInput::read_bytes(bytes).map_err(Reason::malformed),
    }
}

/// The selections that have lately gone one way over a connection, newest first. Both ends keep one.
#[derive(Default)]
pub(crate) struct Selections(VecDeque<Vec<Entity>>);

impl Selections {
    pub(crate) fn memory(&self) -> usize {
        self.0.iter().map(|selection| size_of_val(&selection[..])).sum()
    }

    /// `budget` is how many entities may yet be packed.
    pub(crate) fn pack(&mut self, bytes: &[u8], budget: &mut usize) -> Packed {
        let is_large = bytes.len() >= 2 * MIN_PACKED_ENTITIES;
        let Some(mut input) = is_large.then(|| from_plain(bytes).ok()).flatten() else {
            return Packed { input: bytes.to_vec(), selections: Vec::new() };
        };
        let mut selections = Vec::new();
        for (place, command) in (0..).zip(&mut input.commands) {
            let entities = &mut command.entities;
            let fits = MIN_PACKED_ENTITIES..=MAX_COMMAND_ENTITIES.min(*budget);
            if fits.contains(&entities.len()) && entities.is_sorted_by(|a, b| a.index() < b.index())
            {
                *budget -= entities.len();
                selections.push((place, self.write(std::mem::take(entities))));
            }
        }
        Packed { input: plain(&input), selections }
    }

    /// A few bytes can expand to much work, so `spend` must approve each selection's size.
    pub(crate) fn unpack(
        &mut self,
        packed: &Packed,
        mut spend: impl FnMut(usize) -> Result<(), Reason>,
    ) -> Result<TickInput, Reason> {
        let mut input = from_plain(&packed.input)?;
        let unreadable = || Reason::malformed("an unreadable selection");
        for (place, bits) in &packed.selections {
            let entities = self.read(Reader { bits, at: 0 }).ok_or_else(unreadable)?;
            spend(entities.len())?;
            input.commands.get_mut(*place as usize).ok_or_else(unreadable)?.entities = entities;
        }
        Ok(input)
    }

    /// The recent selection that has most of this one, if any has half.
    fn nearest(&self, entities: &[Entity]) -> Option<usize> {
        let samples = || entities.iter().step_by(entities.len() / SAMPLES).take(SAMPLES);
        let scored = self.0.iter().enumerate().map(|(place, recent)| {
            let misses = samples().filter(|one| recent.binary_search(one).is_err()).count();
            (misses, recent.len().abs_diff(entities.len()), place)
        });
        scored.min().filter(|(misses, ..)| *misses <= SAMPLES / 2).map(|(.., place)| place)
    }

    fn write(&mut self, entities: Vec<Entity>) -> Vec<u8> {
        let (mut out, base) = (Writer::default(), self.nearest(&entities));
        out.number(base.map_or(0, |place| place + 1) as u64);
        let earlier = base.map_or(&[][..], |place| &self.0[place]);
        let (mut is_kept, mut added, mut at) = (vec![false; earlier.len()], Vec::new(), 0);
        for entity in &entities {
            at += earlier[at..].iter().take_while(|one| *one < entity).count();
            match earlier.get(at) == Some(entity) {
                true => is_kept[at] = true,
                false => added.push(*entity),
            }
        }
        is_kept.iter().take(1).for_each(|first| out.bit(*first));
        is_kept.chunk_by(bool::eq).for_each(|run| out.number(run.len() as u64 - 1));
        out.number(added.len() as u64);
        let mut next = 0;
        for run in added.chunk_by(|a, b| a.index() + 1 == b.index()) {
            out.number(u64::from(run[0].index()) - next);
            out.number(run.len() as u64 - 1);
            next = u64::from(run[0].index()) + run.len() as u64 + 1;
        }
        for run in added.chunk_by(|a, b| a.generation() == b.generation()) {
            out.number(run[0].generation().wrapping_sub(1).into());
            out.number(run.len() as u64 - 1);
        }
        let kept = entities.len() - added.len();
        self.remember(entities, base, kept);
        out.bytes
    }

    fn read(&mut self, mut from: Reader<'_>) -> Option<Vec<Entity>> {
        let base = (from.number(MAX_RECENT as u64)? as usize).checked_sub(1);
        let mut earlier =
            base.map_or(Some(&[][..]), |place| self.0.get(place).map(|all| &all[..]))?;
        let (mut entities, mut is_kept) = (Vec::new(), !earlier.is_empty() && from.bit()?);
        while !earlier.is_empty() {
            let run = earlier.split_off(..from.length(earlier.len())?)?;
            entities.extend_from_slice(if is_kept { run } else { &[] });
            is_kept = !is_kept;
        }
        let kept = entities.len();
        let count = kept + from.number((MAX_COMMAND_ENTITIES - kept) as u64)? as usize;
        let mut next = 0;
        while entities.len() < count {
            let start = next + from.number(u32::MAX.into())?;
            let last = start + from.length(count - entities.len())? as u64 - 1;
            entities.extend((start as u32..=last.try_into().ok()?).map(|at| Entity::new(at, 0)));
            next = last + 2;
        }
        let mut added = &mut entities[kept..];
        while !added.is_empty() {
            let generation = (from.number(u32::MAX.into())? as u32).wrapping_add(1);
            let run = added.split_off_mut(..from.length(added.len())?)?;
            run.iter_mut().for_each(|one| *one = Entity::new(one.index(), generation));
        }
        // This sort merges two ascending halves in one pass.
        entities.sort();
        self.remember(entities.clone(), base, kept);
        Some(entities)
    }

    /// A selection takes the place of one that it mostly repeats.
    fn remember(&mut self, entities: Vec<Entity>, base: Option<usize>, kept: usize) {
        if let Some(place) = base.filter(|&place| 4 * kept >= 3 * self.0[place].len()) {
            self.0.remove(place);
        }
        self.0.push_front(entities);
        let count = |all: &Self| all.memory() / size_of::<Entity>();
        while self.0.len() > MAX_RECENT || count(self) > MAX_RECENT_ENTITIES {
            self.0.pop_back();
        }
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    length: usize,
}

impl Writer {
    fn bit(&mut self, is_set: bool) {
        self.bytes.resize(self.length / 8 + 1, 0);
        self.bytes[self.length / 8] |= u8::from(is_set) << (self.length % 8);
        self.length += 1;
    }

    /// Elias's gamma code of one more than `number`, so that zero takes one bit.
    fn number(&mut self, number: u64) {
        let digits = (number + 1).ilog2();
        (0..digits).for_each(|_| self.bit(false));
        (0..=digits).rev().for_each(|digit| self.bit((number + 1) >> digit & 1 == 1));
    }
}

struct Reader<'a> {
    bits: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn bit(&mut self) -> Option<bool> {
        let is_set = self.bits.get(self.at / 8)? >> (self.at % 8) & 1 == 1;
        self.at += 1;
        Some(is_set)
    }

    fn number(&mut self, most: u64) -> Option<u64> {
        let digits = (0..=u32::BITS).find(|_| self.bit() == Some(true))?;
        let coded = (0..digits).try_fold(1, |high, _| Some(high << 1 | u64::from(self.bit()?)))?;
        Some(coded - 1).filter(|number| *number <= most)
    }

    /// Reads the length of a run, which is never zero.
    fn length(&mut self, most: usize) -> Option<usize> {
        self.number(most as u64 - 1).map(|less| less as usize + 1)
    }
}

//! The invariants that a snapshot must meet before storage may rely on it.

use super::SavedSnapshot;
use super::section::{self, Section, mark_permitted_bits};
use crate::entity::{MAX_ENTITIES, Player};
use crate::error::FormatError;
use crate::format::{require, within_limit};
use crate::game::definition::Kind;
use crate::game::world::timers::Head;
use crate::storage::{Lists, MAX_LIST_BYTES};

/// Far beyond any match, and far enough from the largest number that counting on cannot overflow.
const MAX_TIMER_ID: u64 = 1 << 62;

impl SavedSnapshot {
    pub(super) fn require_consistent(&self) -> Result<(), FormatError> {
        self.require_sound_entities()?;
        let of_setup = section::of_setup(&self.setup, self.manifest())?;
        let seat_type = of_setup.iter().find(|section| section.kind == Kind::Seat);
        let seat_size = seat_type.map_or(0, |section| section.row_size);
        require(self.setup.seats().iter().all(|seat| seat.data.len() == seat_size), || {
            "a seat is not of the seat type".to_owned()
        })?;
        for section in self.sections.iter().chain(&of_setup) {
            self.check_shape(section).and_then(|()| check_values(section)).map_err(|cause| {
                FormatError::Inconsistent(format!("{} {} {cause}", section.kind.name(), section.id))
            })?;
        }
        self.require_sound_timers()
    }

    fn require_sound_entities(&self) -> Result<(), FormatError> {
        let count = self.generations.len();
        within_limit("the number of entities", count as u64, MAX_ENTITIES)?;
        require(
            self.owners.len() == count && self.alive.iter().all(|index| index < count),
            || format!("its owners or live entities do not fit its {count} generations"),
        )?;
        for (index, (&generation, &owner)) in self.generations.iter().zip(&self.owners).enumerate()
        {
            require(generation != 0, || format!("entity {index} has generation 0"))?;
            let has_seat = usize::from(owner.0) <= self.setup.seats().len();
            require(owner == Player::NOBODY || (has_seat && self.alive.contains(index)), || {
                format!("entity {index} cannot belong to player {}", owner.0)
            })?;
        }
        Ok(())
    }

    fn check_shape(&self, section: &Section) -> Result<(), &'static str> {
        let Section { kind, holders, lengths, values, .. } = section;
        let (row_size, players) = (section.row_size as u64, self.setup.seats().len());
        let can_hold = |holder: usize| match (kind, Lists::entity_index(holder)) {
            (Kind::Component, _) => self.alive.contains(holder),
            (Kind::List, Some(index)) => self.alive.contains(index),
            (Kind::List, None) => holder <= players,
            _ => false,
        };
        if !holders.is_sorted_by(|a, b| a < b) {
            return Err("lists a holder twice");
        }
        if !holders.iter().all(|&holder| can_hold(holder as usize)) {
            return Err("belongs to an entity or player that does not exist");
        }
        let is_possible =
            |&rows| (1..=MAX_LIST_BYTES as u64).contains(&(u64::from(rows) * row_size));
        let lists = if *kind == Kind::List { holders.len() } else { 0 };
        if lengths.len() != lists || !lengths.iter().all(is_possible) {
            return Err("has a list of an impossible length");
        }
        let rows = match kind {
            Kind::Component => holders.len() as u64,
            Kind::List => lengths.iter().copied().map(u64::from).sum(),
            Kind::PlayerSingleton | Kind::Seat => players as u64,
            Kind::Message | Kind::SetupPart => section.rows().len() as u64,
            _ => 1,
        };
        if rows * row_size == values.len() as u64 { Ok(()) } else { Err("has the wrong size") }
    }

    fn require_sound_timers(&self) -> Result<(), FormatError> {
        let mut ids = Vec::new();
        for section in self.sections.iter().filter(|section| section.kind == Kind::Message) {
            let mut previous = 0;
            for (id, row) in section.holdings() {
                let head: Head = bytemuck::pod_read_unaligned(&row[..size_of::<Head>()]);
                require(previous < id && id < self.next_timer, || {
                    format!("timer {id} of {} is out of order", section.id)
                })?;
                require(head.due_tick >= self.tick.max(1), || format!("timer {id} is overdue"))?;
                ids.push(id);
                previous = id;
            }
        }
        ids.sort_unstable();
        require(ids.is_sorted_by(|a, b| a < b), || "two timers share an ID".to_owned())?;
        require((1..MAX_TIMER_ID).contains(&self.next_timer), || {
            format!("the next timer cannot be number {}", self.next_timer)
        })
    }
}

/// An enum may hold any number, as it may in a running match. A C++ bool may not.
fn check_values(section: &Section) -> Result<(), &'static str> {
    if section.values.is_empty() {
        return Ok(());
    }
    let mut mask = vec![0; section.row_size];
    mark_permitted_bits(&section.ty, &mut mask);
    let stray =
        |row: &[u8]| row.iter().zip(&mask).fold(0, |bits, (byte, mask)| bits | byte & !mask);
    if mask.iter().all(|&bits| bits == 0xff) || section.rows().all(|row| stray(row) == 0) {
        return Ok(());
    }
    Err("has padding that is not zero, or a bool that is neither 0 nor 1")
}

//! A seat: who holds it, and its input that no tick has taken yet.

use std::collections::VecDeque;

use samestep_core::{HeldQueue, IssuedCommand, Player, Presence, TickInput, Undoes};

use super::Connection;
use crate::limits::{MAX_QUEUED_BYTES, MAX_QUEUED_COMMANDS, MAX_TICK_BYTES, MAX_TICK_COMMANDS};
use crate::reason::Reason;
use crate::wire::{Choice, Lock, SeatRecord};

#[derive(Default)]
pub(super) struct SeatState {
    pub(super) player: Player,
    pub(super) holder: Option<Connection>,
    /// Its `is_taken` is set only in the copies that are announced.
    pub(super) record: SeatRecord,
    /// Whether its lock is for a token that its holder brought from elsewhere.
    pub(super) has_foreign_token: bool,
    pub(super) choice: Option<Choice>,
    pub(super) last_sequence: u32,
    /// The oldest tick that its absent owner needs in order to resume in its own world.
    pub(super) left_at: Option<u32>,
    /// The presence that systems were last told of.
    pub(super) announced: Option<Presence>,
    /// Each with its earliest tick and its encoded size.
    commands: VecDeque<(u32, usize, IssuedCommand)>,
    queued_bytes: usize,
    held: HeldQueue,
}

impl SeatState {
    pub(super) fn new(player: Player, record: SeatRecord, last_sequence: u32) -> Self {
        Self { player, record, last_sequence, ..Self::default() }
    }

    pub(super) fn is_lent(&self) -> bool {
        self.record.lent_to.is_some()
    }

    /// Whether it has an owner who is not here, and has not given up.
    pub(super) fn lacks_owner(&self) -> bool {
        let is_absent = self.holder.is_none() || self.is_lent();
        is_absent && self.record.lock != Lock::Open && !self.record.has_surrendered
    }

    /// Frees the seat in a lobby, so that anyone may take it.
    pub(super) fn free(&mut self) {
        let record = SeatRecord { has_surrendered: self.record.has_surrendered, ..<_>::default() };
        *self = Self::new(self.player, record, self.last_sequence);
    }

    /// Marks the seat as empty. Commands that have already arrived still run.
    pub(super) fn vacate(&mut self, left_at: Option<u32>) {
        (self.holder, self.held) = Default::default();
        if !self.is_lent() {
            self.left_at = left_at;
        }
    }

    pub(super) fn queue_command(
        &mut self,
        tick: u32,
        bytes: usize,
        command: IssuedCommand,
    ) -> Result<(), Reason> {
        let is_next = command.sequence == self.last_sequence.wrapping_add(1);
        Reason::unless(is_next, "a command out of sequence")?;
        Reason::within(self.commands.len() + 1, MAX_QUEUED_COMMANDS, "queued commands")?;
        Reason::within(self.queued_bytes + bytes, MAX_QUEUED_BYTES, "queued bytes")?;
        self.last_sequence = command.sequence;
        if !self.record.has_surrendered {
            self.queued_bytes += bytes;
            self.commands.push_back((tick, bytes, command));
        }
        Ok(())
    }

    pub(super) fn queue_held(&mut self, tick: u32, undoes: Undoes, input: Vec<u8>) {
        if !self.record.has_surrendered {
            self.held.push(tick, undoes, input);
        }
    }

    /// Adds this seat's input to `tick`.
    pub(super) fn fill(&mut self, tick: u32, is_present: bool, idle: &[u8], input: &mut TickInput) {
        let presence = match (self.record.has_surrendered && self.commands.is_empty(), is_present) {
            (true, _) => Presence::SURRENDERED,
            (false, true) => Presence::PRESENT,
            (false, false) => Presence::DROPPED,
        };
        let is_new = self.announced.replace(presence) != Some(presence);
        if is_new {
            input.presence.push((self.player, presence));
        }
        let held = match presence == Presence::PRESENT {
            true => self.held.take(tick),
            false => is_new.then(|| idle.to_vec()),
        };
        input.held.extend(held.map(|value| (self.player, value)));
        let mut taken_bytes = 0;
        for _ in 0..MAX_TICK_COMMANDS {
            let fits = taken_bytes < MAX_TICK_BYTES;
            let next = self.commands.pop_front_if(|(due, ..)| fits && *due <= tick);
            let Some((_, bytes, command)) = next else { break };
            taken_bytes += bytes;
            input.commands.push(command);
        }
        self.queued_bytes -= taken_bytes;
    }

    pub(super) fn memory(&self) -> usize {
        // An entity takes two bytes encoded, and eight here.
        size_of::<Self>() + 4 * self.queued_bytes
    }
}

//! A seat: who holds it, and its input that no tick has taken yet.

use std::collections::VecDeque;

use samestep_core::{IssuedCommand, Player, Presence, TickInput};

use super::Connection;
use crate::limits::{MAX_QUEUED_BYTES, MAX_QUEUED_COMMANDS, MAX_TICK_BYTES, MAX_TICK_COMMANDS};
use crate::wire::Choice;
use crate::{Reason, Token};

#[derive(Default)]
pub(super) struct SeatState {
    pub(super) player: Player,
    pub(super) holder: Option<Connection>,
    /// Whether it takes a token to sit here.
    pub(super) is_reserved: bool,
    pub(super) token: Option<Token>,
    /// Whether someone has taken it over since its owner last held it.
    pub(super) is_lent: bool,
    pub(super) choice: Option<Choice>,
    pub(super) has_surrendered: bool,
    pub(super) last_sequence: u32,
    /// What systems were last told.
    announced: Option<Presence>,
    /// Each with its earliest tick and its encoded size.
    commands: VecDeque<(u32, usize, IssuedCommand)>,
    queued_bytes: usize,
    held: VecDeque<(u32, Vec<u8>)>,
}

impl SeatState {
    pub(super) fn new(player: Player, has_surrendered: bool) -> Self {
        Self { player, has_surrendered, ..Self::default() }
    }

    /// Commands that have arrived still run.
    pub(super) fn vacate(&mut self, is_in_lobby: bool) {
        self.holder = None;
        self.held.clear();
        if is_in_lobby {
            *self = Self::new(self.player, self.has_surrendered);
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
        if !self.has_surrendered {
            self.queued_bytes += bytes;
            self.commands.push_back((tick, bytes, command));
        }
        Ok(())
    }

    pub(super) fn queue_held(&mut self, tick: u32, input: Vec<u8>) {
        self.held.retain(|(earlier, _)| *earlier < tick);
        if !self.has_surrendered {
            self.held.push_back((tick, input));
        }
    }

    /// Adds this seat's share of `tick`.
    pub(super) fn fill(&mut self, tick: u32, is_present: bool, idle: &[u8], input: &mut TickInput) {
        let presence = match (self.has_surrendered && self.commands.is_empty(), is_present) {
            (true, _) => Presence::SURRENDERED,
            (false, true) => Presence::PRESENT,
            (false, false) => Presence::DROPPED,
        };
        let mut held = None;
        if self.announced.replace(presence) != Some(presence) {
            input.presence.push((self.player, presence));
            held = (presence != Presence::PRESENT).then(|| idle.to_vec());
        }
        if presence == Presence::PRESENT {
            while let Some((_, value)) = self.held.pop_front_if(|(due, _)| *due <= tick) {
                held = Some(value);
            }
        }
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
}

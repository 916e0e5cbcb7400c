//! The commands and held input of a client's own seats.

use std::collections::VecDeque;

use samestep_core::config::{Key, Schema};
use samestep_core::{Entity, IssuedCommand, Kind, Player, Record, TickInput};

use super::Client;
use super::requests::{RequestError, within};
use crate::limits::{
    MAX_COMMAND_BYTES, MAX_INPUT_DELAY_TICKS, MAX_QUEUED_BYTES, MAX_QUEUED_COMMANDS,
};
use crate::wire::{Choice, Up};
use crate::{ClientEvent, Token};

struct Sent {
    tick: u32,
    bytes: usize,
    command: IssuedCommand,
}

#[derive(Default)]
pub(super) struct OwnSeat {
    pub(super) token: Option<Token>,
    pub(super) choice: Option<Choice>,
    /// Whether it is held on the present connection.
    pub(super) is_granted: bool,
    /// The last tick that a script has been asked about; none until there is a world.
    pub(super) fed_through: Option<u32>,
    last_sequence: u32,
    /// Commands that have not come back in a tick.
    sent: VecDeque<Sent>,
    sent_bytes: usize,
    /// Recent held inputs, each with its tick. The last is the present one.
    held: VecDeque<(u32, Vec<u8>)>,
    /// What to hold from the next tick, as on this one it would undo a press.
    deferred: Option<Vec<u8>>,
}

impl OwnSeat {
    fn retire_through(&mut self, sequence: u32) {
        while let Some(sent) = self.sent.pop_front_if(|sent| sent.command.sequence <= sequence) {
            self.sent_bytes -= sent.bytes;
        }
    }
}

fn encoded(command: &IssuedCommand) -> Vec<u8> {
    let mut bytes = Vec::new();
    command.write_bytes(&mut bytes);
    bytes
}

impl Client {
    /// Sends a command, and returns its sequence number. It runs once, after all earlier ones.
    pub fn submit<C: Record>(
        &mut self,
        player: Player,
        command: C,
        entities: &[Entity],
    ) -> Result<u32, RequestError> {
        self.submit_bytes(player, C::KEY, bytemuck::bytes_of(&command), entities)
    }

    /// [`submit`](Self::submit) for a type that is known only by its key.
    #[doc(hidden)]
    pub fn submit_bytes(
        &mut self,
        player: Player,
        key: Key,
        payload: &[u8],
        entities: &[Entity],
    ) -> Result<u32, RequestError> {
        let world =
            self.world.as_ref().ok_or(RequestError::Untimely("the match has not started"))?;
        let mut command = self.definition.checked_command(key, payload, entities)?;
        let schema = self.definition.schema(Kind::Command, key);
        let offsets = schema.map_or(&[][..], Schema::handle_offsets).iter();
        let targets =
            offsets.map(|&at| bytemuck::pod_read_unaligned(&payload[at..][..size_of::<Entity>()]));
        if let Some(unborn) = world.find_predicted(targets.chain(entities.iter().copied())) {
            return Err(RequestError::Predicted(unborn));
        }
        let tick = self.input_tick();
        let seat = self.own.get_mut(&player).ok_or(RequestError::NotSeated)?;
        let sequence = seat.last_sequence.wrapping_add(1);
        (command.player, command.sequence) = (player, sequence);
        let bytes = encoded(&command);
        within(bytes.len(), MAX_COMMAND_BYTES, "a command takes at most 2 MiB")?;
        within(seat.sent.len() + 1, MAX_QUEUED_COMMANDS, "at most 8,192 commands can wait")?;
        within(
            seat.sent_bytes + bytes.len(),
            MAX_QUEUED_BYTES,
            "at most 8 MiB of commands can wait",
        )?;
        seat.last_sequence = sequence;
        seat.sent_bytes += bytes.len();
        seat.sent.push_back(Sent { tick, bytes: bytes.len(), command });
        if seat.is_granted {
            self.announce_ready();
            self.send(&Up::Command(bytes));
        }
        Ok(sequence)
    }

    /// Sets a seat's held input. Only changes are sent. A `bool` field that changes is sent for at
    /// least one tick, so a short tap is not lost.
    pub fn hold<I: Record>(&mut self, player: Player, input: I) -> Result<(), RequestError> {
        self.hold_bytes(player, I::KEY, bytemuck::bytes_of(&input))
    }

    /// [`hold`](Self::hold) for a type that is known only by its key.
    #[doc(hidden)]
    pub fn hold_bytes(
        &mut self,
        player: Player,
        key: Key,
        input: &[u8],
    ) -> Result<(), RequestError> {
        let (mut input, tick) = (self.definition.checked_input(key, input)?, self.input_tick());
        let seat = self.own.get_mut(&player).ok_or(RequestError::NotSeated)?;
        seat.deferred = None;
        if let Some((_, pending)) = seat.held.back().filter(|(from, _)| *from >= tick) {
            let schema = self.definition.input_schema();
            let earlier = seat.held.iter().rfind(|(from, _)| *from < tick);
            let before = earlier.map_or(schema.default_value(), |(_, value)| value);
            let merged = schema.keeping_changed_bools(before, pending, &input);
            seat.deferred = (merged != input).then(|| std::mem::replace(&mut input, merged));
        }
        if seat.held.back().is_some_and(|(_, last)| *last == input) {
            return Ok(());
        }
        seat.held.retain(|(earlier, _)| *earlier < tick);
        if seat.held.len() > MAX_INPUT_DELAY_TICKS as usize {
            seat.held.pop_front();
        }
        seat.held.push_back((tick, input.clone()));
        if seat.is_granted {
            self.announce_ready();
            self.send(&Up::Held(player.0, input));
        }
        Ok(())
    }

    pub(super) fn hold_deferred(&mut self) {
        let seats = self.own.iter_mut();
        let due = seats.filter_map(|(&player, seat)| Some((player, seat.deferred.take()?)));
        let key = self.definition.input_schema().key();
        for (player, input) in due.collect::<Vec<_>>() {
            // It was checked when it was first given.
            _ = self.hold_bytes(player, key, &input);
        }
    }

    pub(super) fn announce_ready(&mut self) {
        let ready = self.input_tick() - 1;
        if self.is_in_step && ready > self.announced_ready {
            self.announced_ready = ready;
            self.send(&Up::Ready(ready));
        }
    }

    pub(super) fn on_grant(
        &mut self,
        player: Player,
        token: Option<Token>,
        last_sequence: u32,
        was_lent: bool,
    ) {
        // Seats are first granted in the order of their claims.
        let claim = self.options.seats.get(self.own.len()).filter(|_| token.is_some());
        let choice =
            claim.and_then(|claim| claim.choice.clone()).map(|seat| (seat.team, seat.data));
        let mut seat = self.own.remove(&player).unwrap_or(OwnSeat { choice, ..OwnSeat::default() });
        seat.retire_through(if was_lent { u32::MAX } else { last_sequence });
        (seat.token, seat.is_granted, seat.last_sequence) = (token, true, last_sequence);
        seat.fed_through = seat.fed_through.or(self.is_in_step.then(|| self.tick()));
        for sent in &mut seat.sent {
            seat.last_sequence = seat.last_sequence.wrapping_add(1);
            sent.command.sequence = seat.last_sequence;
            self.send(&Up::Command(encoded(&sent.command)));
        }
        if let Some((_, input)) = seat.held.back() {
            self.send(&Up::Held(player.0, input.clone()));
        }
        self.own.insert(player, seat);
        self.report(ClientEvent::Seated(player, token));
    }

    pub(super) fn retire(&mut self, input: &TickInput) {
        for command in &input.commands {
            if let Some(seat) = self.own.get_mut(&command.player).filter(|seat| seat.is_granted) {
                seat.retire_through(command.sequence);
            }
        }
    }

    pub(super) fn ticks_to_predict(&self) -> u32 {
        self.options.prediction_ticks.min(self.input_tick() - self.tick())
    }

    /// The inputs of the ticks to predict: those that have arrived, then this client's own.
    pub(super) fn guess_inputs(&self) -> Vec<TickInput> {
        let confirmed = self.tick();
        let count = self.ticks_to_predict() as usize;
        let arrived = self.arrivals.iter().take(count).filter(|_| self.is_in_step);
        let mut inputs: Vec<_> = arrived.map(|arrival| arrival.input.clone()).collect();
        let known = inputs.len();
        inputs.resize_with(count, TickInput::default);
        let open = &mut inputs[known..];
        let first_open = confirmed + known as u32 + 1;
        for (&player, seat) in &self.own {
            for sent in &seat.sent {
                if let Some(input) = open.get_mut(sent.tick.saturating_sub(first_open) as usize) {
                    input.commands.push(sent.command.clone());
                }
            }
            for (tick, input) in (first_open..).zip(&mut *open) {
                let held = seat.held.iter().rfind(|(from, _)| *from <= tick);
                input.held.extend(held.map(|(_, value)| (player, value.clone())));
            }
        }
        inputs
    }
}

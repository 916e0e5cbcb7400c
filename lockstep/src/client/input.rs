//! The commands and held input of a client's own seats.

use std::collections::VecDeque;

use samestep_core::config::Schema;
use samestep_core::{
    AccessError, Entity, HeldQueue, IssuedCommand, Kind, Player, Record, TapDetector, TickInput,
    TypeClaim, Undoes,
};

use super::Client;
use super::requests::{RequestError, within};
use crate::events::ClientEvent;
use crate::limits::{
    MAX_COMMAND_BYTES, MAX_INPUT_DELAY_TICKS, MAX_QUEUED_BYTES, MAX_QUEUED_COMMANDS,
};
use crate::options::Token;
use crate::wire::{Choice, MIN_PACKED_ENTITIES, Request, Up, command_bytes, from_plain, plain};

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
    pub(super) has_surrendered: bool,
    /// The last tick that a script has been asked about; none until there is a world.
    pub(super) fed_through: Option<u32>,
    last_sequence: u32,
    /// The last sequence number that the authority had when it granted the seat.
    received: u32,
    /// Commands that have not come back in a tick.
    sent: VecDeque<Sent>,
    sent_bytes: usize,
    taps: Option<TapDetector>,
    /// The present held input, and its tick.
    held: Option<(u32, Vec<u8>)>,
    /// A copy of the authority's queue of held inputs, and the value that the last tick took.
    expected: (HeldQueue, Option<Vec<u8>>),
}

impl Client {
    /// Sends a command, and returns its sequence number. It runs once, after all earlier ones.
    pub fn submit<C: Record>(
        &mut self,
        player: Player,
        command: C,
        entities: &[Entity],
    ) -> Result<u32, RequestError> {
        self.submit_bytes(player, TypeClaim::of::<C>(), bytemuck::bytes_of(&command), entities)
    }

    /// [`submit`](Self::submit) for a type that is known only by its key.
    #[doc(hidden)]
    pub fn submit_bytes(
        &mut self,
        player: Player,
        ty: impl Into<TypeClaim>,
        payload: &[u8],
        entities: &[Entity],
    ) -> Result<u32, RequestError> {
        let world =
            self.world.as_ref().ok_or(RequestError::Untimely("the match has not started"))?;
        let mut command = self.definition.checked_command(ty, payload, entities)?;
        let schema = self.definition.schema(Kind::Command, command.key);
        let offsets = schema.map_or(&[][..], Schema::handle_offsets).iter();
        let targets =
            offsets.map(|&at| bytemuck::pod_read_unaligned(&payload[at..][..size_of::<Entity>()]));
        if let Some(predicted_only) = world.find_predicted(targets.chain(entities.iter().copied()))
        {
            return Err(RequestError::Predicted(predicted_only));
        }
        // A handler sees entities in ascending order anyway, and that order compresses best.
        if entities.len() >= MIN_PACKED_ENTITIES {
            command.entities.sort_unstable();
            command.entities.dedup();
        }
        let tick = self.input_tick();
        let seat = self.own.get_mut(&player).ok_or(RequestError::NotSeated)?;
        let sequence = seat.last_sequence.wrapping_add(1);
        (command.player, command.sequence) = (player, sequence);
        let bytes = command_bytes(&command);
        within(bytes, MAX_COMMAND_BYTES, "a command takes at most 2 MiB")?;
        within(seat.sent.len() + 1, MAX_QUEUED_COMMANDS, "at most 8,192 commands can wait")?;
        within(seat.sent_bytes + bytes, MAX_QUEUED_BYTES, "at most 8 MiB of commands can wait")?;
        let spent = self.entities.spend_many(self.now, command.entities.len(), "entities");
        spent
            .map_err(|_| AccessError::Limit("commands name at most 2 million entities a second"))?;
        seat.last_sequence = sequence;
        seat.sent_bytes += bytes;
        seat.sent.push_back(Sent { tick, bytes, command: command.clone() });
        if seat.is_granted && self.is_in_play() {
            self.announce_ready();
            self.send_command(command);
        }
        Ok(sequence)
    }

    fn send_command(&mut self, command: IssuedCommand) {
        let mut input = TickInput::default();
        input.commands.push(command);
        let packed = self.session.selections_up.pack(&plain(&input), &mut { usize::MAX });
        self.send(&Up::Command(packed));
    }

    /// Sets a seat's held input. Only changes are sent. A value that is undone within a tick still
    /// lasts one, so a short tap is not lost.
    pub fn hold<I: Record>(&mut self, player: Player, input: I) -> Result<(), RequestError> {
        self.hold_bytes(player, TypeClaim::of::<I>(), bytemuck::bytes_of(&input))
    }

    /// [`hold`](Self::hold) for a type that is known only by its key.
    #[doc(hidden)]
    pub fn hold_bytes(
        &mut self,
        player: Player,
        ty: impl Into<TypeClaim>,
        input: &[u8],
    ) -> Result<(), RequestError> {
        let (input, tick) = (self.definition.checked_input(ty, input)?, self.input_tick());
        let seat = self.own.get_mut(&player).ok_or(RequestError::NotSeated)?;
        if seat.held.as_ref().is_some_and(|(_, last)| *last == input) {
            return Ok(());
        }
        let schema = self.definition.input_schema();
        let taps =
            seat.taps.get_or_insert_with(|| TapDetector::new(schema, schema.default_value()));
        let undoes = taps.follow(tick, &input);
        seat.expected.0.push(tick, undoes, input.clone());
        seat.held = Some((tick, input.clone()));
        if seat.is_granted && self.is_in_play() {
            self.announce_ready();
            self.send(&Up::Held(player.0, undoes, input));
        }
        Ok(())
    }

    pub(super) fn expect_held_input(&mut self) {
        let tick = self.tick();
        for OwnSeat { expected: (queue, taken), .. } in self.own.values_mut() {
            *taken = queue.take(tick).or(taken.take());
        }
    }

    pub(super) fn announce_ready(&mut self) {
        if self.is_in_play() {
            self.announce(self.input_tick());
        }
    }

    /// Tells the authority that the input that follows is for `tick` or later.
    fn announce(&mut self, tick: u32) {
        let ready = tick.saturating_sub(1).min(self.tick() + MAX_INPUT_DELAY_TICKS);
        if ready > self.session.announced_ready {
            self.session.announced_ready = ready;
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
        // These commands ran in ticks that the match has since discarded. After a long fork only
        // the last few are left, which would make no sense by themselves.
        let lost = self.commands_after(player, last_sequence);
        let is_whole =
            lost.first().is_some_and(|first| first.command.sequence == last_sequence + 1);
        for sent in lost.into_iter().rev().filter(|_| is_whole) {
            if seat.sent.front().is_none_or(|next| sent.command.sequence < next.command.sequence) {
                seat.sent.push_front(sent);
            }
        }
        if was_lent {
            seat.sent.clear();
        }
        (seat.token, seat.is_granted) = (token, true);
        (seat.received, seat.last_sequence) = (last_sequence, last_sequence);
        for sent in seat.sent.iter_mut().filter(|sent| sent.command.sequence > last_sequence) {
            seat.last_sequence = seat.last_sequence.wrapping_add(1);
            sent.command.sequence = seat.last_sequence;
        }
        seat.sent_bytes = seat.sent.iter().map(|sent| sent.bytes).sum();
        seat.fed_through = seat.fed_through.or(self.is_in_play().then(|| self.tick()));
        self.own.insert(player, seat);
        if self.is_in_play() {
            self.send_waiting_input(&[player]);
        }
        self.report(ClientEvent::Seated(player, token));
    }

    fn commands_after(&self, player: Player, sequence: u32) -> Vec<Sent> {
        let inputs = self.world.iter().flat_map(|world| world.history.inputs());
        let commands =
            inputs.filter_map(|input| from_plain(input).ok()).flat_map(|one| one.commands);
        let later =
            commands.filter(|command| command.player == player && command.sequence > sequence);
        later.map(|command| Sent { tick: 0, bytes: command_bytes(&command), command }).collect()
    }

    pub(super) fn unseat(&mut self, player: Player) {
        self.own.remove(&player);
        self.report(ClientEvent::Unseated(player));
    }

    /// Sends what the authority lacks of these seats' input, each part for its own tick if it can.
    pub(super) fn send_waiting_input(&mut self, players: &[Player]) {
        let (mut commands, mut held) = (Vec::new(), Vec::new());
        for (&player, seat) in self.own.iter().filter(|(player, _)| players.contains(player)) {
            let mut tick = 0;
            for sent in seat.sent.iter().filter(|sent| sent.command.sequence > seat.received) {
                tick = sent.tick.max(tick);
                commands.push((tick, sent.command.clone()));
            }
            held.extend(seat.held.clone().map(|(tick, input)| (tick, player, input)));
        }
        let mut ticks =
            Vec::from_iter(commands.iter().map(|one| one.0).chain(held.iter().map(|one| one.0)));
        ticks.sort_unstable();
        ticks.dedup();
        for tick in ticks {
            self.announce(tick);
            for (_, player, input) in held.extract_if(.., |one| one.0 == tick) {
                self.send(&Up::Held(player.0, Undoes::default(), input));
            }
            commands
                .extract_if(.., |one| one.0 == tick)
                .for_each(|(_, one)| self.send_command(one));
        }
        let is_leaving =
            |player: &&Player| self.own.get(player).is_some_and(|seat| seat.has_surrendered);
        for player in Vec::from_iter(players.iter().filter(is_leaving)) {
            self.send(&Up::Request(Request::Surrender(player.0)));
        }
    }

    /// Forgets the seat's commands up to this one, since a tick has taken them.
    pub(super) fn retire(&mut self, player: Player, sequence: u32) {
        let Some(seat) = self.own.get_mut(&player).filter(|seat| seat.is_granted) else { return };
        while let Some(sent) = seat.sent.pop_front_if(|sent| sent.command.sequence <= sequence) {
            seat.sent_bytes -= sent.bytes;
        }
    }

    pub(super) fn ticks_to_predict(&self) -> u32 {
        self.options.prediction_ticks.min(self.input_tick() - self.tick())
    }

    /// The inputs of the ticks to predict: those that have arrived, then this client's own.
    pub(super) fn guess_inputs(&self) -> Vec<TickInput> {
        let (confirmed, count) = (self.tick(), self.ticks_to_predict() as usize);
        let arrived = self.world.iter().flat_map(|world| world.history.arrivals()).take(count);
        let mut inputs =
            Vec::from_iter(arrived.map(|one| from_plain(&one.input).unwrap_or_default()));
        let first_open = confirmed + inputs.len() as u32 + 1;
        inputs.resize_with(count, TickInput::default);
        for (&player, seat) in self.own.iter().filter(|_| count > 0) {
            for sent in &seat.sent {
                if let Some(input) =
                    inputs.get_mut((sent.tick.max(first_open) - confirmed - 1) as usize)
                {
                    input.commands.push(sent.command.clone());
                }
            }
            let (mut queue, mut taken) = seat.expected.clone();
            for (tick, input) in (confirmed + 1..).zip(&mut inputs) {
                taken = queue.take(tick).or(taken);
                input
                    .held
                    .extend(taken.clone().filter(|_| tick >= first_open).map(|one| (player, one)));
            }
        }
        inputs
    }
}

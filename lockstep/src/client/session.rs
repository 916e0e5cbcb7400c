//! Resuming a match on a new connection, or from a new state.

use samestep_core::{Player, SavedSnapshot, Simulation, Snapshot};

use super::history::Arrival;
use super::{Client, World, failure};
use crate::events::ClientEvent;
use crate::limits::{MAX_ENTITIES_PER_SECOND, MAX_LAG_BYTES, MAX_LAG_TICKS, MAX_STATE_BYTES};
use crate::reason::Reason;
use crate::wire::{Account, Hash, Packed, Resume, Selections, ToAuthority, Up, from_plain, plain};

/// What lasts only as long as one connection.
#[derive(Default)]
pub(super) struct Session {
    /// Whether it has been told the seats, and so has been granted all of its own.
    pub(super) is_admitted: bool,
    pub(super) is_host: bool,
    /// The number of the next tick to arrive. None until play has begun or been resumed.
    pub(super) next_tick: Option<u32>,
    /// The authority knows that no more input will come for this tick.
    pub(super) announced_ready: u32,
    pub(super) selections_up: Selections,
    selections_down: Selections,
    /// As much of a peer's state as has arrived.
    download: Vec<u8>,
    /// The latest recomputed state of a disputed tick.
    pub(super) second: Option<Snapshot>,
    /// The state to continue from, once the authority says so.
    pub(super) replacement: Option<Snapshot>,
}

impl Client {
    /// Who should run the next authority if this one is lost, best first, in a game that hosts in
    /// a player's process. It is the same on every peer. If the first does not answer, try the next.
    pub fn successors(&self) -> impl Iterator<Item = Player> {
        self.roster.successors()
    }

    pub(super) fn account(&self) -> Option<Account> {
        let world = self.world.as_ref().filter(|world| world.is_sound)?;
        let (simulation, history) = (&world.confirmed, &world.history);
        let entry = |player| {
            let sequence = simulation.last_sequence(player).unwrap_or(0);
            (sequence, bytemuck::cast(simulation.view().presence(player)))
        };
        let mut ledger = Vec::from_iter(simulation.view().players().map(entry));
        let row = |player: Player| usize::from(player.0).wrapping_sub(1);
        for input in history.arrivals().iter().filter_map(|arrival| from_plain(&arrival.input).ok())
        {
            for command in input.commands {
                ledger.get_mut(row(command.player))?.0 = command.sequence;
            }
            for (player, presence) in input.presence {
                ledger.get_mut(row(player))?.1 = bytemuck::cast(presence);
            }
        }
        Some(Account {
            charter: self.charter.clone()?,
            roster: self.roster.clone(),
            lineage: self.lineage.clone(),
            first: history.first(),
            last: history.last(),
            ledger,
            pace: self.coming_paces.back().copied().unwrap_or(self.pace),
            has_unproven_state: self.has_unproven_state,
            may_discard_ticks: self.may_discard_ticks,
            desyncs: self.desyncs.clone().into(),
        })
    }

    /// Uploads the ticks that the hello listed, for a new authority.
    pub(super) fn upload_ticks(&mut self) {
        let inputs = self.world.iter().flat_map(|world| world.history.inputs());
        let mut budget = MAX_ENTITIES_PER_SECOND as usize;
        let ticks =
            inputs.map(|input| self.session.selections_up.pack(input, &mut budget)).collect();
        self.reply(&ToAuthority::Ticks(ticks));
    }

    pub(super) fn on_tick(&mut self, packed: &Packed) -> Result<(), Reason> {
        let input = self.session.selections_down.unpack(packed, |_| Ok(()))?;
        let (Some(next), Some(world)) = (&mut self.session.next_tick, &mut self.world) else {
            return Err(Reason::malformed("a tick before the start"));
        };
        let tick = std::mem::replace(next, next.saturating_add(1));
        // After a heal, ticks that it has kept come again.
        if tick <= world.history.last() {
            return Ok(());
        }
        Reason::unless(tick == world.history.last() + 1, "a tick out of sequence")?;
        Reason::within(world.history.arrivals().len(), 2 * MAX_LAG_TICKS as usize, "ticks behind")?;
        Reason::within(world.history.arrival_bytes(), 2 * MAX_LAG_BYTES, "bytes behind")?;
        world.history.receive(Arrival { at: self.now, input: plain(&input) });
        input.commands.iter().for_each(|command| self.retire(command.player, command.sequence));
        self.awaits_start_until = None;
        Ok(())
    }

    pub(super) fn on_state(
        &mut self,
        (tick, hash): (u32, Hash),
        total: usize,
        offset: usize,
        piece: &[u8],
    ) -> Result<(), Reason> {
        let download = &mut self.session.download;
        Reason::within(total, MAX_STATE_BYTES, "the bytes in a snapshot")?;
        // The download restarts if a donor has failed.
        download.truncate(offset);
        Reason::unless(download.len() == offset, "a piece of a state out of sequence")?;
        download.extend_from_slice(piece);
        if download.len() >= total {
            let saved = SavedSnapshot::from_bytes(&std::mem::take(download));
            let state = saved.ok().and_then(|saved| self.load(&saved).ok());
            self.offer_to_replace(
                state.filter(|one| (one.tick(), one.hash().to_le_bytes()) == (tick, hash)),
            );
        }
        Ok(())
    }

    /// The client keeps its own world until the authority answers, so that it is never left without
    /// one.
    pub(super) fn offer_to_replace(&mut self, state: Option<Snapshot>) {
        self.send(&Up::Loaded(state.is_some()));
        (self.session.replacement, self.was_busy) = (state, true);
    }

    pub(super) fn on_resume(&mut self, resume: Resume) -> Result<(), Reason> {
        if let Some(state) = self.session.replacement.take() {
            self.replace_world(state, resume.is_forked)?;
        }
        (self.lineage, self.has_unproven_state, self.may_discard_ticks) =
            (resume.lineage, resume.has_unproven_state, false);
        self.begin_play(resume.first_tick_sent, resume.first_hash_wanted)
    }

    fn replace_world(&mut self, state: Snapshot, is_forked: bool) -> Result<(), Reason> {
        for ((seat, _), saved) in self.seats.iter_mut().zip(state.setup().seats()) {
            seat.clone_from(saved);
        }
        (self.agreed_tick, self.disputed_tick) = (Some(state.tick()), None);
        let world = match self.world.take() {
            Some(mut world) => world.restore(state, self.now, is_forked).map(|()| world),
            None => World::new(Simulation::from_snapshot(&state)),
        };
        let world = self.world.insert(world.map_err(failure)?);
        let ran = |player| Some((player, world.confirmed.last_sequence(player).ok()?));
        for (player, sequence) in Vec::from_iter(self.own.keys().copied().filter_map(ran)) {
            self.retire(player, sequence);
        }
        self.is_loading = true;
        Ok(())
    }

    pub(super) fn begin_play(
        &mut self,
        first_tick_sent: u32,
        first_hash: u32,
    ) -> Result<(), Reason> {
        let world = self.world.as_ref().ok_or(Reason::malformed("play without a world"))?;
        let tick = world.confirmed.tick();
        let hashes: Option<Vec<_>> =
            (first_hash..=tick).map(|tick| world.history.hash_of(tick)).collect();
        for hash in hashes.ok_or(Reason::malformed("a request for forgotten hashes"))? {
            self.send(&Up::Hash(hash.to_le_bytes()));
        }
        self.apply_services();
        self.own.values_mut().for_each(|seat| _ = seat.fed_through.get_or_insert(tick));
        if self.session.next_tick.replace(first_tick_sent).is_none() {
            self.send_waiting_input(&Vec::from_iter(self.players()));
        }
        self.playout.suspend();
        self.report(ClientEvent::Loaded(tick));
        Ok(())
    }
}

//! Fetching a state from a peer for those who rejoin, join late or have desynced. Each piece is
//! passed on as it arrives.

use std::time::Duration;

use super::{Authority, Connection, Peer, Phase, Stage};
use crate::limits::{MAX_INPUT_DELAY_TICKS, MAX_STATE_BYTES};
use crate::reason::Reason;
use crate::wire::{Down, Hash, PIECE_BYTES, ToClient};

/// How many timeouts a donor may spend making its snapshot before the first piece arrives.
const FIRST_PIECE_TIMEOUTS: u32 = 3;
/// A peer that has been silent this long is the last choice as a donor.
const QUIET_TIME: Duration = Duration::from_millis(500);

struct Transfer {
    donor: Connection,
    request: u32,
    tick: u32,
    hash: Hash,
    deadline: Duration,
    total: Option<usize>,
    bytes: Vec<u8>,
}

impl Transfer {
    fn is_uploaded(&self) -> bool {
        self.total == Some(self.bytes.len())
    }
}

#[derive(Default)]
pub(super) struct Transfers {
    /// One for players and one for spectators, who may have to wait until they can be shown it.
    slots: [Option<Transfer>; 2],
    requests: u32,
    /// Until this time, clients without a state wait for an absent player to bring one.
    await_donor_until: Duration,
}

fn slot_of(peer: &Peer) -> usize {
    peer.is_spectator.into()
}

fn is_downloading(peer: &Peer, slot: usize) -> bool {
    matches!(peer.stage, Stage::Downloading(..)) && slot_of(peer) == slot
}

impl Transfers {
    pub(super) fn oldest(&self) -> Option<u32> {
        self.slots.iter().flatten().map(|transfer| transfer.tick).min()
    }

    pub(super) fn memory(&self) -> usize {
        self.slots.iter().flatten().map(|transfer| transfer.bytes.capacity()).sum()
    }

    pub(super) fn await_donor(&mut self, now: Duration, timeout: Duration) {
        self.await_donor_until = now.saturating_add(timeout);
    }

    /// Sends what has arrived and the link has room for, unless the state is after `last_tick`.
    pub(super) fn feed(&self, now: Duration, peer: &mut Peer, last_tick: u32) {
        let Some(transfer) = &self.slots[slot_of(peer)] else { return };
        let &Transfer { tick, hash, total: Some(total), ref bytes, .. } = transfer else { return };
        while let Stage::Downloading(_, offset) = peer.stage
            && offset < bytes.len()
            && tick <= last_tick
            && peer.link.has_control_room()
        {
            let end = bytes.len().min(offset + PIECE_BYTES);
            let piece = bytes[offset..end].to_vec();
            peer.link.send_control(&ToClient::State { tick, hash, total, offset, piece });
            peer.stage = Stage::Downloading(tick, end);
        }
        // Its time to load counts from when it has everything, however slow its connection.
        if matches!(peer.stage, Stage::Downloading(_, sent) if sent == total) {
            let deadline = peer.begin_loading(now, tick);
            peer.enter(Stage::Loading(tick), Some(deadline));
            // The donor counts as failed until its state proves right. Either side could be lying,
            // so neither is closed.
            peer.failed_donors.push(transfer.donor);
        }
    }
}

impl Authority {
    pub(super) fn arrange_transfers(&mut self, now: Duration) {
        for slot in 0..self.transfers.slots.len() {
            self.end_transfer_if_over(now, slot);
            let is_needy =
                |peer: &Peer| matches!(peer.stage, Stage::Stateless(_)) && slot_of(peer) == slot;
            for needy in self.connections(is_needy) {
                if self.transfers.slots[slot].is_none() {
                    self.request_state(now, needy, slot);
                }
                if let Some(transfer) = &self.transfers.slots[slot]
                    && let Some(peer) = self.peers.get_mut(&needy)
                    && !peer.failed_donors.contains(&transfer.donor)
                {
                    peer.stage = Stage::Downloading(transfer.tick, 0);
                }
            }
        }
    }

    fn end_transfer_if_over(&mut self, now: Duration, slot: usize) {
        let Some(transfer) = &self.transfers.slots[slot] else { return };
        let is_stuck =
            |donor: &Peer| donor.is_overdue(now, transfer.deadline, self.options.timeout);
        if transfer.is_uploaded() {
            if !self.peers.values().any(|peer| is_downloading(peer, slot)) {
                self.transfers.slots[slot] = None;
            }
        } else if self.peers.get(&transfer.donor).is_none_or(is_stuck) {
            self.abandon_transfer(slot, true);
        }
    }

    fn abandon_transfer(&mut self, slot: usize, blames_donor: bool) {
        let Some(transfer) = self.transfers.slots[slot].take() else { return };
        for peer in self.peers.values_mut().filter(|peer| is_downloading(peer, slot)) {
            peer.stage = Stage::Stateless(None);
            peer.failed_donors.extend(blames_donor.then_some(transfer.donor));
        }
    }

    pub(super) fn cancel_transfers(&mut self, is_unwanted: impl Fn(u32) -> bool) {
        for slot in 0..self.transfers.slots.len() {
            if self.transfers.slots[slot].as_ref().is_some_and(|one| is_unwanted(one.tick)) {
                self.abandon_transfer(slot, false);
            }
        }
    }

    /// The latest state that a peer has in common with the match, and its hash.
    fn latest_state(&self, peer: &Peer) -> Option<(u32, Hash)> {
        let tick = peer.unchecked.checked_sub(1).filter(|tick| *tick >= peer.keeps_from)?;
        let hash = self.log.verdict(tick)?.hash?;
        (matches!(self.phase, Phase::Playing) && peer.is_playing()).then_some((tick, hash))
    }

    fn request_state(&mut self, now: Duration, needy: Connection, slot: usize) {
        let donors = self.peers.iter().filter(|(id, peer)| {
            let has_state = matches!(peer.stage, Stage::Playing | Stage::Loading(_));
            has_state && !self.peers[&needy].failed_donors.contains(id)
        });
        // An old state would leave much to catch up, and its ticks may be about to be forgotten.
        let is_stale = |peer: &Peer| peer.unchecked + MAX_INPUT_DELAY_TICKS < self.log.unjudged();
        let rank = |peer: &Peer| {
            let is_unready = self.latest_state(peer).is_none();
            let is_silent = peer.link.silence(now) > QUIET_TIME;
            (
                peer.has_diverged,
                is_silent,
                is_unready,
                is_stale(peer),
                !peer.is_caught_up,
                peer.link.round_trip(),
            )
        };
        let Some((&donor, peer)) = donors.min_by_key(|(_, peer)| rank(peer)) else {
            let may_come = self.seats.iter().any(|seat| seat.lacks_owner());
            if !may_come || now > self.transfers.await_donor_until {
                self.close(needy, Reason::NoState);
            }
            return;
        };
        let Some((mut tick, mut hash)) = self.latest_state(peer) else { return };
        // From the bad tick itself, a healed peer runs every later one and so votes on it.
        if let Stage::Stateless(Some(bad)) = self.peers[&needy].stage
            && (peer.keeps_from.max(tick.saturating_sub(MAX_INPUT_DELAY_TICKS))..tick)
                .contains(&bad)
            && let Some(agreed) = self.log.verdict(bad).and_then(|verdict| verdict.hash)
        {
            (tick, hash) = (bad, agreed);
        }
        self.transfers.requests += 1;
        let request = self.transfers.requests;
        let deadline =
            now.saturating_add(self.options.timeout.saturating_mul(FIRST_PIECE_TIMEOUTS));
        self.transfers.slots[slot] =
            Some(Transfer { donor, request, tick, hash, deadline, total: None, bytes: Vec::new() });
        let peer = self.peer(donor);
        peer.link.send_live(&Down::StateWanted { request, tick });
        peer.owed_bytes = (peer.owed_bytes + MAX_STATE_BYTES).min(4 * MAX_STATE_BYTES);
    }

    pub(super) fn accept_piece(
        &mut self,
        donor: Connection,
        (request, total): (u32, usize),
        piece: &[u8],
    ) -> Result<(), Reason> {
        let owed = self.peer(donor).owed_bytes.checked_sub(piece.len().max(PIECE_BYTES));
        self.peer(donor).owed_bytes =
            owed.ok_or(Reason::malformed("a state that was not asked for"))?;
        Reason::within(total, MAX_STATE_BYTES, "the bytes in a snapshot")?;
        let is_its = |one: &&mut Transfer| (one.donor, one.request) == (donor, request);
        let mut slots = self.transfers.slots.iter_mut().enumerate();
        // The piece may belong to a transfer that has been abandoned.
        let Some((slot, transfer)) =
            slots.find_map(|(at, one)| Some((at, one.as_mut().filter(is_its)?)))
        else {
            return Ok(());
        };
        let fits = *transfer.total.get_or_insert(total) == total
            && transfer.bytes.len() + piece.len() <= total;
        Reason::unless(fits, "more of a state than it has")?;
        transfer.bytes.extend_from_slice(piece);
        if total == 0 {
            self.abandon_transfer(slot, true);
        }
        Ok(())
    }

    pub(super) fn on_loaded(&mut self, from: Connection, is_right: bool) -> Result<(), Reason> {
        let Stage::Loading(tick) = self.peer(from).stage else {
            return Err(Reason::malformed("a state that was never sent"));
        };
        let is_proven = self.log.verdict(tick).is_some_and(|verdict| verdict.is_proven);
        let peer = self.peer(from);
        if !is_right {
            peer.enter(Stage::Stateless(None), None);
            return Ok(());
        }
        peer.play(tick + 1, tick);
        // A peer that continues from its own recomputed state has had no donor.
        peer.has_unproven_state |= !is_proven && !peer.failed_donors.is_empty();
        peer.failed_donors.clear();
        (peer.has_diverged, peer.keeps_from) = (false, tick);
        self.resume(from);
        Ok(())
    }
}

//! Keeping closed ticks for as long as anyone may need them, and sending them out.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Authority, Peer};
use crate::events::Desync;
use crate::limits::{MAX_LAG_BYTES, MAX_LAG_TICKS, MAX_SPECTATORS, RETURN_SECONDS};
use crate::reason::Reason;
use crate::wire::{Down, Hash, MAX_DESYNCS};

/// The hash that the match has on one tick.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// `None` if no client that ran the tick is still connected.
    pub(super) hash: Option<Hash>,
    /// Whether a majority or the referee confirms it, and not just the clients that happened to be
    /// connected.
    pub(super) is_proven: bool,
}

/// The ticks from the oldest that anyone needs to the last closed.
#[derive(Default)]
pub(super) struct Log {
    first: u32,
    /// The input of each tick after `first`.
    inputs: VecDeque<Vec<u8>>,
    bytes: usize,
    /// The verdicts from `first` up to the last tick that has one.
    verdicts: VecDeque<Verdict>,
    pub(super) desyncs: VecDeque<Desync>,
    /// The oldest tick that an absent referee needs. Each seat keeps the same for its owner.
    pub(super) referee_left_at: Option<u32>,
    /// The same for the spectators that left most recently.
    spectators_left_at: VecDeque<u32>,
}

impl Log {
    pub(super) fn new(first: u32) -> Self {
        Self { first, ..Self::default() }
    }

    pub(super) fn first(&self) -> u32 {
        self.first
    }

    pub(super) fn closed(&self) -> u32 {
        self.first + self.inputs.len() as u32
    }

    /// The first tick without a verdict.
    pub(super) fn unjudged(&self) -> u32 {
        self.first + self.verdicts.len() as u32
    }

    pub(super) fn verdict(&self, tick: u32) -> Option<Verdict> {
        self.verdicts.get(tick.checked_sub(self.first)? as usize).copied()
    }

    /// Any later verdicts are withdrawn.
    pub(super) fn set_verdict(&mut self, tick: u32, verdict: Verdict) {
        self.verdicts.truncate((tick - self.first) as usize);
        self.verdicts.push_back(verdict);
    }

    pub(super) fn note(&mut self, desync: Desync) {
        self.desyncs.retain(|known| *known != desync);
        self.desyncs.drain(..self.desyncs.len().saturating_sub(MAX_DESYNCS - 1));
        self.desyncs.push_back(desync);
    }

    pub(super) fn keep_for_spectator(&mut self, left_at: u32) {
        let known = &mut self.spectators_left_at;
        known.drain(..known.len().saturating_sub(MAX_SPECTATORS - 1));
        known.push_back(left_at);
    }

    pub(super) fn input(&self, tick: u32) -> &[u8] {
        &self.inputs[(tick - self.first - 1) as usize]
    }

    pub(super) fn push(&mut self, input: Vec<u8>) {
        self.bytes += input.len();
        self.inputs.push_back(input);
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn memory(&self) -> usize {
        self.bytes + self.inputs.capacity() * (size_of::<Vec<u8>>() + size_of::<Verdict>())
    }
}

impl Authority {
    /// The oldest tick that a player may need, present or not. Every client keeps the ticks since,
    /// so that any of them can give a new authority what this one has.
    fn oldest_for_players(&self) -> Option<u32> {
        let present = self.peers.values().filter(|peer| !peer.is_spectator);
        let absent =
            self.seats.iter().filter_map(|seat| seat.left_at).chain(self.log.referee_left_at);
        present.filter_map(Peer::oldest_needed).chain(absent).min()
    }

    fn stop_keeping_for_the_absent(&mut self) {
        let (closed, is_large) = (self.log.closed(), self.log.bytes > MAX_LAG_BYTES / 4);
        // A proven snapshot is as good as the ticks, and quicker. An unproven one would have to be
        // trusted.
        let enough =
            if self.is_proven() { RETURN_SECONDS * self.terms.tick_rate } else { u32::MAX };
        let is_too_old =
            |left_at: u32| is_large || closed > left_at + enough.min(MAX_LAG_TICKS / 2);
        let seats = self.seats.iter_mut().map(|seat| &mut seat.left_at);
        seats
            .chain([&mut self.log.referee_left_at])
            .for_each(|kept| _ = kept.take_if(|at| is_too_old(*at)));
        let delay = self.terms.spectator_delay_ticks;
        self.log.spectators_left_at.retain(|left_at| !is_too_old(left_at + delay));
    }

    pub(super) fn trim_log(&mut self) {
        self.stop_keeping_for_the_absent();
        let (closed, watching) =
            (self.log.closed(), self.peers.values().filter_map(Peer::oldest_needed));
        let watched = watching.chain(self.log.spectators_left_at.iter().copied());
        let needed = watched.chain(self.oldest_for_players()).chain(self.transfers.oldest()).min();
        let log = &mut self.log;
        while log.verdicts.len() > 1 && needed.is_none_or(|needed| log.first < needed) {
            log.verdicts.pop_front();
            log.bytes -= log.inputs.pop_front().map_or(0, |input| input.len());
            log.first += 1;
        }
        let (first, bytes, delay) = (log.first, log.bytes, self.terms.spectator_delay_ticks);
        if bytes > MAX_LAG_BYTES
            || closed >= self.transfers.oldest().unwrap_or(closed) + MAX_LAG_TICKS + delay
        {
            self.cancel_transfers(|tick| tick <= first + 1);
        }
        self.close_where(|peer| {
            // A peer whose hashes only await someone else's is not the one that is behind.
            let Some(oldest) = peer.oldest_needed().filter(|_| peer.hashes.is_empty()) else {
                return Ok(());
            };
            let behind =
                (closed - oldest).saturating_sub(if peer.is_spectator { delay } else { 0 });
            Reason::within(behind as usize, MAX_LAG_TICKS as usize, "ticks behind")?;
            Reason::within(
                if oldest <= first + 1 { bytes } else { 0 },
                MAX_LAG_BYTES,
                "bytes behind",
            )
        });
    }

    /// The last tick that spectators may see. Once the players have left, it advances with the
    /// clock, so that spectators see the end too.
    fn spectators_tick(&mut self, now: Duration) -> u32 {
        let is_deserted = self.held_seats().next().is_none();
        self.deserted_since = is_deserted.then(|| self.deserted_since.unwrap_or(now));
        let deserted =
            self.deserted_since.map_or(Duration::ZERO, |since| now.saturating_sub(since));
        let passed = deserted.as_nanos() / self.pace.period(self.terms.tick_rate).as_nanos().max(1);
        let delay = u128::from(self.terms.spectator_delay_ticks).saturating_sub(passed) as u32;
        self.log.closed().saturating_sub(delay).max(self.terms.first_tick)
    }

    /// Sends ticks only as each link has room, so that a slow client does not cost a copy of the
    /// log.
    pub(super) fn feed(&mut self, now: Duration) {
        let (watched, oldest) = (self.spectators_tick(now), self.oldest_for_players());
        for peer in self.peers.values_mut() {
            let last = if peer.is_spectator { watched } else { self.log.closed() };
            self.transfers.feed(now, peer, last);
            while let Some(fed) = peer.fed.as_mut().filter(|fed| **fed < last)
                && peer.link.has_live_room()
            {
                *fed += 1;
                let packed = peer.selections_down.pack(self.log.input(*fed), &mut { usize::MAX });
                peer.link.send_live(&Down::Tick(packed));
            }
            if !peer.is_playing() {
                continue;
            }
            peer.send_pending_desyncs(peer.unhashed());
            if peer.unchecked > peer.told_unchecked {
                let tick = peer.unchecked - 1;
                let kept_ticks = tick.saturating_sub(oldest.unwrap_or(tick));
                peer.told_unchecked = peer.unchecked;
                peer.keeps_from = peer.keeps_from.max(tick - kept_ticks);
                peer.link.send_live_lazily(&Down::Agreed { tick, kept_ticks });
            }
        }
    }
}

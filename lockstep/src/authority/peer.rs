//! What the authority knows of one connection.

use std::collections::VecDeque;
use std::time::Duration;

use super::Connection;
use crate::events::Desync;
use crate::limits::{
    LOAD_TIMEOUT, MAX_ENTITIES_PER_SECOND, MAX_REQUESTS_PER_SECOND, MIN_PROGRESS_BYTES,
};
use crate::link::{HEARTBEAT, Link, RateLimit};
use crate::options::{LinkOptions, Rights};
use crate::reason::Reason;
use crate::wire::{Down, Hash, Hello, Selections};

pub(super) enum Stage {
    Greeting,
    /// Has said hello, and waits for a match to join. The reason is why it cannot yet.
    Queued(Box<Hello>, Reason),
    /// Is the host, and uploads the match.
    Offering(Box<Hello>),
    /// Waits for the others to return to a match that is being rebuilt.
    Gathered(Box<Hello>),
    /// With its hello if it came with a token, since the match that it was in may yet arrive.
    Lobby(Option<Box<Hello>>),
    /// Needs a snapshot: it has no state, or its state diverged on this tick.
    Stateless(Option<u32>),
    /// Is downloading this tick's snapshot, and has been sent this many bytes.
    Downloading(u32, usize),
    /// Has this tick's whole snapshot, or has been told to continue from its recomputed state.
    Loading(u32),
    Playing,
}

pub(super) struct Peer {
    pub(super) link: Link,
    pub(super) stage: Stage,
    pub(super) rights: Rights,
    pub(super) is_referee: bool,
    /// Whether it has no seat, and is neither the host nor the referee.
    pub(super) is_spectator: bool,
    /// When it must have left this stage, unless it is uploading.
    pub(super) deadline: Option<Duration>,
    /// How much of its control stream had arrived at the last sufficient progress, and when that
    /// was.
    progress: (u64, Option<Duration>),
    /// It may be silent until this time, or until it has run a tick after this one.
    busy: Option<(Duration, u32)>,
    /// The match can start once it has acknowledged this much of the control stream.
    pub(super) roll_call: Option<u64>,
    pub(super) requests: RateLimit,
    pub(super) entities: RateLimit,
    pub(super) selections_up: Selections,
    pub(super) selections_down: Selections,
    /// Whether it is up to date, so that verdicts, and ticks that wait for everyone, wait for it.
    pub(super) is_caught_up: bool,
    /// Whether systems see its seats as present. Unlike `is_caught_up`, this stays true during
    /// healing.
    pub(super) is_present: bool,
    /// Whether its hashes differ from the match's, with no evidence of which are right.
    pub(super) has_diverged: bool,
    /// Whether it loaded an unproven snapshot, so that its hashes are no evidence against others.
    pub(super) has_unproven_state: bool,
    /// Whether the ticks that it holds are not the match's.
    pub(super) is_forked: bool,
    /// A bit for each seat that it has ever held, since input for a seat that it has lost may still
    /// be in flight.
    pub(super) ever_held: u32,
    /// Its input is complete up to this tick.
    pub(super) ready: u32,
    /// The last tick that it was sent.
    pub(super) fed: Option<u32>,
    /// The tick of the first of `hashes`; every earlier one has been compared.
    pub(super) unchecked: u32,
    pub(super) hashes: VecDeque<Hash>,
    /// The value of `unchecked` that it was last sent.
    pub(super) told_unchecked: u32,
    /// It may have forgotten any state before this tick's.
    pub(super) keeps_from: u32,
    /// Desyncs to report to it once it has run their ticks, so that it can make a bundle for each.
    pub(super) pending_desyncs: Vec<Desync>,
    /// How many more bytes it may upload, for the snapshots that it has been asked for.
    pub(super) owed_bytes: usize,
    pub(super) failed_donors: Vec<Connection>,
    pub(super) desyncs: u32,
}

impl Peer {
    pub(super) fn new(now: Duration, options: LinkOptions) -> Self {
        Self {
            link: Link::new(now, options),
            stage: Stage::Greeting,
            rights: Rights::default(),
            is_referee: false,
            is_spectator: false,
            deadline: now.checked_add(options.timeout),
            progress: (0, None),
            busy: None,
            roll_call: None,
            requests: RateLimit::new(MAX_REQUESTS_PER_SECOND),
            entities: RateLimit::new(MAX_ENTITIES_PER_SECOND),
            selections_up: Selections::default(),
            selections_down: Selections::default(),
            is_caught_up: false,
            is_present: false,
            has_diverged: false,
            has_unproven_state: false,
            is_forked: false,
            ever_held: 0,
            ready: 0,
            fed: None,
            unchecked: 0,
            hashes: VecDeque::new(),
            told_unchecked: 0,
            keeps_from: 0,
            pending_desyncs: Vec::new(),
            owed_bytes: 0,
            failed_donors: Vec::new(),
            desyncs: 0,
        }
    }

    /// Its hello, until it is admitted.
    pub(super) fn hello(&self) -> Option<&Hello> {
        match &self.stage {
            Stage::Queued(hello, _) | Stage::Offering(hello) | Stage::Gathered(hello) => {
                Some(hello)
            }
            _ => None,
        }
    }

    pub(super) fn is_admitted(&self) -> bool {
        !matches!(self.stage, Stage::Greeting) && self.hello().is_none()
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Playing)
    }

    pub(super) fn enter(&mut self, stage: Stage, deadline: Option<Duration>) {
        (self.stage, self.deadline) = (stage, deadline);
    }

    /// Puts it in the queue, and restarts its handshake if that was finished.
    pub(super) fn queue(&mut self, hello: Box<Hello>, deadline: Option<Duration>) {
        self.enter(Stage::Queued(hello, Reason::Handshake), deadline);
    }

    /// Its hashes follow from `first_hash` on, and it has been sent the ticks up to `fed`.
    pub(super) fn play(&mut self, first_hash: u32, fed: u32) {
        self.enter(Stage::Playing, None);
        self.hashes.clear();
        (self.unchecked, self.told_unchecked, self.fed) = (first_hash, first_hash, Some(fed));
    }

    /// Excuses its silence while it loads: building a world, and whatever the game then loads, can
    /// block a process for longer than any timeout. Returns the deadline for loading.
    pub(super) fn begin_loading(&mut self, now: Duration, tick: u32) -> Duration {
        self.busy = Some((now + LOAD_TIMEOUT, tick));
        now + LOAD_TIMEOUT
    }

    /// The first tick whose hash it has not sent.
    pub(super) fn unhashed(&self) -> u32 {
        self.unchecked + self.hashes.len() as u32
    }

    /// The oldest tick that must be kept for it.
    pub(super) fn oldest_needed(&self) -> Option<u32> {
        let own = match self.stage {
            Stage::Playing => Some(self.unchecked),
            Stage::Stateless(bad_tick) => bad_tick,
            Stage::Downloading(tick, _) | Stage::Loading(tick) => Some(tick),
            _ => None,
        };
        own.map(|tick| tick.saturating_sub(1)).into_iter().chain(self.fed).min()
    }

    /// Whether an upload that was due at `deadline` has stopped making progress.
    pub(super) fn is_overdue(&self, now: Duration, deadline: Duration, timeout: Duration) -> bool {
        now > deadline && self.progress.1.is_none_or(|at| now > at.saturating_add(timeout))
    }

    pub(super) fn check(&mut self, now: Duration, timeout: Duration) -> Result<(), Reason> {
        if self.link.control_received() >= self.progress.0 + MIN_PROGRESS_BYTES {
            self.progress = (self.link.control_received(), Some(now));
        }
        if self.deadline.is_some_and(|deadline| self.is_overdue(now, deadline, timeout)) {
            return Err(match &self.stage {
                Stage::Queued(_, reason) => reason.clone(),
                _ => Reason::Handshake,
            });
        }
        let has_run = |tick: u32| self.is_playing() && self.unhashed() > tick + 1;
        self.busy = self.busy.filter(|&(until, tick)| now <= until && !has_run(tick));
        if self.busy.is_some() && self.link.silence(now) > 2 * HEARTBEAT {
            self.link.reset_timeout(now);
        }
        self.link.check(now)
    }

    pub(super) fn send_pending_desyncs(&mut self, before_tick: u32) {
        for desync in self.pending_desyncs.extract_if(.., |desync| desync.tick < before_tick) {
            self.link.send_live(&Down::Desync(desync));
        }
    }

    pub(super) fn memory(&self) -> usize {
        let hello = self.hello().map_or(0, |hello| hello.manifest.len());
        let selections = self.selections_up.memory() + self.selections_down.memory();
        size_of::<Self>() + self.link.memory() + hello + selections + 8 * self.hashes.capacity()
    }
}

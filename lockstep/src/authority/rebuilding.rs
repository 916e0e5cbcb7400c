//! Taking over a match whose authority was lost, from what its clients hold.
//!
//! Any player who was present may have run ticks that the others never received. So the match
//! resumes only when all of them have returned or timed out, and from the furthest tick that any
//! has reached.

use std::cmp::Reverse;
use std::time::Duration;

use samestep_core::Player;

use super::{Authority, Connection, Log, Phase, Reference, SeatState, Stage};
use crate::events::AuthorityEvent;
use crate::limits::{LOAD_TIMEOUT, MAX_LAG_BYTES};
use crate::reason::Reason;
use crate::wire::{Account, Hello, Lock, Pace, Packed, Roster, ToClient, plain};

/// How long to wait for a client that was probably lost with the authority, or does not play.
const SHORT_WAIT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Gathering {
    /// When the first player came.
    since: Option<Duration>,
    /// Who has been asked for its ticks.
    pub(super) supplier: Option<Connection>,
}

impl Authority {
    pub(super) fn begin_gathering(
        &mut self,
        from: Connection,
        hello: Box<Hello>,
    ) -> Result<(), Reason> {
        self.forget_match();
        self.phase = Phase::Gathering(Gathering::default());
        self.reference = Some(Reference::new(&hello)?);
        self.charter = hello.account.as_ref().map(|account| account.charter.clone());
        self.peer(from).enter(Stage::Gathered(hello), None);
        Ok(())
    }

    fn gathered(&self) -> impl Iterator<Item = (Connection, &Hello)> + Clone {
        self.peers.iter().filter_map(|(&connection, peer)| match &peer.stage {
            Stage::Gathered(hello) => Some((connection, &**hello)),
            _ => None,
        })
    }

    fn accounts(&self) -> impl Iterator<Item = (Connection, &Hello, &Account)> + Clone {
        self.gathered().filter_map(|(from, hello)| Some((from, hello, hello.account.as_ref()?)))
    }

    /// The newest roster that any player has, with each seat's lock in the latest state that any
    /// has seen.
    fn merged_roster(&self) -> Option<Roster> {
        let has_player = self.accounts().any(|(_, hello, _)| !hello.claims.is_empty());
        let trusted =
            self.accounts().filter(|(_, hello, _)| !has_player || !hello.claims.is_empty());
        let rosters = trusted.map(|(.., account)| &account.roster);
        let mut merged = rosters.clone().max_by_key(|roster| roster.version)?.clone();
        for (row, (seat, first)) in
            merged.seats.iter_mut().zip(&self.charter.as_ref()?.locks).enumerate()
        {
            let latest = rosters.clone().map(|roster| roster.seats[row].lock).max()?;
            seat.lock = if *first == Lock::Open || latest == Lock::Void { latest } else { *first };
        }
        Some(merged)
    }

    fn returned_players(&self, roster: &Roster) -> Vec<Player> {
        self.gathered().flat_map(|(_, hello)| hello.proven_seats(roster)).collect()
    }

    /// The client to fetch ticks from: the one whose ticks include those of the most other clients.
    /// Ties go to the one whose ticks reach furthest.
    fn best_supplier(&self, roster: &Roster) -> Option<(Connection, &Account)> {
        let members = self.accounts();
        let members = members
            .filter(|(_, hello, _)| hello.proven_seats(roster).count() == hello.claims.len());
        let rank = |account: &Account| {
            let within =
                members.clone().filter(|(.., one)| one.is_within(&account.lineage, account.last));
            let players = within.filter(|(_, hello, _)| !hello.claims.is_empty()).count();
            (players, account.last, Reverse(account.first))
        };
        let best = members.clone().min_by_key(|(.., account)| Reverse(rank(account)));
        best.map(|(from, _, account)| (from, account))
    }

    pub(super) fn gather(&mut self, now: Duration) {
        let Phase::Gathering(gathering) = &self.phase else { return };
        let (since, asked) = (gathering.since, gathering.supplier);
        let Some(roster) = self.merged_roster() else {
            self.forget_match();
            return self.requeue_gathered(now);
        };
        let returned = self.returned_players(&roster);
        let since = (!returned.is_empty()).then(|| since.unwrap_or(now));
        let waited = since.map_or(Duration::ZERO, |since| now.saturating_sub(since));
        let (awaited, awaits_others) = self.awaited(&roster, &returned, waited);
        if awaited != self.waiting_for || asked.is_none() {
            self.tell_gathered(awaited.clone());
        }
        let is_complete = since.is_some() && awaited.is_empty() && !awaits_others;
        let mut supplier = asked.filter(|asked| self.peers.contains_key(asked));
        if is_complete && supplier.is_none() {
            supplier = self.best_supplier(&roster).map(|(from, _)| from);
            if let Some(peer) = supplier.map(|supplier| self.peer(supplier)) {
                peer.link.send_control(&ToClient::TicksWanted);
                peer.deadline = Some(now + LOAD_TIMEOUT);
            }
        }
        self.phase = Phase::Gathering(Gathering { since, supplier });
    }

    /// The players that are still worth waiting for, and whether anyone without a seat is.
    fn awaited(
        &self,
        roster: &Roster,
        returned: &[Player],
        waited: Duration,
    ) -> (Vec<Player>, bool) {
        // One client may notice the loss a whole timeout later than another.
        let long_wait = self.options.timeout.saturating_add(SHORT_WAIT);
        let is_due = |is_unlikely: bool| waited < if is_unlikely { SHORT_WAIT } else { long_wait };
        let players = roster.players().filter(|(player, seat)| {
            let is_missing = seat.has_owner_present() && !returned.contains(player);
            is_missing
                && is_due(seat.runs_authority || seat.has_surrendered || seat.lock == Lock::Void)
        });
        let seatless = self.gathered().filter(|(_, hello)| hello.claims.is_empty());
        let lacks_referee =
            roster.has_referee && !self.gathered().any(|(_, hello)| hello.is_referee);
        let spectators = seatless.filter(|(_, hello)| !hello.is_referee).count();
        let lacks_others = lacks_referee || spectators < roster.spectators as usize;
        (players.map(|(player, _)| player).collect(), lacks_others && is_due(true))
    }

    /// Tells each waiting client which players are awaited, unless it already knows.
    fn tell_gathered(&mut self, awaited: Vec<Player>) {
        let is_new = awaited != self.waiting_for;
        for peer in self.peers.values_mut().filter(|peer| matches!(peer.stage, Stage::Gathered(_)))
        {
            let is_untold = peer.link.control_delivered().end == 0 && !awaited.is_empty();
            if is_new || is_untold {
                peer.link.send_control(&ToClient::Gathering(awaited.clone()));
            }
        }
        if is_new {
            self.report(AuthorityEvent::Waiting(awaited.clone()));
            self.waiting_for = awaited;
        }
    }

    fn requeue_gathered(&mut self, now: Duration) {
        for peer in self.peers.values_mut() {
            match std::mem::replace(&mut peer.stage, Stage::Greeting) {
                Stage::Gathered(hello) => peer.queue(hello, now.checked_add(self.options.timeout)),
                other => peer.stage = other,
            }
        }
    }

    pub(super) fn accept_ticks(
        &mut self,
        now: Duration,
        from: Connection,
        ticks: &[Packed],
    ) -> Result<(), Reason> {
        let unasked = || Reason::malformed("ticks that were not asked for");
        let Phase::Gathering(gathering) = &mut self.phase else { return Err(unasked()) };
        gathering.supplier.take_if(|supplier| *supplier == from).ok_or_else(unasked)?;
        self.peer(from).deadline = None;
        let roster = self.merged_roster().ok_or_else(unasked)?;
        // A client with more ticks may have arrived meanwhile, and is then asked in turn.
        let best = self.best_supplier(&roster).filter(|(best, _)| *best == from);
        let Some(account) = best.map(|(_, account)| account.clone()) else { return Ok(()) };
        let is_whole = ticks.len() == (account.last - account.first) as usize;
        Reason::unless(is_whole, "other ticks than were offered")?;
        let first = self.first_tick_to_keep(&account);
        let (peer, mut log) = (self.peer(from), Log::new(first));
        for (tick, packed) in (account.first + 1..).zip(ticks) {
            let spend = |count| peer.entities.spend_many(now, count, "entities in commands");
            let input = peer.selections_up.unpack(packed, spend)?;
            if tick > first {
                log.push(plain(&input));
            }
            Reason::within(log.bytes(), MAX_LAG_BYTES, "bytes behind")?;
        }
        self.log = log;
        self.rebuild(now, &account, &roster);
        Ok(())
    }

    /// Ticks that only a spectator still has would get no verdict.
    fn first_tick_to_keep(&self, supplied: &Account) -> u32 {
        let players = self.accounts().filter(|(_, hello, account)| {
            !hello.claims.is_empty() && account.is_within(&supplied.lineage, supplied.last)
        });
        players.map(|(.., account)| account.first).min().unwrap_or(0).max(supplied.first)
    }

    fn rebuild(&mut self, now: Duration, account: &Account, roster: &Roster) {
        let (first, returned) = (self.log.first(), self.returned_players(roster));
        let seats = roster.players().zip(&account.ledger).map(|((player, record), ledger)| {
            let mut seat = SeatState::new(player, *record, ledger.0);
            (seat.announced, seat.left_at) = (Some(bytemuck::cast(ledger.1)), Some(first));
            seat.record.runs_authority = false;
            seat
        });
        self.seats = seats.collect();
        let era =
            u64::from_le_bytes(self.derive(("era", now, account.last, self.connections_made)));
        self.lineage = account.lineage.continued(account.last, era);
        self.terms = account.charter.terms.clone();
        self.pace = Pace { tick: account.pace.tick.min(account.last), ..account.pace };
        (self.allows_spectators, self.roster_version) = (roster.allows_spectators, roster.version);
        self.unresolved_tick = roster.unresolved_tick;
        self.log.referee_left_at = roster.has_referee.then_some(first);
        let players = self.accounts().filter(|(_, hello, _)| !hello.claims.is_empty());
        let mut desyncs = Vec::from_iter(players.flat_map(|(.., one)| one.desyncs.clone()));
        desyncs.sort_by_key(|desync| desync.tick);
        desyncs.into_iter().for_each(|desync| self.log.note(desync));
        let keeper = self.accounts().find(|(_, hello, one)| {
            one.first == first
                && one.is_within(&self.lineage, account.last)
                && !hello.claims.is_empty()
        });
        let keeper =
            keeper.map(|(from, ..)| from).or(self.best_supplier(roster).map(|(from, _)| from));
        self.tell_gathered(Vec::new());
        (self.phase, self.next_close) = (Phase::Playing, self.first_close(now));
        self.report(AuthorityEvent::Resumed(account.last));
        self.requeue_gathered(now);
        self.serve_queue(now);
        self.restore_offices(roster, &returned);
        self.ask_for_header(now, keeper);
    }

    /// The host stays the host if it is back. The authority is taken to be the successor's.
    fn restore_offices(&mut self, roster: &Roster, returned: &[Player]) {
        let holder = |seats: &[SeatState], player: Player| seats[usize::from(player.0) - 1].holder;
        let seatless_host = self.connections(|peer| peer.is_admitted() && peer.rights.may_host);
        let earlier = match returned.iter().find(|player| player.0 == roster.host) {
            Some(&player) => holder(&self.seats, player),
            None => seatless_host.first().copied(),
        };
        self.host = earlier.or(self.seats.iter().find_map(|seat| seat.holder));
        let successor = roster.successors().find(|player| returned.contains(player));
        let home = successor.and_then(|player| holder(&self.seats, player));
        for seat in self.seats.iter_mut().filter(|seat| home.is_some() && seat.holder == home) {
            seat.record.runs_authority =
                !self.is_dedicated && seatless_host.is_empty() && !seat.is_lent();
        }
    }

    /// Whether the clients of the match `id` can resume here. They can if this is that match, or if
    /// every client so far came with a token, which may be for that match.
    #[cfg(feature = "quic")]
    pub(crate) fn can_resume(&self, id: crate::wire::MatchId) -> bool {
        let is_newcomer = |peer: &super::Peer| match &peer.stage {
            Stage::Offering(hello) => !hello.has_token(),
            stage => matches!(stage, Stage::Lobby(None)),
        };
        self.charter.as_ref().map_or(!self.peers.values().any(is_newcomer), |own| own.id() == id)
    }

    /// Whether it runs a match, rather than waiting for the clients of one.
    #[cfg(feature = "quic")]
    pub(crate) fn has_begun(&self) -> bool {
        matches!(self.phase, Phase::Starting(_) | Phase::Playing)
    }
}

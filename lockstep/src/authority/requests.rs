//! Handles clients' requests. A request is ignored if its sender has no right to make it.

use std::time::Duration;

use samestep_core::Player;

use super::{Authority, Connection, Phase, SeatState};
use crate::limits::{CRAWL_PERCENT, MAX_VALUE_BYTES, SPEED_PERCENT};
use crate::reason::Reason;
use crate::wire::{Down, Lock, Pace, Request};

impl Authority {
    pub(super) fn on_request(
        &mut self,
        now: Duration,
        from: Connection,
        request: Request,
    ) -> Result<(), Reason> {
        let (is_host, has_begun) = (self.host == Some(from), self.charter.is_some());
        let is_playing = self.seats_in_play().any(|seat| seat.holder == Some(from));
        let is_crawling = self.pace.speed_percent < CRAWL_PERCENT;
        match request {
            Request::Choose(player, choice) if self.takes_choices() => {
                Reason::within(choice.1.len(), MAX_VALUE_BYTES, "the bytes in a seat")?;
                if self.own_seat(from, player)?.is_some() {
                    self.choose(Player(player), choice);
                }
            }
            Request::Start if is_host => {
                if let Phase::Lobby { is_start_requested, .. } = &mut self.phase {
                    *is_start_requested = true;
                }
            }
            Request::Pause(is_paused) if is_host || is_playing => {
                self.change_pace(now, from, Pace { is_paused, ..self.pace });
            }
            Request::Speed(speed_percent)
                if is_host || (is_playing && is_crawling && speed_percent == 100) =>
            {
                Reason::unless(SPEED_PERCENT.contains(&speed_percent), "an impossible speed")?;
                self.change_pace(now, from, Pace { speed_percent, ..self.pace });
            }
            Request::Surrender(player) if has_begun => {
                if let Some(seat) = self.own_seat(from, player)? {
                    seat.record.has_surrendered = true;
                    self.roster_changed = true;
                }
            }
            Request::Drop(player) if is_host => self.on_drop(from, player),
            Request::TakeOver(player) if is_host && has_begun => {
                let borrower = self.lowest_seat(from);
                if let Some(seat) = self.seat(player).filter(|seat| seat.holder.is_none()) {
                    seat.record.lent_to = Some(borrower);
                    self.grant(from, Player(player), None, true);
                }
            }
            Request::AllowSpectators(is_allowed) if is_host => {
                (self.allows_spectators, self.roster_changed) = (is_allowed, true);
                self.close_where(|peer| match peer.is_spectator && !peer.rights.may_watch {
                    true if !is_allowed => Err(Reason::Dropped),
                    _ => Ok(()),
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn seats_in_play(&self) -> impl Iterator<Item = &SeatState> {
        self.seats.iter().filter(|seat| seat.holder.is_some() && !seat.record.has_surrendered)
    }

    /// Uses up one of the connection's pauses. Returns false if it has none left.
    fn spend_pause(&mut self, from: Connection) -> bool {
        let (has_company, allowed) =
            (self.seats_in_play().any(|seat| seat.holder != Some(from)), self.terms.pauses);
        // The pause is charged to its lowest seat. A host without a seat owns the authority, and
        // has no limit.
        let Some(seat) = self.seat(self.lowest_seat(from)).filter(|_| has_company) else {
            return true;
        };
        let has_one = seat.record.pauses < allowed;
        seat.record.pauses += u32::from(has_one);
        self.roster_changed |= has_one;
        has_one
    }

    fn on_drop(&mut self, host: Connection, player: u8) {
        let is_others = |seat: &&mut SeatState| seat.holder != Some(host) || seat.is_lent();
        let Some(seat) = self.seat(player).filter(is_others) else { return };
        let owner = seat.holder.filter(|_| !seat.is_lent());
        // Revoke the token even if its owner is away, or a player could avoid being dropped by
        // leaving first.
        for seat in self.seats.iter_mut().filter(|seat| seat.record.lock != Lock::Open) {
            if seat.player.0 == player
                || (owner.is_some() && seat.holder == owner && !seat.is_lent())
            {
                seat.record.lock = Lock::Void;
            }
        }
        self.roster_changed = true;
        owner.into_iter().for_each(|owner| self.close(owner, Reason::Dropped));
    }

    fn change_pace(&mut self, now: Duration, from: Connection, pace: Pace) {
        let begins_crawl =
            pace.speed_percent < CRAWL_PERCENT && self.pace.speed_percent >= CRAWL_PERCENT;
        let is_hindrance = begins_crawl || (pace.is_paused && !self.pace.is_paused);
        if pace != self.pace && (!is_hindrance || self.spend_pause(from)) {
            self.pace = Pace { tick: self.log.closed(), ..pace };
            self.next_close = self.next_close.clamp(now, now + pace.period(self.terms.tick_rate));
            self.broadcast(&Down::Pace(self.pace));
        }
    }
}

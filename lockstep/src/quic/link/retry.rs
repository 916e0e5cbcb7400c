//! Getting back into a match whose relay has gone silent, or has been lost.

use std::cmp::Reverse;
use std::time::Duration;

use super::RelayLink;
use crate::client::Client;
use crate::quic::opening::{MatchStatus, Opening};
use crate::reason::Reason;

/// A relay sends eight packets or more in this time. Looking for another does no harm to the present
/// connection, so it need not wait for a timeout.
const SUSPICIOUS_SILENCE: Duration = Duration::from_millis(500);
/// For how many of the client's timeouts it goes on trying, by default.
const RETRY_TIMEOUTS: u32 = 5;

impl RelayLink {
    pub(super) fn opening<'a>(&'a self, client: &Client, is_question: bool) -> Opening<'a> {
        let ticket = self.options.ticket.as_deref().map(str::as_bytes);
        Opening { name: &self.name, ticket, match_id: client.match_id(), is_question }
    }

    /// Makes the client report a lost connection as an interruption, as long as retry time is left.
    pub(super) fn update_retry_state(&mut self, now: Duration, client: &mut Client) {
        let silence = now.saturating_sub(*self.heard_at.get_or_insert(now));
        let by_default = client.timeout().saturating_mul(RETRY_TIMEOUTS);
        let has_hope = silence < self.options.retry_time.unwrap_or(by_default);
        client.is_retried = has_hope && !client.seats().is_empty();
        if !client.is_retried
            && let Some(reason) = client.interruption().cloned()
        {
            client.close(match self.search.failure.take() {
                Some(failure) => Reason::Transport(format!("{reason}; trying again: {failure}")),
                None => reason,
            });
        }
    }

    pub(super) fn look_for_relay(&mut self, now: Duration, client: &mut Client) {
        let is_silent =
            self.heard_at.is_some_and(|at| now >= at.max(self.switched_at) + SUSPICIOUS_SILENCE);
        let has_spares = self.relays.len() > 1;
        let is_lost = client.interruption().is_some()
            || (is_silent && (client.is_retried || (has_spares && client.seats().is_empty())));
        // The others may have gathered on another relay, or be playing there already.
        let may_be_on_wrong_relay = has_spares && client.seeks_match();
        if !client.status().is_connected || !(is_lost || may_be_on_wrong_relay) {
            return self.search.stop();
        }
        let to_beat = (!is_lost).then_some((MatchStatus::Gathering, Reverse(self.place)));
        let question = self.opening(client, true).to_bytes();
        let Some((place, attempt)) = self.search.advance(&self.relays, &question, to_beat) else {
            return;
        };
        if client.is_retried {
            client.close(Reason::Transport(
                "the relay has been silent, or has lost the match".to_owned(),
            ));
        }
        self.close_from(0);
        (self.attempts, self.place, self.is_opened) = (vec![attempt], place, false);
        (self.begun.0, self.failures, self.failing_since) = (1, Vec::new(), None);
        self.switched_at = now;
        client.reconnect(now);
    }
}

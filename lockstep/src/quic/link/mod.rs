//! A client's connection to a relay.

mod attempt;
mod retry;
mod search;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use super::config::{CONTROL_WINDOW_BYTES, MAX_BACKLOG_BYTES};
use super::opening::match_name;
use super::{MAX_TICKET_BYTES, QuicError, Trust};
use crate::client::Client;
use crate::link::{Channel, HEARTBEAT};
use crate::reason::Reason;
use attempt::{Attempt, Destination};
use search::Search;

/// How long an address has to itself before the next is tried too, as RFC 8305 advises.
const HEAD_START: Duration = Duration::from_millis(250);
/// How long the system may refuse every packet. It is shorter than a usual timeout, whose error
/// would not name the cause.
const LONGEST_SEND_FAILURE: Duration = Duration::from_secs(3);
/// A wait listens to one socket, so while there are several it is short.
const LONGEST_RACING_WAIT: Duration = Duration::from_millis(5);
/// QUIC's pacing lets out ten packets at a time, so a flush that sent this many may have left more.
const BURST_PACKETS: usize = 8;

/// What a link tells a relay beyond the match's name, and what it does when the relay is lost.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RelayLinkOptions {
    /// The text of a [`Ticket`](super::Ticket), from the game's matchmaker.
    pub ticket: Option<String>,
    /// Other relays, as `HOST:PORT`, on which the match can go on. Give every client of a match the
    /// same list, in the same order.
    pub spares: Vec<(String, Trust)>,
    /// How long it keeps trying to rejoin after it last heard from a relay. By default, five of the
    /// client's [timeouts](crate::LinkOptions::timeout).
    pub retry_time: Option<Duration>,
}

/// Carries one [`Client`] to one match on a relay. Dropping it closes the connection.
///
/// If the connection is lost once the client has joined, the client reports `Interrupted` and the
/// link connects again by itself. Whatever else goes wrong arrives as the client's `Closed` event.
///
/// ```no_run
/// # use samestep_lockstep::{Client, ClientOptions};
/// use samestep_lockstep::quic::{RelayLink, Trust};
///
/// # let (game, certificate) = (samestep_core::Builder::new().freeze()?, "");
/// let clock = std::time::Instant::now();
/// let mut link = RelayLink::connect("127.0.0.1:7447", "duel", &Trust::pinned(certificate))?;
/// let mut client = Client::new(clock.elapsed(), &game, ClientOptions::default());
/// while client.status().is_connected {
///     link.receive(clock.elapsed(), &mut client);
///     while client.step(clock.elapsed()) {}
///     link.send(clock.elapsed(), &mut client);
///     link.wait(std::time::Duration::from_millis(5));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RelayLink {
    name: String,
    options: RelayLinkOptions,
    /// The first relay, and then the spares.
    relays: Vec<Destination>,
    /// Which of them `attempts` lead to.
    place: usize,
    /// Whether that relay has been told the match's name.
    is_opened: bool,
    /// When a packet last arrived, and when it last changed connection, in the client's time.
    heard_at: Option<Duration>,
    switched_at: Duration,
    search: Search,
    /// One for each address, until one has finished its handshake. There is always one.
    attempts: Vec<Attempt>,
    /// How many of them are under way, and when the last of those began.
    begun: (usize, Instant),
    /// Why the other addresses were given up, until one is reached.
    failures: Vec<String>,
    /// Since when the system has refused every packet, in the client's time.
    failing_since: Option<Duration>,
    is_bursting: bool,
}

impl RelayLink {
    /// Begins to connect to `address`, which is `HOST:PORT`. It blocks only to look up the host,
    /// and then tries each of its addresses, IPv6 and IPv4.
    pub fn connect(address: &str, match_name: &str, trust: &Trust) -> Result<Self, QuicError> {
        Self::connect_with(address, match_name, trust, &RelayLinkOptions::default())
    }

    /// [`connect`](Self::connect), with a ticket or spare relays.
    pub fn connect_with(
        address: &str,
        name: &str,
        trust: &Trust,
        options: &RelayLinkOptions,
    ) -> Result<Self, QuicError> {
        let name = match_name(name.as_bytes()).map_err(QuicError::Invalid)?;
        let ticket = options.ticket.as_deref().map(str::trim).filter(|text| !text.is_empty());
        if ticket.is_some_and(|text| text.len() > MAX_TICKET_BYTES) {
            return Err(QuicError::Invalid(format!(
                "a ticket has at most {MAX_TICKET_BYTES} bytes"
            )));
        }
        let spares = options.spares.iter().map(|(address, trust)| (&address[..], trust));
        let relays = [(address, trust)].into_iter().chain(spares);
        let relays: Result<_, _> =
            relays.map(|(at, trust)| Destination::look_up(at, trust)).collect();
        Self::race(
            relays?,
            name,
            RelayLinkOptions { ticket: ticket.map(str::to_owned), ..options.clone() },
        )
    }

    fn race(
        relays: Vec<Destination>,
        name: &str,
        options: RelayLinkOptions,
    ) -> Result<Self, QuicError> {
        let (mut attempts, mut errors) = (Vec::new(), Vec::new());
        for &address in &relays[0].addresses {
            match relays[0].attempt(address) {
                Ok(attempt) => attempts.push(attempt),
                // This machine may lack one of the families.
                Err(error) => errors.push(error),
            }
        }
        if attempts.is_empty() {
            return Err(errors.swap_remove(0));
        }
        let failures = errors.iter().map(ToString::to_string).collect();
        Ok(Self {
            name: name.to_owned(),
            options,
            relays,
            place: 0,
            is_opened: false,
            heard_at: None,
            switched_at: Duration::ZERO,
            search: Search::default(),
            attempts,
            begun: (1, Instant::now()),
            failures,
            failing_since: None,
            is_bursting: false,
        })
    }

    /// Gives the client what has arrived. `now` is the client's time.
    pub fn receive(&mut self, now: Duration, client: &mut Client) {
        self.attempts[..self.begun.0].iter_mut().for_each(Attempt::read_socket);
        // Before any flush, so that the match hears of this client from one address only.
        if let Some(winner) = self.attempts.iter().position(Attempt::is_established) {
            self.attempts.swap(0, winner);
            self.close_from(1);
            self.attempts.truncate(1);
            (self.begun.0, self.failures) = (1, Vec::new());
        }
        for index in (0..self.begun.0).rev() {
            loop {
                match self.attempts[index].session.next_packet() {
                    Ok(Some((channel, bytes))) => {
                        (self.heard_at, self.search.failure) = (Some(now), None);
                        client.receive(now, channel, &bytes);
                    }
                    Ok(None) => break,
                    Err(reason) => break self.give_up(index, reason, client),
                }
            }
        }
        // A frame's step takes time, so this doubles the rate of an upload from a slow game.
        if self.is_bursting {
            self.attempts[0].flush();
        }
    }

    /// Updates the client and sends its packets. Once the client has closed, so does this.
    pub fn send(&mut self, now: Duration, client: &mut Client) {
        self.update_retry_state(now, client);
        self.look_for_relay(now, client);
        if !std::mem::replace(&mut self.is_opened, true) {
            self.queue(Channel::Reliable, self.opening(client, false).to_bytes());
        }
        if self.attempts[0].session.backlog() > MAX_BACKLOG_BYTES {
            client.close(Reason::NotReading);
        }
        let failure = self.attempts[0].session.send_failure.as_ref();
        self.failing_since = failure.map(|_| self.failing_since.unwrap_or(now));
        if let Some((cause, since)) = failure.zip(self.failing_since)
            && now >= since + LONGEST_SEND_FAILURE
        {
            client.close(Reason::Transport(cause.clone()));
        }
        client.widen_window(CONTROL_WINDOW_BYTES);
        client.update(now);
        while let Some(packet) = client.poll_packet() {
            self.queue(packet.channel, packet.bytes);
        }
        if self.begun.0 < self.attempts.len() && self.begun.1.elapsed() >= HEAD_START {
            self.begun = (self.begun.0 + 1, Instant::now());
        }
        for index in (0..self.begun.0).rev() {
            let attempt = &mut self.attempts[index];
            self.is_bursting = attempt.flush() >= BURST_PACKETS && attempt.is_established();
            // Later, a failure may be a short outage.
            if attempt.session.quic.is_handshaking()
                && let Some(cause) = attempt.session.send_failure.take()
            {
                self.give_up(index, Reason::Transport(cause), client);
            }
        }
        if !client.status().is_connected || client.interruption().is_some() {
            self.close_from(0);
        }
    }

    /// For a program without a frame loop: sleeps until a packet arrives or is due to be sent, for
    /// at most `longest`. It does not know when the client's next tick is due.
    pub fn wait(&mut self, longest: Duration) {
        let is_racing = self.attempts.len() > 1 || self.search.is_active();
        let most = if is_racing { LONGEST_RACING_WAIT } else { HEARTBEAT };
        let Attempt { session, socket, .. } = &mut self.attempts[0];
        let due = session.quic.poll_timeout();
        let until_due = due.map_or(longest, |due| due.saturating_duration_since(Instant::now()));
        let longest = longest.min(until_due).min(most);
        if socket.wait(longest).is_err() {
            std::thread::sleep(longest);
        }
    }

    fn queue(&mut self, channel: Channel, bytes: Vec<u8>) {
        for attempt in &mut self.attempts[1..] {
            attempt.session.send(channel, bytes.clone());
        }
        self.attempts[0].session.send(channel, bytes);
    }

    /// Goes on to the next address at once, or closes the client if there is none.
    fn give_up(&mut self, index: usize, reason: Reason, client: &mut Client) {
        if self.attempts.len() == 1 && self.failures.is_empty() {
            return client.close(reason);
        }
        let (relay, cause) = (self.attempts[index].relay.to_string(), reason.to_string());
        self.failures.push(if cause.contains(&relay) {
            cause
        } else {
            format!("{relay}: {cause}")
        });
        if self.attempts.len() == 1 {
            return client.close(Reason::Transport(std::mem::take(&mut self.failures).join("; ")));
        }
        self.attempts.remove(index).close();
        self.begun = (self.begun.0.min(self.attempts.len()), Instant::now());
    }

    fn close_from(&mut self, first: usize) {
        let attempts = self.attempts.iter_mut().take(self.begun.0).skip(first);
        attempts.for_each(Attempt::close);
    }
}

impl Drop for RelayLink {
    fn drop(&mut self) {
        self.search.stop();
        self.close_from(0);
    }
}

//! What a client and an authority can choose.

use std::ffi::{c_char, c_void};
use std::time::Duration;

use samestep_core::{Player, Seat};
use samestep_lockstep::{
    ClientOptions, LinkOptions, MatchOptions, Origin, Pacing, SeatClaim, Token,
};

use crate::arguments::{slice, text};
use crate::saving::ss_saved_snapshot;
use crate::setup::ss_setup;
use crate::status::ss_status::SS_INVALID_ARGUMENT;
use crate::status::{Error, Outcome};

/// Ticks close on schedule. Late input moves to a later tick, so a slow player holds up nobody.
pub const SS_PACING_SCHEDULED: u8 = 0;
/// Ticks close on schedule, but not before every player's input is in.
pub const SS_PACING_WAIT_FOR_EVERYONE: u8 = 1;
/// Ticks close as soon as every player's input is in.
pub const SS_PACING_UNPACED: u8 = 2;

/// A seat that a client asks for, or has been given.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ss_seat_claim {
    /// The seat's player; 0 asks for the lowest free seat.
    pub player: u8,
    /// Whether `token` is set.
    pub has_token: bool,
    /// The secret that reclaims the seat. Keep it where it survives a crash.
    pub token: [u8; 16],
}

/// A seat's faction in place of the host's, and its team if the host has left that open.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_seat_choice {
    /// A value of the game's seat type. If it is not valid, the host's value stays.
    pub data: *const c_void,
    /// Its size; zero in a game without a seat type.
    pub size: usize,
    /// Zero is no team.
    pub team: u8,
}

/// How a client joins and plays. Start from `ss_client_options_default`. Whatever it points to is
/// copied by `ss_client_new`.
#[repr(C)]
pub struct ss_client_options {
    /// The size of this struct.
    pub size: usize,
    /// The seats to take: any one by default.
    pub seats: *const ss_seat_claim,
    /// Zero for a spectator.
    pub seat_count: usize,
    /// Null, or one for each of `seats`. They apply as the client joins, so they work even if the
    /// match then starts at once.
    pub choices: *const ss_seat_choice,
    /// The password to join with. The host's password becomes the match's.
    pub password: *const c_char,
    /// The match to offer if this client arrives first. With neither this nor `snapshot`, a client
    /// that arrives first is refused.
    pub setup: *const ss_setup,
    /// A saved match to offer in place of `setup`.
    pub snapshot: *const ss_saved_snapshot,
    /// An `SS_PACING_` constant, for the match that it offers.
    pub pacing: u8,
    /// Whether that match starts once every seat is taken, or only when the host says so.
    pub starts_when_full: bool,
    /// Whether that match heals a client that is shown to be wrong, or disconnects it.
    pub heals: bool,
    /// How many ticks frames may run ahead of the confirmed world; 0 is no prediction. Frames never
    /// run past the tick that new input is for. So the delay that a player feels is
    /// `input_delay_ticks` minus this, or none if this is larger.
    pub prediction_ticks: u32,
    /// How many states are kept while their hashes await a verdict.
    pub kept_states: usize,
    /// The largest packet to send.
    pub packet_bytes: usize,
    /// How long the authority may be silent.
    pub timeout_us: u64,
    /// The most memory that kept states take. Four are kept in any case.
    pub kept_bytes: usize,
    /// How often each player of the match that it offers may pause while others are playing.
    pub pauses: u32,
    /// How far that match keeps spectators behind.
    pub spectator_delay_ticks: u32,
    /// Whether that match lets clients without a seat watch.
    pub allows_spectators: bool,
    /// Whether this client's hashes decide desyncs. It needs `SS_RIGHT_REFEREE`, and usually has
    /// no seat.
    pub is_referee: bool,
    /// The time in which smoothed poses cover half of a correction, up to 10,000. With 0 they jump.
    pub correction_half_life_ms: u16,
    /// Zero. Later versions may use it.
    pub reserved: [u8; 4],
}

/// How an authority treats its connections. Start from `ss_authority_options_default`.
#[repr(C)]
pub struct ss_authority_options {
    /// The size of this struct.
    pub size: usize,
    /// The largest packet to send.
    pub packet_bytes: usize,
    /// How long a client may be silent, not read, or take to say hello.
    pub timeout_us: u64,
    /// Whether it runs on a dedicated server. Otherwise it is assumed to run in the first host's
    /// process, and if it is lost, its successor does not wait long for that player.
    pub is_dedicated: bool,
    /// Zero. Later versions may use it.
    pub reserved: [u8; 7],
}

pub(super) fn link_options(packet_bytes: usize, timeout_us: u64) -> LinkOptions {
    let mut link = LinkOptions::default();
    (link.packet_bytes, link.timeout) = (packet_bytes, Duration::from_micros(timeout_us));
    link
}

pub(super) fn unfit(reason: samestep_lockstep::Reason) -> Error {
    Error::new(SS_INVALID_ARGUMENT, format!("options: {reason}"))
}

pub(super) fn pacing(constant: u8) -> Outcome<Pacing> {
    match constant {
        SS_PACING_SCHEDULED => Ok(Pacing::Scheduled),
        SS_PACING_WAIT_FOR_EVERYONE => Ok(Pacing::WaitForEveryone),
        SS_PACING_UNPACED => Ok(Pacing::Unpaced),
        other => Err(Error::invalid("an SS_PACING_ constant", other)),
    }
}

impl ss_seat_choice {
    /// # Safety
    /// `data` must be null or point to `size` bytes.
    pub(super) unsafe fn read(self) -> Outcome<Seat> {
        let mut seat = Seat::default();
        seat.team = self.team;
        // SAFETY: the caller's guarantee.
        seat.data = unsafe { slice(self.data.cast(), self.size, "data") }?.to_vec();
        Ok(seat)
    }
}

impl ss_seat_claim {
    fn read(&self) -> SeatClaim {
        let mut claim = SeatClaim::new(Player(self.player));
        claim.token = self.has_token.then_some(Token(self.token));
        claim
    }
}

impl ss_client_options {
    /// # Safety
    /// Its pointers must be null or as documented.
    pub(super) unsafe fn read(&self) -> Outcome<ClientOptions> {
        let mut options = ClientOptions::default();
        // SAFETY: the caller's guarantee.
        unsafe {
            let seats = slice(self.seats, self.seat_count, "options.seats")?;
            options.seats = seats.iter().map(ss_seat_claim::read).collect();
            let choice_count = if self.choices.is_null() { 0 } else { seats.len() };
            let choices = slice(self.choices, choice_count, "options.choices")?;
            for (claim, choice) in options.seats.iter_mut().zip(choices) {
                claim.choice = Some(choice.read()?);
            }
            options.password = text(self.password, "options.password")?.to_owned();
            options.offer = self.offer(self.setup.as_ref(), self.snapshot.as_ref())?;
        }
        options.prediction_ticks = self.prediction_ticks;
        options.kept_states = self.kept_states;
        if self.reaches_kept_bytes() {
            (options.kept_bytes, options.is_referee) = (self.kept_bytes, self.is_referee);
            options.correction_half_life =
                Duration::from_millis(self.correction_half_life_ms.into());
        }
        options.link = link_options(self.packet_bytes, self.timeout_us);
        options.check().map_err(unfit)?;
        Ok(options)
    }

    fn offer(
        &self,
        setup: Option<&ss_setup>,
        snapshot: Option<&ss_saved_snapshot>,
    ) -> Outcome<Option<MatchOptions>> {
        let mut offer = MatchOptions::new(match (setup, snapshot) {
            (None, None) => return Ok(None),
            (Some(setup), None) => Origin::Setup(setup.0.clone()),
            (None, Some(saved)) => Origin::Snapshot(saved.0.clone()),
            (Some(_), Some(_)) => {
                let cause = "a match starts from `setup` or from `snapshot`, not from both";
                return Err(Error::new(SS_INVALID_ARGUMENT, cause));
            }
        });
        offer.pacing = pacing(self.pacing)?;
        (offer.starts_when_full, offer.heals) = (self.starts_when_full, self.heals);
        if self.reaches_kept_bytes() {
            (offer.pauses, offer.allows_spectators) = (self.pauses, self.allows_spectators);
            offer.spectator_delay_ticks = self.spectator_delay_ticks;
        }
        Ok(Some(offer))
    }

    /// A shorter struct from an older header leaves the later fields at their defaults, not all of
    /// which are zero.
    fn reaches_kept_bytes(&self) -> bool {
        self.size > std::mem::offset_of!(Self, kept_bytes)
    }
}

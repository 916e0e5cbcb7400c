//! Whether a game stays in step between clients on a bad network.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::Duration;

use samestep_core::{Player, Setup, TickInput};
use samestep_lockstep::limits::MAX_SYNC_CLIENTS;
use samestep_lockstep::{Conditions, SyncOptions, SyncReport, sync_check};
use samestep_rts::Plan;

use super::options::pacing;
use crate::arguments::{self, lend, output, require_zero, required, size_through, slice, text};
use crate::definition::ss_definition;
use crate::saving::ss_bytes;
use crate::scenario::ss_plan;
use crate::setup::ss_setup;
use crate::status::ss_status::SS_INVALID_ARGUMENT;
use crate::status::{Error, Outcome, guard, ss_status};

/// The most clients in a sync check.
pub const SS_SYNC_MAX_CLIENTS: usize = 32;
const _: () = assert!(SS_SYNC_MAX_CLIENTS == MAX_SYNC_CLIENTS);

/// One simulated client's network and machine. No time may be over 10 seconds.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_conditions {
    /// The least time to the authority and back.
    pub round_trip_us: u64,
    /// The most that is added each way.
    pub jitter_us: u64,
    /// The time between its frames.
    pub frame_us: u64,
    /// An unreliable packet that is lost is gone; a reliable one comes a round trip later.
    pub loss_percent: u32,
    /// Unreliable packets that arrive twice.
    pub duplicate_percent: u32,
    /// Unreliable packets that are held back until later ones have passed.
    pub reorder_percent: u32,
}

/// What `ss_sync_check` plays. Start from `ss_sync_options_default`, and set `setup` or `plan`.
#[repr(C)]
pub struct ss_sync_options {
    /// The size of this struct.
    pub size: usize,
    /// The match; by default that of `plan`.
    pub setup: *const ss_setup,
    /// A scenario whose orders, commands, inputs and bots are played, or null.
    pub plan: *const ss_plan,
    /// The name of each seat's bot, player 1's first; null for a seat without one.
    pub bots: *const *const c_char,
    /// The number of entries in `bots`.
    pub bot_count: usize,
    /// Seats are dealt out among them, and any client that is left without one watches.
    pub clients: *const ss_conditions,
    /// Zero gives three, with round trips of 20, 120 and 300 ms and up to 20% loss.
    pub client_count: usize,
    /// The seed of the network's faults.
    pub seed: u64,
    /// How many ticks must be agreed.
    pub ticks: u32,
    /// How far each client predicts.
    pub prediction_ticks: u32,
    /// An `SS_PACING_` constant.
    pub pacing: u8,
    /// Must be zero.
    pub reserved: [u8; 7],
}

/// What `ss_sync_check` found.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_sync_report {
    /// Whether every client agreed on every tick.
    pub ok: bool,
    /// Whether hashes differed. If not, and it is not `ok`, the text says what stopped it.
    pub has_diverged: bool,
    /// The first tick whose hashes differed, if `has_diverged`.
    pub diverged_at: u32,
    /// How many ticks all agreed on.
    pub ticks: u32,
    /// How many clients played.
    pub client_count: u32,
    /// For each client, how many ticks were due before their input had arrived.
    pub stalls: [u32; SS_SYNC_MAX_CLIENTS],
    /// Zero. Later versions may use it.
    pub reserved: [u64; 8],
}

impl ss_conditions {
    fn read(&self) -> Conditions {
        let mut link = Conditions::new(0, self.loss_percent);
        [link.round_trip, link.jitter, link.frame] =
            [self.round_trip_us, self.jitter_us, self.frame_us].map(Duration::from_micros);
        link.duplicate_percent = self.duplicate_percent;
        link.reorder_percent = self.reorder_percent;
        link
    }
}

impl ss_sync_options {
    /// # Safety
    /// Its pointers must be null or as documented, and outlive `'a`.
    unsafe fn read<'a>(&self) -> Outcome<(SyncOptions, &'a Setup, Option<&'a Plan>)> {
        require_zero(&self.reserved)?;
        let mut options = SyncOptions::default();
        (options.seed, options.ticks) = (self.seed, self.ticks);
        (options.prediction_ticks, options.pacing) = (self.prediction_ticks, pacing(self.pacing)?);
        // SAFETY: the caller's guarantee.
        unsafe {
            let plan = self.plan.as_ref().map(|held| &held.plan);
            let setup = self.setup.as_ref().map(|held| &held.0).or(plan.map(Plan::setup));
            options.bots.extend_from_slice(plan.map_or(&[], Plan::bots));
            let names = (1..=u8::MAX).zip(slice(self.bots, self.bot_count, "options.bots")?);
            for (player, &name) in names.filter(|(_, name)| !name.is_null()) {
                options.bots.push((Player(player), text(name, "options.bots")?.to_owned()));
            }
            let clients = slice(self.clients, self.client_count, "options.clients")?;
            if !clients.is_empty() {
                options.clients = clients.iter().map(ss_conditions::read).collect();
            }
            Ok((options, required(setup, "options.setup")?, plan))
        }
    }
}

impl From<&SyncReport> for ss_sync_report {
    fn from(found: &SyncReport) -> Self {
        Self {
            ok: found.ok,
            has_diverged: found.diverged_at.is_some(),
            diverged_at: found.diverged_at.unwrap_or(0),
            ticks: found.ticks,
            client_count: found.stalls.len() as u32,
            stalls: std::array::from_fn(|client| found.stalls.get(client).copied().unwrap_or(0)),
            reserved: [0; 8],
        }
    }
}

/// Plays a match between clients in memory, on a seeded and faulty network, and compares every
/// tick's hashes. A desync is `SS_OK` with a report that is not `ok`. `text`, which may be null,
/// gets the verdict in words, with a line for each value that differs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sync_check(
    definition: Option<&ss_definition>,
    options: *const ss_sync_options,
    report: Option<&mut MaybeUninit<ss_sync_report>>,
    text: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    let play = || {
        let game = &required(definition, "definition")?.0;
        // SAFETY: C passes null or options as documented, for which zeroes are valid.
        let (options, setup, plan) = unsafe {
            arguments::options(options, size_through!(ss_sync_options, reserved))?.read()
        }?;
        if let Some(mistake) = options.mistake(game, setup) {
            return Err(Error::new(SS_INVALID_ARGUMENT, mistake));
        }
        let found = sync_check(game, setup, &options, |tick, player, view| {
            plan.map_or_else(TickInput::default, |plan| plan.input(tick, player, view))
        });
        if let Some(place) = text {
            place.write(lend(ss_bytes(found.to_string().into_bytes())));
        }
        Ok(ss_sync_report::from(&found))
    };
    guard(|| output(report, "report", play))
}

//! Views: where they come from, and what they say of the match as a whole.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::panic::resume_unwind;

use samestep_core::config::Key;
use samestep_core::{Batch, Player, Tick, View};

use crate::arguments::{output, required, text};
use crate::client::{confirmed, ss_client};
use crate::definition::ss_setting_value;
use crate::sim::ss_sim;
use crate::status::{Error, Outcome, guard, guard_value, ss_status};
use crate::tick::ss_tick;

const OF_SIM: u8 = 1;
const OF_TICK: u8 = 2;
const OF_BATCH: u8 = 3;
const OF_CALLBACK: u8 = 4;
const OF_CLIENT: u8 = 5;

/// Reads a world, or only what one player sees of it. Copy it freely; do not touch its fields.
///
/// A simulation's view is valid as long as the simulation, and the pointers that it gives until the
/// next step or restore. Any other view, and its pointers, are valid until the callback returns.
/// Functions that return no status give zero where there is no answer.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_view {
    source: *const c_void,
    kind: u8,
    is_limited: u8,
    player: u8,
}

/// The view of a callback that is not a system, and so has no tick to fail.
struct Lent<'a> {
    view: &'a View<'a>,
    failure: Cell<Option<String>>,
}

/// Lends C a view. If C fails it, this unwinds to the export or system that led here.
pub(crate) fn lend_view(view: &View<'_>, call: impl FnOnce(ss_view)) {
    try_with_view(view, call).unwrap_or_else(|message| resume_unwind(Box::new(message)));
}

/// Likewise, but a failure is returned.
pub(crate) fn try_with_view(view: &View<'_>, call: impl FnOnce(ss_view)) -> Result<(), String> {
    let lent = Lent { view, failure: Cell::new(None) };
    call(ss_view::new((&raw const lent).cast(), OF_CALLBACK));
    lent.failure.take().map_or(Ok(()), Err)
}

impl ss_view {
    fn new(source: *const c_void, kind: u8) -> Self {
        Self { source, kind, is_limited: 0, player: 0 }
    }

    /// The tick, if this is the whole view of one.
    pub(crate) fn as_tick(self) -> Option<*mut ss_tick> {
        (self.kind == OF_TICK && self.is_limited == 0).then_some(self.source.cast_mut().cast())
    }

    pub(crate) fn of_batch(batch: *const Batch<'_, '_>) -> Self {
        Self::new(batch.cast(), OF_BATCH)
    }

    /// # Safety
    /// The view must be still valid, or all zeroes.
    #[inline]
    pub(crate) unsafe fn read<T>(self, read: impl FnOnce(&View<'_>) -> Outcome<T>) -> Outcome<T> {
        let source = required((!self.source.is_null()).then_some(self.source), "view")?;
        let (simulation, client, of_simulation, limited);
        // SAFETY: the caller's guarantee; `kind` was set with `source`, and says what it points to.
        let mut view: &View<'_> = unsafe {
            match self.kind {
                OF_TICK => &*source.cast::<Tick<'_>>(),
                OF_BATCH => &*source.cast::<Batch<'_, '_>>(),
                OF_CALLBACK => (*source.cast::<Lent<'_>>()).view,
                OF_SIM => {
                    simulation = ss_sim::read(source.cast::<ss_sim>().as_ref())?;
                    of_simulation = simulation.view();
                    &of_simulation
                }
                OF_CLIENT => {
                    client = ss_client::read(source.cast::<ss_client>().as_ref())?;
                    of_simulation = confirmed(&client.client)?.view();
                    &of_simulation
                }
                _ => return Err(Error::invalid("a view from this library", "`view`")),
            }
        };
        if self.is_limited != 0 {
            limited = view.seen_by(Player(self.player)).ok_or_else(|| {
                Error::new(
                    ss_status::SS_UNDECLARED,
                    "a parallel system cannot take a player's view",
                )
            })?;
            view = &limited;
        }
        read(view)
    }
}

/// Reads a simulation between its steps.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_view(sim: *const ss_sim) -> ss_view {
    ss_view::new(sim.cast(), OF_SIM)
}

/// Reads a client's confirmed world, or gives `SS_ABSENT` until it has one. The view is valid as
/// long as the client, and the pointers that it gives until the next call that changes the client.
#[unsafe(no_mangle)]
pub extern "C" fn ss_client_view(client: *const ss_client) -> ss_view {
    ss_view::new(client.cast(), OF_CLIENT)
}

/// Reads the world from a serial system or a handler.
#[unsafe(no_mangle)]
pub extern "C" fn ss_tick_view(tick: *const ss_tick) -> ss_view {
    ss_view::new(tick.cast(), OF_TICK)
}

/// The same world, limited to what `player` sees. Called on another player's view, it returns a
/// null view.
#[unsafe(no_mangle)]
pub extern "C" fn ss_view_seen_by(view: ss_view, player: u8) -> ss_view {
    match view.is_limited != 0 && view.player != player {
        true => ss_view::new(std::ptr::null(), 0),
        false => ss_view { is_limited: 1, player, ..view },
    }
}

/// Stops the match once the running system returns: the step gives `SS_FAILED` with this message.
/// From any other callback it fails the call that led to the callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_fail(view: ss_view, message: *const c_char) -> ss_status {
    // SAFETY: C passes a view that is still valid, whose `kind` says what its `source` is, and a string.
    guard(|| unsafe {
        let message = text(message, "message").unwrap_or("no readable message").to_owned();
        match view.kind {
            OF_TICK => required(view.source.cast::<Tick<'_>>().as_ref(), "view")?.fail(message),
            OF_BATCH => {
                required(view.source.cast::<Batch<'_, '_>>().as_ref(), "view")?.fail(message)
            }
            OF_CALLBACK => required(view.source.cast::<Lent<'_>>().as_ref(), "view")?
                .failure
                .set(Some(message)),
            _ => return Err(Error::invalid("the view of a system or a callback", "`view`")),
        }
        Ok(())
    })
}

/// The tick that is running, or that ran last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_tick(view: ss_view) -> u32 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.tick())) })
}

/// Ticks in a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_tick_rate(view: ss_view) -> u32 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.tick_rate())) })
}

/// Seconds in a tick, as a 32.32 number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_dt(view: ss_view) -> i64 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.dt().raw())) })
}

/// How many players have a seat. They are numbered from 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_player_count(view: ss_view) -> u8 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.players().len() as u8)) })
}

/// A player's team; zero for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_team(view: ss_view, player: u8) -> u8 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.team(Player(player)))) })
}

/// A player's `SS_PRESENCE_`. One without a seat counts as dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_presence(view: ss_view, player: u8) -> u8 {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(bytemuck::cast(view.presence(Player(player))))) })
}

/// How many live entities the view shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_entity_count(view: ss_view) -> usize {
    // SAFETY: C passes a view that is still valid.
    guard_value(|| unsafe { view.read(|view| Ok(view.entity_count())) })
}

/// The setting whose ID has this key. Local settings cannot be read through a view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_setting(
    view: ss_view,
    key: u64,
    value: Option<&mut MaybeUninit<ss_setting_value>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid.
    guard(|| unsafe {
        view.read(|view| {
            output(value, "value", || ss_setting_value::of(view.setting_value(Key(key))))
        })
    })
}

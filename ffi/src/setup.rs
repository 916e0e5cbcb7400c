//! What a lobby chooses.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::config::Digest;
use samestep_core::{AccessError, Seat, Setup};

use crate::arguments::{free, lend, output, required, slice};
use crate::status::{Outcome, guard, ss_status};
use crate::types::{Named, ss_type};

/// A match's seed, seats and parts. `ss_sim_new` checks it against the game.
pub struct ss_setup(pub Setup);

/// A match of at most 16 players, without teams.
#[unsafe(no_mangle)]
pub extern "C" fn ss_setup_new(
    seed: u64,
    players: u8,
    setup: Option<&mut MaybeUninit<*mut ss_setup>>,
) -> ss_status {
    guard(|| output(setup, "setup", || Ok(lend(ss_setup(Setup::new(seed, players))))))
}

/// Frees a set-up.
#[unsafe(no_mangle)]
pub extern "C" fn ss_setup_free(setup: Option<Box<ss_setup>>) {
    free(setup);
}

fn seat(setup: Option<&mut ss_setup>, player: u8) -> Outcome<&mut Seat> {
    let seats = required(setup, "setup")?.0.seats_mut();
    Ok(seats.get_mut(usize::from(player).wrapping_sub(1)).ok_or(AccessError::UnknownPlayer)?)
}

/// Changes the seed.
#[unsafe(no_mangle)]
pub extern "C" fn ss_setup_set_seed(setup: Option<&mut ss_setup>, seed: u64) -> ss_status {
    guard(|| required(setup, "setup").map(|setup| setup.0.set_seed(seed)))
}

/// Puts a player in a team. Zero is no team.
#[unsafe(no_mangle)]
pub extern "C" fn ss_setup_set_team(
    setup: Option<&mut ss_setup>,
    player: u8,
    team: u8,
) -> ss_status {
    guard(|| seat(setup, player).map(|seat| seat.team = team))
}

/// Gives a player a value of the game's seat type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_seat(
    setup: Option<&mut ss_setup>,
    player: u8,
    value: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        choose(
            seat(setup, player)?,
            unsafe { slice(value.cast(), size, "value") }?,
            Digest::UNKNOWN,
        );
        Ok(())
    })
}

/// The same with the value's type, whose fields `ss_sim_new` compares with the game's seat type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_typed_seat(
    setup: Option<&mut ss_setup>,
    player: u8,
    r#type: Option<&ss_type>,
    value: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or a type and a value of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        choose(seat(setup, player)?, ty.values(value, 1, "value")?, ty.raw.digest);
        Ok(())
    })
}

fn choose(seat: &mut Seat, value: &[u8], digest: Digest) {
    *seat = Seat::from_bytes(seat.team, value, digest);
}

/// Sets the rows of one part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_part(
    setup: Option<&mut ss_setup>,
    r#type: Option<&ss_type>,
    rows: *const c_void,
    count: usize,
) -> ss_status {
    // SAFETY: C passes null, or a type and `count` values of it.
    guard(|| unsafe {
        let ty = Named::new(r#type)?;
        required(setup, "setup")?.0.set_part_of(
            ty.id()?,
            ty.raw.digest,
            ty.values(rows, count, "rows")?,
        );
        Ok(())
    })
}

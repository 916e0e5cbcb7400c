//! The defaults of the options structs. The inline `_default` functions of `helpers.h` call these.

use std::mem::MaybeUninit;

use crate::arguments::slice_mut;
use crate::lockstep::{ss_authority_options, ss_client_options, ss_seat_claim, ss_sync_options};
#[cfg(feature = "quic")]
use crate::quic::ss_relay_link_options;
use crate::settings::ss_setting_options;
use crate::status::ss_status::SS_WRONG_SIZE;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::systems::ss_system_options;

const PACKET_BYTES: usize = 1100;
const TIMEOUT_US: u64 = 10_000_000;
static ANY_SEAT: ss_seat_claim = ss_seat_claim { player: 0, has_token: false, token: [0; 16] };

/// Writes as much of the defaults as the caller's struct has. `set` gives those that are not zero.
///
/// # Safety
/// `options` must be null or have room for `size` bytes. `T` must begin with its size, and zeroes
/// must be a valid `T`.
unsafe fn initialise<T>(options: *mut T, size: usize, set: impl FnOnce(&mut T)) -> Outcome {
    if !(size_of::<usize>()..=size_of::<T>()).contains(&size) {
        let cause = format!("`size` is {size}, but these options have {} bytes", size_of::<T>());
        return Err(Error::new(SS_WRONG_SIZE, cause));
    }
    let mut whole = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's guarantee, and `whole` has at least `size` bytes.
    unsafe {
        set(whole.assume_init_mut());
        whole.as_mut_ptr().cast::<usize>().write(size);
        let room = slice_mut(options.cast::<MaybeUninit<u8>>(), size, "options")?;
        room.as_mut_ptr().copy_from_nonoverlapping(whole.as_ptr().cast(), size);
    }
    Ok(())
}

/// Sets the defaults, which are a system in the update phase, without an `id` yet. Like every
/// `_init` function, it takes the `size` of the struct as the caller has declared it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_system_options_init(
    options: *mut ss_system_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe { initialise(options, size, |_| {}) })
}

/// Sets the defaults, which are a setting without limits, and without an `id` yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setting_options_init(
    options: *mut ss_setting_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe {
        initialise(options, size, |it| {
            it.initial_text = c"".as_ptr();
            (it.low, it.high) = (i64::MIN, i64::MAX);
        })
    })
}

/// Sets the defaults, which take any one seat, and offer no match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_options_init(
    options: *mut ss_client_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe {
        initialise(options, size, |it| {
            (it.seats, it.seat_count) = (&raw const ANY_SEAT, 1);
            it.password = c"".as_ptr();
            (it.starts_when_full, it.heals) = (true, true);
            (it.kept_states, it.kept_bytes) = (32, 256 << 20);
            (it.packet_bytes, it.timeout_us) = (PACKET_BYTES, TIMEOUT_US);
            (it.pauses, it.correction_half_life_ms) = (3, 75);
        })
    })
}

/// Sets the defaults, which are packets of 1,100 bytes and a timeout of 10 seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_authority_options_init(
    options: *mut ss_authority_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe {
        initialise(options, size, |it| {
            (it.packet_bytes, it.timeout_us) = (PACKET_BYTES, TIMEOUT_US);
        })
    })
}

/// Sets the defaults, which are 200 ticks between three unequal clients.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sync_options_init(
    options: *mut ss_sync_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe { initialise(options, size, |it| it.ticks = 200) })
}

/// Sets the defaults, which trust the public certificate authorities, and have no `address` or
/// `match_name` yet.
#[cfg(feature = "quic")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_relay_link_options_init(
    options: *mut ss_relay_link_options,
    size: usize,
) -> ss_status {
    // SAFETY: C passes null or room for `size` bytes.
    guard(|| unsafe { initialise(options, size, |_| {}) })
}

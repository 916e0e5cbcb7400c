//! Splitting a serial system's work among the world's worker threads.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use samestep_core::View;
use samestep_core::parallel::for_each_part;

use crate::arguments::{User, required, ss_user};
use crate::status::{guard, ss_status};
use crate::tick::ss_tick;
use crate::view::{ss_view, try_with_view};

/// Calls `work` once for each `part` below `count`, on the world's workers and in any order, and
/// returns when all are done. Each call may read through its view, and write to memory that is its
/// own. None may use the tick.
///
/// `ss_view_fail` on a part's view fails the tick, with the message of the lowest such part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_for_each_part(
    tick: *mut ss_tick,
    count: usize,
    work: Option<unsafe extern "C" fn(user: *mut c_void, view: ss_view, part: usize)>,
    user: *mut c_void,
) -> ss_status {
    let user = User::new(Some(&ss_user { data: user, release: None }));
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let (tick, work) = (&*unsafe { ss_tick::borrow(tick) }?, required(work, "work")?);
        let (view, failures): (&View<'_>, _) = (tick, Mutex::new(Vec::new()));
        for_each_part(tick.jobs(), 0..count, |part| {
            // SAFETY: C gave this callback for this data, and the view outlives the call.
            let outcome = try_with_view(view, |view| unsafe { work(user.data(), view, part) });
            if let Err(message) = outcome {
                let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
                failures.push((part, message));
            }
        });
        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures.into_iter().min().into_iter().for_each(|(_, message)| tick.fail(message));
        Ok(())
    })
}

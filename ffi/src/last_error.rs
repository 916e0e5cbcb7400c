//! The message of each thread's last failed call.
//!
//! Nothing here has a destructor. The system does not unload a library while a thread still has one
//! of its destructors to run, so an engine that reloads its plugin would keep the old code.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::c_char;

const MAX_CAUSE_BYTES: usize = 4096;
/// For the name of an export in brackets, and the final zero.
const ROOM_FOR_NAME: usize = 80;
const CUT: &str = "...";

struct LastError {
    /// The path of a closure inside the export that failed.
    place: Option<&'static str>,
    /// Absence is common inside a tick, so its cause is not even copied.
    constant_cause: Option<&'static str>,
    cause: [u8; MAX_CAUSE_BYTES],
    cause_length: usize,
    /// Separate from the cause, since it must stay valid after later failures.
    message: [u8; MAX_CAUSE_BYTES + ROOM_FOR_NAME],
}

const _: () = assert!(!std::mem::needs_drop::<RefCell<LastError>>());

thread_local! {
    static LAST_ERROR: RefCell<LastError> = const {
        RefCell::new(LastError {
            place: None,
            constant_cause: None,
            cause: [0; MAX_CAUSE_BYTES],
            cause_length: 0,
            message: [0; MAX_CAUSE_BYTES + ROOM_FOR_NAME],
        })
    };
}

pub(crate) fn keep(place: &'static str, cause: Cow<'static, str>) {
    LAST_ERROR.with_borrow_mut(|last| {
        last.place = Some(place);
        match cause {
            Cow::Borrowed(cause) => last.constant_cause = Some(cause),
            Cow::Owned(mut cause) => {
                if cause.len() > MAX_CAUSE_BYTES {
                    cause.replace_range(
                        cause.floor_char_boundary(MAX_CAUSE_BYTES - CUT.len())..,
                        CUT,
                    );
                }
                last.cause[..cause.len()].copy_from_slice(cause.as_bytes());
                (last.constant_cause, last.cause_length) = (None, cause.len());
            }
        }
    });
}

/// The message of the last failed call on this thread. It is never null, and is valid until this
/// thread calls this function again. A cause of over 4,096 bytes is truncated, and ends in `...`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_last_error() -> *const c_char {
    LAST_ERROR.with_borrow_mut(|last| {
        let cause = last.constant_cause.map_or(&last.cause[..last.cause_length], str::as_bytes);
        let function = last.place.unwrap_or_default().split("::").find(|it| it.starts_with("ss_"));
        let name = function.into_iter().flat_map(|function| [" (", function, ")"]);
        let text = cause.iter().copied().chain(name.flat_map(str::bytes)).filter(|&byte| byte != 0);
        // The last byte is never written, and so is always a zero.
        let room = last.message.len() - 1;
        last.message[..room].iter_mut().zip(text.chain([0])).for_each(|(to, byte)| *to = byte);
        last.message.as_ptr().cast()
    })
}

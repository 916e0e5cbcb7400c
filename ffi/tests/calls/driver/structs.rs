//! Types, options and callbacks.

use std::ffi::{CStr, c_void};
use std::ptr::null;

use samestep_ffi::*;

use super::{Driver, calls};

/// An ID, a size, and each field's name, type and offset. One without fields is the library's.
type Described = (&'static CStr, usize, &'static [(&'static CStr, &'static CStr, usize)]);

pub(super) const TYPES: [Described; 8] = [
    (c"t.a", 8, &[(c"x", c"fixed", 0)]),
    (c"t.b", 8, &[(c"is_on", c"bool", 0), (c"count", c"u32", 4)]),
    (c"t.tag", 0, &[]),
    (c"t.c", 16, &[(c"target", c"handle", 0), (c"row", c"content(t.a)", 8)]),
    (c"sim.transform", 80, &[]),
    (c"rts.order", 32, &[]),
    (c"rts.mover", 56, &[]),
    (c"rts.obstacle", 16, &[]),
];

impl Driver {
    pub(super) fn described<'a>(&self, (id, size, fields): Described) -> Option<&'a ss_type> {
        let field = |&(name, ty, offset): &(&CStr, &CStr, usize)| ss_field {
            name: name.as_ptr(),
            r#type: if self.slips() { self.text() } else { ty.as_ptr() },
            offset: if self.slips() { self.n() } else { offset },
        };
        self.type_size.set(if self.slips() { self.few() } else { size });
        let ty = ss_type {
            id: if self.slips() { self.text() } else { id.as_ptr() },
            key: if self.slips() { self.key() } else { 0 },
            size: self.type_size.get(),
            fields: self.array(&fields.iter().map(field).collect::<Vec<_>>()),
            field_count: fields.len(),
            initial: if self.slips() { self.value() } else { null() },
        };
        // SAFETY: it is null, or lives until the call returns.
        unsafe { self.one(ty).as_ref() }
    }

    pub(super) fn ty<'a>(&self) -> Option<&'a ss_type> {
        self.described(TYPES[self.pick(&[0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 5, 6, 7])])
    }

    fn type_pointer(&self) -> *const ss_type {
        self.ty().map_or(null(), std::ptr::from_ref)
    }

    pub(super) fn types(&self) -> *const *const ss_type {
        self.some(|| self.type_pointer())
    }

    pub(super) fn components(&self) -> *const ss_component {
        self.some(|| ss_component { r#type: self.type_pointer(), value: self.value() })
    }

    pub(super) fn splice(&self) -> ss_splice {
        let (index, remove_count) = (self.n(), self.n());
        ss_splice { index, remove_count, elements: self.rows(), element_count: self.length() }
    }

    fn size_of<T>(&self) -> usize {
        if self.slips() { self.pick(&[0, 8, size_of::<T>() + 8]) } else { size_of::<T>() }
    }

    pub(super) fn setting(&self) -> *const ss_setting_options {
        self.one(ss_setting_options {
            size: self.size_of::<ss_setting_options>(),
            id: self.text(),
            description: self.text(),
            initial_text: self.text(),
            initial: self.n(),
            low: self.pick(&[0, i64::MIN, 2]),
            high: self.pick(&[1, i64::MAX, -1]),
            kind: self.n(),
            local: self.flag().into(),
        })
    }

    pub(super) fn system(&self) -> *const ss_system_options {
        let ids = || (self.some(|| self.text()), if self.slips() { self.length() } else { 0 });
        let ((after, after_count), (before, before_count)) = (ids(), ids());
        self.one(ss_system_options {
            size: self.size_of::<ss_system_options>(),
            id: self.text(),
            after,
            after_count,
            before,
            before_count,
            terms: self.some(|| ss_term { r#type: self.type_pointer(), access: self.n() }),
            term_count: if self.flag() { self.length() } else { 0 },
            phase: self.n(),
            reserved: self.slips().into(),
        })
    }

    pub(super) fn secret(&self) -> *const u8 {
        self.array(&[7; 32][..if self.slips() { self.few() } else { 32 }])
    }

    pub(super) fn authority(&self) -> *const ss_authority_options {
        let size = self.size_of::<ss_authority_options>();
        self.one(ss_authority_options { size, packet_bytes: 1100, timeout_us: self.timeout() })
    }

    fn timeout(&self) -> u64 {
        if self.slips() { self.n() } else { 10_000_000 }
    }

    pub(super) fn client(&self) -> *const ss_client_options {
        let claim = || ss_seat_claim {
            player: self.few::<u8>() % 4,
            has_token: self.slips(),
            token: [0; 16],
        };
        self.one(ss_client_options {
            size: self.size_of::<ss_client_options>(),
            seats: self.some(claim),
            seat_count: self.length(),
            choices: null(),
            password: if self.slips() { self.text() } else { c"".as_ptr() },
            setup: self.it::<*mut _>(),
            snapshot: if self.flag() { self.it::<*mut _>() } else { null() },
            pacing: self.n(),
            starts_when_full: !self.slips(),
            heals: !self.flag(),
            prediction_ticks: self.few(),
            kept_states: self.n(),
            packet_bytes: if self.slips() { self.n() } else { 1100 },
            timeout_us: self.timeout(),
        })
    }

    /// It counts its own releases.
    pub(super) fn user<'a>(&self) -> Option<&'a ss_user> {
        unsafe extern "C" fn release(user: *mut c_void) {
            driver(user).unreleased.update(|count| count - 1);
        }
        self.unreleased.update(|count| count + 1);
        let user = ss_user { data: self.data(), release: Some(release) };
        // SAFETY: it lives until the call returns.
        unsafe { self.keep_for_call(user).as_ref() }
    }

    pub(super) fn data(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    /// Makes a few calls from inside a callback.
    fn inside(&self, tick: Option<*mut ss_tick>, batch: Option<*const ss_batch>) {
        let outer = (self.tick.replace(tick), self.batch.replace(batch));
        let among = if batch.is_some() { calls::IN_BATCH } else { calls::IN_TICK };
        (0..self.byte() % 5).for_each(|_| self.call_any(among));
        self.tick.set(outer.0);
        self.batch.set(outer.1);
    }
}

fn driver<'a>(user: *mut c_void) -> &'a Driver {
    // SAFETY: every callback's data is the driver, which outlives every object, on one thread.
    unsafe { &*user.cast() }
}

/// Each becomes a method that gives that callback, or null.
macro_rules! callbacks {
    ($($name:ident($driver:ident $(, $argument:tt: $ty:ty)*) $(-> $out:ty)? $body:block)+) => {
        impl Driver {$(
            pub(super) fn $name(&self) -> Option<unsafe extern "C" fn(*mut c_void $(, $ty)*) $(-> $out)?> {
                unsafe extern "C" fn callback(user: *mut c_void $(, $argument: $ty)*) $(-> $out)? {
                    let $driver = driver(user);
                    $body
                }
                if self.slips() { None } else { Some(callback) }
            }
        )+}
    };
}
callbacks! {
    on_tick(driver, tick: *mut ss_tick) { driver.inside(Some(tick), None) }
    on_batch(driver, batch: *const ss_batch) { driver.inside(None, Some(batch)) }
    on_command(driver, tick: *mut ss_tick, _: *mut ss_command) { driver.inside(Some(tick), None) }
    on_message(driver, tick: *mut ss_tick, _: *const ss_message) { driver.inside(Some(tick), None) }
    on_visit(driver, _: ss_entity, _: *const *const c_void) -> bool { driver.flag() }
    on_neighbor(driver, _: *const ss_neighbor) -> bool { driver.flag() }
    on_edit(driver, tick: *mut ss_tick, _: ss_entity, _: *const *mut c_void) -> bool {
        driver.inside(Some(tick), None);
        driver.flag()
    }
    on_append(driver, bytes: *const c_void, size: usize) -> bool {
        // SAFETY: the library promises so many bytes.
        let bytes = unsafe { std::slice::from_raw_parts(bytes.cast::<u8>(), size) };
        let replay = &mut driver.files.borrow_mut()[1];
        if bytes.starts_with(b"SAMEPLAY") {
            replay.clear();
        }
        replay.extend(bytes);
        !driver.slips()
    }
}

//! Types and options.

use std::ffi::CStr;
use std::ptr::null;

use samestep_ffi::*;

use super::Driver;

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
        // A mismatch would fail a lent view, which is reported as a panic.
        let key =
            if self.flag() && self.lent_view.get().is_none() { SS_KEY_WITH_FIELDS } else { 0 };
        let ty = ss_type {
            id: if self.slips() { self.text() } else { id.as_ptr() },
            key: if self.slips() { self.key() } else { key },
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

    pub(super) fn size_of<T>(&self) -> usize {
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
            is_last: self.slips(),
        })
    }

    pub(super) fn secret(&self) -> *const u8 {
        self.array(&[7; 32][..if self.slips() { self.few() } else { 32 }])
    }

    pub(super) fn authority(&self) -> *const ss_authority_options {
        let size = self.size_of::<ss_authority_options>();
        self.one(ss_authority_options {
            size,
            packet_bytes: 1100,
            timeout_us: self.timeout(),
            is_dedicated: self.flag(),
            reserved: [0; 7],
        })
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
            kept_bytes: self.n(),
            pauses: self.few(),
            spectator_delay_ticks: self.n(),
            allows_spectators: self.flag(),
            is_referee: self.slips(),
            correction_half_life_ms: self.n(),
            reserved: [0; 4],
        })
    }

    pub(super) fn sync(&self) -> *const ss_sync_options {
        let link = || ss_conditions {
            round_trip_us: self.few::<u64>() * 10_000,
            jitter_us: self.few::<u64>() * 1000,
            frame_us: self.pick(&[16_000, 50_000, 0]),
            loss_percent: if self.slips() { 101 } else { self.few() },
            duplicate_percent: self.few(),
            reorder_percent: self.few(),
        };
        // SAFETY: zeroes are valid for every options struct.
        let mut options: ss_sync_options = unsafe { std::mem::zeroed() };
        options.size = self.size_of::<ss_sync_options>();
        (options.setup, options.plan) = (self.pointer(), self.pointer());
        (options.bots, options.bot_count) = (self.some(|| self.bot()), self.length());
        (options.clients, options.client_count) = (self.some(link), self.length());
        (options.seed, options.ticks) = (self.n(), self.few());
        (options.prediction_ticks, options.pacing) = (self.few(), self.flag().into());
        self.one(options)
    }
}

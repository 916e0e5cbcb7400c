//! Callbacks, most of which make further calls.

use std::ffi::{c_char, c_void};

use samestep_ffi::*;

use super::modules::{IN_KEY, IN_MIGRATION, Lent};
use super::{Driver, calls};

impl Driver {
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
    fn inside(&self, given: Given) {
        let Given { tick, batch, view, turn, buffer } = given;
        let outer = (self.tick.replace(tick), self.batch.replace(batch));
        let lent =
            (self.lent_view.replace(view), self.turn.replace(turn), self.buffer.replace(buffer));
        let among = match (tick, batch) {
            (Some(_), _) => calls::IN_TICK,
            (_, Some(_)) => calls::IN_BATCH,
            _ => calls::IN_CALLBACK,
        };
        (0..self.byte() % 5).for_each(|_| self.call_any(among));
        self.tick.set(outer.0);
        self.batch.set(outer.1);
        self.lent_view.set(lent.0);
        self.turn.set(lent.1);
        self.buffer.set(lent.2);
    }

    fn in_tick(&self, tick: *mut ss_tick) {
        self.inside(Given { tick: Some(tick), ..Given::default() });
    }

    fn new_user(&self) -> ss_user {
        *self.user().unwrap()
    }
}

/// What a callback was given.
#[derive(Default)]
struct Given {
    tick: Option<*mut ss_tick>,
    batch: Option<*const ss_batch>,
    view: Option<ss_view>,
    turn: Option<*mut ss_bot_turn>,
    buffer: Option<*mut ss_frame_buffer>,
}

impl From<ss_view> for Given {
    fn from(view: ss_view) -> Self {
        Self { view: Some(view), ..Self::default() }
    }
}

fn driver<'a>(user: *mut c_void) -> &'a Driver {
    // SAFETY: every callback's data is the driver, which outlives every object. Other threads
    // only read `has_threads`, which is not written during a step.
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
    on_tick(driver, tick: *mut ss_tick) { driver.in_tick(tick) }
    on_batch(driver, batch: *const ss_batch) {
        if !driver.has_threads.get() {
            driver.inside(Given { batch: Some(batch), ..Given::default() });
        }
    }
    on_command(driver, tick: *mut ss_tick, _: *mut ss_command) { driver.in_tick(tick) }
    on_message(driver, tick: *mut ss_tick, _: *const ss_message) { driver.in_tick(tick) }
    on_refusal(driver, view: ss_view, _: ss_entity, _: *const c_void) -> u64 {
        driver.inside(view.into());
        driver.n()
    }
    on_order(driver, tick: *mut ss_tick, _: ss_entity, _: *const c_void) { driver.in_tick(tick) }
    on_update(driver, tick: *mut ss_tick, _: ss_entity, _: *mut c_void) -> u32 {
        driver.in_tick(tick);
        driver.n()
    }
    on_end(driver, tick: *mut ss_tick, _: ss_entity, _: *const c_void, _: u32) { driver.in_tick(tick) }
    on_layout(driver, view: ss_view, _: *const ss_entity, _: *mut ss_vector2, _: usize) {
        driver.inside(view.into());
    }
    on_impact(driver, tick: *mut ss_tick, _: *const c_void, _: *const ss_entity, _: usize) {
        driver.in_tick(tick);
    }
    on_visit(driver, _: ss_entity, _: *const *const c_void) -> bool { driver.flag() }
    on_neighbor(driver, _: *const ss_neighbor) -> bool { driver.flag() }
    on_edit(driver, tick: *mut ss_tick, _: ss_entity, _: *const *mut c_void) -> bool {
        driver.in_tick(tick);
        driver.flag()
    }
    on_new_bot(driver) -> ss_user { driver.new_user() }
    on_new_cache(driver, _: *const ss_definition) -> ss_user { driver.new_user() }
    on_turn(driver, turn: *mut ss_bot_turn, view: ss_view, _: u8) {
        driver.inside(Given { turn: Some(turn), ..view.into() });
    }
    on_buffer(driver, view: ss_view, _: u8, buffer: *mut ss_frame_buffer) {
        driver.inside(Given { buffer: Some(buffer), ..view.into() });
    }
    on_draw(driver, view: ss_view, _: u8, canvas: *mut ss_canvas) {
        let outer = driver.canvas.replace(Some(canvas));
        driver.inside(view.into());
        driver.canvas.set(outer);
    }
    on_configure(driver, node: ss_node, _: *mut ss_builder) {
        if driver.slips() {
            driver.in_module(Lent { node: Some(node), ..Lent::default() }, IN_KEY);
        }
    }
    on_plan(driver, node: ss_node, draft: *mut ss_plan_draft) {
        driver.in_module(Lent { node: Some(node), draft: Some(draft), migration: None }, IN_KEY);
    }
    on_migrate(driver, _: *mut ss_tick, migration: *const ss_migration) {
        driver.in_module(Lent { migration: Some(migration), ..Lent::default() }, IN_MIGRATION);
    }
    on_saved(_driver, _: ss_subject, _: ss_span) {}
    on_check(driver, view: ss_view) { driver.inside(view.into()) }
    on_part(_driver, _: ss_view, _: usize) {}
    on_new_unit(driver, tick: *mut ss_tick, _: ss_entity, _: *const c_void) {
        if driver.slips() {
            driver.in_tick(tick);
        }
    }
    on_sightings(driver, view: ss_view, _: u8, _: *const ss_sighting, seen: *mut bool, count: usize) {
        // SAFETY: the library promises so many flags.
        unsafe { std::slice::from_raw_parts_mut(seen, count) }.fill(driver.flag());
        if driver.slips() {
            driver.inside(view.into());
        }
    }
    on_candidate(driver, view: ss_view, _: *mut ss_target_candidate) -> bool {
        if driver.slips() {
            driver.inside(view.into());
        }
        driver.flag()
    }
    on_action(driver, tick: *mut ss_tick, _: *const c_void, _: *const ss_entity, _: usize) {
        driver.in_tick(tick);
    }
    on_function(driver, view: ss_view, _: *const c_void) -> i64 {
        driver.inside(view.into());
        driver.n()
    }
    on_jobs(_driver, count: usize, job: ss_job, context: *mut c_void) {
        // SAFETY: each job is run once, with the library's context.
        (0..count).rev().for_each(|number| unsafe { job.unwrap()(context, number) });
    }
    on_scope(_driver, _: u32, _: *const c_char) {}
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

//! Turns bytes into calls of the C ABI, as a careless but lawful caller makes them: with nulls,
//! wrong sizes, stale entities and in any order, but never with a freed object or a short array.

mod arguments;
mod callbacks;
mod calls;
mod drawing;
mod maths;
mod modules;
mod opening;
mod physics;
mod reflection;
#[cfg(feature = "quic")]
mod relay;
mod scratch;
mod structs;

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use samestep_ffi::ss_status::{self, SS_OK, SS_PANICKED};
use samestep_ffi::*;

/// What the library gets to write to is filled with this.
const UNWRITTEN: u8 = 0xa5;
/// Of each type; a further one frees the oldest.
const MOST_OBJECTS: usize = 3;

/// Makes the calls, and returns each one's name and whether it worked.
///
/// # Panics
/// If the library panics, or breaks a promise of its header.
pub(crate) fn run(choices: &[u8]) -> Vec<(&'static str, bool)> {
    let driver = Driver {
        choices: RefCell::new(choices.iter().rev().copied().collect()),
        ..Driver::default()
    };
    driver.open(driver.byte());
    while !driver.choices.borrow().is_empty() && driver.faults.borrow().is_empty() {
        driver.call_any(calls::OUTSIDE);
        driver.tidy();
    }
    driver.objects.take().into_iter().for_each(Held::free);
    assert_eq!(driver.faults.take(), [""; 0]);
    assert_eq!(driver.unreleased.get(), 0, "each `ss_user` is released once");
    driver.log.take()
}

/// The name of every call that can be chosen.
pub(crate) fn listed() -> impl Iterator<Item = &'static str> {
    let groups = [calls::OUTSIDE, calls::IN_TICK, calls::IN_BATCH, calls::IN_CALLBACK].concat();
    let groups = groups.into_iter().chain([modules::IN_KEY, modules::IN_MIGRATION]);
    groups.flatten().map(|(name, _)| *name)
}

#[derive(Default)]
struct Driver {
    /// The next is the last.
    choices: RefCell<Vec<u8>>,
    objects: RefCell<Vec<Held>>,
    /// What arguments point to, each in an allocation of its own so that a sanitizer sees its end.
    memory: RefCell<Vec<Box<[u64]>>>,
    outputs: RefCell<Vec<*const [u8]>>,
    /// Manifests, snapshots and replays that the library has given.
    files: RefCell<[Vec<u8>; 2]>,
    /// The length of the last array, and the size of the last type.
    length: Cell<usize>,
    type_size: Cell<usize>,
    now_us: Cell<u64>,
    /// What the running callback was given.
    tick: Cell<Option<*mut ss_tick>>,
    batch: Cell<Option<*const ss_batch>>,
    lent_view: Cell<Option<ss_view>>,
    turn: Cell<Option<*mut ss_bot_turn>>,
    buffer: Cell<Option<*mut ss_frame_buffer>>,
    module: Cell<modules::Lent>,
    canvas: Cell<Option<*mut ss_canvas>>,
    /// Once it is set, parallel systems make no calls, since the driver is for one thread.
    has_threads: Cell<bool>,
    folder: OnceCell<scratch::Folder>,
    /// While it is set, every choice is 0, which gives a sound argument.
    is_careful: Cell<bool>,
    unreleased: Cell<isize>,
    /// A callback cannot panic, so they are kept until the end.
    faults: RefCell<Vec<String>>,
    log: RefCell<Vec<(&'static str, bool)>>,
}

/// A place for the library to put an object in.
struct Held {
    kind: TypeId,
    place: *mut *mut c_void,
    free: unsafe fn(*mut c_void),
}

impl Held {
    fn object(&self) -> *mut c_void {
        // SAFETY: the place is from a box, which lives until `free`.
        unsafe { *self.place }
    }

    fn free(self) {
        // SAFETY: it is null or an object of this kind, and `self` was its only owner.
        unsafe { (self.free)(*Box::from_raw(self.place)) }
    }
}

trait Object: 'static {
    /// # Safety
    /// `object` is null, or a live one of this type.
    unsafe fn free(object: *mut c_void);
}

macro_rules! objects {
    ($($(#[$condition:meta])? $object:ident: $free:ident),+ $(,)?) => {
        /// The functions that free objects.
        pub(crate) const FREES: &[&str] = &[$($(#[$condition])? stringify!($free)),+];
        $($(#[$condition])?
        impl Object for $object {
            #[allow(clippy::missing_transmute_annotations, clippy::transmute_ptr_to_ptr)]
            unsafe fn free(object: *mut c_void) {
                // SAFETY: the caller's guarantee; each function takes a pointer or an optional box.
                unsafe { $free(std::mem::transmute(object)) }
            }
        }
    )+};
}
objects! {
    ss_authority: ss_authority_free, ss_builder: ss_builder_free, ss_bytes: ss_bytes_free,
    ss_client: ss_client_free, ss_definition: ss_definition_free, ss_frame: ss_frame_free,
    ss_differences: ss_differences_free, ss_plan: ss_plan_free, ss_recorder: ss_recorder_free,
    ss_replay: ss_replay_free, ss_saved_snapshot: ss_saved_snapshot_free, ss_sim: ss_sim_free,
    ss_scenario: ss_scenario_free, ss_setup: ss_setup_free, ss_snapshot: ss_snapshot_free,
    ss_types: ss_types_free,
    ss_drawing: ss_drawing_free, ss_level: ss_level_free,
    ss_client_recorder: ss_client_recorder_free,
    #[cfg(feature = "quic")] ss_relay_link: ss_relay_link_free,
}

impl Driver {
    fn byte(&self) -> u8 {
        if self.is_careful.get() { 0 } else { self.choices.borrow_mut().pop().unwrap_or(0) }
    }

    fn pick<T: Copy>(&self, among: &[T]) -> T {
        among[usize::from(self.byte()) % among.len()]
    }

    /// Whether to get this argument wrong.
    fn slips(&self) -> bool {
        self.byte() >= 244
    }

    fn fault(&self, name: &str, what: &str) {
        self.faults.borrow_mut().push(format!("{name}: {what}"));
    }

    fn call_any(&self, groups: &[&[calls::Call]]) {
        let (name, call) = self.pick(self.pick(groups));
        let earlier_outputs = self.outputs.take();
        let status = call(self);
        let outputs = self.outputs.replace(earlier_outputs);
        self.log.borrow_mut().push((name, status == SS_OK));
        if status == SS_OK {
            return;
        }
        // SAFETY: the library promises a string.
        let cause = unsafe { CStr::from_ptr(ss_last_error()) }.to_string_lossy();
        if status == SS_PANICKED || cause.contains("panicked") || cause.is_empty() {
            self.fault(name, &format!("{status:?}, {cause}"));
        }
        // SAFETY: `memory` holds them until `tidy`.
        if outputs.iter().any(|&bytes| unsafe { &*bytes }.iter().any(|&byte| byte != UNWRITTEN)) {
            self.fault(name, &format!("it gave {status:?}, but wrote an output"));
        }
    }

    /// Between calls, when nothing is in use.
    fn tidy(&self) {
        self.memory.borrow_mut().clear();
        self.outputs.borrow_mut().clear();
        for held in self.objects.take().into_iter().rev() {
            let newer = self.objects.borrow().iter().filter(|it| it.kind == held.kind).count();
            if held.object().is_null() || newer == MOST_OBJECTS {
                held.free();
            } else {
                self.objects.borrow_mut().insert(0, held);
            }
        }
    }

    /// The newest first.
    fn all<T: Object>(&self) -> Vec<*mut T> {
        let objects = self.objects.borrow();
        let of_kind = objects.iter().rev().filter(|held| held.kind == TypeId::of::<T>());
        of_kind.map(|held| held.object().cast::<T>()).filter(|object| !object.is_null()).collect()
    }

    /// An output for a new object.
    fn made<'a, T: Object>(&self) -> Option<&'a mut MaybeUninit<*mut T>> {
        let place = Box::into_raw(Box::new(null_mut()));
        self.objects.borrow_mut().push(Held { kind: TypeId::of::<T>(), place, free: T::free });
        // SAFETY: the place lives until `tidy`, and holds a pointer.
        unsafe { place.cast::<MaybeUninit<*mut T>>().as_mut() }.filter(|_| !self.slips())
    }

    /// Frees some object, perhaps before others that were made from it.
    fn free_one(&self) -> ss_status {
        let count = self.objects.borrow().len();
        if count > 0 {
            let held = self.objects.borrow_mut().remove(usize::from(self.byte()) % count);
            held.free();
        }
        SS_OK
    }
}

//! Numbers, text, arrays and outputs. A choice of 0 gives a sound one.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use samestep_core::config::Key;
use samestep_ffi::*;

use super::opening::{MAP, SCENARIO, TRIGGERS};
use super::{Driver, Object, UNWRITTEN};

const TEXTS: [&CStr; 18] = [
    c"t.a",
    c"t.b",
    c"t.tag",
    c"t.c",
    c"t.gold",
    c"scout",
    c"bot",
    c"x",
    c"3",
    c"-0.5",
    c"",
    c"sim.tick_rate",
    c"sim.random",
    c"units.scout.speed",
    c"rts.fog_texture",
    c"t.a.scout.x",
    c"two words\n",
    c"\xff",
];

/// How a function takes an object.
pub(super) trait Handle {
    type To: Object;

    /// # Safety
    /// `object` is null, or outlives the handle.
    unsafe fn of(object: *mut Self::To) -> Self;
}

macro_rules! handles {
    ($($handle:ty => |$object:ident| $of:expr),+) => {$(
        impl<T: Object> Handle for $handle {
            type To = T;

            #[allow(unused_unsafe)]
            unsafe fn of($object: *mut T) -> Self {
                // SAFETY: the caller's guarantee.
                unsafe { $of }
            }
        }
    )+};
}
handles!(*mut T => |it| it, Option<&T> => |it| it.as_ref(), Option<&mut T> => |it| it.as_mut());

impl Driver {
    pub(super) fn it<H: Handle>(&self) -> H {
        let all = self.all();
        let object = if all.is_empty() || self.slips() { null_mut() } else { self.pick(&all) };
        // SAFETY: objects are freed only between calls.
        unsafe { H::of(object) }
    }

    /// Mostly small, and otherwise at an edge.
    pub(super) fn n<T: bytemuck::Pod>(&self) -> T {
        let bits = size_of::<T>() as u32 * 8;
        let number: u64 = match self.byte() {
            small @ ..200 => u64::from(small + 1) % 4,
            medium @ ..230 => u64::from(medium - 200),
            _ => (1_u64 << (u32::from(self.byte()) % bits)).wrapping_sub(self.pick(&[0, 1, 2])),
        };
        let number = if self.slips() { !number } else { number };
        bytemuck::pod_read_unaligned(&number.to_le_bytes()[..size_of::<T>()])
    }

    /// For what costs time or memory by its size, as it should.
    pub(super) fn few<T: From<u8>>(&self) -> T {
        (self.byte() % 12).into()
    }

    pub(super) fn flag(&self) -> bool {
        self.byte() % 2 == 1
    }

    #[allow(clippy::disallowed_types, reason = "the C interface takes one")]
    pub(super) fn fraction(&self) -> f32 {
        self.pick(&[0.5, 0.0, 1.0, -1.0, 1e30, f32::NAN, f32::INFINITY])
    }

    pub(super) fn fixed(&self) -> i64 {
        if self.slips() { self.n() } else { self.n::<i64>().saturating_mul(3 << 31) }
    }

    pub(super) fn point(&self) -> ss_vector2 {
        ss_vector2 { x: self.fixed(), y: self.fixed() }
    }

    /// Time passes, but a caller's clock can also jump either way.
    pub(super) fn now(&self) -> u64 {
        self.now_us.set(self.now_us.get() + 5000);
        if self.slips() { self.n() } else { self.now_us.get() }
    }

    pub(super) fn entity(&self) -> ss_entity {
        ss_entity { index: self.n(), generation: self.pick(&[1, 1, 1, 1, 2, 0, u32::MAX]) }
    }

    pub(super) fn subject(&self) -> ss_subject {
        ss_subject { entity: self.entity(), kind: self.n(), player: self.n() }
    }

    pub(super) fn text(&self) -> *const c_char {
        if self.slips() { null() } else { self.pick(&TEXTS).as_ptr() }
    }

    pub(super) fn key(&self) -> u64 {
        Key::of(&self.pick(&TEXTS).to_string_lossy()).0
    }

    pub(super) fn bot(&self) -> *const c_char {
        if self.slips() { self.text() } else { c"bot".as_ptr() }
    }

    pub(super) fn threads(&self) -> usize {
        let threads = self.pick(&[1, 2, 0, 257]);
        self.has_threads.update(|has| has || threads != 1);
        threads
    }

    pub(super) fn unit_count(&self) -> u32 {
        self.length.set(self.few());
        self.length() as u32
    }

    /// Room for the last count of units.
    pub(super) fn units(&self) -> *mut ss_entity {
        self.array(&vec![ss_entity::default(); self.length()])
    }

    pub(super) fn pointer<T: Object>(&self) -> *const T {
        self.it::<*mut T>()
    }

    pub(super) fn turn(&self) -> *mut ss_bot_turn {
        self.turn.get().filter(|_| !self.slips()).unwrap_or_default()
    }

    pub(super) fn buffer<'a>(&self) -> Option<&'a mut ss_frame_buffer> {
        // SAFETY: its callback is still running.
        unsafe { self.buffer.get().filter(|_| !self.slips())?.as_mut() }
    }

    /// Mostly a null one, since a match that has failed has little more to show.
    pub(super) fn seldom_view(&self) -> ss_view {
        ss_tick_view(if self.byte() % 4 == 3 { self.tick() } else { null() })
    }

    pub(super) fn view(&self) -> ss_view {
        if let Some(view) = self.lent_view.get() {
            return view;
        }
        let view = match (self.tick.get(), self.batch.get(), self.byte() % 8) {
            (Some(tick), _, ..7) => ss_tick_view(tick),
            // SAFETY: its callback is still running.
            (_, Some(batch), ..7) => unsafe { (*batch).view },
            (.., 6) => ss_client_view(self.it::<*mut _>()),
            _ => ss_sim_view(self.it::<*mut _>()),
        };
        if self.byte() % 4 == 3 { ss_view_seen_by(view, self.n()) } else { view }
    }

    pub(super) fn tick(&self) -> *mut ss_tick {
        self.tick.get().filter(|_| !self.slips()).unwrap_or_default()
    }

    pub(super) fn step(&self) -> ss_step {
        let batch = self.batch.get().filter(|_| !self.slips()).unwrap_or_default();
        // SAFETY: its callback is still running, and a batch has at least one run.
        let first = unsafe { batch.as_ref().map_or(0, |batch| (*batch.runs).begin) };
        ss_step { batch, row: if self.slips() { self.n() } else { first } }
    }

    fn allocate(&self, bytes: usize) -> *mut u8 {
        let filling = u64::from_ne_bytes([UNWRITTEN; 8]);
        let mut memory = self.memory.borrow_mut();
        memory.push(vec![filling; bytes.div_ceil(8)].into());
        memory.last_mut().unwrap().as_mut_ptr().cast()
    }

    pub(super) fn keep_for_call<T>(&self, value: T) -> *const T {
        let place = self.allocate(size_of::<T>()).cast::<T>();
        // SAFETY: it has room for one, and nothing here is aligned to more than 8 bytes.
        unsafe { place.write(value) };
        place
    }

    pub(super) fn one<T>(&self, value: T) -> *const T {
        if self.slips() { null() } else { self.keep_for_call(value) }
    }

    /// A copy that lasts until the call returns, or null.
    pub(super) fn array<T: Copy>(&self, items: &[T]) -> *mut T {
        let copy = self.allocate(size_of_val(items)).cast::<T>();
        // SAFETY: it has room for them, and nothing here is aligned to more than 8 bytes.
        unsafe { copy.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.length.set(items.len());
        if self.slips() { null_mut() } else { copy }
    }

    pub(super) fn some<T: Copy>(&self, item: impl Fn() -> T) -> *mut T {
        self.array(&(0..self.n::<u8>() % 4).map(|_| item()).collect::<Vec<_>>())
    }

    /// Of the last array.
    pub(super) fn length(&self) -> usize {
        self.length.get()
    }

    /// These three mostly describe a map of 7 by 3 cells, as the scenario's is.
    pub(super) fn levels(&self) -> *const u16 {
        if self.slips() { self.some(|| self.n()) } else { self.array(&[self.n(); 21]) }
    }

    pub(super) fn columns(&self) -> u32 {
        if self.slips() { self.n() } else { 7 }
    }

    pub(super) fn letters<T>(&self) -> *const T {
        if self.slips() { self.file() } else { self.array(&[self.pick(b".SW?"); 21]).cast() }
    }

    pub(super) fn terrain(&self) -> u64 {
        if self.slips() { self.key() } else { Key::of("water").0 }
    }

    pub(super) fn entities(&self) -> *const ss_entity {
        self.some(|| self.entity())
    }

    pub(super) fn scripts(&self) -> *const ss_script {
        // A memory, and an `ss_start` that does nothing.
        const MODULE: &[u8] = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x05\x03\x01\0\0\
            \x07\x0c\x01\x08ss_start\0\0\x0a\x04\x01\x02\0\x0b";
        self.some(|| {
            let size = if self.slips() { self.few() } else { MODULE.len() };
            ss_script { name: self.text(), bytes: self.array(MODULE).cast(), size }
        })
    }

    /// An array for the library to fill.
    pub(super) fn room<T>(&self) -> *mut T {
        self.length.set(self.pick(&[40, 2, 1, 0]));
        if self.slips() { null_mut() } else { self.allocate(self.length() * size_of::<T>()).cast() }
    }

    pub(super) fn out<'a, T>(&self) -> Option<&'a mut MaybeUninit<T>> {
        let place = self.allocate(size_of::<T>());
        self.outputs.borrow_mut().push(std::ptr::slice_from_raw_parts(place, size_of::<T>()));
        // SAFETY: it has room for one, and lives until the call returns.
        unsafe { place.cast::<MaybeUninit<T>>().as_mut() }.filter(|_| !self.slips())
    }

    /// Values of the last type.
    fn values(&self, count: usize) -> *mut c_void {
        let mut bytes = vec![0; self.type_size.get() * count];
        for _ in 0..self.byte() % 4 {
            let place = usize::from(self.byte()) % bytes.len().max(1);
            let value = self.n();
            bytes.iter_mut().skip(place).take(1).for_each(|byte| *byte = value);
        }
        let values = self.array(&bytes).cast();
        self.length.set(count);
        values
    }

    pub(super) fn value(&self) -> *mut c_void {
        self.values(1)
    }

    pub(super) fn rows(&self) -> *mut c_void {
        self.values(self.pick(&[1, 0, 2, 5]))
    }

    /// A value that is passed with its size in bytes.
    pub(super) fn sized(&self) -> *const c_void {
        self.type_size.set(self.pick(&[32, 48, 8, 4, 0]));
        let value = self.value();
        self.length.set(self.type_size.get());
        value
    }

    pub(super) fn order(&self) -> *const c_void {
        if self.slips() {
            return self.sized();
        }
        self.type_size.set(size_of::<samestep_rts::Order>());
        let value = self.value();
        self.length.set(self.type_size.get());
        value
    }

    /// Mostly null, which stands for a table's defaults.
    pub(super) fn row(&self) -> *const c_void {
        if self.slips() { self.sized() } else { null() }
    }

    /// Room for an output for each item of the last array.
    pub(super) fn each<T>(&self) -> *mut T {
        if self.slips() { null_mut() } else { self.allocate(self.length() * size_of::<T>()).cast() }
    }

    /// Some file, whole or cut short.
    pub(super) fn file<T>(&self) -> *const T {
        let files = self.files.borrow();
        let file = self.pick(&[&files[0][..], &files[1], SCENARIO, MAP, TRIGGERS]);
        let end = if self.slips() { file.len().min(self.few()) } else { file.len() };
        self.array(&file[..end]).cast()
    }
}

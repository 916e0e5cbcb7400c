//! Checks what C passes in, and writes what it gets back.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

use crate::status::ss_status::*;
use crate::status::{Error, Outcome};

#[cold]
pub(crate) fn null(name: &str) -> Error {
    Error::new(SS_NULL_POINTER, format!("`{name}` is null"))
}

/// A pointer or callback that must not be null.
#[inline]
pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| null(name))
}

/// Writes an output that must not be null. It is checked first, so a failed call has no effect.
#[inline]
pub(crate) fn output<T>(
    place: Option<&mut MaybeUninit<T>>,
    name: &str,
    produce: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    required(place, name)?.write(produce()?);
    Ok(())
}

/// Writes an output unless the caller passed null for it.
#[inline]
pub(crate) fn optional_output<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    place.map(|place| place.write(value));
}

/// # Safety
/// `text` must be null, or end with a zero byte and outlive `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(null(name));
    }
    // SAFETY: the caller's guarantee.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().map_err(|_| Error::invalid("UTF-8", format_args!("`{name}`")))
}

/// Null is allowed when `count` is zero.
///
/// # Safety
/// `items` must be null, or point to `count` values that outlive `'a`.
#[inline]
pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(items, count, name)?;
    // SAFETY: the caller's guarantee, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// # Safety
/// As for [`slice`], and nothing else may touch the values during `'a`.
pub(crate) unsafe fn slice_mut<'a, T>(
    items: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(items, count, name)?;
    // SAFETY: the caller's guarantee, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts_mut(items, count) })
}

#[inline]
fn check_array<T>(items: *const T, count: usize, name: &str) -> Outcome {
    if items.is_null() {
        return Err(null(name));
    }
    if !items.is_aligned() || std::alloc::Layout::array::<T>(count).is_err() {
        return Err(Error::invalid(
            "an aligned array of a possible length",
            format_args!("`{name}`"),
        ));
    }
    Ok(())
}

/// The size of an options struct up to the end of `field`, which was its last field in the first
/// release.
macro_rules! size_through {
    ($options:ty, $field:ident) => {
        std::mem::offset_of!($options, $field)
            + $crate::arguments::size_of_field(|options: &$options| &options.$field)
    };
}
pub(crate) use size_through;

pub(crate) fn size_of_field<T, Field>(_: fn(&T) -> &Field) -> usize {
    size_of::<Field>()
}

/// Refuses a reserved field that is not zero, so that a later version can give it a meaning.
pub(crate) fn require_zero(reserved: &[u8]) -> Outcome {
    if reserved.iter().all(|&byte| byte == 0) {
        return Ok(());
    }
    Err(Error::invalid("zero", "`options.reserved`"))
}

/// Reads an options struct whose first field is its size. One from an older header is shorter, and
/// its missing fields are zero. Pass the size that the struct had when it was first released.
///
/// # Safety
/// `options` must be null or point to as many bytes as it says, and zeroes must be a valid `T`.
pub(crate) unsafe fn options<T>(options: *const T, first_size: usize) -> Outcome<T> {
    if options.is_null() {
        return Err(null("options"));
    }
    // SAFETY: the caller's guarantee covers the first field, which is a `usize`.
    let size = unsafe { options.cast::<usize>().read() };
    if !(first_size..=size_of::<T>()).contains(&size) {
        let cause = format!(
            "the options claim {size} bytes, not {}: start from their default function, \
             with a header no newer than the library",
            size_of::<T>()
        );
        return Err(Error::new(SS_WRONG_SIZE, cause));
    }
    let mut whole = MaybeUninit::<T>::zeroed();
    // SAFETY: both sides have `size` bytes, and the caller says that zeroes are valid for the rest.
    unsafe {
        whole.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(options.cast(), size);
        Ok(whole.assume_init())
    }
}

/// Text for C. Zero bytes are left out, since they would end it early.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Gives C an object to free later.
pub(crate) fn lend<T>(object: T) -> *mut T {
    Box::into_raw(Box::new(object))
}

/// Frees an object from [`lend`]; null is ignored. Dropping it may run C's `release` callbacks.
pub(crate) fn free<T>(object: Option<Box<T>>) {
    crate::status::guard(|| {
        drop(object);
        Ok(())
    });
}

/// A read-only array that the library owns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_span {
    /// The first element.
    pub data: *const c_void,
    /// How many elements, not bytes.
    pub count: usize,
}

impl ss_span {
    pub(crate) fn of<T>(items: &[T]) -> Self {
        Self { data: items.as_ptr().cast(), count: items.len() }
    }

    pub(crate) fn of_rows(rows: &[u8], row_size: usize) -> Self {
        Self { data: rows.as_ptr().cast(), count: rows.len().checked_div(row_size).unwrap_or(0) }
    }
}

/// The user data that a callback is called with. Pass null for none.
///
/// Callbacks may run on any thread. They must not throw or jump out, and must not keep state here.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_user {
    /// The callback's first argument.
    pub data: *mut c_void,
    /// If not null, called once with `data` when the library is done with it, even if the call that
    /// took it fails.
    pub release: Option<unsafe extern "C" fn(data: *mut c_void)>,
}

/// Owns an [`ss_user`].
pub(crate) struct User(ss_user);

// SAFETY: the header tells C that callbacks may run on any thread.
unsafe impl Send for User {}
// SAFETY: as above.
unsafe impl Sync for User {}

impl User {
    pub(crate) fn new(user: Option<&ss_user>) -> Self {
        Self(user.copied().unwrap_or(ss_user { data: std::ptr::null_mut(), release: None }))
    }

    #[inline]
    pub(crate) fn data(&self) -> *mut c_void {
        self.0.data
    }
}

impl Drop for User {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: C gave this function for this data, and it is called once.
            unsafe { release(self.0.data) }
        }
    }
}

//! Editing lists.

use std::borrow::Cow;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::RawList;

use crate::arguments::optional_output;
use crate::status::{Outcome, guard, ss_status};
use crate::tick::ss_tick;
use crate::types::{Named, ss_subject, ss_type};

/// A change to a list: `remove_count` elements from `index` on are replaced by `elements`. An index
/// or a count past the list's end means its end. All zeroes changes nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_splice {
    /// The index of the first element to replace.
    pub index: usize,
    /// How many elements to remove.
    pub remove_count: usize,
    /// The elements to insert.
    pub elements: *const c_void,
    /// How many elements to insert.
    pub element_count: usize,
}

/// A list's elements, which may be changed in place. They move when its length changes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_list {
    /// The first element.
    pub data: *mut c_void,
    /// The number of elements.
    pub count: usize,
}

impl ss_splice {
    /// # Safety
    /// `elements` must be null or point to `element_count` values of the type.
    pub(crate) unsafe fn apply(self, ty: Named<'_>, mut list: RawList<'_>) -> Outcome<ss_list> {
        // SAFETY: the caller's guarantee.
        let mut elements =
            Cow::Borrowed(unsafe { ty.values(self.elements, self.element_count, "elements") }?);
        if list.bytes().as_ptr_range().contains(&elements.as_ptr()) {
            elements.to_mut();
        }
        ty.blame(list.splice(self.index..self.index.saturating_add(self.remove_count), &elements))?;
        Ok(ss_list {
            count: list.bytes().len() / list.element_size(),
            data: list.bytes_mut().as_mut_ptr().cast(),
        })
    }
}

/// Edits the list of an entity, a player or the world. `list`, which may be null, gets the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_edit_list(
    tick: *mut ss_tick,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    splice: ss_splice,
    list: Option<&mut MaybeUninit<ss_list>>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, a type and elements of it.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        optional_output(
            list,
            splice.apply(ty, ty.blame(tick.list_bytes_mut(ty.raw, subject.read()?))?)?,
        );
        Ok(())
    })
}

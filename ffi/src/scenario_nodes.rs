//! Reading the value of a module's key in a scenario.

use std::cell::OnceCell;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::AccessError;
use samestep_core::config::Type;
use samestep_scenario::{Fault, Node};

use crate::arguments::{output, required, slice, slice_mut, ss_span, text};
use crate::status::ss_status::SS_INVALID_CONFIG;
use crate::status::{Error, Outcome, guard, ss_status};

/// One value of a scenario, valid during the callback, on that thread. Copy it freely; do not touch
/// its fields.
///
/// A call that finds a mistake in the file gives `SS_INVALID_CONFIG`. Once the callback returns,
/// the scenario is refused with the first such mistake, at its line and column.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_node {
    node: *const c_void,
    first_fault: *const c_void,
}

/// Lends C a node, and gives the first mistake that it found.
pub(crate) fn lend_node(node: &Node, call: impl FnOnce(ss_node)) -> Result<(), Fault> {
    let first = OnceCell::new();
    call(ss_node { node: std::ptr::from_ref(node).cast(), first_fault: (&raw const first).cast() });
    first.into_inner().map_or(Ok(()), Err)
}

impl ss_node {
    /// # Safety
    /// The node must be still valid, and stay so during `'a`; or all zeroes.
    pub(crate) unsafe fn read<'a, T>(
        self,
        read: impl FnOnce(&'a Node) -> Result<T, Fault>,
    ) -> Outcome<T> {
        // SAFETY: the caller's guarantee; `lend_node` made both pointers from these types.
        let (node, first) = unsafe {
            (self.node.cast::<Node>().as_ref(), self.first_fault.cast::<OnceCell<Fault>>().as_ref())
        };
        let (node, first) = required(node.zip(first), "node")?;
        read(node).map_err(|fault| {
            first.get_or_init(|| fault);
            Error::new(SS_INVALID_CONFIG, "the scenario has a mistake, and will be refused")
        })
    }

    fn inner(self, found: Option<&Node>) -> Outcome<Self> {
        Ok(Self { node: std::ptr::from_ref(found.ok_or(AccessError::Absent)?).cast(), ..self })
    }
}

/// Its key, as bytes without a final zero. The elements of a list share the list's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_key(
    node: ss_node,
    key: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    // SAFETY: C passes a node that is still valid.
    let find = || unsafe { node.read(|node| Ok(ss_span::of(node.key().as_bytes()))) };
    guard(|| output(key, "key", find))
}

/// A string, `true` or `false`, or a number as its digits, as bytes without a final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_text(
    node: ss_node,
    text: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    // SAFETY: C passes a node that is still valid.
    let find = || unsafe { node.read(|node| Ok(ss_span::of(node.text()?.as_bytes()))) };
    guard(|| output(text, "text", find))
}

/// Reads the node into `value`, which has `size` bytes. Its type is written as in an `ss_field`.
/// The fields of a struct that the file leaves out keep their values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_read(
    node: ss_node,
    r#type: *const c_char,
    value: *mut c_void,
    size: usize,
) -> ss_status {
    // SAFETY: C passes a node that is still valid, and null, or a string and `size` bytes.
    guard(|| unsafe {
        let ty: Type = text(r#type, "type")?.parse()?;
        if ty.size() != size {
            return Err(AccessError::WrongSize { registered: ty.size() }.into());
        }
        let value = slice_mut(value.cast::<u8>(), size, "value")?;
        let mut copy = value.to_vec();
        node.read(|node| node.write(&ty, &mut copy)).map(|()| value.copy_from_slice(&copy))
    })
}

/// One table of a `[[key]]` array, or an element of any list; `SS_ABSENT` past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_entry(
    node: ss_node,
    index: usize,
    entry: Option<&mut MaybeUninit<ss_node>>,
) -> ss_status {
    // SAFETY: C passes a node that is still valid.
    guard(|| output(entry, "entry", || node.inner(unsafe { node.read(Node::entries) }?.get(index))))
}

/// One value of a table; `SS_ABSENT` past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_member(
    node: ss_node,
    index: usize,
    member: Option<&mut MaybeUninit<ss_node>>,
) -> ss_status {
    // SAFETY: C passes a node that is still valid.
    let find = || node.inner(unsafe { node.read(Node::members) }?.get(index));
    guard(|| output(member, "member", find))
}

/// The member of a table that has this key. A missing key is an error in the scenario if
/// `is_required`, and otherwise gives `SS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_get(
    node: ss_node,
    key: *const c_char,
    is_required: bool,
    member: Option<&mut MaybeUninit<ss_node>>,
) -> ss_status {
    // SAFETY: C passes a node that is still valid, and null or a string.
    guard(|| unsafe {
        let key = text(key, "key")?;
        let find = |table: &'static Node| match is_required {
            true => table.require(key).map(Some),
            false => table.members().map(|_| table.get(key)),
        };
        output(member, "member", || node.inner(node.read(find)?))
    })
}

/// Reports an error if the table has a key other than these `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_allow_only(
    node: ss_node,
    keys: *const *const c_char,
    count: usize,
) -> ss_status {
    // SAFETY: C passes a node that is still valid, and null or `count` strings.
    guard(|| unsafe {
        let keys = slice(keys, count, "keys")?.iter().map(|&key| text(key, "keys"));
        let keys = keys.collect::<Outcome<Vec<_>>>()?;
        node.read(|node| node.allow_only(&keys))
    })
}

/// Reports an error at this value, for which the scenario will be refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_node_fail(node: ss_node, cause: *const c_char) -> ss_status {
    // SAFETY: C passes a node that is still valid, and null or a string.
    guard(|| unsafe {
        let cause = text(cause, "cause").unwrap_or("no readable message");
        let fault = node.read(|node| Ok(node.fault(cause)))?;
        node.read::<()>(|_| Err(fault)).or(Ok(()))
    })
}

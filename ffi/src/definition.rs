//! Frozen games, their manifests, and the comparison of manifests.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::config::{Difference, Key, Manifest, Refusal, SettingValue};
use samestep_core::{AccessError, Definition};

use crate::arguments::{c_string, free, lend, output, required, slice, ss_span};
use crate::status::ss_status::SS_UNREGISTERED;
use crate::status::{Error, Outcome, guard, guard_value, ss_status};

/// The setting is a 32.32 number.
pub const SS_SETTING_FIXED: u32 = 0;
/// The setting is a whole number.
pub const SS_SETTING_INTEGER: u32 = 1;
/// The setting is 0 or 1.
pub const SS_SETTING_BOOL: u32 = 2;
/// The setting is text.
pub const SS_SETTING_TEXT: u32 = 3;

/// A frozen game, from which any number of simulations can be made. Any thread may use it.
pub struct ss_definition(pub Definition);

/// Frees a definition. Simulations that were made from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_free(definition: Option<Box<ss_definition>>) {
    free(definition);
}

/// The bytes of the manifest, to send to a peer. They are UTF-8 text, and live as long as the
/// definition.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_manifest(
    definition: Option<&ss_definition>,
    bytes: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| {
        output(bytes, "bytes", || {
            Ok(ss_span::of(required(definition, "definition")?.0.manifest().as_bytes()))
        })
    })
}

/// One line of a manifest. Each part is UTF-8 without a terminating zero, and lives as long as the
/// definition.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_manifest_entry {
    /// `module`, `setting`, `content`, `component`, `system` and so on.
    pub kind: ss_span,
    /// The stable ID. For content it is the table's, a dot, and the row's name.
    pub id: ss_span,
    /// The path of a scalar in a row of content; otherwise empty.
    pub field: ss_span,
    /// The revision, value, field list or place in the order.
    pub value: ss_span,
}

/// Line number `nth` of the manifest, from 0; `SS_ABSENT` after the last.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_entry(
    definition: Option<&ss_definition>,
    nth: usize,
    entry: Option<&mut MaybeUninit<ss_manifest_entry>>,
) -> ss_status {
    guard(|| {
        let entries = required(definition, "definition")?.0.manifest().entries();
        let found = entries.get(nth).ok_or(AccessError::Absent)?;
        let [kind, id, field, value] = [&found.kind, &found.id, &found.field, &found.value]
            .map(|text| ss_span::of(text.as_bytes()));
        output(entry, "entry", || Ok(ss_manifest_entry { kind, id, field, value }))
    })
}

/// The value of a setting.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_setting_value {
    /// A 32.32 number, a whole number, or 0 or 1.
    pub number: i64,
    /// The bytes of a text setting, without a terminating zero.
    pub text: ss_span,
    /// An `SS_SETTING_` constant, which says how to read the value.
    pub kind: u32,
}

impl ss_setting_value {
    pub(crate) fn of(value: Result<&SettingValue, AccessError>) -> Outcome<Self> {
        let unknown = || Error::new(SS_UNREGISTERED, "no module has declared that setting");
        let (kind, number, text) = match value {
            Ok(SettingValue::Fixed(number)) => (SS_SETTING_FIXED, *number, ""),
            Ok(SettingValue::Integer(number)) => (SS_SETTING_INTEGER, *number, ""),
            Ok(SettingValue::Bool(on)) => (SS_SETTING_BOOL, i64::from(*on), ""),
            Ok(SettingValue::Text(text)) => (SS_SETTING_TEXT, 0, text.as_str()),
            _ => return Err(unknown()),
        };
        Ok(Self { number, text: ss_span::of(text.as_bytes()), kind })
    }
}

/// The setting, local or not, whose ID has this key.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_setting(
    definition: Option<&ss_definition>,
    key: u64,
    value: Option<&mut MaybeUninit<ss_setting_value>>,
) -> ss_status {
    guard(|| {
        let setting = required(definition, "definition")?.0.config().setting(Key(key));
        let found = setting.map(|setting| setting.value()).ok_or(AccessError::Unregistered);
        output(value, "value", || ss_setting_value::of(found))
    })
}

/// The BLAKE3 hash of a manifest.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_fingerprint {
    /// Equal on two machines exactly when their manifests are.
    pub bytes: [u8; 32],
}

/// # Safety
/// `bytes` must be null or point to `size` bytes.
pub(crate) unsafe fn read_manifest(
    bytes: *const c_void,
    size: usize,
    name: &str,
) -> Outcome<Manifest> {
    // SAFETY: the caller's guarantee.
    Ok(Manifest::from_bytes(unsafe { slice(bytes.cast(), size, name) }?)?)
}

/// The fingerprint of a manifest's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_manifest_fingerprint(
    manifest: *const c_void,
    size: usize,
    fingerprint: Option<&mut MaybeUninit<ss_fingerprint>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let manifest = unsafe { read_manifest(manifest, size, "manifest") }?;
        output(fingerprint, "fingerprint", || {
            Ok(ss_fingerprint { bytes: manifest.fingerprint().0 })
        })
    })
}

/// One thing that two sides disagree on. Its strings live as long as the list that it came from.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_difference {
    /// `module`, `setting`, `content`, `component`, `system`, `profile` and so on.
    pub kind: *const c_char,
    /// The stable ID, down to the field.
    pub id: *const c_char,
    /// What the host has; null if it is missing there.
    pub a: *const c_char,
    /// What the joining side has; null if it is missing there.
    pub b: *const c_char,
    /// A line for the joining player: `units.rifle.speed: host 4, you 4.5`.
    pub text: *const c_char,
}

/// A list of differences.
pub struct ss_differences(Vec<[Option<CString>; 5]>);

impl ss_differences {
    pub(crate) fn new(differences: &[Difference]) -> Self {
        Self(
            differences
                .iter()
                .map(|difference| strings(difference, &difference.to_string()))
                .collect(),
        )
    }
}

fn strings(difference: &Difference, text: &str) -> [Option<CString>; 5] {
    let Difference { kind, id, a, b, .. } = difference;
    [Some(&**kind), Some(&**id), a.as_deref(), b.as_deref(), Some(text)]
        .map(|text| text.map(c_string))
}

/// Lists every difference that stops the game with the manifest `joiner` from playing with `host`.
/// The list is empty exactly when they are compatible. A local profile on either side counts as a
/// difference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_manifest_compare(
    host: *const c_void,
    host_size: usize,
    joiner: *const c_void,
    joiner_size: usize,
    differences: Option<&mut MaybeUninit<*mut ss_differences>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or as many bytes as it says.
        let (host, joiner) = unsafe {
            (read_manifest(host, host_size, "host")?, read_manifest(joiner, joiner_size, "joiner")?)
        };
        let list = match host.admit(&joiner) {
            Err(refusal @ Refusal::LocalProfile) => {
                let [a, b] =
                    [host, joiner].map(|side| side.has_local_profile().then(|| "true".to_owned()));
                let difference = Difference::new("profile", "local".to_owned(), a, b);
                ss_differences(vec![strings(&difference, &refusal.to_string())])
            }
            _ => ss_differences::new(&host.compare(&joiner)),
        };
        output(differences, "differences", || Ok(lend(list)))
    })
}

/// How many differences there are.
#[unsafe(no_mangle)]
pub extern "C" fn ss_differences_count(differences: Option<&ss_differences>) -> usize {
    guard_value(|| Ok(required(differences, "differences")?.0.len()))
}

/// One of the differences.
#[unsafe(no_mangle)]
pub extern "C" fn ss_differences_get(
    differences: Option<&ss_differences>,
    index: usize,
    difference: Option<&mut MaybeUninit<ss_difference>>,
) -> ss_status {
    guard(|| {
        let strings =
            required(differences, "differences")?.0.get(index).ok_or(AccessError::Absent)?;
        let [kind, id, a, b, text] = strings
            .each_ref()
            .map(|text| text.as_ref().map_or(std::ptr::null(), |text| text.as_ptr()));
        output(difference, "difference", || Ok(ss_difference { kind, id, a, b, text }))
    })
}

/// Frees a list of differences.
#[unsafe(no_mangle)]
pub extern "C" fn ss_differences_free(differences: Option<Box<ss_differences>>) {
    free(differences);
}

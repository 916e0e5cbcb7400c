//! Declaring and changing settings and content.

use std::ffi::{c_char, c_void};

use samestep_core::config::{Setting, SettingValue};

use crate::arguments::{options, size_through, text};
use crate::builder::{declare, ss_builder};
use crate::definition::{SS_SETTING_BOOL, SS_SETTING_FIXED, SS_SETTING_INTEGER, SS_SETTING_TEXT};
use crate::status::{Error, ss_status};
use crate::types::{Named, ss_type};

/// A setting's declaration. Start from `ss_setting_options_default`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_setting_options {
    /// The size of this struct.
    pub size: usize,
    /// The stable ID.
    pub id: *const c_char,
    /// What it does; may be null.
    pub description: *const c_char,
    /// The default of a text setting.
    pub initial_text: *const c_char,
    /// The default of any other kind of setting.
    pub initial: i64,
    /// The least value allowed.
    pub low: i64,
    /// The greatest value allowed.
    pub high: i64,
    /// An `SS_SETTING_` constant.
    pub kind: u32,
    /// Not zero for a setting that stays out of the fingerprint, and that systems cannot read.
    pub local: u32,
}

/// Declares a setting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_setting(
    builder: Option<&mut ss_builder>,
    options: *const ss_setting_options,
) -> ss_status {
    // SAFETY: C passes null or options whose strings are null or strings.
    declare(builder, |game| unsafe {
        let options = self::options(options, size_through!(ss_setting_options, local))?;
        let initial = match options.kind {
            SS_SETTING_FIXED => SettingValue::Fixed(options.initial),
            SS_SETTING_INTEGER => SettingValue::Integer(options.initial),
            SS_SETTING_BOOL => SettingValue::Bool(options.initial != 0),
            SS_SETTING_TEXT => {
                SettingValue::Text(text(options.initial_text, "initial_text")?.into())
            }
            kind => return Err(Error::invalid("an SS_SETTING_ constant", kind)),
        };
        let setting = Setting::new(text(options.id, "id")?, initial)
            .with_range(options.low..=options.high)
            .with_description(text(options.description, "description").unwrap_or_default());
        Ok(game.registry().declare_setting(if options.local == 0 {
            setting
        } else {
            setting.local()
        })?)
    })
}

/// Overrides a setting or a field of content (`units.rifle.speed`). It may be declared before or
/// after this call. Freezing checks the ID and the value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_set(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    value: *const c_char,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or strings.
        unsafe { game.set(text(id, "id")?, text(value, "value")?) };
        Ok(())
    })
}

/// Adds a row to a declared content table. Its reference is `ss_key(name)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_row(
    builder: Option<&mut ss_builder>,
    r#type: Option<&ss_type>,
    name: *const c_char,
    row: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or a type, a string and a value of that type.
    declare(builder, |game| unsafe {
        let ty = Named::new(r#type)?;
        game.expect_fields(ty.id()?, ty.raw.digest);
        Ok(game.registry().add_row(ty.id()?, text(name, "name")?, ty.values(row, 1, "row")?)?)
    })
}

/// Refuses any row of a table whose number at `field` is outside these decimals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_limit(
    builder: Option<&mut ss_builder>,
    table: *const c_char,
    field: *const c_char,
    low: *const c_char,
    high: *const c_char,
) -> ss_status {
    // SAFETY: C passes null or strings.
    declare(builder, |game| unsafe {
        Ok(game.registry().limit_field(
            text(table, "table")?,
            text(field, "field")?,
            [text(low, "low")?, text(high, "high")?],
        )?)
    })
}

//! Named values that tune a game.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::ConfigError;
use crate::schema::{Integer, Type};
use crate::value::Value;

const MAX_TEXT_BYTES: usize = 1 << 16;

/// A setting's type and value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingValue {
    /// On or off.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// The raw bits of a 32.32 number.
    Fixed(i64),
    /// Any text of at most 65,536 bytes.
    Text(String),
}

impl SettingValue {
    fn scalar(&self) -> Option<(Type, i64)> {
        match *self {
            Self::Bool(on) => Some((Type::Bool, on.into())),
            Self::Integer(whole) => {
                Some((Type::Integer(Integer { bytes: 8, signed: true }), whole))
            }
            Self::Fixed(raw) => Some((Type::Fixed, raw)),
            Self::Text(_) => None,
        }
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.scalar()) {
            (Self::Text(text), _) => out.write_str(text),
            (_, scalar) => scalar
                .map_or(Ok(()), |(ty, number)| out.write_str(&ty.format_scalar(number.into()))),
        }
    }
}

/// A declared setting.
#[derive(Clone, Debug)]
pub struct Setting {
    id: String,
    value: SettingValue,
    range: RangeInclusive<i64>,
    description: String,
    local: bool,
}

impl Setting {
    /// A setting of `default`'s type.
    pub fn new(id: &str, default: SettingValue) -> Self {
        let range = i64::MIN..=i64::MAX;
        Self { id: id.to_owned(), value: default, range, description: String::new(), local: false }
    }

    /// Limits an integer, or the raw bits of a 32.32 number.
    pub fn with_range(self, range: RangeInclusive<i64>) -> Self {
        Self { range, ..self }
    }

    /// Sets its description.
    pub fn with_description(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    /// Makes it local to this machine: it stays out of the manifest, and must never change a
    /// result.
    pub fn local(self) -> Self {
        Self { local: true, ..self }
    }

    /// The stable ID.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The default, unless it has been set.
    #[inline]
    pub fn value(&self) -> &SettingValue {
        &self.value
    }

    /// The limits of an integer, or of the raw bits of a 32.32 number.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.range.clone()
    }

    /// What it does.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whether it stays out of the manifest.
    #[inline]
    pub fn is_local(&self) -> bool {
        self.local
    }

    pub(crate) fn assign(&mut self, value: &Value) -> Result<(), ConfigError> {
        let Value::Text(text) = value else {
            return Err(ConfigError::new(&self.id, "expected one value, not a list or a table"));
        };
        let parsed = self.value.scalar().map_or(Ok(0), |(ty, _)| ty.parse_scalar(text));
        let number = parsed.map_err(|cause| ConfigError::new(&self.id, cause))? as i64;
        self.value = match self.value {
            SettingValue::Bool(_) => SettingValue::Bool(number == 1),
            SettingValue::Integer(_) => SettingValue::Integer(number),
            SettingValue::Fixed(_) => SettingValue::Fixed(number),
            SettingValue::Text(_) => SettingValue::Text(text.clone()),
        };
        self.validate()
    }

    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        match (&self.value, self.value.scalar()) {
            (SettingValue::Text(text), _) if text.len() > MAX_TEXT_BYTES => {
                let cause = format!("{} bytes is over the limit of {MAX_TEXT_BYTES}", text.len());
                Err(ConfigError::new(&self.id, cause))
            }
            (_, Some((ty, number))) => require_in_range(&self.id, &ty, number.into(), &self.range),
            _ => Ok(()),
        }
    }
}

pub(crate) fn require_in_range(
    id: &str,
    ty: &Type,
    number: i128,
    range: &RangeInclusive<i64>,
) -> Result<(), ConfigError> {
    let (low, high) = (i128::from(*range.start()), i128::from(*range.end()));
    if (low..=high).contains(&number) {
        return Ok(());
    }
    let [number, low, high] = [number, low, high].map(|number| ty.format_scalar(number));
    Err(ConfigError::new(id, format!("{number} is out of range: {low} to {high}")))
}

//! Values as people write them, and their conversion to and from a type's bytes.

use fixed::types::{I32F32, I72F56};

use crate::error::ConfigError;
use crate::id::suggestion;
use crate::key::Key;
use crate::schema::{Field, Integer, Type, find_field, join};

/// A value from a file, a flag or an editor. Numbers keep their digits, so no float touches them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A number, `true` or `false`, the name of a variant or a row, or plain text.
    Text(String),
    /// An array's elements, or a struct's leading fields in order.
    List(Vec<Value>),
    /// Some of a struct's fields, by name, or some values [for rows](Type::value_for_rows).
    Table(Vec<(String, Value)>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Type {
    /// Writes `value` over `bytes`, which hold a value of this type. Fields that it does not give
    /// stay as they are. Errors name the field, starting from `id`.
    pub fn write(&self, id: &str, value: &Value, bytes: &mut [u8]) -> Result<(), ConfigError> {
        let refuse = |cause: String| Err(ConfigError::new(id, cause));
        match (self, value) {
            (Self::Struct(fields), Value::Table(members)) => {
                members.iter().try_for_each(|(name, value)| {
                    let id = join(id, name);
                    let field = find_field(fields, name)
                        .map_err(|cause| ConfigError::unknown_id(&id, cause))?;
                    field.ty.write(&id, value, &mut bytes[field.offset..])
                })
            }
            (Self::Struct(fields), Value::List(values)) if values.len() <= fields.len() => {
                fields.iter().zip(values).try_for_each(|(field, value)| {
                    field.ty.write(&join(id, &field.name), value, &mut bytes[field.offset..])
                })
            }
            (Self::Array(element, count), Value::List(values)) if values.len() <= *count => {
                values.iter().enumerate().try_for_each(|(index, value)| {
                    let bytes = &mut bytes[index * element.size()..];
                    element.write(&format!("{id}[{index}]"), value, bytes)
                })
            }
            (Self::Array(element, count), Value::Text(text)) if element.is_byte() => {
                if text.len() > *count {
                    return refuse(format!("the text has {} bytes; {count} fit", text.len()));
                }
                bytes[..*count].fill(0);
                bytes[..text.len()].copy_from_slice(text.as_bytes());
                Ok(())
            }
            (Self::Array(element, count), Value::Table(members)) => {
                let Some(field) = self.value_for_rows() else {
                    return refuse(format!("expected `{self}`"));
                };
                members.iter().try_for_each(|(name, value)| {
                    let (id, key) = (join(id, name), Key::of(name).0.to_le_bytes());
                    let starts = || (0..*count).map(|index| index * element.size());
                    let find = |key: [u8; 8]| starts().find(|&at| bytes[at..].starts_with(&key));
                    let full = || ConfigError::new(&id, format!("at most {count} can be given"));
                    let at = find(key).or_else(|| find([0; 8])).ok_or_else(full)?;
                    bytes[at..at + key.len()].copy_from_slice(&key);
                    field.ty.write(&id, value, &mut bytes[at + field.offset..])
                })
            }
            (Self::Array(_, count), Value::List(_)) => {
                refuse(format!("at most {count} can be given"))
            }
            (Self::Struct(_) | Self::Array(..), _) => refuse(format!("expected `{self}`")),
            (scalar, Value::Text(text)) => {
                let number =
                    scalar.parse_scalar(text).map_err(|cause| ConfigError::new(id, cause))?;
                bytes[..scalar.size()].copy_from_slice(&number.to_le_bytes()[..scalar.size()]);
                Ok(())
            }
            (scalar, _) => refuse(format!("expected one `{scalar}`, not a list or a table")),
        }
    }

    /// The second field, if this is an array of pairs whose first refers to a row. Such an array
    /// can be written as a table from rows' names to values: `{ ground = 1, swamp = 0.5 }`.
    pub fn value_for_rows(&self) -> Option<&Field> {
        let Self::Array(element, _) = self else { return None };
        let Self::Struct(fields) = &**element else { return None };
        match &fields[..] {
            [Field { ty: Self::Content(_), .. }, value] => Some(value),
            _ => None,
        }
    }

    fn is_byte(&self) -> bool {
        *self == Self::Integer(Integer { bytes: 1, signed: false })
    }

    /// The scalar that `text` spells, as the number that its bytes hold.
    pub(crate) fn parse_scalar(&self, text: &str) -> Result<i128, String> {
        let text = text.trim_ascii();
        match self {
            // `fixed` also takes `@` for the exponent, which nothing else does.
            Self::Integer(_) | Self::Fixed if text.contains('@') => Err(not_a_number(text)),
            Self::Integer(integer) => parse_integer(text, *integer),
            Self::Fixed => parse_fixed(text),
            Self::Bool => match text {
                "true" => Ok(1),
                "false" => Ok(0),
                _ => Err(format!("expected true or false, not {text:?}")),
            },
            Self::Content(_) if text.is_empty() => Ok(0),
            Self::Content(_) => Ok(Key::of(text).0.into()),
            Self::Enum(_, variants) => match variants.iter().find(|(name, _)| name == text) {
                Some((_, value)) => Ok((*value).into()),
                None => {
                    let names: Vec<_> = variants.iter().map(|(name, _)| name.as_str()).collect();
                    let hint = suggestion(text, names.iter().copied());
                    Err(format!("{text:?} is not one of {}{hint}", names.join(", ")))
                }
            },
            _ => parse_handle(text),
        }
    }

    /// The number that a scalar's bytes hold.
    pub(crate) fn read_scalar(&self, bytes: &[u8]) -> i128 {
        match self {
            Self::Integer(integer) | Self::Enum(integer, _) => integer.read(bytes),
            Self::Bool => bytes[0].into(),
            _ => Integer { bytes: 8, signed: *self == Self::Fixed }.read(bytes),
        }
    }

    pub(crate) fn format_scalar(&self, number: i128) -> String {
        match self {
            Self::Fixed => exact_decimal(number as i64),
            Self::Bool if number <= 1 => (number == 1).to_string(),
            Self::Handle if number == 0 => "null".to_owned(),
            Self::Handle => format!("{}v{}", number as u32, number >> 32),
            Self::Content(_) if number == 0 => String::new(),
            Self::Content(_) => format!("#{number:016x}"),
            Self::Enum(_, variants) => variants
                .iter()
                .find(|(_, value)| i128::from(*value) == number)
                .map_or_else(|| number.to_string(), |(name, _)| name.clone()),
            _ => number.to_string(),
        }
    }

    /// `bytes` as exact text. `row_name` turns a table's ID and a row's key into the row's name.
    pub fn format(&self, bytes: &[u8], row_name: &dyn Fn(&str, Key) -> Option<String>) -> String {
        match self {
            Self::Struct(fields) => {
                let members = fields.iter().map(|field| {
                    format!("{}: {}", field.name, field.ty.format(&bytes[field.offset..], row_name))
                });
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            Self::Array(element, count) => {
                let elements = (0..*count)
                    .map(|index| element.format(&bytes[index * element.size()..], row_name));
                format!("[{}]", elements.collect::<Vec<_>>().join(", "))
            }
            Self::Content(table) => {
                let key = self.read_scalar(bytes);
                row_name(table, Key(key as u64)).unwrap_or_else(|| self.format_scalar(key))
            }
            scalar => scalar.format_scalar(scalar.read_scalar(bytes)),
        }
    }
}

/// The shortest decimal that reads back as this raw 32.32 number.
pub fn exact_decimal(raw: i64) -> String {
    let text = I32F32::from_bits(raw).to_string();
    if text.parse() == Ok(I32F32::from_bits(raw)) {
        return text;
    }
    // `fixed` prints both neighbours of a tenth as that tenth. Ten digits tell any two apart.
    let (sign, size) = (if raw < 0 { "-" } else { "" }, raw.unsigned_abs());
    let digits = (u128::from(size as u32) * 10_u128.pow(10) + (1 << 31)) >> 32;
    format!("{sign}{}.{digits:010}", size >> 32)
}

fn not_a_number(text: &str) -> String {
    let hint = if text.contains(',') { "; write the decimal mark as a point" } else { "" };
    format!("{text:?} is not a number{hint}")
}

/// `4`, `4.0` and `4e0` are one value.
fn parse_integer(text: &str, integer: Integer) -> Result<i128, String> {
    let (number, overflowed) =
        I72F56::overflowing_from_str(text).map_err(|_| not_a_number(text))?;
    let range = integer.range();
    if overflowed || !range.contains(&number.to_num::<i128>()) {
        return Err(format!("{text} is out of range: {} to {}", range.start(), range.end()));
    }
    if number.frac() != 0 {
        return Err(format!("{text} is not a whole number"));
    }
    Ok(number.to_num())
}

fn parse_fixed(text: &str) -> Result<i128, String> {
    match I32F32::overflowing_from_str(text) {
        Ok((number, false)) => Ok(number.to_bits().into()),
        Ok(_) => Err(format!("{text} is out of range: {} to {}", I32F32::MIN, I32F32::MAX)),
        Err(_) => Err(not_a_number(text)),
    }
}

fn parse_handle(text: &str) -> Result<i128, String> {
    let halves = || {
        let (index, generation) = text.split_once('v')?;
        Some(
            i128::from(index.parse::<u32>().ok()?)
                | i128::from(generation.parse::<u32>().ok()?) << 32,
        )
    };
    match text {
        "null" => Ok(0),
        _ => {
            halves().ok_or_else(|| format!("expected a handle such as 12v1 or null, not {text:?}"))
        }
    }
}

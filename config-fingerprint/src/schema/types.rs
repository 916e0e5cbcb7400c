//! Field lists: the one description behind hashing, files, diffs and the fingerprint.

use std::ops::{Range, RangeInclusive};

use crate::error::ConfigError;
use crate::id::{is_name, suggestion};

const MAX_TYPE_BYTES: usize = 1 << 16;
pub(crate) const MAX_TYPE_DEPTH: usize = 16;

/// An integer's size and sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// 1, 2, 4 or 8.
    pub bytes: u8,
    /// Whether it is two's complement.
    pub signed: bool,
}

impl Integer {
    pub(crate) fn range(self) -> RangeInclusive<i128> {
        let values = 1_i128 << (8 * self.bytes);
        if self.signed { -values / 2..=values / 2 - 1 } else { 0..=values - 1 }
    }

    pub(crate) fn read(self, bytes: &[u8]) -> i128 {
        let size = usize::from(self.bytes);
        let negative = self.signed && bytes[size - 1] >= 0x80;
        let mut wide = [if negative { 0xff } else { 0 }; 16];
        wide[..size].copy_from_slice(&bytes[..size]);
        i128::from_le_bytes(wide)
    }
}

/// A named member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in files and reports.
    pub name: String,
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// What it holds.
    pub ty: Type,
}

/// What a field holds. Every scalar is little-endian and aligned to its size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A whole number.
    Integer(Integer),
    /// One byte: 0 or 1.
    Bool,
    /// A 32.32 number in eight bytes.
    Fixed,
    /// A 32-bit index, then a 32-bit generation.
    Handle,
    /// The [`Key`](crate::Key) of a row's name in the content table with this ID, or zero for none.
    Content(String),
    /// An integer that takes one of these named values.
    Enum(Integer, Vec<(String, i64)>),
    /// A fixed number of elements of one type.
    Array(Box<Type>, usize),
    /// Fields in ascending offset; none for a tag.
    Struct(Vec<Field>),
}

/// One scalar inside a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf<'a> {
    /// Its path: `weapon.range`, `slots[2]`.
    pub path: String,
    /// Bytes from the start of the outermost type.
    pub offset: usize,
    /// Never an array or a struct.
    pub ty: &'a Type,
}

impl Leaf<'_> {
    /// Where it lies in a value of the outermost type.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.ty.size()
    }
}

impl Type {
    /// A struct with these fields, laid out as C lays them out.
    pub fn structure<N: Into<String>>(members: impl IntoIterator<Item = (N, Type)>) -> Self {
        let mut end = 0_usize;
        let place = |(name, ty): (N, Type)| {
            let offset = end.checked_next_multiple_of(ty.align()).unwrap_or(end);
            end = offset.saturating_add(ty.size());
            Field { name: name.into(), offset, ty }
        };
        Self::Struct(members.into_iter().map(place).collect())
    }

    /// Its size in bytes, padding included.
    pub fn size(&self) -> usize {
        match self {
            Self::Integer(integer) | Self::Enum(integer, _) => integer.bytes.into(),
            Self::Bool => 1,
            Self::Fixed | Self::Handle | Self::Content(_) => 8,
            Self::Array(element, count) => element.size().saturating_mul(*count),
            Self::Struct(fields) => {
                let end =
                    fields.last().map_or(0, |last| last.offset.saturating_add(last.ty.size()));
                end.checked_next_multiple_of(self.align()).unwrap_or(end)
            }
        }
    }

    /// Its alignment in bytes, at most 8.
    pub fn align(&self) -> usize {
        match self {
            Self::Handle => 4,
            Self::Array(element, _) => element.align(),
            Self::Struct(fields) => fields.iter().map(|field| field.ty.align()).max().unwrap_or(1),
            scalar => scalar.size().max(1),
        }
    }

    /// Every scalar inside it, in ascending offset.
    pub fn leaves(&self) -> Vec<Leaf<'_>> {
        let mut leaves = Vec::new();
        self.collect_leaves(String::new(), 0, &mut leaves);
        leaves
    }

    fn collect_leaves<'a>(&'a self, path: String, offset: usize, leaves: &mut Vec<Leaf<'a>>) {
        match self {
            Self::Array(element, count) => {
                let stride = element.size();
                for index in 0..*count {
                    let path = format!("{path}[{index}]");
                    element.collect_leaves(path, offset + index * stride, leaves);
                }
            }
            Self::Struct(fields) => {
                for field in fields {
                    field.ty.collect_leaves(
                        join(&path, &field.name),
                        offset + field.offset,
                        leaves,
                    );
                }
            }
            ty => leaves.push(Leaf { path, offset, ty }),
        }
    }

    /// The offset and type at a path such as `weapon.range` or `slots[2]`.
    pub fn locate(&self, path: &str) -> Result<(usize, &Type), String> {
        let (mut offset, mut ty) = (0, self);
        for step in path.split(['.', '[']).filter(|step| !step.is_empty()) {
            let index = step.strip_suffix(']').and_then(|digits| digits.parse::<usize>().ok());
            (offset, ty) = match (ty, index) {
                (Self::Struct(fields), None) => {
                    let field = find_field(fields, step)?;
                    (offset + field.offset, &field.ty)
                }
                (Self::Array(element, count), Some(index)) if index < *count => {
                    (offset + index * element.size(), &**element)
                }
                _ => return Err(format!("`{ty}` has no member `{}`", step.trim_end_matches(']'))),
            };
        }
        Ok((offset, ty))
    }

    pub(crate) fn validate(&self, path: &str, depth: usize) -> Result<(), ConfigError> {
        let refuse = |cause: String| Err(ConfigError::new(path, cause));
        if depth > MAX_TYPE_DEPTH {
            return refuse(format!("types nest at most {MAX_TYPE_DEPTH} deep"));
        }
        match self {
            Self::Integer(integer) | Self::Enum(integer, _)
                if !matches!(integer.bytes, 1 | 2 | 4 | 8) =>
            {
                return refuse(format!("an integer has 1, 2, 4 or 8 bytes, not {}", integer.bytes));
            }
            Self::Enum(integer, variants) => {
                validate_names(path, variants.iter().map(|(name, _)| name.as_str()))?;
                let fits = |value: i64| integer.range().contains(&i128::from(value));
                if let Some((name, value)) = variants.iter().find(|(_, value)| !fits(*value)) {
                    return refuse(format!("`{name}` is {value}, which does not fit `{integer}`"));
                }
            }
            Self::Content(table) if !table.split('.').all(is_name) => {
                return refuse(format!("{table:?} is not the ID of a content table"));
            }
            Self::Array(element, _) => element.validate(path, depth + 1)?,
            Self::Struct(fields) => validate_fields(fields, path, depth)?,
            _ => {}
        }
        match self.size() {
            0 if depth > 0 => refuse("a field cannot be empty".into()),
            size if size > MAX_TYPE_BYTES => {
                refuse(format!("{size} bytes is over the limit of {MAX_TYPE_BYTES}; use a list"))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

pub(crate) fn find_field<'a>(fields: &'a [Field], name: &str) -> Result<&'a Field, String> {
    fields.iter().find(|field| field.name == name).ok_or_else(|| {
        let known = fields.iter().map(|field| field.name.as_str());
        format!("unknown field{}", suggestion(name, known))
    })
}

fn validate_names<'a>(path: &str, names: impl Iterator<Item = &'a str>) -> Result<(), ConfigError> {
    let mut seen = std::collections::BTreeSet::new();
    for name in names {
        if !is_name(name) {
            let cause = format!("{name:?} is not a name of ASCII letters, digits, `_` and `-`");
            return Err(ConfigError::new(path, cause));
        }
        if !seen.insert(name.to_ascii_lowercase()) {
            return Err(ConfigError::new(join(path, name), "listed twice (case does not count)"));
        }
    }
    Ok(())
}

/// Offsets must follow from the list alone, so a forgotten field cannot pass for padding and every
/// compiler lays the struct out alike.
fn validate_fields(fields: &[Field], path: &str, depth: usize) -> Result<(), ConfigError> {
    validate_names(path, fields.iter().map(|field| field.name.as_str()))?;
    let mut end = 0_usize;
    for field in fields {
        let path = join(path, &field.name);
        field.ty.validate(&path, depth + 1)?;
        let expected = end.next_multiple_of(field.ty.align());
        if field.offset != expected {
            let cause = format!(
                "lies at byte {}, but the fields listed before it put it at {expected}; \
                 list every field, and do not pack or over-align the struct",
                field.offset
            );
            return Err(ConfigError::new(path, cause));
        }
        end = expected + field.ty.size();
    }
    Ok(())
}

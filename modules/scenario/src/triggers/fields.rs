//! Fields of a game's own types, as values of the language.

use samestep_core::config::{self, Integer, Key, suggestion};
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Definition, Entity};

use super::value::{Text, Type, Typed, Value};
use crate::units::{self, UnitTypeKey};

pub(super) struct Field {
    offset: usize,
    size: usize,
    shape: Shape,
}

enum Shape {
    Integer(Integer),
    Fixed,
    Truth,
    Unit,
    UnitType,
    /// The `x` and `y` of a vector.
    Point,
    /// An enum's variants or a table's rows, which read as text.
    Named(Integer, Vec<(String, i64)>),
    /// An array of bytes, which ends at its first zero.
    Text,
}

impl Field {
    pub(super) fn new(offset: usize, ty: &config::Type, game: &Definition) -> Result<Self, String> {
        use config::Type::{Array, Bool, Content, Enum, Handle, Struct};
        let shape = match ty {
            config::Type::Integer(integer) => Shape::Integer(*integer),
            config::Type::Fixed => Shape::Fixed,
            Bool => Shape::Truth,
            Handle => Shape::Unit,
            Content(table) if units::units_of(game).is_some_and(|it| it.type_table() == table) => {
                Shape::UnitType
            }
            Content(table) => {
                let names =
                    game.config().table(Key::of(table)).map_or(&[][..], config::Table::names);
                let rows = names.iter().map(|name| (name.clone(), Key::of(name).0 as i64));
                Shape::Named(Integer { bytes: 8, signed: true }, rows.collect())
            }
            Enum(integer, variants) => Shape::Named(*integer, variants.clone()),
            Array(element, _) if element.size() == 1 && **element != Bool => Shape::Text,
            Struct(fields) if is_vector(fields) => Shape::Point,
            _ => return Err(format!("name one value inside `{ty}`")),
        };
        Ok(Self { offset, size: ty.size(), shape })
    }

    pub(super) fn ty(&self) -> Type {
        match self.shape {
            Shape::Integer(_) | Shape::Fixed => Type::NUMBER,
            Shape::Truth => Type::TRUTH,
            Shape::Unit => Type::UNIT,
            Shape::UnitType => Type::UNIT_TYPE,
            Shape::Point => Type::POINT,
            Shape::Named(..) | Shape::Text => Type::TEXT,
        }
    }

    /// Refuses text that this field can never hold.
    pub(super) fn admit(&self, text: &str) -> Result<(), String> {
        let Shape::Named(_, names) = &self.shape else { return Ok(()) };
        let names = || names.iter().map(|(name, _)| name.as_str());
        if text.is_empty() || names().any(|name| name == text) {
            return Ok(());
        }
        Err(format!("this field is never `{text}`{}", suggestion(text, names())))
    }

    /// Its value in `whole`; the zero value if that is absent.
    pub(super) fn read(&self, whole: &[u8]) -> Value {
        let Some(bytes) = whole.get(self.offset..self.offset + self.size) else {
            return Value::from_words(self.ty(), std::iter::empty(), |_| false);
        };
        match &self.shape {
            Shape::Integer(integer) => saturated(read_integer(*integer, bytes)).into(),
            Shape::Fixed => Value::Number(bytemuck::pod_read_unaligned(bytes)),
            Shape::Truth => Value::Truth(bytes[0] != 0),
            Shape::Unit => Value::Unit(bytemuck::pod_read_unaligned(bytes)),
            Shape::UnitType => UnitTypeKey(bytemuck::pod_read_unaligned(bytes)).into(),
            Shape::Point => Value::Point(bytemuck::pod_read_unaligned(&bytes[..16])),
            Shape::Named(integer, names) => {
                let number = read_integer(*integer, bytes);
                let name = names.iter().find(|(_, value)| i128::from(*value) == number);
                name.map_or_else(Text::default, |(name, _)| Text::new(name)).into()
            }
            Shape::Text => Text::new(bytes.split(|&byte| byte == 0).next().unwrap_or(&[])).into(),
        }
    }

    /// A number is truncated towards zero and saturates. An unknown name leaves the field as it
    /// was.
    pub(super) fn write(&self, value: &Value, whole: &mut [u8]) {
        let Some(place) = whole.get_mut(self.offset..self.offset + self.size) else { return };
        let mut put = |bytes: &[u8]| place.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        match &self.shape {
            Shape::Integer(Integer { bytes, signed }) => {
                let bits = u32::from(*bytes) * 8 - u32::from(*signed);
                let (low, high) = (if *signed { -1_i128 << bits } else { 0 }, (1 << bits) - 1);
                put(&i128::from(Fixed::of(value).trunc_to_int()).clamp(low, high).to_le_bytes());
            }
            Shape::Fixed => put(bytemuck::bytes_of(&Fixed::of(value))),
            Shape::Truth => put(&[bool::of(value).into()]),
            Shape::Unit => put(bytemuck::bytes_of(&Entity::of(value))),
            Shape::UnitType => put(bytemuck::bytes_of(&UnitTypeKey::of(value).0)),
            Shape::Point => put(bytemuck::bytes_of(&Vector2::of(value))),
            Shape::Named(_, names) => {
                let text = Text::of(value);
                let named = names.iter().find(|(name, _)| name.as_bytes() == &*text);
                named.inspect(|(_, number)| put(&number.to_le_bytes()));
            }
            Shape::Text => {
                let mut text = Text::within(&Text::of(value), self.size).to_vec();
                text.resize(self.size, 0);
                put(&text);
            }
        }
    }
}

fn is_vector(fields: &[config::Field]) -> bool {
    let is_axis = |(field, axis): (&config::Field, &str)| {
        field.name == axis && field.ty == config::Type::Fixed
    };
    (2..=3).contains(&fields.len()) && fields.iter().zip(["x", "y", "z"]).all(is_axis)
}

fn read_integer(integer: Integer, bytes: &[u8]) -> i128 {
    let is_negative = integer.signed && bytes.last().is_some_and(|&top| top >= 0x80);
    let mut wide = [if is_negative { 0xff } else { 0 }; 16];
    wide[..bytes.len()].copy_from_slice(bytes);
    i128::from_le_bytes(wide)
}

pub(super) fn saturated(whole: i128) -> Fixed {
    Fixed::from_int(whole.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

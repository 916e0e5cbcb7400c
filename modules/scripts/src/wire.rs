//! The values that pass between a script and its host. `docs/script-interface.md` gives their bytes.

use std::borrow::Cow;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Player};

use crate::limits::MAX_VALUE_DEPTH;

/// An entity's number is its index times this, plus its generation. So numbers sort as entities
/// do, are exact as doubles, and can be read: 12v1 is 12000000001.
const GENERATIONS: i64 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value<'a> {
    Null,
    Truth(bool),
    Whole(i64),
    Number(Fixed),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Record(Vec<(&'a str, Value<'a>)>),
}

/// Bytes that are yet to be read.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn count(&mut self) -> Option<usize> {
        self.array().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// What [`put_bytes`] wrote.
    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length)
    }

    pub(crate) fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        let inner = depth.checked_sub(1)?;
        Some(match self.array()? {
            [0] => Value::Null,
            [tag @ (1 | 2)] => Value::Truth(tag == 2),
            [3] => Value::Whole(i64::from_le_bytes(self.array()?)),
            [4] => Value::Number(Fixed::from_raw(i64::from_le_bytes(self.array()?))),
            [5] => Value::Text(String::from_utf8_lossy(self.bytes()?)),
            [6] => {
                Value::List((0..self.count()?).map(|_| self.value(inner)).collect::<Option<_>>()?)
            }
            [7] => {
                let members = (0..self.count()?).map(|_| Some((self.text()?, self.value(inner)?)));
                Value::Record(members.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

pub(crate) fn put_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend(bytes);
}

/// The values that lie one after another in `bytes`; `None` if they are malformed.
pub(crate) fn decode(bytes: &[u8]) -> Option<Vec<Value<'_>>> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(|| (!reader.0.is_empty()).then(|| reader.value(MAX_VALUE_DEPTH))).collect()
}

impl<'a> Value<'a> {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        bytes
    }

    fn put(&self, out: &mut Vec<u8>) {
        let mut head = |tag: u8, bytes: &[u8]| {
            out.push(tag);
            out.extend(bytes);
        };
        match self {
            Self::Null => head(0, &[]),
            Self::Truth(truth) => head(1 + u8::from(*truth), &[]),
            Self::Whole(whole) => head(3, &whole.to_le_bytes()),
            Self::Number(number) => head(4, &number.raw().to_le_bytes()),
            Self::Text(text) => {
                head(5, &[]);
                put_bytes(text.as_bytes(), out);
            }
            Self::List(elements) => {
                head(6, &(elements.len() as u32).to_le_bytes());
                elements.iter().for_each(|element| element.put(out));
            }
            Self::Record(members) => {
                head(7, &(members.len() as u32).to_le_bytes());
                for (key, value) in members {
                    put_bytes(key.as_bytes(), out);
                    value.put(out);
                }
            }
        }
    }

    pub(crate) fn expected<T>(&self, wanted: &str) -> Result<T, String> {
        let given = match self {
            Self::Null => "nothing".to_owned(),
            Self::Truth(truth) => truth.to_string(),
            Self::Whole(whole) => whole.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => format!("\"{}\"", &text[..text.floor_char_boundary(40)]),
            Self::List(elements) => format!("a list of {}", elements.len()),
            Self::Record(_) => "an object".to_owned(),
        };
        Err(format!("expected {wanted}, not {given}"))
    }

    /// `None` for null, which stands for whatever was left out.
    pub(crate) fn given(&self) -> Option<&Self> {
        (*self != Self::Null).then_some(self)
    }

    pub(crate) fn truth(&self) -> Result<bool, String> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { self.expected("true or false") }
    }

    /// A whole number that is too large saturates.
    pub(crate) fn number(&self) -> Result<Fixed, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Whole(whole) => Ok(Fixed::from_raw(whole.saturating_mul(1 << 32))),
            _ => self.expected("a number"),
        }
    }

    /// A fraction is cut towards zero.
    pub(crate) fn whole(&self) -> Result<i64, String> {
        if let Self::Whole(whole) = self {
            Ok(*whole)
        } else {
            Ok(self.number()?.trunc_to_int().into())
        }
    }

    pub(crate) fn count(&self) -> Result<u32, String> {
        self.whole()?.try_into().or_else(|_| self.expected("a count from 0"))
    }

    pub(crate) fn text(&self) -> Result<&str, String> {
        if let Self::Text(text) = self { Ok(text) } else { self.expected("text") }
    }

    pub(crate) fn entity(&self) -> Result<Entity, String> {
        match *self {
            Self::Null => Ok(Entity::NULL),
            Self::Whole(whole @ 0..) if whole / GENERATIONS <= i64::from(u32::MAX) => {
                Ok(Entity::new((whole / GENERATIONS) as u32, (whole % GENERATIONS) as u32))
            }
            _ => self.expected("an entity"),
        }
    }

    /// A list's elements, or any other value alone.
    pub(crate) fn each(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    pub(crate) fn entities(&self) -> Result<Vec<Entity>, String> {
        self.each().iter().map(Self::entity).collect()
    }

    /// Null has none.
    pub(crate) fn members(&self) -> Result<&[(&'a str, Self)], String> {
        match self {
            Self::Null => Ok(&[]),
            Self::Record(members) => Ok(members),
            _ => self.expected("an object"),
        }
    }

    /// The members with these keys, which must be all that it has.
    pub(crate) fn options<const N: usize>(&self, keys: [&str; N]) -> Result<[&Self; N], String> {
        let mut found = [const { &Value::Null }; N];
        for (key, value) in self.members()? {
            let place = keys.iter().position(|known| known == key);
            let unknown = || format!("unknown key `{key}`; there are {}", keys.join(", "));
            found[place.ok_or_else(unknown)?] = value;
        }
        Ok(found)
    }
}

macro_rules! conversions {
    ($($given:ident: $ty:ty => $value:expr,)+) => {
        $(impl<'a> From<$ty> for Value<'a> {
            fn from($given: $ty) -> Self {
                $value
            }
        })+
    };
}
conversions! {
    _nothing: () => Self::Null,
    truth: bool => Self::Truth(truth),
    whole: u32 => Self::Whole(whole.into()),
    number: Fixed => Self::Number(number),
    text: &'a str => Self::Text(text.into()),
    text: String => Self::Text(text.into()),
    player: Player => Self::Whole(player.0.into()),
    point: Vector2 => Self::Record(vec![("x", point.x.into()), ("y", point.y.into())]),
    entity: Entity => match entity.generation() {
        0 => Self::Null,
        generation => Self::Whole(i64::from(entity.index()) * GENERATIONS + i64::from(generation)),
    },
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

//! The values of expressions, and their types.

use std::fmt;
use std::sync::Arc;

use samestep_core::config::Key;
use samestep_core::math::{Box2, Circle, Fixed, Segment, Vector2};
use samestep_core::{Area, Entity, Player, enumeration};

use super::limits::MAX_TEXT_BYTES;
use crate::units::UnitTypeKey;

enumeration! {
    pub(super) struct Type: u32 {
        NUMBER = 0, TRUTH = 1, TEXT = 2, POINT = 3, UNIT = 4, GROUP = 5, PLAYER = 6, REGION = 7,
        UNIT_TYPE = 8,
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match *self {
            Self::NUMBER => "a number",
            Self::TRUTH => "true or false",
            Self::TEXT => "text",
            Self::POINT => "a point",
            Self::UNIT => "a unit",
            Self::GROUP => "a group",
            Self::PLAYER => "a player",
            Self::REGION => "a region",
            _ => "a unit type",
        })
    }
}

/// UTF-8, cut off between two characters at the limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Text(Arc<[u8]>);

impl Text {
    pub(super) fn new(bytes: impl AsRef<[u8]>) -> Self {
        Self::within(bytes.as_ref(), MAX_TEXT_BYTES)
    }

    /// The whole characters that fit in `limit` bytes.
    pub(super) fn within(bytes: &[u8], limit: usize) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self(text.as_bytes()[..text.floor_char_boundary(limit)].into())
    }

    /// The characters that begin in so many bytes from `start`.
    pub(super) fn slice(&self, start: usize, length: usize) -> Self {
        let text = String::from_utf8_lossy(self);
        let [start, end] = [start, start + length].map(|at| text.ceil_char_boundary(at));
        Self::new(&text[start..end])
    }
}

impl std::ops::Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Distinct units: in entity order, unless they have been sorted or picked.
pub(super) type Group = Arc<[Entity]>;

pub(super) fn in_entity_order(units: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut units: Vec<_> = units.into_iter().collect();
    units.sort_unstable();
    units.dedup();
    units
}

/// Its edge is part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Region {
    Circle(Circle),
    Box(Box2),
}

impl Default for Region {
    fn default() -> Self {
        Self::Circle(Circle::new(Vector2::ZERO, -Fixed::ONE))
    }
}

impl Region {
    pub(super) fn contains(self, point: Vector2) -> bool {
        match self {
            Self::Circle(circle) => circle.contains(point),
            Self::Box(area) => area.contains(point),
        }
    }

    pub(super) fn overlaps(self, path: Segment) -> bool {
        match self {
            Self::Circle(circle) => {
                // Testing the bounding box first rejects most misses quickly.
                let bounds =
                    Box2::around(circle.center, Vector2::new(circle.radius, circle.radius));
                bounds.overlaps(Box2::from_corners(path.start, path.end))
                    && circle.overlaps_segment(path)
            }
            Self::Box(area) => path.overlaps_box(area),
        }
    }

    pub(super) fn area(self) -> Area {
        match self {
            Self::Circle(circle) => Area::Circle(circle.center, circle.radius),
            Self::Box(area) => Area::Box(area.low, area.high),
        }
    }

    pub(super) fn center(self) -> Vector2 {
        match self {
            Self::Circle(circle) => circle.center,
            Self::Box(area) => area.center(),
        }
    }
}

/// A Rust type that stands for a type of the language.
pub(super) trait Typed: Into<Value> {
    const TYPE: Type;

    /// What `value` holds, or the zero value if it is of another type.
    fn of(value: &Value) -> Self;
}

macro_rules! values {
    ($($variant:ident($rust:ty) = $ty:ident,)+) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(super) enum Value {
            $($variant($rust),)+
        }

        impl Value {
            pub(super) fn ty(&self) -> Type {
                match self {
                    $(Self::$variant(_) => Type::$ty,)+
                }
            }
        }

        $(impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value)
            }
        }

        impl Typed for $rust {
            const TYPE: Type = Type::$ty;

            fn of(value: &Value) -> Self {
                if let Value::$variant(held) = value { Clone::clone(held) } else { Self::default() }
            }
        })+
    };
}
values! {
    Number(Fixed) = NUMBER,
    Truth(bool) = TRUTH,
    Text(Text) = TEXT,
    Point(Vector2) = POINT,
    Unit(Entity) = UNIT,
    Group(Group) = GROUP,
    Player(Player) = PLAYER,
    Region(Region) = REGION,
    UnitType(UnitTypeKey) = UNIT_TYPE,
}

impl Default for Value {
    fn default() -> Self {
        Self::Truth(false)
    }
}

/// A count as a number, which saturates.
pub(super) fn number(whole: impl TryInto<i32>) -> Fixed {
    whole.try_into().map_or(Fixed::MAX, Fixed::from_int)
}

/// A number as a count: cut towards zero, and never negative.
pub(super) fn count(number: Fixed) -> usize {
    number.trunc_to_int().max(0) as usize
}

impl Value {
    /// The steps that it costs to go through it.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Group(units) => units.len(),
            Self::Text(text) => text.len() / 4,
            _ => 0,
        }
    }

    /// How a variable holds it: in at least one word, and a group in entity order.
    pub(super) fn to_words(&self) -> Vec<u64> {
        let raw = |numbers: &[Fixed]| numbers.iter().map(|number| number.raw() as u64).collect();
        match self {
            Self::Number(number) => raw(&[*number]),
            Self::Truth(truth) => vec![u64::from(*truth)],
            Self::Text(text) => {
                let mut words = vec![0; text.len() / 8 + 1];
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
                bytes[0] = text.len() as u8;
                bytes[1..=text.len()].copy_from_slice(text);
                words
            }
            Self::Point(point) => raw(&[point.x, point.y]),
            Self::Unit(unit) => vec![bytemuck::cast(*unit)],
            Self::Group(units) if units.is_empty() => vec![0],
            Self::Group(units) => {
                in_entity_order(units.iter().copied()).into_iter().map(bytemuck::cast).collect()
            }
            Self::Player(player) => vec![player.0.into()],
            Self::Region(Region::Circle(Circle { center, radius })) => {
                raw(&[center.x, center.y, *radius])
            }
            Self::Region(Region::Box(Box2 { low, high })) => raw(&[low.x, low.y, high.x, high.y]),
            Self::UnitType(unit_type) => vec![unit_type.0.0],
        }
    }

    /// Any words give some value of `ty`. A group keeps only the units that are alive.
    pub(super) fn from_words(
        ty: Type,
        words: impl Iterator<Item = u64>,
        is_alive: impl Fn(Entity) -> bool,
    ) -> Self {
        if ty == Type::GROUP {
            return Self::Group(words.map(bytemuck::cast).filter(|&unit| is_alive(unit)).collect());
        }
        let (mut held, mut length) = ([0; MAX_TEXT_BYTES / 8 + 1], 0);
        for (place, word) in held.iter_mut().zip(words) {
            (*place, length) = (word, length + 1);
        }
        let number = |index: usize| Fixed::from_raw(held[index] as i64);
        let point = |index: usize| Vector2::new(number(index), number(index + 1));
        match ty {
            Type::TRUTH => Self::Truth(held[0] != 0),
            Type::TEXT => {
                let bytes: &[u8] = bytemuck::cast_slice(&held);
                Self::Text(Text::new(bytes.get(1..=usize::from(bytes[0])).unwrap_or_default()))
            }
            Type::POINT => Self::Point(point(0)),
            Type::UNIT => Self::Unit(bytemuck::cast(held[0])),
            Type::PLAYER => Self::Player(Player(held[0] as u8)),
            Type::REGION => Self::Region(match length {
                3 => Region::Circle(Circle::new(point(0), number(2))),
                4 => Region::Box(Box2::new(point(0), point(2))),
                _ => Region::default(),
            }),
            Type::UNIT_TYPE => Self::UnitType(UnitTypeKey(Key(held[0]))),
            _ => Self::Number(number(0)),
        }
    }
}

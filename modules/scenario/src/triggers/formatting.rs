//! Values as text.

use samestep_core::Player;
use samestep_core::config::Key;
use samestep_core::math::{Box2, Circle, Fixed, Vector2};

use super::value::{Region, Value};

/// A number within one step of a tenth is printed as that tenth, so that `0.1 * 2` reads 0.2.
fn snapped_to_tenth(number: Fixed) -> Fixed {
    let tenfold = i128::from(number.raw()) * 10;
    let tenths = (tenfold + (1 << 31)) >> 32;
    let is_near = (tenfold - (tenths << 32)).abs() < 10;
    if is_near { Fixed::from_ratio(tenths as i64, 10) } else { number }
}

impl Value {
    /// What a player is shown of it: numbers have at most three decimals.
    pub(super) fn rounded(self) -> Self {
        let round = |number: Fixed| {
            let thousandths = (i128::from(number.raw()).abs() * 1000 + (1 << 31)) >> 32;
            let text = format!("{}.{:03}", thousandths / 1000, thousandths % 1000);
            // Parse the rounded digits, so that the result prints as exactly those digits.
            text.parse().map_or(number, |size: Fixed| size * number.sign())
        };
        let point = |point: Vector2| Vector2::new(round(point.x), round(point.y));
        match self {
            Self::Number(number) => round(number).into(),
            Self::Point(at) => point(at).into(),
            Self::Region(Region::Circle(Circle { center, radius })) => {
                Region::Circle(Circle::new(point(center), round(radius))).into()
            }
            Self::Region(Region::Box(Box2 { low, high })) => {
                Region::Box(Box2::new(point(low), point(high))).into()
            }
            other => other,
        }
    }

    /// Its text in messages and reports.
    pub(super) fn spelt(&self, type_name: impl Fn(Key) -> Option<String>) -> Vec<u8> {
        let point = |point: &Vector2| {
            format!("({}, {})", snapped_to_tenth(point.x), snapped_to_tenth(point.y))
        };
        let text = match self {
            Self::Text(text) => return text.to_vec(),
            Self::Number(number) => snapped_to_tenth(*number).to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Point(at) => point(at),
            Self::Unit(unit) if unit.is_null() => "no unit".to_owned(),
            Self::Unit(unit) => format!("unit {unit}"),
            Self::Group(units) if units.len() == 1 => "1 unit".to_owned(),
            Self::Group(units) => format!("{} units", units.len()),
            Self::Player(Player::NOBODY) => "Nobody".to_owned(),
            Self::Player(player) => format!("Player {}", player.0),
            Self::Region(Region::Circle(Circle { center, radius })) => {
                format!("circle({}, {})", point(center), snapped_to_tenth(*radius))
            }
            Self::Region(Region::Box(Box2 { low, high })) => {
                format!("box({}, {})", point(low), point(high))
            }
            Self::UnitType(unit_type) => type_name(unit_type.0).unwrap_or_default(),
        };
        text.into_bytes()
    }
}

//! Arguments that name something in the world.

use samestep_core::config::{Key, Schema, Table};
use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Area, Definition, Entity, Kind, Player, RawType};
use samestep_scenario::{TriggerValue, UnitTypeKey, Units, Vocabulary, units_of};

use super::{Host, unknown};
use crate::limits::MAX_NAME_BYTES;
use crate::regions::position;
use crate::wire::Value;

pub(super) fn raw(schema: &Schema) -> RawType {
    RawType { key: schema.key(), size: schema.size() }
}

/// Text that is short enough to be looked up.
pub(super) fn name<'v>(value: &'v Value<'_>) -> Result<&'v str, String> {
    let text = value.text()?;
    if text.len() > MAX_NAME_BYTES { value.expected("a name") } else { Ok(text) }
}

pub(super) fn table<'a>(game: &'a Definition, id: &str) -> Result<&'a Table, String> {
    let known = game.config().tables().iter().map(|table| table.schema().id());
    game.config().table(Key::of(id)).ok_or_else(|| unknown("table", id, known))
}

/// The key of a row's name; none for null.
pub(super) fn row_key(table: &Table, row: &Value<'_>) -> Result<Key, String> {
    let Some(row) = row.given().map(name).transpose()? else { return Ok(Key::NONE) };
    let known = table.names().iter().map(String::as_str);
    let lacking = || unknown(&format!("row of `{}` called", table.schema().id()), row, known);
    table.position(Key::of(row)).map(|_| Key::of(row)).ok_or_else(lacking)
}

impl<'a> Host<'a, '_> {
    pub(super) fn schema(&self, kind: Kind, id: &Value<'_>) -> Result<&'a Schema, String> {
        let (game, id) = (self.game, name(id)?);
        game.schema(kind, Key::of(id))
            .ok_or_else(|| unknown(kind.name(), id, game.schemas(kind).map(Schema::id)))
    }

    pub(super) fn units(&self) -> Result<&'a dyn Units, String> {
        units_of(self.game).ok_or_else(|| "this game has no units".to_owned())
    }

    pub(super) fn unit_type(&self, row: &Value<'_>) -> Result<UnitTypeKey, String> {
        row_key(table(self.game, self.units()?.type_table())?, row).map(UnitTypeKey)
    }

    /// Zero and null are nobody.
    pub(super) fn player(&self, value: &Value<'_>) -> Result<Player, String> {
        let seats = self.tick.players().len() as i64;
        match value.given().map_or(Ok(0), Value::whole) {
            Ok(number) if (0..=seats).contains(&number) => Ok(Player(number as u8)),
            _ => value.expected(&format!("a player from 1 to {seats}")),
        }
    }

    pub(super) fn seated(&self, value: &Value<'_>) -> Result<Player, String> {
        Some(self.player(value)?)
            .filter(|it| it.0 > 0)
            .map_or_else(|| value.expected("a player"), Ok)
    }

    /// The living ones, each once and in order.
    pub(super) fn living(&self, value: &Value<'_>) -> Result<Vec<Entity>, String> {
        let mut entities = value.entities()?;
        entities.retain(|&entity| self.tick.is_alive(entity));
        entities.sort_unstable();
        entities.dedup();
        Ok(entities)
    }

    /// A unit serves as its position, and a region's name as its centre.
    pub(super) fn point(&self, value: &Value<'_>) -> Result<Vector2, String> {
        let pair = |x: &Value<'_>, y: &Value<'_>| Ok(Vector2::new(x.number()?, y.number()?));
        match value {
            Value::List(axes) if matches!(axes.len(), 2 | 3) => pair(&axes[0], &axes[1]),
            Value::Record(_) => value.options(["x", "y", "z"]).and_then(|[x, y, _]| pair(x, y)),
            Value::Whole(_) => position(self.tick, value.entity()?)
                .ok_or_else(|| "that unit is nowhere".to_owned()),
            Value::Text(_) => Ok(match self.area(value)? {
                Area::Circle(center, _) => center,
                Area::Box(low, high) => Box2::new(low, high).center(),
                _ => Vector2::ZERO,
            }),
            _ => value.expected("a point"),
        }
    }

    pub(super) fn area(&self, value: &Value<'_>) -> Result<Area, String> {
        if let Value::Text(_) = value {
            return Vocabulary::region(self.tick, name(value)?);
        }
        match value.options(["center", "radius", "from", "to"])?.map(Value::given) {
            [Some(center), Some(radius), None, None] if radius.number()? >= Fixed::ZERO => {
                Ok(Area::Circle(self.point(center)?, radius.number()?))
            }
            [None, None, Some(from), Some(to)] => {
                let Box2 { low, high } = Box2::from_corners(self.point(from)?, self.point(to)?);
                Ok(Area::Box(low, high))
            }
            _ => value.expected("a region's name, {center, radius} or {from, to}"),
        }
    }

    pub(super) fn shown(&self, value: TriggerValue) -> Value<'a> {
        match value {
            TriggerValue::Number(number) => number.into(),
            TriggerValue::Truth(truth) => truth.into(),
            TriggerValue::Text(text) => text.into(),
            TriggerValue::Point(point) => point.into(),
            TriggerValue::Unit(unit) => unit.into(),
            TriggerValue::Group(units) => units.into_iter().collect(),
            TriggerValue::Player(player) => player.into(),
            TriggerValue::Region(Area::Circle(center, radius)) => {
                Value::Record(vec![("center", center.into()), ("radius", radius.into())])
            }
            TriggerValue::Region(Area::Box(low, high)) => {
                Value::Record(vec![("from", low.into()), ("to", high.into())])
            }
            TriggerValue::Region(_) => Value::Null,
            TriggerValue::UnitType(UnitTypeKey(row)) => {
                let types = self.units().and_then(|units| table(self.game, units.type_table()));
                types.ok().and_then(|types| types.name(row)).into()
            }
        }
    }

    /// `value` as one of the same type as `model`.
    pub(super) fn like(
        &self,
        model: &TriggerValue,
        value: &Value<'_>,
    ) -> Result<TriggerValue, String> {
        Ok(match model {
            TriggerValue::Number(_) => TriggerValue::Number(value.number()?),
            TriggerValue::Truth(_) => TriggerValue::Truth(value.truth()?),
            TriggerValue::Text(_) => TriggerValue::Text(value.text()?.to_owned()),
            TriggerValue::Point(_) => TriggerValue::Point(self.point(value)?),
            TriggerValue::Unit(_) => TriggerValue::Unit(value.entity()?),
            TriggerValue::Group(_) => TriggerValue::Group(self.living(value)?),
            TriggerValue::Player(_) => TriggerValue::Player(self.player(value)?),
            TriggerValue::Region(_) => TriggerValue::Region(self.area(value)?),
            TriggerValue::UnitType(_) => TriggerValue::UnitType(self.unit_type(value)?),
        })
    }
}

//! The JSON Schema of one setting, or of one value of a declared type.

use std::ops::RangeInclusive;

use samestep_core::config::{Field, Integer, Schema, Setting, SettingValue, Type};
use samestep_core::math::Fixed;
use serde_json::{Map, Value, json};

pub(super) fn setting(setting: &Setting) -> Value {
    let whole = Type::Integer(Integer { bytes: 8, signed: true });
    let mut schema = match setting.value() {
        SettingValue::Bool(on) => scalar(&Type::Bool, &[u8::from(*on)], None),
        SettingValue::Integer(number) => {
            scalar(&whole, &number.to_le_bytes(), Some(setting.range()))
        }
        SettingValue::Fixed(raw) => scalar(&Type::Fixed, &raw.to_le_bytes(), Some(setting.range())),
        text => json!({ "type": "string", "default": text.to_string() }),
    };
    if !setting.description().is_empty() {
        schema["description"] = setting.description().into();
    }
    schema
}

/// `limits` are the ranges of numbers, by paths such as `weapon.range`.
pub(super) fn record(schema: &Schema, limits: &[(String, RangeInclusive<i64>)]) -> Value {
    let mut table = Walk { limits }.value(schema.ty(), "", schema.default_value());
    // Only nested structs can be written as lists.
    if let Some(table) = table.as_object_mut() {
        table.retain(|key, _| key != "items" && key != "maxItems");
    }
    table["type"] = "object".into();
    table
}

struct Walk<'a> {
    limits: &'a [(String, RangeInclusive<i64>)],
}

impl Walk<'_> {
    fn value(&self, ty: &Type, path: &str, default: &[u8]) -> Value {
        match ty {
            Type::Struct(fields) => self.structure(fields, path, default),
            Type::Array(element, count) => {
                // One schema serves all elements, so it takes no one's limits.
                let items = self.value(element, &format!("{path}[]"), default);
                let mut list = json!({ "type": "array", "items": items, "maxItems": count });
                if **element == Type::Integer(Integer { bytes: 1, signed: false }) {
                    list["type"] = json!(["string", "array"]);
                    list["maxLength"] = json!(count);
                }
                if let Some(Field { name, offset, ty }) = ty.value_for_rows() {
                    list["type"] = json!(["array", "object"]);
                    list["maxProperties"] = json!(count);
                    list["additionalProperties"] =
                        self.value(ty, &format!("{path}[].{name}"), &default[*offset..]);
                }
                list
            }
            _ => {
                let limit = self.limits.iter().find(|(limited, _)| limited == path);
                scalar(ty, default, limit.map(|(_, range)| range.clone()))
            }
        }
    }

    fn structure(&self, fields: &[Field], path: &str, default: &[u8]) -> Value {
        let describe = |Field { name, offset, ty }: &Field| {
            let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            (name.clone(), self.value(ty, &path, &default[*offset..]))
        };
        let properties: Map<_, _> = fields.iter().map(describe).collect();
        let items: Vec<_> = properties.values().map(outline).collect();
        json!({
            "type": ["object", "array"],
            "additionalProperties": false,
            "properties": properties,
            "items": items,
            "maxItems": fields.len(),
        })
    }
}

/// Only the type, since whole copies would double the schema at each level of nesting.
fn outline(schema: &Value) -> Value {
    schema.get("type").map_or(json!({}), |ty| json!({ "type": ty }))
}

fn scalar(ty: &Type, default: &[u8], range: Option<RangeInclusive<i64>>) -> Value {
    let default = ty.format(&default[..ty.size()], &|_, _| None);
    let mut schema = match ty {
        Type::Bool => json!({ "type": "boolean", "default": literal(&default) }),
        Type::Fixed => json!({ "type": "number", "default": literal(&default) }),
        Type::Integer(integer) => integer_of(*integer, &default),
        Type::Enum(_, variants) => {
            json!({ "enum": variants.iter().map(|(name, _)| name).collect::<Vec<_>>() })
        }
        Type::Content(table) => {
            json!({ "description": format!("A row of `{table}`, by name."), "type": "string" })
        }
        Type::Handle => json!({ "$ref": "#/definitions/handle" }),
        _ => json!({}),
    };
    let (low, high) = range.map_or((i64::MIN, i64::MAX), RangeInclusive::into_inner);
    for (key, bound, none) in [("minimum", low, i64::MIN), ("maximum", high, i64::MAX)] {
        match ty {
            _ if bound == none => {}
            // The shortest digits, so that a limit of 0.1 admits 0.1.
            Type::Fixed => schema[key] = literal(&Fixed::from_raw(bound).to_string()),
            _ => schema[key] = bound.into(),
        }
    }
    schema
}

fn integer_of(Integer { bytes, signed }: Integer, default: &str) -> Value {
    let mut schema = json!({ "type": "integer", "default": literal(default) });
    let unused = 64 - 8 * u32::from(bytes);
    if !signed {
        schema["minimum"] = 0.into();
    }
    // Editors hold numbers as doubles, which cannot tell the limits of 64 bits.
    match signed {
        _ if unused == 0 => {}
        true => {
            schema["minimum"] = (i64::MIN >> unused).into();
            schema["maximum"] = (i64::MAX >> unused).into();
        }
        false => schema["maximum"] = (u64::MAX >> unused).into(),
    }
    schema
}

fn literal(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

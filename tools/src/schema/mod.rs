//! `samestep schema`: the keys that every scenario has, filled in from one game's field lists.

mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use samestep_core::config::{Key, Schema, Table, Type};
use samestep_core::{Definition, Kind};
use samestep_scenario::ScenarioKey;
use serde_json::{Map, Value, json};

use crate::definition::Define;
use crate::destination::{Claims, SCHEMA};
use crate::failure::Failure;
use crate::loading::Scenario;
use crate::output::print;
use crate::verdict::{Outcome, Verdict};

const KEYS: &str = include_str!("keys.json");
/// An unknown ID that begins as the library's do is taken to be misspelt.
const LIBRARY_IDS: &str = r"^(sim|rts|units)(\.|$)";
const ROW_NAME: &str = "[A-Za-z0-9_-]+";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Let pass the settings, content and commands that another game might add
    #[arg(long)]
    any_game: bool,
    /// Write it to this file
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let output = Claims::default().claim_any(arguments.output.as_deref(), SCHEMA)?;
    let text = text(define, arguments.any_game)?;
    match output {
        Some(output) => output.write(text.as_bytes())?,
        None => print(text.trim_end())?,
    }
    Ok(Verdict::Fine)
}

/// The JSON Schema of scenario files for the game that `define` declares.
pub(crate) fn text(define: Define, any_game: bool) -> Result<String, Failure> {
    let (game, keys) = Scenario::widest_game(define)?;
    let writer = Writer { game: &game, keys: &keys, any_game };
    Ok(format!("{:#}\n", writer.scenario()))
}

struct Writer<'a> {
    game: &'a Definition,
    /// Those that modules add.
    keys: &'a [ScenarioKey],
    any_game: bool,
}

/// What may stand under an ID.
#[derive(Clone)]
struct Entry<'a> {
    id: &'a str,
    schema: Value,
    /// A pattern for what may follow the ID inside the same key.
    tail: Option<String>,
}

impl Writer<'_> {
    fn scenario(&self) -> Value {
        let mut root: Value = serde_json::from_str(KEYS).expect("keys.json is JSON");
        let tables = self.game.config().tables();
        for table in tables {
            root["definitions"][definition_name(table)] = self.row(table);
        }
        let rows =
            |table: &Table| json!({ "type": "object", "additionalProperties": row_of(table) });
        for key in self.keys {
            let mut schema = serde_json::from_str(key.json_schema()).unwrap_or_else(|_| json!({}));
            if let Some(table) = key.table().and_then(|id| self.game.config().table(Key::of(id))) {
                merge(&mut schema, rows(table));
            }
            root["properties"][key.name()] = schema;
        }
        let content = tables.iter().map(|table| entry(table.schema().id(), rows(table)));
        let input = self.game.input_schema();
        let components = self.game.schemas(Kind::Component).map(Schema::id);
        let commands = self.game.schemas(Kind::Command).map(Schema::id);
        for (place, filling) in [
            ("settings", self.settings()),
            ("content", self.by_id(content.collect())),
            ("seat/items/properties/bot", self.one_of(self.game.bots())),
            ("seat/items/properties/fields", self.games_own(self.game.schemas(Kind::Seat).next())),
            ("input/items/properties/fields", self.games_own(Some(input))),
            ("command/items/properties/type", self.one_of(commands)),
            ("command/items/properties/with", self.one_of(components)),
            ("command/items", self.payloads()),
        ] {
            let place = root["properties"].pointer_mut(&format!("/{place}"));
            merge(place.expect("keys.json has this place"), filling);
        }
        root
    }

    fn row(&self, table: &Table) -> Value {
        let mut row = values::record(table.schema(), table.limits());
        if self
            .keys
            .iter()
            .any(|key| key.has_components() && key.table() == Some(table.schema().id()))
        {
            let is_carried =
                |table: &&Table| self.game.schema(Kind::Component, table.schema().key()).is_some();
            let carried = self.game.config().tables().iter().filter(is_carried);
            let carried = carried.map(|table| entry(table.schema().id(), row_of(table)));
            let mut components = self.by_id(carried.collect());
            components["description"] = "Components that each unit starts with, by ID.".into();
            row["properties"]["components"] = components;
        }
        row
    }

    fn settings(&self) -> Value {
        let config = self.game.config();
        let settings = config.settings().iter().map(|one| entry(one.id(), values::setting(one)));
        let content = config.tables().iter().map(|table| {
            let names = match table.schema().ty() {
                Type::Struct(fields) => fields.iter().map(|field| &*field.name).collect(),
                _ => Vec::new(),
            };
            let tail = format!(r"\.{ROW_NAME}(\.({})([.\[].*)?)?", names.join("|"));
            Entry { id: table.schema().id(), schema: json!({ "type": "object" }), tail: Some(tail) }
        });
        self.by_id(settings.chain(content).collect())
    }

    fn payloads(&self) -> Value {
        let payload = |command: &Schema| {
            json!({
                "if": { "properties": { "type": { "const": command.id() } }, "required": ["type"] },
                "then": { "properties": { "fields": values::record(command, &[]) } },
            })
        };
        let payloads: Vec<_> = self.game.schemas(Kind::Command).map(payload).collect();
        if payloads.is_empty() { json!({}) } else { json!({ "allOf": payloads }) }
    }

    /// A type that each game chooses for itself.
    fn games_own(&self, schema: Option<&Schema>) -> Value {
        match schema {
            _ if self.any_game => json!({ "type": "object" }),
            Some(schema) => values::record(schema, &[]),
            None => json!({ "not": {} }),
        }
    }

    fn one_of<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Value {
        let ids: Vec<_> = ids.collect();
        let known = if ids.is_empty() { json!({ "not": {} }) } else { json!({ "enum": ids }) };
        let foreign = json!({ "type": "string", "not": { "pattern": LIBRARY_IDS } });
        if self.any_game { json!({ "anyOf": [known, foreign] }) } else { known }
    }

    /// A table whose keys are IDs.
    fn by_id(&self, entries: Vec<Entry>) -> Value {
        let mut table = dotted(entries);
        if self.any_game {
            let keys = |part: &str| table[part].as_object().into_iter().flat_map(Map::keys);
            let mut names = vec![self.one_of(keys("properties").map(String::as_str))];
            names.extend(keys("patternProperties").map(|pattern| json!({ "pattern": pattern })));
            table["propertyNames"] = json!({ "anyOf": names });
            table["additionalProperties"] = true.into();
        }
        table
    }
}

/// An ID with dots is one key in quotes, or nested tables, or any mixture of the two.
fn dotted(entries: Vec<Entry>) -> Value {
    let mut table = json!({ "type": "object", "additionalProperties": false, "properties": {} });
    let mut nested = BTreeMap::<_, Vec<_>>::new();
    for entry in &entries {
        table["properties"][entry.id] = entry.schema.clone();
        if let Some(tail) = &entry.tail {
            table["patternProperties"][format!("^{}{tail}$", entry.id.replace('.', r"\."))] =
                json!({});
        }
        for (dot, _) in entry.id.match_indices('.') {
            let rest = Entry { id: &entry.id[dot + 1..], ..entry.clone() };
            nested.entry(&entry.id[..dot]).or_default().push(rest);
        }
    }
    for (prefix, entries) in nested {
        let place = &mut table["properties"][prefix];
        *place = match place.take() {
            Value::Null => dotted(entries),
            whole_id => json!({ "anyOf": [whole_id, dotted(entries)] }),
        };
    }
    table
}

fn entry(id: &str, schema: Value) -> Entry<'_> {
    Entry { id, schema, tail: None }
}

fn definition_name(table: &Table) -> String {
    format!("row-of-{}", table.schema().id())
}

fn row_of(table: &Table) -> Value {
    json!({ "$ref": format!("#/definitions/{}", definition_name(table)) })
}

fn merge(place: &mut Value, filling: Value) {
    if let (Value::Object(place), Value::Object(filling)) = (place, filling) {
        place.extend(filling);
    }
}

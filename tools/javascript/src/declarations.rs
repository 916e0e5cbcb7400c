//! The TypeScript declarations of one game.

use samestep_core::config::{Integer, Schema, SettingValue, Type};
use samestep_core::{Definition, Kind};
use samestep_scenario::{OrderTarget, TriggerValue, Vocabulary, units_of};
use samestep_scripts::{may_script_command, may_script_write};
use serde_json::json;

const INTERFACE: &str = include_str!("../engine/interface.d.ts");

/// The text of a `.d.ts` file: the author's interface, with the types of `game`.
pub fn declarations(game: &Definition) -> String {
    let own = |kind| game.schemas(kind).filter(|schema| !schema.id().starts_with("sim.scripts."));
    let records = |name: &str, schemas: &mut dyn Iterator<Item = &Schema>| {
        interface(name, schemas.map(|schema| (schema.id(), spell(schema.ty()))))
    };
    let tables = game.config().tables();
    let settings = game.config().settings().iter().filter(|setting| !setting.is_local());
    let settings = settings.map(|setting| match setting.value() {
        SettingValue::Bool(_) => (setting.id(), "boolean"),
        SettingValue::Text(_) => (setting.id(), "string"),
        _ => (setting.id(), "number"),
    });
    let built_in = [
        ("position", "Point"),
        ("owner", "Player"),
        ("type", "UnitType | null"),
        ("alive", "boolean"),
    ];
    let members =
        Vocabulary::members(game).into_iter().map(|(name, zero)| (name, spell_member(&zero)));
    let units = units_of(game);
    let verbs = units.and_then(|units| units.order_verbs(game).ok()).unwrap_or_default();
    let verbs = verbs.iter().map(|&(verb, target)| match target {
        OrderTarget::Point => (verb, "Place"),
        OrderTarget::Unit => (verb, "Entity"),
        _ => (verb, "null"),
    });
    let unit_types = tables
        .iter()
        .filter(|it| units.is_some_and(|units| units.type_table() == it.schema().id()));
    let state = [Kind::Component, Kind::Singleton, Kind::PlayerSingleton, Kind::List, Kind::Event];
    let writable =
        state.into_iter().flat_map(own).map(Schema::id).filter(|id| may_script_write(game, id));
    let parts = [
        records("Components", &mut own(Kind::Component)),
        records("Singletons", &mut own(Kind::Singleton)),
        records("PlayerSingletons", &mut own(Kind::PlayerSingleton)),
        records("Lists", &mut own(Kind::List)),
        records("Events", &mut own(Kind::Event)),
        records("Commands", &mut own(Kind::Command).filter(|it| may_script_command(game, it.id()))),
        records("Actions", &mut Vocabulary::actions(game)),
        records("Functions", &mut Vocabulary::functions(game)),
        records("Tables", &mut tables.iter().map(|table| table.schema())),
        interface("Rows", tables.iter().map(|it| (it.schema().id(), names(it.names())))),
        interface("Settings", settings),
        interface("Members", built_in.into_iter().chain(members)),
        interface("Orders", verbs),
        format!("  type UnitType = {};\n", names(unit_types.flat_map(|table| table.names()))),
        format!("  type Writable = {};\n", union(writable)),
    ];
    format!("{INTERFACE}\ndeclare namespace ss {{\n{}}}\n", parts.concat())
}

fn interface<'a>(name: &str, members: impl Iterator<Item = (&'a str, impl AsRef<str>)>) -> String {
    let members: String =
        members.map(|(key, ty)| format!("    {}: {};\n", json!(key), ty.as_ref())).collect();
    format!("  interface {name} {{\n{members}  }}\n")
}

fn union(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| json!(name.as_ref()).to_string()).collect();
    if quoted.is_empty() { "never".to_owned() } else { quoted.join(" | ") }
}

/// A table without rows gets them from a scenario, so any name may be right.
fn names(rows: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Some(union(rows)).filter(|union| union != "never").unwrap_or_else(|| "string".to_owned())
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Integer(Integer { bytes: 8, .. }) => "Wide".to_owned(),
        Type::Integer(_) | Type::Fixed => "number".to_owned(),
        Type::Bool => "boolean".to_owned(),
        Type::Handle => "Entity | null".to_owned(),
        Type::Content(table) => format!("Row<{}> | null", json!(table)),
        Type::Enum(_, variants) => union(variants.iter().map(|(name, _)| name)),
        Type::Array(element, _) => format!("Array<{}>", spell(element)),
        Type::Struct(fields) => {
            let fields =
                fields.iter().map(|field| format!(" {}: {};", json!(field.name), spell(&field.ty)));
            format!("{{{} }}", fields.collect::<String>())
        }
        _ => "unknown".to_owned(),
    }
}

fn spell_member(zero: &TriggerValue) -> &'static str {
    match zero {
        TriggerValue::Truth(_) => "boolean",
        TriggerValue::Point(_) => "Point",
        TriggerValue::Unit(_) => "Entity | null",
        _ => "number",
    }
}

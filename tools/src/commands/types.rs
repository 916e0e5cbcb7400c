//! `samestep types`

use std::path::PathBuf;

use samestep_core::config::{Schema, Type};
use samestep_core::{Builder, Definition};
use serde_json::{Value, json};

use crate::definition::Define;
use crate::loading::{Loaded, Overrides, read_scenario};
use crate::output::{Format, print};
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scenario file, to include the modules that it brings in, such as triggers
    scenario: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let game = match &arguments.scenario {
        Some(path) => Loaded::new(read_scenario(path)?, &Overrides::default(), define)?.definition,
        None => {
            let mut game = Builder::new();
            define(&mut game);
            game.freeze()?
        }
    };
    if arguments.format.json {
        let describe = |(kind, schema): (&str, &Schema)| {
            let fields = fields(&game, schema.ty(), 0, schema.default_value());
            json!({ "id": schema.id(), "kind": kind, "size": schema.size(), "fields": fields })
        };
        print(json!({ "types": game.types().map(describe).collect::<Value>() }))?;
        return Ok(Verdict::Fine);
    }
    for (kind, schema) in game.types() {
        let unit = if schema.size() == 1 { "byte" } else { "bytes" };
        print(format_args!("{kind} {}, {} {unit}", schema.id(), schema.size()))?;
        for field in schema.fields() {
            let default = game.config().format(&field.ty, &schema.default_value()[field.offset..]);
            let sign = if default.is_empty() { "" } else { " = " };
            print(format_args!("{:6}  {}: {}{sign}{default}", field.offset, field.name, field.ty))?;
        }
    }
    Ok(Verdict::Fine)
}

/// The members of the struct that lies at `start` in the outermost type, whose default is `whole`.
fn fields(game: &Definition, ty: &Type, start: usize, whole: &[u8]) -> Vec<Value> {
    let Type::Struct(members) = ty else { return Vec::new() };
    let mut described = Vec::new();
    for member in members {
        let mut field = json!({ "name": member.name });
        describe(game, &member.ty, start + member.offset, whole, &mut field);
        described.push(field);
    }
    described
}

fn describe(game: &Definition, ty: &Type, offset: usize, whole: &[u8], field: &mut Value) {
    field["type"] = ty.to_string().into();
    field["offset"] = offset.into();
    field["size"] = ty.size().into();
    field["default"] = game.config().format(ty, &whole[offset..]).into();
    match ty {
        Type::Struct(_) => field["fields"] = fields(game, ty, offset, whole).into(),
        Type::Content(table) => field["table"] = table.as_str().into(),
        Type::Enum(_, variants) => {
            let variant = |(name, value): &(String, i64)| json!({ "name": name, "value": value });
            field["variants"] = variants.iter().map(variant).collect();
        }
        Type::Array(element, count) => {
            field["count"] = (*count).into();
            describe(game, element, offset, whole, &mut field["element"]);
        }
        _ => {}
    }
}

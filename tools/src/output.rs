//! Results, on standard output.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use samestep_core::config::Difference;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::terminal::{escape_controls, one_line};

/// The flag that chooses between results for people and for programs.
#[derive(clap::Args)]
pub(crate) struct Format {
    /// Print the result as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

impl Format {
    /// Prints a flat JSON object: as it is, or as a line for each key that has a value.
    pub(crate) fn print_fields(&self, fields: &Value) -> Result<(), Failure> {
        let Some(members) = fields.as_object().filter(|_| !self.json) else {
            return print(fields);
        };
        let width = members.keys().map(String::len).max().unwrap_or(0);
        members.iter().try_for_each(|(key, value)| match value {
            Value::Null => Ok(()),
            Value::String(text) => print(format_args!("{key:width$}  {}", one_line(text))),
            _ => print(format_args!("{key:width$}  {value}")),
        })
    }
}

/// Prints a line. A reader that has left, such as `head`, is no error and changes no exit status.
pub(crate) fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(io::stdout().lock(), "{}", escape_controls(&line.to_string())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// How two manifests differ, in the one form that every command gives.
pub(crate) fn manifest_differences(differences: &[Difference]) -> Value {
    let entry =
        |one: &Difference| json!({ "kind": one.kind, "id": one.id, "a": one.a, "b": one.b });
    differences.iter().map(entry).collect()
}

/// A hash as text, since a JSON number loses bits in many readers.
pub(crate) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

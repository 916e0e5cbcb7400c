//! Collects declarations and values in any order, then freezes them.

mod frozen;

use std::collections::{BTreeMap, BTreeSet};

pub use self::frozen::Config;
use crate::content::Draft;
use crate::error::ConfigError;
use crate::id::{UsedIds, is_name, suggestion};
use crate::manifest::{Entry, Manifest};
use crate::schema::{Integer, Schema, Type, join};
use crate::setting::Setting;
use crate::value::Value;

/// Values wait until the freeze, so that a file can be read before the modules that it tunes.
#[derive(Clone, Debug)]
enum Assignment {
    Set {
        id: String,
        value: Value,
    },
    Fill {
        table: String,
        row: String,
        path: String,
        value: Value,
    },
    /// A setting of a library module, which this game may have left out.
    SetIfDeclared {
        id: String,
        value: Value,
    },
    DropRows,
}

/// Everything that a game declares, before it is frozen.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    used_ids: UsedIds,
    described: BTreeMap<(String, String), String>,
    settings: BTreeMap<String, Setting>,
    tables: BTreeMap<String, Draft>,
    assignments: Vec<Assignment>,
}

impl Registry {
    /// Lists something in the manifest: a module and its revision, a schema, a system's place.
    pub fn describe(
        &mut self,
        kind: &'static str,
        id: &str,
        value: String,
    ) -> Result<(), ConfigError> {
        self.used_ids.admit(id)?;
        match self.described.insert((kind.to_owned(), id.to_owned()), value) {
            Some(_) => Err(declared_twice(kind, id)),
            None => Ok(()),
        }
    }

    /// Whether something of this kind has been described under `id`.
    pub fn is_described(&self, kind: &str, id: &str) -> bool {
        self.described.contains_key(&(kind.to_owned(), id.to_owned()))
    }

    /// Lists a digest of a module's source. A byte-order mark and the style of line ends do not count.
    pub fn describe_source(&mut self, module: &str, source: &[u8]) -> Result<(), ConfigError> {
        let source = source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source);
        let mut hasher = blake3::Hasher::new();
        for (number, piece) in source.split(|&byte| byte == b'\r').enumerate() {
            if number > 0 && !piece.starts_with(b"\n") {
                hasher.update(b"\n");
            }
            hasher.update(piece);
        }
        self.describe("source", module, hasher.finalize().to_hex()[..32].to_owned())
    }

    /// Opts out of lockstep: the manifest will be refused at any join.
    pub fn use_local_profile(&mut self) {
        self.described.insert(("profile".to_owned(), "local".to_owned()), "true".to_owned());
    }

    /// Declares a setting.
    pub fn declare_setting(&mut self, setting: Setting) -> Result<(), ConfigError> {
        self.used_ids.admit(setting.id())?;
        setting.validate()?;
        match self.settings.insert(setting.id().to_owned(), setting) {
            Some(earlier) => Err(declared_twice("setting", earlier.id())),
            None => Ok(()),
        }
    }

    /// Declares a content table under the schema's ID.
    pub fn declare_table(&mut self, schema: Schema) -> Result<(), ConfigError> {
        self.describe("table", schema.id(), schema.ty().to_string())?;
        let draft = Draft { schema, rows: BTreeMap::new(), limits: Vec::new() };
        self.tables.insert(draft.schema.id().to_owned(), draft);
        Ok(())
    }

    /// The IDs of the content tables so far, ascending.
    pub fn table_ids(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    /// Limits a number in every row. The bounds are text, so they are read as the field is.
    pub fn limit_field(
        &mut self,
        table: &str,
        path: &str,
        [low, high]: [&str; 2],
    ) -> Result<(), ConfigError> {
        let draft = self.draft(table)?;
        let refuse = |cause: String| ConfigError::new(join(table, path), cause);
        let ty = match draft.schema.ty().locate(path).map_err(refuse)?.1 {
            Type::Integer(_) => Type::Integer(Integer { bytes: 8, signed: true }),
            Type::Fixed => Type::Fixed,
            _ => return Err(refuse("only numbers have a range".to_owned())),
        };
        let bound =
            |text| ty.parse_scalar(text).map_err(|cause| refuse(format!("its limit {cause}")));
        draft.limits.push((path.to_owned(), bound(low)? as i64..=bound(high)? as i64));
        Ok(())
    }

    /// Adds a whole row to a declared table.
    pub fn add_row(&mut self, table: &str, row: &str, bytes: &[u8]) -> Result<(), ConfigError> {
        let id = join(table, row);
        let draft = self.draft(table)?;
        if bytes.len() != draft.schema.size() {
            let cause = format!("a row has {} bytes, not {}", draft.schema.size(), bytes.len());
            return Err(ConfigError::new(id, cause));
        }
        match draft.rows.insert(row.to_owned(), draft.schema.without_padding(bytes)) {
            Some(_) => Err(declared_twice("row", &id)),
            None => Ok(()),
        }
    }

    /// Creates a row, or changes the fields that `value` gives, when the registry is frozen.
    pub fn fill_row(&mut self, table: &str, row: &str, value: Value) {
        let (table, row) = (table.to_owned(), row.to_owned());
        self.assignments.push(Assignment::Fill { table, row, path: String::new(), value });
    }

    /// Changes a setting, or a field of an existing row (`units.rifle.speed`), when the registry is
    /// frozen. The last value given wins.
    pub fn set(&mut self, id: &str, value: Value) {
        self.assignments.push(Assignment::Set { id: id.to_owned(), value });
    }

    /// Takes the settings and content that `manifest` lists in place of those given so far.
    pub fn adopt(&mut self, manifest: &Manifest) {
        self.assignments.push(Assignment::DropRows);
        let libraries = manifest.entries().iter().filter(|entry| entry.kind == "library");
        let families: BTreeSet<_> = libraries.map(|entry| entry.id.split('.').next()).collect();
        for entry in manifest.entries() {
            let value = Value::Text(entry.value.clone());
            match (entry.kind.as_str(), entry.id.rsplit_once('.')) {
                ("setting", _) if families.contains(&entry.id.split('.').next()) => {
                    self.assignments
                        .push(Assignment::SetIfDeclared { id: entry.id.clone(), value });
                }
                ("setting", _) => self.set(&entry.id, value),
                ("content", Some((table, row))) if entry.field.is_empty() => {
                    self.fill_row(table, row, Value::Table(Vec::new()));
                }
                ("content", Some((table, row))) => {
                    let (table, row, path) =
                        (table.to_owned(), row.to_owned(), entry.field.clone());
                    self.assignments.push(Assignment::Fill { table, row, path, value });
                }
                _ => {}
            }
        }
    }

    /// Applies the values, checks them, and builds the manifest.
    pub fn freeze(mut self) -> Result<Config, ConfigError> {
        for assignment in std::mem::take(&mut self.assignments) {
            self.apply(assignment)?;
        }
        for (table, draft) in &self.tables {
            for row in draft.rows.keys() {
                if !is_name(row) {
                    let cause = "a row's name is ASCII letters, digits, `_` and `-`";
                    return Err(ConfigError::new(join(table, row), cause));
                }
                self.used_ids.admit(&join(table, row))?;
            }
        }
        let settings: Vec<_> = self.settings.into_values().collect();
        let tables: Vec<_> =
            self.tables.into_values().map(Draft::freeze).collect::<Result<_, _>>()?;
        let described = self.described.into_iter();
        let entries = described.map(|((kind, id), value)| Entry::new(&kind, &id, "", value));
        Config::new(settings, tables, entries.collect())
    }

    fn apply(&mut self, assignment: Assignment) -> Result<(), ConfigError> {
        match assignment {
            Assignment::Set { id, value } => match self.settings.get_mut(&id) {
                Some(setting) => setting.assign(&value),
                None => self.set_content(&id, &value),
            },
            Assignment::Fill { table, row, path, value } => {
                self.draft(&table)?.write(&row, &path, &value)
            }
            Assignment::SetIfDeclared { id, value } => {
                self.settings.get_mut(&id).map_or(Ok(()), |setting| setting.assign(&value))
            }
            Assignment::DropRows => {
                self.tables.values_mut().for_each(|draft| draft.rows.clear());
                Ok(())
            }
        }
    }

    fn set_content(&mut self, id: &str, value: &Value) -> Result<(), ConfigError> {
        // Backwards, so that of tables `a` and `a.b` the longer ID is tried first.
        let found = self.tables.iter_mut().rev().find_map(|(table, draft)| {
            let (row, path) = id.strip_prefix(table)?.strip_prefix('.')?.split_once('.')?;
            Some((draft, row, path))
        });
        let cause = match found {
            Some((draft, row, path)) if draft.rows.contains_key(row) => {
                return draft.write(row, path, value);
            }
            Some((draft, row, _)) => {
                format!(
                    "unknown row `{row}`{}",
                    suggestion(row, draft.rows.keys().map(String::as_str))
                )
            }
            None => format!(
                "unknown setting{}",
                suggestion(id, self.settings.keys().map(String::as_str))
            ),
        };
        Err(ConfigError::unknown_id(id, cause))
    }

    fn draft(&mut self, table: &str) -> Result<&mut Draft, ConfigError> {
        let hint = match self.tables.contains_key(table) {
            true => String::new(),
            false => suggestion(table, self.tables.keys().map(String::as_str)),
        };
        let unknown = || ConfigError::unknown_id(table, format!("unknown content table{hint}"));
        self.tables.get_mut(table).ok_or_else(unknown)
    }
}

fn declared_twice(kind: &str, id: &str) -> ConfigError {
    ConfigError::new(id, format!("duplicate ID: this {kind} is declared twice"))
}

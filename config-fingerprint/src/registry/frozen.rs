//! The immutable settings and content that a registry is frozen into.

use crate::content::Table;
use crate::error::ConfigError;
use crate::key::{Key, KeyMap};
use crate::manifest::{Entry, Manifest};
use crate::schema::{Type, join};
use crate::setting::Setting;

/// Frozen settings and content, with their manifest.
#[derive(Clone, Debug)]
pub struct Config {
    settings: Vec<Setting>,
    setting_positions: KeyMap,
    tables: Vec<Table>,
    table_positions: KeyMap,
    manifest: Manifest,
}

impl Config {
    /// The manifest lists `entries`, and then the shared settings and the content.
    pub(super) fn new(
        settings: Vec<Setting>,
        tables: Vec<Table>,
        mut entries: Vec<Entry>,
    ) -> Result<Self, ConfigError> {
        for setting in settings.iter().filter(|setting| !setting.is_local()) {
            entries.push(Entry::new("setting", setting.id(), "", setting.value().to_string()));
        }
        for table in &tables {
            list_content(table, &tables, &mut entries)?;
        }
        Ok(Self {
            setting_positions: KeyMap::new(settings.iter().map(|setting| Key::of(setting.id()))),
            table_positions: KeyMap::new(tables.iter().map(|table| table.schema().key())),
            settings,
            tables,
            manifest: Manifest::new(entries)?,
        })
    }

    /// What peers compare.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every setting, local ones too, by ascending ID.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The setting whose ID has this key.
    #[inline]
    pub fn setting(&self, key: Key) -> Option<&Setting> {
        self.settings.get(self.setting_positions.get(key)?)
    }

    /// Every content table, by ascending ID.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// The content table whose ID has this key.
    #[inline]
    pub fn table(&self, key: Key) -> Option<&Table> {
        self.tables.get(self.table_positions.get(key)?)
    }

    /// A value of type `ty` as exact text, with content references by name.
    pub fn format(&self, ty: &Type, bytes: &[u8]) -> String {
        ty.format(bytes, &|table, row| row_name(&self.tables, table, row))
    }
}

fn row_name(tables: &[Table], table: &str, row: Key) -> Option<String> {
    let table = tables.iter().find(|candidate| candidate.schema().id() == table)?;
    Some(table.names()[table.position(row)?].clone())
}

fn list_content(
    table: &Table,
    tables: &[Table],
    entries: &mut Vec<Entry>,
) -> Result<(), ConfigError> {
    let leaves = table.schema().ty().leaves();
    for name in table.names() {
        let id = join(table.schema().id(), name);
        let row = table.row(Key::of(name)).unwrap_or_default();
        entries.push(Entry::new("content", &id, "", "row".to_owned()));
        for leaf in &leaves {
            let value =
                leaf.ty.format(&row[leaf.span()], &|table, row| row_name(tables, table, row));
            if let (Type::Content(target), true) = (leaf.ty, value.starts_with('#')) {
                let cause = format!("names no row of the content table `{target}`");
                return Err(ConfigError::new(join(&id, &leaf.path), cause));
            }
            entries.push(Entry::new("content", &id, &leaf.path, value));
        }
    }
    Ok(())
}

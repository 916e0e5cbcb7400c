//! Content tables: named rows of one type, such as unit types or techs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::error::ConfigError;
use crate::key::{Key, KeyMap};
use crate::schema::{Schema, join};
use crate::setting::require_in_range;
use crate::value::Value;

const MAX_ROWS: usize = 1 << 16;

/// A table that is still being filled.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) schema: Schema,
    pub(crate) rows: BTreeMap<String, Vec<u8>>,
    pub(crate) limits: Vec<(String, RangeInclusive<i64>)>,
}

impl Draft {
    /// Writes part of a row. A new row starts from the table's defaults.
    pub(crate) fn write(
        &mut self,
        row: &str,
        path: &str,
        value: &Value,
    ) -> Result<(), ConfigError> {
        let mut id = join(self.schema.id(), row);
        if !path.is_empty() {
            id = join(&id, path);
        }
        let (offset, ty) =
            self.schema.ty().locate(path).map_err(|cause| ConfigError::unknown_id(&id, cause))?;
        let default = || self.schema.default_value().to_vec();
        ty.write(&id, value, &mut self.rows.entry(row.to_owned()).or_insert_with(default)[offset..])
    }

    pub(crate) fn freeze(self) -> Result<Table, ConfigError> {
        let table_id = self.schema.id();
        if self.rows.len() > MAX_ROWS {
            let cause = format!("{} rows is over the limit of {MAX_ROWS}", self.rows.len());
            return Err(ConfigError::new(table_id, cause));
        }
        for (name, row) in &self.rows {
            let row_id = join(table_id, name);
            if !self.schema.accepts(row) {
                return Err(ConfigError::new(row_id, "a bool or an enum holds an unlisted value"));
            }
            for (path, range) in &self.limits {
                let id = join(&row_id, path);
                let (offset, ty) =
                    self.schema.ty().locate(path).map_err(|cause| ConfigError::new(&id, cause))?;
                require_in_range(&id, ty, ty.read_scalar(&row[offset..]), range)?;
            }
        }
        let bytes: Vec<u8> = self.rows.values().flatten().copied().collect();
        let names: Vec<String> = self.rows.into_keys().collect();
        let positions = KeyMap::new(names.iter().map(|name| Key::of(name)));
        Ok(Table {
            schema: self.schema,
            limits: self.limits,
            names,
            positions,
            words: bytemuck::pod_collect_to_vec(&bytes),
        })
    }
}

/// A frozen content table. Its rows are sorted by name.
#[derive(Clone, Debug)]
pub struct Table {
    schema: Schema,
    limits: Vec<(String, RangeInclusive<i64>)>,
    names: Vec<String>,
    positions: KeyMap,
    /// Words rather than bytes, so that every row is aligned.
    words: Vec<u64>,
}

impl Table {
    /// The table's ID and the type of its rows.
    #[inline]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The path and the range of each limited number; for a 32.32 number, of its raw bits.
    pub fn limits(&self) -> &[(String, RangeInclusive<i64>)] {
        &self.limits
    }

    /// The rows' names, ascending.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The name whose key is `row`.
    pub fn name(&self, row: Key) -> Option<&str> {
        Some(&self.names()[self.position(row)?])
    }

    /// The index in [`names`](Self::names) of the row whose name has this key.
    #[inline]
    pub fn position(&self, row: Key) -> Option<usize> {
        self.positions.get(row)
    }

    /// The bytes of the row whose name has this key, aligned for its type.
    #[inline]
    pub fn row(&self, row: Key) -> Option<&[u8]> {
        let size = self.schema.size();
        let start = self.position(row)? * size;
        Some(&bytemuck::cast_slice(&self.words)[start..start + size])
    }
}

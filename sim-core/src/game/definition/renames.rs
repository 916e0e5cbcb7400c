//! The earlier names of a game's types and fields, which old saves still use.

use std::collections::BTreeMap;

use samestep_config::{ConfigError, Schema};

use super::Builder;

#[derive(Default)]
pub(crate) struct Renames {
    /// Maps a type's earlier ID to its current one.
    types: BTreeMap<String, String>,
    /// Maps a type's current ID and a field's earlier path to the field's current path.
    fields: BTreeMap<String, BTreeMap<String, String>>,
}

impl Renames {
    pub(crate) fn renamed(&self, old_id: &str) -> Option<&str> {
        self.types.get(old_id).map(String::as_str)
    }

    pub(crate) fn earlier_ids(&self, id: &str) -> impl Iterator<Item = &str> {
        self.types.iter().filter(move |(_, new)| *new == id).map(|(old, _)| old.as_str())
    }

    /// The present path of a value, which may lie inside a field that was renamed.
    pub(crate) fn present_path(&self, id: &str, old_path: &str) -> String {
        // Backwards, so that `weapon.range` is tried before `weapon`.
        let renamed = self.fields.get(id).into_iter().flatten().rev().find_map(|(old, new)| {
            let rest = old_path.strip_prefix(old)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then(|| format!("{new}{rest}"))
        });
        renamed.unwrap_or_else(|| old_path.to_owned())
    }

    pub(crate) fn require_renamed_types(
        &self,
        schemas: &BTreeMap<String, Schema>,
    ) -> Result<(), ConfigError> {
        if let Some(id) = self.types.keys().find(|id| schemas.contains_key(*id)) {
            return Err(ConfigError::new(id, "it is renamed, but a type still has this ID"));
        }
        for id in self.types.values().chain(self.fields.keys()) {
            let unknown = || ConfigError::new(id, "a rename names it, but no type has this ID");
            let ty = schemas.get(id).ok_or_else(unknown)?.ty();
            for (old, new) in self.fields.get(id).into_iter().flatten() {
                ty.locate(new).map_err(|cause| ConfigError::new(id, cause))?;
                if ty.locate(old).is_ok() {
                    let cause = format!("its field `{old}` is renamed, but it still has one");
                    return Err(ConfigError::new(id, cause));
                }
            }
        }
        Ok(())
    }
}

impl Builder {
    /// Declares that the type `new_id` used to be `old_id`, so that a
    /// [migration](crate::SavedSnapshot::migrate) keeps its saved values.
    pub fn renamed_type(&mut self, old_id: &str, new_id: &str) {
        if self.renames.types.insert(old_id.to_owned(), new_id.to_owned()).is_some() {
            self.record(Err(ConfigError::new(old_id, "it is renamed twice")));
        }
    }

    /// The same for a field, such as `weapon.reach`. `id` is the current ID of its type.
    pub fn renamed_field(&mut self, id: &str, old_path: &str, new_path: &str) {
        let fields = self.renames.fields.entry(id.to_owned()).or_default();
        if fields.insert(old_path.to_owned(), new_path.to_owned()).is_some() {
            self.record(Err(ConfigError::new(id, format!("`{old_path}` is renamed twice"))));
        }
    }
}

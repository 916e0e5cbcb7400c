/// A declaration or a value that cannot be accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{id}: {cause}")]
pub struct ConfigError {
    id: String,
    cause: String,
    is_unknown_id: bool,
}

impl ConfigError {
    /// An error about `id`.
    pub fn new(id: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { id: id.into(), cause: cause.into(), is_unknown_id: false }
    }

    pub(crate) fn unknown_id(id: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { is_unknown_id: true, ..Self::new(id, cause) }
    }

    /// Whether the ID names no setting, table, row or field. Otherwise its value is at fault.
    pub fn is_unknown_id(&self) -> bool {
        self.is_unknown_id
    }

    /// The ID at fault, down to the field: `units.rifle.weapon.range`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What is wrong with it.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

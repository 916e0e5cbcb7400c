//! The name that an authority gives to a connection.

/// Identifies one connection to an authority. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Connection(pub(crate) u64);

impl Connection {
    /// Its place among the connections that its authority has had, counted from 1.
    pub fn number(self) -> u64 {
        self.0
    }
}

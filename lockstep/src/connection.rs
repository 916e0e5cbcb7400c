//! The name that an authority gives to a connection.

/// Names one connection to an authority. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Connection(pub(crate) u64);

impl Connection {
    /// Its place among the connections that its authority has had, counted from 1.
    pub fn number(self) -> u64 {
        self.0
    }
}

//! Working memory that is kept from tick to tick.

/// Empties a buffer, and leaves it room for its `usual` length. Once a flood is over, such as that
/// of an order to a whole army, it gives back the memory that the flood took.
pub(crate) fn reuse<T>(buffer: &mut Vec<T>, usual: usize) {
    if buffer.len() <= usual && buffer.capacity() > 8 * usual.max(512) {
        *buffer = Vec::new();
    }
    buffer.clear();
    buffer.reserve(usual);
}

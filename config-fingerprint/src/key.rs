//! Stable IDs as numbers, for look-ups inside a tick.

use bytemuck::{Pod, Zeroable};

/// The 64-bit FNV-1a hash of a stable ID. Rust, C and C++ compute the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Key(pub u64);

impl Key {
    /// Refers to nothing.
    pub const NONE: Self = Self(0);

    /// The key of `id`.
    pub const fn of(id: &str) -> Self {
        let bytes = id.as_bytes();
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut next = 0;
        while next < bytes.len() {
            hash = (hash ^ bytes[next] as u64).wrapping_mul(0x0100_0000_01b3);
            next += 1;
        }
        Self(hash)
    }
}

/// Finds a key's position in the list that it was built from, usually in one probe.
#[derive(Clone, Debug)]
pub struct KeyMap {
    slots: Box<[(Key, u32)]>,
}

impl KeyMap {
    /// Indexes distinct keys by their position.
    pub fn new(keys: impl ExactSizeIterator<Item = Key>) -> Self {
        let capacity = (keys.len() * 4).next_power_of_two();
        let mut map = Self { slots: vec![(Key::NONE, 0); capacity].into() };
        for (position, key) in (0..).zip(keys) {
            map.slots[map.slot_for(key)] = (key, position);
        }
        map
    }

    /// The position of `key`.
    #[inline]
    pub fn get(&self, key: Key) -> Option<usize> {
        let (found, position) = self.slots[self.slot_for(key)];
        (found != Key::NONE).then_some(position as usize)
    }

    #[inline]
    fn slot_for(&self, key: Key) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (key.0 ^ (key.0 >> 32)) as usize & mask;
        while self.slots[slot].0 != key && self.slots[slot].0 != Key::NONE {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

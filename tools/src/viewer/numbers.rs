//! Fields by name, as the floats that drawing needs.

use samestep_core::config::Type;
use samestep_core::{Kind, SavedSnapshot};

/// One numeric field of a type.
pub(super) struct Number {
    offset: usize,
    size: usize,
    is_signed: bool,
    scale: f64,
}

impl Number {
    /// The fields at these paths, if `ty` has them all.
    pub(super) fn find<const N: usize>(ty: &Type, paths: [&str; N]) -> Option<[Self; N]> {
        let leaves = ty.leaves();
        let found = paths.into_iter().filter_map(|path| {
            let leaf = leaves.iter().find(|leaf| leaf.path == path)?;
            let (is_signed, scale) = match leaf.ty {
                Type::Fixed => (true, 2_f64.powi(-32)),
                Type::Integer(integer) => (integer.signed, 1.0),
                _ => (false, 1.0),
            };
            Some(Self { offset: leaf.offset, size: leaf.ty.size(), is_signed, scale })
        });
        found.collect::<Vec<_>>().try_into().ok()
    }

    /// These fields of the world's singleton `id`.
    pub(super) fn read_singleton<const N: usize>(
        state: &SavedSnapshot,
        id: &str,
        paths: [&str; N],
    ) -> Option<[f64; N]> {
        let (ty, mut values) = state.value_bytes(Kind::Singleton, id)?;
        Some(Self::read_all(&Self::find(ty, paths)?, values.next()?.1))
    }

    pub(super) fn bits(&self, value: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..self.size].copy_from_slice(&value[self.offset..][..self.size]);
        u64::from_le_bytes(bytes)
    }

    pub(super) fn read(&self, value: &[u8]) -> f64 {
        let (bits, spare) = (self.bits(value), 64 - 8 * self.size);
        match self.is_signed {
            true => ((bits << spare) as i64 >> spare) as f64 * self.scale,
            false => bits as f64,
        }
    }

    pub(super) fn read_all<const N: usize>(numbers: &[Self; N], value: &[u8]) -> [f64; N] {
        numbers.each_ref().map(|number| number.read(value))
    }
}

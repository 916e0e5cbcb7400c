//! A growable buffer that is aligned for any record.

use std::ops::{Deref, DerefMut, Range};

#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    words: Vec<u64>,
    len: usize,
}

impl Bytes {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self { words: bytemuck::pod_collect_to_vec(bytes), len: bytes.len() }
    }

    /// Makes room for so many more bytes.
    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.words.reserve(bytes.div_ceil(8));
    }

    /// Makes room for so many more records of a usual size.
    pub(crate) fn reserve_records(&mut self, records: usize) {
        self.reserve(records * 48);
    }

    /// New bytes are zero.
    #[inline]
    pub(crate) fn resize(&mut self, len: usize) {
        let kept = self.len.min(len);
        self.words.resize(len.div_ceil(8), 0);
        self.len = len;
        self[kept..].fill(0);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Appends `value` straight after the last byte.
    #[inline]
    pub(crate) fn extend(&mut self, value: &[u8]) {
        self.splice(self.len..self.len, value);
    }

    /// Appends `value` where it is aligned for any record, and says where that is.
    #[inline]
    pub(crate) fn push_aligned(&mut self, value: &[u8]) -> Range<usize> {
        let start = self.len.next_multiple_of(8);
        self.resize(start + value.len());
        self[start..].copy_from_slice(value);
        start..self.len
    }

    #[inline]
    pub(crate) fn splice(&mut self, range: Range<usize>, replacement: &[u8]) {
        let (old_len, tail) = (self.len, range.start + replacement.len());
        let new_len = tail + old_len - range.end;
        self.resize(old_len.max(new_len));
        self.copy_within(range.end..old_len, tail);
        self[range.start..tail].copy_from_slice(replacement);
        self.resize(new_len);
    }

    /// Replaces the contents with `value`, in one pass if the length is the same.
    #[inline]
    pub(crate) fn assign(&mut self, value: &[u8]) {
        self.words.resize(value.len().div_ceil(8), 0);
        self.len = value.len();
        self.copy_from_slice(value);
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.len = source.len;
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Bytes {}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }
}

//! A set of entity indices.

use std::ops::Range;

use super::chain;

/// Bits beyond its length read as zero, so its capacity never affects a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
}

impl Bits {
    pub(crate) fn from_words(words: Vec<u64>) -> Self {
        Self { words }
    }

    pub(crate) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.word(index / 64) >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, index: usize) {
        self.reserve(index + 1);
        self.words[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, index: usize) {
        if let Some(word) = self.words.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    #[inline]
    pub(crate) fn reserve(&mut self, indices: usize) {
        if self.words.len() < indices.div_ceil(64) {
            self.words.resize(indices.div_ceil(64), 0);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(0);
    }

    /// All words from this one on are zero.
    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The words up to the last one that is not zero.
    pub(crate) fn used_words(&self) -> &[u64] {
        &self.words[..self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(word, &bits)| ones(word, bits))
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
    }

    pub(crate) fn hash(&self, seed: u64) -> u64 {
        chain(seed, bytemuck::cast_slice(self.used_words()))
    }
}

/// The indices of the ones in `bits`, which is word number `word` of a set.
#[inline]
pub(crate) fn ones(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lowest = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            word * 64 + lowest
        })
    })
}

/// Calls `visit` with each run of ones in `bits`, which is word number `word` of a set.
#[inline(always)]
pub(crate) fn for_each_run(word: usize, mut bits: u64, mut visit: impl FnMut(Range<usize>)) {
    while bits != 0 {
        let start = bits.trailing_zeros();
        let end = start + (bits >> start).trailing_ones();
        visit(word * 64 + start as usize..word * 64 + end as usize);
        bits &= u64::MAX.checked_shl(end).unwrap_or(0);
    }
}

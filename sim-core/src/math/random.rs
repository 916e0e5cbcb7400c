//! The random number generator.

use bytemuck::{Pod, Zeroable};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Fixed;
use super::wide::high;

/// A PCG32 generator as plain data. Every call consumes a fixed number of draws, whatever its
/// arguments, so a change of one range never shifts the numbers that follow.
///
/// ```
/// use samestep_core::math::Random;
///
/// let mut random = Random::new(42, 54);
/// assert_eq!(random.next_u32(), 0xa15c_02b7);
/// assert_eq!(random.range(5, 5), 5);
/// assert_eq!(random.draws(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Random {
    state: u64,
    increment: u64,
    draws: u64,
}

/// A bijection in which each bit of the input flips about half of the output (Stafford's mix 13).
#[inline]
const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// 2⁶⁴ divided by the golden ratio. Adding it keeps zero from mixing to zero.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Random {
    /// Seeded as PCG's reference generator is. Streams of one seed can resemble each other: for
    /// independent ones use [`derive`](Self::derive).
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { state: Pcg32::new(seed, stream).state(), increment: stream << 1 | 1, draws: 0 }
    }

    /// An independent generator for each `path` under `seed`, such as system, tick and entity.
    #[inline]
    pub fn derive(seed: u64, path: &[u64]) -> Self {
        let absorb = |key: u64, &word: &u64| mix(key.wrapping_add(GOLDEN) ^ word);
        let key = path.iter().fold(mix(seed.wrapping_add(GOLDEN)), absorb);
        Self { state: key, increment: mix(key ^ GOLDEN) | 1, draws: 0 }
    }

    /// An independent generator for each `id`, derived from the present state. No draws.
    #[inline]
    pub fn substream(&self, id: u64) -> Self {
        Self::derive(self.state, &[self.increment, id])
    }

    /// How many draws have been consumed.
    #[inline]
    pub const fn draws(&self) -> u64 {
        self.draws
    }

    /// 32 random bits. One draw.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        let mut generator = Pcg32::from_state(self.state, self.increment >> 1);
        let bits = generator.next_u32();
        self.state = generator.state();
        self.draws = self.draws.wrapping_add(1);
        bits
    }

    /// 64 random bits, the low half first. Two draws.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let low = u64::from(self.next_u32());
        low | u64::from(self.next_u32()) << 32
    }

    /// An integer from 0 up to but excluding `count`, or 0 if that is. One draw.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.next_u32()) * u64::from(count)) >> 32) as u32
    }

    /// An integer from `low` to `high`, both included, in either order. One draw.
    #[inline]
    pub fn range(&mut self, low: i32, high: i32) -> i32 {
        let count = u64::from(low.abs_diff(high)) + 1;
        low.min(high).wrapping_add_unsigned(((u64::from(self.next_u32()) * count) >> 32) as u32)
    }

    /// A number from 0 up to but excluding 1. One draw.
    #[inline]
    pub fn fraction(&mut self) -> Fixed {
        Fixed::from_raw(self.next_u32().into())
    }

    /// A number from the lower of `a` and `b` up to but excluding the higher; `a` if they are
    /// equal. Two draws.
    #[inline]
    pub fn fixed_range(&mut self, a: Fixed, b: Fixed) -> Fixed {
        let offset = high(self.next_u64(), a.raw().abs_diff(b.raw()));
        Fixed::from_raw(a.min(b).raw().wrapping_add_unsigned(offset))
    }

    /// True with this probability: never at 0 or less, always at 1 or more. One draw.
    #[inline]
    pub fn chance(&mut self, probability: Fixed) -> bool {
        self.fraction() < probability
    }
}

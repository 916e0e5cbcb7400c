//! The random number generator.

use bytemuck::{Pod, Zeroable};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::trigonometry::sine_and_cosine;
use super::wide::high;
use super::{Box2, Box3, Circle, Fixed, Vector, Vector2};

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

    /// An integer from 0 up to but excluding `count`, or 0 if `count` is 0. One draw.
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

    /// One of `items`, or `None` if there are none. One draw, even then.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// An index, with a chance in proportion to its weight, or `None` if all are zero. Two draws,
    /// even then.
    pub fn pick_weighted(&mut self, weights: &[u32]) -> Option<usize> {
        let total = weights.iter().fold(0, |sum: u64, &weight| sum.saturating_add(weight.into()));
        let (chosen, mut sum) = (high(self.next_u64(), total), 0_u64);
        weights.iter().position(|&weight| {
            sum = sum.saturating_add(weight.into());
            chosen < sum
        })
    }

    /// Moves `count` different items, or all if there are fewer, to the front in random order
    /// and returns them. One draw for each.
    pub fn pick_n<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        let count = count.min(items.len());
        for place in 0..count {
            items.swap(place, place + self.index(items.len() - place));
        }
        &mut items[..count]
    }

    /// Puts `items` in random order. One draw for each.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.pick_n(items, usize::MAX);
    }

    /// A uniformly distributed point in a 2D box. Four draws.
    pub fn point_in_box2(&mut self, area: Box2) -> Vector2 {
        let x = self.fixed_range(area.low.x, area.high.x);
        Vector2::new(x, self.fixed_range(area.low.y, area.high.y))
    }

    /// A uniformly distributed point in a 3D box. Six draws.
    pub fn point_in_box3(&mut self, volume: Box3) -> Vector {
        let point = self.point_in_box2(Box2::new(volume.low.xy(), volume.high.xy()));
        point.with_z(self.fixed_range(volume.low.z, volume.high.z))
    }

    /// A uniformly distributed point in a circle, or its centre if the circle is empty. Two draws.
    pub fn point_in_circle(&mut self, circle: Circle) -> Vector2 {
        let direction = self.direction2();
        // Falls just short, so that rounding never puts the point outside.
        let share = self.fraction().sqrt().min(Fixed::ONE - Fixed::EPSILON);
        let distance = (circle.radius * share - Fixed::EPSILON).max(Fixed::ZERO);
        circle.center + direction.with_length(distance)
    }

    /// A unit vector in the plane. One draw.
    pub fn direction2(&mut self) -> Vector2 {
        let (y, x) = sine_and_cosine(u64::from(self.next_u32()) << 32, false);
        Vector2::new(x, y)
    }

    /// A uniformly distributed unit vector in 3D. Two draws.
    pub fn direction(&mut self) -> Vector {
        let around = self.direction2();
        let z = self.fraction() * 2 + Fixed::EPSILON - Fixed::ONE;
        (around * (Fixed::ONE - z * z).sqrt()).with_z(z)
    }

    #[inline]
    fn index(&mut self, count: usize) -> usize {
        high(u64::from(self.next_u32()) << 32, count as u64) as usize
    }
}

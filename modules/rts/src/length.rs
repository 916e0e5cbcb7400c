//! Sets the length of small integer vectors without a root or a division.
//!
//! Results are up to 0.1% short. Rounding can add less than two units, and no more.

use samestep_core::math::Squared;

const TABLE_BITS: u32 = 11;

/// Entry `i` is 2^21 / √(i + 1), rounded down. Only the top three quarters are used.
static INVERSE_ROOTS: [u32; 1 << TABLE_BITS] = {
    let mut table = [0; 1 << TABLE_BITS];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1u64 << 42) / (index as u64 + 1)).isqrt() as u32;
        index += 1;
    }
    table
};

/// The factor, in 65536ths, that brings `vector` to `length`.
#[inline(always)]
fn factor_to([x, y]: [i32; 2], length: i32) -> i64 {
    let squared = (i64::from(x).pow(2) as u64 + i64::from(y).pow(2) as u64) << 1 | 2;
    let halved_zeros = squared.leading_zeros() / 2;
    let index = (squared << (2 * halved_zeros)) >> (64 - TABLE_BITS);
    let product = u64::from(INVERSE_ROOTS[index as usize]) * length as u64;
    (product >> (31 - halved_zeros)) as i64
}

#[inline(always)]
pub(crate) fn dot(a: [i32; 2], b: [i32; 2]) -> i64 {
    i64::from(a[0]) * i64::from(b[0]) + i64::from(a[1]) * i64::from(b[1])
}

#[inline(always)]
pub(crate) fn minus(a: [i32; 2], b: [i32; 2]) -> [i32; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

/// The square root, rounded down. It is quicker than `isqrt`.
#[inline]
pub(crate) fn root(square: u64) -> i64 {
    let nearest = Squared::from_raw(square.into()).sqrt().raw();
    nearest - i64::from(i128::from(nearest).pow(2) > i128::from(square))
}

/// `value * factor / 65536`, rounded down.
#[inline(always)]
pub(crate) fn scale(value: i32, factor: i32) -> i32 {
    ((i64::from(value) * i64::from(factor)) >> 16) as i32
}

/// `vector`, shortened if it is longer than `limit`, and otherwise by at most one part in 65536.
#[inline(always)]
pub(crate) fn limit_length(vector: [i32; 2], limit: i32) -> [i32; 2] {
    let factor = factor_to(vector, limit);
    // A plain minimum is compiled to a branch, which a crowd makes unpredictable.
    let factor = (factor | (0xffff - factor) >> 63) as i32 & 0xffff;
    [scale(vector[0], factor), scale(vector[1], factor)]
}

/// `vector` with the given length. Zero stays zero.
#[inline(always)]
pub(crate) fn with_length(vector: [i32; 2], length: i32) -> [i32; 2] {
    let factor = factor_to(vector, length);
    vector.map(|part| ((i64::from(part) * factor) >> 16) as i32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]
        #[test]
        fn lengths_are_close_and_never_long(
            x in -(1i32 << 24)..1 << 24, y in -(1i32 << 24)..1 << 24,
            shift in 0..16, length in 1i32 << 20..1 << 24,
        ) {
            let vector = [x >> shift, (y >> shift) | 64];
            let [x, y] = with_length(vector, length).map(i64::from);
            let length = i64::from(length);
            prop_assert!(x * x + y * y < (length + 2).pow(2));
            prop_assert!((x * x + y * y).isqrt() >= length - length / 700);
        }
    }
}

//! The crowd's lanes in AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::lanes::{Kernel, Lanes, WIDTH};

/// Proof that the processor has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    pub(super) fn enter(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,bmi2,lzcnt,popcnt")]
        fn run(lanes: Avx2, kernel: impl Kernel) {
            kernel.run(lanes);
        }
        // SAFETY: `detect` found these four features before it made `self`.
        unsafe { run(self, kernel) }
    }
}

/// The compiler sees through the intrinsic, and then widens some of these products to 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn mul_high(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: the instruction is part of AVX2, and touches only the registers named.
    unsafe {
        std::arch::asm!(
            "vpmulhw {}, {}, {}",
            lateout(ymm_reg) product,
            in(ymm_reg) a,
            in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

macro_rules! instructions {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, a: __m256i, b: __m256i) -> __m256i {
            // SAFETY: `self` proves that the processor has AVX2.
            unsafe { $instruction(a, b) }
        }
    )*};
}

impl Lanes for Avx2 {
    type Words = __m256i;
    type Sums = __m256i;

    instructions! {
        add = _mm256_add_epi16;
        sub = _mm256_sub_epi16;
        min = _mm256_min_epi16;
        max = _mm256_max_epi16;
        mul = _mm256_mullo_epi16;
        mul_high = mul_high;
        and = _mm256_and_si256;
        clear = _mm256_andnot_si256;
        equal = _mm256_cmpeq_epi16;
        greater = _mm256_cmpgt_epi16;
    }

    #[inline(always)]
    fn splat(self, value: i16) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_set1_epi16(value) }
    }

    #[inline(always)]
    fn load(self, values: &[i16; WIDTH]) -> __m256i {
        bytemuck::cast(*values)
    }

    #[inline(always)]
    fn no_sums(self) -> __m256i {
        self.splat(0)
    }

    #[inline(always)]
    fn add_products(self, sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) }
    }

    #[inline(always)]
    fn totals(self, a: __m256i, b: __m256i) -> [i32; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        let both = unsafe {
            let eight = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let upper = _mm256_extracti128_si256::<1>(eight);
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), upper);
            _mm_cvtsi128_si64(_mm_add_epi32(four, _mm_unpackhi_epi64(four, four)))
        };
        bytemuck::cast(both)
    }
}

//! Sixteen 16-bit lanes, so that the crowd's arithmetic is written once for every processor.

use wide::{i16x8, i32x4};

/// How many neighbours one vector holds.
pub(super) const WIDTH: usize = 16;

/// A set of instructions. Every one gives the same bits, and every operation wraps.
pub(super) trait Lanes: Copy {
    type Words: Copy;
    /// Partial 32-bit sums. Only their total is defined.
    type Sums: Copy;

    fn splat(self, value: i16) -> Self::Words;
    fn load(self, values: &[i16; WIDTH]) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn min(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn mul(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// `a * b / 65536`, rounded down.
    fn mul_high(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// `b` without the bits of `a`.
    fn clear(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// All ones in the lanes that are equal.
    fn equal(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// All ones in the lanes where `a` is greater.
    fn greater(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn no_sums(self) -> Self::Sums;
    /// Adds the product of each pair of lanes to `sums`.
    fn add_products(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums;
    fn totals(self, a: Self::Sums, b: Self::Sums) -> [i32; 2];

    /// All ones in the first `count` lanes.
    #[inline(always)]
    fn first(self, count: i16) -> Self::Words {
        const NUMBERS: [i16; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        self.greater(self.splat(count), self.load(&NUMBERS))
    }

    #[inline(always)]
    fn load_at(self, values: &[i16], start: usize) -> Self::Words {
        self.load(values[start..start + WIDTH].first_chunk().expect("the slice is one vector long"))
    }
}

/// What the target always has: SSE2, NEON, or plain integers.
#[derive(Clone, Copy)]
pub(super) struct Portable;

macro_rules! on_halves {
    ($($name:ident($a:ident, $b:ident) = $half:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Words, b: Self::Words) -> Self::Words {
            [{ let ($a, $b) = (a[0], b[0]); $half }, { let ($a, $b) = (a[1], b[1]); $half }]
        }
    )*};
}

impl Lanes for Portable {
    type Words = [i16x8; 2];
    type Sums = i32x4;

    on_halves! {
        add(a, b) = a + b;
        sub(a, b) = a - b;
        min(a, b) = a.min(b);
        max(a, b) = a.max(b);
        mul(a, b) = a * b;
        mul_high(a, b) = a.mul_keep_high(b);
        and(a, b) = a & b;
        clear(a, b) = !a & b;
        equal(a, b) = a.simd_eq(b);
        greater(a, b) = a.simd_gt(b);
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Self::Words {
        [i16x8::splat(value); 2]
    }

    #[inline(always)]
    fn load(self, values: &[i16; WIDTH]) -> Self::Words {
        bytemuck::cast(*values)
    }

    #[inline(always)]
    fn no_sums(self) -> i32x4 {
        i32x4::splat(0)
    }

    #[inline(always)]
    fn add_products(self, sums: i32x4, a: Self::Words, b: Self::Words) -> i32x4 {
        sums + a[0].dot(b[0]) + a[1].dot(b[1])
    }

    #[inline(always)]
    fn totals(self, a: i32x4, b: i32x4) -> [i32; 2] {
        [a.reduce_add(), b.reduce_add()]
    }
}

/// Work that is compiled once for each set of instructions. `run` must be `#[inline(always)]`.
pub(super) trait Kernel {
    fn run<L: Lanes>(self, lanes: L);
}

/// Runs `kernel` with AVX2 if that is allowed and the processor has it.
pub(super) fn dispatch(allow_avx2: bool, kernel: impl Kernel) {
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = super::avx2::Avx2::detect().filter(|_| allow_avx2) {
        return lanes.enter(kernel);
    }
    let _ = allow_avx2;
    kernel.run(Portable);
}

/// Runs work that has no lanes, but counts bits faster with the instructions that come with AVX2.
pub(crate) fn dispatch_scalar(allow_avx2: bool, work: impl FnOnce()) {
    struct Scalar<F>(F);
    impl<F: FnOnce()> Kernel for Scalar<F> {
        #[inline(always)]
        fn run<L: Lanes>(self, _: L) {
            self.0();
        }
    }
    dispatch(allow_avx2, Scalar(work));
}

//! Works on several runs of neighbours at once.
//!
//! The arithmetic for one vector is a long chain, in which each step waits for the last. Taking the
//! steps of several chains in turn keeps the processor busy.

use super::grid::Run;
use super::lanes::{Lanes, WIDTH};

/// The operations of `L`, each on `N` vectors.
#[derive(Clone, Copy)]
pub(super) struct Abreast<L, const N: usize>(pub(super) L);

pub(super) type Vectors<L, const N: usize> = [<L as Lanes>::Words; N];

macro_rules! on_each {
    ($($name:ident)*) => {$(
        #[inline(always)]
        pub(super) fn $name(self, mut a: Vectors<L, N>, b: Vectors<L, N>) -> Vectors<L, N> {
            for (a, b) in a.iter_mut().zip(b) {
                *a = self.0.$name(*a, b);
            }
            a
        }
    )*};
}

impl<L: Lanes, const N: usize> Abreast<L, N> {
    on_each!(add sub min max mul mul_high and clear equal);

    #[inline(always)]
    pub(super) fn splat(self, value: i16) -> Vectors<L, N> {
        [self.0.splat(value); N]
    }

    /// The values of the first vector of each run.
    #[inline(always)]
    pub(super) fn load(self, values: &[i16], runs: &[Run; N]) -> Vectors<L, N> {
        let mut vectors = self.splat(0);
        for (vector, run) in vectors.iter_mut().zip(runs) {
            *vector = self.0.load_at(values, run.start as usize);
        }
        vectors
    }

    /// All ones in those of their lanes that are within the runs.
    #[inline(always)]
    pub(super) fn within(self, runs: &[Run; N]) -> Vectors<L, N> {
        let mut vectors = self.splat(0);
        for (vector, run) in vectors.iter_mut().zip(runs) {
            *vector = self.0.first(run.length as i16);
        }
        vectors
    }

    #[inline(always)]
    pub(super) fn add_products(
        self,
        mut sums: L::Sums,
        a: Vectors<L, N>,
        b: Vectors<L, N>,
    ) -> L::Sums {
        for (a, b) in a.into_iter().zip(b) {
            sums = self.0.add_products(sums, a, b);
        }
        sums
    }
}

/// Drops the first vector of each run. Returns whether anything is left.
#[inline(always)]
pub(super) fn go_on(runs: &mut [Run]) -> bool {
    let has_more = runs.iter().fold(false, |any, run| any | (run.length > WIDTH as u32));
    if has_more {
        for run in runs {
            let done = run.length.min(WIDTH as u32);
            (run.start, run.length) = (run.start + done, run.length - done);
        }
    }
    has_more
}

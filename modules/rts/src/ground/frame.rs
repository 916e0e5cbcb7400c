//! Breaks ties in such a way that a mirrored question gets the mirrored answer.

use std::ops::Neg;

/// A choice of axes: one of the eight ways to turn or mirror the map.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    flips: [bool; 2],
    swaps: bool,
}

impl Frame {
    /// The axes in which two points, given from the middle of the map, look the same however the
    /// map is turned or mirrored. The second decides only what the first leaves open.
    pub(super) fn new([a, b]: [[i64; 2]; 2]) -> Self {
        let far = |axis: usize| (a[axis].unsigned_abs(), b[axis].unsigned_abs());
        Self { flips: [0, 1].map(|axis| (a[axis], b[axis]) > (0, 0)), swaps: far(1) > far(0) }
    }

    /// Whether the frame counts down along an axis of the map.
    #[inline]
    pub(super) fn flips(self, axis: usize) -> bool {
        self.flips[axis]
    }

    /// An offset on the map, in the frame's axes.
    #[inline]
    pub(super) fn apply<T: Copy + Neg<Output = T>>(self, offset: [T; 2]) -> [T; 2] {
        self.swap(self.flip(offset))
    }

    /// An offset in the frame's axes, on the map.
    #[inline]
    pub(super) fn undo<T: Copy + Neg<Output = T>>(self, offset: [T; 2]) -> [T; 2] {
        self.flip(self.swap(offset))
    }

    /// Orders points, whose coordinates fit 16 bits, by the frame's rows and then its columns.
    #[inline]
    pub(super) fn rank(self, point: [i32; 2]) -> u32 {
        let part = |axis: usize| point[axis] as u16 ^ u16::from(self.flips[axis]).wrapping_neg();
        let [column, row] = self.swap([part(0), part(1)]);
        u32::from(row) << 16 | u32::from(column)
    }

    /// The point that has a rank.
    #[inline]
    pub(super) fn point(self, rank: u32) -> [i32; 2] {
        let parts = self.swap([rank as u16, (rank >> 16) as u16]);
        let part = |axis: usize| parts[axis] ^ u16::from(self.flips[axis]).wrapping_neg();
        [part(0).into(), part(1).into()]
    }

    #[inline]
    fn flip<T: Copy + Neg<Output = T>>(self, parts: [T; 2]) -> [T; 2] {
        [0, 1].map(|axis| if self.flips[axis] { -parts[axis] } else { parts[axis] })
    }

    #[inline]
    fn swap<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.swaps { [y, x] } else { [x, y] }
    }
}

//! A grid of bits that can be read 56 at a time from any cell.

/// How many bits of a word from `ahead` or `behind` are cells.
pub(super) const SPAN: u32 = 56;
/// Clear bits before the first row and after the last, so that reads never leave the bytes.
const MARGIN: usize = 64;

/// Cuts a rectangle's rows into pieces of at most `span` cells: the column, row and length of each.
pub(super) fn pieces(
    [[left, top], [right, bottom]]: [[i32; 2]; 2],
    span: u32,
) -> impl Iterator<Item = (i32, i32, i32)> {
    let row = move |y| (left..right).step_by(span as usize).map(move |x| (x, y));
    (top..bottom).flat_map(row).map(move |(x, y)| (x, y, (right - x).min(span as i32)))
}

/// Rows of bits inside a border of clear ones, one cell wide.
#[derive(Clone)]
pub(crate) struct BitGrid {
    bytes: Vec<u8>,
    /// The distance between rows, in bits.
    pub(super) stride: usize,
}

impl BitGrid {
    pub(crate) fn new(width: i32, height: i32) -> Self {
        let stride = width as usize + 2;
        Self { bytes: vec![0; (stride * (height as usize + 2) + 2 * MARGIN) / 8 + 1], stride }
    }

    /// Where a cell of the grid or its border is.
    #[inline]
    pub(super) fn index(&self, x: i32, y: i32) -> usize {
        MARGIN + (y + 1) as usize * self.stride + (x + 1) as usize
    }

    #[inline]
    pub(super) fn get(&self, x: i32, y: i32) -> bool {
        let index = self.index(x, y);
        self.bytes[index / 8] >> (index % 8) & 1 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, x: i32, y: i32, value: bool) {
        let index = self.index(x, y);
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(value) << (index % 8);
    }

    /// Sets `count` cells of a row, at most `SPAN`, to the lowest bits of `bits`.
    #[inline]
    pub(super) fn write(&mut self, x: i32, y: i32, count: i32, bits: u64) {
        let index = self.index(x, y);
        let mask = ((1 << count) - 1) << (index % 8);
        let word = self.word(index / 8) & !mask | bits << (index % 8) & mask;
        self.bytes[index / 8..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// The cells of a row from `x` on, with that one lowest.
    #[inline]
    pub(super) fn read(&self, x: i32, y: i32) -> u64 {
        self.ahead(self.index(x, y))
    }

    #[inline]
    fn word(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.bytes[byte..byte + 8].try_into().expect("eight bytes"))
    }

    /// The bits from `index` on, with that one lowest.
    #[inline]
    pub(super) fn ahead(&self, index: usize) -> u64 {
        self.word(index / 8) >> (index % 8)
    }

    /// The bits up to `index`, with that one highest.
    #[inline]
    pub(super) fn behind(&self, index: usize) -> u64 {
        self.word(index / 8 - 7) << (7 - index % 8)
    }

    /// The first column from `x` on in row `y` that is not `value`, or `end` if that is earlier.
    #[inline]
    pub(crate) fn end_of_run(&self, [mut x, y]: [i32; 2], value: bool, end: i32) -> i32 {
        let flip = if value { u64::MAX } else { 0 };
        while x < end {
            let length = (self.ahead(self.index(x, y)) ^ flip).trailing_zeros();
            x += length.min(SPAN) as i32;
            if length < SPAN {
                break;
            }
        }
        x.min(end)
    }

    /// Whether row `y` is set from `left` to `right` inclusive.
    #[inline]
    pub(super) fn all(&self, left: i32, right: i32, y: i32) -> bool {
        let (mut index, end) = (self.index(left, y), self.index(right + 1, y));
        while index < end {
            let wanted = (end - index).min(SPAN as usize);
            if (self.ahead(index).trailing_ones() as usize) < wanted {
                return false;
            }
            index += wanted;
        }
        true
    }
}

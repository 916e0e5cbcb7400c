//! Which open nodes are connected, kept as spans of rows.
//!
//! Spans are joined within bands of rows, and then the bands to each other. So a change reads only
//! the nodes of its own bands.

use std::ops::Range;
use std::sync::Arc;

use super::bits::BitGrid;
use super::frame::Frame;
use super::layer::Node;

const BAND_ROWS: i32 = 32;

/// Open nodes that can all reach each other. Valid until the ground changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region(u32);

#[derive(Clone, Copy)]
struct Span {
    start: u16,
    end: u16,
    /// Which of its band's connected parts it is in.
    part: u32,
}

#[derive(Default)]
struct Band {
    spans: Vec<Span>,
    /// The first span of each row, then the number of spans.
    rows: Vec<u32>,
    parts: u32,
}

#[derive(Clone)]
pub(super) struct Regions {
    /// Each with the number of its first part.
    bands: Vec<(Option<Arc<Band>>, u32)>,
    /// The region of each part.
    regions: Vec<u32>,
}

impl Band {
    fn new(open: &BitGrid, width: i32, rows: Range<i32>) -> Self {
        let mut band = Self { rows: vec![0], ..Self::default() };
        for y in rows.clone() {
            let mut start = open.end_of_run([0, y], false, width);
            while start < width {
                let (end, part) =
                    (open.end_of_run([start, y], true, width), band.spans.len() as u32);
                band.spans.push(Span { start: start as u16, end: end as u16, part });
                start = open.end_of_run([end, y], false, width);
            }
            band.rows.push(band.spans.len() as u32);
        }
        let mut parents: Vec<_> = (0..band.spans.len() as u32).collect();
        for y in 1..rows.len() as i32 {
            join(&mut parents, (band.row(y - 1), 0), (band.row(y), 0));
        }
        band.parts = number_sets(&mut parents);
        band.spans.iter_mut().zip(parents).for_each(|(span, part)| span.part = part);
        band.spans.shrink_to_fit();
        band
    }

    fn row(&self, y: i32) -> &[Span] {
        match self.rows.get(y as usize..) {
            Some(&[first, end, ..]) => &self.spans[first as usize..end as usize],
            _ => &[],
        }
    }
}

/// A row's spans, and what to add to the numbers of their parts.
type Row<'a> = (&'a [Span], u32);

/// Unites the sets of the spans of two rows that touch. A set's root is its lowest member.
fn join(parents: &mut [u32], (mut upper, upper_base): Row<'_>, (mut lower, lower_base): Row<'_>) {
    while let ([above, ..], [below, ..]) = (upper, lower) {
        if above.start < below.end && below.start < above.end {
            let [a, b] = [upper_base + above.part, lower_base + below.part].map(|mut member| {
                while parents[member as usize] != member {
                    parents[member as usize] = parents[parents[member as usize] as usize];
                    member = parents[member as usize];
                }
                member
            });
            parents[a.max(b) as usize] = a.min(b);
        }
        if above.end < below.end { upper = &upper[1..] } else { lower = &lower[1..] }
    }
}

/// Replaces each member's parent with the number of its set. Returns how many sets there are.
fn number_sets(parents: &mut [u32]) -> u32 {
    let mut sets = 0;
    for member in 0..parents.len() {
        let parent = parents[member] as usize;
        parents[member] = if parent == member { sets } else { parents[parent] };
        sets += u32::from(parent == member);
    }
    sets
}

impl Regions {
    pub(super) fn new(height: i32) -> Self {
        Self {
            bands: vec![(None, 0); ((height - 1) / BAND_ROWS + 1) as usize],
            regions: Vec::new(),
        }
    }

    /// Has the next `rebuild` read these rows.
    pub(super) fn forget(&mut self, rows: Range<i32>) {
        let [first, last] = [rows.start, rows.end - 1].map(|row| (row / BAND_ROWS) as usize);
        self.bands[first..=last].fill((None, 0));
    }

    pub(super) fn rebuild(&mut self, open: &BitGrid, width: i32, height: i32) {
        let (tops, mut parts) = ((0..height).step_by(BAND_ROWS as usize), 0);
        for ((band, base), top) in self.bands.iter_mut().zip(tops.clone()) {
            let rows = top..height.min(top + BAND_ROWS);
            *base = parts;
            parts += band.get_or_insert_with(|| Arc::new(Band::new(open, width, rows))).parts;
        }
        let mut parents = std::mem::take(&mut self.regions);
        parents.clear();
        parents.extend(0..parts);
        tops.for_each(|top| join(&mut parents, self.row(top - 1), self.row(top)));
        number_sets(&mut parents);
        self.regions = parents;
    }

    fn row(&self, y: i32) -> Row<'_> {
        match self.bands.get(y.div_euclid(BAND_ROWS) as usize) {
            Some((Some(band), base)) => (band.row(y % BAND_ROWS), *base),
            _ => (&[], 0),
        }
    }

    pub(super) fn at(&self, [x, y]: Node) -> Option<Region> {
        let (row, base) = self.row(y);
        let span = row.get(row.partition_point(|span| i32::from(span.end) <= x))?;
        (i32::from(span.start) <= x).then(|| Region(self.regions[(base + span.part) as usize]))
    }

    /// The nearest open node that is at most `reach` away.
    pub(super) fn nearest(
        &self,
        [x, y]: Node,
        region: Option<Region>,
        reach: i32,
        frame: Frame,
    ) -> Option<Node> {
        let mut best = (reach * reach + 1, 0);
        for away in 0..=reach {
            if away * away > best.0 {
                break;
            }
            for y in [y - away, y + away] {
                let (row, base) = self.row(y);
                let (before, after) =
                    row.split_at(row.partition_point(|it| i32::from(it.end) <= x));
                let offer = |best: &mut (i32, u32), span: &Span| {
                    let column = x.clamp(span.start.into(), i32::from(span.end) - 1);
                    let squared = (column - x).pow(2) + away * away;
                    if region.is_none_or(|it| it.0 == self.regions[(base + span.part) as usize]) {
                        *best = (*best).min((squared, frame.rank([column, y])));
                    }
                    squared >= best.0
                };
                _ = after.iter().any(|span| offer(&mut best, span));
                _ = before.iter().rev().any(|span| offer(&mut best, span));
            }
        }
        (best.0 <= reach * reach).then(|| frame.point(best.1))
    }
}

//! Sorts out streams of units that meet: opposed ones form lanes, and crossing ones take turns.
//!
//! Avoidance alone sees only the next unit, and armies must settle this well before they touch. A
//! stream is all the units that have one goal. Half of its units mark the cells that they are in,
//! and the rest claim cells ahead. Each team has cells of its own, with its units and the marks of
//! the others that it sees. Lengths are in 2^-16 m.

use samestep_core::record;

use crate::length::{dot, with_length};

/// Cells are 4 m wide.
const CELL_BITS: u32 = 18;
/// The grid wraps round after this many cells, so it needs no bounds.
const SIDE: usize = 256;
/// The low bits of a stream's key tell apart the parts of the world that share a cell.
const PART_BITS: u32 = 10;
/// The least flow that others wait for: about that of three small units.
const BUSY: i64 = 40;
/// How many metres ahead each of four units marks.
const LEADS: [i32; 4] = [0, 6, 0, 12];
/// How many metres ahead a unit looks for those who come the opposite way.
const FAR: i32 = 11;
/// How many cells back a queue can reach.
const LONGEST_QUEUE: u8 = 24;

/// A unit as the traffic knows it.
#[derive(Clone, Copy, Default)]
pub(super) struct Traveller {
    pub(super) at: [i32; 2],
    /// Its stream's. The highest has the right of way.
    pub(super) rank: u16,
    pub(super) team: u8,
}

/// What a travelling unit adds to the traffic.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    key: u32,
    cell: u16,
    /// Its direction, longer for a larger unit.
    flow: [i8; 2],
    /// See [`Advice::queue`].
    queue: u8,
    is_claim: bool,
}

impl Trace {
    /// `number` differs from unit to unit.
    #[inline]
    pub(super) fn new(unit: Traveller, flow: [i8; 2], advice: Advice, number: u32) -> Self {
        let (Traveller { at, rank, team }, queue) = (unit, advice.queue());
        let lead = LEADS[(number.wrapping_mul(0x9e37_79b9) >> 30) as usize] * i32::from(queue == 0);
        let way = with_length(flow.map(|part| i32::from(part) << 8), lead << 16);
        let (cell, part) = locate([at[0] + way[0], at[1] + way[1]]);
        let key = u32::from(rank) << 16 | u32::from(team) << PART_BITS | part;
        Self { key, cell, flow, queue, is_claim: lead != 0 }
    }

    /// Only friends know where a stream is about to be.
    #[inline]
    pub(super) fn is_claim(&self) -> bool {
        self.is_claim
    }
}

#[derive(Clone, Copy)]
struct Stream {
    /// Its rank, its team, and the part of the world that it is in.
    key: u32,
    /// Of those who are here, and of those who are coming.
    flows: [[i16; 2]; 2],
    queue: u8,
}

/// Of the streams in a cell, only the highest and the lowest are kept, whatever order they come in.
#[derive(Clone, Copy)]
struct Cell {
    streams: [Stream; 2],
    index: u16,
    /// The team that it is for.
    team: u8,
    /// Where the same cell of a further team is in `others`, if anywhere.
    next: u32,
}

record! {
    /// What a unit should do about the traffic ahead. The default is to go on.
    pub(crate) struct Advice {
        code: u8,
    }
}

impl Advice {
    /// Others come the opposite way.
    pub(super) const KEEP_TO_SIDE: Self = Self { code: u8::MAX };

    /// Unless this is 0 the unit stands, and so do those up to so many cells behind it.
    #[inline]
    pub(super) fn queue(self) -> u8 {
        if self.code <= LONGEST_QUEUE { self.code } else { 0 }
    }
}

pub(super) struct Traffic {
    /// Where each cell is in `cells`. It is stale unless that cell names it.
    slots: Vec<u16>,
    cells: Vec<Cell>,
    others: Vec<Cell>,
}

/// The index of a point's cell, and which of the parts of the world that share it the point is in.
#[inline]
fn locate(at: [i32; 2]) -> (u16, u32) {
    let [x, y] = at.map(|part| (part >> CELL_BITS) as u32);
    let (column, row) = (x as usize % SIDE, y as usize % SIDE);
    ((row * SIDE + column) as u16, x >> 8 & 0x1f | y >> 3 & 0x3e0)
}

/// The point so many metres along `unit`, which is 2^20 long.
#[inline]
fn ahead(at: [i32; 2], unit: [i32; 2], metres: i32) -> [i32; 2] {
    [0, 1].map(|axis| at[axis] + (unit[axis] >> 4) * metres)
}

/// A flow's part along `unit`, and the square of the whole.
#[inline]
fn along(flow: [i32; 2], unit: [i32; 2]) -> (i64, i64) {
    (dot(flow, unit) / (1 << 20), dot(flow, flow))
}

#[inline]
fn is_busy(flow: [i32; 2]) -> bool {
    dot(flow, flow) >= BUSY.pow(2)
}

#[inline]
fn crosses(flow: [i32; 2], unit: [i32; 2]) -> bool {
    let (along, squared) = along(flow, unit);
    is_busy(flow) && 2 * along * along <= squared
}

impl Stream {
    #[inline]
    fn rank(&self) -> u16 {
        (self.key >> 16) as u16
    }

    #[inline]
    fn present(&self) -> [i32; 2] {
        self.flows[0].map(i32::from)
    }

    #[inline]
    fn whole(&self) -> [i32; 2] {
        [0, 1].map(|axis| i32::from(self.flows[0][axis]) + i32::from(self.flows[1][axis]))
    }
}

impl Cell {
    #[inline]
    fn stream(&self, rank: u16) -> Option<&Stream> {
        self.streams.iter().find(|stream| stream.rank() == rank)
    }

    #[inline]
    fn opposes(&self, Traveller { rank, .. }: Traveller, unit: [i32; 2]) -> bool {
        self.streams.iter().filter(|stream| stream.rank() != rank).any(|stream| {
            let (along, squared) = along(stream.whole(), unit);
            along < 0 && 2 * along * along > squared
        })
    }
}

impl Traffic {
    pub(super) fn new() -> Self {
        Self { slots: vec![0; SIDE * SIDE], cells: Vec::new(), others: Vec::new() }
    }

    /// Empties it, and makes room for `usual` cells.
    pub(super) fn clear(&mut self, usual: usize) {
        self.cells.clear();
        self.cells.reserve(usual);
        self.others.clear();
        self.others.reserve(usual / 4);
    }

    /// Shows a trace to one team.
    #[inline]
    pub(super) fn mark(&mut self, trace: Trace, team: u8) {
        let Trace { key, cell: index, flow, queue, is_claim } = trace;
        let mut new = Stream { key, flows: [[0; 2]; 2], queue };
        new.flows[usize::from(is_claim)] = flow.map(i16::from);
        let slot = &mut self.slots[usize::from(index)];
        let fresh = |next| Cell { streams: [new; 2], index, team, next };
        let Some(mut cell) = self.cells.get_mut(usize::from(*slot)).filter(|it| it.index == index)
        else {
            *slot = self.cells.len() as u16;
            return self.cells.push(fresh(u32::MAX));
        };
        if cell.team != team {
            let mut at = cell.next as usize;
            while let Some(other) = self.others.get(at).filter(|other| other.team != team) {
                at = other.next as usize;
            }
            if at >= self.others.len() {
                let next = std::mem::replace(&mut cell.next, self.others.len() as u32);
                return self.others.push(fresh(next));
            }
            cell = &mut self.others[at];
        }
        let replaces = [new.key > cell.streams[0].key, new.key < cell.streams[1].key];
        for (stream, replaces) in cell.streams.iter_mut().zip(replaces) {
            if stream.key == new.key {
                let sum = &mut stream.flows[usize::from(is_claim)];
                *sum = [0, 1].map(|axis| sum[axis].wrapping_add(flow[axis].into()));
                stream.queue = stream.queue.max(queue);
            } else if replaces {
                *stream = new;
            }
        }
    }

    #[inline]
    fn cell(&self, at: [i32; 2], team: u8) -> Option<&Cell> {
        let (index, part) = locate(at);
        let slot = usize::from(self.slots[usize::from(index)]);
        let mut cell = self.cells.get(slot).filter(|cell| cell.index == index)?;
        while cell.team != team {
            cell = self.others.get(cell.next as usize)?;
        }
        (cell.streams[0].key % (1 << PART_BITS) == part).then_some(cell)
    }

    /// Whether others come the opposite way within 30 m. `unit` is the direction, 2^20 long.
    pub(super) fn is_opposed(&self, traveller: Traveller, unit: [i32; 2]) -> bool {
        let Traveller { at, team, .. } = traveller;
        let cells = (0..8).filter_map(|cells| self.cell(ahead(at, unit, 2 + 4 * cells), team));
        cells.into_iter().any(|cell| cell.opposes(traveller, unit))
    }

    /// `unit` is the direction, 2^20 long.
    pub(super) fn advise(&self, traveller: Traveller, unit: [i32; 2]) -> Advice {
        let (mut advice, Traveller { at, rank, team }) = (Advice::default(), traveller);
        for metres in [2, 6, FAR] {
            let Some(cell) = self.cell(ahead(at, unit, metres), team) else { continue };
            let [highest, lowest] = &cell.streams;
            if highest.rank() == rank && lowest.rank() == rank && highest.queue == 0 {
                continue;
            }
            if cell.opposes(traveller, unit) {
                advice = Advice::KEEP_TO_SIDE;
            } else if metres < FAR
                && let Some(code) = self.queue_for(cell, traveller, unit)
            {
                return Advice { code };
            }
        }
        advice
    }

    /// How far back the queue reaches, if a unit must wait before `cell`.
    fn queue_for(&self, cell: &Cell, traveller: Traveller, unit: [i32; 2]) -> Option<u8> {
        let Traveller { at, rank, team } = traveller;
        let ([highest, lowest], own) = (&cell.streams, self.cell(at, team));
        let flows = |stream: &Stream| stream.queue == 0 && is_busy(stream.whole());
        // One that is in the other stream's way already had better get out of it.
        if own.is_some_and(|own| own.streams.iter().any(|it| it.rank() != rank && flows(it))) {
            return None;
        }
        let must_yield = highest.rank() > rank && flows(highest) && crosses(highest.whole(), unit);
        // A stream that has the right of way still lets the last of the other one clear.
        let is_clearing = (highest.rank() == rank && lowest.rank() != rank && lowest.queue == 0)
            && is_busy(highest.whole())
            && !is_busy(highest.present())
            && crosses(lowest.present(), unit);
        if must_yield || is_clearing {
            return Some(LONGEST_QUEUE);
        }
        let queue = cell.stream(rank)?.queue;
        (queue > 1 && own.is_none_or(|own| own.index != cell.index)).then(|| queue - 1)
    }
}

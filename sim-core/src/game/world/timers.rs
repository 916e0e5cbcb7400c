//! Messages that wait for their tick.

use bytemuck::{Pod, Zeroable};
use samestep_config::{Schema, Type};

use crate::entity::Entity;
use crate::game::definition::{Kind, Rules};
use crate::reflect::Reflect;
use crate::storage::Bytes;

/// A handle to a running timer, to be kept in state. The default refers to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Timer(u64);

impl Reflect for Timer {
    const DIGEST: samestep_config::Digest = u64::DIGEST;

    fn ty() -> Type {
        u64::ty()
    }
}

/// The header of a row. The message follows it, padded to eight bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub(crate) id: Timer,
    pub(crate) target: Entity,
    /// Zero once it has finished or been cancelled.
    pub(crate) due_tick: u32,
    /// Zero if it fires once.
    pub(crate) period_ticks: u32,
}

/// A timer's location: the table of its message type, and its row there.
pub(crate) type Place = (usize, usize);

/// The timers of one type of message, by ascending ID.
struct Table {
    row_size: usize,
    rows: Bytes,
}

impl Table {
    fn len(&self) -> usize {
        self.rows.len() / self.row_size
    }

    fn head(&self, row: usize) -> &Head {
        bytemuck::from_bytes(&self.rows[row * self.row_size..][..size_of::<Head>()])
    }

    fn find(&self, timer: Timer) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.head(middle).id < timer { (middle + 1, high) } else { (low, middle) };
        }
        (low < self.len() && self.head(low).id == timer).then_some(low)
    }
}

/// Finding what is due scans every row, which costs less than hashing them does anyway.
pub(crate) struct Timers {
    next_id: u64,
    tables: Vec<Table>,
}

impl Timers {
    pub(crate) fn new(rules: &Rules) -> Self {
        let table = |message: &Schema| Table {
            row_size: size_of::<Head>() + message.size().next_multiple_of(8),
            rows: Bytes::default(),
        };
        Self { next_id: 1, tables: rules.catalogue(Kind::Message).schemas().map(table).collect() }
    }

    /// Assigns `head` an ID, and returns that ID and the space for the message.
    pub(crate) fn start(&mut self, slot: usize, mut head: Head) -> (Timer, &mut [u8]) {
        head.id = Timer(self.next_id);
        self.next_id += 1;
        let Table { row_size, rows } = &mut self.tables[slot];
        let head_bytes = rows.push_aligned(bytemuck::bytes_of(&head));
        rows.resize(head_bytes.start + *row_size);
        (head.id, &mut rows[head_bytes.end..])
    }

    pub(crate) fn find(&self, timer: Timer) -> Option<Place> {
        let mut tables = self.tables.iter().enumerate();
        let place = tables.find_map(|(slot, table)| Some((slot, table.find(timer)?)))?;
        (self.head(place).due_tick != 0).then_some(place)
    }

    pub(crate) fn head(&self, (slot, row): Place) -> &Head {
        self.tables[slot].head(row)
    }

    /// The message, with the padding after it.
    pub(crate) fn message(&self, (slot, row): Place) -> &[u8] {
        let table = &self.tables[slot];
        &table.rows[row * table.row_size..][size_of::<Head>()..table.row_size]
    }

    pub(crate) fn set_due_tick(&mut self, (slot, row): Place, due_tick: u32) {
        let table = &mut self.tables[slot];
        let head = &mut table.rows[row * table.row_size..][..size_of::<Head>()];
        bytemuck::from_bytes_mut::<Head>(head).due_tick = due_tick;
    }

    /// Fills `due` with the timers for `tick`, in the order in which they were started.
    pub(crate) fn collect_due(&self, tick: u32, due: &mut Vec<Place>) {
        due.clear();
        for (slot, table) in self.tables.iter().enumerate() {
            let rows = (0..table.len()).filter(|&row| table.head(row).due_tick == tick);
            due.extend(rows.map(|row| (slot, row)));
        }
        due.sort_unstable_by_key(|&place| self.head(place).id);
    }

    pub(crate) fn drop_finished(&mut self) {
        for table in &mut self.tables {
            let (size, mut kept) = (table.row_size, 0);
            for row in 0..table.len() {
                if table.head(row).due_tick == 0 {
                    continue;
                }
                if kept != row {
                    table.rows.copy_within(row * size..(row + 1) * size, kept * size);
                }
                kept += 1;
            }
            table.rows.resize(kept * size);
        }
    }

    pub(crate) fn next_id(&self) -> u64 {
        self.next_id
    }

    pub(crate) fn table_bytes(&self, slot: usize) -> &[u8] {
        &self.tables[slot].rows
    }

    pub(crate) fn memory(&self) -> usize {
        self.tables.iter().map(|table| table.rows.len()).sum()
    }

    pub(crate) fn set_next_id(&mut self, next_id: u64) {
        self.next_id = next_id;
    }

    pub(crate) fn set_table_bytes(&mut self, slot: usize, rows: &[u8]) {
        self.tables[slot].rows = Bytes::new(rows);
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.next_id = source.next_id;
        for (table, source) in self.tables.iter_mut().zip(&source.tables) {
            table.rows.copy_from(&source.rows);
        }
    }
}

//! What scripts keep in the set-up and in the world. A snapshot may hold anything, so no index is trusted.

use std::ops::Range;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{
    Area, Audience, Bool, Builder, Entity, ListMut, Record, Setup, Subject, Tick, View,
    enumeration, record,
};

use crate::limits::{MAX_NAME_BYTES, MAX_SITES, MAX_TEXT_BYTES};
use crate::wire::{Reader, Value, decode};

pub(crate) const MODULE: &str = "sim.scripts";
pub(crate) const STREAM_ID: &str = "sim.scripts.random";

enumeration! {
    /// What a callback waits for.
    pub(crate) struct Awaited: u8 {
        /// The start of the match, or the end of a migration.
        BEGINNING = 0,
        /// The tick in `key`, or any later one.
        TICK = 1,
        /// Each multiple of `key`.
        EVERY = 2,
        /// The timer whose name has the place `key`.
        TIMER = 3,
        ENTERS = 4,
        LEAVES = 5,
        DEATH = 6,
        DEPARTURE = 7,
        /// The event whose ID has the key `key`.
        EVENT = 8,
    }
}

record! {
    /// The set-up has one for each byte of the scripts' names and modules.
    pub(crate) struct Code = "sim.scripts.code" { byte: u8 }

    /// The world's list has each script's image, one after another.
    pub(crate) struct Word = "sim.scripts.memory" { value: u64 }

    /// The world has one for each script.
    pub(crate) struct Extent = "sim.scripts.extents" { pub(crate) words: u32 }

    /// The world's list has the bytes of one value: each script's keys and their text, by its name.
    pub(crate) struct Stored = "sim.scripts.storage" { byte: u8 }

    /// A callback, or a pending wait. The world's list is sorted by `serial`.
    pub(crate) struct Watch = "sim.scripts.watches" {
        pub(crate) serial: u64,
        pub(crate) key: u64,
        /// A box's lowest corner, or a circle's centre.
        pub(crate) low: Vector2,
        /// A box's highest corner, or a circle's radius twice.
        pub(crate) high: Vector2,
        /// Unless they are zero, it hears only of this unit type, this unit and this player.
        pub(crate) unit_type: u64,
        pub(crate) unit: Entity,
        /// The script's own number for what to run.
        pub(crate) callback: i32,
        pub(crate) site: u32,
        /// One more than the ticks of its last two faults, the latest first.
        pub(crate) fault_ticks: [u32; 2],
        pub(crate) player: u8,
        pub(crate) script: u8,
        pub(crate) awaited: Awaited,
        pub(crate) is_once: Bool,
        pub(crate) is_round: Bool,
        pub(crate) reserved: [u8; 3],
    }

    /// A timer that has been watched.
    pub(crate) struct TimerName = "sim.scripts.timers" { pub(crate) text: [u8; MAX_NAME_BYTES] }

    /// The work of all callbacks that were registered at one place.
    pub(crate) struct Site = "sim.scripts.profile" {
        pub(crate) calls: u64,
        pub(crate) instructions: u64,
        pub(crate) most: u64,
        pub(crate) faults: u32,
        /// One more than the tick on which faults last disabled one of them.
        pub(crate) disabled: u32,
        pub(crate) place: [u8; MAX_NAME_BYTES],
    }

    /// The world's list has the latest faults, in order.
    pub(crate) struct Incident = "sim.scripts.faults" {
        pub(crate) tick: u32,
        pub(crate) place: [u8; MAX_NAME_BYTES],
        pub(crate) message: [u8; MAX_TEXT_BYTES],
    }

    pub(crate) struct Counters = "sim.scripts.counters" {
        pub(crate) last_serial: u64,
        /// A bit for each player who was away on the last tick.
        pub(crate) absences: u64,
    }

    /// Where a unit was when scripts last looked. It is kept only while a region is watched.
    pub(crate) struct Whereabouts = "sim.scripts.whereabouts" { pub(crate) at: Vector2 }

    /// The event for a line of a script's log.
    pub(crate) struct LogLine = "sim.scripts.log" { pub(crate) text: [u8; MAX_TEXT_BYTES] }
}

pub(crate) fn install(game: &mut Builder) {
    fn list<T: Record>(game: &mut Builder) {
        game.list::<T>();
        game.present::<T>(Audience::Private);
    }
    game.setup_part::<Code>();
    list::<Word>(game);
    list::<Extent>(game);
    list::<Stored>(game);
    list::<Watch>(game);
    list::<TimerName>(game);
    list::<Site>(game);
    list::<Incident>(game);
    game.singleton::<Counters>();
    game.present::<Counters>(Audience::Private);
    game.component::<Whereabouts>();
    game.present::<Whereabouts>(Audience::Private);
    // A log may say what no player is to know, so it is in no frame.
    game.event::<LogLine>(None);
}

pub(crate) fn all<'a, T: Record>(view: &'a View<'_>) -> &'a [T] {
    view.list(Subject::World)
}

pub(crate) fn edit<'a, T: Record>(tick: &'a mut Tick<'_>) -> ListMut<'a, T> {
    tick.list_mut(Subject::World).expect("the world always has its lists")
}

/// Each script's name and module; `None` if the part is malformed.
pub(crate) fn code(setup: &Setup) -> Option<Vec<(&str, &[u8])>> {
    let mut reader = Reader(setup.part_bytes(Code::KEY));
    std::iter::from_fn(|| (!reader.0.is_empty()).then(|| reader.text().zip(reader.bytes())))
        .collect()
}

/// Where a script's image lies among the words.
pub(crate) fn image_span(view: &View<'_>, script: usize) -> Range<usize> {
    let end = |scripts| {
        let words = all::<Extent>(view).iter().take(scripts).map(|it| u64::from(it.words));
        words.sum::<u64>().min(all::<Word>(view).len() as u64) as usize
    };
    end(script)..end(script + 1)
}

pub(crate) fn image<'a>(view: &'a View<'_>, script: usize) -> &'a [u64] {
    bytemuck::cast_slice(&all::<Word>(view)[image_span(view, script)])
}

/// Each script's name with a record of its keys and their text.
pub(crate) fn storage(bytes: &[u8]) -> Vec<(&str, Value<'_>)> {
    match decode(bytes).and_then(|mut values| values.pop()) {
        Some(Value::Record(scripts)) => scripts,
        _ => Vec::new(),
    }
}

pub(crate) fn storage_bytes<'a>(view: &'a View<'_>) -> &'a [u8] {
    bytemuck::cast_slice(all::<Stored>(view))
}

pub(crate) fn set_storage(tick: &mut Tick<'_>, bytes: &[u8]) {
    edit::<Stored>(tick).splice(0..usize::MAX, bytemuck::cast_slice(bytes));
}

/// The whole characters that fit, and then zeroes.
pub(crate) fn padded<const N: usize>(text: &str) -> [u8; N] {
    let (mut bytes, text) = ([0; N], &text[..text.floor_char_boundary(N)]);
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes
}

pub(crate) fn unpadded(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}

/// The profile's row for a place, which is added if need be. Once it is full, the rest share a row.
pub(crate) fn site(tick: &mut Tick<'_>, place: &str) -> u32 {
    let find = |place| all::<Site>(tick).iter().position(|site| site.place == place);
    let (count, mut place) = (all::<Site>(tick).len(), padded(place));
    let mut found = find(place);
    if found.is_none() && count >= MAX_SITES {
        place = padded("other places");
        found = find(place);
    }
    if found.is_none() {
        edit(tick).push(Site { place, ..Site::default() });
    }
    found.unwrap_or(count) as u32
}

impl Watch {
    pub(crate) fn position(view: &View<'_>, serial: u64) -> Option<usize> {
        all::<Self>(view).binary_search_by_key(&serial, |watch| watch.serial).ok()
    }

    pub(crate) fn is_of_region(&self) -> bool {
        matches!(self.awaited, Awaited::ENTERS | Awaited::LEAVES)
    }

    pub(crate) fn area(&self) -> Area {
        if self.is_round.get() {
            Area::Circle(self.low, self.high.x)
        } else {
            Area::Box(self.low, self.high)
        }
    }

    pub(crate) fn set_area(&mut self, area: Area) {
        let round = |center, radius: Fixed| (center, Vector2::new(radius, radius), Bool::TRUE);
        (self.low, self.high, self.is_round) = match area {
            Area::Box(low, high) => (low, high, Bool::FALSE),
            Area::Circle(center, radius) => round(center, radius),
            _ => round(Vector2::ZERO, -Fixed::ONE),
        };
    }
}

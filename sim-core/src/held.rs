//! Fitting held input, which changes at any moment, to ticks, which each take one value.
//!
//! A [`TapDetector`] finds which earlier change each value undoes, such as the press before a
//! release. A [`HeldQueue`] delays the value until a tick has seen that change. They are separate
//! because the network authority has the queue, but does not know the input's fields.

use std::collections::VecDeque;
use std::ops::Range;

use samestep_config::{Schema, Type};
use serde::{Deserialize, Serialize};

use crate::storage::ones;

/// A stick can cross its centre on every frame, so at most this many flicks may delay other input.
const MAX_WAITING_FLICKS: usize = 2;
/// More than this means that taps keep coming faster than ticks can show them.
const MAX_WAITING_TAPS: usize = 32;
/// Room for that many behind the longest input delay.
const MAX_QUEUED: usize = 2 * (MAX_WAITING_TAPS + 64);
/// An integer counts as an axis, not as buttons, if its changes outnumber the ticks by this many...
const AXIS_SURPLUS: u32 = 2;
/// ...and it keeps carrying between bits, as a counter does on every fourth change. A carry is
/// remembered for this many changes.
const CARRY_CHANGES: u32 = 6;

/// The latest earlier change that a held value undoes, as a distance in values; zero if none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Undoes {
    /// A press or a release.
    tap: u16,
    /// An axis that left its rest position, or returned to it.
    flick: u16,
}

enum Control {
    /// A bool, an enum or a content row.
    Switch,
    /// An integer counts as a set of buttons, unless it changes as only a number would.
    Bits {
        changed_at: Vec<u64>,
        motion: Motion,
    },
    Axis,
}

/// How an integer has changed lately.
#[derive(Default)]
struct Motion {
    tick: u32,
    /// Its changes, minus one for each tick.
    surplus: u32,
    /// For how many more changes its carries are remembered.
    carries: u32,
}

impl Motion {
    /// Records a change, and returns whether it cannot have come from pressing buttons.
    fn is_axis(&mut self, tick: u32, set: u64, cleared: u64) -> bool {
        let passed = tick.saturating_sub(std::mem::replace(&mut self.tick, tick));
        self.surplus = (self.surplus.saturating_sub(passed) + 1).min(16 * AXIS_SURPLUS);
        let carries = set != 0 && cleared != 0 && (set | cleared).count_ones() > 2;
        let remembered = self.carries.saturating_sub(1) + if carries { CARRY_CHANGES } else { 0 };
        self.carries = remembered.min(4 * CARRY_CHANGES);
        self.surplus > AXIS_SURPLUS && self.carries > 2 * CARRY_CHANGES
    }
}

struct Watched {
    span: Range<usize>,
    control: Control,
    /// When a switch last changed, or another control last left or returned to its rest position.
    changed_at: u64,
}

/// Follows one player's held values, which it counts from 1.
pub struct TapDetector {
    fields: Vec<Watched>,
    rest: Vec<u8>,
    last: Vec<u8>,
    count: u64,
}

impl TapDetector {
    /// For a player who holds `held`.
    pub fn new(schema: &Schema, held: &[u8]) -> Self {
        let fields = schema.ty().leaves().into_iter().map(|leaf| {
            let control = match leaf.ty {
                Type::Integer(_) => Control::Bits {
                    changed_at: vec![0; 8 * leaf.ty.size()],
                    motion: Motion::default(),
                },
                Type::Fixed | Type::Handle => Control::Axis,
                _ => Control::Switch,
            };
            Watched { span: leaf.span(), control, changed_at: 0 }
        });
        let rest = schema.default_value().to_vec();
        Self { fields: fields.collect(), rest, last: held.to_vec(), count: 0 }
    }

    /// Takes the next value, which is meant for `tick`.
    pub fn follow(&mut self, tick: u32, value: &[u8]) -> Undoes {
        self.count += 1;
        let (now, mut tap, mut flick) = (self.count, 0, 0);
        let touch = |changed_at: &mut u64| std::mem::replace(changed_at, now);
        for Watched { span, control, changed_at } in &mut self.fields {
            let [rest, last, next] =
                [&self.rest[..], &self.last, value].map(|all| word(&all[span.clone()]));
            match control {
                _ if next == last => continue,
                Control::Switch => {
                    tap = tap.max(touch(changed_at));
                    continue;
                }
                Control::Bits { changed_at, motion } => {
                    let undone = ones(0, last ^ next).map(|bit| touch(&mut changed_at[bit])).max();
                    if !motion.is_axis(tick, next & !last, last & !next) {
                        tap = tap.max(undone.unwrap_or(0));
                    }
                }
                Control::Axis => {}
            }
            if (last == rest) != (next == rest) {
                flick = flick.max(touch(changed_at));
            }
        }
        self.last.copy_from_slice(value);
        let age = |then: u64| if then == 0 { 0 } else { (now - then).try_into().unwrap_or(0) };
        Undoes { tap: age(tap), flick: age(flick) }
    }
}

fn word(scalar: &[u8]) -> u64 {
    scalar.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[derive(Clone)]
struct Queued {
    due: u32,
    number: u64,
    /// The numbers of the values that made the changes which this one undoes.
    tap: u64,
    flick: u64,
    value: Vec<u8>,
}

/// One player's held values that no tick has taken yet.
#[derive(Clone, Default)]
pub struct HeldQueue {
    values: VecDeque<Queued>,
    count: u64,
    /// The number of the last value that a tick took.
    shown: u64,
}

impl HeldQueue {
    /// Adds a value for the tick `due`, or a later one.
    pub fn push(&mut self, due: u32, undoes: Undoes, value: Vec<u8>) {
        self.count += 1;
        let number = self.count;
        let [tap, flick] = [undoes.tap, undoes.flick]
            .map(|age| if age == 0 { 0 } else { number.saturating_sub(age.into()) });
        let is_full = self.values.len() >= MAX_QUEUED;
        match self.values.back_mut() {
            Some(last) if is_full || (tap.max(flick) <= self.shown && last.due >= due) => {
                (last.number, last.value) = (number, value);
            }
            _ => self.values.push_back(Queued { due, number, tap, flick, value }),
        }
    }

    /// The value for `tick`, if there is a new one. It is the latest value that does not undo a
    /// change that no tick has seen.
    pub fn take(&mut self, tick: u32) -> Option<Vec<u8>> {
        let due = self.values.iter().take_while(|queued| queued.due <= tick).count();
        let mut taken = self.values.pop_front_if(|_| due > 0)?;
        for waiting in (1..due).rev() {
            let must_wait = |next: &Queued| {
                (next.tap > self.shown && waiting <= MAX_WAITING_TAPS)
                    || (next.flick > self.shown && waiting <= MAX_WAITING_FLICKS)
            };
            match self.values.pop_front_if(|next| !must_wait(next)) {
                Some(next) => taken = next,
                None => break,
            }
        }
        self.shown = taken.number;
        Some(taken.value)
    }
}

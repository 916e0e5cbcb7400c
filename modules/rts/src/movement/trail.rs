//! The next few corners of a unit that shares no flow field.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Bool, record};

use crate::ground::{Care, Disc, Ground, Tracer};

const CORNERS: usize = 8;
/// How many metres of its route a unit searches in detail.
const HORIZON: i32 = 40;
/// How many metres before its last corner it asks for more.
const LEAD: u8 = 6;
/// With so many setbacks it keeps to the very route that was found.
const MANY_SETBACKS: u8 = 3;

record! {
    /// How far a route has got. Stages are searched one by one, with estimates of the rest that
    /// change as the unit moves, so without this it could go to and fro between two equal ways.
    pub(super) struct Progress {
        /// The lowest estimate so far; 0 for none.
        pub(super) best: u32,
        /// How often a stage has failed to lower it, less how often one has.
        pub(super) setbacks: u8,
        spare: [u8; 3],
    }

    /// One stage of a unit's route.
    pub(super) struct Trail = "rts.trail" {
        /// In half metres.
        corners: [[i16; 2]; CORNERS],
        pub(super) progress: Progress,
        count: u8,
        lead: u8,
        /// Whether the unit's place comes after the corners.
        is_last: Bool,
        spare: u8,
    }
}

impl Progress {
    /// With a new estimate. Unless it `ends_stage`, no progress was to be expected.
    pub(super) fn after(self, cost: u32, ends_stage: bool) -> Self {
        let is_better = self.best == 0 || cost < self.best;
        let change = i8::from(ends_stage) * if is_better { -1 } else { 1 };
        let best = if is_better { cost.max(1) } else { self.best };
        Self { best, setbacks: self.setbacks.saturating_add_signed(change), ..self }
    }

    /// On ground that has changed, where the old estimates mean nothing.
    pub(super) fn afresh(self) -> Self {
        Self { best: 0, ..self }
    }
}

/// Working memory for finding trails.
#[derive(Default)]
pub(super) struct Scout {
    pub(super) tracer: Tracer,
    corners: Vec<Vector2>,
}

impl Scout {
    /// The next stage of the way to `place`, if there is a way.
    pub(super) fn search(
        &mut self,
        ground: &Ground,
        unit: Disc,
        place: Vector2,
        (progress, ends_stage): (Progress, bool),
        is_hasty: bool,
    ) -> Option<Trail> {
        let is_strict = progress.setbacks >= MANY_SETBACKS;
        let is_hasty = is_hasty && !is_strict;
        let care = if is_hasty { Care::HASTY } else { Care::new(HORIZON, progress.setbacks) };
        let Self { tracer, corners } = self;
        let ends = [unit.centre, place];
        let stage = tracer.trace(ground, unit.radius, ends, (care, is_strict), corners)?;
        let mut trail = Trail {
            progress: progress.after(stage.cost, ends_stage),
            count: corners.len().min(CORNERS) as u8,
            lead: if is_hasty || is_strict { 0 } else { LEAD },
            is_last: (stage.is_last && corners.len() <= CORNERS).into(),
            ..Trail::default()
        };
        for (kept, corner) in trail.corners.iter_mut().zip(&*corners) {
            *kept = [corner.x, corner.y].map(|part| (part.raw() >> 31) as i16);
        }
        Some(trail)
    }
}

impl Trail {
    /// From the one of that number on.
    #[inline]
    pub(super) fn corners(&self, first: u8) -> impl Iterator<Item = Vector2> {
        self.corners.iter().take(self.count.into()).skip(first.into()).map(|corner| {
            let [x, y] = corner.map(|halves| Fixed::from_raw(i64::from(halves) << 31));
            Vector2::new(x, y)
        })
    }

    #[inline]
    pub(super) fn is_last(&self) -> bool {
        self.is_last.get()
    }

    /// How near its last corner a unit asks for the next stage.
    #[inline]
    pub(super) fn lead(&self) -> Fixed {
        Fixed::from_int(self.lead.into())
    }
}

//! Each entity's eye, now and at the last update. Only the ground that changed eyes reach is redrawn.

use samestep_core::math::{Fixed, Transform};
use samestep_core::parallel::for_each_part;
use samestep_core::{Edition, MAX_PLAYERS, Tick};
use twox_hash::XxHash3_64;

use super::Sight;
use super::coverage::Coverage;
use super::grid::Layout;
use crate::prefetch::look_ahead;
use crate::units::{Mobility, flies};

/// If more than one in so many of a team's eyes change, it is quicker to redraw all.
const BUSY_SHARE: usize = 8;
/// So many changes are always few.
const FEW: usize = 4;

/// All that an entity's picture depends on, beside the scenery.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub(super) struct Eye {
    pub(super) cell: [u16; 2],
    pub(super) radius: u16,
    /// Its first player, counted from 0.
    pub(super) team: u8,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Blind,
    Grounded,
    Flying,
    /// It is beyond the grid or sees beyond it, so its cell does not tell where it is.
    Outlying,
}

/// By entity index.
#[derive(Default)]
pub(super) struct Eyes {
    pub(super) now: Vec<Eye>,
    before: Vec<Eye>,
    /// That of each chunk at the last update, and each player's team then.
    editions: Vec<Option<Edition>>,
    leaders: [usize; MAX_PLAYERS],
}

/// What must be redrawn of one team's visible cells.
#[derive(Default)]
pub(super) struct Staleness {
    /// Everything, and not only `tiles`.
    pub(super) is_total: bool,
    pub(super) tiles: Coverage,
    /// The eyes that have come or gone since the last update, and how many of those are few.
    changes: usize,
    few: usize,
    /// Of the plane as it was last drawn, if few had changed. A restore may have replaced that.
    digest: Option<u64>,
}

impl Eyes {
    pub(super) fn gather(
        &mut self,
        tick: &Tick<'_>,
        layout: &Layout,
        leaders: &[usize; MAX_PLAYERS],
    ) {
        std::mem::swap(&mut self.now, &mut self.before);
        let chunks = || tick.chunks::<(&Transform, &Sight)>();
        let count = chunks().last().map_or(0, |chunk| chunk.indices().end).max(self.before.len());
        for eyes in [&mut self.now, &mut self.before] {
            if eyes.capacity() < count {
                eyes.reserve_exact(count + count / 16 - eyes.len());
            }
            eyes.resize(count, Eye::default());
        }
        if std::mem::replace(&mut self.leaders, *leaders) != *leaders {
            self.editions.clear();
        }
        self.editions.resize(chunks().len(), None);
        self.now[chunks().last().map_or(0, |chunk| chunk.indices().end)..].fill(Eye::default());
        let (has_classes, before, mut rest) =
            (tick.iter::<&Mobility>().next().is_some(), &self.before[..], &mut self.now[..]);
        let editions =
            tick.chunks::<(&Transform, &Sight, &Mobility)>().map(|chunk| chunk.edition());
        let parts = chunks()
            .map(|chunk| (rest.split_off_mut(..chunk.indices().len()).unwrap_or_default(), chunk));
        let parts = parts.zip(self.editions.iter_mut().zip(editions));
        for_each_part(tick.jobs(), parts, |((eyes, chunk), (last, edition))| {
            if std::mem::replace(last, edition) == edition && edition.is_some() {
                return eyes.copy_from_slice(&before[chunk.indices()]);
            }
            eyes.fill(Eye::default());
            let first = chunk.indices().start;
            chunk.for_each(|entity, (at, sight)| {
                look_ahead(at);
                let leader = leaders.get(usize::from(tick.owner(entity).0).wrapping_sub(1));
                let Some(&leader) = leader.filter(|_| sight.range > Fixed::ZERO) else { return };
                let (at, radius) = (at.position.xy(), layout.radius(sight.range));
                let covering = layout.covering_cell(at);
                let cell = covering.unwrap_or_else(|| layout.cell(at));
                let kind = if covering.is_none() || layout.sees_beyond(cell, radius) {
                    Kind::Outlying
                } else if has_classes && flies(tick, entity) {
                    Kind::Flying
                } else {
                    Kind::Grounded
                };
                let (cell, radius) = (cell.map(|part| part as u16), radius as u16);
                eyes[entity.index() as usize - first] =
                    Eye { cell, radius, team: leader as u8, kind };
            });
        });
    }

    /// Gives `note` the old and the new form of each eye that may have changed, until it says to stop.
    pub(super) fn compare(&self, mut note: impl FnMut(Eye) -> bool) {
        let mut goes_on = |eye: Eye| eye.kind == Kind::Blind || note(eye);
        for (&old, &new) in self.before.iter().zip(&self.now) {
            if (old != new || new.kind == Kind::Outlying) && !(goes_on(old) && goes_on(new)) {
                return;
            }
        }
    }
}

impl Staleness {
    /// Begins an update of a team that had so many `eyes` at the last.
    pub(super) fn reset(&mut self, layout: &Layout, eyes: usize) {
        (self.changes, self.few) = (0, 2 * (eyes / BUSY_SHARE).max(FEW));
        self.tiles.reset(layout);
    }

    /// Whether it is not worth noting more.
    pub(super) fn is_busy(&self) -> bool {
        self.changes > self.few
    }

    #[inline]
    pub(super) fn note(&mut self, layout: &Layout, eye: Eye) {
        self.changes += if eye.kind == Kind::Outlying { self.few + 1 } else { 1 };
        if self.digest.is_some() && !self.is_busy() {
            self.tiles.add_square(layout, eye.cell, eye.radius.into());
        }
    }

    /// Decides whether the tiles will do, given the plane as it is.
    pub(super) fn settle(&mut self, visible: &[u32], has_scenery_changed: bool) {
        self.is_total = has_scenery_changed
            || self.is_busy()
            || self.digest.is_none_or(|drawn| drawn != digest(visible));
    }

    pub(super) fn is_none(&self) -> bool {
        !self.is_total && self.changes == 0
    }

    pub(super) fn remember(&mut self, visible: &[u32]) {
        self.digest = (!self.is_busy()).then(|| digest(visible));
    }
}

fn digest(plane: &[u32]) -> u64 {
    XxHash3_64::oneshot(bytemuck::cast_slice(plane))
}

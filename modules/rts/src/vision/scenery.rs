//! All that stands in the way of sight, kept in step with the terrain and the buildings.
//!
//! Ground that is above an eye is neither seen nor seen through, and lower ground hides nothing. So
//! what an eye sees depends on its cell alone, and is cached until something changes near that.

use samestep_core::{Subject, View};

use super::blockers::{Blockers, Patch};
use super::elevations::Elevations;
use super::grid::{Layout, STRIP};
use super::shadows::{Beams, Disc, cast};
use crate::buildings::Screen;
use crate::map::{Surface, SurfaceMark, eye_height};

/// What is kept from tick to tick.
#[derive(Default)]
pub(super) struct Survey {
    /// `None` while there is neither a map nor a screen.
    blockers: Option<Blockers>,
    /// `None` while the ground is flat.
    elevations: Option<Elevations>,
    mark: SurfaceMark,
    /// The buildings that block sight, in cells of the fog and in order.
    pub(super) screens: Vec<Patch>,
}

impl Survey {
    /// Returns the patches of the fog's cells that may have changed.
    pub(super) fn update(
        &mut self,
        view: &View<'_>,
        surface: Option<&Surface<'_>>,
        layout: Layout,
    ) -> Vec<Patch> {
        let screens = view.list::<Screen>(Subject::World).iter();
        self.screens.clear();
        self.screens.extend(screens.map(|screen| layout.centres_in(screen.obstacle.area())));
        self.screens.sort_unstable();
        let size = layout.cell_size as u32;
        let mut changed = surface.map(|it| it.changes_since(&mut self.mark)).unwrap_or_default();
        for [first, end] in &mut changed {
            *first = first.map(|at| (at as u32 / size) as i32);
            *end = end.map(|at| (at as u32).div_ceil(size) as i32);
        }
        if surface.is_none_or(Surface::is_flat) {
            self.elevations = None;
        } else {
            let elevations = self.elevations.get_or_insert_with(|| Elevations::new(layout));
            changed.iter().for_each(|&patch| elevations.forget(patch));
        }
        if self.blockers.is_none() && (surface.is_some() || !self.screens.is_empty()) {
            self.blockers = Some(Blockers::new(surface, layout));
        }
        if let Some(blockers) = &mut self.blockers {
            blockers.update(surface, &self.screens, &mut changed);
        }
        changed
    }

    /// `None` if nothing on the grid can block sight.
    pub(super) fn scenery<'a>(
        &'a self,
        view: &View<'_>,
        surface: Option<&'a Surface<'a>>,
        layout: Layout,
    ) -> Option<Scenery<'a>> {
        let relief = self.elevations.as_ref().zip(surface);
        Some(Scenery {
            blockers: self.blockers.as_ref()?,
            relief,
            eye_height: eye_height(view),
            layout,
        })
    }
}

pub(super) struct Scenery<'a> {
    pub(super) blockers: &'a Blockers,
    relief: Option<(&'a Elevations, &'a Surface<'a>)>,
    eye_height: i32,
    layout: Layout,
}

impl Scenery<'_> {
    /// Whether anything may block within `radius` of an eye.
    #[inline]
    pub(super) fn is_near(&self, eye: [u16; 2], radius: usize) -> bool {
        self.blockers.are_near(eye, radius) || self.overlooked(eye, radius).is_some()
    }

    /// The eye's level, if there may be higher ground within `radius`.
    #[inline]
    fn overlooked(&self, eye: [u16; 2], radius: usize) -> Option<i32> {
        let (elevations, surface) = self.relief?;
        let level = elevations.level(surface, eye.map(usize::from)) + self.eye_height;
        let around =
            [-(radius as i32), radius as i32 + 1].map(|by| eye.map(|at| i32::from(at) + by));
        elevations.rise_above(surface, around, level).then_some(level)
    }

    /// Draws what is seen from `eye`. A building does not blind the eyes that are in it.
    pub(super) fn cast(&self, eye: [u16; 2], disc: &Disc, picture: &mut [u32], beams: &mut Beams) {
        let Self { blockers, layout, .. } = self;
        let (around, level) = (blockers.screens_around(eye), self.overlooked(eye, disc.radius));
        let (eye, size) = (eye.map(i32::from), [layout.width as i32, layout.height as i32]);
        if around.is_empty() && level.is_none() {
            return cast(|strip, y| blockers.clear(strip, y), size, eye, disc, picture, beams);
        }
        let low = |strip: usize, y: i32| match self.relief.zip(level) {
            Some(((elevations, surface), level)) => {
                elevations.below(surface, strip, y as usize, level)
            }
            None => u32::MAX,
        };
        let clear = |strip, y| blockers.clear_within(&around, strip, y) & low(strip, y);
        cast(clear, size, eye, disc, picture, beams);

        // Rays light the cells that stop them, but the brink of a cliff is not seen from below.
        let [left, top] = eye.map(|at| at - disc.radius as i32);
        let (first, shift) = (left.div_euclid(STRIP as i32), left.rem_euclid(STRIP as i32));
        let strips = 0..layout.width.div_ceil(STRIP) as i32;
        for (words, strip) in picture.chunks_mut(disc.rows).zip(first..) {
            for (word, y) in words.iter_mut().zip(top..).filter(|(word, _)| **word != 0) {
                let read = |strip| if strips.contains(&strip) { low(strip as usize, y) } else { 0 };
                *word &= ((u64::from(read(strip + 1)) << STRIP | u64::from(read(strip))) >> shift)
                    as u32;
            }
        }
    }
}

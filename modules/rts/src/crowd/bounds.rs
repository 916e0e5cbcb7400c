//! What the grid and the lanes are fitted to. They round, so a step that leaves out some agents must
//! still be fitted to them, or the rest would feel their absence.

use samestep_core::math::Fixed;

use super::grid::{Disc, Extents};
use super::{Agent, Role};

/// The extents and the highest top speed of some agents.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(super) extents: Extents,
    pub(super) top_speed: Fixed,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { extents: Extents::EMPTY, top_speed: Fixed::ZERO }
    }
}

impl Bounds {
    #[inline]
    pub(crate) fn add(&mut self, agent: &Agent, role: Role) {
        let (at, radius) = agent.narrow(role);
        self.extents.add(Disc::new(at, radius, role.layer));
        self.top_speed = self.top_speed.max(agent.top_speed);
    }

    pub(crate) fn include(&mut self, other: &Self) {
        self.extents.include(&other.extents);
        self.top_speed = self.top_speed.max(other.top_speed);
    }
}

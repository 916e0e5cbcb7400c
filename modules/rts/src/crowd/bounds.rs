//! What the grid and the lanes are fitted to. They round, so a step that leaves out some agents must
//! still be fitted to them, or the rest would feel their absence.

use super::PackedAgent;
use super::grid::Extents;

/// The extents and the highest top speed of some agents.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(super) extents: Extents,
    pub(super) top_speed: i32,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { extents: Extents::EMPTY, top_speed: 0 }
    }
}

impl Bounds {
    #[inline]
    pub(crate) fn add(&mut self, agent: &PackedAgent) {
        self.extents.add(agent.disc, 1);
        self.top_speed = self.top_speed.max(agent.top_speed());
    }

    #[inline(always)]
    pub(crate) fn add_all(&mut self, agents: &[PackedAgent]) {
        self.extents.add_all(agents);
        self.top_speed = agents.iter().map(PackedAgent::top_speed).fold(self.top_speed, i32::max);
    }

    /// The same bounds, for agents that are left out of the step.
    pub(crate) fn uncounted(self) -> Self {
        Self { extents: self.extents.uncounted(), ..self }
    }

    pub(crate) fn include(&mut self, other: &Self) {
        self.extents.include(&other.extents);
        self.top_speed = self.top_speed.max(other.top_speed);
    }
}

//! Recent states, kept until their hashes are agreed, for desync reports and for those who rejoin.

use std::collections::VecDeque;

use samestep_core::{SavedSnapshot, SimError, Simulation, Snapshot, TickInput};

/// A state is kept this often however late the verdict is, which bounds the work to compute any.
const ANCHOR_TICKS: u32 = 256;

#[derive(Default)]
pub(super) struct History {
    /// Ascending. The first is where `ticks` begin.
    states: VecDeque<Snapshot>,
    /// The input and hash of each tick after the first state.
    ticks: VecDeque<(TickInput, u64)>,
    spare: Option<Snapshot>,
}

impl History {
    pub(super) fn new(first: Snapshot) -> Self {
        Self { states: [first].into(), ..Self::default() }
    }

    pub(super) fn record(
        &mut self,
        world: &Simulation,
        input: TickInput,
        kept: usize,
    ) -> Result<(), SimError> {
        self.ticks.push_back((input, world.hash()));
        let is_anchor = |tick: u32| tick.is_multiple_of(ANCHOR_TICKS);
        if self.states.len() > kept {
            let oldest = (1..self.states.len()).find(|&at| !is_anchor(self.states[at].tick()));
            self.spare = oldest.and_then(|at| self.states.remove(at)).or(self.spare.take());
        }
        if kept > 0 || is_anchor(world.tick()) {
            self.states.push_back(match self.spare.take() {
                Some(mut spare) => world.snapshot_into(&mut spare).map(|()| spare)?,
                None => world.snapshot()?,
            });
        }
        Ok(())
    }

    pub(super) fn forget_before(&mut self, tick: u32) {
        while self.states.get(1).is_some_and(|second| second.tick() <= tick) {
            self.ticks.drain(..(self.states[1].tick() - self.states[0].tick()) as usize);
            self.spare = self.states.pop_front();
        }
    }

    pub(super) fn input_of(&self, tick: u32) -> Option<&TickInput> {
        let place = tick.checked_sub(self.states.front()?.tick())?.checked_sub(1)?;
        self.ticks.get(place as usize).map(|(input, _)| input)
    }

    /// None if it is forgotten, or if computing it again gives another hash than it had.
    pub(super) fn state_at(&self, tick: u32) -> Option<SavedSnapshot> {
        let nearest = self.states.iter().rfind(|state| state.tick() <= tick)?;
        if nearest.tick() == tick {
            return nearest.save().ok();
        }
        let mut world = Simulation::from_snapshot(nearest);
        while world.tick() < tick {
            let (input, hash) = self.ticks.get((world.tick() - self.states[0].tick()) as usize)?;
            world.step_with(input).ok().filter(|()| world.hash() == *hash)?;
        }
        world.save().ok()
    }
}

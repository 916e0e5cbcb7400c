//! The ticks that a client has, run or not, and some recent states. They serve desync reports,
//! peers who rejoin, and an authority that must be rebuilt.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::{SimError, Simulation, Snapshot};

use crate::options::ClientOptions;
use crate::wire::from_plain;

/// A snapshot is kept at least this often, which bounds the work to recompute any state.
const ANCHOR_TICKS: u32 = 256;
/// States that have been agreed are seldom needed, so they are kept only this often.
const AGREED_SPACING_TICKS: u32 = 64;
/// The oldest, the last agreed, and two of those that await a verdict.
const MIN_STATES: usize = 4;
/// Measuring a state walks its lists, so it is done only once in this many ticks.
const MEASURE_TICKS: u32 = 16;

/// A closed tick that has not run yet.
pub(super) struct Arrival {
    pub(super) at: Duration,
    pub(super) input: Vec<u8>,
}

pub(super) struct History {
    /// Ascending. The first is where `ran` begins.
    states: VecDeque<Snapshot>,
    state_bytes: usize,
    first_hash: u64,
    /// The input and hash of each tick after the first state.
    ran: VecDeque<(Vec<u8>, u64)>,
    arrivals: VecDeque<Arrival>,
    arrival_bytes: usize,
    agreed: u32,
    spare: Option<Snapshot>,
}

impl History {
    pub(super) fn new(first: Snapshot, hash: u64) -> Self {
        Self {
            state_bytes: first.size(),
            first_hash: hash,
            ran: VecDeque::new(),
            arrivals: VecDeque::new(),
            arrival_bytes: 0,
            agreed: first.tick(),
            spare: None,
            states: [first].into(),
        }
    }

    /// Begins again from `state`, keeping the later ticks unless `is_forked`.
    pub(super) fn restart(&mut self, state: Snapshot, hash: u64, now: Duration, is_forked: bool) {
        let skipped = state.tick().checked_sub(self.first()).filter(|_| !is_forked);
        let old = std::mem::replace(self, Self::new(state, hash));
        let inputs = old.ran.into_iter().map(|(input, _)| input);
        let inputs = inputs.chain(old.arrivals.into_iter().map(|arrival| arrival.input));
        for input in inputs.skip(skipped.map_or(usize::MAX, |ticks| ticks as usize)) {
            self.receive(Arrival { at: now, input });
        }
    }

    pub(super) fn first(&self) -> u32 {
        self.states[0].tick()
    }

    pub(super) fn last(&self) -> u32 {
        self.first() + (self.ran.len() + self.arrivals.len()) as u32
    }

    /// The inputs of the ticks after [`first`](Self::first).
    pub(super) fn inputs(&self) -> impl Iterator<Item = &[u8]> {
        let ran = self.ran.iter().map(|(input, _)| &input[..]);
        ran.chain(self.arrivals.iter().map(|arrival| &arrival.input[..]))
    }

    pub(super) fn arrivals(&self) -> &VecDeque<Arrival> {
        &self.arrivals
    }

    pub(super) fn arrival_bytes(&self) -> usize {
        self.arrival_bytes
    }

    pub(super) fn receive(&mut self, arrival: Arrival) {
        self.arrival_bytes += arrival.input.len();
        self.arrivals.push_back(arrival);
    }

    /// `world` has just run the first of the arrivals.
    pub(super) fn record(
        &mut self,
        world: &Simulation,
        options: &ClientOptions,
    ) -> Result<(), SimError> {
        let input = self.arrivals.pop_front().map_or(Vec::new(), |arrival| arrival.input);
        self.arrival_bytes -= input.len();
        self.ran.push_back((input, world.hash()));
        let tick = world.tick();
        if options.kept_states == 0 && !tick.is_multiple_of(ANCHOR_TICKS) {
            return Ok(());
        }
        let affordable = options.kept_bytes / self.state_bytes.max(1);
        while self.states.len()
            >= affordable.min(options.kept_states.saturating_add(2)).max(MIN_STATES)
        {
            self.spare = self.least_useful(tick).and_then(|place| self.states.remove(place));
        }
        let state = match self.spare.take() {
            Some(mut spare) => world.snapshot_whole_into(&mut spare).map(|()| spare)?,
            None => world.snapshot()?,
        };
        if tick.is_multiple_of(MEASURE_TICKS) {
            self.state_bytes = state.size();
        }
        self.states.push_back(state);
        Ok(())
    }

    /// The state whose loss leaves the shortest gap, so that the rest stay evenly spread.
    fn least_useful(&self, coming_tick: u32) -> Option<usize> {
        let base = self.nearest(self.agreed).unwrap_or(0);
        (1..self.states.len()).filter(|place| *place != base).min_by_key(|&place| {
            let next = self.states.get(place + 1).map_or(coming_tick, Snapshot::tick);
            let gap = next - self.states[place - 1].tick();
            if place < base { gap / AGREED_SPACING_TICKS } else { gap }
        })
    }

    /// The index of the last state that is not after `tick`.
    fn nearest(&self, tick: u32) -> Option<usize> {
        self.states.iter().rposition(|state| state.tick() <= tick)
    }

    /// Hashes have been compared up to `agreed`, and nobody needs a tick before `oldest`.
    pub(super) fn forget(&mut self, agreed: u32, oldest: u32) {
        self.agreed = agreed;
        while let Some(second) = self.states.get(1).filter(|second| second.tick() <= oldest) {
            let mut forgotten = self.ran.drain(..(second.tick() - self.states[0].tick()) as usize);
            self.first_hash = forgotten.next_back().map_or(self.first_hash, |(_, hash)| hash);
            self.spare = self.states.pop_front();
        }
        let mut place = 1;
        while Some(place) < self.nearest(agreed) {
            match self.states[place].tick() - self.states[place - 1].tick() {
                ..AGREED_SPACING_TICKS => self.spare = self.states.remove(place),
                _ => place += 1,
            }
        }
    }

    fn ran(&self, tick: u32) -> Option<&(Vec<u8>, u64)> {
        self.ran.get(tick.checked_sub(self.first())?.checked_sub(1)? as usize)
    }

    pub(super) fn input_of(&self, tick: u32) -> Option<&[u8]> {
        self.ran(tick).map(|(input, _)| &input[..])
    }

    /// The hash of `tick` as it was first computed.
    pub(super) fn hash_of(&self, tick: u32) -> Option<u64> {
        (tick == self.first()).then_some(self.first_hash).or(self.ran(tick).map(|(_, hash)| *hash))
    }

    /// Runs `tick` once more, in a new world. `None` if the state before it cannot be reproduced
    /// exactly.
    pub(super) fn compute_again(&self, tick: u32) -> Option<Simulation> {
        let mut world =
            Simulation::from_snapshot(&self.states[self.nearest(tick.checked_sub(1)?)?]);
        while world.tick() < tick {
            let (input, hash) = self.ran(world.tick() + 1)?;
            world.step_with(&from_plain(input).ok()?).ok()?;
            if world.tick() < tick && world.hash() != *hash {
                return None;
            }
        }
        Some(world)
    }

    /// A tick's state as it was kept, or else as it is computed again.
    pub(super) fn world_at(&self, tick: u32) -> Option<Simulation> {
        match self.states.iter().find(|state| state.tick() == tick) {
            Some(kept) => Some(Simulation::from_snapshot(kept)),
            None => self.compute_again(tick),
        }
    }
}

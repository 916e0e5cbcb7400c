//! Sends a scenario's orders, each as near to its tick as the match's pacing allows.

use samestep_core::{Player, TickInput, View};
use samestep_lockstep::{Client, Pacing, RequestError};
use samestep_rts::Plan;

/// How far an unpaced match may run on one round trip. Its states are all kept for a verdict.
const LOOKAHEAD_TICKS: u32 = 20;

pub(super) struct Script<'a> {
    plan: &'a Plan,
    /// The ticks that had closed before this process had a world. `None` until it has one.
    missed: Option<u32>,
    /// In an unpaced match: no earlier tick has orders that are still to be sent.
    next: u32,
}

impl<'a> Script<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self { plan, missed: None, next: 0 }
    }

    pub(super) fn on_loaded(&mut self, tick: u32, client: &Client) {
        let closed = tick + client.status().ticks_behind;
        self.missed.get_or_insert(if tick == 0 { 0 } else { closed });
        self.next = tick + 1;
    }

    /// An unpaced match is held at each tick with orders until the one before has run here. So they
    /// run on their own tick and find the same units as in `samestep run`.
    pub(super) fn send(&mut self, client: &mut Client) -> Result<(), RequestError> {
        let Some(tick) = client.simulation().map(|world| world.tick()) else { return Ok(()) };
        if client.pacing() != Pacing::Unpaced {
            return client.feed(|tick, player, view| self.input(tick, player, view));
        }
        if self.next <= tick + 1 {
            client.set_input_tick(Some(tick + 1));
            client.feed(|tick, player, view| self.input(tick, player, view))?;
            self.next = client.input_tick() + 1;
        }
        let has_bot =
            self.plan.bots().iter().any(|(bot, _)| client.players().any(|own| own == *bot));
        // A bot may act on any tick.
        let horizon = tick + if has_bot { 0 } else { LOOKAHEAD_TICKS };
        while self.next <= horizon && !self.has_input(self.next, client) {
            self.next += 1;
        }
        client.set_input_tick(Some(self.next));
        Ok(())
    }

    fn has_input(&self, tick: u32, client: &Client) -> bool {
        client.simulation().is_some_and(|world| {
            let mut inputs = client.players().map(|player| self.input(tick, player, &world.view()));
            inputs.any(|input| input != TickInput::default())
        })
    }

    /// Missed orders are left out, as an earlier process may have sent them. Held input is sent
    /// again.
    fn input(&self, tick: u32, player: Player, view: &View<'_>) -> TickInput {
        let missed = self.missed.unwrap_or(0);
        if tick <= missed {
            return TickInput::default();
        }
        let mut input = self.plan.input(tick, player, view);
        if tick == missed + 1 && input.held.is_empty() {
            let mut earlier = (1..=missed).rev().map(|tick| self.plan.input(tick, player, view));
            input.held.extend(earlier.find_map(|mut input| input.held.pop()));
        }
        input
    }
}

//! Input from bots and scripts.

use samestep_core::{Bot, Player, TickInput, View};

use super::{Client, RequestError};
use crate::events::ClientEvent;
use crate::limits::MAX_INPUT_DELAY_TICKS;

impl Client {
    /// Lets a bot play a seat whenever this client holds it. The bot runs after each confirmed
    /// tick. Pass `None` to stop it. [`Definition::bot`](samestep_core::Definition::bot) makes one
    /// by name.
    pub fn set_bot(&mut self, player: Player, bot: Option<Box<dyn Bot>>) {
        self.world.iter_mut().for_each(|world| world.forget_bot(player));
        match bot {
            Some(bot) => self.bots.insert(player, bot),
            None => self.bots.remove(&player),
        };
    }

    /// Sends what a script, such as a scenario's plan, has for this client's seats. Call it each
    /// frame.
    ///
    /// `script` is asked once about each seat and tick, from when the client got that seat up to
    /// [`input_tick`](Self::input_tick), and is shown the confirmed world. Input that is refused
    /// is left out, and the first refusal is returned.
    pub fn feed(
        &mut self,
        mut script: impl FnMut(u32, Player, &View<'_>) -> TickInput,
    ) -> Result<(), RequestError> {
        let last = self.input_tick();
        let Some(world) = self.world.as_ref().filter(|world| world.is_sound) else { return Ok(()) };
        let (view, mut due) = (world.confirmed.view(), Vec::new());
        for (&player, seat) in &mut self.own {
            while let Some(tick) = seat.fed_through.as_mut().filter(|tick| **tick < last) {
                *tick += 1;
                due.push((player, script(*tick, player, &view)));
            }
        }
        due.iter().map(|(player, input)| self.give(*player, input)).fold(Ok(()), Result::and)
    }

    fn give(&mut self, player: Player, input: &TickInput) -> Result<(), RequestError> {
        let (key, mut outcome) = (self.definition.input_schema().key(), Ok(()));
        for (_, held) in &input.held {
            outcome = outcome.and(self.hold_bytes(player, key, held));
        }
        for command in &input.commands {
            let sent = self.submit_bytes(player, command.key, &command.payload, &command.entities);
            outcome = outcome.and(sent.map(drop));
        }
        outcome
    }

    pub(super) fn run_bots(&mut self) {
        let Some(world) = &mut self.world else { return };
        // A client that is far behind would send orders for a world that is long out of date.
        if world.history.arrivals().len() > MAX_INPUT_DELAY_TICKS as usize {
            return;
        }
        let seated = self.bots.iter_mut().filter(|(player, _)| self.own.contains_key(player));
        let turns = seated.map(|(&player, bot)| (player, world.ask_bot(player, &mut **bot)));
        for (player, outcome) in turns.collect::<Vec<_>>() {
            match outcome {
                // A full queue refuses a bot's commands as it does a person's, and play goes on.
                Ok(input) => _ = self.give(player, &input),
                Err(cause) => {
                    self.set_bot(player, None);
                    self.report(ClientEvent::BotFailed(player, cause));
                }
            }
        }
    }
}

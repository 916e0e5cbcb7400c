//! Bots in a match that has no network.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::Simulation;
use crate::bot::{Bot, BotTurn};
use crate::entity::Player;
use crate::error::{AccessError, SimError};
use crate::game::access::{Hold, Scope, View};
use crate::game::world::lock;
use crate::input::TickInput;
use crate::render::{Viewer, Viewers};

/// The most events that are kept between a bot's frames.
const EVENT_CAPACITY: usize = 1 << 16;

struct SeatedBot {
    name: String,
    bot: Box<dyn Bot>,
    viewer: Viewer,
}

/// Behind a lock only so that a simulation can be shared between threads, as a bot need not be.
#[derive(Default)]
pub(super) struct Seated(Mutex<BTreeMap<Player, SeatedBot>>);

impl Seated {
    pub(super) fn dismiss(&mut self, viewers: &mut Viewers) {
        let all = std::mem::take(&mut *lock(&self.0));
        all.into_values().for_each(|seated| _ = viewers.close(seated.viewer));
    }
}

impl Simulation {
    /// Runs the bot called `name` once for a seat, and submits its input for the next step.
    ///
    /// The first call creates the bot, and so does the first after a restore. If the bot fails, so
    /// does that step.
    pub fn play_bot(&mut self, player: Player, name: &str) -> Result<(), AccessError> {
        self.player_row(player)?;
        if self.failed.is_some() {
            return Ok(());
        }
        let mut seated = self.unseat(player, name)?;
        let outcome = self.ask_bot(&mut *seated.bot, seated.viewer);
        lock(&self.bots.0).insert(player, seated);
        let input = outcome.unwrap_or_else(|message| {
            let (system, tick) = (format!("bot {name}"), self.tick().saturating_add(1));
            self.failed = Some(SimError::Failed { system, tick, message });
            TickInput::default()
        });
        for (_, held) in &input.held {
            self.hold_bytes(player, self.definition().input_schema().key(), held)?;
        }
        input.commands.into_iter().try_for_each(|command| self.queue(command).map(drop))
    }

    /// Takes the seat's bot out, or makes one if it has none of this name.
    fn unseat(&mut self, player: Player, name: &str) -> Result<SeatedBot, AccessError> {
        let present = lock(&self.bots.0).remove(&player);
        match present {
            Some(seated) if seated.name == name => return Ok(seated),
            Some(other) => _ = self.close_viewer(other.viewer),
            None => {}
        }
        let bot = self.definition().bot(name)?;
        let viewer = self.open_viewer(player, EVENT_CAPACITY)?;
        Ok(SeatedBot { name: name.to_owned(), bot, viewer })
    }

    /// Runs `bot` for this viewer's seat, and returns its input or why it failed. The lockstep
    /// client sends that input to its authority.
    #[doc(hidden)]
    pub fn ask_bot(&mut self, bot: &mut dyn Bot, viewer: Viewer) -> Result<TickInput, String> {
        let world = View::new(&self.environment, Hold::Shared(&self.world), Scope::Everything);
        BotTurn::offer(bot, &world, &mut self.viewers, viewer)
    }
}

//! Code that plays a seat from outside the simulation, as a person does.

use std::collections::BTreeMap;

use samestep_config::ConfigError;

use crate::entity::{Entity, Player};
use crate::error::AccessError;
use crate::game::access::{Scope, TypeClaim, View};
use crate::game::definition::{Builder, Definition};
use crate::game::world::contain_panic;
use crate::input::{IssuedCommand, TickInput};
use crate::reflect::Record;
use crate::render::{Frame, Viewer, Viewers};
use std::cell::RefCell;

/// Plays a seat from what that player sees. It runs on one machine and gives ordinary input, so it
/// may remember things and need not be deterministic. Any `FnMut(&BotTurn)` is one.
pub trait Bot: Send {
    /// Called between ticks.
    fn think(&mut self, turn: &BotTurn<'_>);
}

impl<F: FnMut(&BotTurn<'_>) + Send> Bot for F {
    fn think(&mut self, turn: &BotTurn<'_>) {
        self(turn);
    }
}

type BotMaker = Box<dyn Fn() -> Box<dyn Bot> + Send + Sync>;

/// A game's bots, by name.
#[derive(Default)]
struct Makers(BTreeMap<String, BotMaker>);

impl Builder {
    /// Registers a bot under a name that scenarios and clients can use. `make` is called for each
    /// seat that it plays. Bots only submit input, so they are not part of the fingerprint.
    pub fn bot<B: Bot + 'static>(
        &mut self,
        name: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) {
        let Makers(bots) = self.extension();
        if bots.insert(name.to_owned(), Box::new(move || Box::new(make()))).is_some() {
            self.record(Err(ConfigError::new(name, "duplicate name: this bot is declared twice")));
        }
    }
}

impl Definition {
    /// The names of its bots, in ascending order.
    pub fn bots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.bot_makers().keys().map(String::as_str)
    }

    /// A new bot of this name, for one seat.
    pub fn bot(&self, name: &str) -> Result<Box<dyn Bot>, AccessError> {
        self.bot_makers().get(name).map(|make| make()).ok_or(AccessError::Unregistered)
    }

    fn bot_makers(&self) -> &BTreeMap<String, BotMaker> {
        static NONE: Makers = Makers(BTreeMap::new());
        &self.extension().unwrap_or(&NONE).0
    }
}

/// What a bot can see and do between two ticks.
pub struct BotTurn<'a> {
    player: Player,
    view: View<'a>,
    viewer: Viewer,
    viewers: RefCell<&'a mut Viewers>,
    input: RefCell<TickInput>,
}

impl<'a> BotTurn<'a> {
    /// Runs `bot`, and returns its input or why it failed.
    pub(crate) fn offer(
        bot: &mut dyn Bot,
        world: &'a View<'_>,
        viewers: &'a mut Viewers,
        viewer: Viewer,
    ) -> Result<TickInput, String> {
        let player = viewers.player(viewer).ok_or("its viewer is closed")?;
        let view = world.with_scope(Scope::SeenBy(player));
        let turn =
            Self { player, view, viewer, viewers: viewers.into(), input: RefCell::default() };
        let failure = &world.environment.failure;
        contain_panic(failure, || bot.think(&turn));
        failure.take().map_or(Ok(turn.input.into_inner()), Err)
    }

    /// The player that the bot controls.
    pub fn player(&self) -> Player {
        self.player
    }

    /// The world, limited to what that player sees.
    pub fn view(&self) -> &View<'a> {
        &self.view
    }

    /// What the bot's player sees, with the events since this bot's last frame. The frame is built
    /// only on request.
    pub fn take_frame(&self) -> Frame {
        let world = self.view.with_scope(Scope::Everything);
        self.viewers
            .borrow_mut()
            .take_frame(&world, self.viewer)
            .unwrap_or_default()
            .with_event_keys(&world)
    }

    /// Submits a command for the bot's player.
    pub fn submit<C: Record>(&self, command: C, entities: &[Entity]) -> Result<(), AccessError> {
        self.submit_bytes(TypeClaim::of::<C>(), bytemuck::bytes_of(&command), entities)
    }

    /// [`submit`](Self::submit) for a type that is known only by its key.
    pub fn submit_bytes(
        &self,
        ty: impl Into<TypeClaim>,
        payload: &[u8],
        entities: &[Entity],
    ) -> Result<(), AccessError> {
        let command = self.view.environment.definition.checked_command(ty, payload, entities)?;
        self.input.borrow_mut().commands.push(IssuedCommand { player: self.player, ..command });
        Ok(())
    }

    /// Sets the seat's held input.
    pub fn hold<I: Record>(&self, input: I) -> Result<(), AccessError> {
        self.hold_bytes(TypeClaim::of::<I>(), bytemuck::bytes_of(&input))
    }

    /// [`hold`](Self::hold) for a type that is known only by its key.
    pub fn hold_bytes(&self, ty: impl Into<TypeClaim>, input: &[u8]) -> Result<(), AccessError> {
        let input = self.view.environment.definition.checked_input(ty, input)?;
        self.input.borrow_mut().held = vec![(self.player, input)];
        Ok(())
    }
}

//! A scenario made ready for one game.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use samestep_core::config::Key;
use samestep_core::{
    AccessError, Entity, IssuedCommand, MAX_COMMAND_ENTITIES, Player, Setup, Simulation, TickInput,
    View,
};

use crate::triggers::Expectation;
use crate::units;

/// A possible warning.
#[derive(Clone, Debug)]
pub(crate) struct Warning {
    pub(crate) at: usize,
    pub(crate) message: String,
    /// The tick that it waits for, if it is only a problem in a match that ends sooner.
    pub(crate) tick: Option<u32>,
}

/// One thing that a player does.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) tick: u32,
    pub(crate) player: Player,
    pub(crate) action: Action,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Hold(Vec<u8>),
    Command { key: Key, payload: Vec<u8>, actors: Actors },
}

/// Which of a player's entities act. They are found in the state, so a restored match finds the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Actors {
    /// These entities.
    Listed(Vec<Entity>),
    /// All that the player owns.
    All,
    /// Those that have the component with this key.
    With(Key),
    /// The units of the group whose name has this key.
    Group(Key),
}

/// The units of each player and group.
type Groups = BTreeMap<(Player, u64), Vec<Entity>>;

fn groups(view: &View<'_>) -> Groups {
    let mut groups = Groups::new();
    if let Some(units) = units::of_view(view) {
        units.for_each(view, &mut |unit, group| {
            groups.entry((view.owner(unit), group.0)).or_default().push(unit);
        });
    }
    groups
}

impl Actors {
    fn select(
        &self,
        view: &View<'_>,
        player: Player,
        groups: &LazyCell<Groups, impl FnOnce() -> Groups>,
    ) -> Vec<Entity> {
        let entities = view.iter::<()>().map(|(entity, ())| entity);
        let owned = entities.filter(|&entity| view.owner(entity) == player);
        match self {
            Self::Listed(entities) => entities.clone(),
            Self::Group(name) => groups.get(&(player, name.0)).cloned().unwrap_or_default(),
            Self::All => owned.collect(),
            Self::With(component) => owned.filter(|&unit| view.has_key(*component, unit)).collect(),
        }
    }
}

/// A scenario checked against one game: the match's set-up, and what each player does on each tick.
///
/// It keeps no position of its own, so one plan serves any number of matches, restored ones too.
#[derive(Clone, Debug)]
pub struct Plan {
    setup: Setup,
    /// By tick, then by player.
    steps: Vec<Step>,
    input: Key,
    bots: Vec<(Player, String)>,
    expectations: Vec<Expectation>,
    pub(crate) warnings: Vec<Warning>,
}

impl Plan {
    pub(crate) fn new(setup: Setup, mut steps: Vec<Step>, input: Key) -> Self {
        steps.sort_by_key(|step| (step.tick, step.player));
        Self {
            setup,
            steps,
            input,
            bots: Vec::new(),
            expectations: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn with_bots(self, mut bots: Vec<(Player, String)>) -> Self {
        bots.sort();
        Self { bots, ..self }
    }

    /// The seats that bots play, each with its bot's name.
    pub fn bots(&self) -> &[(Player, String)] {
        &self.bots
    }

    pub(crate) fn with_expectations(self, expectations: Vec<Expectation>) -> Self {
        Self { expectations, ..self }
    }

    pub(crate) fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    /// The scenario's `[[expect]]` entries.
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// The seed, seats, map, starting units and triggers.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Submits what every player and bot does on the simulation's next tick. Call it before each step.
    ///
    /// It fails only if the simulation is not of the game and players that the plan was made for.
    pub fn submit(&self, simulation: &mut Simulation) -> Result<(), AccessError> {
        let steps = self.steps_on(simulation.tick().saturating_add(1));
        let input = resolve(steps.iter(), &simulation.view());
        for (player, held) in &input.held {
            simulation.hold_bytes(*player, self.input, held)?;
        }
        for IssuedCommand { player, key, payload, entities, .. } in &input.commands {
            simulation.submit_bytes(*player, *key, payload, entities)?;
        }
        self.bots.iter().try_for_each(|(player, name)| simulation.play_bot(*player, name))
    }

    /// What one player does on `tick`, with the acting entities as they are in `view`. The commands
    /// are in order, and have no sequence numbers yet. [Bots](Self::bots) are not asked.
    pub fn input(&self, tick: u32, player: Player, view: &View<'_>) -> TickInput {
        resolve(self.steps_on(tick).iter().filter(|step| step.player == player), view)
    }

    fn steps_on(&self, tick: u32) -> &[Step] {
        let later = &self.steps[self.steps.partition_point(|step| step.tick < tick)..];
        &later[..later.partition_point(|step| step.tick == tick)]
    }
}

fn resolve<'a>(steps: impl Iterator<Item = &'a Step>, view: &View<'_>) -> TickInput {
    let (mut input, groups) = (TickInput::default(), LazyCell::new(|| groups(view)));
    for Step { player, action, .. } in steps {
        match action {
            Action::Hold(held) => input.held.push((*player, held.clone())),
            Action::Command { key, payload, actors } => {
                let actors = actors.select(view, *player, &groups);
                let nobody = actors.is_empty().then_some(&[][..]);
                for entities in actors.chunks(MAX_COMMAND_ENTITIES).chain(nobody) {
                    let mut command = IssuedCommand::from_bytes(*key, payload, entities);
                    command.player = *player;
                    input.commands.push(command);
                }
            }
        }
    }
    input
}

//! The state of a match's triggers, by name.

use samestep_core::config::{Key, Manifest};
use samestep_core::{
    Area, Kind, MAX_PLAYERS, Player, Record, SavedSnapshot, Setup, Simulation, Subject, View,
};

use super::check::{Outline, declared_name, declared_region};
use super::state::{self, PrivateMessage, TimerState, TriggerMessage, TriggerState, Victory, Word};
use super::syntax::Tree;
use super::value::Value;

/// The state of a match's triggers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TriggerReport {
    /// Who has won, if anyone.
    pub victory: Victory,
    /// Whether any trigger has a `victory` action, or a game without triggers declares [`Victory`].
    pub can_end_in_victory: bool,
    /// Each named region.
    pub regions: Vec<(String, Area)>,
    /// Each variable with its value as text. A player's is named as in `score[2]`.
    pub variables: Vec<(String, String)>,
    /// Each timer with the tick on which it fires, if it is running.
    pub timers: Vec<(String, Option<u32>)>,
    /// In the order in which they run.
    pub triggers: Vec<TriggerStatus>,
}

/// The state of one trigger.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerStatus {
    /// Its name in its file.
    pub name: String,
    /// Whether it responds to its event.
    pub is_enabled: bool,
    /// How often its conditions have held.
    pub runs: u32,
    /// On how many ticks it has been over budget.
    pub faults: u32,
    /// The last three of those ticks, in order.
    pub fault_ticks: Vec<u32>,
    /// The tick on which its faults disabled it for the rest of the match.
    pub stopped_on: Option<u32>,
}

impl TriggerReport {
    /// `None` if the match has no triggers, unless its game declares [`Victory`] itself.
    pub fn of(simulation: &Simulation) -> Option<Self> {
        let view = simulation.view();
        let world = Subject::World;
        let state = State {
            victory: state::victory(&view),
            words: view.list(world).to_vec(),
            timers: view.list(world).to_vec(),
            triggers: view.list(world).to_vec(),
        };
        state.report(view.setup(), simulation.definition().manifest(), |unit| view.is_alive(unit))
    }

    /// The same from a file, which needs no game.
    pub fn of_snapshot(saved: &SavedSnapshot) -> Option<Self> {
        fn rows<T: Record>(saved: &SavedSnapshot, kind: Kind) -> Vec<T> {
            let rows = saved.world_bytes(kind, T::ID).chunks_exact(size_of::<T>());
            rows.map(bytemuck::pod_read_unaligned).collect()
        }
        let state = State {
            victory: rows(saved, Kind::Singleton).pop().unwrap_or_default(),
            words: rows(saved, Kind::List),
            timers: rows(saved, Kind::List),
            triggers: rows(saved, Kind::List),
        };
        let alive: Vec<_> = saved.entities().map(|(entity, _)| entity).collect();
        state.report(saved.setup(), saved.manifest(), |unit| alive.binary_search(&unit).is_ok())
    }
}

/// The messages of the tick that ran last: those for everyone, then those for one player.
pub fn trigger_messages(view: &View<'_>) -> Vec<(Option<Player>, String)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned();
    let public = view.events::<TriggerMessage>().map(|(_, message)| (None, text(&message.text)));
    let private = view.events::<PrivateMessage>().filter_map(|(subject, message)| match subject {
        Subject::Player(player) => Some((Some(player), text(&message.text))),
        _ => None,
    });
    public.chain(private).collect()
}

struct State {
    victory: Victory,
    words: Vec<Word>,
    timers: Vec<TimerState>,
    triggers: Vec<TriggerState>,
}

impl State {
    fn report(
        &self,
        setup: &Setup,
        manifest: &Manifest,
        is_alive: impl Fn(samestep_core::Entity) -> bool,
    ) -> Option<TriggerReport> {
        let lists = |id: &str| manifest.entries().iter().any(|entry| entry.id == id);
        if lists(Victory::ID) && !lists(super::MODULE) {
            return Some(TriggerReport {
                victory: self.victory,
                can_end_in_victory: true,
                regions: Vec::new(),
                variables: Vec::new(),
                timers: Vec::new(),
                triggers: Vec::new(),
            });
        }
        let program = Tree::from_bytes(super::code(setup)).ok()?;
        let outline = Outline::of(&program).ok()?;
        let name = |declaration| declared_name(declaration).unwrap_or_default().to_owned();
        let mut variables = Vec::new();
        for (index, declaration) in outline.variables.iter().enumerate() {
            for player in 0..=MAX_PLAYERS as u8 {
                let words =
                    &self.words[state::span(&self.words, state::slot(index, Player(player)))];
                let Some(first) = words.first() else { continue };
                let value =
                    Value::from_words(first.kind, words.iter().map(|word| word.value), &is_alive);
                let value = value.spelt(|row| unit_type_name(manifest, row));
                let whose = if player == 0 { String::new() } else { format!("[{player}]") };
                variables
                    .push((name(declaration) + &whose, String::from_utf8_lossy(&value).into()));
            }
        }
        let timers = outline.timers.iter().enumerate().map(|(index, &name)| {
            let due_tick = self.timers.get(index).map(|timer| timer.due_tick);
            (name.to_owned(), due_tick.filter(|&tick| tick != 0))
        });
        let regions = outline.regions.iter().filter_map(|declaration| {
            Some((name(declaration), declared_region(declaration).ok()?.1.area()))
        });
        let triggers = outline.triggers.iter().zip(&self.triggers);
        let mut can_end_in_victory = false;
        program.walk(&mut |tree| can_end_in_victory |= tree.form().0 == "victory");
        Some(TriggerReport {
            victory: self.victory,
            can_end_in_victory,
            regions: regions.collect(),
            variables,
            timers: timers.collect(),
            triggers: triggers.map(|(trigger, state)| status(name(trigger), state)).collect(),
        })
    }
}

fn status(name: String, state: &TriggerState) -> TriggerStatus {
    let latest = state.fault_ticks.iter().take(state.faults as usize);
    TriggerStatus {
        name,
        is_enabled: state.is_enabled.get(),
        runs: state.runs,
        faults: state.faults,
        fault_ticks: latest.rev().copied().collect(),
        stopped_on: state.is_stopped.get().then_some(state.fault_ticks[0]),
    }
}

fn unit_type_name(manifest: &Manifest, row: Key) -> Option<String> {
    let content = manifest.entries().iter().filter(|entry| entry.kind == "content");
    let mut names = content.filter_map(|entry| entry.id.rsplit('.').next());
    names.find(|name| Key::of(name) == row).map(str::to_owned)
}

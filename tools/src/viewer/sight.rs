//! Asking the game what each player is shown. A set of players is a bit each, from the lowest for
//! player 1.

use std::collections::BTreeMap;

use samestep_core::config::Key;
use samestep_core::{Frame, Kind, Player, SavedSnapshot, Simulation, Subject, Viewer};

use super::archive::subject_numbers;
use super::numbers::Number;

pub(super) fn bit(player: Player) -> u16 {
    1 << (player.0 - 1)
}

/// Open viewers, which gather their players' events between frames.
#[derive(Default)]
pub(super) struct PlayerViewers(Vec<(Player, Viewer)>);

impl PlayerViewers {
    /// One for each of `players`, or none if the game has no visibility filter.
    pub(super) fn open(simulation: &mut Simulation, players: impl Iterator<Item = Player>) -> Self {
        let entries = simulation.definition().manifest().entries();
        if entries.iter().all(|entry| entry.kind != "visibility") {
            return Self::default();
        }
        let open = |player| Some((player, simulation.open_viewer(player, usize::MAX).ok()?));
        Self(players.filter_map(open).collect())
    }

    pub(super) fn of_everyone(simulation: &mut Simulation) -> Self {
        let players = simulation.view().players();
        Self::open(simulation, players)
    }

    pub(super) fn players(&self) -> Vec<Player> {
        self.0.iter().map(|&(player, _)| player).collect()
    }

    pub(super) fn take_frames(&self, simulation: &mut Simulation) -> Vec<Frame> {
        self.0.iter().filter_map(|&(_, viewer)| simulation.take_frame(viewer)).collect()
    }
}

/// The players who were shown each event of some frames.
pub(super) struct EventAudiences(BTreeMap<(u32, Key, [u32; 2]), u16>);

impl EventAudiences {
    pub(super) fn new(frames: &[Frame]) -> Self {
        let mut all = BTreeMap::new();
        for frame in frames {
            for event in frame.all_events() {
                let place = (event.tick, event.ty, subject_numbers(event.subject));
                *all.entry(place).or_default() |= bit(frame.player());
            }
        }
        Self(all)
    }

    pub(super) fn of(&self, tick: u32, ty: Key, subject: Subject) -> u16 {
        self.0.get(&(tick, ty, subject_numbers(subject))).copied().unwrap_or(0)
    }
}

/// Each player's present team, which is zero for none.
pub(super) fn teams(state: &SavedSnapshot) -> Vec<u8> {
    let read = || {
        let (ty, players) = state.value_bytes(Kind::PlayerSingleton, "sim.player")?;
        let [team] = Number::find(ty, ["team"])?;
        Some(players.map(|(_, value)| team.bits(value) as u8).collect())
    };
    read().unwrap_or_default()
}

/// The players who see what `owner` has without a transform: its allies, or all if it is nobody's.
pub(super) fn unplaced_seen_by(owner: Player, teams: &[u8]) -> u16 {
    let Some(row) = usize::from(owner.0).checked_sub(1) else { return u16::MAX };
    let allies = (1..).zip(teams).filter(|&(_, team)| *team != 0 && Some(team) == teams.get(row));
    allies.fold(bit(owner), |all, (number, _)| all | bit(Player(number)))
}

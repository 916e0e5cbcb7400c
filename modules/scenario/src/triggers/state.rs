//! What triggers keep in the world. A snapshot may hold anything, so no length is trusted.

use std::ops::Range;

use samestep_core::{
    Audience, Bool, Builder, Kind, MAX_PLAYERS, Player, RawType, Record, Subject, Tick, View,
    record,
};

use super::limits::{MAX_STORED_WORDS, MAX_TEXT_BYTES};
use super::machine::OverBudget;
use super::value::{Text, Type, Typed, Value};

/// A trigger is stopped if it has three faults within fewer than this many ticks.
const FAULT_WINDOW_TICKS: u32 = 200;
pub(super) const LAST_MESSAGE_SLOT: u32 = u32::MAX;

record! {
    /// A singleton that everyone is shown: how the first `victory` action ended the match.
    ///
    /// A game's own systems may set it too. Without triggers, the game declares it itself.
    pub struct Victory = "rts.victory" {
        /// The tick on which the match was decided.
        pub tick: u32,
        /// A bit for each winner, the lowest for player 1. None is set after a draw.
        pub players: u16,
        /// Whether the match has been decided.
        pub is_decided: Bool,
        /// Zero.
        pub reserved: u8,
    }

    /// The event for a trigger's `message`.
    pub struct TriggerMessage = "rts.trigger_message" {
        /// UTF-8, and then zeroes.
        pub text: [u8; MAX_TEXT_BYTES + 1],
    }

    /// The event for a trigger's `message … to`. Its subject is that player.
    pub struct PrivateMessage = "rts.private_message" {
        /// UTF-8, and then zeroes.
        pub text: [u8; MAX_TEXT_BYTES + 1],
    }

    /// A part of a variable's value. The world's list of them is sorted by slot.
    pub(super) struct Word = "rts.trigger_variables" {
        pub(super) value: u64,
        pub(super) slot: u32,
        pub(super) kind: Type,
    }

    /// The world has one for each trigger.
    pub(super) struct TriggerState = "rts.trigger_states" {
        pub(super) runs: u32,
        /// On how many ticks it has been over budget.
        pub(super) faults: u32,
        /// The last of them, the latest first.
        pub(super) fault_ticks: [u32; 3],
        pub(super) is_enabled: Bool,
        /// Whether its faults have disabled it for the rest of the match.
        pub(super) is_stopped: Bool,
        reserved: u16,
    }

    /// The world has one for each timer.
    pub(super) struct TimerState = "rts.trigger_timers" {
        /// Zero unless it is running.
        pub(super) due_tick: u32,
        /// Zero unless it repeats.
        pub(super) period_ticks: u32,
    }

    /// A bit for each player who was away on the last tick.
    pub(super) struct Absences = "rts.trigger_absences" {
        pub(super) players: u32,
    }
}

pub(super) fn install(game: &mut Builder) {
    // The game may have declared it too.
    let implied = Victory::schema().and_then(|schema| game.imply(Kind::Singleton, schema));
    game.record(implied);
    game.present::<Victory>(Audience::All);
    game.event::<TriggerMessage>(Some(Audience::All));
    game.event::<PrivateMessage>(Some(Audience::Owner));
    game.singleton::<Absences>();
    game.present::<Absences>(Audience::Private);
    game.list::<Word>();
    game.present::<Word>(Audience::Private);
    game.list::<TriggerState>();
    game.present::<TriggerState>(Audience::Private);
    game.list::<TimerState>();
    game.present::<TimerState>(Audience::Private);
}

impl Victory {
    /// The result of a match that `winner` alone won on `tick`; a draw if that is nobody.
    pub fn won_by(winner: Player, tick: u32) -> Self {
        let players = 1_u16.unbounded_shl(u32::from(winner.0).wrapping_sub(1));
        Self { tick, players, is_decided: Bool::TRUE, reserved: 0 }
    }

    /// Whether `player` is among the winners.
    pub fn has_won(self, player: Player) -> bool {
        self.winners().any(|winner| winner == player)
    }

    /// The winners, in ascending order.
    pub fn winners(self) -> impl Iterator<Item = Player> {
        (1..=MAX_PLAYERS as u8).filter(move |n| self.players >> (n - 1) & 1 == 1).map(Player)
    }
}

/// Undecided in a game without triggers.
pub(super) fn victory(view: &View<'_>) -> Victory {
    let bytes = view.singleton_bytes(RawType::of::<Victory>(), Subject::World);
    bytes.map_or_else(|_| Victory::default(), bytemuck::pod_read_unaligned)
}

impl TriggerState {
    pub(super) fn of(view: &View<'_>, trigger: usize) -> Self {
        view.list(Subject::World).get(trigger).copied().unwrap_or_default()
    }

    pub(super) fn enable(&mut self, wanted: bool) {
        self.is_enabled = (wanted && !self.is_stopped.get()).into();
    }

    pub(super) fn record_fault(&mut self, now: u32) {
        self.faults = self.faults.saturating_add(1);
        self.fault_ticks = [now, self.fault_ticks[0], self.fault_ticks[1]];
        if self.faults >= 3 && now.saturating_sub(self.fault_ticks[2]) < FAULT_WINDOW_TICKS {
            (self.is_stopped, self.is_enabled) = (Bool::TRUE, Bool::FALSE);
        }
    }
}

impl TimerState {
    pub(super) fn of(view: &View<'_>, timer: usize) -> Self {
        view.list(Subject::World).get(timer).copied().unwrap_or_default()
    }
}

/// Changes one element of a list of the world's, which grows to have it.
pub(super) fn edit<T: Record>(tick: &mut Tick<'_>, index: usize, change: impl FnOnce(&mut T)) {
    let Some(mut list) = tick.list_mut::<T>(Subject::World) else { return };
    while list.len() <= index {
        list.push(T::initial());
    }
    change(&mut list[index]);
}

/// A variable's slot. A per-player variable is stored under that player, and any other under
/// nobody.
pub(super) fn slot(variable: usize, player: Player) -> u32 {
    (variable as u32) << 8 | u32::from(player.0)
}

pub(super) fn span(words: &[Word], slot: u32) -> Range<usize> {
    let start = words.partition_point(|word| word.slot < slot);
    start..start + words[start..].partition_point(|word| word.slot == slot)
}

/// A variable's value, and how many words it lies in.
pub(super) fn read(view: &View<'_>, slot: u32, ty: Type) -> (Value, usize) {
    let words = view.list::<Word>(Subject::World);
    let held = words[span(words, slot)].iter().map(|word| word.value);
    let length = held.len();
    (Value::from_words(ty, held, |unit| view.is_alive(unit)), length)
}

/// Returns the steps that it took.
pub(super) fn write(tick: &mut Tick<'_>, slot: u32, value: &Value) -> Result<usize, OverBudget> {
    const WORDS_MOVED_IN_A_STEP: usize = 32;
    let kind = value.ty();
    let new: Vec<_> =
        value.to_words().into_iter().map(|value| Word { value, slot, kind }).collect();
    let Some(mut words) = tick.list_mut::<Word>(Subject::World) else { return Ok(0) };
    let old = span(&words, slot);
    if words.len() - old.len() + new.len() > MAX_STORED_WORDS {
        return Err(OverBudget);
    }
    let moved = if old.len() == new.len() { 0 } else { words.len() - old.end };
    words.splice(old, &new);
    Ok(new.len() + moved / WORDS_MOVED_IN_A_STEP)
}

pub(super) fn last_message(view: &View<'_>) -> Text {
    Text::of(&read(view, LAST_MESSAGE_SLOT, Type::TEXT).0)
}

/// Shows text to everyone, or to one player.
pub(super) fn announce(
    tick: &mut Tick<'_>,
    spelt: Text,
    to: Option<Player>,
) -> Result<(), OverBudget> {
    let mut text = TriggerMessage::default().text;
    text[..spelt.len()].copy_from_slice(&spelt);
    match to {
        Some(player) => tick.emit(player, PrivateMessage { text }),
        None => tick.emit(Subject::World, TriggerMessage { text }),
    }
    write(tick, LAST_MESSAGE_SLOT, &spelt.into()).map(drop)
}

/// Makes a player and its allies the winners, unless the match is already decided.
pub(super) fn decide(tick: &mut Tick<'_>, winner: Player) {
    let allies = tick.players().filter(|&player| tick.are_allies(player, winner));
    let players = allies.fold(0, |bits, player| bits | 1 << (player.0 - 1));
    let now = tick.tick();
    let victory = tick.singleton_mut::<Victory>();
    if !victory.is_decided.get() {
        *victory = Victory { tick: now, players, is_decided: Bool::TRUE, reserved: 0 };
    }
}

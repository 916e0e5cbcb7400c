//! One tick as several peers have it.

use std::collections::BTreeSet;

use samestep_core::{DesyncNotes, Replay, SavedSnapshot};
use serde_json::{Value, json};

use super::Reel;
use super::archive::{Archive, Block};
use super::differences::Differences;
use super::framing::Framing;
use crate::definition::Define;
use crate::documents::{Contents, Document};
use crate::failure::Failure;
use crate::output::hex;

const MAX_MANIFEST_NOTES: usize = 200;
const UNRESOLVED: &str = "The desync was unresolved: nothing showed which side is wrong, so each played on in its own world.";

#[derive(Default)]
pub(crate) struct Desync {
    /// The first tick on which the hashes differ, if that is known.
    pub(crate) diverged_at: Option<u32>,
    /// Each side's name and state. Empty if no tick can be had from all.
    pub(crate) sides: Vec<(String, SavedSnapshot)>,
    pub(crate) notes: Vec<String>,
}

impl Desync {
    /// Compares at the snapshots' tick, or else as soon as can be after replays' hashes differ.
    pub(crate) fn between(documents: &[&Document], define: Define) -> Result<Self, Failure> {
        let (mut replays, mut snapshot_tick) = (Vec::new(), None);
        for document in documents {
            match &document.contents {
                Contents::Replay(replay) => replays.push(&**replay),
                Contents::Snapshot(state) => _ = snapshot_tick.get_or_insert(state.tick()),
            }
        }
        let sides_at = |tick| {
            let side = |document: &&Document| {
                Ok((document.path.display().to_string(), document.state(Some(tick), define)?))
            };
            documents.iter().map(side).collect::<Result<Vec<_>, Failure>>()
        };
        let mut desync = Self { diverged_at: first_difference(&replays), ..Self::default() };
        if let Some(tick) = snapshot_tick {
            desync.sides = sides_at(tick).map_err(|failure| {
                Failure::new(format!("{failure}\nThe files must all hold tick {tick}."))
            })?;
            let is_bundle = desync.sides.iter().any(|(_, state)| state.desync_notes().is_some());
            desync.diverged_at = desync.diverged_at.or(is_bundle.then_some(tick));
        } else if let Some(first) = desync.diverged_at {
            // A replay that desynced cannot be played again here, but its checkpoints remain.
            let next = |replay: &&Replay| replay.checkpoint_ticks().find(|&tick| tick >= first);
            let later: BTreeSet<_> = replays.iter().filter_map(next).collect();
            let sides = sides_at(first).or_else(|failure| {
                later.into_iter().find_map(|tick| sides_at(tick).ok()).ok_or(failure)
            });
            match sides {
                Ok(sides) => desync.sides = sides,
                Err(failure) => desync.notes.push(format!("No values can be shown: {failure}")),
            }
        } else {
            desync.notes.push("The replays differ on no tick that they share.".to_owned());
        }
        Ok(desync)
    }

    /// The tick whose states are compared.
    pub(crate) fn tick(&self) -> Option<u32> {
        self.sides.first().map(|(_, state)| state.tick())
    }

    /// The recording of each side. Together their drawings take their share of `page_bytes`.
    pub(crate) fn reels(
        &self,
        define: Define,
        page_bytes: usize,
        framing: &Framing,
    ) -> Result<Vec<Reel>, Failure> {
        let share = page_bytes / self.sides.len().max(1);
        self.sides.iter().map(|(_, state)| Reel::still(state, define, share, framing)).collect()
    }

    /// Describes it, and adds its sides' [`reels`](Self::reels) to `archive`.
    pub(super) fn pack(&self, reels: Vec<Reel>, archive: &mut Archive) -> Value {
        let states: Vec<_> = self.sides.iter().map(|(_, state)| state).collect();
        let Differences { total, listed, fields, entities } = Differences::between(&states);
        let listed = archive.add(&Block { bytes: json!(listed).to_string().into() }.compress());
        let sides = self.sides.iter().zip(reels).map(|((name, state), reel)| {
            let reel = reel.pack(archive, 0);
            json!({ "name": name, "hash": hex(state.hash()), "verdict": state.desync_notes().map(verdict), "reel": reel })
        });
        let mut bundles = states.iter().filter_map(|state| state.desync_notes());
        let unresolved = bundles.any(is_unresolved).then(|| UNRESOLVED.to_owned());
        json!({
            "tick": self.tick(),
            "divergedAt": self.diverged_at,
            "sides": sides.collect::<Value>(),
            "notes": self.notes.iter().cloned().chain(unresolved).chain(self.manifest_notes()).collect::<Value>(),
            "marked": entities,
            "total": total,
            "fields": fields,
            "differences": listed,
        })
    }

    fn manifest_notes(&self) -> Vec<String> {
        let Some(((name, first), others)) = self.sides.split_first() else { return Vec::new() };
        let mut lines = others.iter().flat_map(|(other_name, other)| {
            let differences = first.manifest().compare(other.manifest());
            differences.into_iter().map(move |found| found.describe(name, other_name))
        });
        let listed = lines.by_ref().take(MAX_MANIFEST_NOTES);
        let mut notes: Vec<_> = listed.map(|line| format!("The games differ: {line}")).collect();
        if let more @ 1.. = lines.count() {
            notes.push(format!("The games differ in {more} more ways, which `diff` lists."));
        }
        notes
    }
}

/// Release 0.1 gave a tie to the lowest seat, so its bundles have a minority too.
pub(crate) fn is_unresolved(notes: &DesyncNotes) -> bool {
    notes.was_tie && notes.minority.is_empty()
}

/// Whose bundle it is, and how the vote went for them.
fn verdict(notes: &DesyncNotes) -> String {
    let seats: Vec<_> = notes.seats.iter().map(|seat| format!("player {}", seat.0)).collect();
    let tie = if notes.was_tie { " after a tie" } else { "" };
    match notes.seats.first() {
        None => "a spectator".to_owned(),
        Some(_) if is_unresolved(notes) => format!("{}, unresolved", seats.join(" and ")),
        Some(seat) if notes.minority.contains(seat) => {
            format!("{}, outvoted{tie}", seats.join(" and "))
        }
        Some(_) => format!("{}, upheld{tie}", seats.join(" and ")),
    }
}

fn first_difference(replays: &[&Replay]) -> Option<u32> {
    let first = replays.iter().map(|replay| replay.first_tick()).max()?;
    let last = replays.iter().map(|replay| replay.last_tick()).min()?;
    (first..=last).find(|&tick| replays.iter().any(|it| it.hash(tick) != replays[0].hash(tick)))
}

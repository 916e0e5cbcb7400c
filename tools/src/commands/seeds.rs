//! `samestep run --seeds`: who wins, and with how much left.

use samestep_core::{Definition, Kind, Player, ReadOnly, Record, Simulation, View};
use samestep_rts::{TriggerReport, Unit, Victory};
use serde_json::json;

use crate::failure::Failure;
use crate::loading::Loaded;
use crate::output::{Format, print};
use crate::{progress, trigger_output};

const UNDECIDABLE_WARNING: &str = "warning: this game has neither units nor the singleton \
    `rts.victory`, so no match can be decided";

/// How the match of one seed ended.
struct Ending {
    seed: u64,
    tick: u32,
    /// `None` if it was undecided, and empty after a draw.
    winners: Option<Vec<u8>>,
    /// Each player's units, or in a game without any its entities.
    survivors: Vec<usize>,
    /// The triggers and scripts that were cut off, so that these figures are not of the rules as written.
    budget_faults: Vec<String>,
}

pub(super) fn run(
    loaded: &Loaded,
    last_tick: u32,
    count: u32,
    format: &Format,
) -> Result<(), Failure> {
    if !has_units(&loaded.definition) && !has_victory(&loaded.definition) {
        progress::tell(UNDECIDABLE_WARNING);
    }
    let first = loaded.plan.setup().seed();
    let bar = progress::tick_bar(last_tick);
    let mut endings = Vec::new();
    for offset in 0..count {
        let seed = first.wrapping_add(offset.into());
        bar.set_message(format!("(seed {} of {count})", offset + 1));
        let mut simulation = loaded.start_seeded(seed)?;
        let winners =
            play(loaded, &mut simulation, last_tick, |tick| bar.set_position(tick.into()))?;
        let (tick, survivors) = (simulation.tick(), survivors(&simulation));
        endings.push(Ending {
            seed,
            tick,
            winners,
            survivors,
            budget_faults: [
                trigger_output::budget_faults(&simulation),
                trigger_output::script_faults(&simulation),
            ]
            .concat(),
        });
    }
    drop(bar);
    if format.json { print_json(&endings) } else { print_tables(&endings) }
}

/// Plays until the match is decided: by a victory if there can be one, or else by who is left standing.
/// Triggers may yet bring a side back, so with them that counts only on the last tick.
fn play(
    loaded: &Loaded,
    simulation: &mut Simulation,
    last_tick: u32,
    show: impl Fn(u32),
) -> Result<Option<Vec<u8>>, Failure> {
    let report = TriggerReport::of(simulation);
    let has_judge = report.as_ref().is_some_and(|report| report.can_end_in_victory);
    let mut has_been_contested = false;
    loop {
        let (view, is_last) = (simulation.view(), simulation.tick() >= last_tick);
        let standing = standing(&view);
        let is_contested = standing.iter().any(|&other| !view.are_allies(standing[0], other));
        has_been_contested |= is_contested;
        let victory = has_victory(simulation.definition()).then(|| *view.singleton::<Victory>());
        if let Some(victory) = victory.filter(|victory| victory.is_decided.get()) {
            return Ok(Some(trigger_output::winners(victory)));
        }
        if !has_judge && has_been_contested && !is_contested && (report.is_none() || is_last) {
            let is_winner = |&player: &Player| standing.iter().any(|&a| view.are_allies(a, player));
            return Ok(Some(view.players().filter(is_winner).map(|player| player.0).collect()));
        }
        if is_last {
            return Ok(None);
        }
        loaded.step(simulation)?;
        show(simulation.tick());
    }
}

fn has_units(game: &Definition) -> bool {
    game.schema(Kind::Component, Unit::KEY).is_some()
}

fn has_victory(game: &Definition) -> bool {
    game.schema(Kind::Singleton, Victory::KEY).is_some()
}

fn survivors(simulation: &Simulation) -> Vec<usize> {
    let view = simulation.view();
    if has_units(simulation.definition()) { owned::<&Unit>(&view) } else { owned::<()>(&view) }
}

/// How many of the entities that match each player has.
fn owned<Q: ReadOnly>(view: &View<'_>) -> Vec<usize> {
    let mut counts = vec![0; view.players().len() + 1];
    view.iter::<Q>().for_each(|(entity, _)| counts[usize::from(view.owner(entity).0)] += 1);
    counts.split_off(1)
}

fn standing(view: &View<'_>) -> Vec<Player> {
    let counts = view.players().zip(owned::<&Unit>(view));
    counts.filter(|&(_, units)| units > 0).map(|(player, _)| player).collect()
}

/// One player's results over all seeds.
struct Standing {
    player: u8,
    wins: usize,
    fewest: usize,
    mean: f64,
    most: usize,
}

fn standings(endings: &[Ending]) -> Vec<Standing> {
    let standing = |row: usize| {
        let (player, counts) = (row as u8 + 1, endings.iter().map(|ending| ending.survivors[row]));
        Standing {
            player,
            wins: endings
                .iter()
                .flat_map(|ending| &ending.winners)
                .flatten()
                .filter(|&&winner| winner == player)
                .count(),
            fewest: counts.clone().min().unwrap_or(0),
            mean: counts.clone().sum::<usize>() as f64 / endings.len() as f64,
            most: counts.max().unwrap_or(0),
        }
    };
    (0..endings[0].survivors.len()).map(standing).collect()
}

/// How many were draws, and how many undecided.
fn without_winner(endings: &[Ending]) -> [usize; 2] {
    [Some(Vec::new()), None].map(|kind| endings.iter().filter(|one| one.winners == kind).count())
}

fn print_json(endings: &[Ending]) -> Result<(), Failure> {
    let [draws, undecided] = without_winner(endings);
    let players =
        standings(endings).into_iter().map(|Standing { player, wins, fewest, mean, most }| {
            let survivors = json!({ "min": fewest, "mean": mean, "max": most });
            json!({ "player": player, "wins": wins, "survivors": survivors })
        });
    let matches = endings.iter().map(|Ending { seed, tick, winners, survivors, budget_faults }| {
        json!({
            "seed": seed, "tick": tick, "winners": winners, "survivors": survivors,
            "runaways": budget_faults,
        })
    });
    let (players, matches): (Vec<_>, Vec<_>) = (players.collect(), matches.collect());
    print(json!({ "players": players, "drawn": draws, "undecided": undecided, "matches": matches }))
}

fn print_tables(endings: &[Ending]) -> Result<(), Failure> {
    for Ending { seed, tick, winners, survivors, budget_faults } in endings {
        let result = match winners {
            Some(winners) if winners.is_empty() => "a draw".to_owned(),
            Some(winners) => format!("{} won", trigger_output::named(winners)),
            None => "undecided".to_owned(),
        };
        print(format_args!("seed {seed}: {result} on tick {tick}; survivors {survivors:?}"))?;
        budget_faults
            .iter()
            .try_for_each(|line| print(format_args!("  {}", trigger_output::printable(line))))?;
    }
    print(format_args!(
        "\n{:9}  {:>11}  survivors: {:>6} {:>8} {:>6}",
        "", "wins", "fewest", "mean", "most"
    ))?;
    for Standing { player, wins, fewest, mean, most } in standings(endings) {
        let share = 100.0 * wins as f64 / endings.len() as f64;
        print(format_args!(
            "Player {player:<2}  {wins:4} ({share:3.0}%)  {:10} {fewest:6} {mean:8.1} {most:6}",
            ""
        ))?;
    }
    let [draws, undecided] = without_winner(endings);
    print(format_args!("{} seeds, {draws} drawn, {undecided} undecided", endings.len()))
}

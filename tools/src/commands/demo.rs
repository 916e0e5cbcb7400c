//! `samestep demo`

use std::path::PathBuf;

use samestep_core::config::Table;
use samestep_core::{Ref, Simulation};
use samestep_rts::{TriggerReport, Unit, UnitType, Victory};

use crate::destination::{Claims, Destination, PAGE, free_name};
use crate::failure::Failure;
use crate::loading::{Loaded, Overrides, Scenario};
use crate::output::{hex, print};
use crate::progress;
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};
use crate::viewer::{Framing, Page, Reel, is_demo_page};

const SCENARIO: &[u8] = include_bytes!("../../../examples/scenarios/hill-fort.toml");
/// Those that the scenario names.
const FILES: [(&str, &[u8]); 3] = [
    ("hill-fort-units.toml", include_bytes!("../../../examples/scenarios/hill-fort-units.toml")),
    ("hill-fort.map", include_bytes!("../../../examples/scenarios/hill-fort.map")),
    ("hill-fort.png", include_bytes!("../../../examples/scenarios/hill-fort.png")),
];
const THREADS: u64 = 4;
const SHOWN_HASHES: u32 = 5;
const CHANGED_SETTING: (&str, &str) = ("units.knight.speed", "7.1");
const PAGE_BYTES: usize = 8_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The page to write [default: samestep-demo.html, or the next such name that is free]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
}

/// One machine in the match: its own definition, world and caches.
struct Peer {
    loaded: Loaded,
    simulation: Simulation,
}

impl Peer {
    fn new(scenario: &Scenario, overrides: Overrides) -> Result<Self, Failure> {
        let loaded = Loaded::new(scenario.clone(), &overrides, &samestep_rts::install)?;
        Ok(Self { simulation: loaded.start()?, loaded })
    }

    /// Runs a tick and returns its hash.
    fn step(&mut self) -> Result<u64, Failure> {
        self.loaded.step(&mut self.simulation)?;
        Ok(self.simulation.hash())
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let destination = destination(arguments)?;
    let scenario = scenario()?;
    let mut serial = Peer::new(&scenario, Overrides::default())?;
    let threaded = Overrides { threads: Some(THREADS), ..Overrides::default() };
    let mut parallel = Peer::new(&scenario, threaded)?;
    let host = serial.loaded.definition.manifest().clone();
    host.admit(parallel.loaded.definition.manifest()).map_err(Failure::new)?;
    print(format_args!(
        "An army storms a fort on a hill, with {} units on the two sides.\n\
         Peer 1 runs on one thread and peer 2 on {THREADS}. Both have the fingerprint\n{}\n",
        serial.simulation.view().entity_count(),
        host.fingerprint()
    ))?;
    let ticks = scenario.ticks().unwrap_or(0);
    let mut reel = Reel::new(&mut serial.simulation, ticks, PAGE_BYTES, &Framing::default())?;
    if play(&mut serial, &mut parallel, ticks, &mut reel)? == Verdict::Differs {
        return Ok(Verdict::Differs);
    }

    report_survivors(&serial.simulation)?;

    let (id, value) = CHANGED_SETTING;
    let settings = vec![(id.to_owned(), value.to_owned())];
    let third = Peer::new(&scenario, Overrides { settings, ..Overrides::default() })?;
    let Err(refusal) = host.admit(third.loaded.definition.manifest()) else {
        return Err(Failure::new("peer 3 changed a setting, and was not refused"));
    };
    print(format_args!("\nPeer 3 has changed one setting, and is refused:\n  {refusal}"))?;

    let title = "The storming of the hill fort".to_owned();
    let groups = scenario.groups().map(str::to_owned).collect();
    let page = Page { is_demo: true, groups, ..Page::new(title, reel) };
    destination.write(page.into_html(PAGE_BYTES).0.as_bytes())?;
    let path = std::path::absolute(destination.path()).unwrap_or(destination.path().to_owned());
    print(format_args!("\nTo watch it, open {}", shown(&path)))?;
    Ok(Verdict::Fine)
}

fn scenario() -> Result<Scenario, Failure> {
    let mut scenario = Scenario::parse("hill-fort.toml", SCENARIO)?;
    while let Some(path) = scenario.needed_file() {
        let file = FILES.iter().find(|(name, _)| *name == path);
        let (_, bytes) = file.ok_or_else(|| Failure::new(format!("`{path}` is not built in")))?;
        scenario.give_file(bytes)?;
    }
    Ok(scenario)
}

fn report_survivors(simulation: &Simulation) -> Result<(), Failure> {
    let view = simulation.view();
    let names = simulation.definition().table::<UnitType>().map(Table::names).unwrap_or_default();
    for player in view.players() {
        let army = || view.iter::<&Unit>().filter(|&(unit, _)| view.owner(unit) == player);
        let entry = |name| {
            let count = army().filter(|(_, unit)| unit.unit_type == Ref::new(name)).count();
            (count > 0).then(|| format!("{name} {count}"))
        };
        let types: Vec<_> = names.iter().filter_map(|name| entry(name)).collect();
        let list = if types.is_empty() { String::new() } else { format!(": {}", types.join(", ")) };
        print(format_args!("Player {} has {} units left{list}.", player.0, army().count()))?;
    }
    let victory = TriggerReport::of(simulation).map(|report| report.victory);
    let mut winners = victory.into_iter().flat_map(Victory::winners);
    winners.try_for_each(|winner| print(format_args!("Player {} wins.", winner.0)))
}

/// Only an earlier demo's page, or an empty file that was named, is ever replaced.
fn destination(arguments: &Arguments) -> Result<Destination, Failure> {
    let path = arguments.output.clone().unwrap_or_else(|| {
        let can_write_here = tempfile::tempfile_in(".").is_ok();
        let folder = if can_write_here { PathBuf::new() } else { std::env::temp_dir() };
        free_name(&folder, "samestep-demo", "html", is_demo_page)
    });
    let destination = Claims::default().claim(&path, PAGE)?;
    let has_contents = destination.is_file() && path.metadata().is_ok_and(|file| file.len() > 0);
    match has_contents && !is_demo_page(&path) {
        true => Err(Failure::in_file(&path, "it exists, and `demo` did not write it")),
        false => Ok(destination),
    }
}

/// Steps both peers and compares their hashes on every tick.
fn play(serial: &mut Peer, parallel: &mut Peer, ticks: u32, reel: &mut Reel) -> Outcome {
    print(format_args!("{:>6}  {:16}  peer 2", "tick", "peer 1"))?;
    let bar = progress::tick_bar(ticks);
    for tick in 1..=ticks {
        let (a, b) = (serial.step()?, parallel.step()?);
        reel.observe(&mut serial.simulation)?;
        bar.inc(1);
        if a != b || tick.is_multiple_of(ticks / SHOWN_HASHES) {
            bar.suspend(|| print(format_args!("{tick:6}  {}  {}", hex(a), hex(b))))?;
        }
        if a != b {
            drop(bar);
            print(format_args!("\nThe peers differ on tick {tick}."))?;
            return Ok(Verdict::Differs);
        }
    }
    drop(bar);
    print(format_args!("\nThe hashes were equal on all {ticks} ticks."))?;
    Ok(Verdict::Fine)
}

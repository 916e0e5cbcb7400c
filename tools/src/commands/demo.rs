//! `samestep demo`

use samestep_core::Simulation;
use samestep_rts::Scenario;

use super::{Outcome, Verdict};
use crate::failure::Failure;
use crate::loading::{Loaded, Overrides};
use crate::output::{hex, print};
use crate::progress;

const SCENARIO: &[u8] = include_bytes!("../../../examples/scenarios/three-fords.toml");
const MAP: &[u8] = include_bytes!("../../../examples/scenarios/three-fords.map");
const THREADS: u64 = 4;
const SHOWN_HASHES: u32 = 5;
const CHANGED_SETTING: (&str, &str) = ("units.scout.speed", "4.6");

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

pub(super) fn run() -> Outcome {
    let mut scenario = Scenario::parse("three-fords.toml", SCENARIO)?;
    scenario.give_file(MAP)?;
    let mut serial = Peer::new(&scenario, Overrides::default())?;
    let threaded = Overrides { threads: Some(THREADS), ..Overrides::default() };
    let mut parallel = Peer::new(&scenario, threaded)?;
    let host = serial.loaded.definition.manifest().clone();
    host.admit(parallel.loaded.definition.manifest()).map_err(Failure::new)?;
    print(format_args!(
        "Two armies, {} units in all, change sides of a river by its three fords.\n\
         Peer 1 runs on one thread and peer 2 on {THREADS}. Both have the fingerprint\n{}\n",
        serial.simulation.view().entity_count(),
        host.fingerprint()
    ))?;
    if play(&mut serial, &mut parallel, scenario.ticks().unwrap_or(0))? == Verdict::Differs {
        return Ok(Verdict::Differs);
    }

    let (id, value) = CHANGED_SETTING;
    let settings = vec![(id.to_owned(), value.to_owned())];
    let third = Peer::new(&scenario, Overrides { settings, ..Overrides::default() })?;
    let Err(refusal) = host.admit(third.loaded.definition.manifest()) else {
        return Err(Failure::new("peer 3 changed a setting, and was not refused"));
    };
    print(format_args!("\nPeer 3 has changed one setting, and is refused:\n  {refusal}"))?;
    Ok(Verdict::Fine)
}

/// Steps both peers and compares their hashes on every tick.
fn play(serial: &mut Peer, parallel: &mut Peer, ticks: u32) -> Outcome {
    print(format_args!("{:>6}  {:16}  peer 2", "tick", "peer 1"))?;
    let bar = progress::tick_bar(ticks);
    for tick in 1..=ticks {
        let (a, b) = (serial.step()?, parallel.step()?);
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

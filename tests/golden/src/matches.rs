//! The matches, and the ways to play them.

use std::sync::Arc;

use samestep_core::{Builder, Jobs, SavedSnapshot, Simulation};
use samestep_rts::{Plan, Scenario};

use crate::{Outcome, games};

pub(crate) struct Match {
    pub(crate) name: &'static str,
    define: fn(&mut Builder),
    scenario: &'static str,
    /// Saved halfway, on x86-64.
    pub(crate) snapshot: Option<&'static [u8]>,
}

pub(crate) const MATCHES: [Match; 11] = [
    Match { name: "list", define: games::list, scenario: "ticks = 1", snapshot: None },
    Match {
        name: "swarm",
        define: games::swarm,
        scenario: include_str!("../scenarios/swarm.toml"),
        snapshot: Some(include_bytes!("../expected/swarm.snapshot")),
    },
    Match {
        name: "ford",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/ford.toml"),
        snapshot: Some(include_bytes!("../expected/ford.snapshot")),
    },
    Match {
        name: "clash",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/clash.toml"),
        snapshot: Some(include_bytes!("../expected/clash.snapshot")),
    },
    Match {
        name: "hills",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/hills.toml"),
        snapshot: None,
    },
    Match {
        name: "plain",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/plain.toml"),
        snapshot: None,
    },
    Match {
        name: "script",
        define: samestep_rts::install_triggers,
        scenario: include_str!("../scenarios/script.toml"),
        snapshot: Some(include_bytes!("../expected/script.snapshot")),
    },
    Match {
        name: "yard",
        define: samestep_physics::install,
        scenario: include_str!("../scenarios/yard.toml"),
        snapshot: Some(include_bytes!("../expected/yard.snapshot")),
    },
    Match {
        name: "arsenal",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/arsenal.toml"),
        snapshot: None,
    },
    Match {
        name: "drill",
        define: samestep_rts::install,
        scenario: include_str!("../scenarios/drill.toml"),
        snapshot: None,
    },
    Match {
        name: "fort",
        define: samestep_rts::install,
        scenario: include_str!("../../../examples/scenarios/hill-fort.toml"),
        snapshot: None,
    },
];

/// Those that the scenarios name.
const FILES: &[(&str, &[u8])] = &[
    ("ford.map", include_bytes!("../scenarios/ford.map")),
    ("hills.map", include_bytes!("../scenarios/hills.map")),
    ("hills.png", include_bytes!("../scenarios/hills.png")),
    ("hill-fort-units.toml", include_bytes!("../../../examples/scenarios/hill-fort-units.toml")),
    ("hill-fort.map", include_bytes!("../../../examples/scenarios/hill-fort.map")),
    ("hill-fort.png", include_bytes!("../../../examples/scenarios/hill-fort.png")),
];

pub(crate) enum Schedule {
    Serial,
    /// Small jobs, last first: splits and merges as threads do, on targets without them too.
    Reversed,
    Threads,
}

pub(crate) struct Played {
    pub(crate) fingerprint: String,
    pub(crate) first_tick: u32,
    pub(crate) hashes: Vec<u64>,
}

impl Match {
    pub(crate) fn play(&self, schedule: Schedule) -> Outcome<Played> {
        const THREADS: usize = 3;
        let (mut simulation, plan, ticks) = self.start()?;
        match schedule {
            Schedule::Serial => simulation.set_threads(1),
            Schedule::Reversed => {
                simulation.set_jobs(Arc::new(ReversedJobs));
                simulation.set_job_size(Some(37));
            }
            Schedule::Threads => {
                simulation.set_threads(THREADS);
                simulation.set_job_size(Some(16));
                if simulation.jobs().workers() != THREADS {
                    return Err("the threads did not start".into());
                }
            }
        }
        play_until(&mut simulation, &plan, ticks)
    }

    pub(crate) fn save_halfway(&self) -> Outcome<Vec<u8>> {
        let (mut simulation, plan, ticks) = self.start()?;
        play_until(&mut simulation, &plan, ticks / 2)?;
        Ok(simulation.save()?.to_bytes())
    }

    pub(crate) fn resume(&self, snapshot: &[u8]) -> Outcome<Played> {
        let (mut simulation, plan, ticks) = self.start()?;
        let loaded = SavedSnapshot::from_bytes(snapshot)?.load(simulation.definition())?;
        simulation.restore(&loaded.snapshot)?;
        // Where there are no threads, asking for them must be harmless.
        simulation.set_threads(2);
        play_until(&mut simulation, &plan, ticks)
    }

    fn start(&self) -> Outcome<(Simulation, Plan, u32)> {
        let mut scenario = Scenario::parse(self.name, self.scenario.as_bytes())?;
        while let Some(path) = scenario.needed_file() {
            let file = FILES.iter().find(|(name, _)| *name == path);
            let (_, bytes) = file.ok_or_else(|| format!("`{path}` is not compiled in"))?;
            scenario.give_file(bytes)?;
        }
        let mut game = Builder::new();
        (self.define)(&mut game);
        scenario.configure(&mut game)?;
        let game = game.freeze()?;
        let plan = scenario.plan(&game)?;
        let ticks = scenario.ticks().ok_or("the scenario lacks `ticks`")?;
        Ok((Simulation::new(&game, plan.setup().clone())?, plan, ticks))
    }
}

fn play_until(simulation: &mut Simulation, plan: &Plan, last_tick: u32) -> Outcome<Played> {
    let (first_tick, mut hashes) = (simulation.tick(), vec![simulation.hash()]);
    while simulation.tick() < last_tick {
        plan.submit(simulation)?;
        simulation.step()?;
        hashes.push(simulation.hash());
    }
    let fingerprint = simulation.definition().manifest().fingerprint().to_string();
    Ok(Played { fingerprint, first_tick, hashes })
}

struct ReversedJobs;

impl Jobs for ReversedJobs {
    fn workers(&self) -> usize {
        4
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(job);
    }
}

#[cfg(test)]
mod tests {
    use samestep_core::math::Transform;

    use super::*;

    #[test]
    fn the_dead_are_replaced_and_the_crowds_move() {
        for game in &MATCHES[1..] {
            let (mut simulation, plan, ticks) = game.start().unwrap();
            let places = |simulation: &Simulation| -> Vec<_> {
                simulation.view().iter::<&Transform>().map(|(id, at)| (id, at.position)).collect()
            };
            let before = places(&simulation);
            play_until(&mut simulation, &plan, ticks / 2).unwrap();
            let after = places(&simulation);
            let moved = after.iter().filter(|place| !before.contains(place)).count();
            // The fort's walls and garrison stand still.
            let share = if game.name == "fort" { 4 } else { 2 };
            assert!(moved > before.len() / share, "{}: {moved} moved", game.name);
            let has_reused = after.iter().any(|(id, _)| id.generation() > 1);
            let has_deaths = ["swarm", "clash", "arsenal", "fort"].contains(&game.name);
            assert_eq!(has_reused, has_deaths, "{}", game.name);
        }
    }
}

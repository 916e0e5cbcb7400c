//! The scenarios `battle-10k` and `battle-100k`. Their maps are not part of this project.

use std::fs;

use samestep_core::{Builder, Simulation};
use samestep_rts::{Died, Plan, Scenario, Unit};

pub(crate) struct Battle {
    pub(crate) simulation: Simulation,
    pub(crate) last_tick: u32,
    plan: Plan,
}

impl Battle {
    pub(crate) fn load(name: &str) -> Option<Self> {
        let folder = std::env::var("SAMESTEP_SCENARIOS");
        let path = format!("{}/{name}.toml", folder.as_deref().unwrap_or("../data/scenarios"));
        let Ok(file) = fs::read(&path) else {
            println!("skipped: set SAMESTEP_SCENARIOS to a folder with {name}.toml");
            return None;
        };
        let mut scenario = Scenario::parse(&path, &file).unwrap();
        while let Some(path) = scenario.needed_file() {
            scenario.give_file(&fs::read(path).unwrap()).unwrap();
        }
        let mut game = Builder::new();
        scenario.configure(&mut game).unwrap();
        let game = game.freeze().unwrap();
        let plan = scenario.plan(&game).unwrap();
        let simulation = Simulation::new(&game, plan.setup().clone()).unwrap();
        Some(Self { simulation, last_tick: scenario.ticks().unwrap(), plan })
    }

    /// Submits the next tick's orders, and has `measure` run the tick and hash its state.
    pub(crate) fn tick<T>(&mut self, measure: impl FnOnce(&mut dyn FnMut()) -> T) -> T {
        self.plan.submit(&mut self.simulation).unwrap();
        measure(&mut || {
            self.simulation.step().unwrap();
            std::hint::black_box(self.simulation.hash());
        })
    }

    pub(crate) fn has_deaths(&self) -> bool {
        self.simulation.view().event::<Died>(0).is_some()
    }

    pub(crate) fn live_units(&self) -> usize {
        self.simulation.view().iter::<&Unit>().count()
    }
}

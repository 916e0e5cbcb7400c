//! The keys that physics adds to scenarios: `[[body]]` and `[[joint]]`.

mod bodies;
mod joints;
mod shapes;

use samestep_core::{Builder, Reflect};
use samestep_scenario::{Fault, Node, OptionalModule, ScenarioKey};

use crate::body::MODULE;
use crate::start::{StartingBody, StartingJoint};

pub(crate) fn module(install: fn(&mut Builder)) -> OptionalModule {
    let body = ScenarioKey::new("body", include_str!("schemas/body.json"));
    let joint = ScenarioKey::new("joint", include_str!("schemas/joint.json"));
    let keys = vec![
        body.making_rows_of::<StartingBody>("at").on_plan(bodies::add),
        joint.making_rows_of::<StartingJoint>("kind").on_plan(joints::add),
    ];
    OptionalModule::new(MODULE, install, keys)
}

/// Reads an entry's `key` over `value`, if it has that key.
fn read_into<T: Reflect>(entry: &Node, key: &str, value: &mut T) -> Result<(), Fault> {
    entry.get(key).map_or(Ok(()), |node| node.read().map(|read| *value = read))
}

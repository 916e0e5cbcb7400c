//! The keys that physics adds to scenarios: `[[model]]`, `[[body]]`, `[[joint]]` and `[[character]]`.

mod bodies;
mod characters;
mod joints;
mod models;
mod shapes;

use samestep_core::{Builder, Reflect};
use samestep_scenario::{Fault, Node, OptionalModule, ScenarioKey};

use crate::body::MODULE;
use crate::character::StartingCharacter;
use crate::model::Model;
use crate::start::{StartingBody, StartingJoint};

pub(crate) fn module(install: fn(&mut Builder)) -> OptionalModule {
    let body = ScenarioKey::new("body", include_str!("schemas/body.json"));
    let joint = ScenarioKey::new("joint", include_str!("schemas/joint.json"));
    let model = ScenarioKey::new("model", include_str!("schemas/model.json"));
    let character = ScenarioKey::new("character", include_str!("schemas/character.json"));
    let keys = vec![
        model.naming_file(Model::parse).with_file_in("file").with_many_files().on_plan(models::add),
        body.making_rows_of::<StartingBody>("at").on_plan(bodies::add),
        joint.making_rows_of::<StartingJoint>("kind").on_plan(joints::add),
        character.making_rows_of::<StartingCharacter>("at").on_plan(characters::add),
    ];
    OptionalModule::new(MODULE, install, keys)
}

/// Reads an entry's `key` over `value`, if it has that key.
fn read_into<T: Reflect>(entry: &Node, key: &str, value: &mut T) -> Result<(), Fault> {
    entry.get(key).map_or(Ok(()), |node| node.read().map(|read| *value = read))
}

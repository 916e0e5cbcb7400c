//! Puts scripts in a set-up, by a call or by the key `scripts`.

use samestep_core::config::ConfigError;
use samestep_core::{Builder, Definition, Kind, Record, Setup};
use samestep_scenario::{Fault, Node, OptionalModule, PlanDraft, ScenarioError, ScenarioKey};

use crate::instances::{Refusal, instantiate};
use crate::state::{Code, MODULE};
use crate::wire::put_bytes;

const KEY: &str = "scripts";
const SCHEMA: &str = r#"{
  "description": "The paths of the match's scripts: .js, .ts or .wasm. Each has a sandbox of its own.",
  "type": "array",
  "items": { "type": "string" }
}"#;

fn put(setup: &mut Setup, game: &Definition, scripts: &[(&str, &[u8])]) -> Result<(), Refusal> {
    if game.schema(Kind::SetupPart, Code::KEY).is_none() {
        return Err((0, "this game has not installed scripts".to_owned()));
    }
    let (mut changed, mut bytes) = (setup.clone(), Vec::new());
    for (name, module) in scripts {
        put_bytes(name.as_bytes(), &mut bytes);
        put_bytes(module, &mut bytes);
    }
    changed.set_part_bytes(Code::ID, &bytes);
    instantiate(game, &changed).map(|_| *setup = changed)
}

/// Sets a match's scripts from WebAssembly modules, in this order. Each has a name, under which its
/// storage is kept. If one is refused, the set-up is unchanged.
pub fn set_scripts(
    setup: &mut Setup,
    game: &Definition,
    scripts: &[(&str, &[u8])],
) -> Result<(), ConfigError> {
    put(setup, game, scripts)
        .map_err(|(place, cause)| ConfigError::new(format!("{KEY}[{place}]"), cause))
}

struct File {
    name: String,
    module: Vec<u8>,
}

fn read_file(path: &str, bytes: &[u8]) -> Result<File, ScenarioError> {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    if !bytes.starts_with(b"\0asm") {
        let mend = "this is no WebAssembly module; `samestep script build` makes one of JavaScript or TypeScript";
        return Err(ScenarioError::new(path, "", 1, 1, mend));
    }
    Ok(File { name: name.to_owned(), module: bytes.to_vec() })
}

fn plan(value: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let scripts: Vec<_> = plan.files::<File>(KEY).map(|it| (&*it.name, &*it.module)).collect();
    let game = plan.game();
    put(plan.setup_mut(), game, &scripts).map_err(|(place, cause)| {
        value.entries().ok().and_then(|entries| entries.get(place)).unwrap_or(value).fault(cause)
    })
}

pub(crate) fn module(install: fn(&mut Builder)) -> OptionalModule {
    let key =
        ScenarioKey::new(KEY, SCHEMA).naming_file(read_file).with_many_files().using_triggers();
    OptionalModule::new(MODULE, install, vec![key.making_rows_of::<Code>(KEY).on_plan(plan)])
}

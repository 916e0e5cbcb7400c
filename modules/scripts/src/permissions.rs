//! What a game lets its scripts change, besides all that triggers can.

use std::collections::BTreeSet;

use samestep_core::config::ConfigError;
use samestep_core::{Builder, Definition};

const WRITE: &str = "script-write";
const COMMAND: &str = "script-command";

/// Patterns, each with its kind in the manifest.
#[derive(Default)]
struct Permissions(BTreeSet<(&'static str, String)>);

/// Lets scripts write the components, singletons and lists, and emit the events, whose IDs match
/// `pattern`: an ID, or a prefix followed by `*`.
///
/// A script may then store any valid value, so the game's systems must cope with it. A `*` matches
/// none of the library's types; name those that are wanted, such as `sim.transform`.
pub fn allow_script_writes(game: &mut Builder, pattern: &str) {
    if ["sim.scripts.", "rts.trigger", "sim.player"].iter().any(|own| pattern.starts_with(own)) {
        return game.record(Err(ConfigError::new(pattern, "no script may write this")));
    }
    allow(game, WRITE, pattern);
}

/// Lets scripts submit, for any player, the commands whose IDs match `pattern`: an ID, or a prefix
/// followed by `*`.
pub fn allow_script_commands(game: &mut Builder, pattern: &str) {
    allow(game, COMMAND, pattern);
}

fn allow(game: &mut Builder, kind: &'static str, pattern: &str) {
    if game.extension::<Permissions>().0.insert((kind, pattern.to_owned())) {
        let (start, end) = pattern.strip_suffix('*').map_or((pattern, ""), |start| (start, "-any"));
        let id = format!("sim.scripts.{kind}.{start}{end}");
        let described = game.registry().describe(kind, &id, pattern.to_owned());
        let rule = "expected an ID, or the start of one followed by `*`";
        game.record(described.map_err(|_| ConfigError::new(pattern, rule)));
    }
}

fn is_allowed(game: &Definition, kind: &str, id: &str, has_wildcards: bool) -> bool {
    let patterns = game.extension::<Permissions>().into_iter().flat_map(|it| &it.0);
    patterns.filter(|(other, _)| *other == kind).any(|(_, pattern)| {
        match pattern.strip_suffix('*') {
            Some(start) => has_wildcards && id.starts_with(start),
            None => pattern == id,
        }
    })
}

/// Whether the game [lets](allow_script_writes) scripts write the type with this ID.
pub fn may_script_write(game: &Definition, id: &str) -> bool {
    is_allowed(game, WRITE, id, !id.starts_with("sim.") && !id.starts_with("rts."))
}

/// Whether the game [lets](allow_script_commands) scripts give the command with this ID.
pub fn may_script_command(game: &Definition, id: &str) -> bool {
    is_allowed(game, COMMAND, id, true)
}

//! What a scenario can bring into a game, for tools that have no scenario at hand.

use samestep_core::config::Manifest;
use samestep_core::{Builder, Definition};

use super::Scenario;
use crate::keys::{GameKeys, Library, OptionalModule, ScenarioKey};
use crate::triggers::{self, install_triggers};

impl<L: Library> Scenario<L> {
    /// Installs the modules that a scenario could, and that `manifest` lists but the game lacks.
    pub fn install_listed(game: &mut Builder, manifest: &Manifest) {
        let is_listed = |id: &str| manifest.entries().iter().any(|entry| entry.id == id);
        let triggers = OptionalModule::new(triggers::MODULE, install_triggers, Vec::new());
        for module in L::modules().iter().chain([&triggers]).filter(|it| is_listed(it.id)) {
            module.install_if_absent(game);
        }
    }

    /// The game that `define` declares, with every module that a scenario could add to it, and the
    /// extra keys that its scenarios can have. A module that conflicts with the game is left out,
    /// with its keys.
    pub fn widest_game(
        define: &dyn Fn(&mut Builder),
    ) -> Result<(Definition, Vec<ScenarioKey>), samestep_core::config::ConfigError> {
        let freeze = |modules: &[OptionalModule]| {
            let mut game = Builder::new();
            define(&mut game);
            modules.iter().for_each(|module| module.install_if_absent(&mut game));
            install_triggers(&mut game);
            game.freeze()
        };
        let mut suited = Vec::new();
        for module in L::modules() {
            suited.push(module);
            if freeze(&suited).is_err() {
                suited.pop();
            }
        }
        let game = freeze(&suited)?;
        let is_usable = |key: &ScenarioKey| {
            let tables = game.config().tables().iter();
            let own = game.extension::<GameKeys>().is_some_and(|it| it.0.contains_key(key.name()));
            own || suited.iter().flat_map(|it| &it.keys).any(|it| it.name() == key.name())
                || tables.map(|table| table.schema().id()).any(|id| key.table() == Some(id))
        };
        let mut keys = super::all_keys(&L::modules(), game.extension());
        keys.retain(is_usable);
        Ok((game, keys))
    }
}

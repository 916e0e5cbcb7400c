//! Scenario files: a match, and what its players do, in TOML.

mod commands;
mod comparison;
mod expectations;
mod library;
mod scripts;
mod triggers;
mod tuning;
mod warnings;

use std::collections::{BTreeSet, VecDeque};
use std::marker::PhantomData;
use std::sync::OnceLock;

use samestep_core::config::ConfigError;
use samestep_core::{Builder, Definition, MAX_PLAYERS, Setup, SimError};

pub use self::triggers::set_triggers;
use crate::document::{Document, Named, require_size};
use crate::keys::{
    DUPLICATE_KEY, Files, GameKeys, Library, ModulesWithFiles, OWN_KEYS, OptionalModule, PlanDraft,
    ScenarioKey,
};
use crate::plan::Plan;
use crate::text::{Body, Fault, Node, ScenarioError};
use crate::triggers::syntax::Tree;
use crate::triggers::{Checker, install_triggers};

/// A scenario file. It opens no file itself: it [names](Self::needed_file) those that it needs.
/// `L` has the modules that its keys can install.
///
/// ```
/// use samestep_core::{Builder, Simulation};
/// use samestep_scenario::Scenario;
///
/// let mut scenario = <Scenario>::parse("levels/pond.toml", b"include = 'rules.toml'\nticks = 20")?;
/// assert_eq!(scenario.needed_file(), Some("levels/rules.toml"));
/// scenario.give_file(b"players = 2")?;
///
/// let mut game = Builder::new();
/// scenario.configure(&mut game)?;
/// let game = game.freeze()?;
/// let plan = scenario.plan(&game)?;
/// let mut simulation = Simulation::new(&game, plan.setup().clone())?;
/// while Some(simulation.tick()) < scenario.ticks() {
///     plan.submit(&mut simulation)?;
///     simulation.step()?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario<L = ()> {
    document: Document,
    modules: Vec<OptionalModule>,
    /// Its keys and those of the first game that it configured, for locating that game's errors.
    configured_keys: OnceLock<Vec<ScenarioKey>>,
    header: Header,
    chosen_seed: Option<u64>,
    /// The files that keys name and that have not been supplied yet.
    waiting: VecDeque<Named>,
    files: Files,
    trigger_file: Option<Node>,
    library: PhantomData<fn() -> L>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Header {
    seed: u64,
    players: u8,
    ticks: Option<u32>,
}

impl<L: Library> Scenario<L> {
    /// Reads a scenario of at most 16 MiB. `path` names it in errors, and the files that it names
    /// are relative to that path.
    ///
    /// A game may add keys, so an unknown one is refused only by [`configure`](Self::configure).
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self, ScenarioError> {
        let mut document = Document::default();
        document.add_toml(path, bytes)?;
        if document.root().members().is_ok_and(<[_]>::is_empty) {
            let mend = "the scenario is empty; begin with `players` and `ticks`";
            return Err(document.place(document.root().key_fault(mend)));
        }
        let mut scenario = Self {
            document,
            modules: L::modules(),
            configured_keys: OnceLock::new(),
            header: Header::default(),
            chosen_seed: None,
            waiting: VecDeque::new(),
            files: Files::new(),
            trigger_file: None,
            library: PhantomData,
        };
        scenario.read_header().map_err(|fault| scenario.document.place(fault))?;
        Ok(scenario)
    }
}

impl<L> Scenario<L> {
    /// The most bytes in any file that a scenario names. A caller may stop reading one byte past
    /// this.
    pub const MAX_FILE_BYTES: usize = 64 << 20;

    fn read_header(&mut self) -> Result<(), Fault> {
        let root = self.document.root();
        self.header = Header::read(root)?;
        if self.document.needed_include().is_none() {
            let mut waiting = VecDeque::from(self.files_named_by(self.library_keys())?);
            waiting.extend(root.get("triggers").map(|it| self.document.named(it)).transpose()?);
            self.waiting = waiting;
        }
        Ok(())
    }

    fn files_named_by<'k>(
        &self,
        keys: impl Iterator<Item = &'k ScenarioKey>,
    ) -> Result<Vec<Named>, Fault> {
        let mut files = Vec::new();
        for key in keys.filter(|key| key.read_file.is_some()) {
            let Some(value) = self.document.root().get(key.name()) else { continue };
            let one = std::slice::from_ref(value);
            for entry in value.entries().ok().filter(|_| key.names_many_files).unwrap_or(one) {
                let mut named = self.document.named_in(entry, key.file_member.as_deref())?;
                key.name().clone_into(&mut named.key);
                files.push(named);
            }
        }
        Ok(files)
    }

    /// The paths of the files that a module's `key` names, in order.
    pub fn paths(&self, key: &str) -> Vec<String> {
        let files = self.files_named_by(self.library_keys().filter(|it| it.name() == key));
        files.into_iter().flatten().map(|file| file.path).collect()
    }

    /// Lets the scenario use the modules of `game` whose keys name files, such as `scripts`. Call
    /// it before [`configure`](Self::configure), and then supply the files that the scenario
    /// [needs](Self::needed_file).
    pub fn use_modules_of(&mut self, game: &mut Builder) -> Result<(), ScenarioError> {
        let new: Vec<_> = self.lacking_modules(game).cloned().collect();
        if self.document.needed_include().is_none() {
            let files = self.files_named_by(new.iter().flat_map(|module| &module.keys));
            self.waiting.extend(files.map_err(|fault| self.document.place(fault))?);
        }
        self.modules.extend(new);
        self.configured_keys.take();
        Ok(())
    }

    fn lacking_modules<'a>(
        &'a self,
        game: &'a mut Builder,
    ) -> impl Iterator<Item = &'a OptionalModule> {
        let modules = game.extension::<ModulesWithFiles>().0.iter();
        modules.filter(|module| self.modules.iter().all(|own| own.id != module.id))
    }

    fn library_keys(&self) -> impl Iterator<Item = &ScenarioKey> {
        self.modules.iter().flat_map(|module| &module.keys)
    }

    fn needed(&self) -> Option<&Named> {
        self.document.needed_include().or(self.waiting.front())
    }

    /// The path of the next file to [give](Self::give_file) it; `None` once it has them all.
    pub fn needed_file(&self) -> Option<&str> {
        self.needed().map(|file| &*file.path)
    }

    /// The key that names the [needed file](Self::needed_file).
    pub fn needed_key(&self) -> Option<&str> {
        self.needed().map(|file| &*file.key)
    }

    /// Supplies the contents of the [needed file](Self::needed_file).
    pub fn give_file(&mut self, bytes: &[u8]) -> Result<(), ScenarioError> {
        let Some(Named { key, path, .. }) = self.needed().cloned() else {
            return Err(self.document.place(Fault::new(0, "the scenario: it needs no more files")));
        };
        if self.document.needed_include().is_some() {
            self.document.add_toml(&path, bytes)?;
            return self.read_header().map_err(|fault| self.document.place(fault));
        }
        let read =
            self.library_keys().find(|it| it.name() == key).and_then(|it| it.read_file.clone());
        if let Some(read) = read {
            require_size(&path, bytes, Self::MAX_FILE_BYTES)?;
            self.files.entry(key).or_default().push(read(&path, bytes)?);
        } else {
            self.trigger_file = Some(self.document.add_json(&path, bytes, &triggers::FILE_KEYS)?);
        }
        self.waiting.pop_front();
        Ok(())
    }

    /// Makes the error for a [needed file](Self::needed_file) that cannot be read. It points at the
    /// key that names the file.
    pub fn file_error(&self, cause: &str) -> ScenarioError {
        let cause = format!("cannot read {}: {cause}", self.needed_file().unwrap_or_default());
        self.document.place(self.needed().map_or(Fault::new(0, &cause), |file| file.fault(&cause)))
    }

    fn not_given(&self) -> ScenarioError {
        self.file_error("its bytes were not given to the scenario")
    }

    /// The tick on which the match ends, if the file says.
    pub fn ticks(&self) -> Option<u32> {
        self.header.ticks
    }

    /// Whether it has an `[[expect]]` entry. A [plan](Plan::expectations) has the entries.
    pub fn has_expectations(&self) -> bool {
        self.document.root().get("expect").is_some()
    }

    /// The name of each group, once, in the order of the entries. A match holds only their keys, by
    /// which [`units_in_group`](crate::units_in_group) finds their units.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        let (root, mut seen) = (self.document.root(), BTreeSet::new());
        let groups = self.known_keys().flat_map(|key| key.groups(root));
        groups.map(|(_, name)| name).filter(move |name| seen.insert(*name))
    }

    fn known_keys(&self) -> impl Iterator<Item = &ScenarioKey> {
        let of_game = self.configured_keys.get().into_iter().flatten();
        self.library_keys().chain(of_game.skip(self.library_keys().count()))
    }

    /// Replaces the file's seed in later [plans](Self::plan).
    pub fn set_seed(&mut self, seed: u64) {
        self.chosen_seed = Some(seed);
    }

    /// Applies the scenario's settings and content to a game. Call it after the game's own
    /// declarations. It installs each module whose keys the scenario uses, such as [the triggers
    /// module](install_triggers).
    pub fn configure(&self, game: &mut Builder) -> Result<(), ScenarioError> {
        if self.document.needed_include().is_some() {
            return Err(self.not_given());
        }
        self.read_game(game).map_err(|fault| self.document.place(fault))
    }

    fn read_game(&self, game: &mut Builder) -> Result<(), Fault> {
        let root = self.document.root();
        let unread = self.lacking_modules(game).flat_map(|module| &module.keys);
        let mut unread = unread.filter(|key| key.read_file.is_some());
        if let Some(value) = unread.find_map(|key| root.get(key.name())) {
            let mend = "this key's files have not been read; call `use_modules_of` first, \
                        or in C++ give the builder to `Scenario::load`";
            return Err(value.key_fault(mend));
        }
        drop(unread);
        for module in &self.modules {
            // A game with a table of its own by that ID needs no module to fill it.
            let is_needed = |key: &ScenarioKey| {
                root.get(key.name()).is_some()
                    && key.table().is_none_or(|id| !game.registry().is_described("table", id))
            };
            if module.keys.iter().any(is_needed) {
                module.install_if_absent(game);
            }
        }
        if self.has_triggers() {
            install_triggers(game);
        }
        let own = game.extension::<GameKeys>();
        let keys = all_keys(&self.modules, Some(own));
        let is_taken =
            |key: &&ScenarioKey| own.0.get(key.name()).is_some_and(|it| it.module != key.module);
        if let Some(key) = self.library_keys().find(is_taken) {
            game.record(Err(ConfigError::new(key.name(), DUPLICATE_KEY)));
        }
        require_known(root, &keys)?;
        self.configured_keys.get_or_init(|| keys.clone());
        for layer in self.document.layers() {
            tuning::apply(layer, &keys, game.registry())?;
        }
        let mut given =
            keys.iter().filter_map(|key| key.configure.as_ref().zip(root.get(key.name())));
        given.try_for_each(|(configure, value)| configure(value, game))
    }

    /// Points an error from [`Builder::freeze`] at the value that caused it, if that is in this file.
    pub fn locate_freeze_error(&self, error: &ConfigError) -> Option<ScenarioError> {
        let keys: Vec<_> = self.known_keys().cloned().collect();
        tuning::locate(self.document.root(), &keys, error).map(|fault| self.document.place(fault))
    }

    /// Points an error from [`Simulation::new`](samestep_core::Simulation::new) at the entry that
    /// caused it, if that is in this file.
    pub fn locate_start_error(&self, error: &SimError) -> Option<ScenarioError> {
        let SimError::SetupRow { part, row, cause, .. } = error else { return None };
        self.known_keys().find_map(|key| {
            let (_, blamed) = key.part.as_ref().filter(|(id, _)| id == part)?;
            let entry = self.document.root().get(key.name())?.entries().ok()?.get(*row)?;
            Some(self.document.place(entry.get(blamed).unwrap_or(entry).fault(cause)))
        })
    }

    /// Checks the rest of the file against the [configured](Self::configure) game.
    pub fn plan(&self, game: &Definition) -> Result<Plan, ScenarioError> {
        if self.needed().is_some() {
            return Err(self.not_given());
        }
        self.read_plan(game).map_err(|fault| self.document.place(fault))
    }

    fn read_plan(&self, game: &Definition) -> Result<Plan, Fault> {
        let (root, keys) = (self.document.root(), all_keys(&self.modules, game.extension()));
        require_known(root, &keys)?;
        let Header { seed, players, ticks } = self.header;
        let mut setup = Setup::new(self.chosen_seed.unwrap_or(seed), players);
        let bots = commands::seats(root, game, &mut setup)?;
        let mut draft = PlanDraft::new(game, setup, root, &self.files, &keys);
        let mut given = keys.iter().filter_map(|key| key.plan.as_ref().zip(root.get(key.name())));
        given.try_for_each(|(plan, value)| plan(value, &mut draft))?;
        commands::inputs(root, &mut draft)?;
        root.each("command", |entry| commands::command(entry, &mut draft))?;
        let PlanDraft { mut setup, steps, mut warnings, .. } = draft;

        let program = self.program()?;
        let mut checker = Checker::new(&program, game, &setup)?;
        checker.require_regions_on_map()?;
        if let Some(last_tick) = ticks {
            // Other files may be shared with longer matches, so only the scenario's own triggers
            // are checked against its last tick.
            checker.require_ticks_within(last_tick, self.document.end_of_first_file())?;
        }
        let expectations = expectations::read(&self.document, ticks, &mut checker)?;
        warnings::add_trigger_warnings(&mut warnings, &checker);
        if self.has_triggers() {
            crate::triggers::add_to(&mut setup, &program)?;
        }
        let plan = Plan::new(setup, steps, game.input_schema().key());
        Ok(plan.with_bots(bots).with_expectations(expectations).with_warnings(warnings))
    }

    fn has_triggers(&self) -> bool {
        let users = self.library_keys().filter(|key| key.uses_triggers).map(ScenarioKey::name);
        users.chain(triggers::RUNNING_KEYS).any(|key| self.document.root().get(key).is_some())
    }

    /// The triggers of the file that it names, which run first, and its own.
    fn program(&self) -> Result<Tree, Fault> {
        let roots: Vec<_> = self.trigger_file.iter().chain([self.document.root()]).collect();
        triggers::program(&roots, self.document.text())
    }
}

fn all_keys(modules: &[OptionalModule], of_game: Option<&GameKeys>) -> Vec<ScenarioKey> {
    let of_game = of_game.into_iter().flat_map(|keys| keys.0.values());
    let of_game = of_game.filter(|key| modules.iter().all(|it| key.module != Some(it.id)));
    modules.iter().flat_map(|module| &module.keys).chain(of_game).cloned().collect()
}

fn require_known(root: &Node, keys: &[ScenarioKey]) -> Result<(), Fault> {
    let names: Vec<_> = keys.iter().map(ScenarioKey::name).chain(OWN_KEYS).collect();
    root.allow_only(&names)
}

impl Header {
    fn read(root: &Node) -> Result<Self, Fault> {
        let whole = |key, range| root.get(key).map(|node| node.whole(range)).transpose();
        if let Some(list @ Node { body: Body::List(_), .. }) = root.get("triggers") {
            return Err(
                list.key_fault("`triggers` names a JSON file; begin one with `[[trigger]]`")
            );
        }
        Ok(Self {
            seed: whole("seed", 0..=u64::MAX)?.unwrap_or(0),
            players: whole("players", 1..=MAX_PLAYERS as u64)?.unwrap_or(1) as u8,
            ticks: whole("ticks", 0..=u32::MAX.into())?.map(|ticks| ticks as u32),
        })
    }
}

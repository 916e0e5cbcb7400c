//! The keys that modules add to scenarios.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use samestep_core::config::{ConfigError, Key, suggestion};
use samestep_core::{Builder, Definition, IssuedCommand, Player, Record, Setup};

use crate::plan::{Action, Actors, Step, Warning};
use crate::text::{Fault, Node, ScenarioError, json};

/// The keys that every scenario may have.
pub(crate) const OWN_KEYS: [&str; 15] = [
    "include",
    "seed",
    "players",
    "ticks",
    "settings",
    "content",
    "seat",
    "command",
    "input",
    "triggers",
    "regions",
    "variables",
    "player_variables",
    "trigger",
    "expect",
];

/// The parsed contents of the files that each key names.
pub(crate) type Files = BTreeMap<String, Vec<Arc<dyn Any + Send + Sync>>>;
type ReadFile =
    dyn Fn(&str, &[u8]) -> Result<Arc<dyn Any + Send + Sync>, ScenarioError> + Send + Sync;
type Configure = dyn Fn(&Node, &mut Builder) -> Result<(), Fault> + Send + Sync;
type ReadPlan = dyn Fn(&Node, &mut PlanDraft<'_>) -> Result<(), Fault> + Send + Sync;

/// A top-level key of a scenario, and what a module does with its value.
///
/// ```
/// use samestep_core::{Builder, math::Fixed, record};
/// use samestep_scenario::{ScenarioKey, add_scenario_key};
///
/// record! { struct Wind = "weather.wind" { speed: Fixed } }
///
/// let mut game = Builder::new();
/// game.setup_part::<Wind>();
/// let key = ScenarioKey::new("wind", r#"{ "description": "In m/s.", "type": "number" }"#);
/// add_scenario_key(&mut game, key.on_plan(|value, plan| {
///     plan.setup_mut().set_part(&[Wind { speed: value.read()? }]);
///     Ok(())
/// }));
/// ```
#[derive(Clone, Default)]
pub struct ScenarioKey {
    name: String,
    schema: String,
    /// The ID of the optional module that it belongs to.
    pub(crate) module: Option<&'static str>,
    pub(crate) table: Option<String>,
    pub(crate) components_advice: Option<String>,
    pub(crate) names_groups: bool,
    /// A part of the set-up, and the key to blame in the entry of a row that is refused.
    pub(crate) part: Option<(String, String)>,
    pub(crate) read_file: Option<Arc<ReadFile>>,
    /// The member of its table that names the file, if the value itself does not.
    pub(crate) file_member: Option<String>,
    pub(crate) names_many_files: bool,
    pub(crate) uses_triggers: bool,
    pub(crate) configure: Option<Arc<Configure>>,
    pub(crate) plan: Option<Arc<ReadPlan>>,
}

impl ScenarioKey {
    /// A key with the JSON Schema of its value, for editors. That may refer to `#/definitions/` and
    /// then `point`, `player`, `tick`, `group` or `handle`.
    pub fn new(name: &str, json_schema: &str) -> Self {
        Self { name: name.to_owned(), schema: json_schema.to_owned(), ..Self::default() }
    }

    /// Calls `configure` with the value before the game is frozen, so that it can set settings or
    /// content.
    pub fn on_configure(
        self,
        configure: impl Fn(&Node, &mut Builder) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Self {
        Self { configure: Some(Arc::new(configure)), ..self }
    }

    /// Calls `plan` with the value for each match, so that it can add to the set-up or to the
    /// players' input.
    pub fn on_plan(
        self,
        plan: impl Fn(&Node, &mut PlanDraft<'_>) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Self {
        Self { plan: Some(Arc::new(plan)), ..self }
    }

    /// Makes `[NAME.row]` short for `[content.TABLE.row]`. Its schema is filled in from the table's fields.
    pub fn rows_of(self, table: &str) -> Self {
        Self { table: Some(table.to_owned()), ..self }
    }

    /// Lets those rows have a `components` table. Each entry in it names a table whose type is also
    /// a component, and fills the row of the same name there. `mend` is the advice, for errors, on
    /// how a game declares such a component.
    pub fn with_components(self, mend: &str) -> Self {
        Self { components_advice: Some(mend.to_owned()), ..self }
    }

    /// Declares that each `[[NAME]]` entry with a `group` gives its `player` a group of that name.
    pub fn naming_groups(self) -> Self {
        Self { names_groups: true, ..self }
    }

    /// Declares that the entries are the rows of the set-up's part `T`, in order. A row that is
    /// [refused](samestep_core::Tick::refuse_setup_row) is blamed on its entry's `key`.
    pub fn making_rows_of<T: Record>(self, key: &str) -> Self {
        Self { part: Some((T::ID.to_owned(), key.to_owned())), ..self }
    }

    /// Makes the value the path of a file. `read` parses the file, and [`PlanDraft::file`] returns
    /// the result. Files are read before the game is known, so only an [`OptionalModule`] can have
    /// such a key.
    pub fn naming_file<T: Any + Send + Sync>(
        self,
        read: fn(&str, &[u8]) -> Result<T, ScenarioError>,
    ) -> Self {
        let read = move |path: &str, bytes: &[u8]| Ok(Arc::new(read(path, bytes)?) as _);
        Self { read_file: Some(Arc::new(read)), ..self }
    }

    /// Makes the value a table, whose `member` is what [names the file](Self::naming_file).
    pub fn with_file_in(self, member: &str) -> Self {
        Self { file_member: Some(member.to_owned()), ..self }
    }

    /// Lets the value be a list, each of whose entries [names a file](Self::naming_file).
    /// [`PlanDraft::files`] gives them all.
    pub fn with_many_files(self) -> Self {
        Self { names_many_files: true, ..self }
    }

    /// Declares that the module reads the scenario's regions and variables through the
    /// [`Vocabulary`](crate::Vocabulary), so that a match has them even without a trigger.
    pub fn using_triggers(self) -> Self {
        Self { uses_triggers: true, ..self }
    }

    /// The key itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The JSON Schema of its value.
    pub fn json_schema(&self) -> &str {
        &self.schema
    }

    /// The ID of the table that it [fills](Self::rows_of).
    pub fn table(&self) -> Option<&str> {
        self.table.as_deref()
    }

    /// Whether its rows [have components](Self::with_components).
    pub fn has_components(&self) -> bool {
        self.components_advice.is_some()
    }

    /// Each entry that names a group, with the name.
    pub(crate) fn groups<'a>(
        &self,
        root: &'a Node,
    ) -> impl Iterator<Item = (&'a Node, &'a str)> + use<'a> {
        let entries = root.get(&self.name).filter(|_| self.names_groups);
        let entries = entries.and_then(|entries| entries.entries().ok()).unwrap_or_default();
        entries.iter().filter_map(|entry| Some((entry, entry.get("group")?.text().ok()?)))
    }
}

impl fmt::Debug for ScenarioKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "ScenarioKey({})", self.name)
    }
}

/// The keys that a game has added, by name.
#[derive(Default)]
pub(crate) struct GameKeys(pub(crate) BTreeMap<String, ScenarioKey>);

/// The game's optional modules that have a key which names a file.
#[derive(Default)]
pub(crate) struct ModulesWithFiles(pub(crate) Vec<OptionalModule>);

/// Lets this game's scenarios have one more key. The game's keys are read in the order of their
/// names, after those of the [library](Library).
pub fn add_scenario_key(game: &mut Builder, key: ScenarioKey) {
    let name = key.name.clone();
    let schema = json::parse(&key.schema, 0).and_then(|schema| schema.members().map(drop));
    let cause = if let Err(fault) = schema {
        format!("its JSON Schema is unsound at byte {}: {}", fault.at, fault.message)
    } else if key.read_file.is_some() {
        "only a key of an optional module can name a file".to_owned()
    } else if OWN_KEYS.contains(&&*name)
        || game.extension::<GameKeys>().0.insert(name.clone(), key).is_some()
    {
        DUPLICATE_KEY.to_owned()
    } else {
        return;
    };
    game.record(Err(ConfigError::new(name, cause)));
}

pub(crate) const DUPLICATE_KEY: &str = "duplicate name: scenarios already have this key";

/// A module that a scenario installs by using one of its keys, unless the game has it.
#[derive(Clone, Debug)]
pub struct OptionalModule {
    pub(crate) id: &'static str,
    pub(crate) install: fn(&mut Builder),
    pub(crate) keys: Vec<ScenarioKey>,
}

impl OptionalModule {
    /// `install` declares the module `id`. The keys are read in this order.
    pub fn new(id: &'static str, install: fn(&mut Builder), mut keys: Vec<ScenarioKey>) -> Self {
        keys.iter_mut().for_each(|key| key.module = Some(id));
        Self { id, install, keys }
    }

    /// [Adds](add_scenario_key) its keys to a game, except those that name files. If `install`
    /// calls this, a scenario whose library lacks the module can still use it in a game that has
    /// it. The scenario gets the keys that name files from
    /// [`use_modules_of`](crate::Scenario::use_modules_of).
    pub fn add_keys(self, game: &mut Builder) {
        if self.keys.iter().any(|key| key.read_file.is_some()) {
            game.extension::<ModulesWithFiles>().0.push(self.clone());
        }
        for key in self.keys.into_iter().filter(|key| key.read_file.is_none()) {
            add_scenario_key(game, key);
        }
    }

    pub(crate) fn install_if_absent(&self, game: &mut Builder) {
        if !game.has_module(self.id) {
            (self.install)(game);
        }
    }
}

/// The modules that a [`Scenario`](crate::Scenario) can install. `()` has none.
pub trait Library {
    /// The modules, in the order in which their keys are read.
    fn modules() -> Vec<OptionalModule>;
}

impl Library for () {
    fn modules() -> Vec<OptionalModule> {
        Vec::new()
    }
}

/// The modules of both.
impl<A: Library, B: Library> Library for (A, B) {
    fn modules() -> Vec<OptionalModule> {
        [A::modules(), B::modules()].concat()
    }
}

/// A [`Plan`](crate::Plan) while the keys of its scenario are read.
pub struct PlanDraft<'a> {
    game: &'a Definition,
    files: &'a Files,
    groups: BTreeSet<(Player, &'a str)>,
    /// The headings of the entries that can name a group.
    group_sources: String,
    pub(crate) setup: Setup,
    pub(crate) steps: Vec<Step>,
    pub(crate) warnings: Vec<Warning>,
}

impl<'a> PlanDraft<'a> {
    pub(crate) fn new(
        game: &'a Definition,
        setup: Setup,
        root: &'a Node,
        files: &'a Files,
        keys: &[ScenarioKey],
    ) -> Self {
        let players = setup.seats().len() as u8;
        let groups = keys.iter().flat_map(|key| key.groups(root));
        let groups =
            groups.filter_map(|(entry, name)| Some((entry.player(0, players).ok()?, name)));
        let sources = keys.iter().filter(|key| key.names_groups);
        let sources: Vec<_> = sources.map(|key| format!("[[{}]]", key.name)).collect();
        let group_sources =
            if sources.is_empty() { "entry".to_owned() } else { sources.join(" or ") };
        let (groups, steps, warnings) = (groups.collect(), Vec::new(), Vec::new());
        Self { game, files, groups, group_sources, setup, steps, warnings }
    }

    /// The game that the match is for.
    pub fn game(&self) -> &'a Definition {
        self.game
    }

    /// The number of seats.
    pub fn players(&self) -> u8 {
        self.setup.seats().len() as u8
    }

    /// The set-up so far.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The set-up, to add parts to.
    pub fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setup
    }

    /// The parsed contents of the file that `key` [names](ScenarioKey::naming_file).
    pub fn file<T: Any>(&self, key: &str) -> Option<&'a T> {
        self.files(key).next()
    }

    /// The same for [each of its files](ScenarioKey::with_many_files), in order.
    pub fn files<T: Any>(&self, key: &str) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.files.get(key).into_iter().flatten().filter_map(|made| made.downcast_ref())
    }

    /// The units of the group that `name` holds, which some entry must give to `player`.
    pub fn group(&self, name: &Node, player: Player) -> Result<Actors, Fault> {
        let text = name.text()?;
        if self.groups.contains(&(player, text)) {
            return Ok(Actors::Group(Key::of(text)));
        }
        let theirs = self.groups.iter().filter(|(owner, _)| *owner == player);
        let (hint, sources) =
            (suggestion(text, theirs.map(|(_, name)| *name)), &self.group_sources);
        Err(name.fault(format!("no {sources} gives player {} a group `{text}`{hint}", player.0)))
    }

    /// Schedules a command for the entry's `player` on the entry's `tick`. `actors` replace its
    /// entities.
    pub fn command(
        &mut self,
        entry: &Node,
        command: IssuedCommand,
        actors: Actors,
    ) -> Result<(), Fault> {
        let IssuedCommand { key, payload, .. } = command;
        self.act(entry, Action::Command { key, payload, actors })
    }

    pub(crate) fn act(&mut self, entry: &Node, action: Action) -> Result<(), Fault> {
        let (tick, player) = (entry.tick()?, entry.player(1, self.players())?);
        let (at, message) = (entry.require("tick")?.at, format!("this [[{}]]", entry.key));
        self.warnings.push(Warning { at, message, tick: Some(tick) });
        self.steps.push(Step { tick, player, action });
        Ok(())
    }
}

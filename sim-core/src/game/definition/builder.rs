//! Collects a game's declarations.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, RangeBounds, RangeInclusive};

use samestep_config::{
    self as config, ConfigError, Digest, Key, Manifest, Registry, Schema, SettingValue,
};

use super::extensions::Extensions;
use super::renames::Renames;
use super::{Body, CommandHandler, Kind, MessageHandler};
use crate::entity::{Entity, Player};
use crate::game::access::{Batch, Query, Step, Stream, Term, Tick, View};
use crate::game::definition::{LocalSetting, Phase, Setting, SettingType, System, TextSetting};
use crate::game::presentation::{
    Audience, BufferFiller, Drawer, FrameBuffer, Sighting, Visibility,
};
use crate::game::world::cache::{Cache, CacheRecipe};
use crate::game::world::spawns::Cause;
use crate::game::world::state::PlayerState;
use crate::input::{Command, Message, PresenceChanged, Rejected};
use crate::jobs::MAX_THREADS;
use crate::math::{Random, Transform};
use crate::reflect::{Record, Ref, Reflect};

/// Raise this whenever a change to the library changes the result for the same game and input.
const SIMULATION_REVISION: u32 = 2;

pub(crate) const TICK_RATE: Setting<i64> = Setting::new("sim.tick_rate");
pub(crate) const THREADS: LocalSetting<i64> = LocalSetting::new("sim.threads");

pub(super) type DeclaredBody = Body<Vec<(String, Term)>>;

/// Collects a game's modules, settings, content, types and systems. The order of the calls does not
/// matter, except that a table must come before its rows, and a type before it is presented.
///
/// The first error is kept, and [`freeze`](Self::freeze) returns it.
pub struct Builder {
    pub(super) registry: Registry,
    pub(super) error: Option<ConfigError>,
    pub(super) schemas: BTreeMap<String, Schema>,
    /// The field lists that calls have named without declaring them.
    pub(super) named: BTreeSet<(String, Digest)>,
    pub(super) roles: BTreeMap<(Kind, String), Option<Audience>>,
    /// Roles that were declared outright, rather than implied by a use.
    pub(super) declared: BTreeSet<(Kind, String)>,
    pub(super) input: Option<String>,
    pub(super) command_handlers: BTreeMap<String, CommandHandler>,
    pub(super) message_handlers: BTreeMap<String, MessageHandler>,
    pub(super) systems: Vec<(System, DeclaredBody)>,
    pub(super) caches: Vec<CacheRecipe>,
    pub(crate) renames: Renames,
    pub(super) extensions: Extensions,
    pub(super) visibility: BTreeMap<String, Box<Visibility>>,
    pub(super) frame_buffers: Vec<(Key, BufferFiller)>,
    pub(super) drawings: BTreeMap<String, Drawer>,
    pub(super) has_spatial_index: bool,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// A game that has only what the library itself declares.
    pub fn new() -> Self {
        let mut game = Self {
            registry: Registry::default(),
            error: None,
            schemas: BTreeMap::new(),
            named: BTreeSet::new(),
            roles: BTreeMap::new(),
            declared: BTreeSet::new(),
            input: None,
            command_handlers: BTreeMap::new(),
            message_handlers: BTreeMap::new(),
            systems: Vec::new(),
            caches: Vec::new(),
            renames: Renames::default(),
            extensions: Extensions::default(),
            visibility: BTreeMap::new(),
            frame_buffers: Vec::new(),
            drawings: BTreeMap::new(),
            has_spatial_index: false,
        };
        game.library_module("sim", SIMULATION_REVISION);
        game.setting(TICK_RATE.id, 20, 1..=1000, "Ticks in a second");
        let threads = "Threads that run parallel systems; 0 is one for each core";
        game.local_setting(THREADS.0.id, 1, 0..=MAX_THREADS as i64, threads);
        game.with_schema::<Transform>(|game, schema| game.imply(Kind::Component, schema));
        game.player_singleton::<PlayerState>();
        game.random_stream(Stream::WORLD_ID);
        game.event::<Rejected>(Some(Audience::Owner));
        game.event::<PresenceChanged>(Some(Audience::All));
        game
    }

    /// Keeps the error of a failed declaration for the freeze, unless there has been an earlier one.
    pub fn record(&mut self, outcome: Result<(), ConfigError>) {
        self.error = self.error.take().or(outcome.err());
    }

    /// The first error so far.
    pub fn error(&self) -> Option<&ConfigError> {
        self.error.as_ref()
    }

    /// The settings and content, to give them values from files and flags.
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    pub(crate) fn with_schema<T: Record>(
        &mut self,
        declare: impl FnOnce(&mut Self, Schema) -> Result<(), ConfigError>,
    ) {
        let outcome = T::schema().and_then(|schema| declare(self, schema));
        self.record(outcome);
    }

    /// Declares a module. Raise `revision` whenever a change to its code changes its results.
    pub fn module(&mut self, id: &str, revision: u32) {
        let outcome = self.registry.describe("module", id, revision.to_string());
        self.record(outcome);
    }

    /// Declares a module whose older saves [load](crate::SavedSnapshot::load) without an explicit
    /// migration. It owns every ID that starts with the same word as its own.
    pub fn library_module(&mut self, id: &str, revision: u32) {
        let outcome = self.registry.describe("library", id, revision.to_string());
        self.record(outcome);
    }

    /// Adds a digest of a module's source to the fingerprint, so that a peer with edited code is
    /// refused even if its revision is the same. A byte-order mark and the style of line ends do
    /// not count.
    pub fn source(&mut self, module: &str, source: &[u8]) {
        let outcome = self.registry.describe_source(module, source);
        self.record(outcome);
    }

    /// Opts out of lockstep: the game's manifest will be refused at any join.
    pub fn local_profile(&mut self) {
        self.registry.use_local_profile();
    }

    /// Whether a module with this ID has been declared.
    pub fn has_module(&self, id: &str) -> bool {
        ["module", "library"].iter().any(|kind| self.registry.is_described(kind, id))
    }

    /// Declares a setting.
    pub fn setting<T: SettingType>(
        &mut self,
        id: &'static str,
        default: T,
        range: impl RangeBounds<T>,
        description: &str,
    ) -> Setting<T> {
        self.declare_setting(scalar_setting(id, default, range, description));
        Setting::new(id)
    }

    /// Declares a setting that stays out of the fingerprint, and that systems cannot read.
    pub fn local_setting<T: SettingType>(
        &mut self,
        id: &'static str,
        default: T,
        range: impl RangeBounds<T>,
        description: &str,
    ) -> LocalSetting<T> {
        self.declare_setting(scalar_setting(id, default, range, description).local());
        LocalSetting::new(id)
    }

    /// Declares a setting that holds text.
    pub fn text_setting(&mut self, id: &str, default: &str, description: &str) -> TextSetting {
        let setting = config::Setting::new(id, SettingValue::Text(default.to_owned()));
        self.declare_setting(setting.with_description(description));
        TextSetting(Key::of(id))
    }

    fn declare_setting(&mut self, setting: config::Setting) {
        let outcome = self.registry.declare_setting(setting);
        self.record(outcome);
    }

    /// Overrides a setting or a field of content (`units.rifle.speed`). It may be declared before
    /// or after this call.
    pub fn set(&mut self, id: &str, value: &str) {
        self.registry.set(id, value.into());
    }

    /// Takes the settings and content that a manifest lists, in place of the game's own, so that a
    /// snapshot or a replay plays as it was made.
    pub fn adopt(&mut self, manifest: &Manifest) {
        self.registry.adopt(manifest);
    }

    /// Declares a content table whose rows are `T`, under the ID of `T`.
    pub fn table<T: Record>(&mut self) {
        self.with_schema::<T>(Self::declare_table);
    }

    /// Refuses any row of the table `T` whose number at `field` (`weapon.range`) is out of range.
    pub fn limit<T: Record, N: SettingType>(&mut self, field: &str, range: impl RangeBounds<N>) {
        let (low, high) = raw_range(range).into_inner();
        let outcome = self.registry.limit_field(T::ID, field, [&N::text(low), &N::text(high)]);
        self.record(outcome);
    }

    /// Adds a row to a table that has been declared.
    pub fn row<T: Record>(&mut self, name: &str, row: T) -> Ref<T> {
        self.expect_fields(T::ID, T::DIGEST);
        let outcome = self.registry.add_row(T::ID, name, bytemuck::bytes_of(&row));
        self.record(outcome);
        Ref::new(name)
    }

    fn role<T: Record>(&mut self, kind: Kind, audience: Option<Audience>) {
        self.with_schema::<T>(|game, schema| game.declare(kind, schema, audience));
    }

    /// Declares a component. Those that a parallel system takes as parameters are declared for you.
    pub fn component<T: Record>(&mut self) {
        self.role::<T>(Kind::Component, None);
    }

    /// Gives every entity, every player and the world a list of `T`, at first empty.
    pub fn list<T: Record>(&mut self) {
        self.role::<T>(Kind::List, None);
    }

    /// Gives the world one `T`.
    pub fn singleton<T: Record>(&mut self) {
        self.role::<T>(Kind::Singleton, None);
    }

    /// Gives each player one `T`.
    pub fn player_singleton<T: Record>(&mut self) {
        self.role::<T>(Kind::PlayerSingleton, None);
    }

    /// Shows the component, list or singleton `T`, which has been declared, in render frames.
    pub fn present<T: Record>(&mut self, audience: Audience) {
        self.expect_fields(T::ID, T::DIGEST);
        let outcome = self.present_id(T::ID, audience);
        self.record(outcome);
    }

    /// Declares an event. Without an audience only systems read it.
    pub fn event<T: Record>(&mut self, audience: Option<Audience>) {
        self.role::<T>(Kind::Event, audience);
    }

    /// Makes `T` the held input, in place of [`DefaultInput`](crate::DefaultInput).
    pub fn input<T: Record>(&mut self) {
        self.with_schema::<T>(Self::declare_input);
    }

    /// Makes `T` what each seat chooses in the lobby, such as a faction.
    pub fn seat<T: Record>(&mut self) {
        self.role::<T>(Kind::Seat, None);
    }

    /// Lets the [set-up](crate::Setup::set_part) carry rows of `T`.
    pub fn setup_part<T: Record>(&mut self) {
        self.role::<T>(Kind::SetupPart, None);
    }

    /// Declares a stream of random numbers. Drawing from it does not affect other streams.
    pub fn random_stream(&mut self, id: &str) -> Stream {
        let schema = Schema::new(id, Random::ty(), bytemuck::bytes_of(&Random::initial()));
        let outcome = schema.and_then(|schema| self.declare(Kind::Stream, schema, None));
        self.record(outcome);
        Stream::new(id)
    }

    /// Declares the command `C` and what it does.
    pub fn on_command<C: Record>(
        &mut self,
        handler: impl Fn(&mut Tick<'_>, Command<'_, C>) + Send + Sync + 'static,
    ) {
        self.with_schema::<C>(|game, schema| {
            game.on_command_bytes(
                schema,
                move |tick, Command { payload, issued, entities, rejection }| {
                    handler(
                        tick,
                        Command {
                            payload: bytemuck::from_bytes(payload),
                            issued,
                            entities,
                            rejection,
                        },
                    );
                },
            )
        });
    }

    /// Declares the message `M`, which parallel systems and timers send, and what it does.
    pub fn on_message<M: Record>(
        &mut self,
        handler: impl Fn(&mut Tick<'_>, Message<'_, M>) + Send + Sync + 'static,
    ) {
        self.with_schema::<M>(|game, schema| {
            game.on_message_bytes(schema, move |tick, Message { payload, sender, target }| {
                handler(tick, Message { payload: bytemuck::from_bytes(payload), sender, target });
            })
        });
    }

    /// Adds a serial system, which may read and write any state.
    pub fn system(
        &mut self,
        system: impl Into<System>,
        run: impl Fn(&mut Tick<'_>) + Send + Sync + 'static,
    ) {
        let system = system.into();
        let cause = Cause::new(Key::of(&system.id).0, Entity::NULL);
        let run = move |tick: &mut Tick<'_>| {
            tick.world_mut().spawns.cause = cause;
            run(tick);
        };
        self.systems.push((system, Body::Serial(Box::new(run))));
    }

    /// Adds a serial system that runs once, to produce tick 0.
    pub fn start_system(
        &mut self,
        system: impl Into<System>,
        run: impl Fn(&mut Tick<'_>) + Send + Sync + 'static,
    ) {
        self.system(system.into().phase(Phase::Start), run);
    }

    /// Adds a system that runs, on any thread, for each entity with all the components in `Q`.
    pub fn parallel_system<Q: Query>(
        &mut self,
        system: impl Into<System>,
        run: impl for<'a> Fn(&mut Step<'_>, Q::Item<'a>) + Send + Sync + 'static,
    ) {
        self.batch_system::<Q>(system, move |batch| batch.for_each::<Q>(&run));
    }

    /// A [parallel system](Self::parallel_system) that is called for each batch of entities, so
    /// that it can look up caches and settings once per batch. Batch boundaries vary between runs.
    pub fn batch_system<Q: Query>(
        &mut self,
        system: impl Into<System>,
        run: impl Fn(&mut Batch<'_, '_>) + Send + Sync + 'static,
    ) {
        let mut terms = Vec::new();
        Q::declare(self, &mut terms);
        self.batch_system_with(system.into(), terms, run);
    }

    /// Keeps the index that [spatial queries](View::find) need, rebuilt once a tick.
    pub fn spatial_index(&mut self) {
        self.has_spatial_index = true;
    }

    /// Gives each world a `C`.
    pub fn cache<C: Cache>(&mut self) {
        let outcome = self.cache_with(C::ID, C::SURVIVES_RESTORE, C::new);
        self.record(outcome);
    }

    /// Decides what players see: `filter` sets a flag for each sighting that the player can see.
    ///
    /// Players always see their own entities. Without a filter they see everything. With several
    /// filters, such as fog of war and the game's own, they see only what every filter shows.
    pub fn visibility(
        &mut self,
        id: &str,
        filter: impl Fn(&View<'_>, Player, &[Sighting], &mut [bool]) + Send + Sync + 'static,
    ) {
        self.visibility.insert(id.to_owned(), Box::new(filter));
        let outcome = self.registry.describe("visibility", id, "filter".to_owned());
        self.record(outcome);
    }

    /// Adds a buffer, such as fog, to every frame. `fill` is told the viewer's player, or
    /// [`Player::NOBODY`] for an observer, and must write only what that player may know.
    pub fn frame_buffer(
        &mut self,
        id: &str,
        fill: impl Fn(&View<'_>, Player, &mut FrameBuffer) + Send + Sync + 'static,
    ) {
        if self.frame_buffers.iter().any(|(key, _)| *key == Key::of(id)) {
            self.record(Err(ConfigError::new(id, "duplicate ID: this buffer is declared twice")));
        }
        self.frame_buffers.push((Key::of(id), Box::new(fill)));
    }
}

fn scalar_setting<T: SettingType>(
    id: &str,
    default: T,
    range: impl RangeBounds<T>,
    description: &str,
) -> config::Setting {
    config::Setting::new(id, default.wrap())
        .with_range(raw_range(range))
        .with_description(description)
}

fn raw_range<T: SettingType>(range: impl RangeBounds<T>) -> RangeInclusive<i64> {
    let raw = |bound: Bound<&T>, inward: i64, open: i64| match bound {
        Bound::Included(value) => value.raw(),
        Bound::Excluded(value) => value.raw().saturating_add(inward),
        Bound::Unbounded => open,
    };
    raw(range.start_bound(), 1, i64::MIN)..=raw(range.end_bound(), -1, i64::MAX)
}

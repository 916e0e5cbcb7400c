//! What a module tells scenarios and triggers about its units. A game without one has no units.

use std::collections::BTreeSet;
use std::sync::Arc;

use samestep_core::config::{ConfigError, Key};
use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Builder, Definition, Entity, Player, RawType, Setup, Tick, View};

/// The key of the name of a row in [the table of unit types](Units::type_table), or of none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitTypeKey(pub Key);

/// What follows the verb in `order units VERB …`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OrderTarget {
    /// Nothing.
    None,
    /// `to` and a point.
    Point,
    /// A unit.
    Unit,
}

/// A word that may stand in `order units VERB …`, and what follows it.
pub type OrderVerb = (&'static str, OrderTarget);

/// An `order` action that is being carried out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TriggerOrder {
    /// Its verb's position in [`Units::order_verbs`].
    pub verb: usize,
    /// Zero unless its target is a point.
    pub point: Vector2,
    /// Null unless its target is a unit.
    pub unit: Entity,
    /// Whether it ends in `queued`.
    pub is_queued: bool,
}

impl TriggerOrder {
    /// An order with these fields.
    pub fn new(verb: usize, point: Vector2, unit: Entity, is_queued: bool) -> Self {
        Self { verb, point, unit, is_queued }
    }
}

/// Implements the words that scenarios and triggers have for units: `units`, `group`, `spawn`,
/// `order`, `unit enters`, `unit dies` and the names of unit types.
pub trait Units: Send + Sync + 'static {
    /// The ID of the content table whose rows are unit types.
    fn type_table(&self) -> &str;

    /// Calls `found` with each unit, in entity order, and the key of its group's name.
    fn for_each(&self, view: &View<'_>, found: &mut dyn FnMut(Entity, Key));

    /// The same, for a caller that changes the world.
    fn visit(&self, tick: &mut Tick<'_>, found: &mut dyn FnMut(&mut Tick<'_>, Entity));

    /// The type of a unit; none for any other entity.
    fn type_of(&self, view: &View<'_>, unit: Entity) -> UnitTypeKey;

    /// The groups that a match begins with.
    fn starting_groups(&self, setup: &Setup) -> BTreeSet<Key>;

    /// The top speed of any unit, in metres per second. A unit that moves much faster counts as
    /// teleported, and crosses no region on its way.
    fn top_speed(&self) -> Fixed;

    /// How far from the origin a unit can be on each axis, in metres.
    fn farthest(&self) -> Fixed {
        Fixed::MAX
    }

    /// The edges of a match's map, if it has one. Each `spawn` and `order` costs steps by its area.
    fn bounds(&self, setup: &Setup) -> Option<Box2>;

    /// Spawns up to `count` units near `at`, and at least one. It also returns how many occupied
    /// places it skipped, each of which costs a step.
    fn spawn(
        &self,
        tick: &mut Tick<'_>,
        owner: Player,
        unit_type: UnitTypeKey,
        at: Vector2,
        count: u32,
    ) -> (Vec<Entity>, usize);

    /// The orders that this game's units take, or why they take none.
    fn order_verbs(&self, game: &Definition) -> Result<&[OrderVerb], String>;

    /// Gives `units` an order.
    fn order(&self, tick: &mut Tick<'_>, units: &[Entity], order: TriggerOrder);

    /// The event whose subject is a unit that has died.
    fn death_event(&self) -> RawType;

    /// The killer and its owner, from the bytes of that event.
    fn killer(&self, death: &[u8]) -> (Entity, Player);
}

#[derive(Default)]
struct Chosen(Option<Arc<dyn Units>>);

/// Defines the game's units. Only one module can do so, and `module` is its ID.
pub fn set_units(game: &mut Builder, module: &str, units: impl Units) {
    if game.extension::<Chosen>().0.replace(Arc::new(units)).is_some() {
        game.record(Err(ConfigError::new(module, "another module has said what units are")));
    }
}

/// The living units of a scenario's group, whoever owns them, in entity order.
pub fn units_in_group(view: &View<'_>, name: &str) -> Vec<Entity> {
    matching(view, |group| group == Key::of(name))
}

/// The game's units, if a module has [defined](set_units) them.
pub fn units_of(game: &Definition) -> Option<&dyn Units> {
    game.extension::<Chosen>()?.0.as_deref()
}

pub(crate) fn of_view<'w>(view: &View<'w>) -> Option<&'w dyn Units> {
    view.extension::<Chosen>()?.0.as_deref()
}

/// The units whose group is `wanted`.
pub(crate) fn matching(view: &View<'_>, wanted: impl Fn(Key) -> bool) -> Vec<Entity> {
    let mut found = Vec::new();
    if let Some(units) = of_view(view) {
        units.for_each(view, &mut |unit, group| found.extend(wanted(group).then_some(unit)));
    }
    found
}

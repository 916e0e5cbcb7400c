//! Actions and functions that a game adds. Triggers can use its events without any registration.
//!
//! The manifest lists each with its fields, which is what the checker reads. Each world finds the
//! code in a cache.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use samestep_core::config::{ConfigError, Key, Schema};
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Builder, Definition, Entity, Player, Record, Setup, Tick, View};

use super::builtins;
use super::program::Member;
use super::value::{Type, Value};

pub(super) const ACTION: &str = "trigger-action";
pub(super) const FUNCTION: &str = "trigger-function";

type Action = dyn Fn(&mut Tick<'_>, &[u8], Option<&[Entity]>) + Send + Sync;
type Function = dyn Fn(&View<'_>, &[u8]) -> Fixed + Send + Sync;

struct Added<Code: ?Sized> {
    schema: Schema,
    code: Box<Code>,
}

/// By kind and ID.
#[derive(Default)]
struct Schemas(BTreeMap<(&'static str, String), Schema>);

/// Lets triggers say `call game.heal(points: 5) on units`, where `A` has the ID `game.heal`.
///
/// Fields that the call leaves out keep their defaults. The units are alive and in order.
pub fn add_trigger_action<A: Record>(
    game: &mut Builder,
    run: impl Fn(&mut Tick<'_>, &A, &[Entity]) + Send + Sync + 'static,
) {
    add_trigger_action_with_optional_group(game, move |tick, fields, units| {
        run(tick, fields, units.unwrap_or_default());
    });
}

/// [`add_trigger_action`] for an action that must tell a call without `on`, which gives `None`, from
/// one whose group is empty.
pub fn add_trigger_action_with_optional_group<A: Record>(
    game: &mut Builder,
    run: impl Fn(&mut Tick<'_>, &A, Option<&[Entity]>) + Send + Sync + 'static,
) {
    let code: Box<Action> =
        Box::new(move |tick, fields, units| run(tick, bytemuck::from_bytes(fields), units));
    let outcome = A::schema().and_then(|schema| add(game, ACTION, Added { schema, code }));
    game.record(outcome);
}

/// The IDs of the actions that mean nothing without a group.
#[derive(Default)]
struct GroupActions(BTreeSet<&'static str>);

/// Makes it an error to call the action `A` without `on`.
pub fn require_trigger_group<A: Record>(game: &mut Builder) {
    game.extension::<GroupActions>().0.insert(A::ID);
}

pub(super) fn requires_group(game: &Definition, id: &str) -> bool {
    game.extension::<GroupActions>().is_some_and(|actions| actions.0.contains(id))
}

/// Says why a number is wrong in a match with this set-up.
type NumberCheck = fn(&Setup, Fixed) -> Result<(), String>;

/// By the ID of the action or function, and the field.
#[derive(Default)]
struct NumberChecks(BTreeMap<&'static str, BTreeMap<&'static str, NumberCheck>>);

/// Has `check` judge each number that is written out for `field` of the action or function `A`.
/// Its refusal is an error in the scenario.
pub fn check_trigger_number<A: Record>(
    game: &mut Builder,
    field: &'static str,
    check: NumberCheck,
) {
    game.extension::<NumberChecks>().0.entry(A::ID).or_default().insert(field, check);
}

pub(super) fn number_check(game: &Definition, id: &str, field: &str) -> Option<NumberCheck> {
    game.extension::<NumberChecks>()?.0.get(id)?.get(field).copied()
}

/// Lets expressions say `game.threat(at: point)`, where `A` has the ID `game.threat`.
pub fn add_trigger_function<A: Record>(
    game: &mut Builder,
    run: impl Fn(&View<'_>, &A) -> Fixed + Send + Sync + 'static,
) {
    let outcome = A::schema().and_then(|schema| {
        add_trigger_function_bytes(game, schema, move |view, fields| {
            run(view, bytemuck::from_bytes(fields))
        })
    });
    game.record(outcome);
}

/// By name, with its leading dot.
#[derive(Default)]
pub(super) struct Members(pub(super) BTreeMap<String, Member>);

/// The type of a [member](add_trigger_member), with the function that reads it.
#[non_exhaustive]
pub enum MemberValue {
    /// A number.
    Number(fn(&View<'_>, Entity) -> Fixed),
    /// True or false.
    Truth(fn(&View<'_>, Entity) -> bool),
    /// A point.
    Point(fn(&View<'_>, Entity) -> Vector2),
    /// A unit.
    Unit(fn(&View<'_>, Entity) -> Entity),
    /// A player.
    Player(fn(&View<'_>, Entity) -> Player),
}

/// Lets expressions say `unit.mana`, where `name` is `mana`. The entity may be null, or dead.
pub fn add_trigger_member(game: &mut Builder, name: &str, value: MemberValue) {
    fn member<T: Into<Value> + 'static>(ty: Type, read: fn(&View<'_>, Entity) -> T) -> Member {
        Member { ty, read: Arc::new(move |view, unit| read(view, unit).into()) }
    }
    let member = match value {
        MemberValue::Number(read) => member(Type::NUMBER, read),
        MemberValue::Truth(read) => member(Type::TRUTH, read),
        MemberValue::Point(read) => member(Type::POINT, read),
        MemberValue::Unit(read) => member(Type::UNIT, read),
        MemberValue::Player(read) => member(Type::PLAYER, read),
    };
    let dotted = format!(".{name}");
    if let Err(fault) = super::syntax::name(name, 0) {
        game.record(Err(ConfigError::new(name, fault.message)));
    } else if builtins::all().any(|builtin| builtin.name == dotted)
        || game.extension::<Members>().0.insert(dotted, member).is_some()
    {
        game.record(Err(ConfigError::new(
            name,
            "duplicate name: triggers already have this member",
        )));
    }
}

/// [`add_trigger_action`] for a type that is known only at run time. Its bytes are aligned.
pub fn add_trigger_action_bytes(
    game: &mut Builder,
    schema: Schema,
    run: impl Fn(&mut Tick<'_>, &[u8], &[Entity]) + Send + Sync + 'static,
) -> Result<(), ConfigError> {
    let code: Box<Action> =
        Box::new(move |tick, fields, units| run(tick, fields, units.unwrap_or_default()));
    add(game, ACTION, Added { schema, code })
}

/// [`add_trigger_function`] for a type that is known only at run time. Its bytes are aligned.
pub fn add_trigger_function_bytes(
    game: &mut Builder,
    schema: Schema,
    run: impl Fn(&View<'_>, &[u8]) -> Fixed + Send + Sync + 'static,
) -> Result<(), ConfigError> {
    add::<Function>(game, FUNCTION, Added { schema, code: Box::new(run) })
}

fn add<Code: ?Sized + Send + Sync + 'static>(
    game: &mut Builder,
    kind: &'static str,
    added: Added<Code>,
) -> Result<(), ConfigError> {
    let id = added.schema.id().to_owned();
    if !id.contains('.') || !id.split('.').all(|part| super::syntax::name(part, 0).is_ok()) {
        let rule = "triggers can name only an ID such as `game.heal`: with a dot, and without `-`";
        return Err(ConfigError::new(id, rule));
    }
    game.registry().describe(kind, &id, added.schema.ty().to_string())?;
    game.extension::<Schemas>().0.insert((kind, id.clone()), added.schema.clone());
    let added = Arc::new(added);
    game.cache_with(&cache_id(kind, &id), true, move |_| added.clone())
}

fn cache_id(kind: &str, id: &str) -> String {
    format!("rts.{kind}.{id}")
}

pub(super) fn key(kind: &str, id: &str) -> Key {
    Key::of(&cache_id(kind, id))
}

/// The actions or the functions that a game has added, by ascending ID.
pub(super) fn schemas<'a>(game: &'a Definition, kind: &'a str) -> impl Iterator<Item = &'a Schema> {
    let all = game.extension::<Schemas>().into_iter().flat_map(|schemas| &schemas.0);
    all.filter(move |((other, _), _)| *other == kind).map(|(_, schema)| schema)
}

impl<Code: ?Sized + 'static> Added<Code> {
    fn find(view: &View<'_>, key: Key) -> Option<Arc<Self>> {
        view.cache_with_key::<Arc<Self>>(key).ok().map(|added| Arc::clone(&added))
    }

    /// `fill` changes the fields from their defaults.
    fn with_fields<T>(&self, fill: impl FnOnce(&mut [u8]), run: impl FnOnce(&[u8]) -> T) -> T {
        let size = self.schema.size();
        let mut aligned = vec![0_u64; size.div_ceil(8)];
        let fields = &mut bytemuck::cast_slice_mut(&mut aligned)[..size];
        fields.copy_from_slice(self.schema.default_value());
        fill(fields);
        run(fields)
    }
}

pub(super) fn call_action(
    tick: &mut Tick<'_>,
    key: Key,
    fill: impl FnOnce(&mut [u8]),
    units: Option<&[Entity]>,
) {
    if let Some(action) = Added::<Action>::find(tick, key) {
        action.with_fields(fill, |fields| (action.code)(tick, fields, units));
    }
}

pub(super) fn call_function(view: &View<'_>, key: Key, fill: impl FnOnce(&mut [u8])) -> Fixed {
    Added::<Function>::find(view, key).map_or(Fixed::ZERO, |function| {
        function.with_fields(fill, |fields| (function.code)(view, fields))
    })
}

//! Actions and functions that a game adds. Triggers can use its events without any registration.
//!
//! The manifest lists each with its fields, which is what the checker reads. Each world finds the
//! code in a cache.

use std::collections::BTreeMap;
use std::sync::Arc;

use samestep_core::config::{ConfigError, Key, Schema};
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Builder, Definition, Entity, Player, Record, Tick, View};

use super::builtins;
use super::program::Member;
use super::value::{Type, Value};

pub(super) const ACTION: &str = "trigger-action";
pub(super) const FUNCTION: &str = "trigger-function";

type Action = dyn Fn(&mut Tick<'_>, &[u8], &[Entity]) + Send + Sync;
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
    let outcome = A::schema().and_then(|schema| {
        add_trigger_action_bytes(game, schema, move |tick, fields, units| {
            run(tick, bytemuck::from_bytes(fields), units);
        })
    });
    game.record(outcome);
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
    add::<Action>(game, ACTION, Added { schema, code: Box::new(run) })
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
    units: &[Entity],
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

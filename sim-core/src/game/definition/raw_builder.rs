//! Declarations of types that are known only at run time, as they are across the C ABI.

use std::any::Any;

use samestep_config::{ConfigError, Digest, Key, Schema};

use super::{Body, Builder, Definition, Kind};
use crate::game::access::{Batch, Term, Tick};
use crate::game::definition::System;
use crate::game::presentation::Audience;
use crate::game::world::cache::CacheRecipe;
use crate::game::world::spawns::Cause;
use crate::input::{Command, Message};

/// A page holds 1,024 rows, so a larger component would waste megabytes on one entity.
const MAX_COMPONENT_BYTES: usize = 4096;
const MAX_INPUT_BYTES: usize = 256;

/// These return their error; pass it to [`record`](Builder::record) to fail the freeze too.
impl Builder {
    /// Gives a type a role. Declaring the same role twice is an error.
    pub fn declare(
        &mut self,
        kind: Kind,
        schema: Schema,
        audience: Option<Audience>,
    ) -> Result<(), ConfigError> {
        let role = (kind, schema.id().to_owned());
        let refuse = |cause: String| Err(ConfigError::new(&role.1, cause));
        if kind == Kind::Seat && self.roles.keys().any(|(other, _)| *other == kind) {
            return refuse("the game already has a seat type".to_owned());
        }
        if !self.declared.insert(role.clone()) {
            return refuse(format!("duplicate ID: this {} is declared twice", kind.name()));
        }
        self.imply(kind, schema)?;
        if audience.is_some() {
            self.roles.insert(role, audience);
        }
        Ok(())
    }

    /// Gives a type a role unless it has it already.
    pub fn imply(&mut self, kind: Kind, schema: Schema) -> Result<(), ConfigError> {
        let refuse = |cause: String| Err(ConfigError::new(schema.id(), cause));
        match (kind, schema.size()) {
            (Kind::List | Kind::SetupPart, 0) => {
                return refuse(format!("the element of a {} needs a field", kind.name()));
            }
            (Kind::Component, size) if size > MAX_COMPONENT_BYTES => {
                return refuse(format!(
                    "{size} bytes is over a component's limit of {MAX_COMPONENT_BYTES}; use a list"
                ));
            }
            _ => self.admit(&schema)?,
        }
        if !self.registry.is_described(kind.name(), schema.id()) {
            self.registry.describe(kind.name(), schema.id(), schema.ty().to_string())?;
            self.roles.insert((kind, schema.id().to_owned()), None);
        }
        Ok(())
    }

    /// One ID means one field list, whatever its roles.
    fn admit(&mut self, schema: &Schema) -> Result<(), ConfigError> {
        let known = self.schemas.entry(schema.id().to_owned()).or_insert_with(|| schema.clone());
        if known == schema {
            return Ok(());
        }
        if known.ty() == schema.ty() {
            return Err(ConfigError::new(schema.id(), describe_initial_values(known, schema)));
        }
        let mut types = [known.ty().to_string(), schema.ty().to_string()];
        types.sort();
        let cause = format!("duplicate ID: two types use it, `{}` and `{}`", types[0], types[1]);
        Err(ConfigError::new(schema.id(), cause))
    }

    /// Fails the freeze if the type that is declared with this ID has another field list.
    pub fn expect_fields(&mut self, id: &str, digest: Digest) {
        self.named.insert((id.to_owned(), digest));
    }

    /// Declares a content table.
    pub fn declare_table(&mut self, schema: Schema) -> Result<(), ConfigError> {
        self.admit(&schema)?;
        self.registry.declare_table(schema)
    }

    /// Declares the held input.
    pub fn declare_input(&mut self, schema: Schema) -> Result<(), ConfigError> {
        let refuse = |cause: String| Err(ConfigError::new(schema.id(), cause));
        if let Some(other) = self.input.replace(schema.id().to_owned()) {
            return refuse(format!("the game already has the held input `{other}`"));
        }
        if schema.size() > MAX_INPUT_BYTES {
            let size = schema.size();
            return refuse(format!("{size} bytes is over held input's limit of {MAX_INPUT_BYTES}"));
        }
        self.registry.describe("input", schema.id(), "held".to_owned())?;
        self.declare(Kind::PlayerSingleton, schema, None)
    }

    /// Shows a declared component, list or singleton in render frames.
    pub fn present_id(&mut self, id: &str, audience: Audience) -> Result<(), ConfigError> {
        let mut outcome = Err(ConfigError::new(
            id,
            "declare it as a component, list or singleton, then present it",
        ));
        for kind in [Kind::Component, Kind::List, Kind::Singleton, Kind::PlayerSingleton] {
            if let Some(shown_to) = self.roles.get_mut(&(kind, id.to_owned())) {
                *shown_to = Some(audience);
                outcome = Ok(());
            }
        }
        outcome
    }

    /// Declares a command and what it does.
    pub fn on_command_bytes(
        &mut self,
        schema: Schema,
        handler: impl Fn(&mut Tick<'_>, Command<'_, [u8]>) + Send + Sync + 'static,
    ) -> Result<(), ConfigError> {
        let handler = move |tick: &mut Tick<'_>, command: Command<'_, [u8]>| {
            tick.world_mut().spawns.cause = Cause::command(command.player(), command.sequence());
            handler(tick, command);
        };
        self.command_handlers.insert(schema.id().to_owned(), Box::new(handler));
        self.declare(Kind::Command, schema, None)
    }

    /// Declares a message and what it does.
    pub fn on_message_bytes(
        &mut self,
        schema: Schema,
        handler: impl Fn(&mut Tick<'_>, Message<'_, [u8]>) + Send + Sync + 'static,
    ) -> Result<(), ConfigError> {
        self.message_handlers.insert(schema.id().to_owned(), Box::new(handler));
        self.declare(Kind::Message, schema, None)
    }

    /// Adds a parallel system whose parameters are these components, each with its ID.
    pub fn batch_system_with(
        &mut self,
        system: System,
        terms: Vec<(String, Term)>,
        run: impl Fn(&mut Batch<'_, '_>) + Send + Sync + 'static,
    ) {
        self.systems.push((system, Body::Parallel(terms, Box::new(run))));
    }

    /// Gives each world a [cache](crate::Cache) that `create` makes.
    pub fn cache_with<C: Any + Send + Sync>(
        &mut self,
        id: &str,
        survives_restore: bool,
        create: impl Fn(&Definition) -> C + Send + Sync + 'static,
    ) -> Result<(), ConfigError> {
        let key = Key::of(id);
        if self.caches.iter().any(|cache| cache.key == key) {
            return Err(ConfigError::new(id, "duplicate ID: this cache is declared twice"));
        }
        let create = Box::new(move |definition: &Definition| Box::new(create(definition)) as _);
        self.caches.push(CacheRecipe { key, survives_restore, create });
        Ok(())
    }
}

/// Names the first field in which two schemas of one type start differently.
fn describe_initial_values(a: &Schema, b: &Schema) -> String {
    let differences = a.ty().leaves().into_iter().filter_map(|leaf| {
        let mut values = [a, b].map(|schema| &schema.default_value()[leaf.span()]);
        values.sort();
        let [one, other] = values.map(|value| leaf.ty.format(value, &|_, _| None));
        (values[0] != values[1])
            .then(|| format!("`{}` is {one} in one and {other} in the other", leaf.path))
    });
    format!(
        "described twice with different initial values: {}; give both the same, or each its own ID",
        differences.take(1).collect::<String>()
    )
}

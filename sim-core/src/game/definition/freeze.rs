//! Turns a builder into a definition.

use std::sync::Arc;

use samestep_config::{ConfigError, Key, Type};

use super::builder::TICK_RATE;
use super::schedule::{place, running_order};
use super::{Body, Builder, Catalogue, Definition, Kind, Rules, Scheduled};
use crate::error::AccessError;
use crate::game::access::Stream;
use crate::game::presentation::EventType;
use crate::game::world::state::PlayerState;
use crate::input::DefaultInput;
use crate::math::{Fixed, Transform};
use crate::reflect::Record;

impl Builder {
    /// Checks everything that was declared, and fixes the order of systems.
    pub fn freeze(mut self) -> Result<Definition, ConfigError> {
        if self.input.is_none() {
            self.input::<DefaultInput>();
        }
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        self.require_named_fields()?;
        self.require_referenced_tables()?;
        self.require_handlers()?;
        self.renames.require_renamed_types(&self.schemas)?;
        let catalogues = Kind::ALL.map(|kind| self.catalogue(kind));
        let systems = self.schedule(&catalogues)?;
        // What a player's view shows can change a result, through any system that consults it.
        for ((kind, id), audience) in &self.roles {
            if let Some(audience) = audience {
                let value = format!("{audience:?}").to_ascii_lowercase();
                if *kind != Kind::Event && !self.registry.is_described("audience", id) {
                    self.registry.describe("audience", id, value)?;
                }
            }
        }
        let config = self.registry.freeze()?;
        let tick_rate = TICK_RATE.read(&config, false);
        let slot = |kind: Kind, id: &str| {
            catalogues[kind as usize].slot(Key::of(id)).expect("the builder declared it")
        };
        Ok(Definition(Arc::new(Rules {
            config,
            tick_rate: tick_rate as u32,
            dt: Fixed::from_ratio(1, tick_rate),
            command_handlers: self.command_handlers.into_values().collect(),
            message_handlers: self.message_handlers.into_values().collect(),
            systems,
            caches: self.caches,
            renames: self.renames,
            extensions: self.extensions,
            event_types: catalogues[Kind::Event as usize].schemas().map(EventType::new).collect(),
            visibility: self.visibility.into_iter().collect(),
            frame_buffers: self.frame_buffers,
            drawings: self.drawings,
            has_spatial_index: self.has_spatial_index,
            transform_slot: slot(Kind::Component, Transform::ID),
            player_state_slot: slot(Kind::PlayerSingleton, PlayerState::ID),
            input_slot: slot(Kind::PlayerSingleton, &self.input.unwrap_or_default()),
            world_stream_slot: slot(Kind::Stream, Stream::WORLD_ID),
            catalogues,
        })))
    }

    fn require_named_fields(&self) -> Result<(), ConfigError> {
        let of_systems = self.systems.iter().flat_map(|(system, _)| &system.digests);
        for (id, digest) in self.named.iter().chain(of_systems) {
            if self.schemas.get(id).is_some_and(|schema| !digest.matches(schema.digest())) {
                return Err(ConfigError::new(id, AccessError::WrongFields.to_string()));
            }
        }
        Ok(())
    }

    fn require_referenced_tables(&self) -> Result<(), ConfigError> {
        for schema in self.schemas.values() {
            for leaf in schema.ty().leaves() {
                if let Type::Content(table) = leaf.ty
                    && !self.registry.is_described("table", table)
                {
                    let cause =
                        format!("refers to `{table}`, which is not a declared content table");
                    return Err(ConfigError::new(format!("{}.{}", schema.id(), leaf.path), cause));
                }
            }
        }
        Ok(())
    }

    fn require_handlers(&self) -> Result<(), ConfigError> {
        let unhandled = self.roles.keys().find(|(kind, id)| match kind {
            Kind::Command => !self.command_handlers.contains_key(id),
            Kind::Message => !self.message_handlers.contains_key(id),
            _ => false,
        });
        unhandled.map_or(Ok(()), |(_, id)| Err(ConfigError::new(id, "it has no handler")))
    }

    fn catalogue(&self, kind: Kind) -> Catalogue {
        let roles = self.roles.iter().filter(|((other, _), _)| *other == kind);
        Catalogue::new(
            roles.map(|((_, id), audience)| (self.schemas[id].clone(), *audience)).collect(),
        )
    }

    /// Each system is listed with the one before it, so one new system makes only two differences.
    fn schedule(&mut self, catalogues: &[Catalogue]) -> Result<Vec<Scheduled>, ConfigError> {
        let declared = std::mem::take(&mut self.systems);
        let order = running_order(&declared.iter().map(|(system, _)| system).collect::<Vec<_>>())?;
        let mut declared: Vec<_> = declared.into_iter().map(Some).collect();
        let mut systems: Vec<Scheduled> = Vec::new();
        for (system, body) in order.into_iter().filter_map(|position| declared[position].take()) {
            let previous = systems.last().filter(|last| last.phase == system.phase);
            let place = place(system.phase, previous.map(|last| &*last.id));
            self.registry.describe("system", &system.id, place)?;
            let body = match body {
                Body::Serial(run) => system.require_no_access().map(|()| Body::Serial(run))?,
                Body::Parallel(terms, run) => {
                    let [components, lists] =
                        [Kind::Component, Kind::List].map(|kind| &catalogues[kind as usize]);
                    Body::Parallel(system.access(&terms, components, lists)?, run)
                }
            };
            systems.push(Scheduled {
                key: Key::of(&system.id),
                id: system.id,
                phase: system.phase,
                body,
            });
        }
        Ok(systems)
    }
}

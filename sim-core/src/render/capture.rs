//! Copies what one player may see out of a world.

use samestep_config::Schema;

use super::frame::{PredictionInfo, ShownColumn, ShownValues};
use super::{Frame, Pose};
use crate::entity::{Entity, Player, Subject};
use crate::game::access::View;
use crate::game::definition::Kind;
use crate::game::presentation::{Audience, BufferFiller, FrameBuffer, Sighting};
use crate::storage::{Bits, Bytes, Column, Lists};

pub(super) struct Capture<'a> {
    view: &'a View<'a>,
    player: Player,
    /// Of the entities that have a transform, those that the player sees.
    seen: Bits,
}

impl<'a> Capture<'a> {
    pub(super) fn new(view: &'a View<'a>, player: Player) -> Self {
        let (state, rules) = (view.state(), view.rules);
        let placed = state.columns[rules.transform_slot].present();
        let mut seen = Bits::default();
        seen.copy_from(placed);
        if !rules.visibility.is_empty() && player != Player::NOBODY {
            let sighting = |index| {
                let (entity, owner) =
                    (state.entities.handle(index), state.entities.owners()[index]);
                Some(Sighting::new(entity, owner, state.transform(rules, index)?.position))
            };
            let sightings: Vec<_> = placed.iter().filter_map(sighting).collect();
            let mut flags = vec![false; sightings.len()];
            view.filter_sightings(player, &sightings, &mut flags);
            placed
                .iter()
                .zip(flags)
                .filter(|(_, flag)| !flag)
                .for_each(|(index, _)| seen.remove(index));
        }
        Self { view, player, seen }
    }

    /// A frame without its events and spawns. `known` lists the entities that had a pose in the
    /// last one.
    pub(super) fn frame(&self, previous: Option<&Column>, known: &[Entity]) -> Frame {
        let (view, player) = (self.view, self.player);
        let fill = |(key, fill): &(_, BufferFiller)| {
            let mut buffer = FrameBuffer::default();
            fill(view, player, &mut buffer);
            (*key, buffer)
        };
        let mut frame = Frame {
            tick: view.tick(),
            player,
            components: self.components(),
            lists: self.lists(),
            singletons: self.singletons(),
            buffers: view.rules.frame_buffers.iter().map(fill).collect(),
            event_types: view.rules.event_types.clone(),
            prediction_info: PredictionInfo { spawns: Vec::new(), timeline: view.world().timeline },
            ..Frame::default()
        };
        self.add_poses(&mut frame, previous, known);
        frame
    }

    fn add_poses(&self, frame: &mut Frame, previous: Option<&Column>, known: &[Entity]) {
        let (world, state) = (self.view.world(), self.view.state());
        let mut known = known.iter().copied().peekable();
        let mut gone = Vec::new();
        frame.poses.reserve(known.len());
        for index in self.seen.iter() {
            let Some(&current) = state.transform(self.view.rules, index) else { continue };
            let entity = state.entities.handle(index);
            gone.extend(std::iter::from_fn(|| known.next_if(|&earlier| earlier < entity)));
            let is_new = known.next_if_eq(&entity).is_none();
            if is_new {
                frame.appeared.push(entity);
            }
            // The viewer must not learn where a newly seen entity came from.
            let is_smooth = !is_new && !world.teleported.contains(index);
            let before = previous.filter(|_| is_smooth).and_then(|column| column.get(index));
            frame.poses.push(Pose {
                previous: before.map_or(current, |before| *bytemuck::from_bytes(before)),
                current,
                entity,
                owner: state.entities.owners()[index],
                teleported: before.is_none(),
            });
        }
        (frame.hidden, frame.destroyed) =
            gone.into_iter().chain(known).partition(|&entity| self.view.is_alive(entity));
    }

    fn shows(&self, audience: Audience, subject: Subject) -> bool {
        let state = self.view.state();
        let (owner, is_seen) = match subject {
            Subject::World => (Player::NOBODY, None),
            Subject::Player(player) => (player, None),
            Subject::Entity(entity) => {
                let index = entity.index() as usize;
                let is_placed =
                    state.columns[self.view.rules.transform_slot].present().contains(index);
                (state.entities.owners()[index], is_placed.then(|| self.seen.contains(index)))
            }
        };
        self.view.is_in_audience(self.player, audience, owner, || is_seen)
    }

    fn components(&self) -> Vec<ShownColumn> {
        let state = self.view.state();
        let show = |(slot, schema, audience): (usize, &Schema, Audience)| {
            let column = &state.columns[slot];
            let holders = column.present().iter().map(|index| state.entities.handle(index));
            let entities: Vec<_> =
                holders.filter(|&entity| self.shows(audience, entity.into())).collect();
            let mut values = Bytes::default();
            for entity in &entities {
                values.extend(column.get(entity.index() as usize).unwrap_or_default());
            }
            ShownColumn { ty: schema.into(), entities, values }
        };
        self.view.rules.catalogue(Kind::Component).presented().map(show).collect()
    }

    fn lists(&self) -> Vec<ShownValues> {
        let state = self.view.state();
        let show = |(slot, schema, audience): (usize, &Schema, Audience)| {
            let lists = &state.lists[slot];
            let subject = |list| Lists::subject(list, |index| state.entities.handle(index));
            self.values(
                schema,
                audience,
                lists.filled_slots().map(|list| (subject(list), lists.get(list))),
            )
        };
        self.view.rules.catalogue(Kind::List).presented().map(show).collect()
    }

    fn singletons(&self) -> Vec<ShownValues> {
        let (state, rules) = (self.view.state(), self.view.rules);
        let of_world =
            rules.catalogue(Kind::Singleton).presented().map(|(slot, schema, audience)| {
                self.values(
                    schema,
                    audience,
                    [(Subject::World, &*state.singletons[slot])].into_iter(),
                )
            });
        let of_players = rules.catalogue(Kind::PlayerSingleton).presented();
        let of_players = of_players.map(|(slot, schema, audience)| {
            let row =
                |row: usize| &state.player_singletons[slot][row * schema.size()..][..schema.size()];
            let rows = self.view.players().enumerate().map(|(at, player)| (player.into(), row(at)));
            self.values(schema, audience, rows)
        });
        of_world.chain(of_players).collect()
    }

    fn values<'v>(
        &self,
        schema: &Schema,
        audience: Audience,
        all: impl Iterator<Item = (Subject, &'v [u8])>,
    ) -> ShownValues {
        let mut values = Bytes::default();
        let shown = all.filter(|(subject, _)| self.shows(audience, *subject));
        let spans = shown.map(|(subject, value)| (subject, values.push_aligned(value))).collect();
        ShownValues { ty: schema.into(), spans, values }
    }
}

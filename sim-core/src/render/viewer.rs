//! Viewers, and what they gather between frames.

use super::capture::Capture;
use super::spawns::KnownSpawns;
use super::{EventStatus, Frame, FrameEvent};
use crate::entity::{Entity, Player, Subject};
use crate::game::access::View;
use crate::game::definition::{Kind, Rules};
use crate::game::presentation::Sighting;
use crate::game::world::events::Emitted;
use crate::game::world::state::State;
use crate::math::Transform;
use crate::storage::{Bytes, Column};

/// A handle to an open viewer of one simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Viewer(u32);

struct Open {
    handle: Viewer,
    player: Player,
    /// The entities that had a pose in the last frame.
    known: Vec<Entity>,
    /// Their owners, kept until it is known whether the viewer saw them destroyed.
    owners: Vec<Option<Player>>,
    /// Those of them that were destroyed out of sight.
    lost: Vec<Entity>,
    /// Identifies the match that these fields describe.
    setup_hash: u64,
    /// The entities that had a pose in the last frame, if that frame was from another match.
    former: Vec<Entity>,
    spawns: KnownSpawns,
    event_capacity: usize,
    events: Vec<FrameEvent>,
    payloads: Bytes,
    dropped_events: u64,
}

#[derive(Default)]
pub(crate) struct Viewers {
    open: Vec<Open>,
    opened: u32,
    /// The transforms before the last tick, copied only while a viewer is open.
    previous: Option<Column>,
    previous_is_valid: bool,
}

impl Viewers {
    pub(crate) fn open(
        &mut self,
        view: &View<'_>,
        player: Player,
        event_capacity: usize,
    ) -> Viewer {
        self.opened += 1;
        let handle = Viewer(self.opened);
        let mut viewer = Open {
            handle,
            player,
            known: Vec::new(),
            owners: Vec::new(),
            lost: Vec::new(),
            setup_hash: view.state().header.setup_hash,
            former: Vec::new(),
            spawns: KnownSpawns::default(),
            event_capacity,
            events: Vec::new(),
            payloads: Bytes::default(),
            dropped_events: 0,
        };
        // No viewer can be open while the start systems run.
        if view.tick() == 0 {
            viewer.gather(view);
        }
        self.open.push(viewer);
        handle
    }

    pub(crate) fn close(&mut self, handle: Viewer) -> bool {
        let position = self.open.iter().position(|viewer| viewer.handle == handle);
        position.map(|position| self.open.remove(position)).is_some()
    }

    pub(crate) fn player(&self, handle: Viewer) -> Option<Player> {
        self.open.iter().find(|viewer| viewer.handle == handle).map(|viewer| viewer.player)
    }

    pub(crate) fn before_tick(&mut self, state: &State, rules: &Rules) {
        self.previous_is_valid = !self.open.is_empty();
        if self.previous_is_valid {
            let schema = rules.catalogue(Kind::Component).schema(rules.transform_slot);
            let previous = self.previous.get_or_insert_with(|| Column::new(schema));
            previous.copy_from(&state.columns[rules.transform_slot]);
        }
    }

    pub(crate) fn after_tick(&mut self, view: &View<'_>) {
        for viewer in &mut self.open {
            viewer.follow_match(view);
            viewer.gather(view);
            if let Some(previous) = &self.previous {
                viewer.note_unseen_deaths(view, previous);
            }
        }
    }

    /// Drops queued events from after `tick`. The restore has undone them, and they may happen
    /// again.
    pub(crate) fn after_restore(&mut self, tick: u32) {
        self.previous_is_valid = false;
        self.open.iter_mut().for_each(|viewer| viewer.events.retain(|event| event.tick <= tick));
    }

    pub(crate) fn take_frame(&mut self, view: &View<'_>, handle: Viewer) -> Option<Frame> {
        let viewer = self.open.iter_mut().find(|viewer| viewer.handle == handle)?;
        let previous = self.previous.as_ref().filter(|_| self.previous_is_valid);
        viewer.follow_match(view);
        let mut frame = Capture::new(view, viewer.player).frame(previous, &viewer.known);
        viewer.end_former_match(&mut frame);
        viewer.lost.sort_unstable();
        let lost =
            frame.destroyed.extract_if(.., |entity| viewer.lost.binary_search(entity).is_ok());
        frame.hidden.extend(lost);
        frame.hidden.sort_unstable();
        viewer.lost.clear();
        viewer.owners.clear();
        viewer.owners.extend(frame.poses.iter().map(|pose| Some(pose.owner)));
        viewer.known.clear();
        viewer.known.extend(frame.poses.iter().map(|pose| pose.entity));
        frame.events = std::mem::take(&mut viewer.events);
        frame.event_payloads = std::mem::take(&mut viewer.payloads);
        frame.dropped_events = std::mem::take(&mut viewer.dropped_events);
        frame.prediction_info.spawns = viewer.spawns.update(view, &frame);
        Some(frame)
    }
}

impl Open {
    /// After a restore into another match, no handle or event means what it did.
    fn follow_match(&mut self, view: &View<'_>) {
        let setup_hash = view.state().header.setup_hash;
        if std::mem::replace(&mut self.setup_hash, setup_hash) != setup_hash {
            self.former.append(&mut self.known);
            self.owners.clear();
            self.lost.clear();
            self.events.clear();
            self.dropped_events = 0;
        }
    }

    /// Reports the other match's entities as destroyed. A handle that this match has too appears in
    /// the next frame, so that an engine may take a frame's changes in any order.
    fn end_former_match(&mut self, frame: &mut Frame) {
        let former = std::mem::take(&mut self.former);
        if !former.is_empty() {
            frame.appeared.retain(|entity| former.binary_search(entity).is_err());
            frame.withhold(&former);
        }
    }

    /// Queues the events of the tick that has just run, filtered by what the player sees now.
    fn gather(&mut self, view: &View<'_>) {
        let catalogue = view.rules.catalogue(Kind::Event);
        for (event, payload) in view.world().events.iter() {
            let is_for_player = catalogue.audience(event.slot).is_some_and(|audience| {
                view.is_in_audience(self.player, audience, event.owner, || self.sees(view, event))
            });
            if !is_for_player {
                continue;
            }
            if self.events.len() >= self.event_capacity {
                self.dropped_events += 1;
                continue;
            }
            self.events.push(FrameEvent {
                ty: catalogue.schema(event.slot).key(),
                // `Frame::with_event_keys` gives it one.
                key: 0,
                tick: view.tick(),
                status: EventStatus::Confirmed,
                subject: event.subject,
                owner: event.owner,
                payload: self.payloads.push_aligned(payload),
            });
        }
    }

    /// A frame must not tell of a death that happened after its entity left the player's sight.
    fn note_unseen_deaths(&mut self, view: &View<'_>, previous: &Column) {
        if view.rules.visibility.is_empty() || self.player == Player::NOBODY {
            return;
        }
        for (&entity, owner) in self.known.iter().zip(&mut self.owners) {
            let Some(owner) = owner.take_if(|_| !view.is_alive(entity)) else { continue };
            let was_seen =
                previous.get(entity.index() as usize).map_or(owner == self.player, |last| {
                    let position = bytemuck::from_bytes::<Transform>(last).position;
                    view.sees(self.player, Sighting::new(entity, owner, position))
                });
            if !was_seen {
                self.lost.push(entity);
            }
        }
    }

    fn sees(&self, view: &View<'_>, event: &Emitted) -> Option<bool> {
        let Subject::Entity(entity) = event.subject else { return None };
        Some(view.sees(self.player, Sighting::new(entity, event.owner, event.position?)))
    }
}

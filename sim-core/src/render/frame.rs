//! Render frames: immutable copies of what one viewer sees after a tick.

use std::ops::Range;
use std::sync::Arc;

use samestep_config::Key;

use super::smoothing::{Correction, Offset};
use crate::entity::{Entity, Player, Subject};
use crate::error::AccessError;
use crate::game::access::{Area, TypeClaim, if_known};
use crate::game::presentation::{EventType, FrameBuffer};
use crate::game::world::spawns::Spawned;
use crate::math::Transform;
use crate::reflect::Record;
use crate::storage::Bytes;

/// An entity's transform on this tick and on the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Pose {
    /// A tick ago; the same as `current` if it has teleported.
    pub previous: Transform,
    /// The transform on this tick.
    pub current: Transform,
    /// Whose pose it is.
    pub entity: Entity,
    /// Its owner.
    pub owner: Player,
    /// Whether it jumped here or is new to this viewer, so that trails and blends should restart.
    pub teleported: bool,
}

/// Whether an event is confirmed, predicted or cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventStatus {
    /// It has happened.
    Confirmed,
    /// It happened in a predicted world, and will be confirmed or cancelled.
    Predicted,
    /// The predicted event with this key did not happen after all.
    Cancelled,
}

/// An event in a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameEvent {
    /// The key of its type.
    pub ty: Key,
    /// Identifies this event. It stays the same from prediction to confirmation or cancellation,
    /// even if the payload changes.
    pub key: u64,
    /// When it happened.
    pub tick: u32,
    /// Whether it is confirmed, predicted or cancelled.
    pub status: EventStatus,
    /// What it is about.
    pub subject: Subject,
    /// The owner of the subject.
    pub owner: Player,
    pub(crate) payload: Range<usize>,
}

/// The values of one presented component, ascending by entity.
#[derive(Debug)]
pub(crate) struct ShownColumn {
    pub(crate) ty: TypeClaim,
    pub(crate) entities: Vec<Entity>,
    pub(crate) values: Bytes,
}

/// The values of one presented list or singleton, in the order of [`rank`].
#[derive(Debug)]
pub(crate) struct ShownValues {
    pub(crate) ty: TypeClaim,
    pub(crate) spans: Vec<(Subject, Range<usize>)>,
    pub(crate) values: Bytes,
}

pub(super) fn rank(subject: Subject) -> (u8, u8, Entity) {
    match subject {
        Subject::World => (0, 0, Entity::NULL),
        Subject::Player(player) => (1, player.0, Entity::NULL),
        Subject::Entity(entity) => (2, 0, entity),
    }
}

fn find_value(all: &[ShownValues], ty: TypeClaim, subject: Subject) -> Result<&[u8], AccessError> {
    let mut outcome = Err(AccessError::Unregistered);
    // A type that is a singleton of the world and of each player is here twice.
    for shown in all.iter().filter(|shown| shown.ty.key == ty.key) {
        ty.check(shown.ty.size, shown.ty.digest)?;
        match shown.spans.binary_search_by_key(&rank(subject), |(held_by, _)| rank(*held_by)) {
            Ok(found) => return Ok(&shown.values[shown.spans[found].1.clone()]),
            Err(_) => outcome = Err(AccessError::Absent),
        }
    }
    outcome
}

/// What prediction needs to know of a frame's world.
#[derive(Default)]
pub(crate) struct PredictionInfo {
    /// Only those that the frame's player has been shown.
    pub(crate) spawns: Vec<Spawned>,
    pub(crate) timeline: usize,
}

/// Prints nothing: it differs between frames that are equal.
impl std::fmt::Debug for PredictionInfo {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("..")
    }
}

/// What one viewer sees after a tick. It owns its data, so any thread can read it at any time.
///
/// Reading it as a struct whose ID belongs to another field list panics.
#[derive(Debug, Default)]
pub struct Frame {
    pub(crate) tick: u32,
    pub(crate) player: Player,
    pub(crate) poses: Vec<Pose>,
    pub(crate) appeared: Vec<Entity>,
    pub(crate) hidden: Vec<Entity>,
    pub(crate) destroyed: Vec<Entity>,
    pub(crate) components: Vec<ShownColumn>,
    pub(crate) lists: Vec<ShownValues>,
    pub(crate) singletons: Vec<ShownValues>,
    pub(crate) events: Vec<FrameEvent>,
    pub(crate) event_payloads: Bytes,
    pub(crate) event_types: Arc<[EventType]>,
    pub(crate) dropped_events: u64,
    pub(crate) buffers: Vec<(Key, FrameBuffer)>,
    pub(crate) corrections: Vec<Correction>,
    pub(crate) offsets: Vec<(Entity, [Offset; 2])>,
    pub(crate) prediction_info: PredictionInfo,
}

impl Frame {
    /// The tick that it shows.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The player whose view it is; nobody for an observer.
    pub fn player(&self) -> Player {
        self.player
    }

    /// Every seen entity that has a transform, in ascending order.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// Where an entity stands in [`poses`](Self::poses).
    fn index_of(&self, entity: Entity) -> Option<usize> {
        self.poses.binary_search_by_key(&entity, |pose| pose.entity).ok()
    }

    /// An entity's pose.
    pub fn pose(&self, entity: Entity) -> Option<&Pose> {
        self.index_of(entity).map(|index| &self.poses[index])
    }

    /// The poses that are now in `area`, as for a selection box.
    pub fn pick(&self, area: Area) -> impl Iterator<Item = &Pose> {
        self.poses.iter().filter(move |pose| area.contains(pose.current.position.xy()))
    }

    /// Entities with a pose that the last frame did not have.
    pub fn appeared(&self) -> &[Entity] {
        &self.appeared
    }

    /// Entities that had a pose in the last frame, and have gone out of sight.
    pub fn hidden(&self) -> &[Entity] {
        &self.hidden
    }

    /// Entities that had a pose in the last frame, and that the viewer saw destroyed. With
    /// prediction, a rollback can bring one back, and it is then listed as appeared.
    pub fn destroyed(&self) -> &[Entity] {
        &self.destroyed
    }

    /// An entity's presented component.
    pub fn get<T: Record>(&self, entity: Entity) -> Option<&T> {
        if_known::<T, _>(self.get_bytes(TypeClaim::of::<T>(), entity)).map(bytemuck::from_bytes)
    }

    /// Every shown value of a presented component, in ascending order.
    pub fn iter<T: Record>(&self) -> impl Iterator<Item = (Entity, &T)> {
        let (entities, values) =
            if_known::<T, _>(self.column_bytes(TypeClaim::of::<T>())).unwrap_or_default();
        let value =
            |row: usize| bytemuck::from_bytes(&values[row * size_of::<T>()..][..size_of::<T>()]);
        entities.iter().enumerate().map(move |(row, &entity)| (entity, value(row)))
    }

    /// A presented list; empty if absent.
    pub fn list<T: Record>(&self, subject: impl Into<Subject>) -> &[T] {
        if_known::<T, _>(self.list_bytes(TypeClaim::of::<T>(), subject.into()))
            .map_or(&[], bytemuck::cast_slice)
    }

    /// A presented singleton of the world or of a player.
    pub fn singleton<T: Record>(&self, subject: impl Into<Subject>) -> Option<&T> {
        if_known::<T, _>(self.singleton_bytes(TypeClaim::of::<T>(), subject.into()))
            .map(bytemuck::from_bytes)
    }

    /// The events of every type since the last frame, in the order in which they happened.
    pub fn all_events(&self) -> &[FrameEvent] {
        &self.events
    }

    /// The events of one type since the last frame, with their payloads.
    pub fn events<E: Record>(&self) -> impl Iterator<Item = (&FrameEvent, &E)> {
        if_known::<E, _>(self.check_event_type(TypeClaim::of::<E>()));
        let events = self.events.iter().filter(|event| event.ty == E::KEY);
        events
            .filter_map(|event| Some((event, bytemuck::try_from_bytes(self.payload(event)).ok()?)))
    }

    /// The payload of one of this frame's events.
    pub fn payload(&self, event: &FrameEvent) -> &[u8] {
        self.event_payloads.get(event.payload.clone()).unwrap_or_default()
    }

    /// How many of the newest events were lost because the viewer's queue was full.
    pub fn dropped_events(&self) -> u64 {
        self.dropped_events
    }

    /// A module's [buffer](crate::Builder::frame_buffer).
    pub fn buffer(&self, id: &str) -> Option<&FrameBuffer> {
        self.buffers.iter().find(|(key, _)| *key == Key::of(id)).map(|(_, buffer)| buffer)
    }
}

/// The forms that the C ABI uses, with errors in place of absence.
impl Frame {
    /// See [`iter`](Self::iter).
    pub fn column_bytes(&self, ty: TypeClaim) -> Result<(&[Entity], &[u8]), AccessError> {
        let column = self.components.iter().find(|column| column.ty.key == ty.key);
        let column = column.ok_or(AccessError::Unregistered)?;
        ty.check(column.ty.size, column.ty.digest).map(|()| (&*column.entities, &*column.values))
    }

    /// See [`get`](Self::get).
    pub fn get_bytes(&self, ty: TypeClaim, entity: Entity) -> Result<&[u8], AccessError> {
        let (entities, values) = self.column_bytes(ty)?;
        let row = entities.binary_search(&entity).map_err(|_| AccessError::Absent)?;
        Ok(&values[row * ty.size..][..ty.size])
    }

    /// See [`list`](Self::list).
    pub fn list_bytes(&self, ty: TypeClaim, subject: Subject) -> Result<&[u8], AccessError> {
        find_value(&self.lists, ty, subject)
    }

    /// See [`singleton`](Self::singleton).
    pub fn singleton_bytes(&self, ty: TypeClaim, subject: Subject) -> Result<&[u8], AccessError> {
        find_value(&self.singletons, ty, subject)
    }
}

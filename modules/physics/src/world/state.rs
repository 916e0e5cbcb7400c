//! What the bodies keep from tick to tick, besides the components that a game writes.

use bytemuck::bytes_of;
use samestep_core::math::{Fixed, Vector};
use samestep_core::{Audience, Bool, Builder, Entity, Subject, Tick, View, record};
use twox_hash::XxHash3_64;

use crate::geometry::narrow::{ONE, V};
use crate::solver::MAX_ROWS;

record! {
    /// Every collider and body has one after its first tick.
    pub(super) struct Activity = "sim.physics.activity" {
        /// A hash of its components as physics left them, which shows whether the game has changed any.
        pub(super) seal: u64,
        /// For how long it has been almost still, in seconds.
        pub(super) still_seconds: Fixed,
        /// The lowest index among the entities that fell asleep with it.
        pub(super) island: u32,
        pub(super) is_asleep: Bool,
        pub(super) spare: [u8; 3],
    }

    pub(super) struct Calm = "sim.physics.calm" {
        /// While everything sleeps, the sum of all seals. Otherwise zero.
        pub(super) seal: u64,
    }

    /// A manifold. The world's list has them by ascending `a` and `b`, and `a` is the lower.
    pub(super) struct Contact = "sim.physics.contact" {
        pub(super) a: Entity,
        pub(super) b: Entity,
        /// From `a` towards `b`.
        pub(super) normal: Vector,
        /// From the centre of mass of `a`, in the world's axes.
        pub(super) points: [Vector; 4],
        pub(super) gaps: [Fixed; 4],
        /// For one substep, and for each kilogram of the lighter body.
        pub(super) impulses: [Fixed; 4],
        pub(super) friction_impulse: Vector,
        pub(super) twist_impulse: Fixed,
        /// How far the two have moved against each other since their shapes were compared.
        pub(super) drift: Fixed,
        pub(super) ids: [u32; 4],
        pub(super) count: u64,
    }

    /// A pair whose touching or overlap has been reported. They are in the same order.
    pub(super) struct Meeting = "sim.physics.meeting" {
        pub(super) a: Entity,
        pub(super) b: Entity,
        /// Whether each is a sensor.
        pub(super) is_sensor: [Bool; 2],
        pub(super) spare: [u8; 2],
    }

    /// A joint as physics last saw it. The world's list has them by ascending `holder`.
    pub(super) struct Link = "sim.physics.link" {
        pub(super) holder: Entity,
        pub(super) bodies: [Entity; 2],
        pub(super) seal: u64,
        /// Which rows it has. Its impulses outlast other changes, such as of a motor's speed.
        pub(super) layout: u64,
        pub(super) impulses: [Fixed; MAX_ROWS],
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Activity>();
    game.singleton::<Calm>();
    game.list::<Contact>();
    game.list::<Meeting>();
    game.list::<Link>();
    game.present::<Activity>(Audience::Seen);
    game.present::<Calm>(Audience::Private);
    game.present::<Contact>(Audience::Private);
    game.present::<Meeting>(Audience::Private);
    game.present::<Link>(Audience::Private);
    game.check_on_load(check);
}

fn check(view: &View<'_>) -> Result<(), String> {
    let is_sound = |contact: &Contact| {
        let farthest = contact.points.iter().map(|&point| V::from(point).largest()).max();
        (1..=4).contains(&contact.count)
            && contact.a < contact.b
            && V::from(contact.normal).largest() < 2 * ONE
            && farthest < Some(ONE << 20)
            && contact.gaps.iter().all(|gap| gap.abs().raw() < ONE << 20)
    };
    let contacts = view.list::<Contact>(Subject::World);
    match contacts.iter().position(|contact| !is_sound(contact)) {
        Some(row) => Err(format!("sim.physics.contact[{row}] is out of range")),
        None if contacts.is_sorted_by_key(|it| (it.a, it.b))
            && view.list::<Meeting>(Subject::World).is_sorted_by_key(|it| (it.a, it.b))
            && view.list::<Link>(Subject::World).is_sorted_by_key(|it| it.holder) =>
        {
            Ok(())
        }
        None => Err("the contacts or joints of sim.physics are out of order".to_owned()),
    }
}

/// Adds a component, or its absence, to a seal.
#[inline]
pub(super) fn sealed<T: bytemuck::Pod>(seal: u64, value: Option<&T>) -> u64 {
    XxHash3_64::oneshot_with_seed(seal, value.map_or(&[], bytes_of))
}

pub(super) fn replace_list<T: samestep_core::Record>(tick: &mut Tick<'_>, rows: &[T]) {
    if let Some(mut list) = tick.list_mut(Subject::World) {
        list.splice(0..usize::MAX, rows);
    }
}

/// Whether a body has come to rest, and costs almost nothing until something disturbs it.
pub fn is_asleep(view: &View<'_>, entity: Entity) -> bool {
    view.get::<Activity>(entity).is_some_and(|activity| activity.is_asleep.get())
}

/// Wakes a body, and everything that it rests on or is joined to. Changing the body wakes it too.
pub fn wake(tick: &mut Tick<'_>, entity: Entity) {
    if let Some(activity) = tick.get_mut::<Activity>(entity) {
        (activity.seal, activity.is_asleep) = (0, Bool::FALSE);
        *tick.singleton_mut() = Calm::default();
    }
}

/// The colliders that touch this one, or that are inside this sensor, in ascending order. A player's
/// view has none.
pub fn touching<'a>(view: &'a View<'_>, entity: Entity) -> impl Iterator<Item = Entity> + 'a {
    view.list::<Meeting>(Subject::World).iter().filter_map(move |meeting| {
        let [is_a, is_b] = [0, 1].map(|end| !meeting.is_sensor[end].get());
        let as_first = (meeting.a == entity && is_b).then_some(meeting.b);
        as_first.or((meeting.b == entity && is_a).then_some(meeting.a))
    })
}

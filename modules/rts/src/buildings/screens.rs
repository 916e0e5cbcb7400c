//! The buildings that block sight, as one list that any system can read.

use samestep_core::{Entity, Subject, Tick, record};

use super::{Obstacle, SightBlocker};

record! {
    /// An element of the world's list, in entity order.
    pub(crate) struct Screen = "rts.screens" {
        pub(crate) entity: Entity,
        pub(crate) obstacle: Obstacle,
    }
}

pub(super) fn update(tick: &mut Tick<'_>) {
    let present = || {
        let blockers = tick.iter::<(&SightBlocker, &Obstacle)>();
        let screens = blockers.map(|(entity, (_, &obstacle))| Screen { entity, obstacle });
        screens.filter(|screen| screen.obstacle.width > 0 && screen.obstacle.height > 0)
    };
    if present().eq(tick.list::<Screen>(Subject::World).iter().copied()) {
        return;
    }
    let screens: Vec<_> = present().collect();
    if let Some(mut list) = tick.list_mut(Subject::World) {
        list.splice(0..usize::MAX, &screens);
    }
}

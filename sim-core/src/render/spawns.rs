//! Tracks which recent spawns a player has seen, since frames may tell prediction only about those.

use std::collections::BTreeMap;

use crate::entity::{Entity, Player, Subject};
use crate::game::access::View;
use crate::game::world::spawns::{Origin, Spawned};
use crate::render::Frame;

/// Sorts a world's recent spawns into those that one player has been shown, and the rest.
#[derive(Default)]
pub(super) struct KnownSpawns {
    /// The timeline and tick up to which spawns have been sorted.
    sorted: (usize, u32),
    shown: Vec<Spawned>,
    unseen: BTreeMap<Entity, (u32, Origin)>,
    /// How many were unseen when the old ones were last dropped.
    unseen_when_pruned: usize,
}

impl KnownSpawns {
    /// The recent spawns that `frame` or an earlier one has shown, by a pose or in an event.
    pub(super) fn update(&mut self, view: &View<'_>, frame: &Frame) -> Vec<Spawned> {
        let (recent, timeline) = (&view.world().spawns.recent, view.world().timeline);
        if view.rules.visibility.is_empty() || frame.player == Player::NOBODY {
            return recent.iter().cloned().collect();
        }
        if self.sorted.0 != timeline {
            *self = Self::default();
        }
        let (_, since) = std::mem::replace(&mut self.sorted, (timeline, frame.tick));
        let mut revealed = BTreeMap::<u32, Vec<_>>::new();
        for (tick, spawned) in recent.iter().filter(|(tick, _)| *tick > since) {
            for &(origin, entity) in spawned.iter() {
                match frame.pose(entity) {
                    Some(_) => revealed.entry(*tick).or_default().push((origin, entity)),
                    None => _ = self.unseen.insert(entity, (*tick, origin)),
                }
            }
        }
        if !self.unseen.is_empty() {
            for entity in frame.appeared.iter().copied().chain(named_in_events(frame)) {
                if let Some((tick, origin)) = self.unseen.remove(&entity) {
                    revealed.entry(tick).or_default().push((origin, entity));
                }
            }
        }
        self.shown.extend(revealed.into_iter().map(|(tick, spawned)| (tick, spawned.into())));
        self.forget_before(recent.front().map_or(u32::MAX, |(tick, _)| *tick));
        self.shown.clone()
    }

    fn forget_before(&mut self, oldest: u32) {
        self.shown.retain(|(tick, _)| *tick >= oldest);
        // Pruning only once they have doubled keeps a frame's cost proportional to its own spawns.
        if self.unseen.len() > 2 * self.unseen_when_pruned {
            self.unseen.retain(|_, (tick, _)| *tick >= oldest);
            self.unseen_when_pruned = self.unseen.len();
        }
    }
}

fn named_in_events(frame: &Frame) -> impl Iterator<Item = Entity> {
    frame.events.iter().flat_map(|event| {
        let subject = if let Subject::Entity(entity) = event.subject { Some(entity) } else { None };
        let offsets = frame.event_type(event.ty).map_or(&[][..], |ty| &ty.handles);
        let read = |&offset: &usize| {
            bytemuck::pod_read_unaligned(&frame.payload(event)[offset..][..size_of::<Entity>()])
        };
        subject.into_iter().chain(offsets.iter().map(read))
    })
}

#[cfg(test)]
mod tests {
    use crate::math::Transform;
    use crate::{Builder, Player, Setup, Simulation};

    /// No public call reads them, so only this test can tell.
    #[test]
    fn a_frame_holds_only_the_spawns_that_its_player_has_seen() {
        let mut game = Builder::new();
        game.visibility("t.sight", |view, _, _, seen| seen.fill(view.tick() == 3));
        game.system("t.spawn", |tick| {
            for player in tick.players().filter(|_| tick.tick() == 1).collect::<Vec<_>>() {
                let entity = tick.spawn(player);
                tick.add(entity, Transform::default());
            }
        });
        let mut simulation = Simulation::new(&game.freeze().unwrap(), Setup::new(1, 2)).unwrap();
        let viewer = simulation.open_viewer(Player(1), 8).unwrap();
        let counts = [(); 4].map(|()| {
            simulation.step().unwrap();
            let spawns = simulation.take_frame(viewer).unwrap().prediction_info.spawns;
            spawns.iter().map(|(_, spawned)| spawned.len()).sum::<usize>()
        });
        assert_eq!(counts, [1, 1, 2, 2]);
    }
}

//! What players remember of buildings that have left their sight.

use samestep_core::math::Transform;
use samestep_core::{Player, Tick, View};

use super::{Vision, rules};
use crate::buildings::{Landmark, LastSeen, Obstacle};
use crate::units::Unit;

/// Working memory.
#[derive(Default)]
pub(super) struct Recollection {
    /// Everything that can be remembered, as it is now.
    present: Vec<LastSeen>,
    merged: Vec<LastSeen>,
}

impl Recollection {
    pub(super) fn update(&mut self, tick: &mut Tick<'_>) {
        self.survey(tick);
        for player in tick.players() {
            self.merge(tick, player);
            if let Some(mut list) = tick.list_mut(player) {
                list.splice(0..usize::MAX, &self.merged);
            }
        }
    }

    fn survey(&mut self, view: &View<'_>) {
        let note = |entity, at: &Transform| LastSeen {
            position: at.position,
            rotation: at.rotation,
            entity,
            unit_type: view.get::<Unit>(entity).map(|unit| unit.unit_type).unwrap_or_default(),
            kind: view.get::<Landmark>(entity).map_or(0, |landmark| landmark.kind),
            footprint: view.get(entity).copied().unwrap_or_else(bytemuck::Zeroable::zeroed),
            owner: view.owner(entity).0.into(),
            tick: view.tick(),
        };
        let obstacles =
            view.iter::<(&Transform, &Obstacle)>().map(|(entity, (at, _))| (entity, at));
        let landmarks =
            view.iter::<(&Transform, &Landmark)>().map(|(entity, (at, _))| (entity, at));
        let others = landmarks.filter(|(entity, _)| !view.has::<Obstacle>(*entity));
        self.present.clear();
        self.present.extend(obstacles.chain(others).map(|(entity, at)| note(entity, at)));
        self.present.sort_unstable_by_key(|thing| thing.entity);
    }

    /// Joins what `player` sees now with what the player remembers of places out of sight.
    fn merge(&mut self, view: &View<'_>, player: Player) {
        self.merged.clear();
        let Some([visible, _]) = Vision::new(view).planes(player) else { return };
        let is_known = |thing: &LastSeen| {
            view.are_allies(player, Player(thing.owner as u8))
                || visible.touches(thing.position.xy(), Some(&thing.footprint))
        };
        let remembered = view.list::<LastSeen>(player).iter();
        let mut remembered = remembered.filter(|thing| !is_known(thing)).peekable();
        let is_concealed = |it: &LastSeen| rules::conceal(view, player, it.entity, it.position);
        for thing in self.present.iter().filter(|thing| is_known(thing) && !is_concealed(thing)) {
            while let Some(earlier) = remembered.next_if(|earlier| earlier.entity <= thing.entity) {
                self.merged.extend(Some(earlier).filter(|earlier| earlier.entity != thing.entity));
            }
            self.merged.extend(Some(thing).filter(|thing| thing.owner != u32::from(player.0)));
        }
        self.merged.extend(remembered);
    }
}

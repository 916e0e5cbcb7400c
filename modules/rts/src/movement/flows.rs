//! The flow fields that groups share. What each is for is state; its directions are a cache.
//!
//! A field covers one stage of a route. The first unit to get near its end has the next one made,
//! and a field is dropped when its last unit has left it.

use samestep_core::{Bool, Subject, Tick, record};

use super::trail::Progress;
use crate::ground::{Field, FieldPlan, Ground, Node, Wavefront};
use crate::navigation::{Navigation, Walker};

record! {
    /// Whom a flow serves.
    #[derive(PartialOrd, Ord)]
    pub(super) struct FlowKey {
        pub(super) goal: Node,
        pub(super) class: u16,
        pub(super) player: u8,
        /// Zero if the flow's place in the list is free.
        pub(super) size: u8,
    }

    /// An element of the world's list.
    pub(super) struct Flow = "rts.flow" {
        /// Of the ground under the field.
        pub(super) digest: u64,
        pub(super) plan: FieldPlan,
        pub(super) key: FlowKey,
        /// Its estimate is lower than that of the stage before it.
        pub(super) progress: Progress,
        /// What the team knew of the ground when its route was found.
        pub(super) stamp: u32,
        /// The ground under it has changed, so it has no field, and its units need another.
        pub(super) is_spoilt: Bool,
        pub(super) spare: [u8; 7],
    }
}

impl FlowKey {
    pub(super) fn walker(&self) -> Walker {
        Walker { class: self.class, player: self.player }
    }
}

#[derive(Default)]
struct Slot {
    /// What the field was built for, and the version of the ground that it is known to suit.
    built: (Flow, u64),
    field: Field,
    users: u32,
}

/// The contents of the flows.
#[derive(Default)]
pub(super) struct Fields {
    slots: Vec<Slot>,
    /// The flows that units may join, each with its number, in order.
    joinable: Vec<(FlowKey, u16)>,
    wavefront: Wavefront,
}

impl Fields {
    /// The field of a flow, by its number from 1, unless it is spoilt.
    #[inline]
    pub(super) fn get(&self, flow: u16) -> Option<&Field> {
        self.slot(flow).filter(|slot| !slot.built.0.is_spoilt.get()).map(|slot| &slot.field)
    }

    pub(super) fn flow(&self, flow: u16) -> Option<(&Flow, u32)> {
        self.slot(flow).map(|slot| (&slot.built.0, slot.users))
    }

    #[inline]
    fn slot(&self, flow: u16) -> Option<&Slot> {
        self.slots.get(usize::from(flow).wrapping_sub(1)).filter(|it| it.built.0.key.size != 0)
    }

    /// Spoils the flows whose ground has changed, and builds what is not here yet. After a restore
    /// that may be every field.
    pub(super) fn refresh(&mut self, tick: &mut Tick<'_>, navigation: &Navigation) {
        let count = tick.list::<Flow>(Subject::World).len().min(u16::MAX.into());
        self.slots.resize_with(self.slots.len().max(count), Slot::default);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let mut flow =
                tick.list::<Flow>(Subject::World).get(index).copied().unwrap_or_default();
            if flow.key.size != 0
                && !flow.is_spoilt.get()
                && slot.built != (flow, navigation.version)
            {
                let suits = |it: &&Ground| it.digest(flow.key.size, flow.plan.patch) == flow.digest;
                match navigation.known(flow.key.walker()).filter(suits) {
                    Some(_) if slot.built.0 == flow => {}
                    Some(ground) => {
                        self.wavefront.spread(ground, flow.key.size, &flow.plan, &mut slot.field);
                    }
                    None => {
                        flow.is_spoilt = true.into();
                        write(tick, index, flow);
                    }
                }
            }
            slot.built = (flow, navigation.version);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    /// Frees the flows that have no users, and notes which of the rest can be joined.
    pub(super) fn release(&mut self, tick: &mut Tick<'_>, users: &[u32], navigation: &Navigation) {
        self.joinable.clear();
        for (index, (slot, &users)) in self.slots.iter_mut().zip(users).enumerate() {
            let flow = &mut slot.built.0;
            slot.users = users;
            if flow.key.size != 0 && users == 0 {
                *flow = Flow::default();
                write(tick, index, *flow);
            }
            let is_fresh = flow.stamp == navigation.stamp(flow.key.walker());
            if flow.key.size != 0 && !flow.is_spoilt.get() && is_fresh {
                self.joinable.push((flow.key, index as u16 + 1));
            }
        }
        self.joinable.sort_unstable();
    }

    /// The farthest stage for `key` that leads on from `node` and has a lower estimate than `above`,
    /// and how many flows were tried.
    pub(super) fn find(&self, key: FlowKey, node: Node, above: u32) -> (Option<u16>, u64) {
        let first = self.joinable.partition_point(|&(other, _)| other < key);
        let alike = self.joinable[first..].iter().take_while(|&&(other, _)| other == key);
        let estimate = |&(_, number): &(FlowKey, u16)| {
            let Slot { built: (flow, _), field, .. } = self.slot(number)?;
            let (_, is_near) = field.direction(node)?;
            let best = flow.progress.best;
            (!is_near && best < above).then_some((best, number))
        };
        (alike.clone().filter_map(estimate).min().map(|(_, number)| number), alike.count() as u64)
    }

    /// Builds a flow's field, and returns its number; `None` if there are too many.
    pub(super) fn add(
        &mut self,
        tick: &mut Tick<'_>,
        flow: Flow,
        ground: &Ground,
        version: u64,
    ) -> Option<u16> {
        let flows = tick.list::<Flow>(Subject::World);
        let index = flows.iter().position(|flow| flow.key.size == 0).unwrap_or(flows.len());
        let number = u16::try_from(index + 1).ok()?;
        write(tick, index, flow);
        self.slots.resize_with(self.slots.len().max(index + 1), Slot::default);
        let slot = &mut self.slots[index];
        (slot.built, slot.users) = ((flow, version), 0);
        self.wavefront.spread(ground, flow.key.size, &flow.plan, &mut slot.field);
        let place = self.joinable.partition_point(|&other| other < (flow.key, number));
        self.joinable.insert(place, (flow.key, number));
        Some(number)
    }
}

fn write(tick: &mut Tick<'_>, index: usize, flow: Flow) {
    if let Some(mut list) = tick.list_mut(Subject::World) {
        list.splice(index..index + 1, &[flow]);
    }
}

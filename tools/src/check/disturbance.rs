//! Outside disturbances, such as heap layout and job order, that must not affect a match.

use std::hint::black_box;
use std::sync::{Arc, Mutex, PoisonError};

use samestep_core::math::{Fixed, Random, Transform};
use samestep_core::{Area, Entity, Jobs, Player, Simulation, Viewer};

use super::rendezvous::{Rendezvous, WaitBudget};

const SAMPLED_ENTITIES: usize = 64;

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last as u32 + 1) as usize);
    }
}

/// Frees blocks of every small size in a random order, so that the addresses which the game gets
/// next are in another order than last time.
pub(super) fn shuffle_heap(random: &mut Random) {
    let sizes = (1..=32).flat_map(|step| [step * 16 - 8; 12]);
    let mut blocks: Vec<Vec<u8>> = sizes.map(|size| black_box(vec![0xaa; size])).collect();
    shuffle(&mut blocks, random);
}

/// Hands out jobs in another order, so that a race shows even if its threads never overlap, and
/// starts them in pairs, so that they do.
pub(super) struct Reordered {
    jobs: Arc<dyn Jobs>,
    /// Without it the order is backwards.
    random: Option<Mutex<Random>>,
    /// None on one thread.
    wait_budget: Option<WaitBudget>,
}

impl Reordered {
    pub(super) fn new(jobs: Arc<dyn Jobs>, random: Option<Random>) -> Self {
        let wait_budget = (jobs.workers() > 1).then(WaitBudget::new);
        Self { wait_budget, jobs, random: random.map(Mutex::new) }
    }
}

impl Jobs for Reordered {
    fn workers(&self) -> usize {
        // A module that sizes its own jobs must not take this for serial.
        self.jobs.workers().max(2)
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let mut order: Vec<usize> = (0..count).rev().collect();
        if let Some(random) = &self.random {
            shuffle(&mut order, &mut random.lock().unwrap_or_else(PoisonError::into_inner));
        }
        let rendezvous =
            self.wait_budget.as_ref().and_then(|wait_budget| wait_budget.rendezvous(count));
        self.jobs.run(count, &|number| {
            rendezvous.iter().for_each(Rendezvous::arrive);
            job(order[number]);
        });
    }
}

/// A viewer for every player and an observer. They take frames at their own rates, and make
/// queries.
pub(super) struct Observers(Vec<(Player, Viewer)>);

impl Observers {
    pub(super) fn new(world: &mut Simulation) -> Self {
        let players: Vec<_> = world.view().players().chain([Player::NOBODY]).collect();
        let open = |player| Some((player, world.open_viewer(player, 1024).ok()?));
        Self(players.into_iter().filter_map(open).collect())
    }

    pub(super) fn look(&self, world: &mut Simulation, random: &mut Random) {
        for (number, &(player, viewer)) in (0..).zip(&self.0) {
            if number == 0 || random.below(number + 1) == 0 {
                black_box(world.take_frame(viewer));
            }
            let view = if player == Player::NOBODY { world.view() } else { world.seen_by(player) };
            let placed: Vec<(Entity, &Transform)> = view.iter::<&Transform>().collect();
            let mut found = Vec::new();
            for _ in 0..SAMPLED_ENTITIES.min(placed.len()) {
                let (entity, at) = placed[random.below(placed.len() as u32) as usize];
                black_box(samestep_rts::destination(&view, entity));
                if view.has_spatial_index() {
                    let (center, radius) = (at.position.xy(), Fixed::from_int(8));
                    view.find(Area::Circle(center, radius), &mut found);
                    black_box(view.nearest(center, radius, |other| other.entity != entity));
                }
            }
        }
    }
}

//! The obstacles that stop each player's units, and those that the player's team knows of.

use samestep_core::{MAX_PLAYERS, Player, View};

use super::hindrances::Hindrance;
use crate::buildings::{Gate, KnownObstacle, known_obstacles};
use crate::ground::{Patch, mix};

/// What is in the way.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Outlook {
    pub(super) obstacles: Vec<Patch>,
    pub(super) plugs: Vec<Patch>,
}

impl Outlook {
    pub(super) fn digest(&self) -> u64 {
        let numbers = self.obstacles.iter().chain(&self.plugs).flatten().flatten();
        numbers.fold(self.plugs.len() as u64, |digest, &number| mix(digest, number as u64))
    }
}

/// The numbers of one player's two outlooks.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pair {
    pub(super) real: u8,
    pub(super) known: u8,
}

/// Those of all players. Equal ones are kept once, so they share a ground.
#[derive(Default)]
pub(super) struct Outlooks {
    /// Those after the first `count` are only memory to use again.
    distinct: Vec<Outlook>,
    count: usize,
    pairs: [Pair; MAX_PLAYERS + 1],
    pub(super) has_gates: bool,
    /// Working memory.
    all_obstacles: Vec<KnownObstacle>,
    known: Vec<KnownObstacle>,
}

impl PartialEq for Outlooks {
    fn eq(&self, other: &Self) -> bool {
        (self.pairs, self.has_gates, self.all()) == (other.pairs, other.has_gates, other.all())
    }
}

impl Outlooks {
    pub(super) fn all(&self) -> &[Outlook] {
        &self.distinct[..self.count]
    }

    #[inline]
    pub(super) fn of(&self, player: u8) -> Pair {
        self.pairs[usize::from(player).min(MAX_PLAYERS)]
    }

    /// Which of the `old` outlooks was that of the first player who has this one.
    pub(super) fn source(&self, outlook: usize, old: &Self) -> usize {
        let both = |pair: &Pair| [pair.real, pair.known].map(usize::from);
        let mut pairs = self.pairs.iter().flat_map(both).zip(old.pairs.iter().flat_map(both));
        pairs.find(|&(new, _)| new == outlook).map_or(0, |(_, old)| old)
    }

    pub(super) fn read(&mut self, view: &View<'_>) {
        let mut all = std::mem::take(&mut self.all_obstacles);
        let mut known = std::mem::take(&mut self.known);
        known_obstacles(view, Player::NOBODY, &mut all);
        self.has_gates = view.iter::<&Gate>().next().is_some();
        (self.count, self.pairs) = (0, Default::default());
        self.add(all.iter().map(|it| it.obstacle.patch()), &[]);
        for player in view.players() {
            let stops = |it: &&KnownObstacle| {
                !view.has::<Gate>(it.entity) || !view.are_allies(player, view.owner(it.entity))
            };
            let real = match self.has_gates {
                true => self.add(all.iter().filter(stops).map(|it| it.obstacle.patch()), &[]),
                false => 0,
            };
            known_obstacles(view, player, &mut known);
            let closed = known.iter().filter(|it| !it.is_open).map(|it| it.obstacle.patch());
            self.pairs[usize::from(player.0)] =
                Pair { real, known: self.add(closed, view.list(player)) };
        }
        (self.all_obstacles, self.known) = (all, known);
    }

    /// Returns the outlook's number.
    fn add(&mut self, obstacles: impl Iterator<Item = Patch>, hindrances: &[Hindrance]) -> u8 {
        self.distinct.resize_with(self.distinct.len().max(self.count + 1), Outlook::default);
        let (earlier, rest) = self.distinct.split_at_mut(self.count);
        let felt = |is_plug| hindrances.iter().filter(move |it| it.is_plug() == is_plug);
        let new = &mut rest[0];
        new.obstacles.clear();
        new.obstacles.extend(obstacles.chain(felt(false).map(|it| it.patch)));
        new.plugs.clear();
        new.plugs.extend(felt(true).map(|it| it.patch));
        let number = earlier.iter().position(|other| other == new).unwrap_or(self.count);
        self.count += usize::from(number == self.count);
        number as u8
    }
}

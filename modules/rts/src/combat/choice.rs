//! Finds the best enemy for a weapon.

use samestep_core::math::Fixed;
use samestep_core::{Entity, View};

use super::armour;
use super::damage::Health;
use super::footwork::Footwork;
use super::hunter::Hunter;
use super::marks::{Mark, is_within, lot};
use super::targets::{CELL_BITS, Targets};
use crate::navigation::Navigation;
use crate::weapon::Preference;

/// Gives a target's priority in place of its own, or `None` to leave it alone.
pub(super) type Judge<'a> = &'a dyn Fn(Entity, i32) -> Option<i64>;

/// What a choice of target depends on.
#[derive(Clone, Copy)]
pub(super) struct Chooser<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) targets: &'a Targets,
    pub(super) navigation: &'a Navigation,
    pub(super) hunter: &'a Hunter<'a>,
    pub(super) judge: Option<Judge<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    InRange,
    /// The unit must walk, or back away, first.
    Reachable,
    Unreachable,
}

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) access: Access,
    /// The opposite of its priority.
    pub(super) neglect: i64,
    preference: Fixed,
    gap: i32,
    lot: u32,
    pub(super) target: Entity,
}

impl Chooser<'_> {
    /// `None` if the weapon would not pick this target.
    #[inline]
    pub(super) fn priority_of(&self, target: Entity, mark: &Mark) -> Option<i64> {
        let own = self.hunter.priority_of(self.view, (target, mark), false)?;
        if mark.building().is_some_and(|number| self.passes_by(target, number)) {
            return None;
        }
        self.judge.map_or(Some(own.into()), |judge| judge(target, own))
    }

    /// Whether something might be a better target for its priority alone.
    #[inline]
    pub(super) fn may_outrank(&self, priority: i64) -> bool {
        self.judge.is_some() || i64::from(self.targets.top_priority) > priority
    }

    /// `None` if the unit cannot move.
    pub(super) fn footwork(&self) -> Option<Footwork<'_>> {
        Footwork::new(self.view, self.navigation, self.targets, self.hunter)
    }

    /// Whether a target is in range, or the unit can walk straight to within range.
    pub(super) fn is_at_hand(&self, mark: &Mark) -> bool {
        self.hunter.is_in_range(self.hunter.shooter.gap(self.targets, mark))
            || self.footwork().is_some_and(|it| it.has_open_way(mark))
    }

    pub(super) fn can_reach(&self, mark: &Mark) -> bool {
        self.footwork().is_some_and(|it| it.can_reach(mark))
    }

    /// The best enemy whose edge is within `gap`.
    pub(super) fn best(&self, gap: i32) -> Option<Rank> {
        // The best is nearly always reachable, so the others' ways are tested only if it is not.
        let best = self.search(gap, None)?;
        if best.gap <= self.hunter.range {
            return Some(best);
        }
        let reachable = self.footwork().and_then(|footwork| {
            match self.targets.get(best.target).is_some_and(|mark| footwork.can_reach(mark)) {
                true => Some(best),
                false => self.search(gap, Some(&footwork)),
            }
        });
        reachable.or(Some(Rank { access: Access::Unreachable, ..best }))
    }

    fn search(&self, gap: i32, footwork: Option<&Footwork<'_>>) -> Option<Rank> {
        let shooter = &self.hunter.shooter;
        let salt = self.view.setup().seed() ^ u64::from(shooter.entity.index()) << 32;
        let mut search = Search { chooser: self, footwork, salt, gap, best: None };
        self.targets.prey_around(shooter.owner, shooter.at, gap, |cell| search.visit(cell));
        search.best
    }

    /// The least is preferred; `None` if only distance counts.
    #[inline]
    fn preference(&self, target: Entity) -> Option<Fixed> {
        let (view, weapon) = (self.view, self.hunter.weapon);
        let points = || view.get::<Health>(target).map_or(Fixed::ZERO, |health| health.points);
        match weapon.prefers {
            Preference::WEAKEST => Some(points()),
            Preference::STRONGEST => Some(-points()),
            Preference::VULNERABLE => {
                Some(-armour::taken(view, target, weapon.damage, weapon.damage_kind))
            }
            _ => None,
        }
    }
}

/// A search that is under way.
struct Search<'a> {
    chooser: &'a Chooser<'a>,
    /// With this it passes over what the unit cannot walk to.
    footwork: Option<&'a Footwork<'a>>,
    salt: u64,
    /// Nothing further away can be better.
    gap: i32,
    best: Option<Rank>,
}

impl Search<'_> {
    #[inline]
    fn visit(&mut self, cell: [i32; 2]) {
        let Chooser { targets, hunter, .. } = *self.chooser;
        let at = hunter.shooter.at;
        let corner = [0, 1]
            .map(|axis| at[axis].clamp(cell[axis] << CELL_BITS, (cell[axis] + 1) << CELL_BITS));
        if !is_within(corner, at, self.gap + targets.largest_radius) {
            return;
        }
        let skips_discs = self.footwork.is_some_and(|it| !it.may_reach_cell(cell));
        for (target, mark) in targets.in_cell(cell) {
            if targets.is_within(mark, at, self.gap)
                && (!skips_discs || mark.building().is_some())
                && let Some(priority) = self.chooser.priority_of(target, mark)
            {
                self.weigh(target, mark, priority);
            }
        }
    }

    fn weigh(&mut self, target: Entity, mark: &Mark, priority: i64) {
        let (chooser, hunter) = (self.chooser, self.chooser.hunter);
        let gap = hunter.shooter.gap(chooser.targets, mark);
        // The disc that is searched is more than a building's rectangle reaches.
        if gap > self.gap {
            return;
        }
        let (access, preference) = match hunter.is_in_range(gap) {
            true => (Access::InRange, chooser.preference(target)),
            false => (Access::Reachable, None),
        };
        let rank = Rank {
            access,
            neglect: -priority,
            preference: preference.unwrap_or_default(),
            gap,
            lot: lot(self.salt, target),
            target,
        };
        let is_best = self.best.is_none_or(|best| rank < best);
        if is_best && self.footwork.is_none_or(|it| gap <= hunter.range || it.can_reach(mark)) {
            self.best = Some(rank);
            if preference.is_none() && gap >= hunter.least && !chooser.may_outrank(priority) {
                self.gap = gap;
            }
        }
    }
}

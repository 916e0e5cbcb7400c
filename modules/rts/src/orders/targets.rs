//! What a team knows of its orders' targets. Tasks act on nothing else, so none reveals what
//! happens in the fog.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Audience, Builder, Entity, Phase, Player, System, Tick, View, record};

use super::order::OrderKind;
use super::queue::{IS_GONE, IS_LANDMARK, Task, TaskDetails, WAS_SEEN};
use crate::buildings::{Obstacle, remembered};
use crate::combat::Hitbox;
use crate::movement::Mover;
use crate::vision::{sees_entity, sees_point};

record! {
    /// Marks a unit that may have a task with a target, current or waiting.
    struct Tracking = "rts.orders.tracking" {}
}

/// The ground that a target covers.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) centre: Vector2,
    pub(super) radius: Fixed,
    pub(super) footprint: Option<Obstacle>,
}

impl Outline {
    pub(super) fn point(centre: Vector2) -> Self {
        Self { centre, radius: Fixed::ZERO, footprint: None }
    }

    pub(super) fn of(view: &View<'_>, entity: Entity) -> Option<Self> {
        let at = view.get::<Transform>(entity)?;
        let radius = view.get::<Mover>(entity).map(|mover| mover.disc(at).radius);
        let radius = radius.or_else(|| view.get::<Hitbox>(entity).map(|hitbox| hitbox.radius));
        let footprint = view.get(entity).copied().filter(has_area);
        Some(Self { centre: at.position.xy(), radius: radius.unwrap_or_default(), footprint })
    }

    /// The point of it that is nearest `from`.
    pub(super) fn nearest(&self, from: Vector2) -> Vector2 {
        match self.footprint {
            Some(footprint) => footprint.nearest_point(from),
            None => self.centre.move_towards(from, self.radius),
        }
    }

    /// The nearest place at which `unit` stands `gap` away from it.
    pub(super) fn place_for(&self, unit: &Self, gap: Fixed) -> Vector2 {
        self.nearest(unit.centre).move_towards(unit.centre, unit.radius + gap)
    }
}

fn has_area(footprint: &Obstacle) -> bool {
    footprint.width > 0 && footprint.height > 0
}

pub(super) fn is_seen(view: &View<'_>, player: Player, target: Entity) -> bool {
    view.has::<Transform>(target) && sees_entity(view, player, target)
}

/// A building as `player` last saw it, whether or not it is still there.
pub(super) fn recalled(view: &View<'_>, player: Player, target: Entity) -> Option<Outline> {
    remembered(view, player, target).map(|memory| Outline {
        centre: memory.position.xy(),
        radius: view.content(memory.unit_type).map_or(Fixed::ZERO, |row| row.radius),
        footprint: Some(memory.footprint).filter(has_area),
    })
}

/// What one player can tell of one entity.
#[derive(Clone, Copy, Default)]
pub(super) struct Sighting {
    /// Where it is, if it is seen.
    position: Option<Vector2>,
    is_remembered: bool,
    /// It has ended where the player would see that, if it was in sight until then.
    has_vanished: bool,
}

impl Sighting {
    pub(super) fn new(view: &View<'_>, player: Player, target: Entity) -> Self {
        // The dead stay readable until their tick ends.
        let at = view.get::<Transform>(target).map(|at| at.position.xy());
        let is_ally = view.are_allies(player, view.owner(target));
        let has_vanished = match at {
            Some(at) => !view.is_alive(target) && (is_ally || sees_point(view, player, at)),
            None => true,
        };
        Self {
            position: at.filter(|_| sees_entity(view, player, target)),
            is_remembered: remembered(view, player, target).is_some(),
            has_vanished,
        }
    }

    /// Notes it in the flags of a task that has this target.
    pub(super) fn tell(&self, task: &mut Task) {
        let is_seen = self.position.is_some();
        let is_forgotten = task.has(IS_LANDMARK) && !self.is_remembered && !is_seen;
        if is_forgotten || self.has_vanished && task.has(WAS_SEEN) {
            task.set(IS_GONE, true);
        }
        task.set(WAS_SEEN, is_seen);
        task.set(IS_LANDMARK, self.is_remembered);
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Tracking>();
    game.present::<Tracking>(Audience::Private);
    game.system(System::new("rts.orders.observe").phase(Phase::Late), observe);
}

/// Has a unit's team watch the target of `task`, if it has one.
pub(super) fn track(tick: &mut Tick<'_>, unit: Entity, task: &Task) {
    if !task.target.is_null() {
        tick.add(unit, Tracking {});
    }
}

/// Whether the team knows that a task's target is no more. One that was in sight may have been
/// removed since the last tick's end.
pub(super) fn is_gone(view: &View<'_>, task: &Task) -> bool {
    let is_there = || view.is_alive(task.target) && view.has::<Transform>(task.target);
    task.has(IS_GONE) || task.has(WAS_SEEN) && !is_there()
}

fn observe(tick: &mut Tick<'_>) {
    // Neighbours mostly share a target.
    let mut last = (Player::NOBODY, Entity::NULL, Sighting::default());
    tick.visit::<&Tracking>(|tick, unit| {
        let (owner, mut has_target) = (tick.owner(unit), false);
        let mut look = |view: &View<'_>, task: &mut Task| {
            if task.target.is_null() {
                return None;
            } else if (last.0, last.1) != (owner, task.target) {
                last = (owner, task.target, Sighting::new(view, owner, task.target));
            }
            has_target = true;
            last.2.tell(task);
            last.2.position
        };
        if let Some(mut task) = tick.get::<Task>(unit).copied() {
            let seen_at = look(tick, &mut task);
            tick.add(unit, task);
            if let Some((details, at)) = tick.get_mut::<TaskDetails>(unit).zip(seen_at) {
                details.order.point = at;
            }
        }
        for position in 0..tick.list::<Task>(unit).len() {
            let mut task = tick.list::<Task>(unit)[position];
            let seen_at = look(tick, &mut task);
            if let Some(at) = seen_at {
                (task.place, task.goal) = (at, at);
            }
            tick.list_mut(unit).into_iter().for_each(|mut tasks| tasks[position] = task);
            if let Some(at) = seen_at.filter(|_| task.kind != OrderKind::ATTACK)
                && let Some(mut list) = tick.list_mut::<TaskDetails>(unit)
                && let Some(details) = list.get_mut(position)
            {
                details.order.point = at;
            }
        }
        if !has_target {
            tick.remove::<Tracking>(unit);
        }
    });
}

//! Keeps the unarmed units of an attack-move or a patrol behind the armed.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Cache, Definition, Entity, Ref, Tick, View, fx};

use super::engagement::is_engaged;
use super::march::{GroupKey, group_key, median};
use super::order::{Order, OrderKind};
use super::queue::{HAS_STOPPED, IS_MIXED, Task, TaskDetails};
use crate::combat::Aim;
use crate::ground::Disc;
use crate::movement::{self, Mover, Place, destination, mean};
use crate::navigation::Navigation;

/// How many metres an unarmed unit's edge keeps behind the middle of the armed.
const GAP: Fixed = fx!(2);
/// Metres a second for each metre that it is further behind than that.
const PULL: Fixed = fx!(1.5);

/// Whether `order` has some of `units` look after the others.
pub(super) fn is_mixed(view: &View<'_>, units: &[Entity], order: &Order) -> bool {
    let has = |is_armed| units.iter().any(|&unit| view.has::<Aim>(unit) == is_armed);
    matches!(order.kind, OrderKind::ATTACK_MOVE | OrderKind::PATROL) && has(false) && has(true)
}

/// Gives the armed the places round `point`, and the unarmed their own behind those. Returns `None`,
/// and leaves `places` as they are, if the ground has no room there.
pub(super) fn place_behind(
    view: &View<'_>,
    navigation: &Navigation,
    (units, starts): (&[Entity], &[Disc]),
    point: Vector2,
    places: &mut [Option<Place>],
) -> Option<()> {
    let (armed, unarmed): (Vec<_>, Vec<_>) =
        (0..units.len()).partition(|&index| view.has::<Aim>(units[index]));
    let arrange = |part: &[usize], point| {
        let (units, starts): (Vec<_>, Vec<_>) =
            part.iter().map(|&index| (units[index], starts[index])).unzip();
        movement::arrange(view, navigation, &units, &starts, point)
    };
    let front = arrange(&armed, point);
    let &Place { goal, spread, .. } = front.iter().flatten().max_by_key(|place| place.spread)?;
    let back = mean(starts.iter().map(|start| start.centre - goal));
    let area = unarmed.iter().map(|&index| starts[index].radius * starts[index].radius);
    let reach = area.fold(Fixed::ZERO, |sum, area| sum + area).sqrt() * fx!(1.5);
    let depth = Fixed::from_int(spread.into()) + GAP + reach;
    let middle = goal + back.with_length(depth);
    let is_open = |&index: &usize| {
        let ground = navigation.known(navigation.walker(view, units[index]));
        ground.is_none_or(|ground| ground.is_way_clear(goal, middle, starts[index].radius))
    };
    if middle == goal || !unarmed.iter().all(is_open) {
        return None;
    }
    let rear: Option<Vec<_>> = arrange(&unarmed, middle).into_iter().collect();
    let rear = rear.filter(|rear| rear.iter().all(|place| place.goal == middle))?;
    let spread = (depth + reach).ceil_to_int().min(u16::MAX.into()) as u16;
    for (index, place) in unarmed.into_iter().zip(rear) {
        places[index] = Some(Place { goal, asked: point, spread, ..place });
    }
    armed.into_iter().zip(front).for_each(|(index, place)| places[index] = place);
    Some(())
}

#[derive(Clone, Copy)]
struct Member {
    group: GroupKey,
    is_armed: bool,
    unit: Entity,
    disc: Disc,
    wanted: Vector2,
    moved: Vector2,
    is_fighting: bool,
    has_formation: bool,
}

/// Working memory.
#[derive(Default)]
struct Members {
    all: Vec<Member>,
    numbers: Vec<Fixed>,
}

impl Cache for Members {
    const ID: &'static str = "rts.orders.rearguard";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

pub(super) fn install(game: &mut Builder) {
    game.cache::<Members>();
}

pub(super) fn hold_back(tick: &mut Tick<'_>) {
    let Members { all, numbers } = &mut *tick.cache_mut::<Members>();
    let rows = tick.iter::<(&TaskDetails, &Task, &Mover, &Transform)>();
    let rows = rows.filter(|(_, (_, task, ..))| task.has(IS_MIXED) && !task.has(HAS_STOPPED));
    all.clear();
    all.extend(rows.map(|(unit, (details, _, mover, at))| Member {
        group: group_key(tick, unit, details),
        is_armed: tick.has::<Aim>(unit),
        unit,
        disc: mover.disc(at),
        wanted: mover.wanted_velocity,
        moved: mover.velocity,
        is_fighting: is_engaged(tick, unit),
        has_formation: details.order.formation != Ref::NONE,
    }));
    all.sort_unstable_by_key(|member| (member.group, member.is_armed, member.unit));
    for group in all.chunk_by(|a, b| a.group == b.group) {
        let (unarmed, armed) = group.split_at(group.partition_point(|member| !member.is_armed));
        let is_fighting = armed.iter().any(|member| member.is_fighting);
        // A formation's ranks do this until it meets the enemy.
        if armed.is_empty() || group[0].has_formation && !is_fighting {
            continue;
        }
        let middle = median(armed.iter().map(|member| member.disc.centre), numbers);
        let heading = median(armed.iter().map(|member| member.wanted), numbers);
        let drift = median(armed.iter().map(|member| member.moved), numbers);
        for &Member { unit, disc, wanted, .. } in unarmed {
            let direction = wanted.normalized();
            let (pace, lag) = (drift.dot(direction), (middle - disc.centre).dot(direction));
            let limit = pace.max(Fixed::ZERO) + (lag - disc.radius - GAP) * PULL;
            // Armed units that go the other way are round a bend, and so ahead.
            let waits =
                limit < wanted.length() && (is_fighting || heading.dot(direction) >= Fixed::ZERO);
            if waits
                && destination(tick, unit).is_some()
                && let Some(mover) = tick.get_mut::<Mover>(unit)
            {
                mover.wanted_velocity = direction * limit.max(Fixed::ZERO);
                if is_fighting {
                    // The armed stop at once to shoot, so coasting would bring it up among them.
                    let excess = mover.velocity.dot(direction) - limit.max(Fixed::ZERO);
                    mover.velocity -= direction * (excess.max(Fixed::ZERO) * Fixed::HALF);
                }
                movement::excuse(tick, unit);
            }
        }
    }
}

//! Telling units what to do, by command or from a system.
//!
//! An order for a group becomes a task for each unit, with its own place in the formation. A unit
//! works on one task, and keeps those that are queued in a list.

mod engagement;
mod refusal;
mod tasks;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Audience, Builder, Command, Entity, Kind, RawType, Tick, View, enumeration, record,
};

pub(crate) use self::engagement::{equip, stand_down};
pub use self::refusal::{OrderRefused, Refusal};
pub use self::tasks::{Arrived, Task};
use crate::combat;
use crate::ground::Disc;
use crate::movement::{self, Mover, Place};
use crate::navigation::Navigation;
use crate::units::{UnitStage, on_new_unit};

pub(crate) const MODULE: &str = "rts.orders";
const REVISION: u32 = 2;

enumeration! {
    /// What an order asks for.
    pub struct OrderKind: u32 {
        /// Drop all orders. A queued one ends a patrol or a hold.
        STOP = 0,
        /// Go to `point`, ignoring enemies.
        MOVE = 1,
        /// Go for `target` until it dies. If it slips out of sight, attack-move to where it was.
        ATTACK = 2,
        /// Go to `point`, fighting enemies on the way.
        ATTACK_MOVE = 3,
        /// Attack-move to `point` and back, for ever. A queued one adds a point to the round.
        PATROL = 4,
        /// Stand without being pushed, and shoot at what is in range.
        HOLD = 5,
        /// Go for enemies nearby, then return. Idle units do this of their own accord; it is a
        /// kind of task, and is refused as an order.
        GUARD = 6,
    }
}

enumeration! {
    /// What becomes of a unit's earlier orders.
    pub struct Queueing: u32 {
        /// They are dropped.
        REPLACE = 0,
        /// They come first.
        APPEND = 1,
    }
}

record! {
    /// The command that calls [`give_order`] for its acting entities. If none of them takes it, it
    /// is rejected with a [`Refusal`] as its code.
    pub struct Order = "rts.order" {
        /// Where to.
        pub point: Vector2,
        /// What to attack.
        pub target: Entity,
        /// What to do.
        pub kind: OrderKind,
        /// When.
        pub queueing: Queueing,
    }

    /// The event for each acting entity of the command [`Order`], whether or not it can obey, but
    /// not for [`give_order`]. Its subject is the entity. Only a game that declares it gets it.
    pub struct Ordered = "rts.ordered" {
        /// What the player asked for.
        pub order: Order,
    }
}

impl Order {
    /// See [`OrderKind::STOP`].
    pub fn stop() -> Self {
        Self::default()
    }

    /// See [`OrderKind::MOVE`].
    pub fn move_to(point: Vector2) -> Self {
        Self { point, kind: OrderKind::MOVE, ..Self::default() }
    }

    /// See [`OrderKind::ATTACK`].
    pub fn attack(target: Entity) -> Self {
        Self { target, kind: OrderKind::ATTACK, ..Self::default() }
    }

    /// See [`OrderKind::ATTACK_MOVE`].
    pub fn attack_move(point: Vector2) -> Self {
        Self { point, kind: OrderKind::ATTACK_MOVE, ..Self::default() }
    }

    /// See [`OrderKind::PATROL`].
    pub fn patrol(point: Vector2) -> Self {
        Self { point, kind: OrderKind::PATROL, ..Self::default() }
    }

    /// See [`OrderKind::HOLD`].
    pub fn hold() -> Self {
        Self { kind: OrderKind::HOLD, ..Self::default() }
    }

    /// The same order, to follow those that a unit has.
    pub fn queued(self) -> Self {
        Self { queueing: Queueing::APPEND, ..self }
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    // After `rts.combat`, by the order of their IDs.
    on_new_unit(game, MODULE, UnitStage::Equip, |tick, unit, _| equip(tick, unit));
    game.component::<Task>();
    game.list::<Task>();
    game.present::<Task>(Audience::Allies);
    game.event::<OrderRefused>(Some(Audience::Owner));
    game.on_command::<Order>(obey);
    tasks::install(game);
    if game.has_module(combat::MODULE) {
        engagement::install(game);
    }
}

fn obey(tick: &mut Tick<'_>, order: Command<'_, Order>) {
    let is_seen = tick.seen_by(order.player()).is_some_and(|view| view.is_alive(order.target));
    if order.kind == OrderKind::ATTACK && !is_seen {
        return order.reject(Refusal::TARGET.code());
    }
    let is_heard = tick.check_type(Kind::Event, RawType::of::<Ordered>()).is_ok();
    for &unit in order.entities().iter().filter(|_| is_heard) {
        tick.emit(unit, Ordered { order: *order });
    }
    match refusal::of_all(tick, order.entities(), &order) {
        Some(reason) => order.reject(reason.code()),
        None => give_order(tick, order.entities(), *order),
    }
}

/// Orders `units` as a group: each gets a place around the order's point, or around the nearest
/// point that it can reach.
///
/// Each live entity that does not take the order is the subject of an [`OrderRefused`].
pub fn give_order(tick: &mut Tick<'_>, units: &[Entity], order: Order) {
    drop(Navigation::followed(tick));
    let mut units = units.to_vec();
    units.sort_unstable();
    units.dedup();
    units.retain(|&unit| tick.is_alive(unit));
    units.retain(|&unit| {
        tasks::follow_owner(tick, unit);
        let reason = refusal::of(tick, unit, &order);
        reason.inspect(|&reason| tick.emit(unit, OrderRefused::new(order, reason))).is_none()
    });
    if order.queueing == Queueing::REPLACE {
        units.iter().for_each(|&unit| tasks::drop_all(tick, unit));
    }
    let starts: Vec<_> = units.iter().map(|&unit| last_stop(tick, unit)).collect();
    let places = match order.kind {
        OrderKind::STOP if order.queueing == Queueing::REPLACE => return,
        OrderKind::STOP | OrderKind::HOLD => {
            starts.iter().map(|start| Some(Place::alone(start.centre))).collect()
        }
        OrderKind::ATTACK => {
            let Some(at) = tick.get::<Transform>(order.target) else { return };
            vec![Some(Place::shared(at.position.xy(), units.len())); units.len()]
        }
        _ => movement::arrange(tick, &units, &starts, order.point),
    };
    let ways_back = match order.kind {
        OrderKind::PATROL => ways_back(tick, &units, &starts, &places),
        _ => Vec::new(),
    };
    for (row, (&unit, place)) in units.iter().zip(places).enumerate() {
        let Some(place) = place else {
            tick.emit(unit, OrderRefused::new(order, Refusal::UNABLE));
            continue;
        };
        let opens_round = last_task(tick, unit).is_none_or(|task| task.kind != OrderKind::PATROL);
        let way_back = ways_back.get(row).copied().flatten().filter(|_| opens_round);
        for place in [place].into_iter().chain(way_back) {
            let task = Task::new(order.kind, place, order.target);
            tasks::append(tick, unit, task.for_unit(tick, unit));
        }
        // A further point of a round comes before the way back.
        if order.kind == OrderKind::PATROL
            && !opens_round
            && let Some([.., back, new]) = tick.list_mut::<Task>(unit).as_deref_mut()
        {
            std::mem::swap(back, new);
        }
    }
}

fn last_task<'a>(view: &'a View<'_>, unit: Entity) -> Option<&'a Task> {
    view.list::<Task>(unit).last().or_else(|| view.get(unit))
}

/// Where a unit will be when it has done all that it has been told.
fn last_stop(view: &View<'_>, unit: Entity) -> Disc {
    let mover = view.get::<Mover>(unit).copied().unwrap_or_default();
    let disc = mover.disc(&view.get(unit).copied().unwrap_or_default());
    // An attack need not get to its target, which may stand on other ground.
    let mut tasks = view.get::<Task>(unit).into_iter().chain(view.list(unit));
    tasks
        .rfind(|task| task.kind != OrderKind::ATTACK)
        .map_or(disc, |task| Disc { centre: task.place, ..disc })
}

/// Places around the unit that stands nearest the middle of the group.
fn ways_back(
    tick: &Tick<'_>,
    units: &[Entity],
    starts: &[Disc],
    far_ends: &[Option<Place>],
) -> Vec<Option<Place>> {
    let share = Fixed::from_ratio(1, starts.len() as i64);
    let middle = starts.iter().fold(Vector2::ZERO, |sum, start| sum + start.centre * share);
    let centres = starts.iter().map(|start| start.centre);
    let Some(home) = centres.min_by_key(|centre| centre.distance_squared(middle)) else {
        return Vec::new();
    };
    let far_ends = starts.iter().zip(far_ends);
    let far_ends = far_ends.map(|(&start, end)| {
        end.map_or(start, |end| Disc { centre: end.place, radius: start.radius })
    });
    movement::arrange(tick, units, &far_ends.collect::<Vec<_>>(), home)
}

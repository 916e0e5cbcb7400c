//! The game's own kinds of order.
//!
//! Handlers run only from the modules' systems, never inside [`give_order`](crate::give_order). So
//! a handler may give any unit any order, its own included.

use std::collections::BTreeMap;

use samestep_core::{
    Audience, Builder, Cache, Definition, Entity, Phase, Ref, Subject, System, Tick, View,
    enumeration, record,
};

use super::order::{Order, OrderKind};
use super::queue::{self, HAS_BEGUN, IS_GONE, IS_LANDMARK, Job, Task, TaskDetails, WAS_SEEN};
use super::refusal::Refusal;
use super::targets;
use crate::combat::{Duty, assign};
use crate::units::Stunned;

enumeration! {
    /// How far a game's own order has got.
    pub struct Progress: u32 {
        /// It goes on.
        RUNNING = 0,
        /// It is finished.
        DONE = 1,
        /// It cannot be finished.
        FAILED = 2,
        /// Another order has taken its place, or its unit has died or changed hands.
        INTERRUPTED = 3,
    }
}

record! {
    /// A row of the content table `rts.custom_orders`, which [`add_order_kind`] makes.
    pub struct CustomOrder = "rts.custom_orders" {
        /// What the unit's weapons do meanwhile.
        pub duty: Duty = Duty::TRAVEL,
    }

    /// An element of the world's list, by entity: an order whose handler has started and not ended.
    struct Started = "rts.orders.started" {
        unit: Entity,
        order: Order,
    }
}

/// What a game's own kind of order does. Each `start` is followed by exactly one `end`.
pub trait OrderHandler: Send + Sync + 'static {
    /// Why `unit` does not take the order, or [`Refusal::NONE`] if it does. For a player's command
    /// the view is that player's, so the answer reveals nothing that the fog hides.
    fn refusal(&self, _view: &View<'_>, _unit: Entity, _order: &Order) -> Refusal {
        Refusal::NONE
    }

    /// The order's turn has come. Its first `update` follows at once.
    fn start(&self, _tick: &mut Tick<'_>, _unit: Entity, _order: &Order) {}

    /// Does one tick of the work, unless the unit is stunned. Changes to the order's `target`,
    /// `point` and `distance` are kept.
    fn update(&self, tick: &mut Tick<'_>, unit: Entity, order: &mut Order) -> Progress;

    /// The order is over. The unit may be dead, or have begun its next order.
    fn end(&self, _tick: &mut Tick<'_>, _unit: Entity, _order: &Order, _outcome: Progress) {}
}

/// By the key of the row's name.
#[derive(Default)]
struct Handlers(BTreeMap<u64, Box<dyn OrderHandler>>);

/// Adds a kind of order, which [`Order::perform`] gives. It shares each unit's one queue.
pub fn add_order_kind(
    game: &mut Builder,
    name: &str,
    row: CustomOrder,
    handler: impl OrderHandler,
) -> Ref<CustomOrder> {
    let kind = game.row(name, row);
    game.extension::<Handlers>().0.insert(kind.key().0, Box::new(handler));
    kind
}

pub(super) fn handler<'w>(view: &View<'w>, order: &Order) -> Option<&'w dyn OrderHandler> {
    view.extension::<Handlers>()?.0.get(&order.custom.key().0).map(|handler| &**handler)
}

/// Working memory.
#[derive(Default)]
struct Working {
    units: Vec<Entity>,
    before: Vec<Started>,
    after: Vec<Started>,
}

impl Cache for Working {
    const ID: &'static str = "rts.orders.working";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

pub(super) fn install(game: &mut Builder) {
    game.table::<CustomOrder>();
    game.list::<Started>();
    game.present::<Started>(Audience::Private);
    game.cache::<Working>();
    // The dead are still readable then.
    game.system(System::new("rts.orders.interrupt").phase(Phase::Late), end_interrupted);
}

fn is_running(view: &View<'_>, unit: Entity) -> bool {
    let has_begun = |task: &Task| task.kind == OrderKind::CUSTOM && task.has(HAS_BEGUN);
    view.is_alive(unit) && view.get(unit).is_some_and(has_begun)
}

fn end(tick: &mut Tick<'_>, Started { unit, order }: Started, outcome: Progress) {
    if let Some(handler) = handler(tick, &order) {
        handler.end(tick, unit, &order, outcome);
    }
}

fn store(tick: &mut Tick<'_>, started: &[Started]) {
    if tick.list::<Started>(Subject::World) != started
        && let Some(mut list) = tick.list_mut(Subject::World)
    {
        list.splice(0..usize::MAX, started);
    }
}

fn end_interrupted(tick: &mut Tick<'_>) {
    let Working { before, .. } = &mut *tick.cache_mut::<Working>();
    before.clear();
    before.extend_from_slice(tick.list(Subject::World));
    before.retain(|&started| {
        let goes_on = is_running(tick, started.unit);
        if !goes_on {
            end(tick, started, Progress::INTERRUPTED);
        }
        goes_on
    });
    store(tick, before);
}

pub(super) fn run(tick: &mut Tick<'_>) {
    end_interrupted(tick);
    let Working { units, before, after } = &mut *tick.cache_mut::<Working>();
    let working = tick.iter::<&TaskDetails>().filter(|(_, it)| it.order.kind == OrderKind::CUSTOM);
    units.clear();
    units.extend(working.map(|(unit, _)| unit).chain(before.iter().map(|started| started.unit)));
    units.sort_unstable();
    units.dedup();
    after.clear();
    let mut before = before.iter().copied().peekable();
    for &unit in units.iter() {
        let mut started = before.next_if(|started| started.unit == unit);
        // Another unit's handler may have interrupted it just now.
        if let Some(stale) = started.take_if(|_| !is_running(tick, unit)) {
            end(tick, stale, Progress::INTERRUPTED);
        }
        after.extend(work(tick, unit, started));
    }
    store(tick, after);
}

/// Returns the order that is under way afterwards.
fn work(tick: &mut Tick<'_>, unit: Entity, started: Option<Started>) -> Option<Started> {
    let details = Job::current(tick, unit).and_then(|job| job.details);
    let Some(TaskDetails { mut order, .. }) = details.filter(|it| {
        it.order.kind == OrderKind::CUSTOM && tick.is_alive(unit) && !tick.has::<Stunned>(unit)
    }) else {
        return started;
    };
    let Some((handler, row)) = handler(tick, &order).zip(tick.content(order.custom)) else {
        queue::start_next(tick, unit);
        return None;
    };
    if started.is_none() {
        queue::mark(tick, unit, HAS_BEGUN, true);
        assign(tick, unit, row.duty, Entity::NULL);
        handler.start(tick, unit, &order);
    }
    if is_running(tick, unit) {
        let mut changed = order;
        let progress = handler.update(tick, unit, &mut changed);
        order = order.on(changed.target).at(changed.point).within(changed.distance);
        if progress != Progress::RUNNING {
            if is_running(tick, unit) {
                queue::start_next(tick, unit);
            }
            end(tick, Started { unit, order }, progress);
            return None;
        } else if is_running(tick, unit) {
            keep(tick, unit, order);
        }
    }
    Some(Started { unit, order })
}

fn keep(tick: &mut Tick<'_>, unit: Entity, order: Order) {
    queue::note(tick, unit, |details| details.order = order);
    if let Some(task) = tick.get_mut::<Task>(unit).filter(|task| task.target != order.target) {
        task.target = order.target;
        task.set(WAS_SEEN | IS_LANDMARK | IS_GONE, false);
        let task = *task;
        targets::track(tick, unit, &task);
    }
}

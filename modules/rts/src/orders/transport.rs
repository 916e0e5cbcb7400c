//! Transports and garrisons.
//!
//! A passenger has no transform. So the crowd, the fog and weapons pass it by, with no rule of their own.

use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{Audience, Bool, Builder, Entity, Subject, System, Tick, View, fx, record};

use super::attack::are_allies;
use super::closing;
use super::give_order;
use super::order::{Order, OrderKind, Queueing};
use super::queue::{self, HAS_BEGUN, HAS_STOPPED, IS_UNASKED, Task};
use super::refusal::{self, Refusal};
use super::targets::Outline;
use crate::combat::{self, Died, Health};
use crate::ground::{Disc, Ground, places_near};
use crate::movement::{self, Mover, Survey};
use crate::navigation::Navigation;
use crate::units::{Transport, Unit, UnitType, is_component};

/// The gap across which a unit gets in, in metres.
const DOORSTEP: Fixed = fx!(0.75);
/// The gap across which it gets in or out if the ground lets it no nearer, as at a shore.
const GANGWAY: Fixed = fx!(3);
/// How many directions round a transport are tried for a way out.
const DOORS: i32 = 16;

record! {
    /// Marks a unit that is inside another. It has no transform until it gets out.
    pub struct Aboard = "rts.aboard" {
        /// Where its transport is.
        pub position: Vector2,
        /// Its transport.
        pub transport: Entity,
        /// The scale that its transform had.
        scale: Vector,
        /// That of its transport, which may be unreadable by the time that its end is noticed.
        spills: Bool,
        spare: [u8; 7],
    }

    /// An element of a transport's list, in the order in which they got in.
    pub struct Passenger = "rts.passenger" {
        /// Who.
        pub unit: Entity,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Transport>();
    game.component::<Aboard>();
    game.list::<Passenger>();
    game.present::<Transport>(Audience::Allies);
    game.present::<Aboard>(Audience::Allies);
    game.present::<Passenger>(Audience::Allies);
    let has_combat = game.has_module(combat::MODULE);
    let earlier = if has_combat { combat::RESOLVE_SYSTEM } else { movement::CROWD_SYSTEM };
    game.system(System::new("rts.orders.carry").after(earlier), carry);
}

pub(super) fn equip(tick: &mut Tick<'_>, unit: Entity, row: &UnitType) {
    if row.transport.capacity != 0 {
        tick.add(unit, row.transport);
    }
}

/// Where a unit is, be it inside another.
pub(super) fn position(view: &View<'_>, unit: Entity) -> Option<Vector2> {
    let outside = view.get::<Transform>(unit).map(|at| at.position.xy());
    outside.or_else(|| view.get::<Aboard>(unit).map(|aboard| aboard.position))
}

fn row<'w>(view: &View<'w>, unit: Entity) -> Option<&'w UnitType> {
    view.content(view.get::<Unit>(unit)?.unit_type)
}

fn passengers(view: &View<'_>, transport: Entity) -> Vec<Entity> {
    let all = view.list::<Passenger>(transport).iter().map(|passenger| passenger.unit);
    all.filter(|&unit| view.is_alive(unit)).collect()
}

/// Whether the target of `order` would take `unit` in now.
pub(super) fn admits(view: &View<'_>, unit: Entity, order: &Order) -> Result<(), Refusal> {
    let is_friend = view.is_alive(order.target) && are_allies(view, unit, order.target);
    let hold = view.get::<Transport>(order.target).filter(|_| is_friend).ok_or(Refusal::TARGET)?;
    let own = row(view, unit).filter(|row| row.transport.bulk != 0).ok_or(Refusal::UNABLE)?;
    if own.classes & hold.passenger_classes == 0 {
        return Err(Refusal::TARGET);
    }
    let inside = view.list::<Passenger>(order.target).iter().filter(|it| view.is_alive(it.unit));
    let taken: u32 = inside.filter_map(|it| row(view, it.unit)).map(|it| it.transport.bulk).sum();
    let has_room = taken + own.transport.bulk <= hold.capacity;
    // A transport that is full now may be empty when a queued order's turn comes.
    if has_room || order.queueing == Queueing::APPEND { Ok(()) } else { Err(Refusal::NO_ROOM) }
}

pub(super) fn enter(tick: &mut Tick<'_>, unit: Entity, task: Task, order: &Order) {
    let transport = order.target;
    if let Err(reason) = admits(tick, unit, &Order::enter(transport)) {
        return refusal::give_up(tick, unit, order, reason);
    }
    let Some((own, other)) = Outline::of(tick, unit).zip(Outline::of(tick, transport)) else {
        return refusal::give_up(tick, unit, order, Refusal::TARGET);
    };
    let (is_stuck, [gap, _]) = (task.has(HAS_STOPPED), closing::gap(&own, &other));
    let has_gangway = |view: &View<'_>| {
        let navigation = view.cache::<Navigation>();
        let grounds = [unit, transport].map(|it| navigation.ground(navigation.walker(view, it)));
        !is_walled_off(grounds, &other, own.centre)
    };
    // Its way ends short of the transport, as at a shore, and it need not queue for that very spot.
    let is_at_shore = movement::destination(tick, unit).is_some_and(|end| {
        end.is_within(own.centre, GANGWAY / 2)
            && !other.nearest(end).is_within(end, own.radius + DOORSTEP)
    });
    if (is_stuck || is_at_shore) && gap <= GANGWAY && has_gangway(tick) {
        return board(tick, unit, transport);
    }
    if !is_fetched(tick, (unit, &own), (transport, &other), task)
        && closing::reach(tick, unit, order, DOORSTEP)
    {
        board(tick, unit, transport);
    }
}

/// Has an idle ship or aircraft come for a unit, once. Returns whether the unit waits for its
/// transport, or goes to meet it.
fn is_fetched(
    tick: &mut Tick<'_>,
    (unit, own): (Entity, &Outline),
    (transport, other): (Entity, &Outline),
    task: Task,
) -> bool {
    let (is_stuck, [gap, _]) = (task.has(HAS_STOPPED), closing::gap(own, other));
    let looks = movement::destination(tick, unit).is_none()
        || tick.cache::<Survey>().retries(unit, tick.tick_rate());
    if looks
        && !task.has(HAS_BEGUN)
        && !tick.has::<Task>(transport)
        && movement::is_mobile(tick, transport)
        && (is_stuck || is_offshore(tick, unit, own, transport, other))
    {
        queue::mark(tick, unit, HAS_BEGUN, true);
        give_order(tick, &[transport], Order::approach(DOORSTEP).on(unit));
        queue::mark(tick, transport, IS_UNASKED, true);
    }
    let landing = movement::destination(tick, transport);
    let fetches = tick.get::<Task>(transport).is_some_and(|it| it.kind == OrderKind::APPROACH);
    if is_stuck && (fetches || landing.is_some()) {
        return true;
    }
    let meets = fetches && queue::is_unasked(tick, transport) && gap > GANGWAY;
    // The shore that is nearest to the transport may be the far one.
    if let Some(landing) = landing.filter(|_| meets) {
        closing::approach(tick, unit, Entity::NULL, landing, DOORSTEP);
    }
    meets
}

/// Whether a transport goes on other ground than a unit, which cannot walk straight up to it.
fn is_offshore(
    view: &View<'_>,
    unit: Entity,
    own: &Outline,
    transport: Entity,
    other: &Outline,
) -> bool {
    let navigation = view.cache::<Navigation>();
    let [ours, theirs] = [unit, transport].map(|it| navigation.walker(view, it));
    let shore = other.place_for(own, GANGWAY);
    ours.class != theirs.class
        && navigation.known(ours).is_some_and(|it| !it.is_way_clear(own.centre, shore, own.radius))
}

/// Whether something that stops both a unit and its transport lies between that and `point`.
fn is_walled_off(grounds: [Option<&Ground>; 2], transport: &Outline, point: Vector2) -> bool {
    let door = transport.nearest(point).move_towards(point, fx!(0.2));
    let steps = (0..=8).map(|step| point.lerp(door, Fixed::from_ratio(step, 8)));
    // Neither fits on the very line of a shore, so each step stands for the middle of its cell.
    let mut steps =
        steps.map(|at| Vector2::new(at.x.floor() + Fixed::HALF, at.y.floor() + Fixed::HALF));
    steps.any(|at| grounds.iter().all(|ground| ground.is_some_and(|it| !it.fits(at, fx!(0.1)))))
}

fn board(tick: &mut Tick<'_>, unit: Entity, transport: Entity) {
    let Some((at, position)) = tick.get::<Transform>(unit).zip(position(tick, transport)) else {
        return;
    };
    let spills = tick.get::<Transport>(transport).map_or(Bool::FALSE, |hold| hold.spills);
    let aboard = Aboard { position, transport, scale: at.scale, spills, spare: [0; 7] };
    queue::drop_all(tick, unit);
    tick.add(unit, aboard);
    tick.remove::<Transform>(unit);
    if let Some(mover) = tick.get_mut::<Mover>(unit) {
        mover.velocity = Vector2::ZERO;
    }
    tick.list_mut(transport).into_iter().for_each(|mut list| list.push(Passenger { unit }));
    let fetches = |task: &Task| task.kind == OrderKind::APPROACH && task.target == unit;
    if tick.get(transport).is_some_and(fetches) {
        queue::start_next(tick, transport);
    }
}

pub(super) fn unload(tick: &mut Tick<'_>, transport: Entity, task: Task, order: &Order) {
    let is_near = position(tick, transport).is_some_and(|at| at.is_within(order.point, DOORSTEP));
    if !is_near && !task.has(HAS_STOPPED) && movement::destination(tick, transport).is_some() {
        return;
    }
    let (inside, outline) = (passengers(tick, transport), Outline::of(tick, transport));
    let out = outline.map(|at| set_down(tick, &inside, (transport, &at), order.point));
    let out = out.unwrap_or_default();
    if out.len() < inside.len() {
        refusal::report(tick, transport, order, Refusal::NO_ROOM);
    }
    queue::start_next(tick, transport);
    // They walk on from a building, or from where a ship has had to stop.
    if outline.is_some_and(|it| !it.nearest(order.point).is_within(order.point, GANGWAY)) {
        give_order(tick, &out, Order::move_to(order.point));
    }
}

pub(super) fn leave(tick: &mut Tick<'_>, unit: Entity, order: &Order) {
    let aboard = tick.get::<Aboard>(unit).map(|aboard| aboard.transport);
    let (transport, leaving) =
        aboard.map_or_else(|| (unit, passengers(tick, unit)), |it| (it, vec![unit]));
    let out = Outline::of(tick, transport).map_or(0, |outline| {
        let ahead = tick.get::<Transform>(transport).map(|at| at.transform_direction(Vector::X));
        let next = tick.list::<Task>(unit).first().filter(|_| aboard.is_some());
        let toward = next.map_or(outline.centre + ahead.unwrap_or(Vector::X).xy(), |it| it.goal);
        set_down(tick, &leaving, (transport, &outline), toward).len()
    });
    if out < leaving.len() {
        refusal::report(tick, unit, order, Refusal::NO_ROOM);
    }
    if tick.has::<Aboard>(unit) {
        queue::drop_all(tick, unit)
    } else {
        queue::start_next(tick, unit)
    }
}

/// Puts passengers on free ground beside their transport, on the side of `toward` if they can.
/// Returns those that got out.
fn set_down(
    tick: &mut Tick<'_>,
    units: &[Entity],
    (transport, outline): (Entity, &Outline),
    toward: Vector2,
) -> Vec<Entity> {
    // Neither side is always tried first.
    let hand = if tick.random().below(2) == 0 { 1 } else { -1 };
    let navigation = Navigation::followed(tick);
    let hull = Disc { centre: outline.centre, radius: outline.radius };
    let mut taken = Vec::from_iter(Some(hull).filter(|_| outline.footprint.is_none()));
    let mut placed = Vec::new();
    let theirs = tick
        .is_alive(transport)
        .then(|| navigation.ground(navigation.walker(tick, transport)))
        .flatten();
    let kind = |unit| {
        let mover = tick.get::<Mover>(unit).copied().unwrap_or_default();
        (-mover.disc(&Transform::default()).radius, navigation.walker(tick, unit))
    };
    let mut units: Vec<_> = units.iter().map(|&unit| (kind(unit), unit)).collect();
    units.sort_unstable();
    for alike in units.chunk_by(|a, b| a.0 == b.0) {
        let ((negated, walker), _) = alike[0];
        let (ground, radius) = (navigation.ground(walker), -negated);
        let Some(door) = door([ground, theirs], outline, radius, toward, hand) else { continue };
        let places = places_near(ground, door, radius, alike.len(), &taken);
        taken.extend(places.iter().map(|&centre| Disc { centre, radius }));
        placed.extend(alike.iter().map(|&(_, unit)| unit).zip(places));
    }
    drop(navigation);
    let rotation = tick.get::<Transform>(transport).copied().unwrap_or_default().rotation;
    for &(unit, place) in &placed {
        let scale = tick.get::<Aboard>(unit).map_or(Vector::ONE, |aboard| aboard.scale);
        tick.remove::<Aboard>(unit);
        tick.add(unit, Transform { position: place.with_z(Fixed::ZERO), rotation, scale });
        tick.teleport(unit);
    }
    forget_absent(tick, transport);
    placed.into_iter().map(|(unit, _)| unit).collect()
}

/// Where a unit of `radius` can step out. The grounds are its own and its transport's.
fn door(
    grounds @ [ground, _]: [Option<&Ground>; 2],
    outline: &Outline,
    radius: Fixed,
    toward: Vector2,
    hand: i32,
) -> Option<Vector2> {
    let centre = outline.centre;
    let ahead = Some((toward - centre).normalized()).filter(|&it| it != Vector2::ZERO);
    let beside = |nth: i32| {
        let turns =
            Fixed::from_ratio((hand * (nth + 1) / 2 * (1 - nth % 2 * 2)).into(), DOORS.into());
        let outside = centre + ahead.unwrap_or(Vector2::X).rotated(Fixed::TWO_PI * turns) * fx!(64);
        let reach = outline.nearest(outside).distance(centre);
        let edge = outline.nearest(centre.move_towards(outside, reach + Fixed::ONE));
        edge.move_towards(outside, radius * fx!(1.5) + fx!(0.1))
    };
    let Some(ground) = ground else { return Some(beside(0)) };
    // From a transport on their own ground, they do not step through a wall.
    let is_on_land = ground.fits(centre, radius);
    let is_open = |&door: &Vector2| {
        ground.fits(door, radius) && (!is_on_land || ground.is_way_clear(centre, door, radius))
    };
    let is_near = |&door: &Vector2| outline.nearest(door).is_within(door, GANGWAY + radius);
    let nearest = std::iter::once_with(|| ground.nearest_fit(centre, radius, None).filter(is_near));
    let mut doors = (0..DOORS).map(beside).filter(is_open).chain(nearest.flatten());
    doors.find(|&door| !is_walled_off(grounds, outline, door))
}

/// Drops from a transport's list those that are dead or outside.
fn forget_absent(tick: &mut Tick<'_>, transport: Entity) {
    let is_inside = |it: &Passenger| tick.is_alive(it.unit) && tick.has::<Aboard>(it.unit);
    if !tick.list(transport).iter().all(is_inside) {
        let inside: Vec<_> = tick.list(transport).iter().copied().filter(is_inside).collect();
        tick.list_mut(transport).into_iter().for_each(|mut it| it.splice(0..usize::MAX, &inside));
    }
}

fn carry(tick: &mut Tick<'_>) {
    tick.visit::<&Transport>(forget_absent);
    let mut wrecked = Vec::new();
    tick.visit::<&Aboard>(|tick, unit| {
        let Some(mut aboard) = tick.get::<Aboard>(unit).copied() else { return };
        aboard.position = position(tick, aboard.transport).unwrap_or(aboard.position);
        tick.add(unit, aboard);
        if !tick.is_alive(aboard.transport) {
            wrecked.push((aboard.transport, unit));
        }
    });
    wrecked.sort_unstable();
    for inside in wrecked.chunk_by(|a, b| a.0 == b.0) {
        abandon(tick, inside[0].0, &Vec::from_iter(inside.iter().map(|&(_, unit)| unit)));
    }
}

/// Spills or kills the passengers of a transport that is no more.
fn abandon(tick: &mut Tick<'_>, transport: Entity, units: &[Entity]) {
    let Some(&Aboard { position: at, spills, .. }) = tick.get(units[0]) else { return };
    if spills.get() {
        set_down(tick, units, (transport, &Outline::point(at)), at);
    }
    let has_combat = is_component::<Health>(tick);
    let wreck =
        has_combat.then(|| tick.events::<Died>().find(|it| it.0 == Subject::from(transport)));
    let death = wreck.flatten().map_or_else(Died::default, |(_, death)| death);
    for &unit in units {
        if tick.has::<Aboard>(unit) {
            let unit_type = tick.get::<Unit>(unit).map(|it| it.unit_type).unwrap_or_default();
            if has_combat {
                tick.emit(unit, Died { at, unit_type, owner: tick.owner(unit).0.into(), ..death });
            }
            tick.destroy(unit);
        }
    }
}

//! What units mean to triggers: their words `spawn`, `order` and `unit dies`, and their members.

use std::collections::BTreeSet;

use samestep_core::config::Key;
use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{
    Builder, Definition, Entity, Kind, Player, RawType, Record, Setup, Tick, View,
};
use samestep_scenario::{
    MemberValue, OrderTarget, OrderVerb, TriggerOrder, UnitTypeKey, Units, add_trigger_member,
    set_units,
};

use crate::combat::{Died, Health};
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::map;
use crate::movement::{Mover, destination};
use crate::orders::{Order, OrderKind, give_order};
use crate::spawning::{spawn_squad, spawn_unit};
use crate::units::{self, Energy, StartingUnits, Unit, UnitType};

const VERBS: [OrderVerb; 13] = [
    ("move", OrderTarget::Point),
    ("attack_move", OrderTarget::Point),
    ("patrol", OrderTarget::Point),
    ("attack", OrderTarget::Unit),
    ("hold", OrderTarget::None),
    ("stop", OrderTarget::None),
    ("guard", OrderTarget::Unit),
    ("follow", OrderTarget::Unit),
    ("approach", OrderTarget::Unit),
    ("attack_ground", OrderTarget::Point),
    ("enter", OrderTarget::Unit),
    ("unload", OrderTarget::Point),
    ("leave", OrderTarget::None),
];
/// What each of the verbs orders.
const KINDS: [OrderKind; VERBS.len()] = [
    OrderKind::MOVE,
    OrderKind::ATTACK_MOVE,
    OrderKind::PATROL,
    OrderKind::ATTACK,
    OrderKind::HOLD,
    OrderKind::STOP,
    OrderKind::GUARD,
    OrderKind::FOLLOW,
    OrderKind::APPROACH,
    OrderKind::ATTACK_GROUND,
    OrderKind::ENTER,
    OrderKind::UNLOAD,
    OrderKind::LEAVE,
];

pub(crate) fn install(game: &mut Builder) {
    use MemberValue::{Number, Point, Truth};
    set_units(game, units::MODULE, StrategyUnits);
    for (name, value) in [
        ("moving", Truth(|view, unit| destination(view, unit).is_some())),
        (
            "velocity",
            Point(|view, unit| view.get::<Mover>(unit).map_or(Vector2::ZERO, |it| it.velocity)),
        ),
        (
            "health",
            Number(|view, unit| view.get::<Health>(unit).map_or(Fixed::ZERO, |it| it.points)),
        ),
        (
            "energy",
            Number(|view, unit| view.get::<Energy>(unit).map_or(Fixed::ZERO, |it| it.points)),
        ),
        (
            "max_health",
            Number(|view, unit| view.get::<Health>(unit).map_or(Fixed::ZERO, |it| it.maximum)),
        ),
    ] {
        add_trigger_member(game, name, value);
    }
}

pub(crate) fn require_orders(game: &Definition) -> Result<(), String> {
    let lacking = || "this game has left out the module `rts.orders`".to_owned();
    game.schema(Kind::Command, Order::KEY).map(drop).ok_or_else(lacking)
}

struct StrategyUnits;

impl Units for StrategyUnits {
    fn type_table(&self) -> &str {
        UnitType::ID
    }

    fn for_each(&self, view: &View<'_>, found: &mut dyn FnMut(Entity, Key)) {
        view.iter::<&Unit>().for_each(|(entity, unit)| found(entity, Key(unit.group)));
    }

    fn visit(&self, tick: &mut Tick<'_>, found: &mut dyn FnMut(&mut Tick<'_>, Entity)) {
        tick.visit::<&Unit>(|tick, unit| found(tick, unit));
    }

    fn type_of(&self, view: &View<'_>, unit: Entity) -> UnitTypeKey {
        UnitTypeKey(view.get::<Unit>(unit).map_or(Key::NONE, |unit| unit.unit_type.key()))
    }

    fn starting_groups(&self, setup: &Setup) -> BTreeSet<Key> {
        setup.part::<StartingUnits>().iter().map(|row| Key(row.group)).collect()
    }

    fn top_speed(&self) -> Fixed {
        MAX_SPEED
    }

    fn farthest(&self) -> Fixed {
        MAX_COORDINATE
    }

    fn bounds(&self, setup: &Setup) -> Option<Box2> {
        map::bounds(setup)
    }

    fn spawn(
        &self,
        tick: &mut Tick<'_>,
        owner: Player,
        unit_type: UnitTypeKey,
        at: Vector2,
        count: u32,
    ) -> (Vec<Entity>, usize) {
        let unit_type = bytemuck::cast(unit_type.0);
        if count > 1 {
            return spawn_squad(tick, owner, unit_type, at, count);
        }
        // Others make way for it, so that replacing each casualty is cheap in any battle.
        let unit = Some(spawn_unit(tick, owner, unit_type, at)).filter(|unit| !unit.is_null());
        (Vec::from_iter(unit), 0)
    }

    fn order_verbs(&self, game: &Definition) -> Result<&[OrderVerb], String> {
        require_orders(game).map(|()| &VERBS[..])
    }

    fn order(&self, tick: &mut Tick<'_>, units: &[Entity], given: TriggerOrder) {
        let TriggerOrder { verb, point, unit: target, is_queued, .. } = given;
        let is_aimless = VERBS[verb].1 == OrderTarget::Unit && target.is_null();
        // An order without a target would go to the origin, and one for a dead target is refused.
        let target = if is_aimless { Entity::new(u32::MAX, 1) } else { target };
        let order = Order { point, target, kind: KINDS[verb], ..Order::default() };
        give_order(tick, units, if is_queued { order.queued() } else { order });
    }

    fn death_event(&self) -> RawType {
        RawType::of::<Died>()
    }

    fn killer(&self, death: &[u8]) -> (Entity, Player) {
        let Died { killer, killer_owner, .. } = bytemuck::pod_read_unaligned(death);
        (killer, Player(killer_owner as u8))
    }
}

//! A small war that never ends, under every module.

use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{
    Audience, Builder, Entity, Player, Ref, Simulation, Subject, System, Tick, fx, record,
};
use samestep_javascript::{NO_ENGINE, Sources};
use samestep_physics::{Body, Collider, Shape};
use samestep_rts::{
    Died, Modifier, Obstacle, Order, Scenario, Stat, Unit, add_modifier, give_order, is_free,
    spawn_unit,
};
use samestep_scripts::set_scripts;

record! {
    /// What has happened so far.
    pub(super) struct Annals = "war.annals" {
        /// Of rifles; a trigger brings the other units.
        pub(super) births: u32,
        /// Of all units.
        pub(super) deaths: u32,
        pub(super) buildings: u32,
        pub(super) collapses: u32,
    }

    struct Kill = "war.kill" { victim: Entity }
    struct Collapse = "war.collapse" {}
    struct Rot = "war.rot" {}
}

/// Enough rifles in each for a flow field.
const ARMY: usize = 30;

fn define(game: &mut Builder) {
    samestep_rts::install(game);
    samestep_physics::install(game);
    samestep_scripts::install(game);
    game.singleton::<Annals>();
    game.list::<Kill>();
    game.present::<Kill>(Audience::Seen);
    game.on_message::<Collapse>(|tick, collapse| {
        tick.destroy(collapse.target());
        tick.singleton_mut::<Annals>().collapses += 1;
    });
    game.on_message::<Rot>(|tick, rot| _ = tick.destroy(rot.target()));
    game.system("war.recruit", recruit);
    game.system("war.build", build);
    game.system("war.supply", supply);
    game.system(System::new("war.reward").after("rts.combat.resolve"), reward);
}

/// Its script needs the JavaScript engine, and is left out of a build that has none.
pub(super) fn start(more: fn(&mut Builder)) -> Simulation {
    let mut scenario = Scenario::parse("war.toml", include_bytes!("war.toml")).unwrap();
    scenario.give_file(include_bytes!("war.map")).unwrap();
    let mut game = Builder::new();
    define(&mut game);
    more(&mut game);
    scenario.configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    let mut setup = scenario.plan(&game).unwrap().setup().clone();
    if let Some(script) = Sources::single("war.js", include_str!("war.js")).link() {
        set_scripts(&mut setup, &game, &[("war", &script)]).unwrap();
    } else {
        assert!(std::env::var_os("SAMESTEP_REQUIRE_TOOLS").is_none(), "{NO_ENGINE}");
        eprintln!("skipped the script: {NO_ENGINE}");
    }
    Simulation::new(&game, setup).unwrap()
}

fn point(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x), Fixed::from_int(y))
}

/// What the players do before a tick.
pub(super) fn command(war: &mut Simulation) {
    let (turn, phase) = (war.tick() / 40, war.tick() % 40);
    if phase != 0 {
        return;
    }
    let (player, view) = (Player(1 + (turn % 2) as u8), war.view());
    let (own, others): (Vec<_>, Vec<_>) =
        view.iter::<&Unit>().map(|(unit, _)| unit).partition(|&unit| view.owner(unit) == player);
    let wagon = view.iter::<&Unit>().find(|(_, unit)| unit.unit_type == Ref::new("wagon"));
    let wagon = wagon.map(|(wagon, _)| wagon).unwrap_or_default();
    let point = point((turn * 17 % 36) as i32, (turn * 5 % 14) as i32);
    let order = match turn % 17 {
        0 => Order::move_to(point),
        1 => Order::hold(),
        2 => Order::stop(),
        3 => Order::attack(others.first().copied().unwrap_or_default()),
        4 | 5 => Order::patrol(point).queued(),
        6 => Order::enter(wagon),
        7 => Order::guard().on(wagon),
        8 => Order::cast(Ref::new("storm")).at(point),
        9 => Order::attack_move(point).in_formation(Ref::new("line")),
        10 => Order::unload(point),
        _ => Order::attack_move(point),
    };
    war.submit(player, order, &own).unwrap();
}

fn anywhere(tick: &mut Tick<'_>) -> Vector2 {
    let [x, y] = [fx!(36), fx!(14)].map(|side| tick.random().fixed_range(Fixed::ZERO, side));
    Vector2::new(x, y)
}

fn recruit(tick: &mut Tick<'_>) {
    let (player, home) = [(Player(1), 2), (Player(2), 34)][tick.tick() as usize % 2];
    if tick.iter::<&Unit>().filter(|&(unit, _)| tick.owner(unit) == player).count() < ARMY {
        let at = Vector2::new(Fixed::from_int(home), anywhere(tick).y);
        let (unit, goal) = (spawn_unit(tick, player, Ref::new("rifle"), at), anywhere(tick));
        give_order(tick, &[unit], Order::attack_move(goal));
        tick.singleton_mut::<Annals>().births += 1;
    }
}

fn build(tick: &mut Tick<'_>) {
    if !tick.tick().is_multiple_of(97) {
        return;
    }
    let at = anywhere(tick);
    let (x, y) = (at.x.floor_to_int(), at.y.floor_to_int());
    let footprint = Obstacle { x, y, width: 2, height: 2 };
    if is_free(tick, footprint) {
        let owner = Player(tick.random().range(1, 2) as u8);
        let tower = spawn_unit(tick, owner, Ref::new("tower"), at);
        tick.add(tower, Transform::at(point(x + 1, y + 1).with_z(Fixed::ZERO)));
        tick.add(tower, footprint);
        let lifetime = tick.random().range(50, 400) as u32;
        tick.start_timer(tower, Collapse {}, lifetime, 0);
        tick.singleton_mut::<Annals>().buildings += 1;
    }
}

/// Drops a crate into the yard, where it lasts for ten seconds.
fn supply(tick: &mut Tick<'_>) {
    if tick.tick().is_multiple_of(50) {
        let (load, y) = (tick.spawn(Player::NOBODY), tick.random().range(5, 9));
        tick.add(load, Transform::at(point(7, y).with_z(fx!(2))));
        tick.add(load, Collider::new(Shape::cuboid(Vector::ONE / 4)));
        tick.add(load, Body::dynamic(Fixed::ONE));
        tick.start_timer(load, Rot {}, 200, 0);
    }
}

/// A killer remembers its last victims, and is faster and sees further for a while.
fn reward(tick: &mut Tick<'_>) {
    for (subject, died) in tick.events::<Died>().collect::<Vec<_>>() {
        tick.singleton_mut::<Annals>().deaths += 1;
        let (Subject::Entity(victim), Some(mut kills)) = (subject, tick.list_mut(died.killer))
        else {
            continue;
        };
        kills.insert(0, Kill { victim });
        kills.truncate(4);
        let boost =
            Modifier { increase: fx!(0.25), end_tick: tick.tick() + 60, ..Modifier::default() };
        for stat in [Stat::SPEED, Stat::SIGHT] {
            add_modifier(tick, died.killer, Modifier { stat, ..boost });
        }
    }
}

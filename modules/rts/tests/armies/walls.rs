//! Armies at walls, gates and passes.

use samestep_core::fx;
use samestep_rts::{Order, Task};

use crate::{Field, RATES, army, draw, point};

/// A wall of square pieces across a map 64 m wide, at `y` = 20, but for `gap` pieces in its middle.
fn wall(owner: u8, side: i32, gap: i32) -> String {
    let mut text = format!("[units.piece]\nfootprint = [{side}, {side}]\nhealth = 300\n");
    let is_built = |&x: &i32| (2 * x + side - 64).abs() > gap * side;
    for x in (0..64).step_by(side as usize).filter(is_built) {
        let [x, y] = [x, 20].map(|part| format!("{}.{}", part + side / 2, side % 2 * 5));
        text += &format!("[[spawn]]\nplayer = {owner}\nunit = 'piece'\nat = [{x}, {y}]\n");
    }
    text
}

#[test]
fn an_attack_move_goes_through_its_breach_and_leaves_the_rest_of_the_wall() {
    let map = draw(64, 48, |_, _| false);
    for (unit, side, gap, rate) in
        [("sword", 1, 0, 20), ("bow", 1, 0, 10), ("sword", 2, 0, 60), ("bow", 1, 4, 20)]
    {
        let mut field =
            Field::new(&[&wall(2, side, gap), &army(1, unit, 20, [32, 42])], Some(&map), rate);
        let (units, pieces) = (field.units(1), field.units(2).len());
        field.order(&units, Order::attack_move(point(32, 3)));
        let is_there = |field: &Field| units.iter().all(|&it| field.position(it).y < fx!(9));
        let seconds = field.play_until(45, is_there);
        let razed = pieces - field.units(2).len();
        eprintln!("{unit}s are through after {seconds} s, and have razed {razed} of {side} m");
        assert!(razed <= if gap == 0 { 4 } else { 0 });
    }
}

#[test]
fn a_wall_at_the_edge_of_sight_does_not_lure_a_unit_back() {
    let map = draw(64, 48, |_, _| false);
    for sight in 7..=12 {
        let spear = format!(
            "[units.spear]\nradius = 0.4\nspeed = 3.5\nsight = {sight}\n\
             weapon = {{ range = 0.5, damage = 10 }}\n"
        );
        let parts = [&*spear, &wall(2, 1, 4), &army(1, "spear", 1, [32, 22])];
        let mut field = Field::new(&parts, Some(&map), 20);
        let units = field.units(1);
        field.order(&units, Order::attack_move(point(32, 3)));
        field.play_until(10, |field| field.position(units[0]).y < fx!(4));
    }
}

#[test]
fn an_attack_move_still_razes_a_hut_on_its_way() {
    let hut = "[units.hut]\nfootprint = [2, 2]\nhealth = 300\n".to_owned();
    let parts = [&*hut, &army(2, "hut", 1, [20, 3]), &army(1, "sword", 5, [0, 0])];
    let mut field = Field::new(&parts, None, 20);
    field.order(&field.units(1), Order::attack_move(point(60, 0)));
    field.play_until(20, |field| field.units(2).is_empty());
}

#[test]
fn idle_units_that_a_sally_carries_through_a_gate_go_back() {
    let map = draw(64, 64, |x, y| y == 20 && !(30..34).contains(&x));
    for rate in RATES {
        let armies = army(1, "walker", 10, [32, 16]) + &army(1, "walker", 20, [32, 9]);
        let mut field = Field::new(&[&armies], Some(&map), rate);
        let units = field.units(1);
        let (idle, sally) = units.split_at(10);
        let posts: Vec<_> = idle.iter().map(|&unit| field.position(unit)).collect();
        field.order(sally, Order::move_to(point(32, 58)));
        field.play(40);
        for (&unit, &post) in idle.iter().zip(&posts) {
            assert!(field.position(unit).is_within(post, fx!(5.5)), "at {rate} Hz");
            assert!(field.is_at_rest(unit) && !field.simulation.view().has::<Task>(unit));
        }
    }
}

#[test]
fn carts_get_through_a_pass_that_is_narrower_than_their_turn() {
    let map = draw(64, 64, |x, y| (30..34).contains(&x) && !(31..33).contains(&y));
    for (radius, count, rate) in [("1", 2, 20), ("0.9", 10, 20), ("0.7", 6, 10), ("0.9", 6, 60)] {
        let cart = format!(
            "[movement.wheel]\nacceleration = 4\nturning_radius = 4\n\
             [units.cart]\nmovement = 'wheel'\nradius = {radius}\nspeed = 2\n"
        );
        let mut field = Field::new(&[&cart, &army(1, "cart", count, [15, 20])], Some(&map), rate);
        let carts = field.units(1);
        field.order(&carts, Order::move_to(point(50, 45)));
        let is_through = |field: &Field| carts.iter().all(|&it| field.position(it).x > fx!(40));
        eprintln!("{count} carts are through after {} s", field.play_until(90, is_through));
    }
}

#[test]
fn an_army_that_a_wide_forest_has_stopped_goes_on_when_it_is_felled() {
    let map = draw(64, 64, |x, _| (20..44).contains(&x));
    let felling = "[[trigger]]\nname = 'fell'\non = 'tick 300'\n\
        do = 'call rts.set_terrain(kind: \"ground\", at: (20, 28), width: 24, height: 4)'";
    for count in [1, 10, 30] {
        let mut field = Field::new(&[felling, &army(1, "walker", count, [10, 30])], Some(&map), 20);
        let units = field.units(1);
        field.order(&units, Order::move_to(point(55, 30)));
        field.play_until(40, |field| units.iter().all(|&it| field.position(it).x > fx!(48)));
    }
}

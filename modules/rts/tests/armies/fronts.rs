//! Getting as many into a fight as there is room for.

use std::collections::{BTreeMap, BTreeSet};

use samestep_benches::maps::real_file;
use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, fx};
use samestep_rts::{Map, Order};

use crate::{Field, RATES, army, draw, point};

fn firing(field: &Field, units: &[Entity]) -> usize {
    units.iter().filter(|&&unit| field.is_firing(unit)).count()
}

#[test]
fn the_ring_round_a_lone_target_fills() {
    // So many discs 0.8 m wide fit on the line at which a sword just reaches.
    let targets =
        [("radius = 0.4", 8), ("radius = 1", 13), ("radius = 1.5", 19), ("footprint = [4, 3]", 22)];
    let mut least = 100;
    for (shape, places) in targets {
        for (rate, is_ordered) in RATES.into_iter().zip([true, false, true]) {
            let keep = format!("[units.keep]\n{shape}\nhealth = 1000000");
            let armies = army(1, "sword", 2 * places, [20, 30]) + &army(2, "keep", 1, [31, 30]);
            let mut field = Field::new(&[&keep, &armies], Some(&draw(60, 60, |_, _| false)), rate);
            let (swords, keep) = (field.units(1), field.units(2)[0]);
            field.step();
            let order =
                if is_ordered { Order::attack(keep) } else { Order::attack_move(point(31, 30)) };
            field.order(&swords, order);
            field.play(20);
            let striking = firing(&field, &swords);
            eprintln!("{shape}, {rate} Hz: {striking} strike, of {places} that fit");
            least = least.min(100 * striking / places as usize);
        }
    }
    assert!(least >= 85, "{least}%");
}

#[test]
fn swords_get_past_their_own_archers_in_a_corridor() {
    for rate in RATES {
        let keep = "[units.keep]\nradius = 2\nhealth = 1000000";
        let armies = army(1, "bow", 14, [24, 3])
            + &army(1, "sword", 12, [6, 3])
            + &army(2, "keep", 1, [40, 3]);
        let mut field = Field::new(&[keep, &armies], Some(&draw(60, 6, |_, _| false)), rate);
        let units = field.units(1);
        let (bows, swords) = units.split_at(14);
        field.order(bows, Order::attack_move(point(40, 3)));
        field.play(5);
        field.order(swords, Order::attack_move(point(40, 3)));
        field.play(25);
        let past = swords.iter().filter(|&&it| field.position(it).x > fx!(34)).count();
        eprintln!("{rate} Hz: {past} got past, and {} archers shoot", firing(&field, bows));
        assert!(past >= 10 && firing(&field, bows) >= 12);
    }
}

/// A point of a grid with two to a metre.
type Node = [i32; 2];

fn nodes_within(centre: Vector2, radius: Fixed) -> impl Iterator<Item = Node> {
    let span = move |part: Fixed| {
        ((part - radius) * 2).ceil_to_int()..=((part + radius) * 2).floor_to_int()
    };
    let nodes = span(centre.y).flat_map(move |y| span(centre.x).map(move |x| [x, y]));
    nodes.filter(move |&[x, y]| (point(x, y) * Fixed::HALF).is_within(centre, radius))
}

/// The archers of a player that have a clear way of at most 20 m to a free place in range.
fn could_fire(field: &Field, map: &Map, player: u8) -> Vec<Entity> {
    let [own, enemies] = [player, 3 - player].map(|player| field.units(player));
    let around = |units: &[Entity], radius| -> BTreeSet<_> {
        units.iter().flat_map(|&unit| nodes_within(field.position(unit), radius)).collect()
    };
    let taken = around(&[&own[..], &enemies].concat(), fx!(0.8));
    let is_free = |&[x, y]: &Node| {
        let cells = |part: i32| [(part - 1) >> 1, part >> 1];
        !taken.contains(&[x, y])
            && cells(x).iter().all(|&x| cells(y).iter().all(|&y| map.terrain(x, y).is_walkable()))
    };
    let mut reached: BTreeSet<_> = around(&enemies, fx!(6.7)).into_iter().filter(is_free).collect();
    let mut edge: Vec<_> = reached.iter().copied().collect();
    for _ in 0..40 {
        let next = edge.iter().flat_map(|&[x, y]| [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]);
        edge = next.filter(|node| is_free(node) && reached.insert(*node)).collect();
    }
    let touches = |&unit: &Entity| {
        nodes_within(field.position(unit), fx!(1.1)).any(|it| reached.contains(&it))
    };
    own.into_iter().filter(touches).collect()
}

/// 200 archers a side meet. Returns the percentage that fire while both have half left, and the
/// most seconds for which one that could have reached a place stood idle.
fn fight_at_choke(map: &str, camps: [[i32; 2]; 2], halts: bool) -> (usize, u32) {
    let armies = army(1, "bow", 200, camps[0]) + &army(2, "bow", 200, camps[1]);
    let (mut field, map) = (Field::new(&[&armies], Some(map), 20), Map::parse(map).unwrap());
    for (player, [x, y]) in [(1, camps[1]), (2, camps[0])] {
        field.order(&field.units(player), Order::attack_move(point(x, y)));
    }
    field.play_until(60, |field| firing(field, &field.units(1)) > 0);
    if halts {
        field.order(&field.units(1), Order::hold());
        field.order(&field.units(2), Order::hold());
    }
    let (mut shooting, mut alive, mut longest, mut idle) = (0, 0, 0, BTreeMap::new());
    for _ in 0..if halts { 12 } else { 60 } {
        field.play(1);
        let sides = [1, 2].map(|player| field.units(player));
        if sides.iter().any(|side| side.len() < 100) {
            break;
        }
        (shooting, alive) =
            (shooting + firing(&field, &sides.concat()), alive + sides.concat().len());
        let able = [1, 2].into_iter().flat_map(|player| could_fire(&field, &map, player));
        let since = |unit| {
            let at = field.position(unit);
            let before = idle.get(&unit).filter(|(from, _)| at.is_within(*from, fx!(2)));
            (unit, before.map_or((at, 0), |&(from, seconds): &(Vector2, u32)| (from, seconds + 1)))
        };
        idle = able.filter(|&unit| !field.is_firing(unit)).map(since).collect();
        longest = idle.values().fold(longest, |longest, &(_, seconds)| seconds.max(longest));
    }
    (100 * shooting / alive, longest)
}

#[test]
fn two_hundred_a_side_fight_at_a_choke() {
    let pass = draw(100, 60, |x, y| (44..56).contains(&x) && !(25..35).contains(&y));
    let real = real_file("BigGameHunters.map").map(|it| (it, [[243, 66], [196, 116]]));
    for (map, camps) in [(pass, [[20, 30], [80, 30]])].into_iter().chain(real) {
        let (percent, idle) = fight_at_choke(&map, camps, false);
        eprintln!("{percent}% fire, and the longest that one stands idle needlessly is {idle} s");
        assert!(percent >= 16 && idle < 5);
    }
}

#[test]
fn units_that_stand_idle_beside_a_fight_are_noticed() {
    let (_, idle) = fight_at_choke(&draw(100, 60, |_, _| false), [[20, 30], [80, 30]], true);
    assert!(idle >= 5, "{idle}");
}

//! A mirrored question gets the mirrored route, so that neither side of a map has the better one.

use samestep_core::math::{Fixed, Random, Vector2};
use samestep_rts::route;

use crate::ground::{Match, centre, map_file, position, unit};

/// Whether x is flipped, whether y is, and whether the two are then swapped.
type Mirror = [bool; 3];

const MIRRORS: [Mirror; 4] =
    [[true, false, false], [false, true, false], [true, true, false], [false, false, true]];

fn mirrored([flips_x, flips_y, swaps]: Mirror, side: i32, at: Vector2) -> Vector2 {
    let flip = |flips, part| if flips { Fixed::from_int(side) - part } else { part };
    let (x, y) = (flip(flips_x, at.x), flip(flips_y, at.y));
    if swaps { Vector2::new(y, x) } else { Vector2::new(x, y) }
}

/// Blocks of wall and swamp on a lattice, which makes many ways equally good.
fn start(seed: u64, side: i32, mirror: Mirror, radius: &str) -> Match {
    let letter = |x, y| {
        let at = mirrored(mirror, side, centre(x, y));
        let [x, y] = [at.x, at.y].map(Fixed::floor_to_int);
        let kind = Random::new(seed, (x / 6 * 1000 + y / 6) as u64).below(6);
        match kind {
            0 | 1 if x % 6 > 2 || y % 6 > 2 => '@',
            2 if seed % 2 == 1 => 'S',
            _ => '.',
        }
    };
    let mut random = Random::new(seed, 1 << 40);
    let (mut spawns, mut orders) = (String::new(), String::new());
    for group in 0..8 {
        let [from, to] = [(); 2].map(|()| {
            let [x, y] = [(); 2].map(|()| 6 * random.range(0, side / 6 - 1) + 1);
            let at = mirrored(mirror, side, centre(x, y));
            format!("[{}, {}]", at.x, at.y)
        });
        spawns += &format!("{{ player = 1, unit = 'foot', at = {from}, group = 'g{group}' }},");
        orders += &format!("{{ tick = 1, player = 1, group = 'g{group}', move = {to} }},");
    }
    let speeds = if seed % 2 == 1 { "swamp = 0.5" } else { "swamp = 1" };
    let text = format!(
        "map = 'map'\nplayers = 1\nmovement.foot = {{ speeds = {{ ground = 1, {speeds} }} }}
        units.foot = {{ radius = {radius}, speed = 0.001, movement = 'foot' }}
        spawn = [{spawns}]\norder = [{orders}]"
    );
    Match::new(&text, &map_file([side; 2], letter), &[])
}

#[test]
fn mirrored_units_get_mirrored_routes() {
    let mut unlike = Vec::new();
    for seed in 0..12 {
        let (side, radius) = ([96, 157, 200][seed % 3], ["0.4", "0.9"][seed / 6]);
        let routes = |mirror| {
            let mut game = start(seed as u64, side, mirror, radius);
            game.watch_to(1, |_| {});
            [0, 1, 2, 3, 4, 5, 6, 7].map(|index| {
                let mut points = vec![position(&game.simulation, index).xy()];
                route(&game.simulation.view(), unit(index), &mut points);
                points.iter().map(|&at| mirrored(mirror, side, at)).collect::<Vec<_>>()
            })
        };
        let plain = routes([false; 3]);
        assert!(plain.iter().any(|points| points.len() > 4));
        for mirror in MIRRORS {
            for (ours, theirs) in plain.iter().zip(routes(mirror)) {
                let is_near =
                    |(a, b): (&Vector2, &Vector2)| a.is_within(*b, Fixed::from_ratio(1, 100));
                if ours.len() != theirs.len() || !ours.iter().zip(&theirs).all(is_near) {
                    unlike.push(format!("seed {seed}, {mirror:?}:\n{ours:?}\n{theirs:?}"));
                }
            }
        }
    }
    assert!(
        unlike.is_empty(),
        "{} differ; {}",
        unlike.len(),
        unlike[..unlike.len().min(4)].join("\n")
    );
}

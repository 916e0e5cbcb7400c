//! Shortest paths on StarCraft maps, beside the `pathfinding` crate's A*.

use std::hint::black_box;

use pathfinding::directed::astar::astar;
use samestep_benches::{Target, race, report_goal};
use samestep_rts::{Map, Pathfinder};

const MAPS: [&str; 4] = ["Aftershock", "BigGameHunters", "IceFloes", "TheFrozenSea"];
/// About this many rows of each map's file, evenly spread from the shortest to the longest.
const QUERIES: usize = 150;
const STRAIGHT: u32 = 1 << 16;
const DIAGONAL: u32 = 92_682;

type Cell = [i32; 2];

fn a_star(map: &Map, from: Cell, to: Cell) -> f64 {
    const WAYS: [Cell; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
    let open = |x, y| map.terrain(x, y).is_walkable();
    let moves = |&[x, y]: &Cell| {
        WAYS.into_iter().filter_map(move |[dx, dy]| {
            let straight = dx * dy == 0;
            let allowed = open(x + dx, y + dy) && (straight || open(x + dx, y) && open(x, y + dy));
            allowed.then_some(([x + dx, y + dy], if straight { STRAIGHT } else { DIAGONAL }))
        })
    };
    let estimate = |&[x, y]: &Cell| {
        let (across, down) = (x.abs_diff(to[0]), y.abs_diff(to[1]));
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    };
    let (_, cost) = astar(&from, moves, estimate, |&cell| cell == to).expect("a path");
    f64::from(cost) / f64::from(STRAIGHT)
}

fn queries(rows: &str) -> Vec<[Cell; 2]> {
    let query = |row: &str| {
        let fields: Vec<_> = row.split_whitespace().collect();
        [[4, 5], [6, 7]].map(|cell| cell.map(|field| fields[field].parse().expect("a number")))
    };
    rows.lines().skip(1).step_by(rows.lines().count().div_ceil(QUERIES)).map(query).collect()
}

fn main() {
    let folder = std::env::var("SAMESTEP_MAPS").unwrap_or("../data/maps".to_owned());
    for name in MAPS {
        let read = |end: &str| std::fs::read_to_string(format!("{folder}/{name}.{end}"));
        let (Ok(map), Ok(rows)) = (read("map"), read("map.scen")) else {
            println!("skipped: set SAMESTEP_MAPS to a folder with {name}.map and its .scen");
            continue;
        };
        let (map, queries) = (Map::parse(map).expect("a valid map"), queries(&rows));
        let mut paths = Pathfinder::new(&map);
        let mut ours = |&[from, to]: &[Cell; 2]| {
            paths.distance(from, to).expect("a path").raw() as f64 / 2_f64.powi(32)
        };
        let mut totals = [0.0; 2];
        let [their_total, our_total] = &mut totals;
        let [theirs, ours] = race(
            3,
            [
                &mut || {
                    *their_total = queries.iter().map(|&[from, to]| a_star(&map, from, to)).sum()
                },
                &mut || *our_total = black_box(&queries).iter().map(&mut ours).sum(),
            ],
        );
        assert!((totals[0] - totals[1]).abs() < 1.0, "the lengths differ: {totals:?}");
        let micros = |seconds: f64| seconds * 1e6 / queries.len() as f64;
        println!("{name}, µs a query: A* {:.0}, ours {:.1}", micros(theirs), micros(ours));
        report_goal(&format!("paths_{name}_vs_astar"), theirs / ours, Target::AtLeast(50.0));
    }
}

//! The heap that the ground and the routes take, for one class and size. It is a program of its
//! own, since counting allocations would slow the others.

#[allow(dead_code)]
#[path = "workloads/marches.rs"]
mod marches;

use samestep_benches::maps::noise;
use samestep_benches::{Target, report_goal};
use samestep_core::{Builder, fx};
use samestep_rts::{Modules, MovementClass, UnitType};

use crate::marches::{Land, March, add_walker, marching, setup};

/// All that the match holds beside its set-up counts, units included. With `has_hills` the walkers'
/// speed differs from cell to cell.
fn measure(name: &str, mut land: Land, groups: usize, has_hills: bool) {
    let mut game = Builder::new();
    samestep_rts::install_only(&mut game, Modules::ORDERS);
    game.set("sim.threads", "1");
    let slope_drag = if has_hills { fx!(2) } else { fx!(0) };
    let movement = game.row("foot", MovementClass { slope_drag, ..MovementClass::default() });
    add_walker(&mut game, UnitType { movement, ..UnitType::default() });
    let side = land.map.width() as i32;
    if has_hills {
        let level = |index| 65 * noise(1, [index % side, index / side], 30) as u16;
        let levels: Vec<_> = (0..side * side).map(level).collect();
        land.map = land.map.with_heights(&levels, fx!(20)).unwrap();
    }
    let (game, groups) = (game.freeze().unwrap(), marching(&land, groups, 30));
    let setup = setup(&land, &groups);
    let heap = allocation_counter::measure(|| {
        let mut march = March::new(&game, setup, &groups);
        march.submit();
        (0..300).for_each(|_| march.simulation.step().unwrap());
    });
    report_goal(name, heap.bytes_max as f64 / f64::from(side * side), Target::AtMost(8.0));
}

fn main() {
    measure("routes_largest_bytes_a_cell", Land::islands(4), 200, false);
    measure("routes_hilly_trees_bytes_a_cell", Land::trees(), 16, true);
}

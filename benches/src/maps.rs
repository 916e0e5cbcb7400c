//! Generated maps in the Moving AI formats, and their shortest paths by another library's Dijkstra.
//!
//! Only integers are used, so every platform gets the same maps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pathfinding::directed::dijkstra::dijkstra_all;
use samestep_core::math::Random;

/// A column and a row.
pub type Cell = [i32; 2];

/// The cost of a step along a row or a column.
pub const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = 23_726_566;
/// Where armies on [`HIGHLANDS`] can start a march across all of it.
pub const MARCH_ENDS: [Cell; 2] = [[60, 50], [450, 460]];

/// Where the four armies of a battle on [`HIGHLANDS`] start.
pub const HIGHLAND_CAMPS: [Cell; 4] = [[160, 260], [340, 240], [160, 370], [380, 350]];
/// Likewise on [`CONTINENT`].
pub const CONTINENT_CAMPS: [Cell; 4] = [[260, 380], [700, 460], [200, 780], [720, 800]];

/// Lakes, woods, and plateaus with ramps, for 10,000 units.
pub const HIGHLANDS: Landscape = Landscape {
    name: "highlands",
    side: 512,
    feature_size: 56,
    clearing: 28,
    hub: [250, 310],
    camps: &[&HIGHLAND_CAMPS, &MARCH_ENDS],
};
/// The like, for 100,000.
pub const CONTINENT: Landscape = Landscape {
    name: "continent",
    side: 1024,
    feature_size: 96,
    clearing: 60,
    hub: [500, 660],
    camps: &[&CONTINENT_CAMPS],
};
/// Small obstacles and narrow ways.
pub const BADLANDS: Landscape = Landscape {
    name: "badlands",
    side: 256,
    feature_size: 20,
    clearing: 8,
    hub: [128; 2],
    camps: &[],
};

/// The recipe of a square map.
pub struct Landscape {
    /// Its file's name, without `.map`.
    pub name: &'static str,
    side: i32,
    /// About how many cells a lake or a plateau is across.
    feature_size: i32,
    /// The radius of the open ground at the hub and at each camp.
    clearing: i32,
    pub(crate) hub: Cell,
    /// A road with a bend leads from each to the hub.
    camps: &'static [&'static [Cell]],
}

impl Landscape {
    /// The text of its `.map` file.
    pub fn map(&self) -> String {
        let rows = self.rows();
        square_map(self.side, |[x, y]| rows[y as usize][x as usize])
    }

    fn rows(&self) -> Vec<Vec<char>> {
        let row = |y| (0..self.side).map(|x| self.wilderness([x, y])).collect();
        let mut rows: Vec<Vec<_>> = (0..self.side).map(row).collect();
        let mut clear = |[x, y]: Cell, radius: i32| {
            for (dx, dy) in
                (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy)))
            {
                let cell =
                    rows.get_mut((y + dy) as usize).and_then(|row| row.get_mut((x + dx) as usize));
                if let Some(cell) = cell.filter(|_| dx * dx + dy * dy <= radius * radius) {
                    *cell = '.';
                }
            }
        };
        clear(self.hub, self.clearing);
        for &camp in self.camps.iter().copied().flatten() {
            clear(camp, self.clearing);
            let [dx, dy] = [0, 1].map(|axis| self.hub[axis] - camp[axis]);
            let bend = [camp[0] + dx / 2 - dy / 4, camp[1] + dy / 2 + dx / 4];
            for (end, step) in
                [camp, self.hub].into_iter().flat_map(|end| (0..64).map(move |n| (end, n)))
            {
                let at = [0, 1].map(|axis| bend[axis] + (end[axis] - bend[axis]) * step / 64);
                clear(at, self.clearing * 2 / 5);
            }
        }
        rows
    }

    fn wilderness(&self, cell: Cell) -> char {
        let layer = |number, size| noise(self.side as u64 + number, cell, size);
        let size = self.feature_size;
        match (layer(0, size) * 5 + layer(1, size / 3)) / 6 {
            ..340 => 'W',
            340..365 => 'S',
            560..630 if layer(2, size / 2) < 640 => '@',
            730.. => 'T',
            _ => '.',
        }
    }

    /// The text of its `.scen` file: 25 paths, from short to longest, from each of six cells.
    pub fn problems(&self) -> String {
        let (rows, side, name) = (self.rows(), self.side, self.name);
        let is_open = |x: i32, y: i32| {
            matches!(rows.get(y as usize).and_then(|row| row.get(x as usize)), Some('.' | 'S'))
        };
        let (mut text, mut from) = ("version 1\n".to_owned(), self.hub);
        let mut random = Random::new(side as u64, 0);
        for _ in 0..6 {
            let reached = dijkstra_all(&from, |&cell| steps(cell, is_open));
            let mut goals: Vec<_> = reached.into_iter().map(|(to, (_, cost))| (cost, to)).collect();
            goals.sort_unstable();
            for nth in 1..=25 {
                let ((cost, [x1, y1]), [x0, y0]) = (goals[(goals.len() - 1) * nth / 25], from);
                let length = cost as f64 / STRAIGHT as f64;
                text += &format!(
                    "{nth}\t{name}.map\t{side}\t{side}\t{x0}\t{y0}\t{x1}\t{y1}\t{length:.5}\n"
                );
            }
            from = goals[random.below(goals.len() as u32) as usize].1;
        }
        text
    }
}

/// The text of a square `.map` file.
pub fn square_map(side: i32, mut letter: impl FnMut(Cell) -> char) -> String {
    let mut text = format!("type octile\nheight {side}\nwidth {side}\nmap\n");
    for y in 0..side {
        text.extend((0..side).map(|x| letter([x, y])).chain(['\n']));
    }
    text
}

/// A maze with thin walls, corridors `width` wide, and one way between any two places.
pub fn maze(side: i32, width: i32) -> String {
    let (pitch, mut random) = (width + 1, Random::new(side as u64, 1));
    let rooms = (side - 1) / pitch + 1;
    // Rooms have odd coordinates here, and what is between two rooms has one even coordinate.
    let (mut open, mut path) = (BTreeSet::from([[1, 1]]), vec![[1, 1]]);
    while let Some(&[x, y]) = path.last() {
        let is_new = |room: &Cell| {
            room.iter().all(|part| (0..2 * rooms).contains(part)) && !open.contains(room)
        };
        let next: Vec<_> =
            [[x - 2, y], [x + 2, y], [x, y - 2], [x, y + 2]].into_iter().filter(is_new).collect();
        if next.is_empty() {
            path.pop();
            continue;
        }
        let room = next[random.below(next.len() as u32) as usize];
        open.extend([room, [(x + room[0]) / 2, (y + room[1]) / 2]]);
        path.push(room);
    }
    let place = |part: i32| 2 * (part / pitch) + i32::from(part % pitch != 0);
    square_map(side, |cell| if open.contains(&cell.map(place)) { '.' } else { '@' })
}

/// Each cell that is one step away, with the cost. A diagonal needs both cells beside it open.
pub fn steps(
    [x, y]: Cell,
    is_open: impl Fn(i32, i32) -> bool,
) -> impl Iterator<Item = (Cell, u64)> {
    const WAYS: [Cell; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
    WAYS.into_iter().filter_map(move |[dx, dy]| {
        let straight = dx * dy == 0;
        let allowed =
            is_open(x + dx, y + dy) && (straight || is_open(x + dx, y) && is_open(x, y + dy));
        allowed.then_some(([x + dx, y + dy], if straight { STRAIGHT } else { DIAGONAL }))
    })
}

/// The cost between two cells on open ground.
pub fn open_cost(from: Cell, to: Cell) -> u64 {
    let [across, down] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
    across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
}

/// From 0 to 1,000: random heights `size` cells apart, with slopes between them.
pub fn noise(seed: u64, [x, y]: Cell, size: i32) -> i32 {
    let corner = |dx, dy| {
        let place = ((x / size + dx) << 16 | (y / size + dy)) as u64;
        Random::new(seed, place).below(1001) as i32
    };
    let blend = |a, b, part| (a * (size - part) + b * part) / size;
    let [top, bottom] = [0, 1].map(|dy| blend(corner(0, dy), corner(1, dy), x % size));
    blend(top, bottom, y % size)
}

/// The folder of Moving AI maps that `SAMESTEP_MAPS` names, if it is set.
fn real_folder() -> Option<PathBuf> {
    env::var_os("SAMESTEP_MAPS").map(PathBuf::from)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("SAMESTEP_MAPS is set, but {}: {error}", path.display()))
}

/// A file of the Moving AI benchmarks, if `SAMESTEP_MAPS` is set. Then it must be there.
pub fn real_file(name: &str) -> Option<String> {
    Some(read(&real_folder()?.join(name)))
}

/// A map with known shortest paths.
pub struct Solved {
    /// The map's file name, without `.map`.
    pub name: String,
    /// The text of its `.map` file.
    pub map: String,
    /// The text of its `.scen` file.
    pub problems: String,
}

/// These landscapes, and then every map with a `.scen` file in `SAMESTEP_MAPS`, if that is set.
pub fn solved(landscapes: &[Landscape]) -> Vec<Solved> {
    let solve =
        |it: &Landscape| Solved { name: it.name.into(), map: it.map(), problems: it.problems() };
    let mut all: Vec<_> = landscapes.iter().map(solve).collect();
    let Some(folder) = real_folder() else { return all };
    let files = fs::read_dir(&folder).into_iter().flatten().flatten();
    let names =
        files.filter_map(|it| Some(it.file_name().to_str()?.strip_suffix(".map.scen")?.to_owned()));
    let mut names: Vec<_> = names.collect();
    assert!(!names.is_empty(), "SAMESTEP_MAPS is set, but {} has no .map.scen", folder.display());
    names.sort();
    all.extend(names.into_iter().map(|name| {
        let [map, problems] =
            ["map", "map.scen"].map(|end| read(&folder.join(format!("{name}.{end}"))));
        Solved { name, map, problems }
    }));
    all
}

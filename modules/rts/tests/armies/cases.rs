//! The scenarios in `cases/`: as they are, mirrored, turned, with other counts and at other rates.

use std::fs;
use std::path::Path;

use samestep_core::math::Fixed;
use samestep_rts::When;

use crate::{Field, RATES, is_whole_sweep};

/// Flips x, flips y, and then swaps the two, in any combination.
#[derive(Clone, Copy, Debug)]
struct Symmetry {
    flips: [bool; 2],
    swaps: bool,
}

impl Symmetry {
    fn nth(number: usize) -> Self {
        Self { flips: [number & 1 != 0, number & 2 != 0], swaps: number & 4 != 0 }
    }

    /// The map's text, and its size before the change.
    fn map(self, text: &str) -> (String, [usize; 2]) {
        let rows: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
        let size = [rows[0].len(), rows.len()];
        let [width, height] = self.ordered(size);
        let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap");
        for y in 0..height {
            text.push('\n');
            text.extend((0..width).map(|x| {
                let cell = self.ordered([x, y]);
                let [x, y] = [0, 1].map(|axis| match self.flips[axis] {
                    true => size[axis] - 1 - cell[axis],
                    false => cell[axis],
                });
                char::from(rows[y][x])
            }));
        }
        (text, size)
    }

    fn ordered<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.swaps { [y, x] } else { [x, y] }
    }

    /// Changes each pair of numbers in brackets, and each coordinate of a `center`.
    fn scenario(self, text: &str, size: [usize; 2]) -> String {
        let pair = |inside: &str| {
            let (x, y) = inside.split_once(", ")?;
            let parts: [Fixed; 2] = [x.parse().ok()?, y.parse().ok()?];
            let [x, y] = self.ordered([0, 1].map(|axis| match self.flips[axis] {
                true => Fixed::from_int(size[axis] as i32) - parts[axis],
                false => parts[axis],
            }));
            Some(format!("{x}, {y}"))
        };
        let mut changed = String::new();
        for piece in text.split_inclusive(['[', '(', ']', ')']) {
            let (inside, bracket) = piece.split_at(piece.len() - 1);
            changed += &(pair(inside).unwrap_or(inside.to_owned()) + bracket);
        }
        let coordinate = |line: &str| {
            let start = line.find("center(")?;
            let end = start + line[start..].find(").")? + 2;
            let axis = usize::from(line[end..].starts_with('y'));
            let value = format!("{}{}", &line[start..end], self.ordered(['x', 'y'])[axis]);
            let value =
                if self.flips[axis] { format!("({} - {value})", size[axis]) } else { value };
            Some(format!("{}{value}{}", &line[..start], &line[end + 1..]))
        };
        changed.lines().map(|line| coordinate(line).unwrap_or(line.to_owned()) + "\n").collect()
    }
}

/// Changes each tick after the second, so that it comes at the same time at another rate.
fn retimed(text: &str, tick_rate: u32) -> String {
    let retime = |line: &str| {
        let keys = ["ticks = ", "tick = ", "by = ", "on = \"tick "];
        let (key, rest) = keys.iter().find_map(|key| Some((key, line.strip_prefix(key)?)))?;
        let digits = rest.trim_end_matches('"');
        let tick = digits.parse::<u32>().ok().filter(|&tick| tick > 2)?;
        Some(format!("{key}{}{}", tick * tick_rate / 20, &rest[digits.len()..]))
    };
    text.lines().map(|line| retime(line).unwrap_or(line.to_owned()) + "\n").collect()
}

/// The expectations that fail, with their values.
fn failures(text: &str, map: Option<&str>, tick_rate: u32) -> Vec<String> {
    let mut field = Field::of(&retimed(text, tick_rate), map, tick_rate);
    let mut open: Vec<_> = (0..field.plan.expectations().len()).collect();
    let mut failures = Vec::new();
    assert!(!open.is_empty());
    while !open.is_empty() {
        field.step();
        let view = field.simulation.view();
        open.retain(|&index| {
            let expectation = &field.plan.expectations()[index];
            let is_last = view.tick() == expectation.when().tick();
            let holds =
                (is_last || matches!(expectation.when(), When::By(_))) && expectation.holds(&view);
            if is_last && !holds {
                failures.push(format!("{:?}", expectation.actual_values(&view)));
            }
            !is_last && !holds
        });
    }
    failures
}

fn read(name: &str) -> (String, Option<String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/armies/cases").join(name);
    let read = |extension| fs::read_to_string(path.with_extension(extension));
    (read("toml").unwrap(), read("map").ok())
}

/// Plays a case in several orientations at each rate. Each of `counts` is a list of replacements
/// that gives it other numbers of units.
fn sweep(name: &str, counts: &[&[(&str, &str)]]) {
    let (original, map) = read(name);
    let mut failed = Vec::new();
    for (variant, replacements) in [&[][..]].iter().chain(counts).enumerate() {
        let text = replacements.iter().fold(original.clone(), |text, (old, new)| {
            assert!(text.contains(old), "{name} has no `{old}`");
            text.replace(old, new)
        });
        for (turn, rate) in RATES.into_iter().enumerate() {
            let chosen = (3 * turn + variant + name.len()) % 8;
            let is_quick = |number| number == chosen && (variant == 0 || variant % 2 == turn);
            for number in (0..8).filter(|&number| is_whole_sweep() || is_quick(number)) {
                let symmetry = Symmetry::nth(number);
                let (map, size) = map.as_deref().map(|map| symmetry.map(map)).unzip();
                let text = symmetry.scenario(&text, size.unwrap_or_default());
                let failures = failures(&text, map.as_deref(), rate).into_iter();
                failed.extend(failures.map(|it| format!("{variant}, {number}, {rate} Hz: {it}")));
            }
        }
    }
    assert!(failed.is_empty(), "by count, symmetry and rate:\n{}", failed.join("\n"));
}

#[test]
fn a_case_that_cannot_be_met_fails() {
    let (text, map) = read("plugged-gate");
    assert_eq!(failures(&text.replace("== 10", "== 11"), map.as_deref(), 20).len(), 1);
}

#[test]
fn an_attack_move_is_not_lured_away() {
    let [one, many] = [
        [("count = 6", "count = 1"), ("== 6", "== 1")],
        [("count = 6", "count = 15"), ("== 6", "== 15")],
    ];
    sweep("attack-move-lured", &[&one, &many]);
}

#[test]
fn a_pursuer_keeps_up_between_blows() {
    let three = [("at = [0, 0]", "at = [-1, 0]\ncount = 3"), ("1v1", "3v1")];
    sweep("chase-stop-and-go", &[&three, &[("speed = 3.6", "speed = 2")]]);
}

#[test]
fn units_walk_round_cover() {
    let [two, many] = [
        [("count = 4", "count = 2"), ("== 4", "== 2")],
        [("count = 4", "count = 12"), ("== 4", "== 12")],
    ];
    sweep("enemy-behind-cover", &[&two, &many]);
}

#[test]
fn units_answer_fire() {
    sweep("no-answer-to-fire", &[&[("count = 4", "count = 9"), (">= 3", ">= 8")]]);
}

#[test]
fn one_unit_goes_round_its_own_line() {
    sweep("own-line-blocks-one", &[]);
}

#[test]
fn a_group_goes_round_its_own_line() {
    let [few, many] = [
        [("count = 10", "count = 3"), ("== 10", "== 3")],
        [("count = 10", "count = 30"), ("== 10", "== 30")],
    ];
    sweep("own-line-blocks-ten", &[&few, &many]);
}

#[test]
fn a_group_takes_another_gate() {
    let [one, many] = [
        [("count = 10", "count = 1"), ("== 10", "== 1")],
        [("count = 10", "count = 30"), ("== 10", "== 30")],
    ];
    sweep("plugged-gate", &[&one, &many]);
}

#[test]
fn a_group_that_arrives_in_single_file_stays_round_its_goal() {
    let ((text, map), turned) = (read("plugged-gate"), Symmetry::nth(7));
    let text = text.replace("count = 10", "count = 30").replace("== 10", "== 30");
    let (map, size) = turned.map(&map.unwrap());
    assert_eq!(failures(&turned.scenario(&text, size), Some(&map), 10), [""; 0]);
}

#[test]
fn archers_spread_into_an_arc() {
    let [few, many] = [
        [("count = 40", "count = 20"), (">= 34", ">= 17")],
        [("count = 40", "count = 80"), (">= 34", ">= 68")],
    ];
    sweep("rear-ranks-idle-bows", &[&few, &many]);
}

#[test]
fn swordsmen_surround() {
    let [few, many] = [
        [("count = 16", "count = 8"), (">= 14", ">= 8")],
        [("count = 16", "count = 40"), (">= 14", ">= 19")],
    ];
    sweep("rear-ranks-idle-swords", &[&few, &many]);
}

#[test]
fn units_prefer_an_enemy_that_they_can_reach() {
    sweep("unreachable-decoy", &[&[("count = 3", "count = 8"), ("== 3", "== 8")]]);
}

#[test]
fn an_unseen_death_does_not_end_an_attack() {
    sweep(
        "unseen-death-ends-attack",
        &[&[("at = [6, 12]", "at = [6, 12]\ncount = 5"), ("2v1", "6v1")]],
    );
}

#[test]
fn forty_rounds_on_a_mirrored_map_are_fair() {
    // The case mirrors its own armies, so only the pass can be moved.
    let (text, map) = read("mirrored-map-unfair");
    let text = text.replace("that = ", "by = 40000\nthat = ");
    let flipped = Symmetry::nth(2).scenario(&text, [64; 2]);
    let variants = [(&flipped, 10), (&text, 20), (&text, 60)];
    for &(text, rate) in &variants[..if is_whole_sweep() { 3 } else { 1 }] {
        assert_eq!(failures(text, map.as_deref(), rate), [""; 0], "at {rate} ticks a second");
    }
}

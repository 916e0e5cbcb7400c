//! The benchmarks' battles: four armies of rifles and tanks meet in fog.

use crate::maps::{CONTINENT, CONTINENT_CAMPS, Cell, HIGHLAND_CAMPS, HIGHLANDS, Landscape};

/// Four armies of 2,500.
pub const BATTLE_10K: Armies = Armies {
    name: "battle-10k",
    units: 10_000,
    starts: HIGHLAND_CAMPS,
    goal: HIGHLANDS.hub,
    ticks: 2000,
};
/// Four armies of 25,000.
pub const BATTLE_100K: Armies = Armies {
    name: "battle-100k",
    units: 100_000,
    starts: CONTINENT_CAMPS,
    goal: CONTINENT.hub,
    ticks: 4500,
};
/// Each battle with its map.
pub const BATTLES: [(Armies, Landscape); 2] = [(BATTLE_10K, HIGHLANDS), (BATTLE_100K, CONTINENT)];

const UNIT_TYPES: &str = "\
[units.rifle]
radius = 0.4
speed = 4
health = 100
sight = 12
weapon = { range = 8, damage = 9, cooldown = 0.8, accuracy = 0.75 }

[units.tank]
radius = 1.1
speed = 3.2
health = 600
sight = 14
weapon = { range = 12, damage = 60, cooldown = 2.5, projectile_speed = 30, splash = 1.5, scatter = 1 }
";

/// Who fights, and where.
pub struct Armies {
    /// Its file's name, without `.toml`.
    pub name: &'static str,
    /// In all. One in 25 is a tank.
    pub units: u32,
    /// Each player's camp.
    pub starts: [Cell; 4],
    /// Where all are sent.
    pub goal: Cell,
    ticks: u32,
}

impl Armies {
    /// The text of its scenario file.
    pub fn scenario(&self, landscape: &Landscape) -> String {
        let (Self { units, goal, ticks, .. }, map) = (self, landscape.name);
        let mut text =
            format!("map = \"{map}.map\"\nseed = 7\nplayers = 4\nticks = {ticks}\n\n{UNIT_TYPES}");
        for (player, at) in (1..).zip(self.starts) {
            for (unit, count) in [("tank", units / 100), ("rifle", units / 100 * 24)] {
                text += &format!(
                    "\n[[spawn]]\nplayer = {player}\nunit = \"{unit}\"\ncount = {count}\nat = {at:?}\n"
                );
            }
            let tick = 20 + player;
            text +=
                &format!("\n[[order]]\ntick = {tick}\nplayer = {player}\nattack_move = {goal:?}\n");
        }
        text
    }
}

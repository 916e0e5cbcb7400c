//! Heights, kinds of terrain, and what moves over them.

use super::pictures::Image;
use crate::Folder;

const PLAYER_1: [u8; 3] = [0x55, 0xaa, 0xff];

const VALLEY: &str = r##"
map = "valley.map"
heights = { file = "valley.raw", metres = 6 }
players = 2
ticks = 20
terrain.road = { letter = "R", color = "#c08040" }
movement = { air.altitude = 6, ship.speeds.water = 1, foot.max_slope = 0.7 }
spawn = [
    { player = 1, unit = "man", at = [12, 30] },
    { player = 1, unit = "plane", at = [12, 12] },
    { player = 1, unit = "boat", at = [3, 12] },
    { player = 1, unit = "door", at = [18, 12] },
    { player = 1, unit = "hut", at = [18, 4] },
    { player = 2, unit = "man", at = [9, 36] },
]
order = [{ tick = 2, player = 2, move = [36, 36] }]
trigger = [{ name = "pave", on = "tick 10", do = 'call rts.set_terrain(kind: "road", at: (14, 16), width: 4, height: 2)' }]
[units]
man = { speed = 4, sight = 12, movement = "foot" }
plane = { radius = 2, speed = 4, movement = "air" }
boat = { radius = 2, speed = 4, movement = "ship" }
door = { footprint = [2, 4], gate = true }
hut = { footprint = [2, 4] }
"##;

impl Folder {
    /// A lake, a road, and from column 28 on a plateau, with a ramp up to it in rows 0 to 7.
    pub(crate) fn write_valley(&self) {
        let row = format!("WWWWWW.R{}\n", ".".repeat(32));
        self.write(
            "valley.map",
            format!("type octile\nheight 40\nwidth 40\nmap\n{}", row.repeat(40)),
        );
        let level = |x: u16, y| if y < 8 { x.clamp(20, 35) - 20 } else { 15 * u16::from(x >= 28) };
        let levels = (0..1600).flat_map(|at| (level(at % 40, at / 40) * 4369).to_le_bytes());
        self.write("valley.raw", levels.collect::<Vec<_>>());
        self.write("valley.toml", VALLEY);
    }
}

#[test]
fn a_shot_shows_heights_kinds_gates_aircraft_and_ships() {
    let folder = Folder::new();
    folder.write_valley();
    let image = Image::of_duel(&folder, "valley.toml --tick 0");
    assert!(image.brightness(700, 500) > image.brightness(480, 500) * 4 / 3, "high ground");
    let is_road = |image: &Image, x, y| image.at(x, y)[0] > image.at(x, y)[1] + 30;
    assert!(is_road(&image, 150, 500) && !is_road(&image, 320, 340));
    assert!(image.brightness(360, 240) < image.brightness(360, 80) * 3 / 4, "a gate is a frame");
    // Each has a nose beyond its disc. Only the ship has a stern, and only the aircraft has wings.
    let parts = |x: usize| {
        [(42, 0), (-30, 0), (-27, 30), (10, 32)]
            .map(|(across, down)| image.at(x.wrapping_add_signed(across), 240 + down) == PLAYER_1)
    };
    assert_eq!([240, 60].map(parts), [[true, false, true, false], [true, true, false, false]]);

    folder.json("run valley.toml --save a.save", 0);
    let saved = Image::of_duel(&folder, "a.save");
    assert!(is_road(&saved, 320, 340) && saved == Image::of_duel(&folder, "valley.toml"));
}

#[test]
fn a_route_leads_up_the_ramp_and_only_its_owner_is_shown_it() {
    let folder = Folder::new();
    folder.write_valley();
    let crosses_ramp = |flags: &str| {
        let errors =
            folder.samestep(&format!("shot valley.toml {flags} --size 800 -o a.png")).errors;
        let image = Image::read(&folder);
        let crosses = (0..160).any(|y| image.brightness(550, y) > 440);
        assert_eq!(errors.contains("has no route to show"), !crosses, "{errors}");
        crosses
    };
    let flags = ["--route 5", "--route 5v1 --fog 2", "--route 5 --fog 1", "--route 0"];
    assert_eq!(flags.map(crosses_ramp), [true, true, false, false]);
    assert!(folder.refusal("shot valley.toml --route 5v2 -o a.png").contains("no such entity"));
}

#[test]
fn the_golden_hills_meet_their_expectations_and_pass_check() {
    let hills = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/golden/scenarios/hills.toml");
    let folder = Folder::new();
    for command in ["test", "check"] {
        let finished = folder.command(command).arg(hills).output().unwrap();
        assert!(finished.status.success(), "{}", String::from_utf8_lossy(&finished.stdout));
    }
}

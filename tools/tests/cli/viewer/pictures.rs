use std::io::Cursor;

use crate::Folder;

const PLAYER_1: [u8; 3] = [0x55, 0xaa, 0xff];
const PLAYER_2: [u8; 3] = [0xff, 0x6e, 0x4f];

#[derive(PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn read(folder: &Folder) -> Self {
        let decoder = png::Decoder::new(Cursor::new(folder.bytes("a.png")));
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// At 20 pixels a metre.
    fn of_duel(folder: &Folder, arguments: &str) -> Self {
        folder.json(&format!("shot {arguments} --size 800 -o a.png"), 0);
        Self::read(folder)
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    fn brightness(&self, x: usize, y: usize) -> u32 {
        self.at(x, y).map(u32::from).iter().sum()
    }
}

#[test]
fn a_shot_shows_the_map_the_units_and_one_players_fog() {
    let folder = Folder::with_duel();
    let all = Image::of_duel(&folder, "duel.toml --tick 0");
    assert_eq!((all.width, all.pixels.len()), (800, 800 * 320));
    assert_eq!([all.at(80, 155), all.at(640, 150)], [PLAYER_1, PLAYER_2]);
    let ([_, pond_green, pond_blue], [_, green, blue]) = (all.at(40, 30), all.at(400, 30));
    assert!(pond_blue > pond_green && green > blue);
    assert!(all.brightness(560, 120) > all.brightness(580, 120) * 13 / 10, "the region's edge");

    let fogged = Image::of_duel(&folder, "duel.toml --tick 0 --fog 1");
    assert_eq!([fogged.at(80, 155), fogged.at(120, 160)], [PLAYER_1, all.at(120, 160)]);
    assert!(fogged.brightness(640, 150) < all.brightness(400, 30) / 2);

    let end = Image::of_duel(&folder, "duel.toml --fog 1");
    let [explored, in_sight, unexplored] = [(80, 160), (520, 220), (790, 310)];
    let light = [unexplored, explored, in_sight].map(|(x, y)| end.brightness(x, y));
    assert!(light[0] < light[1] && light[1] < light[2], "{light:?}");
}

#[test]
fn a_scenario_its_replay_and_its_snapshot_give_one_picture() {
    let folder = Folder::with_duel();
    folder.json("run duel.toml --record a.replay", 0);
    folder.json("run duel.toml --ticks 50 --save a.save", 0);
    let played = Image::of_duel(&folder, "duel.toml --tick 50 --fog 1");
    assert!(played == Image::of_duel(&folder, "a.replay --tick 50 --fog 1"));
    assert!(played == Image::of_duel(&folder, "a.save --fog 1"));
    assert!(played != Image::of_duel(&folder, "a.replay --tick 51 --fog 1"));
}

#[test]
fn a_game_of_bare_transforms_is_drawn_with_or_without_its_program() {
    let folder = Folder::new();
    assert_eq!(folder.orchard(0, &["run", "orchard.toml", "--record", "a.replay"]), 0);
    let framing = ["--area", "0,-10,100,90", "--size", "100", "-o", "a.png"];
    let shot = [&["shot", "a.replay", "--tick", "30"][..], &framing].concat();
    assert_eq!(folder.orchard(0, &shot), 0);
    let own = Image::read(&folder);
    assert_eq!([own.at(10, 7), own.at(10, 17)], [PLAYER_1, PLAYER_2]);

    // The last tick has a checkpoint, which needs no game.
    folder.json(&format!("shot a.replay {}", framing.join(" ")), 0);
    assert_eq!(Image::read(&folder).at(40, 7), PLAYER_1);
    assert!(folder.refusal("shot a.replay --tick 30 -o a.png").contains("own game's program"));
}

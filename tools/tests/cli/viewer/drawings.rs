//! Debug drawings in pictures and pages, and fog beyond its grid.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{Builder, fx};

use super::orchard::HOSTILE;
use super::pictures::Image;
use crate::Folder;

const LIME: [u8; 3] = [0, 0xff, 0];

/// Each player has a post, and sees no other. Player 1's is at (10, 10) and player 2's at (30, 10).
fn define(game: &mut Builder) {
    game.visibility("yard.blind", |_, _, _, _| {});
    game.start_system("yard.start", |tick| {
        for player in tick.players() {
            let post = tick.spawn(player);
            let x = Fixed::from_int(20 * i32::from(player.0) - 10);
            tick.add(post, Transform::at(Vector::new(x, fx!(10), fx!(0))));
        }
    });
    game.drawing("yard.shapes", |view, _, canvas| {
        for (_, &Transform { position, .. }) in view.iter::<&Transform>() {
            canvas.sphere(position + Vector::Z, Fixed::from_int(2 + view.tick() as i32), 0xff00);
            let turn = Quaternion::from_axis_angle(Vector::Z, Fixed::PI / fx!(2));
            canvas.wire_box(position, Vector::new(fx!(1), fx!(8), fx!(1)), turn, 0xff00);
            canvas.line(position, position + Vector::new(fx!(1e6), fx!(1e6), fx!(0)), 0xff00);
            canvas.label(position - Vector::Y * fx!(6), HOSTILE, 0xff00ff);
        }
    });
    game.drawing("yard.broken", |view, _, _| assert!(view.tick() < 2, "too late"));
}

impl Folder {
    /// The status of the yard's own program. Words that name a kind of file are in this folder.
    fn yard(&self, words: &str) -> u8 {
        self.write("yard.toml", "players = 2\nticks = 2");
        let place = |word: &str| match word.rsplit('.').next() {
            Some("toml" | "png" | "html" | "save") => self.0.path().join(word).into_os_string(),
            _ => word.into(),
        };
        samestep_tools::main(["yard"].into_iter().chain(words.split(' ')).map(place), &define)
    }

    /// At 20 pixels a metre, with whole metres in the middles of pixels.
    fn yard_picture(&self, words: &str) -> Image {
        let area = "--area -0.025,-0.025,39.975,19.975 --size 800";
        assert_eq!(self.yard(&format!("shot {words} {area} -o a.png")), 0);
        Image::read(self)
    }

    pub(crate) fn write_drawing_pages(&self) {
        assert_eq!(self.yard("view yard.toml -o yard.html"), 0);
        self.write("far.toml", FAR);
        self.json("view far.toml --draw rts.sight -o far.html", 0);
    }
}

#[test]
fn a_shot_from_the_side_has_z_up() {
    let folder = Folder::new();
    let flags = "--draw yard.shapes --area -0.025,-9.975,39.975,10.025 --size 800 -o a.png";
    for (camera, box_end) in [("side", 360), ("front", 220)] {
        assert_eq!(folder.yard(&format!("shot yard.toml --camera {camera} {flags}")), 0);
        let image = Image::read(&folder);
        // The sphere is a metre above its post, and has a radius of four.
        assert_eq!([image.at(200, 100), image.at(200, 260), image.at(box_end, 190)], [LIME; 3]);
        assert!(image.at(200, 300) != LIME, "{camera}");
    }
}

#[test]
fn a_shot_has_the_drawings_that_are_asked_for_as_its_player_sees_them() {
    let folder = Folder::new();
    let all = folder.yard_picture("yard.toml --draw yard.shapes");
    let [ring, turned_box, line] = [(200, 280), (360, 200), (300, 300)];
    for (x, y) in [ring, turned_box, line] {
        assert_eq!([all.at(x, y), all.at(x + 400, y)], [LIME; 2], "{x}, {y}");
    }
    assert!(all.at(200, 270) != LIME && all.at(310, 300) != LIME);
    let has_label = |image: &Image, x| (x..x + 99).any(|x| image.at(x, 80) == [0xff, 0, 0xff]);
    assert!(has_label(&all, 150) && has_label(&all, 550));

    assert_eq!(folder.yard("run yard.toml --save a.save"), 0);
    for file in ["yard.toml", "a.save"] {
        let seen = folder.yard_picture(&format!("{file} --draw yard.shapes --fog 1"));
        assert!(seen.at(200, 280) == LIME && seen.at(600, 280) != LIME && !has_label(&seen, 550));
    }
    assert!(folder.yard_picture("yard.toml").at(200, 280) != LIME);
    assert_ne!(folder.yard("shot yard.toml --draw yard.broken -o b.png"), 0);
    for command in ["shot a.save -o b.png", "view a.save -o b.html"] {
        let refusal = folder.refusal(&format!("{command} --draw yard.shapes"));
        assert!(refusal.contains("--draw needs the program of the game"), "{refusal}");
    }
}

#[test]
fn the_strategy_modules_draw_a_teams_own_weapons_orders_and_sight() {
    let folder = Folder::with_duel();
    let is_drawn = |id: &str, player: u8, (x, y): (usize, usize)| {
        let words = format!("duel.toml --tick 10 --fog {player}");
        let [before, after] = ["", &format!("--draw {id}")]
            .map(|it| Image::of_duel(&folder, &format!("{words} {it}")));
        (y - 1..=y + 1).any(|y| before.at(x, y) != after.at(x, y))
    };
    for (id, pixel) in
        [("rts.weapons", (84, 290)), ("rts.orders", (400, 160)), ("rts.sight", (84, 318))]
    {
        assert!(is_drawn(id, 1, pixel) && !is_drawn(id, 2, pixel), "{id}");
    }
    for command in ["shot duel.toml -o b.png", "view duel.toml -o b.html"] {
        let refusal = folder.refusal(&format!("{command} --draw rts.sight,rts.order"));
        assert!(refusal.contains("rts.order: this game has no such drawing; it has rts.orders"));
    }
}

/// Without a map, and with player 1's eye far beyond the fog's grid.
const FAR: &str = r#"
players = 2
ticks = 4
settings = { "rts.vision.extent" = 16 }
units.eye = { radius = 0.5, sight = 8 }
spawn = [{ player = 1, unit = "eye", at = [-80, 48] }, { player = 2, unit = "eye", at = [0, 0] }]
"#;

#[test]
fn a_shot_has_fog_beyond_the_grid() {
    let folder = Folder::new();
    folder.write("far.toml", FAR);
    let [all, seen] = ["", "--fog 1"]
        .map(|flag| Image::of_duel(&folder, &format!("far.toml --area -100,40,-60,56 {flag}")));
    assert_eq!(seen.at(470, 170), all.at(470, 170));
    assert!(seen.brightness(750, 170) < all.brightness(750, 170));
}

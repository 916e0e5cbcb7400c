//! `view` and `shot`.

mod drawings;
mod flock;
mod orchard;
mod pages;
mod pictures;
mod terrain;

use std::fs;

pub(crate) use self::orchard::HOSTILE;
pub(crate) use self::pages::BATTLE;
use crate::Folder;

/// A corridor with a pond. Player 1's archer walks up to player 2's post and shoots it down.
const DUEL: &str = r#"
map = "duel.map"
players = 2
ticks = 240

[units.archer]
radius = 0.5
speed = 4
health = 50
sight = 8
weapon = { range = 6, damage = 10, cooldown = 0.5 }

[units.post]
radius = 1
health = 100
sight = 4

[[spawn]]
player = 1
unit = "archer"
at = [4, 8]

[[spawn]]
player = 2
unit = "post"
at = [32, 8]
group = "<i>guard</i>"

[[order]]
tick = 10
player = 1
attack_move = [30, 8]

[regions]
post = { from = [28, 4], to = [36, 12] }

[variables]
falls = 0

[[trigger]]
name = "fall"
on = "unit dies"
do = ['set falls += 1', 'message "<b>Tombé</b>"', 'victory killer_owner']
"#;

impl Folder {
    fn with_duel() -> Self {
        let folder = Self::new();
        let (pond, open) = (format!("WWWW{}\n", ".".repeat(36)), format!("{}\n", ".".repeat(40)));
        let rows = pond.repeat(3) + &open.repeat(13);
        folder.write("duel.map", format!("type octile\nheight 16\nwidth 40\nmap\n{rows}"));
        folder.write("duel.toml", DUEL);
        folder
    }

    pub(crate) fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }
}

#[test]
fn bad_input_is_refused_and_nothing_is_lost() {
    let folder = Folder::with_duel();
    folder.json("run duel.toml --ticks 9 --record a.replay --save a.save", 0);
    folder.json("run duel.toml --ticks 8 --save b.save", 0);
    folder.write("noise.bin", [0xff, 0, 1]);
    folder.write("endless.toml", "players = 1");
    let replay = folder.bytes("a.replay");
    for (arguments, cause) in [
        ("view a.replay -o ./a.replay", "it is an input"),
        ("shot a.replay -o a.replay", "it is an input"),
        ("view a.replay -o nowhere/a.html", "its folder does not exist"),
        ("view a.replay -o levels", "it is a folder"),
        ("view missing.replay -o a.html", "missing.replay"),
        ("view noise.bin -o a.html", "not a Samestep scenario, snapshot or replay"),
        ("view a.replay --to 10 -o a.html", "--to 10 is outside its ticks, 0 to 9"),
        ("view a.replay --from 5 --to 4 -o a.html", "--from 5 is after the last tick, 4"),
        ("view a.replay --seed 3 -o a.html", "change only a scenario"),
        ("view a.save b.save -o a.html", "b.save: it holds only tick 8"),
        ("view a.save duel.toml -o a.html", "a scenario cannot be compared"),
        ("view endless.toml -o a.html", "pass --to"),
        ("shot a.save --tick 3 -o a.png", "--tick 3 is outside its ticks, 9 to 9"),
        ("shot duel.toml --fog 3 -o a.png", "the players are 1 to 2"),
        ("shot duel.toml --area 5,5,1,9 -o a.png", "the least coordinates"),
    ] {
        let refusal = folder.refusal(arguments);
        assert!(refusal.contains(cause), "{arguments}: {refusal}");
    }
    assert_eq!(folder.bytes("a.replay"), replay);
    assert!(["a.html", "a.png"].iter().all(|name| !folder.0.path().join(name).exists()));
}

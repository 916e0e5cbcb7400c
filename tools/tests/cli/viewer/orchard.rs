//! A game without the strategy modules, with awkward values and a desync that can be planted.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Entity, Player, Subject, Tick, enumeration, fx, record};

use crate::Folder;

/// It would run if it were taken for markup, and shows if it is taken for a slot of the template.
pub(crate) const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!--%STYLE%";

const SCENARIO: &str = r#"
players = 2
ticks = 60

[[command]]
tick = 20
player = 2
type = "orchard.shake"
fields = { strength = 7 }
"#;

enumeration! {
    pub struct Sort: u8 {
        APPLE = 0,
        PEAR = 7,
    }
}

record! {
    struct Fruit = "orchard.fruit" {
        ripeness: Fixed,
        serial: u64,
        neighbour: Entity,
        seeds: i32,
        sorts: [Sort; 4],
    }

    struct Bruise = "orchard.bruise" { depth: Fixed }
    struct Bell = "orchard.bell" { peal: u32 }
    struct Harvest = "orchard.harvest" { shaken: u32 }
    struct Shake = "orchard.shake" { strength: u32 }
    struct Cry = "orchard.cry" { words: [u8; 48] }
}

/// Six fruit in a column, 10 m apart, roll east at a metre a tick. The last is picked on tick 40.
/// On tick 30, `slip` moves the fourth south by so many metres and gives it as many seeds.
fn define(game: &mut Builder, slip: i32) {
    game.component::<Fruit>();
    game.list::<Bruise>();
    game.singleton::<Harvest>();
    game.event::<Cry>(None);
    game.on_message::<Bell>(|_, _| {});
    game.start_system("orchard.plant", plant);
    game.on_command::<Shake>(|tick, shake| {
        tick.singleton_mut::<Harvest>().shaken += shake.strength;
        tick.emit(Subject::World, Cry { words: HOSTILE.as_bytes().try_into().unwrap() });
    });
    game.parallel_system::<(&mut Transform, &mut Fruit)>("orchard.roll", |_, (at, fruit)| {
        at.position.x += fx!(1);
        fruit.ripeness = fruit.ripeness * fx!(1.37) - fx!(0.1);
    });
    game.system("orchard.tend", move |tick| {
        let fruit: Vec<_> = tick.iter::<&Fruit>().map(|(entity, _)| entity).collect();
        if tick.tick() == 30 {
            tick.get_mut::<Transform>(fruit[3]).unwrap().position.y += Fixed::from_int(slip);
            tick.get_mut::<Fruit>(fruit[3]).unwrap().seeds += slip;
        } else if tick.tick() == 40 {
            tick.destroy(fruit[5]);
        }
    });
}

fn plant(tick: &mut Tick<'_>) {
    let mut neighbour = Entity::NULL;
    for row in 0..6 {
        let fruit = tick.spawn(Player(1 + row as u8 % 2));
        let place = Vector::new(fx!(-20), Fixed::from_int(10 * row), fx!(0));
        let (ripeness, sorts) = (Fixed::from_int(row) / fx!(7), [Sort::PEAR; 4]);
        tick.add(fruit, Transform::at(place));
        tick.add(fruit, Fruit { ripeness, serial: u64::MAX, neighbour, seeds: -3, sorts });
        tick.list_mut(fruit).unwrap().push(Bruise { depth: fx!(0.1) });
        neighbour = fruit;
    }
    for peal in [11, 12] {
        tick.start_timer(Entity::NULL, Bell { peal }, 100, 0);
    }
}

impl Folder {
    /// The status of the orchard's own program. Words with a dot are files in this folder.
    pub(crate) fn orchard(&self, slip: i32, words: &[&str]) -> u8 {
        self.write("orchard.toml", SCENARIO);
        let place = |&word: &&str| match word.contains('.') {
            true => self.0.path().join(word).into_os_string(),
            false => word.into(),
        };
        let arguments = ["orchard"].iter().chain(words).chain(&["--json"]).map(place);
        samestep_tools::main(arguments, &|game| define(game, slip))
    }
}

//! Orders as scenarios and triggers write them.

use samestep_core::{Ref, fx};
use samestep_rts::{Order, Task, TaskDetails};

use crate::{Scene, Squad, nth, xy};

const SQUADS: &[Squad<'_>] = &[(1, "gun", 1, [0, 0]), (1, "wagon", 1, [9, 0])];

#[test]
fn each_verb_gives_its_order() {
    let (there, wagon) = (xy(30, 0), |order: Order| order.on(nth(1)).at(xy(9, 0)));
    for (key, words, expected) in [
        ("follow = '1v1'", "follow (units of wagon)[1]", wagon(Order::follow(nth(1)))),
        ("guard = '1v1'", "guard (units of wagon)[1]", wagon(Order::guard())),
        ("approach = '1v1'", "approach (units of wagon)[1]", wagon(Order::approach(fx!(0)))),
        ("enter = '1v1'", "enter (units of wagon)[1]", wagon(Order::enter(nth(1)))),
        ("attack_ground = [30, 0]", "attack_ground to (30, 0)", Order::attack_ground(there)),
        ("unload = [30, 0]", "unload to (30, 0)", Order::unload(there)),
        ("approach = [30, 0], distance = 4", "", Order::approach(fx!(4)).at(there)),
        (
            "guard = [30, 0], formation = 'line', facing = [0, 2], first = true",
            "",
            Order::guard().at(there).in_formation(Ref::new("line")).faced(xy(0, 1)).first(),
        ),
    ] {
        let (name, unit) =
            if key.starts_with("unload") { ("wagon", nth(1)) } else { ("gun", nth(0)) };
        let entry = format!("order = [{{ tick = 1, player = 1, group = '{name}', {key} }}]");
        let trigger = format!(
            "trigger = [{{ name = 'a', on = 'tick 1', do = 'order units of {name} {words}' }}]"
        );
        for text in
            [Some(&entry), Some(&trigger).filter(|_| !words.is_empty())].into_iter().flatten()
        {
            let mut field = Scene { squads: SQUADS, text, ..Scene::default() }.start();
            field.step();
            assert_eq!(field.read::<Task>(unit).unwrap().kind, expected.kind, "{text}");
            assert_eq!(field.read::<TaskDetails>(unit).unwrap().order, expected, "{text}");
        }
    }
}

#[test]
fn a_mistake_in_an_order_is_named() {
    for (keys, expected) in [
        ("move = [1, 1], formation = 'lien'", "did you mean `line`"),
        ("move = [1, 1], distance = 2", "`move` takes no `distance`"),
        ("follow = '1v1', distance = -1", "expected 0 to 256 metres"),
        ("cast = 'firebal'", "did you mean `fireball`"),
        ("cast = 'fireball'", "target"),
        ("cast = 'haste', target = [1, 1]", "this ability takes no `target`"),
        ("perform = 'dig'", "dig"),
        ("stop = true, queued = true, first = true", "first"),
    ] {
        let text = &format!("order = [{{ tick = 1, player = 1, {keys} }}]");
        let error = Scene { squads: SQUADS, text, ..Scene::default() }.try_start().err().unwrap();
        let message = error.to_string();
        let first_line = message.lines().next().unwrap();
        assert!(first_line.starts_with("a.toml:4:") && first_line.contains(expected), "{message}");
    }
}

#[test]
fn an_order_for_nobody_is_a_mistake() {
    let text = "trigger = [{ name = 'a', on = 'start', do = 'call rts.order(kind: \"hold\")' }]";
    let error = Scene { squads: SQUADS, text, ..Scene::default() }.try_start().err().unwrap();
    assert!(error.to_string().contains("`rts.order` acts on units; add `on UNITS`"), "{error}");
}

//! What two peers write after a desync, read by the command line.

use std::time::Duration;

use samestep_core::math::Transform;
use samestep_core::{Builder, Player, Setup, fx};
use samestep_lockstep::{
    ClientEvent, ClientOptions, Conditions, MatchOptions, Origin, SimulatedNetwork,
};
use serde_json::json;

use crate::Folder;

/// It spawns on every tick. The faulty build misplaces the unit of tick 40.
fn define(game: &mut Builder, is_faulty: bool) {
    game.system("test.spawn", move |tick| {
        let (unit, mut at) = (tick.spawn(Player(1)), Transform::default());
        at.position.y = if is_faulty && tick.tick() == 40 { fx!(2.5) } else { fx!(2) };
        tick.add(unit, at);
    });
}

#[test]
fn two_peers_bundles_name_the_entity_and_field_and_replay_the_bad_tick() {
    let (folder, mut network) = (Folder::new(), SimulatedNetwork::new(1));
    for number in 0..3 {
        let (mut game, mut options) = (Builder::new(), ClientOptions::default());
        define(&mut game, number == 2);
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(7, 3))));
        network.join(&game.freeze().unwrap(), options, Conditions::new(40 + 100 * number, 0));
    }
    network.run(Duration::from_secs(5), |_, _| {});
    for (number, name) in [(0, "good"), (2, "bad")] {
        while let Some(event) = network.client(number).poll_event() {
            if let ClientEvent::Desync(_, bundle) = event {
                folder.write(name, bundle.unwrap().to_bytes());
            }
        }
    }

    let diff = folder.samestep("diff good bad");
    let line = "after tick 40:\n  entity 39v1 sim.transform.position.y: good 2, bad 2.5\n";
    assert!(diff.status == 1 && diff.output.starts_with(line), "{diff:?}");
    let about = folder.json("inspect good", 0);
    let verdict = ["tick", "seats", "minority", "was_tie"].map(|key| about[key].clone());
    assert_eq!(verdict, [json!(40), json!([1]), json!([3]), json!(false)]);
    let replay = folder.json("replay info bad", 0);
    assert_eq!((&replay["first_tick"], &replay["checkpoints"]), (&json!(39), &json!([39, 40])));

    for (name, is_faulty, status) in [("good", false, 0), ("bad", false, 1), ("bad", true, 0)] {
        let path = folder.0.path().join(name);
        let arguments = ["game", "replay", "verify", path.to_str().unwrap()];
        assert_eq!(samestep_tools::main(arguments, &|game| define(game, is_faulty)), status);
    }
}

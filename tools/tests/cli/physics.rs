//! Scenarios with bodies, in a program whose game has no physics of its own.

use crate::Folder;

const YARD: &str = include_str!("../../../tests/golden/scenarios/yard.toml");
const GOAL: &str = "ticks = 100
body = [
    { box = [20, 20, 1], at = [0, 0, -0.5] },
    { box = [1, 1, 1], mass = 2, at = [0, 0, 3] },
    { box = [2, 2, 2], sensor = true, at = [3, 0, 1] },
]
trigger = [{ name = 'kick', on = 'tick 50', do = 'call sim.physics.strike(body: 2, x: 12)' }]
expect = [
    { tick = 49, that = 'sim.physics.asleep(body: 2) == 1 and sim.physics.z(body: 2) < 0.51' },
    { until = 50, that = 'sim.physics.touches(body: 3, other: 2) == 0' },
    { tick = 51, that = 'sim.physics.speed(body: 2) > 5' },
    { that = 'sim.physics.touches(body: 3, other: 2) == 1 and sim.physics.x(body: 2) > 3' },
]";

#[test]
fn every_kind_of_body_and_joint_passes_the_checks_and_is_saved_and_shown() {
    let folder = Folder::new();
    folder.write("yard.toml", YARD);
    assert_eq!(folder.json("check yard.toml", 0)["ok"], true);
    folder.json("run yard.toml --save yard.snapshot --record yard.replay", 0);
    folder.json("replay verify yard.replay", 0);
    folder.json("shot yard.snapshot --draw sim.physics.joints --size 200 -o yard.png", 0);
    folder.json("view yard.toml -o yard.html", 0);
}

#[test]
fn triggers_strike_bodies_and_expectations_follow_them() {
    let folder = Folder::new();
    folder.write("goal.toml", GOAL);
    assert_eq!(folder.json("test goal.toml", 0)["passed"], 4);
    folder.write("miss.toml", GOAL.replace("x: 12", "y: 12"));
    assert_eq!(folder.json("test miss.toml", 1)["passed"], 3);
}

#[test]
fn a_body_that_the_scenario_lacks_is_a_mistake() {
    let folder = Folder::new();
    for (old, new) in
        [("z(body: 2)", "z(body: 4)"), ("other: 2", "other: 0"), ("body: 2, x", "body: 9, x")]
    {
        folder.write("goal.toml", GOAL.replace(old, new));
        let report = folder.refusal("run goal.toml");
        assert!(report.contains("there is no body") && report.contains("goal.toml"), "{report}");
    }
}

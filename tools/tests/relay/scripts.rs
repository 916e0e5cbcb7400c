//! A scripted match.

use samestep_tests::{repository, require_or_skip};

use crate::*;

#[test]
fn the_mission_is_rejoined_in_the_middle_of_an_await() {
    if !require_or_skip("Clang for WebAssembly", samestep_javascript::has_engine()) {
        return;
    }
    let folder = Folder::new();
    for file in ["mission.toml", "mission.ts", "waves.ts", "pass.map"] {
        fs::copy(repository().join("examples/mission").join(file), folder.path(file)).unwrap();
    }
    let relay = folder.relay("");
    let join = |player| {
        relay.join(&format!(
            "mission.toml --match m --player {player} --token t{player} --save s{player}"
        ))
    };
    let mut clients = [1, 2].map(join);
    // From its start to its victory, the mission is always inside an `await`.
    relay.await_ticks(30);
    clients[1].child.kill().unwrap();
    clients[1] = join(2);
    eventually("the rejoin", || {
        clients[1].errors().contains("going on from a peer's state").then_some(())
    });
    let rejoined_by = relay.metric("ticks_total");
    let results = clients.each_mut().map(|client| client.json(0));
    assert_eq!(results[0]["hash"], results[1]["hash"]);
    let state = folder.samestep("inspect s2 --json").json(0);
    assert!(
        state["winners"][0] == 1 && state["victory_tick"].as_u64() > Some(rejoined_by),
        "{state}"
    );
    assert_eq!(state["storage"]["mission.wavesBeaten"], 2);
}

//! What survives saving, rollback and an edit.

use samestep_core::{SavedSnapshot, Simulation};
use samestep_scripts::{ScriptReport, migrate_scripts};

use crate::{play, require_engine, setup, start, storage};

const COUNTING: &str = r#"
    const seen = new Map();
    const heap = [];
    function* naturals() { for (let n = 0; ; n++) yield n; }
    const numbers = naturals();
    ss.onStart(async () => {
      for (let total = 0; ; ) {
        await ss.waitTicks(3);
        seen.set({}, Math.random());
        heap.push(new Array(5000).fill(total));
        total += numbers.next().value;
        ss.storage.total = total;
        (ss.storage.sizes ??= []).push(seen.size);
      }
    });
"#;

#[test]
fn closures_generators_and_waits_survive_saving_and_rollback() {
    require_engine!();
    let mut straight = start(COUNTING);
    let mut rolled = Simulation::from_snapshot(&straight.snapshot().unwrap());
    let first = straight.snapshot().unwrap();
    for tick in 1..=20 {
        straight.step().unwrap();
        // It runs ahead, where its memory is larger, and comes back.
        let before = rolled.snapshot().unwrap();
        play(&mut rolled, 7);
        rolled.restore(&before).unwrap();
        rolled.step().unwrap();
        if tick % 8 == 0 {
            let saved = SavedSnapshot::from_bytes(&rolled.save().unwrap().to_bytes()).unwrap();
            assert_eq!(ScriptReport::of_snapshot(&saved), ScriptReport::of(&straight.view()));
            rolled =
                Simulation::from_snapshot(&saved.load(straight.definition()).unwrap().snapshot);
        }
        assert_eq!(rolled.hash(), straight.hash(), "tick {tick}");
    }
    assert!(straight.snapshot().unwrap().size() > first.size() + 200_000);
    assert_eq!(storage(&rolled), ["test.sizes=[1,2,3,4,5,6]", "test.total=15"]);
}

#[test]
fn an_edited_script_keeps_only_its_storage() {
    require_engine!();
    let mut simulation = start(COUNTING);
    play(&mut simulation, 10);
    let saved = simulation.snapshot().unwrap();
    let edited = r#"
        ss.storage.version ??= 2;
        ss.onStart(() => console.log("never"));
        ss.at(5, () => console.log("never"));
        ss.onLoad(async (tick) => {
          console.log("loaded", tick, ss.storage.total);
          await ss.waitTicks(2);
          ss.storage.total += 100;
          ss.setVariable("gold", 1);
        });
    "#;
    let migrated = migrate_scripts(&saved, &setup(edited)).unwrap();
    assert_eq!(migrated.changes, ["loaded 10 3"]);
    let loaded = migrated.snapshot.save().unwrap().load(simulation.definition()).unwrap();
    simulation.restore(&loaded.snapshot).unwrap();
    assert_eq!(play(&mut simulation, 10), [""; 0]);
    assert_eq!(storage(&simulation), ["test.sizes=[1,2,3]", "test.total=103", "test.version=2"]);

    let changes = migrate_scripts(&saved, &setup("ss.onStart(() => {})")).unwrap().changes;
    assert!(matches!(&changes[..], [line] if line.contains("no `onLoad`")), "{changes:?}");

    for (script, cause) in [
        ("\nss.onLoad(() => ss.message('hello'))", "test.js:2:"),
        ("ss.onLoad(() => ss.message('hello'))", "`onLoad` cannot change the world"),
        ("ss.onLoad(() => { ss.storage.total = 0; })", "`onLoad` cannot change the storage"),
    ] {
        let refusal = migrate_scripts(&saved, &setup(script)).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

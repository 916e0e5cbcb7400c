//! Calls that fail.

use samestep_core::Simulation;
use samestep_scenario::TriggerReport;

use crate::{module, plan, play, report, require_engine, start, start_with, storage};

#[test]
fn a_throw_undoes_its_call_and_no_other_and_three_disable_it() {
    require_engine!();
    let mut simulation = start(
        r#"let count = 0;
        ss.onTick(() => { count += 1; });
        ss.onTick(() => {
          count += 100;
          ss.storage.spoilt = Math.random();
          ss.spawn(3, "cart", 1, [5, 5]);
          ss.remove(ss.units({ group: "hero" }));
          ss.setVariable("gold", 9);
          ss.onTick(() => console.log("never"));
          console.log("before");
          null.x;
        });
        ss.onTick(() => { ss.storage.count = ++count; });
    "#,
    );
    let log = play(&mut simulation, 5);
    assert_eq!(log.len(), 7, "{log:?}");
    assert!(log[0] == "before" && log[1].starts_with("fault: test.js:11:"), "{log:?}");
    assert_eq!(log[6], "the callback of test.js:3 is disabled after three faults");
    assert_eq!(storage(&simulation), ["test.count=10"]);
    assert_eq!(simulation.view().entity_count(), 1);
    assert_eq!(TriggerReport::of(&simulation).unwrap().variables[0].1, "0");
    let report = report(&simulation);
    assert_eq!(report.faults.iter().map(|fault| fault.tick).collect::<Vec<_>>(), [1, 2, 3]);
    let callback = report.profile.iter().find(|it| it.place == "test.js:3").unwrap();
    assert_eq!((callback.calls, callback.faults, callback.disabled_on), (3, 3, Some(3)));
}

#[test]
fn faults_that_are_far_apart_disable_nothing() {
    require_engine!();
    let mut simulation = start("ss.every(100, () => { throw 'no'; })");
    assert_eq!(play(&mut simulation, 500), ["fault: test.js:1: no"; 5]);
}

#[test]
fn a_throw_after_a_wait_is_undone_and_tried_again() {
    require_engine!();
    let mut simulation = start(
        "ss.onStart(async () => {
          await ss.waitTicks(2);
          ss.storage.tries = (ss.storage.tries ?? 0) + 1;
          if (ss.tick < 3) throw new RangeError('early');
          await Promise.reject(1).catch(() => {});
        });",
    );
    let log = play(&mut simulation, 5);
    assert!(
        matches!(&log[..], [line] if line.contains("test.js:4:") && line.ends_with("RangeError: early")),
        "{log:?}"
    );
    assert_eq!(storage(&simulation), ["test.tries=1"]);
}

#[test]
fn only_the_call_that_spoils_the_storage_is_undone() {
    require_engine!();
    let mut simulation = start(
        "ss.at(1, () => { ss.storage.a = 1; ss.spawn(1, 'cart', 1, [5, 5]); console.log('once'); });
        ss.at(1, () => { ss.storage.b = { inner: new Map() }; });
        ss.at(1, () => { ss.storage.c = 3; });",
    );
    let log = play(&mut simulation, 1);
    assert!(
        log.len() == 2 && log[1].starts_with("fault: test.js:2: TypeError: ss.storage"),
        "{log:?}"
    );
    assert_eq!(storage(&simulation), ["test.a=1", "test.c=3"]);
    assert_eq!(simulation.view().entity_count(), 2);
}

#[test]
fn runaways_are_cut_off_where_they_are_and_the_match_goes_on() {
    require_engine!();
    let runaways = [
        ("for (;;) try { for (;;); } catch {} finally { continue; }", "budget"),
        ("/(a+)+b/.test('a'.repeat(60))", "budget"),
        ("(function deeper() { deeper(); })()", "stack"),
        ("JSON.parse('['.repeat(20000))", ""),
        ("for (const all = []; ; ) all.push(new ArrayBuffer(1 << 18))", "memory"),
        ("(async () => { for (;;) await null; })()", "budget"),
        ("for (;;) ss.spawn(1e9, 'cart', 1, [0, 0])", "budget"),
        ("for (;;) console.log('again')", "budget"),
        ("7n ** 99999n ** 1n", "budget"),
    ];
    let lines = runaways.map(|(code, _)| format!("ss.at(1, () => {{ {code}; }});\n"));
    let script = lines.concat() + "ss.at(5, () => { ss.storage.sound = [3, 1, 2].sort(); });";
    // Each has a tick of its own, so that it has a whole budget.
    let script = (1..).zip(script.lines()).map(|(n, line)| {
        line.replace("at(1,", &format!("at({},", n * 10)).replace("at(5,", "at(200,") + "\n"
    });
    let settings = "[settings]\n'sim.scripts.budget' = 10000000\n'sim.scripts.memory_mib' = 4";
    let mut simulation = start_with(&script.collect::<String>(), settings, |_| {});
    play(&mut simulation, 200);
    let faults = report(&simulation).faults;
    assert_eq!(faults.len(), runaways.len() * 3, "{faults:#?}");
    for ((line, (_, cause)), faults) in (1..).zip(runaways).zip(faults.chunks(3)) {
        assert_eq!(faults[0].tick, line * 10);
        assert!(faults[0].place.starts_with(&format!("test.js:{line}")), "{faults:?}");
        assert!(faults[0].message.contains(cause), "{faults:?}");
    }
    assert_eq!(storage(&simulation), ["test.sound=[1,2,3]"]);
}

#[test]
fn a_mistake_at_the_top_level_refuses_the_start_and_names_its_line() {
    require_engine!();
    for (script, cause) in [
        ("\nlet = = 1", "test.js:2:"),
        ("\n\nss.onEnter('gat', () => {})", "test.js:3:"),
        ("ss.onEnter('gat', () => {})", "did you mean `gate`?"),
        ("ss.message('hello')", "do this in `onStart`"),
    ] {
        let (game, plan) = plan(&module(script), "", |_| {});
        let refusal = Simulation::new(&game, plan.setup().clone()).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

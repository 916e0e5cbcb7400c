//! Scripts.

use samestep_core::config::ConfigError;
use samestep_core::{Builder, Setup};
use samestep_javascript::has_engine;
use samestep_tests::require_or_skip;
use serde_json::Value;

use super::{MIB, assert_limit, assert_refused, capped, capped_by};
use crate::Folder;

fn with_script(script: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", "ticks = 20\nscripts = ['a.js']");
    folder.write("a.js", script);
    folder
}

#[test]
fn runaways_are_contained_within_caps_on_memory_and_time() {
    if !require_or_skip("Clang for WebAssembly", has_engine()) {
        return;
    }
    // It takes about a second of the processor's time.
    capped_by("ulimit -t 60; ", 192, || {
        let folder = with_script(include_str!("../../../../tests/golden/scenarios/runaways.js"));
        let result = folder.json("run a.toml", 0);
        let faults = result["script_faults"].as_array().unwrap();
        let ticks: Value = faults.iter().map(|fault| fault["tick"].clone()).collect();
        assert_eq!(ticks, serde_json::json!([2, 3, 4, 6, 7, 8, 10, 11, 12, 14, 15, 16]));
        assert_eq!(result["storage"]["a.spoilt"], 0);
    });
}

#[test]
fn sizes_and_counts() {
    if !require_or_skip("Clang for WebAssembly", has_engine()) {
        return;
    }
    capped(256, || {
        for (script, cause) in [
            (&*" ".repeat(4 * MIB + 1), "at most 4 MiB together"),
            (
                "for (let n = 0; n <= 256; n++) ss.onEnter({ center: [n, 0], radius: 1 }, () => {})",
                "at most 256",
            ),
            ("ss.storage.text = 'a'.repeat(1 << 20)", "storage holds at most 1 MiB"),
            ("console.log('a'.repeat(2 << 20))", "a request has at most 2 MiB"),
            ("const list = []; list.push(list); ss.center(list)", "nested too deeply"),
            ("let a = 1; for (let n = 0; n < 31; n++) a = [a]; ss.center(a)", "nested too deeply"),
            ("const f = (n) => n && 1 + f(n - 1); f(1000)", "call stack size exceeded"),
            ("new ArrayBuffer(16 << 20)", "out of memory"),
        ] {
            let refusal = with_script(script).refusal("run a.toml");
            assert!(refusal.contains(cause), "{cause}: {refusal:.300}");
        }
        let folder = with_script("for (let n = 0; n <= 4096; n++) ss.at(9, () => {})");
        assert!(
            folder
                .refusal("run a.toml --set sim.scripts.budget=500000000")
                .contains("at most 4096")
        );
        folder.write("a.wasm", b"\0asm\x01\0\0\0");
        folder.write("a.toml", format!("ticks = 1\nscripts = [{}]", "'a.wasm',".repeat(65)));
        assert!(folder.refusal("run a.toml").contains("at most 64 scripts"));
    });
}

#[test]
fn what_a_run_keeps() {
    if !require_or_skip("Clang for WebAssembly", has_engine()) {
        return;
    }
    capped(256, || {
        let run = |script: &str| {
            with_script(script).json("run a.toml --set sim.scripts.budget=1000000000", 0)
        };
        let count = |list: &Value| list.as_array().unwrap().len();
        let chatty = run("console.log('a'.repeat(241));
            for (let n = 0; n < 999; n++) console.log('b');
            ss.onStart(() => { for (let n = 0; n <= 1000; n++) ss.message('c') });");
        assert_eq!([&chatty["log"], &chatty["messages"]].map(count), [1000, 1000]);
        assert_eq!([&chatty["dropped_log"], &chatty["dropped_messages"]], [1, 1]);
        assert_eq!(chatty["log"][0]["text"], "a", "the rest of the line that was split");
        let faulty = run("for (let n = 0; n <= 64; n++) ss.at(1, () => { throw n })");
        assert_eq!(count(&faulty["script_faults"]), 64);
        let long = run(&"ss.at(99, () => {});\n".repeat(1030));
        assert_eq!(count(&long["callbacks"]), 1024 + 1);
    });
}

/// A module that does nothing. It has so many functions, globals, table entries and pages.
fn module([functions, globals, entries, pages]: [usize; 4]) -> Vec<u8> {
    let section = |id: u8, count: usize, entries: &[u8]| {
        let body = [&leb128(count)[..], entries].concat();
        [vec![id], leb128(body.len()), body].concat()
    };
    let parts = [
        b"\0asm\x01\0\0\0".to_vec(),
        section(1, 2, b"\x60\0\0\x60\x02\x7f\x7f\0"),
        section(3, functions, &[vec![0], vec![1; functions - 1]].concat()),
        section(4, 1, &[vec![0x70, 0], leb128(entries)].concat()),
        section(5, 1, &[vec![0], leb128(pages)].concat()),
        section(6, globals, &b"\x7f\0\x41\0\x0b".repeat(globals)),
        section(7, 2, b"\x08ss_start\0\0\x0bss_callback\0\x01"),
        section(10, functions, &b"\x02\0\x0b".repeat(functions)),
    ];
    parts.concat()
}

fn leb128(number: usize) -> Vec<u8> {
    match number {
        0..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], leb128(number >> 7)].concat(),
    }
}

fn set(scripts: &[(&str, &[u8])]) -> Result<(), ConfigError> {
    let mut game = Builder::new();
    samestep_scripts::install(&mut game);
    samestep_scripts::set_scripts(&mut Setup::new(1, 1), &game.freeze()?, scripts)
}

#[test]
fn modules() {
    let sized = |sizes| set(&[("a", &module(sizes))]);
    capped(192, || {
        assert_limit(65_536, "over 65536 functions", |count| sized([count, 0, 0, 1]));
        assert_limit(1024, "over 1024 globals", |count| sized([2, count, 0, 1]));
        assert_limit(65_536, "a table of 65536", |count| sized([2, 0, count, 1]));
        assert_limit(256, "16 MiB of memory", |pages| sized([2, 0, 0, pages]));
        assert_refused(set(&[("a", &vec![0; 16 * MIB + 1])]), "at most 16 MiB");
        let small = module([2, 0, 0, 1]);
        assert_limit(128, "1 to 128 bytes", |size| set(&[(&"a".repeat(size), &small)]));
        let names = Vec::from_iter((1..64).map(|number| number.to_string()));
        assert_limit(48, "3 MiB of memory", |pages| {
            let large = module([2, 0, 0, pages]);
            let others = names.iter().map(|name| (&**name, &small[..]));
            set(&Vec::from_iter(others.chain([("a", &large[..])])))
        });
    });
}

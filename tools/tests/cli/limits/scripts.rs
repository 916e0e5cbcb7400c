//! Scripts.

use samestep_javascript::has_engine;
use samestep_tests::require_or_skip;
use serde_json::Value;

use super::{MIB, capped, capped_by};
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

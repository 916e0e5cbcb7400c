//! The rules of the source's layout: imports run one way, and modules use only what users can.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use samestep_tests::repository;
use walkdir::WalkDir;

/// The crates besides the modules.
const CRATES: [&str; 7] =
    ["benches", "config-fingerprint", "ffi", "lockstep", "sim-core", "tests", "tools"];
const MAX_HIDDEN_ITEMS: usize = 42;

/// Each file of a crate by its path within `src/`, without its comments.
type Sources = BTreeMap<String, String>;

fn sources(folder: &str) -> Sources {
    let root = repository().join(folder).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let code: Vec<_> =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"), code.join("\n"))
    };
    files.filter(|path| path.extension().is_some_and(|end| end == "rs")).map(read).collect()
}

fn modules() -> impl Iterator<Item = String> {
    let folders = fs::read_dir(repository().join("modules")).unwrap();
    folders.map(|folder| format!("modules/{}", folder.unwrap().file_name().display()))
}

fn planted(folder: &str, file: &str, line: &str) -> Sources {
    let mut sources = sources(folder);
    sources.get_mut(file).unwrap().insert_str(0, line);
    sources
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or("")
}

/// The first word of each path that follows `prefix`, within braces too.
fn words_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for rest in code.split(prefix).skip(1) {
        words.push(first_word(rest));
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            if depth == 0 {
                break;
            } else if depth == 1 && matches!(letter, '{' | ',') {
                words.push(first_word(&rest[at + 1..]));
            }
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn import_faults(sources: &Sources) -> Vec<String> {
    let modules: BTreeSet<_> = sources.keys().map(|path| first_word(path)).collect();
    let macros: BTreeSet<_> = sources
        .values()
        .flat_map(|code| words_after(code, "macro_rules! "))
        .filter(|name| !modules.contains(name))
        .collect();
    let (mut imports, mut faults) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new());
    for (path, code) in
        sources.iter().filter(|(path, _)| !["lib.rs", "main.rs"].contains(&&***path))
    {
        // Within a file's own tests, `super` is the file.
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        // An exported macro can be named only from the root, and names all else from there.
        let code = code.replace("$crate::", "");
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        let (own, up) = (first_word(path), "super::".repeat(depth));
        for word in [words_after(&code, "crate::"), words_after(&code, &up)].concat() {
            if macros.contains(word) {
                continue;
            }
            let Some(&word) = modules.get(word) else {
                faults
                    .push(format!("{path} takes `{word}` from the crate's root; name its module"));
                continue;
            };
            if word != own {
                imports.entry(own).or_default().insert(word);
            }
        }
    }
    // What is left when the ends of all chains have been cut off lies on a circle.
    while let Some(end) = imports.iter().find_map(|(&module, used)| {
        let is_used = imports.values().any(|others| others.contains(module));
        (!is_used || !used.iter().any(|other| imports.contains_key(other))).then_some(module)
    }) {
        imports.remove(end);
    }
    faults.extend((!imports.is_empty()).then(|| format!("a circle among {:?}", imports.keys())));
    faults
}

/// The functions, constants and exports that are hidden, but for names that a public one has too.
fn hidden_names(core: &Sources) -> BTreeSet<&str> {
    let (mut hidden, mut public) = (BTreeSet::new(), BTreeSet::new());
    for code in core.values() {
        let (mut is_hidden, mut is_in_hidden_block) = (false, false);
        for whole in code.lines() {
            let line = whole.trim();
            if line.starts_with("#[") {
                is_hidden |= line == "#[doc(hidden)]";
                continue;
            }
            is_in_hidden_block =
                is_hidden && line.starts_with("impl") || is_in_hidden_block && whole != "}";
            let item = line.split_once("fn ").or(line.split_once("const "));
            let name = item.map(|(_, rest)| first_word(rest));
            if !is_hidden && !is_in_hidden_block {
                public.extend(name.filter(|_| line.starts_with("pub ")));
            } else if let Some(path) = line.strip_prefix("pub use ") {
                let names = path.rsplit([':', '{']).next().unwrap().rsplit(" as ").next().unwrap();
                hidden.extend(names.split(',').map(first_word));
            } else {
                hidden.extend(
                    name.or(is_hidden.then(|| first_word(line)).filter(|it| *it != "impl")),
                );
            }
            is_hidden = false;
        }
    }
    &hidden - &public
}

fn hidden_uses(module: &Sources, hidden: &BTreeSet<&str>) -> Vec<String> {
    let is_own = |name: &str| module.values().any(|code| words_after(code, "fn ").contains(&name));
    let mut uses = Vec::new();
    for (path, code) in module {
        let calls =
            code.split('.').filter(|rest| rest[first_word(rest).len()..].starts_with(['(', ':']));
        let imports =
            code.split("use samestep_core").skip(1).flat_map(|rest| rest.split(';').next());
        // A type is reached through the core's path, and anything else through a type or a value.
        let is_type =
            |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let members = words_after(code, "::").into_iter().filter(|name| !is_type(name));
        let imports = imports.flat_map(|list| list.split([',', '{', ':']).map(first_word));
        let names = members
            .chain(calls.map(first_word))
            .chain(imports)
            .chain(words_after(code, "samestep_core::"));
        let found: BTreeSet<_> =
            names.filter(|name| hidden.contains(name) && !is_own(name)).collect();
        uses.extend(found.iter().map(|name| format!("{path} uses `{name}`")));
    }
    uses
}

#[test]
fn imports_name_their_module_and_run_one_way() {
    for folder in modules().chain(CRATES.map(String::from)) {
        assert_eq!(import_faults(&sources(&folder)), [""; 0], "{folder}");
    }
    for (file, line, fault) in [
        ("units/mod.rs", "use crate::{limits::A, combat::Health};", "\"combat\", "),
        ("map/mod.rs", "use super::ground::Ground;", "\"ground\", \"map\""),
        ("map/picture.rs", "use crate::Health;", "map/picture.rs takes `Health`"),
    ] {
        let faults = import_faults(&planted("modules/rts", file, line));
        assert!(faults.len() == 1 && faults[0].contains(fault), "{faults:?}");
    }
}

#[test]
fn modules_use_no_hidden_item_of_the_core() {
    let core = sources("sim-core");
    let count: usize = core.values().map(|code| code.matches("#[doc(hidden)]").count()).sum();
    assert!(count <= MAX_HIDDEN_ITEMS, "sim-core has {count} hidden items");
    let hidden = hidden_names(&core);
    for folder in modules() {
        assert_eq!(hidden_uses(&sources(&folder), &hidden), [""; 0], "{folder}");
    }
    for line in ["use samestep_core::{Tick, Walk};", "tick.begin_walk(&[]);"] {
        assert_eq!(hidden_uses(&planted("modules/rts", "map/mod.rs", line), &hidden).len(), 1);
    }
}

#[test]
fn scenarios_depend_on_no_other_module() {
    let manifest = fs::read_to_string(repository().join("modules/scenario/Cargo.toml")).unwrap();
    let ours: Vec<_> = manifest.lines().filter(|line| line.starts_with("samestep")).collect();
    assert_eq!(ours, ["samestep-core.workspace = true"]);
}

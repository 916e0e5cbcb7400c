//! Commands in the manual name subcommands, flags, packages and files that exist.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::LazyLock;

use samestep_tests::{repository, run_to_success};
use serde_json::Value;

use crate::page::{PAGES, Page, Passage, Rule, blocks};
use crate::{assert_faults_on, assert_none, built};

/// The flags of each subcommand, such as `replay verify`, as `--help` lists them.
static FLAGS: LazyLock<BTreeMap<String, BTreeSet<String>>> = LazyLock::new(|| {
    let mut all = BTreeMap::new();
    let mut waiting = vec![String::new()];
    while let Some(name) = waiting.pop() {
        let mut command = Command::new(built("samestep"));
        let help = run_to_success(command.args(name.split_whitespace()).arg("-h"));
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.map_while(|line| line.split_whitespace().next());
        let listed = listed.filter(|word| *word != "help");
        waiting.extend(listed.map(|word| format!("{name} {word}").trim().to_owned()));
        let flags = help.lines().flat_map(|line| {
            line.split([' ', ',']).filter(|word| !word.is_empty()).take_while(|word| is_flag(word))
        });
        all.insert(name, flags.map(str::to_owned).collect());
    }
    all
});

static WORKSPACE: LazyLock<Value> = LazyLock::new(|| {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(repository()).args(["metadata", "--no-deps", "--format-version=1"]);
    serde_json::from_str(&run_to_success(&mut cargo)).unwrap()
});

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
}

/// The first of these arguments of `samestep` that it would not know.
fn unknown_to_samestep<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let (mut name, mut rest) = (String::new(), arguments);
    let has_subcommands = |name: &str| {
        name.is_empty() || FLAGS.keys().any(|other| other.starts_with(&format!("{name} ")))
    };
    while let [word, later @ ..] = rest
        && has_subcommands(&name)
        && !is_flag(word)
    {
        (name, rest) = (format!("{name} {word}").trim().to_owned(), later);
        if !FLAGS.contains_key(&name) {
            return Some(word);
        }
    }
    rest.iter().copied().find(|word| is_flag(word) && !FLAGS[&name].contains(*word))
}

/// The first package or target that these arguments of `cargo` name, and the workspace lacks.
fn unknown_to_cargo<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let packages = WORKSPACE["packages"].as_array().unwrap();
    let targets = || packages.iter().flat_map(|package| package["targets"].as_array().unwrap());
    arguments.windows(2).find_map(|pair| {
        let is_named = |item: &Value| item["name"] == pair[1];
        let exists = match pair[0] {
            "-p" | "--package" => packages.iter().any(is_named),
            "--test" | "--bench" => targets().any(is_named),
            _ => true,
        };
        (!exists).then_some(pair[1])
    })
}

fn unknown_word(command: &str) -> Option<&str> {
    let is_setting = |word: &&str| word.starts_with("SAMESTEP_") && word.contains('=');
    let words: Vec<_> = command.split_whitespace().skip_while(is_setting).collect();
    let is_missing = |word: &&str| {
        let path = word.rsplit('=').next().unwrap();
        let is_ours = ["examples/", "scripts/", ".ci/"].iter().any(|top| path.starts_with(top));
        is_ours && !path.contains('*') && !repository().join(path).exists()
    };
    let is_command_line = |program: &str| {
        let is_a_games = program.contains('/') && program.ends_with("-tools");
        is_a_games || program.rsplit('/').next() == Some("samestep")
    };
    words.iter().copied().find(is_missing).or_else(|| match &words[..] {
        // Not a command, but the first line of a manifest.
        ["samestep", "manifest", _] => None,
        ["cargo", "run", "--release", "--", arguments @ ..] => unknown_to_samestep(arguments),
        ["cargo", arguments @ ..] => unknown_to_cargo(arguments),
        [program, arguments @ ..] if is_command_line(program) => unknown_to_samestep(arguments),
        _ => None,
    })
}

fn faults(pages: &[Page]) -> Vec<String> {
    let mut faults = Vec::new();
    let mut check = |passage: &Passage, prompt: &str| {
        let text = passage.text.replace("\\\n", " ");
        let lines = text.lines().filter_map(|line| line.strip_prefix(prompt));
        let commands = lines.flat_map(|line| line.split('#').next().unwrap().split(['&', '|']));
        let unknown = commands.filter_map(unknown_word);
        faults.extend(unknown.map(|word| passage.fault(format!("there is no `{word}`"))));
    };
    for (rule, block) in blocks(pages) {
        match rule {
            Rule::Shell => check(block, ""),
            Rule::Transcript | Rule::TutorialRun => check(block, "$ "),
            _ => {}
        }
    }
    pages.iter().flat_map(|page| &page.inline_code).for_each(|code| check(code, ""));
    faults
}

#[test]
fn commands_name_only_what_exists() {
    assert_none(&faults(&PAGES));
    let planted = "```sh\nsamestep run a --ticks 1 && build/game-tools run a --tick 1\n```\n\
                   `samestep replay verify F --json`\n\
                   `samestep replay prove F`\n\
                   `cargo test -p samestep-nothing`\n\
                   `samestep run examples/nothing.toml`";
    assert_faults_on(&[2, 5, 6, 7], &faults(&Page::planted(planted)));
}

#[test]
fn the_manual_has_every_subcommand_and_long_flag() {
    let manual = PAGES.iter().filter(|page| page.path.starts_with("docs/"));
    let code: Vec<_> = manual.flat_map(|page| &page.inline_code).map(|code| &code.text).collect();
    let mut missing = Vec::new();
    for (name, flags) in &*FLAGS {
        if !code.iter().any(|text| text.starts_with(&format!("samestep {name}"))) {
            missing.push(format!("the manual lacks `samestep {name}`"));
        }
        let is_shown =
            |flag: &str| code.iter().any(|text| text.split(' ').any(|word| word == flag));
        let lost = flags.iter().filter(|flag| flag.starts_with("--") && !is_shown(flag));
        missing.extend(lost.map(|flag| format!("the manual lacks `{flag}` of `{name}`")));
    }
    assert_none(&missing);
}

//! Samples in C++, Rust and TOML, and excerpts of other files.

use std::fs;
use std::path::Path;
use std::process::Command;

use samestep_tests::{Compiler, Program, repository, tools_archive};

use crate::page::{PAGES, Page, Passage, Rule, blocks, blocks_with};
use crate::{assert_faults_on, assert_none, built, empty_folder};

#[test]
fn a_rule_covers_every_block() {
    let uncovered = |pages| -> Vec<_> {
        let fault = |block: &Passage| block.fault("no rule covers it; see docs/contributing.md");
        blocks_with(pages, Rule::Unknown).map(fault).collect()
    };
    assert_none(&uncovered(&PAGES));
    let planted = Page::planted("```\n```\n```c++\n```\n```cpp file=a.cpp\n```\n```text\n```");
    assert_faults_on(&[2, 4, 6], &uncovered(&planted));
}

/// One translation unit, whose errors point into the Markdown.
fn cpp_samples(pages: &[Page]) -> Program {
    let mut includes = "#include \"tests/cpp/manual/context.hpp\"\n".to_owned();
    let mut samples = String::new();
    for (number, (rule, block)) in blocks(pages).enumerate() {
        let (open, close) = match rule {
            Rule::CppStatements => ("void body() {", "}"),
            Rule::CppDeclarations => ("", ""),
            _ => continue,
        };
        samples += &format!("namespace sample_{number} {{ {open}\n");
        for (line, text) in (block.line..).zip(block.text.lines()) {
            let part = if text.starts_with("#include") { &mut includes } else { &mut samples };
            *part += &format!("#line {line} \"{}\"\n{text}\n", block.page);
        }
        samples += &format!("{close} }}\n");
    }
    // A sample may declare a name that the context has too, and may leave its results unused.
    let flags = ["-I.", "-Wno-shadow", "-Wno-unused"];
    Program::from_text(Compiler::Gxx, &(includes + &samples)).flags(flags)
}

#[test]
fn cpp_samples_compile() {
    cpp_samples(&PAGES).assert_compiles();
    let message = cpp_samples(&Page::planted("```cpp\nsim.tick();\nsim.tock();\n```"));
    let message = message.compile_error();
    assert!(message.contains("docs/planted.md:3:") && message.contains("tock"), "{message}");
}

/// Compiles against the crates that the workspace has built.
pub(crate) fn rustc(source: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.current_dir(repository()).arg(source).args(["--edition=2024", "-Dwarnings"]);
    for name in ["samestep", "samestep_tools"] {
        let library = built(&format!("lib{name}.rlib"));
        command.arg(format!("--extern={name}={}", library.display()));
    }
    command.arg(format!("-Ldependency={}", built("deps").display()));
    command
}

fn rust_faults(pages: &[Page]) -> Vec<String> {
    let folder = empty_folder("rust-samples");
    let source = folder.join("sample.rs");
    let fault = |block: &Passage| {
        // The blank lines give the sample the line numbers that it has in its page.
        let (gap, text) = ("\n".repeat(block.line - 1), &block.text);
        let signature = "pub fn body() -> Result<(), Box<dyn std::error::Error>>";
        fs::write(&source, format!("{signature} {{{gap}{text}Ok(()) }}")).unwrap();
        let mut command = rustc(&source);
        command.args(["--crate-type=lib", "--emit=metadata", "--out-dir"]).arg(&folder);
        fault_of(block, &mut command)
    };
    blocks_with(pages, Rule::Rust).filter_map(fault).collect()
}

fn fault_of(block: &Passage, command: &mut Command) -> Option<String> {
    let output = command.output().unwrap();
    (!output.status.success()).then(|| block.fault(String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn rust_samples_compile() {
    assert_none(&rust_faults(&PAGES));
    let planted = "```rust\nsamestep::Builder::new().freeze()?;\n```\n\
                   ```rust\nsamestep::Builder::new().thaw()?;\n```";
    assert_faults_on(&[5], &rust_faults(&Page::planted(planted)));
}

#[test]
fn scenario_samples_play() {
    let game = Program::new(Compiler::Gxx, "tests/cpp/manual/game.cpp");
    let game = game.archive(tools_archive()).build();
    let map = "three-fords.map";
    fs::copy(repository().join("examples/scenarios").join(map), game.folder().join(map)).unwrap();
    let scenario = game.folder().join("sample.toml");
    let faults = |pages| -> Vec<_> {
        let fault = |block: &Passage| {
            fs::write(&scenario, "\n".repeat(block.line - 1) + &block.text).unwrap();
            fault_of(block, game.command().arg("run").arg(&scenario).args(["--ticks", "20"]))
        };
        blocks_with(pages, Rule::Scenario).filter_map(fault).collect()
    };
    assert_none(&faults(&PAGES));
    let planted = Page::planted("```toml\nseed = 1\n```\n```toml\nsead = 1\n```");
    assert_faults_on(&[5], &faults(&planted));
}

/// A fault unless each paragraph stands in the file, line for line but for indentation.
pub(crate) fn excerpt_fault(block: &Passage, file: &Path) -> Option<String> {
    let trimmed = |text: &str| -> String {
        text.lines().fold("\n".to_owned(), |lines, line| lines + line.trim() + "\n")
    };
    let whole = trimmed(&fs::read_to_string(file).unwrap_or_default());
    let stray = block.text.split("\n\n").find(|paragraph| !whole.contains(&trimmed(paragraph)))?;
    Some(block.fault(format!("{} does not have\n{stray}", file.display())))
}

#[test]
fn excerpts_stand_in_their_files() {
    let faults = |pages| -> Vec<_> {
        let fault = |(rule, block): &(Rule, Passage)| match rule {
            Rule::Excerpt(path) => excerpt_fault(block, &repository().join(path)),
            _ => None,
        };
        blocks(pages).filter_map(fault).collect()
    };
    assert_none(&faults(&PAGES));
    let planted = "```toml from=Cargo.toml\n  [workspace]\n```\n\
                   ```toml from=Cargo.toml\n[workspace]\n\nworkspace]\n```";
    assert_faults_on(&[5], &faults(&Page::planted(planted)));
}

//! `samestep lint`: what can desync, found in source code.

mod declarations;
mod draws;
mod names;
mod rule;
mod source;
mod tokens;

use std::path::{Path, PathBuf};

use serde_json::json;

use self::source::{Language, Lines};
use crate::failure::Failure;
use crate::output::{Format, print};
use crate::terminal::one_line;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Source files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(serde::Serialize)]
struct Finding {
    file: String,
    line: usize,
    column: usize,
    rule: &'static str,
    advice: &'static str,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let files = source::files_in(&arguments.paths)?;
    let mut findings = Vec::new();
    for (path, language) in &files {
        findings.extend(lint_file(path, *language)?);
    }
    if arguments.format.json {
        print(json!({"ok": findings.is_empty(), "files": files.len(), "findings": findings}))?;
    } else {
        for Finding { file, line, column, rule, advice } in &findings {
            print(format_args!("{}:{line}:{column} {rule} {advice}", one_line(file)))?;
        }
    }
    Ok(if findings.is_empty() { Verdict::Fine } else { Verdict::Differs })
}

/// The first finding of each rule on each line that is not exempt.
fn lint_file(path: &Path, language: Language) -> Result<Vec<Finding>, Failure> {
    let text = source::read(path)?;
    let parsed = tokens::parse(&text, language).map_err(|cause| Failure::in_file(path, cause))?;
    let mut faults = Vec::new();
    for code in &parsed.pieces {
        faults.extend(names::faults(code, language));
        faults.extend(declarations::faults(code, language));
        faults.extend(draws::faults(code, language));
    }
    faults.sort();

    let lines = Lines::of(&text);
    let exempt: Vec<usize> = parsed.allowances.iter().map(|&at| lines.number(at)).collect();
    let mut seen = std::collections::BTreeSet::new();
    faults.retain(|&(at, rule)| {
        let line = lines.number(at);
        exempt.binary_search(&line).is_err() && seen.insert((line, rule))
    });
    let findings = faults.into_iter().map(|(at, rule)| {
        let (file, (rule, advice)) = (path.display().to_string(), rule.name_and_advice());
        Finding { file, line: lines.number(at), column: lines.column(at), rule, advice }
    });
    Ok(findings.collect())
}

//! `samestep fingerprint`

use std::path::{Path, PathBuf};

use samestep_core::config::Difference;
use serde_json::json;

use crate::definition::Define;
use crate::failure::Failure;
use crate::loading::{Loaded, Overrides, read_scenario};
use crate::output::{Format, manifest_differences, print};
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
#[command(mut_arg("threads", |threads| threads.hide(true)))]
pub(crate) struct Arguments {
    /// A scenario file
    a: PathBuf,
    /// Another to compare it with; --seed and --set then apply to this one alone
    b: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let Arguments { a, b, overrides, format } = arguments;
    let load = |path: &Path, overrides| Loaded::new(read_scenario(path)?, overrides, define);
    let unchanged = Overrides::default();
    let first = load(a, if b.is_some() { &unchanged } else { overrides })?;
    let second = b.as_ref().map(|b| load(b, overrides)).transpose()?;
    let differences = second.map(|second| compare(&first, &second)).unwrap_or_default();
    let manifest = first.definition.manifest();
    let fingerprint = manifest.fingerprint().to_string();
    match b {
        _ if format.json => print_json(&fingerprint, &differences)?,
        None => print(format_args!("{manifest}fingerprint {fingerprint}"))?,
        Some(_) if differences.is_empty() => {
            print(format_args!("same manifest and set-up\nfingerprint {fingerprint}"))?;
        }
        Some(b) => {
            let [a, b] = labels(a, b);
            differences.iter().try_for_each(|difference| print(difference.describe(&a, &b)))?;
        }
    }
    Ok(if differences.is_empty() { Verdict::Fine } else { Verdict::Differs })
}

fn compare(a: &Loaded, b: &Loaded) -> Vec<Difference> {
    let mut differences = a.definition.manifest().compare(b.definition.manifest());
    differences.extend(a.plan.setup().compare(b.plan.setup(), &a.definition));
    code_in_words(differences, a.scenario.compare_triggers(&b.scenario))
}

/// Puts `in_words` in place of the differences in the bytes of parsed triggers, and one
/// difference in place of those in the scripts' bytes.
pub(super) fn code_in_words(
    mut differences: Vec<Difference>,
    in_words: Vec<Difference>,
) -> Vec<Difference> {
    let is_trigger_code = |found: &Difference| found.id.starts_with("rts.trigger_code");
    if differences.iter().any(is_trigger_code) && !in_words.is_empty() {
        differences.retain(|found| !is_trigger_code(found));
        differences.extend(in_words);
    }
    let is_script_code = |found: &Difference| found.id.starts_with("sim.scripts.code");
    if let Some(first) = differences.iter().find(|found| is_script_code(found)) {
        let side = |has: &Option<String>, words: &str| has.as_ref().map(|_| words.to_owned());
        let (a, b) = (side(&first.a, "has one version"), side(&first.b, "another"));
        differences.retain(|found| !is_script_code(found));
        differences.push(Difference::new("set-up", "scripts".to_owned(), a, b));
    }
    differences
}

/// The files' names, if those tell them apart.
pub(super) fn labels(a: &Path, b: &Path) -> [String; 2] {
    match [a, b].map(|path| shown(path.file_name().unwrap_or_default().as_ref())) {
        [a, b] if a == b => ["A".to_owned(), "B".to_owned()],
        names => names,
    }
}

fn print_json(fingerprint: &str, differences: &[Difference]) -> Result<(), Failure> {
    let (ok, differences) = (differences.is_empty(), manifest_differences(differences));
    print(json!({ "ok": ok, "fingerprint": fingerprint, "differences": differences }))
}

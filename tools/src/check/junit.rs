//! A report in the XML that CI services read.

use std::path::Path;

use super::{CheckReport, CheckResult};

pub(super) fn render(report: &CheckReport, scenario: &Path) -> String {
    let name = escape(&scenario.display().to_string());
    let count = |is: fn(&&CheckResult) -> bool| report.checks.iter().filter(is).count();
    let totals = format!(
        r#"tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3}""#,
        report.checks.len(),
        count(|result| result.finding.is_some()),
        count(|result| result.skipped),
        report.checks.iter().fold(0.0, |sum, result| sum + result.seconds),
    );
    let cases: String = report.checks.iter().map(|result| case(result, &name)).collect();
    let coverage = escape(&report.coverage_lines().join("\n"));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{name}\" {totals}>\n{cases}    \
         <system-out>{coverage}</system-out>\n  </testsuite>\n</testsuites>\n"
    )
}

fn case(
    CheckResult { name, seed, skipped, seconds, finding }: &CheckResult,
    suite: &str,
) -> String {
    let outcome = match finding {
        Some(finding) => {
            let (message, text) = (escape(&finding.headline()), escape(&finding.to_string()));
            format!("<failure message=\"{message}\">{text}</failure>")
        }
        None if *skipped => "<skipped/>".to_owned(),
        None => String::new(),
    };
    format!(
        "    <testcase classname=\"{suite}\" name=\"{name}, seed {seed}\" \
         time=\"{seconds:.3}\">{outcome}</testcase>\n"
    )
}

/// XML has no way to write most control characters, so they are replaced.
fn escape(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '<' | '>' | '"' => format!("&#{};", u32::from(letter)),
        '\n' | '\t' | ' '..='\u{fffd}' | '\u{10000}'.. => letter.to_string(),
        _ => char::REPLACEMENT_CHARACTER.to_string(),
    };
    text.chars().map(escape).collect()
}

//! Reports in the XML that CI services read.

use std::path::Path;

use crate::destination::{Claims, Destination, REPORT};
use crate::failure::Failure;

/// Where a report goes, if one is wanted.
pub(crate) struct ReportFile(Option<Destination>);

impl ReportFile {
    pub(crate) fn new(path: Option<&Path>, mut claims: Claims) -> Result<Self, Failure> {
        claims.claim_any(path, REPORT).map(Self)
    }

    /// Writes a report of a crash in advance, since nothing can be written if game code does crash.
    pub(crate) fn begin(&self, scenario: &Path, case: &str) -> Result<(), Failure> {
        // A pipe cannot be overwritten later.
        if !self.0.as_ref().is_some_and(Destination::is_file) {
            return Ok(());
        }
        let cause = "the program ended here, by a crash, a signal or an error; see its output";
        let result = CaseResult::Error(cause.to_owned());
        let cases = vec![Case { name: case.to_owned(), seconds: 0.0, result }];
        self.finish(&[Suite { name: scenario.display().to_string(), cases, notes: String::new() }])
    }

    pub(crate) fn finish(&self, suites: &[Suite]) -> Result<(), Failure> {
        self.0.as_ref().map_or(Ok(()), |file| file.write(render(suites).as_bytes()))
    }
}

/// The tests of one scenario.
pub(crate) struct Suite {
    pub(crate) name: String,
    pub(crate) cases: Vec<Case>,
    pub(crate) notes: String,
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) seconds: f64,
    pub(crate) result: CaseResult,
}

pub(crate) enum CaseResult {
    Passed,
    Skipped,
    Failed {
        headline: String,
        details: String,
    },
    /// It could not be run.
    Error(String),
}

fn render(suites: &[Suite]) -> String {
    let suites: String = suites.iter().map(suite).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn suite(Suite { name, cases, notes }: &Suite) -> String {
    let count = |is: fn(&CaseResult) -> bool| cases.iter().filter(|case| is(&case.result)).count();
    let totals = format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        cases.len(),
        count(|result| matches!(result, CaseResult::Failed { .. })),
        count(|result| matches!(result, CaseResult::Error(_))),
        count(|result| matches!(result, CaseResult::Skipped)),
        cases.iter().fold(0.0, |sum, case| sum + case.seconds),
    );
    let (name, notes) = (escape(name), escape(notes));
    let cases: String = cases.iter().map(|one| case(one, &name)).collect();
    format!(
        "  <testsuite name=\"{name}\" {totals}>\n{cases}    \
         <system-out>{notes}</system-out>\n  </testsuite>\n"
    )
}

fn case(Case { name, seconds, result }: &Case, suite: &str) -> String {
    let outcome = match result {
        CaseResult::Passed => String::new(),
        CaseResult::Skipped => "<skipped/>".to_owned(),
        CaseResult::Failed { headline, details } => {
            format!("<failure message=\"{}\">{}</failure>", escape(headline), escape(details))
        }
        CaseResult::Error(cause) => format!("<error>{}</error>", escape(cause)),
    };
    format!(
        "    <testcase classname=\"{suite}\" name=\"{}\" time=\"{seconds:.3}\">{outcome}</testcase>\n",
        escape(name)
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

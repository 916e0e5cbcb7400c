//! Progress, on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::{escape_controls, one_line};

/// A bar that counts `ticks`. It is drawn only on a terminal, and wiped when it is dropped.
pub(crate) fn tick_bar(ticks: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ticks, {eta} left {msg}");
    ProgressBar::new(ticks.into())
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// Prints a line at once, so that it is not lost in a crash.
pub(crate) fn tell(line: impl Display) {
    // If standard error is closed there is nobody to tell.
    let _ = io::stderr().write_all(escape_controls(&format!("{line}\n")).as_bytes());
}

pub(crate) fn warn(warnings: Vec<String>) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {}", one_line(warning))));
}

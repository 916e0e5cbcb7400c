//! Progress, on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts `ticks`. It is drawn only on a terminal, and wiped when it is dropped.
pub(crate) fn tick_bar(ticks: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ticks, {eta} left {msg}");
    ProgressBar::new(ticks.into())
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

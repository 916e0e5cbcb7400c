//! Where the tests find their sources, and put their files.

use std::path::{Path, PathBuf};

/// The top folder of the repository. Relative paths given to this crate start here.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the repository")
}

/// Cargo's `CARGO_TARGET_TMPDIR`, which it tells only to integration tests, not to libraries.
pub fn scratch_folder() -> PathBuf {
    target_folder().join("tmp")
}

pub(crate) fn target_folder() -> PathBuf {
    let test = std::env::current_exe().expect("the test knows its own path");
    test.ancestors().nth(3).expect("tests run from TARGET/PROFILE/deps").to_owned()
}

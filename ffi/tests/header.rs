//! Keeps `include/samestep.h` in step with this crate.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_committed_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    let generated = String::from_utf8(generated).unwrap();

    let path = folder.join("../include/samestep.h");
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    if committed == generated {
        return;
    }
    if env::var_os("SAMESTEP_BLESS").is_some_and(|value| value == "1") {
        return fs::write(&path, generated).unwrap();
    }
    let same_lines = committed.lines().zip(generated.lines()).take_while(|(a, b)| a == b).count();
    panic!(
        "include/samestep.h is stale from line {}. Rewrite it with\n    \
         SAMESTEP_BLESS=1 cargo test -p samestep-ffi --test header",
        same_lines + 1
    );
}

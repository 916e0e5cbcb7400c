//! Joins plain JavaScript to the engine.

use std::collections::BTreeMap;

use serde_json::json;
use wasm_encoder::{CustomSection, Section};

const ENGINE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/engine.wasm"));
const PRELUDE: &str = include_str!("../engine/prelude.js");

/// The magic number and version with which a WebAssembly module begins.
const HEADER_BYTES: usize = 8;
const MARK: &str = "samestep.javascript";

/// The folder from which this build compiled QuickJS, if it did.
pub const QUICKJS_SOURCE: Option<&str> = option_env!("QUICKJS_SOURCE");
/// The Clang with which it did.
pub const CLANG: Option<&str> = option_env!("ENGINE_CLANG");

/// What to tell someone whose build [has no engine](has_engine).
pub const NO_ENGINE: &str = "this program was built without Clang for WebAssembly, so it runs only .wasm scripts. \
    Use the SDK's program, or install Clang and build again: on Debian or Ubuntu `apt install clang-19 lld-19 \
    wasi-libc libclang-rt-19-dev-wasm32`; elsewhere set SAMESTEP_CLANG to the clang of a WASI SDK";

/// Whether this build can make modules.
pub fn has_engine() -> bool {
    !ENGINE.is_empty()
}

/// Whether a file that begins with these bytes was [linked](Sources::link) by this crate.
pub fn is_linked(bytes: &[u8]) -> bool {
    // The section's ID, its size and the length of its name take a byte each.
    bytes.get(HEADER_BYTES + 3..).is_some_and(|rest| rest.starts_with(MARK.as_bytes()))
}

/// A script's files as plain JavaScript modules, by the names that its errors give them.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The file that runs.
    pub entry: String,
    /// Each file's text.
    pub files: BTreeMap<String, String>,
    /// For each file, the file that each of its import specifiers means.
    pub imports: BTreeMap<String, BTreeMap<String, String>>,
}

impl Sources {
    /// One file that imports nothing.
    pub fn single(name: &str, text: &str) -> Self {
        let files = [(name.to_owned(), text.to_owned())].into();
        Self { entry: name.to_owned(), files, imports: BTreeMap::new() }
    }

    /// The WebAssembly module; `None` [without the engine](NO_ENGINE).
    pub fn link(&self) -> Option<Vec<u8>> {
        let sources = json!({ "entry": self.entry, "files": self.files, "imports": self.imports });
        let (header, engine) = ENGINE.split_at_checked(HEADER_BYTES)?;
        let mut module = header.to_vec();
        CustomSection { name: MARK.into(), data: [].as_slice().into() }.append_to(&mut module);
        module.extend(engine);
        for (name, text) in
            [("samestep.prelude", PRELUDE), ("samestep.sources", &sources.to_string())]
        {
            CustomSection { name: name.into(), data: text.as_bytes().into() }
                .append_to(&mut module);
        }
        Some(module)
    }
}

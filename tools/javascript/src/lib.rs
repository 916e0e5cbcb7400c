//! Makes scripts of JavaScript and TypeScript: QuickJS as WebAssembly, with the author's files in a
//! custom section. The module needs nothing else, so a shipped game has none of this crate.

#[cfg(feature = "compiler")]
mod bundle;
#[cfg(feature = "compiler")]
mod declarations;
#[cfg(feature = "compiler")]
mod erasure;
mod linking;

#[cfg(feature = "compiler")]
pub use crate::bundle::{Bundle, bundle, is_source, locate};
#[cfg(feature = "compiler")]
pub use crate::declarations::declarations;
pub use crate::linking::{CLANG, NO_ENGINE, QUICKJS_SOURCE, Sources, has_engine, is_linked};

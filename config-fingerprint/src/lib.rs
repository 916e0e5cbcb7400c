//! Settings, content and the manifest that peers compare.

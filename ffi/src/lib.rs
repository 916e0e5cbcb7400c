//! The C ABI. `include/samestep.h` is generated from this crate.
#![allow(unsafe_code)]

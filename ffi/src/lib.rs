//! The C ABI. `include/samestep.h` is generated from this crate.
#![allow(unsafe_code)]
#![allow(non_camel_case_types, reason = "types bear their C names")]

pub mod files;
pub mod math;

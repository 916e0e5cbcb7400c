//! Packs the C ABI as `libsamestep.a` and its shared twin.

extern crate samestep_ffi;

//! Compiles the C++ half of the bridge.

fn main() {
    let mut bridge = cxx_build::bridge("src/lib.rs");
    bridge.include("../../include").std("c++17");
    // Games are often built without either, and nothing here throws.
    bridge.define("RUST_CXX_NO_EXCEPTIONS", None);
    bridge.flag_if_supported("-fno-exceptions").flag_if_supported("-fno-rtti");
    bridge.compile("samestep_tools_bridge");
    println!("cargo::rerun-if-changed=src/lib.rs");
    println!("cargo::rerun-if-changed=../../include/samestep/detail/tools_game.hpp");
}

//! A game's own orders, formations and effects, from C and C++.

use samestep_tests::{Compiler, Program};

#[test]
fn a_cpp_game_adds_orders_formations_and_effects() {
    Program::new(Compiler::Gxx, "tests/cpp/rts/open_orders.cpp").build().run(&[]);
}

#[test]
fn a_c_game_adds_an_order_and_previews_a_formation() {
    Program::new(Compiler::Gcc, "tests/c/own_orders.c").flag("-pedantic").build().run(&[]);
}

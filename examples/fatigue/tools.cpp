// The whole command line for the game in game.hpp. It links libsamestep_tools.a alone:
//
//     cargo build --release -p samestep-tools-bridge
//     g++ -std=c++17 -Iinclude examples/fatigue/tools.cpp target/release/libsamestep_tools.a
//     ./a.out run examples/scenarios/forced-march.toml

#include <samestep/tools.hpp>

#include "game.hpp"

int main(int argc, char** argv) { return ss::tools::main(argc, argv, fatigue::define); }

// The whole `samestep` command line, for this game.
#include <samestep/tools.hpp>

#include "simulation/game.hpp"

int main(int argc, char** argv) { return ss::tools::main(argc, argv, game::define); }

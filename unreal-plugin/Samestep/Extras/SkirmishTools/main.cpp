// The whole command line for the sample, without the engine. exported.hpp and its scenario come
// from the console command Samestep.Export.
#include <samestep/tools.hpp>

#include "Simulation/skirmish.hpp"
#include "exported.hpp"

int main(int argc, char** argv) {
    return ss::tools::main(argc, argv, [](ss::Builder& game) {
        skirmish::define(game);
        declare_exported(game);
    });
}

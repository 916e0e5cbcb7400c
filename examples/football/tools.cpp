// Samestep's command line, for the football game.
#include <samestep/tools.hpp>

#include "bot.hpp"

int main(int argc, char** argv) { return ss::tools::main(argc, argv, football::define_with_bot); }

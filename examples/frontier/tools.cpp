// Frontier without a window: `run`, `check`, `replay`, `relay` and the other commands.

#include <samestep/tools.hpp>

#include "bot/bot.hpp"

int main(int argc, char** argv) {
    return ss::tools::main(argc, argv, [](ss::Builder& game) {
        frontier::define(game);
        frontier::bot::define(game);
    });
}

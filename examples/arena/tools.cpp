// Samestep's command line, for the arena.
#include <samestep/tools.hpp>

#include "bot.hpp"

int main(int argc, char** argv) {
    return ss::tools::main(argc, argv, [](ss::Builder& game) {
        arena::define(game);
        game.bot("duellist", [bot = arena::Duellist()](ss::BotTurn& turn) mutable {
            turn.hold(bot.think(turn.frame(), turn.player()));
        });
    });
}

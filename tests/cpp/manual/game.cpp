// The command line of a game that has what the manual's scenario samples name.
#include <samestep/tools.hpp>

enum class Faction : std::uint8_t { red, blue };
SAMESTEP_ENUM(Faction, red, blue);

struct Seat {
    Faction faction;
};
SAMESTEP_SEAT(Seat, "game.seat", faction);

struct Tech {
    ss::Fixed seconds;
};
SAMESTEP_TABLE(Tech, "techs", seconds);

struct Research {
    ss::Ref<Tech> tech;
    ss::Vector2 site;
};
SAMESTEP_COMMAND(Research, "game.research", tech, site);

struct Lab {};
SAMESTEP_COMPONENT(Lab, "game.lab");

struct Cargo {
    ss::Fixed capacity;
};
SAMESTEP_COMPONENT(Cargo, "game.cargo", capacity);

static void define(ss::Builder& game) {
    ss::rts::install(game);
    game.component<Cargo>();
    ss::rts::carried<Cargo>(game);
    game.component<Lab>();
    game.seat<Seat>();
    game.table<Tech>();
    game.row("armour", Tech{30});
    game.on_command([](ss::Tick&, ss::Command<Research>) {});
    game.bot("rusher", [](ss::BotTurn&) {});
}

int main(int argc, char** argv) { return ss::tools::main(argc, argv, define); }

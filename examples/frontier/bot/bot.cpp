#include "bot.hpp"

namespace frontier::bot {
namespace {

void add(ss::Builder& game, const char* name, const Style& style) {
    game.bot(name, [style](ss::BotTurn& turn) {
        // A turn's commands have run by the next, even over a network, so none is given twice.
        const bool is_due = turn.tick() % (style.seconds_between_turns * turn.tick_rate()) == 0;
        if (!is_due || turn.singleton<Outcome>().is_over()) return;
        const Survey survey(turn);
        if (survey.depots.empty()) return;
        run_base(turn, survey, style);
        lead_army(turn, survey, style);
    });
}

}  // namespace

void define(ss::Builder& game) {
    Style easy;
    easy.seconds_between_turns = 4;
    easy.workers = 7;
    easy.wave = 5;
    easy.peace_seconds = 170;
    easy.plan = {{30, barracks}, {120, turret}, {240, factory}};
    add(game, "easy", easy);

    Style normal;
    normal.seconds_between_turns = 2;
    normal.workers = 10;
    normal.wave = 8;
    normal.peace_seconds = 120;
    normal.plan = {
        {15, barracks}, {70, turret}, {90, factory}, {140, barracks}, {200, headquarters}};
    add(game, "normal", normal);

    Style hard;
    hard.seconds_between_turns = 1;
    hard.workers = 15;
    hard.wave = 12;
    hard.peace_seconds = 70;
    hard.plan = {{0, barracks},       {40, factory}, {70, barracks},
                 {130, headquarters}, {160, turret}, {190, factory}};
    add(game, "hard", hard);
}

}  // namespace frontier::bot

#include "victory.hpp"

#include "buildings.hpp"
#include "harvesting.hpp"

namespace frontier {
namespace {

bool is_standing(const ss::View& view, ss::Player player) {
    bool has_depot = false;
    view.each(
        [&](ss::Entity depot, const Depot&) { has_depot |= is_working(view, player, depot); });
    return has_depot && view.presence(player) == ss::Presence::present;
}

void keep_score(ss::Tick& tick) {
    if (tick.singleton<Outcome>().is_over()) return;
    const auto score_of = [&](std::uint32_t player) {
        return tick.player_singleton<Score>(static_cast<ss::Player>(player));
    };
    for (const auto& load : tick.events<Delivered>()) {
        if (Score* score = score_of(tick.owner(load.subject.entity())))
            score->harvested += load->ore;
    }
    for (const auto& death : tick.events<rts::Died>()) {
        if (Score* score = score_of(death->owner)) ++score->losses;
        if (death->killer_owner == death->owner) continue;
        if (Score* score = score_of(death->killer_owner)) ++score->kills;
    }
}

void judge(ss::Tick& tick) {
    if (tick.singleton<Outcome>().is_over()) return;
    ss::Player leader = ss::nobody;
    for (ss::Player player = 1; player <= tick.player_count(); ++player) {
        if (!is_standing(tick, player)) continue;
        if (leader == ss::nobody) leader = player;
        if (!tick.are_allies(leader, player)) return;
    }
    tick.singleton<Outcome>() = {tick.tick(), leader};
}

}  // namespace

void define_victory(ss::Builder& game) {
    game.singleton<Outcome>(ss::Audience::all);
    game.player_singleton<Score>(ss::Audience::owner);
    game.system(ss::System("frontier.score").phase(ss::Phase::late), keep_score);
    game.system(ss::System("frontier.victory").phase(ss::Phase::late), judge);
}

}  // namespace frontier

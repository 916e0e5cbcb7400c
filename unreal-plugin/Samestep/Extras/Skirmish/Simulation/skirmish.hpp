// The sample's rules: players score for each soldier that stands on the hill. No engine is needed.
#pragma once

#include <samestep.hpp>

namespace skirmish {

struct Hill {
    ss::Vector2 center = {16, 16};
};
SAMESTEP_SINGLETON(Hill, "skirmish.hill", center);

struct Score {
    std::int64_t points = 0;
};
SAMESTEP_PLAYER_SINGLETON(Score, "skirmish.score", points);

struct Scored {
    std::int64_t points = 0;
};
SAMESTEP_EVENT(Scored, "skirmish.scored", points);

// USkirmishSettings declares these, by reflection.
inline constexpr ss::Setting<ss::Fixed> hill_radius("skirmish.hillradius");
inline constexpr ss::Setting<std::int64_t> points_per_second("skirmish.pointspersecond");

inline void score(ss::Tick& tick) {
    if (tick.tick() % tick.tick_rate() != 0) return;
    const ss::Circle hill{tick.singleton<Hill>().center, tick.get(hill_radius)};
    for (const ss::Neighbor& soldier : tick.find(hill)) {
        Score* total = tick.player_singleton<Score>(tick.owner(soldier.entity));
        if (!total) continue;
        total->points += tick.get(points_per_second);
        tick.emit(soldier.entity, Scored{tick.get(points_per_second)});
    }
}

inline void define(ss::Builder& game) {
    ss::rts::install(game);
    game.module("skirmish", 1);
    game.spatial_index();
    game.singleton<Hill>(ss::Audience::all);
    game.player_singleton<Score>(ss::Audience::all);
    game.event<Scored>(ss::Audience::seen);
    game.system(ss::System("skirmish.score").phase(ss::Phase::late), score);

    ss::rts::UnitType soldier;
    soldier.radius = 0.4_fx;
    soldier.speed = 5;
    soldier.health = 30;
    soldier.weapon.range = 2;
    soldier.weapon.damage = 3;
    game.row("soldier", soldier);
}

}  // namespace skirmish

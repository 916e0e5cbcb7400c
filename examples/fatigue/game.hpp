// Adds fatigue to the strategy modules: marching tires units, and tired units are slow.
#pragma once

#include <samestep.hpp>

namespace fatigue {

struct Stamina {
    ss::Fixed left = 1;  // From 0, spent, to 1, fresh.
};
SAMESTEP_COMPONENT(Stamina, "fatigue.stamina", left);

struct Feed {
    ss::Fixed ration = 0.5_fx;
};
SAMESTEP_COMMAND(Feed, "fatigue.feed", ration);

inline void define(ss::Builder& game) {
    ss::rts::install(game);
    game.module("fatigue", 1);
    const auto drain = game.setting("fatigue.drain", 0.01_fx, {0, 1}, "Stamina spent a second");

    game.start_system(ss::System("fatigue.start").after("rts.units.start"), [](ss::Tick& tick) {
        tick.each([&](ss::Entity unit, const ss::rts::Unit&) { tick.add<Stamina>(unit); });
    });

    game.on_command([](ss::Tick& tick, ss::Command<Feed> feed) {
        if (feed->ration <= 0) return feed.reject();
        for (const ss::Entity unit : feed.entities()) {
            if (auto* stamina = tick.get<Stamina>(unit)) {
                stamina->left = ss::clamp(stamina->left + feed->ration, 0, 1);
            }
        }
    });

    game.parallel_system(
        ss::System("fatigue.tire").phase(ss::Phase::early),
        [drain](ss::Step& step, const ss::Transform& at, const ss::rts::Unit& unit,
                Stamina& stamina, ss::rts::Mover& mover) {
            const bool rests = mover.wanted_velocity == ss::Vector2{};
            const bool wades = ss::rts::terrain(step, at.position.xy()) == ss::rts::Terrain::swamp;
            const int effort = rests ? -2 : wades ? 3 : 1;
            stamina.left = ss::clamp(stamina.left - step.get(drain) * step.dt() * effort, 0, 1);
            mover.speed = step.content(unit.unit_type)->speed * (1 + stamina.left) / 2;
        });
}

}  // namespace fatigue

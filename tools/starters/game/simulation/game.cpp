// The game's rules: each player has some balls, and can push them.
#include "game.hpp"

namespace game {

void define(ss::Builder& builder) {
    builder.module("game", 1);
    const auto balls = builder.setting("game.balls", 10, {1, 10'000}, "Balls for each player");
    const auto drag = builder.setting("game.drag", 0.02_fx, {0, 1}, "Speed lost in a tick");

    builder.start_system("game.start", [balls](ss::Tick& tick) {
        for (ss::Player player = 1; player <= tick.player_count(); ++player) {
            for (int ball = 0; ball < tick.get(balls); ++ball) {
                ss::Transform at;
                at.position = {tick.random().range(-20, 20), ball, 0};
                tick.spawn(player, at, Velocity{});
            }
        }
    });

    builder.on_command([](ss::Tick& tick, ss::Command<Push> push) {
        for (const ss::Entity ball : push.entities()) {
            if (auto* velocity = tick.get<Velocity>(ball)) velocity->value += push->impulse;
        }
    });

    builder.parallel_system("game.move",
                            [drag](ss::Step& step, ss::Transform& at, Velocity& velocity) {
                                at.position += velocity.value * step.dt();
                                velocity.value -= velocity.value * step.get(drag);
                            });
}

}  // namespace game

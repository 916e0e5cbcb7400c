// Pushes a ball, and prints where it is a second later.
#include <cstdio>
#include <samestep.hpp>

struct Velocity {
    ss::Vector value;
};
SAMESTEP_COMPONENT(Velocity, "demo.velocity", value);

struct Push {
    ss::Vector impulse;
};
SAMESTEP_COMMAND(Push, "demo.push", impulse);

void define(ss::Builder& game) {
    auto drag = game.setting("demo.drag", 0.02_fx);
    game.start_system("demo.spawn",
                      [](ss::Tick& tick) { tick.spawn(1, ss::Transform{}, Velocity{}); });
    game.on_command([](ss::Tick& tick, ss::Command<Push> push) {
        for (ss::Entity unit : push.entities())
            if (auto* velocity = tick.get<Velocity>(unit)) velocity->value += push->impulse;
    });
    game.parallel_system("demo.move",
                         [drag](ss::Step& step, ss::Transform& at, Velocity& velocity) {
                             at.position += velocity.value * step.dt();
                             velocity.value -= velocity.value * step.get(drag);
                         });
}

int main() {
    ss::Builder game;
    define(game);
    const ss::Setup setup(/*seed*/ 7, /*players*/ 1);
    auto sim = ss::Simulation::create(game.freeze().value(), setup).value();
    auto viewer = sim.open_viewer(1).value();
    const ss::Entity ball = viewer.take_frame()->poses()[0].entity;

    sim.submit(1, Push{{3, 0, 0}}, {ball});
    while (sim.tick() < 20) sim.step().value();

    const ss::Vector position = viewer.take_frame()->pose(ball)->current.position;
    const double x = position.x.to_f64();  // samestep-allow: only for display
    std::printf("x %.3f, hash %016llx\n", x, static_cast<unsigned long long>(sim.hash()));
}

// The engine's side: it submits commands, steps the simulation and reads frames.
#include <cstdio>

#include "simulation/game.hpp"

int main() {
    ss::Builder builder;
    game::define(builder);
    const ss::Setup setup(/*seed*/ 1, /*players*/ 2);
    auto sim = ss::Simulation::create(builder.freeze().value(), setup).value();
    auto viewer = sim.open_viewer(1).value();
    const ss::Entity ball = viewer.take_frame()->poses()[0].entity;

    sim.submit(1, game::Push{{3, 0, 0}}, {ball}).value();
    while (sim.tick() < 100) sim.step().value();

    const ss::Vector position = viewer.take_frame()->pose(ball)->current.position;
    std::printf("the ball is at x = %.2f\n", position.x.to_f64());
}

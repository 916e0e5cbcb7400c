// The C++ side of benches/systems.rs: runs a round for each byte on standard input, and answers
// with its time in seconds and the state's hash.
#include <chrono>
#include <cstdio>
#include <samestep.hpp>

struct Position {
    ss::Vector value;
};
SAMESTEP_COMPONENT(Position, "bench.position", value);
struct Velocity {
    ss::Vector value;
};
SAMESTEP_COMPONENT(Velocity, "bench.velocity", value);

int main() {
    ss::Builder game;
    game.start_system("bench.spawn", [](ss::Tick& tick) {
        for (int entity = 0; entity < 100'000; ++entity) {
            tick.spawn(1, Position{},
                       Velocity{tick.random().point_in_box3(ss::Box3{{-4, -4, -4}, {4, 4, 4}})});
        }
    });
    game.parallel_system("bench.move",
                         [](ss::Step& step, Position& position, const Velocity& velocity) {
                             position.value += velocity.value * step.dt();
                         });
    auto sim = ss::Simulation::create(game.freeze().value(), ss::Setup(1, 1)).value();
    while (std::getchar() != EOF) {
        const auto start = std::chrono::steady_clock::now();
        sim.step().value();
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        std::printf("%.9f %llu\n", time.count(), static_cast<unsigned long long>(sim.hash()));
        std::fflush(stdout);
    }
}

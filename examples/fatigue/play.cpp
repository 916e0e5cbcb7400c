// Plays a scenario file with the game in game.hpp. It links libsamestep.a alone:
//
//     cargo build --release -p samestep-runtime
//     g++ -std=c++17 -O2 -Iinclude examples/fatigue/play.cpp target/release/libsamestep.a -o play
//     ./play examples/scenarios/forced-march.toml [TICKS [THREADS]]

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <samestep/arguments.hpp>

#include "game.hpp"

namespace {

int fail(const ss::Error& error) {
    std::fprintf(stderr, "error: %s\n", error.message.c_str());
    return 2;
}

bool read_number(const char* text, std::uint32_t& number) {
    const char* end = text + std::strlen(text);
    const auto [stop, error] = std::from_chars(text, end, number);
    return stop == end && error == std::errc{};
}

}  // namespace

int main(int argc, char** argv) {
    std::uint32_t ticks = 0, threads = 1;
    if (argc < 2 || argc > 4 || (argc > 2 && !read_number(argv[2], ticks)) ||
        (argc > 3 && !read_number(argv[3], threads))) {
        std::fprintf(stderr, "usage: play SCENARIO [TICKS [THREADS]]\n");
        return 2;
    }

    auto scenario = ss::Scenario::load(ss::utf8_arguments(argc, argv)[1]);
    if (!scenario) return fail(scenario.error());
    if (argc == 2) ticks = scenario->ticks().value_or(0);

    ss::Builder game;
    fatigue::define(game);
    scenario->configure(game);
    const auto definition = scenario->freeze(game);
    if (!definition) return fail(definition.error());

    const auto plan = scenario->plan(*definition);
    if (!plan) return fail(plan.error());
    auto match = plan->start();
    if (!match) return fail(match.error());
    if (const auto set = match->set_threads(threads); !set) return fail(set.error());

    while (match->tick() < ticks) {
        if (const auto submitted = plan->submit(*match); !submitted) return fail(submitted.error());
        if (const auto stepped = match->step(); !stepped) return fail(stepped.error());
    }

    int tired = 0;
    match->view().each([&](ss::Entity, const fatigue::Stamina& stamina) {
        if (stamina.left * 2 < 1) ++tired;
    });
    std::printf("tick %" PRIu32 ": %d of %zu units are tired\n", match->tick(), tired,
                match->view().entity_count());
    std::printf("hash %016" PRIx64 "\n", match->hash());
}

// A production loop and a parallel aura: their hash must not depend on capacity, threads or jobs.
#include <expect.h>

#include <atomic>
#include <cstring>
#include <samestep.hpp>
#include <thread>

namespace town {

// Both have padding, which `dirty` fills with rubbish.
struct Factory {
    std::uint8_t made;
    ss::Entity newest;
    ss::Fixed progress;
};
SAMESTEP_COMPONENT(Factory, "town.factory", made, newest, progress);
struct Visit {
    bool friendly;
    std::int64_t tick;
};
SAMESTEP_LIST(Visit, "town.visit", friendly, tick);

struct Health {
    std::int32_t points = 50;
};
SAMESTEP_COMPONENT(Health, "town.health", points);
struct Healer {};
SAMESTEP_COMPONENT(Healer, "town.healer");
struct Heal {
    std::int32_t points;
};
SAMESTEP_MESSAGE(Heal, "town.heal", points);

template <class T>
void dirty(T& value, int padding) {
    std::memset(reinterpret_cast<unsigned char*>(&value) + 1, padding, 3);
}

void produce(ss::Tick& tick, int padding) {
    tick.each([&](ss::Entity entity, const Factory&) {
        Factory* factory = tick.get<Factory>(entity);
        const ss::Transform* at = tick.get<ss::Transform>(entity);
        // Enough to open new pages in every column while the two pointers are held.
        for (int unit = 0; unit < 40; ++unit) {
            const ss::Vector2 place =
                tick.random().point_in_circle(ss::Circle{at->position.xy(), 60});
            factory->newest =
                tick.spawn(tick.owner(entity), ss::Transform::at(place.with_z(0)), Health{});
            if (unit % 8 == 0) tick.add<Healer>(factory->newest);
        }
        if (factory->made == 1) tick.spawn(1, *at, Factory{2, {}, 0});
        ++factory->made;
        factory->progress += 0.1_fx;
        dirty(*factory, padding);
        EXPECT(factory == tick.get<Factory>(entity));
    });
}

void aura(ss::Step& step, const ss::Transform& at, const Healer&) {
    for (const ss::Neighbor& other : step.find(ss::Circle{at.position.xy(), 4})) {
        const Health* health = step.get<Health>(other.entity);
        if (!health || health->points > 60) continue;
        step.send(other.entity, Heal{step.random().range(1, 5)});
        step.list<Visit>().push({step.owner(other.entity) == step.owner(), step.tick()});
    }
    if (step.list<Visit>().size() > 12) {
        step.destroy(step.entity());
        step.spawn(step.owner(), at, Health{1});
    }
}

ss::Definition define(int padding) {
    ss::Builder game;
    game.component<Factory>();
    game.component<Health>();
    game.list<Visit>();
    game.spatial_index();
    game.start_system("town.found", [](ss::Tick& tick) {
        for (int x = 0; x < 4; ++x) {
            tick.spawn(x % 2 ? 1 : 2, ss::Transform::at({x * 20, 0, 0}), Factory{});
        }
    });
    game.system("town.produce", [padding](ss::Tick& tick) { produce(tick, padding); });
    game.parallel_system(
        ss::System("town.aura").after("town.produce").looks_up<Health>().edits_list<Visit>(), aura);
    game.on_message([padding](ss::Tick& tick, ss::Message<Heal> heal) {
        // Not commutative, so the order of the messages shows.
        std::int32_t& points = tick.get<Health>(heal.target())->points;
        points = (points * 3 + heal->points) % 97;
        for (Visit& visit : tick.list<Visit>(heal.sender())) dirty(visit, padding);
    });
    return game.freeze().value();
}

template <class Prepare>
std::uint64_t play(int padding, Prepare prepare) {
    auto sim = ss::Simulation::create(define(padding), ss::Setup(3, 2)).value();
    prepare(sim);
    while (sim.tick() < 10) sim.step().value();

    int factories = 0, healed = 0;
    sim.view().each([&](ss::Entity, const Factory& factory) {
        EXPECT(factory.made == 10 && sim.view().has<Health>(factory.newest));
        ++factories;
    });
    sim.view().each([&](ss::Entity, const Health& health) { healed += health.points != 50; });
    EXPECT(factories == 8 && healed > 500 && sim.view().entity_count() > 2048);
    return sim.hash();
}

}  // namespace town

int main() {
    const std::uint64_t hash = town::play(0x00, [](ss::Simulation&) {});
    EXPECT(hash == town::play(0xaa, [](ss::Simulation& sim) { sim.reserve(50'000).value(); }));
    EXPECT(hash == town::play(0x55, [](ss::Simulation& sim) {
               sim.set_threads(8).value();
               sim.set_job_size(61).value();
           }));

    std::atomic<int> jobs_run{0};
    const auto two_threads = [&jobs_run](std::size_t count, ss::Job job) {
        const auto every_other = [&](std::size_t first) {
            for (std::size_t number = first; number < count; number += 2, ++jobs_run) job(number);
        };
        std::thread odd(every_other, std::size_t{1});
        every_other(0);
        odd.join();
    };
    EXPECT(hash ==
           town::play(0xff, [&](ss::Simulation& sim) { sim.set_jobs(2, two_threads).value(); }));
    EXPECT(jobs_run > 0);
    std::printf("%016llx\n", static_cast<unsigned long long>(hash));
}

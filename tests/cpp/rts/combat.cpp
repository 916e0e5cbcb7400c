// Weapons, armour, cloaks and a game's own choice of targets, from C++.

#include <expect.h>

#include <optional>
#include <samestep.hpp>
#include <stdexcept>
#include <string>

namespace {

using namespace ss::rts;

constexpr ss::Entity tank{0, 1}, nearer{1, 1}, further{2, 1}, spy{3, 1};

template <class Define>
ss::Simulation start(Define define) {
    ss::Builder game;
    install(game);
    const auto plate = game.row("plate", ArmourKind{3});
    DamageKind shell;
    shell.against[0] = {plate, 2};
    UnitType armed, target;
    armed.sight = 20;
    armed.weapon.range = 12;
    armed.weapon.damage = 10;
    armed.weapon.wind_up = ss::Fixed(1) / 4;
    armed.weapon.damage_kind = game.row("shell", shell);
    armed.turret.turn_rate = 100;
    armed.extra_weapons[0].weapon.range = 12;
    armed.extra_weapons[0].weapon.damage = 5;
    target.health = 100;
    target.armour = plate;
    const auto tanks = game.row("tank", armed);
    const auto targets = game.row("target", target);
    target.cloaked = true;
    const auto spies = game.row("spy", target);
    game.start_system("test.start", [=](ss::Tick& tick) {
        spawn_unit(tick, 1, tanks, {0, 0});
        spawn_unit(tick, 2, targets, {5, 0});
        spawn_unit(tick, 2, targets, {0, 9});
        spawn_unit(tick, 2, spies, {2, 0});
    });
    define(game);
    return *ss::Simulation::create(*game.freeze(), ss::Setup(7, 2));
}

// What each enemy has lost after each weapon has fired once.
template <class Define>
bool loses(Define define, int by_near, int by_far, int by_spy) {
    auto match = start(define);
    for (int tick = 0; tick < 15; ++tick) EXPECT(match.step());
    const ss::View view = match.view();
    EXPECT(can_hit(view, tank, nearer) && !can_hit(view, nearer, tank));
    EXPECT(view.seen_by(1).is_alive(spy) == (by_spy > 0));
    const auto loss = [&](ss::Entity unit) { return 100 - view.get<Health>(unit)->points; };
    return loss(nearer) == by_near && loss(further) == by_far && loss(spy) == by_spy;
}

void detect(ss::Builder& game) {
    on_new_unit(
        game, "test.detect", UnitStage::ready,
        [](ss::Tick& tick, ss::Entity unit, const UnitType&) { tick.add(unit, Detector{4}); });
}

void hide_the_near(ss::Builder& game) {
    game.visibility("test.reeds", [](const ss::View&, ss::Player, const ss::Sighting& thing) {
        return thing.position.y > 1;
    });
}

void part_the_weapons(ss::Builder& game) {
    on_target_choice(game, "test.part",
                     [](const ss::View&, const Candidate& it) -> std::optional<std::int32_t> {
                         if (it.weapon == 1 && it.target == nearer) return std::nullopt;
                         return it.priority;
                     });
}

void a_hook_that_throws_fails_the_step() {
    auto match = start([](ss::Builder& game) {
        on_target_choice(game, "test.throw", [](const ss::View&, const Candidate&) -> std::int32_t {
            throw std::runtime_error("undecided");
        });
    });
    const auto stepped = match.step();
    EXPECT(!stepped && stepped.error().message.find("undecided") != std::string::npos);
}

}  // namespace

int main() {
    EXPECT(loses([](ss::Builder&) {}, 19, 0, 0));
    EXPECT(loses(detect, 0, 0, 19));
    EXPECT(loses(hide_the_near, 0, 19, 0));
    EXPECT(loses(part_the_weapons, 17, 2, 0));
    a_hook_that_throws_fails_the_step();
}

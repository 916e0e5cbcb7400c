// The arena's rules.
#include "arena.hpp"

namespace arena {
namespace {

constexpr ss::Setting<ss::Fixed> run_speed("arena.run_speed");
constexpr ss::Setting<ss::Fixed> bullet_speed("arena.bullet_speed");
constexpr ss::Setting<std::int32_t> rounds_to_win("arena.rounds_to_win");

struct NextRound {};
SAMESTEP_MESSAGE(NextRound, "arena.next_round");

std::uint32_t ticks(const ss::View& view, ss::Fixed seconds) {
    return ss::ticks_for(seconds, view.tick_rate());
}

void start_round(ss::Tick& tick) {
    tick.each([&](ss::Entity entity, const Fighter&) { tick.destroy(entity); });
    for (ss::Player player = 1; player <= 2; ++player) {
        const ss::Vector place{player == 1 ? -10 : 10, tick.random().fixed_range(-5, 5), 0};
        Fighter fighter;
        fighter.dashes = tick.input<Controls>(player).dashes;
        tick.spawn(player, ss::Transform::at(place), fighter);
    }
    Match& match = tick.singleton<Match>();
    match.round += 1;
    match.is_fighting = true;
}

void start(ss::Tick& tick) {
    if (tick.player_count() != 2) return tick.fail("the arena needs two players");
    tick.spawn(ss::nobody, ss::Transform::at({0, 0, 0}), Wall{{0.5_fx, 1.5_fx}});
    tick.spawn(ss::nobody, ss::Transform::at({-5, 4, 0}), Wall{{1.5_fx, 0.5_fx}});
    tick.spawn(ss::nobody, ss::Transform::at({5, -4, 0}), Wall{{1.5_fx, 0.5_fx}});
    start_round(tick);
}

// A step must be shorter than a fighter's radius, or its centre could end up inside a wall.
ss::Vector2 free_place(const ss::View& view, ss::Vector2 place) {
    view.each([&](ss::Entity, const ss::Transform& at, const Wall& wall) {
        const ss::Vector2 edge = wall.box(at).closest_point(place);
        if (place.is_within(edge, fighter_radius))
            place = edge + (place - edge).with_length(fighter_radius);
    });
    const ss::Vector2 room = half_floor - ss::Vector2{fighter_radius, fighter_radius};
    return ss::Box2::around({}, room).closest_point(place);
}

void control(ss::Tick& tick) {
    const std::uint32_t now = tick.tick();
    tick.each([&](ss::Entity entity, ss::Transform& at, Fighter& fighter) {
        const auto held = tick.input<Controls>(tick.owner(entity));
        if (held.dashes != fighter.dashes && now >= fighter.dash_ready_at) {
            fighter.dash_ends_at = now + ticks(tick, 0.15_fx);
            fighter.dash_ready_at = now + ticks(tick, 1);
        }
        fighter.dashes = held.dashes;
        const ss::Fixed speed = tick.get(run_speed) * (now < fighter.dash_ends_at ? 3 : 1);
        // Input comes from another machine, so its length is not trusted.
        const ss::Vector2 step = held.move.clamp_length(1) * speed * tick.dt();
        at.position = free_place(tick, at.position.xy() + step).with_z(0);
        at.rotation = ss::Quaternion::from_pitch_yaw_roll(0, held.aim, 0);

        if (!held.shoot || now < fighter.reloaded_at) return;
        if (!tick.singleton<Match>().is_fighting) return;
        fighter.reloaded_at = now + ticks(tick, 0.25_fx);
        const ss::Vector2 velocity = ss::Vector2::from_angle(held.aim) * tick.get(bullet_speed);
        tick.spawn(tick.owner(entity), at, Bullet{velocity});
        tick.emit(entity, Shot{});
    });
}

void fly(ss::Tick& tick) {
    tick.each([&](ss::Entity entity, ss::Transform& at, const Bullet& bullet) {
        const ss::Segment path{at.position.xy(), at.position.xy() + bullet.velocity * tick.dt()};
        at.position = path.end.with_z(0);

        bool is_spent = !ss::Box2::around({}, half_floor).contains(path.start);
        tick.each([&](ss::Entity, const ss::Transform& place, const Wall& wall) {
            is_spent = is_spent || path.overlaps_box(wall.box(place));
        });
        tick.each([&](ss::Entity target, const ss::Transform& place, Fighter& fighter) {
            if (is_spent || tick.owner(target) == tick.owner(entity)) return;
            if (!ss::Circle{place.position.xy(), fighter_radius}.overlaps_segment(path)) return;
            is_spent = true;
            tick.emit(target, Hit{--fighter.health});
        });
        if (is_spent) tick.destroy(entity);
    });
}

void referee(ss::Tick& tick) {
    Match& match = tick.singleton<Match>();
    if (!match.is_fighting) return;
    ss::Player survivor = ss::nobody;
    tick.each([&](ss::Entity entity, const Fighter& fighter) {
        if (fighter.health > 0) {
            survivor = tick.owner(entity);
        } else {
            tick.destroy(entity);
            match.is_fighting = false;
        }
    });
    if (match.is_fighting) return;

    tick.each([&](ss::Entity entity, const Bullet&) { tick.destroy(entity); });
    tick.emit(ss::world, RoundOver{survivor});
    Score* score = tick.player_singleton<Score>(survivor);
    if (score && ++score->rounds >= tick.get(rounds_to_win)) {
        tick.singleton<ss::rts::Victory>() = ss::rts::Victory::won_by(survivor, tick.tick());
    } else {
        tick.start_timer({}, NextRound{}, ticks(tick, 0.5_fx));
    }
}

}  // namespace

void define(ss::Builder& game) {
    game.module("arena", 1);
    game.set("sim.tick_rate", "60");
    game.setting("arena.run_speed", 6_fx, {0, 9}, "Metres a second; a dash is three times that");
    game.setting("arena.bullet_speed", 24_fx, {1, 100}, "Metres a second");
    game.setting("arena.rounds_to_win", std::int32_t{3}, {1, 99});

    game.input<Controls>();
    game.component<Fighter>(ss::Audience::all);
    game.component<Bullet>(ss::Audience::all);
    game.component<Wall>(ss::Audience::all);
    game.singleton<Match>(ss::Audience::all);
    game.singleton<ss::rts::Victory>(ss::Audience::all);
    game.player_singleton<Score>(ss::Audience::all);
    game.event<Shot>(ss::Audience::all);
    game.event<Hit>(ss::Audience::all);
    game.event<RoundOver>(ss::Audience::all);

    game.start_system("arena.start", start);
    game.system("arena.control", control);
    game.system(ss::System("arena.fly").after("arena.control"), fly);
    game.system(ss::System("arena.referee").after("arena.fly"), referee);
    game.on_message([](ss::Tick& tick, ss::Message<NextRound>) { start_round(tick); });
}

}  // namespace arena

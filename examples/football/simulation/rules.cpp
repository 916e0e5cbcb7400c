// Running, kicking and scoring.
#include "football.hpp"

namespace football {
namespace {

using ss::physics::Body;
using ss::physics::Character;
using ss::physics::Collider;
using ss::physics::Shape;

constexpr ss::Setting<std::int32_t> goals_to_win("football.goals_to_win");
constexpr ss::Fixed run_speed = 7, jump_speed = 5.5_fx, kick_speed = 13, kick_reach = 1.7_fx;
constexpr ss::Fixed height = 1.8_fx;

struct KickOff {};
SAMESTEP_MESSAGE(KickOff, "football.kick_off");

void place(ss::Tick& tick, ss::Entity entity, ss::Vector position) {
    tick.get<ss::Transform>(entity)->position = position;
    tick.teleport(entity);
}

void kick_off(ss::Tick& tick) {
    Match& match = tick.singleton<Match>();
    match.is_in_play = true;
    place(tick, match.ball, {0, tick.random().fixed_range(-2, 2), 3});
    Body& ball = *tick.get<Body>(match.ball);
    ball.velocity = ball.angular_velocity = {};
    tick.each([&](ss::Entity entity, const Footballer&) {
        const ss::Player player = tick.owner(entity);
        const int back = -direction_of_attack(side_of(player));
        place(tick, entity, {(player <= 2 ? 5 : 11) * back, 0, height});
    });
}

void start(ss::Tick& tick) {
    if (tick.player_count() > most_players) return tick.fail("at most four can play");
    build_pitch(tick);
    Collider leather{Shape::sphere(0.45_fx)};
    leather.restitution = 0.7_fx;
    Body air = Body::dynamic(1);
    air.linear_damping = air.angular_damping = 0.4_fx;
    tick.singleton<Match>().ball =
        tick.spawn(ss::nobody, ss::Transform{}, leather, air, Look{Piece::ball});
    for (ss::Player player = 1; player <= tick.player_count(); ++player) {
        tick.spawn(player, ss::Transform{}, Collider{Shape::capsule(0.45_fx, height)}, Character{},
                   Footballer{}, Look{Piece::footballer});
    }
    kick_off(tick);
}

// Sends every body within reach away from the foot, and a little upwards.
void kick(ss::Tick& tick, ss::Vector from) {
    for (const auto& hit : ss::physics::overlap(tick, {Shape::sphere(kick_reach), {from}})) {
        const ss::Vector2 away = (tick.get<ss::Transform>(hit.entity)->position - from).xy();
        const ss::Vector impulse = away.with_length(1).with_z(0.3_fx) * kick_speed;
        ss::physics::apply_impulse(tick, hit.entity, impulse);
    }
}

void control(ss::Tick& tick) {
    tick.each([&](ss::Entity entity, ss::Transform& at, Character& legs, Footballer& last) {
        const auto held = tick.input<Controls>(tick.owner(entity));
        // Input comes from another machine, so its length is not trusted.
        const ss::Vector2 move = held.move.clamp_length(1);
        legs.walk = (move * run_speed).with_z(0);
        if (move != ss::Vector2{})
            at.rotation = ss::Quaternion::from_pitch_yaw_roll(0, move.angle(), 0);
        if (held.jumps != last.jumps) legs.jump = jump_speed;
        if (held.kicks != last.kicks) kick(tick, at.position);
        last = {held.jumps, held.kicks};
    });
}

void score(ss::Tick& tick, std::size_t side) {
    Match& match = tick.singleton<Match>();
    match.is_in_play = false;
    if (++match.goals[side] < tick.get(goals_to_win)) {
        tick.start_timer({}, KickOff{}, 2 * tick.tick_rate());
        return;
    }
    auto& victory = tick.singleton<ss::rts::Victory>();
    victory = ss::rts::Victory::won_by(ss::nobody, tick.tick());
    const unsigned seated = (1U << tick.player_count()) - 1;
    victory.players = static_cast<std::uint16_t>((0b0101U << side) & seated);
}

void referee(ss::Tick& tick) {
    const Match& match = tick.singleton<Match>();
    for (std::size_t side = 0; side < 2 && match.is_in_play; ++side) {
        for (const ss::Entity inside : ss::physics::touching(tick, match.targets[side])) {
            if (inside == match.ball) score(tick, side);
        }
    }
}

}  // namespace

void define(ss::Builder& game) {
    game.module("football", 1);
    game.set("sim.tick_rate", "60");
    game.setting("football.goals_to_win", std::int32_t{5}, {1, 20});
    ss::physics::install(game);

    game.input<Controls>();
    game.component<Footballer>();
    game.component<Look>(ss::Audience::all);
    game.singleton<Match>(ss::Audience::all);
    game.singleton<ss::rts::Victory>(ss::Audience::all);

    game.start_system("football.start", start);
    game.system("football.referee", referee);
    game.system(ss::System("football.control").after("football.referee"), control);
    game.on_message([](ss::Tick& tick, ss::Message<KickOff>) { kick_off(tick); });
}

}  // namespace football

// The physics module, from C++.

#include <expect.h>

#include <samestep.hpp>
#include <samestep/physics.hpp>

namespace {

using namespace ss::physics;

struct Things {
    ss::Entity floor, ball, wedge, door, lift, pair, walker;
};
SAMESTEP_SINGLETON(Things, "yard.things", floor, ball, wedge, door, lift, pair, walker);

struct Sonar {
    ss::Fixed depth;
};
SAMESTEP_COMPONENT(Sonar, "yard.sonar", depth);

bool is_near(ss::Fixed a, ss::Fixed b) { return ss::abs(a - b) < 0.02_fx; }

ss::Setup yard_setup() {
    ss::Setup setup(7, 1);
    Level level;
    const Shape floor = *level.add_mesh({{-50, -50, 0}, {50, -50, 0}, {0, 80, 0}}, {{0, 1, 2}});
    const Shape wedge = *level.add_hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    EXPECT(floor.kind == ShapeKind::mesh && wedge.index == 1);
    level.store(setup);

    Level more(setup);
    EXPECT(more.add_compound({{wedge, {{-1, 0, 0}}}, {Shape::sphere(1), {{1, 0, 0}}}})->index == 2);
    EXPECT(more.add_height_field({0, 0, 0, 0, 0, hole}, 3, {1, 1})->kind ==
           ShapeKind::height_field);
    const auto flat = more.add_hull({{0, 0, 0}, {1, 0, 0}});
    EXPECT(!flat && flat.error().status == SS_INVALID_ARGUMENT);
    more.store(setup);
    return setup;
}

void start(ss::Tick& tick) {
    const auto put = [&](ss::Vector at, Shape shape, auto... more) {
        return tick.spawn(ss::nobody, ss::Transform::at(at), Collider{shape}, more...);
    };
    const Things made{
        put({}, Shape::stored(ShapeKind::mesh, 0)),
        put({0, 0, 3}, Shape::sphere(0.5_fx), Body::dynamic(2), Sonar{}),
        put({5, 0, 0}, Shape::stored(ShapeKind::hull, 1)),
        put({10, 1, 2}, Shape::cuboid({0.1_fx, 2, 2}), Body::dynamic(10)),
        put({-10, 0, 2}, Shape::capsule(0.5_fx, 2), Body::kinematic()),
        put({0, 10, 2}, Shape::stored(ShapeKind::compound, 2), Body::dynamic(5).in_plane(1)),
        put({5.2_fx, -4, 1}, Shape::capsule(0.4_fx, 1.8_fx), Character{}),
    };
    tick.singleton<Things>() = made;
    const Joint hinge = joint_between(tick, JointKind::hinge, {}, made.door, {10, 0, 2});
    tick.spawn(ss::nobody, hinge.with_limits(-1, 1));
}

void push(ss::Tick& tick) {
    const Things things = tick.singleton<Things>();
    if (tick.tick() == 1) apply_impulse_at(tick, things.door, {30, 0, 0}, {10, 2, 2});
    move_to(tick, things.lift, {{-10, 0, 5}});
    if (tick.tick() == 100) {
        EXPECT(tick.get<Character>(things.walker)->is_on_ground());
        EXPECT(move_character(tick, things.walker, {0, 5, 0})->entity == things.wedge);
    }
    if (tick.tick() == 201) apply_impulse(tick, things.ball, {0, 0, 10});
}

ss::Simulation yard(const ss::System& sonar) {
    ss::Builder game;
    install(game);
    game.singleton<Things>();
    game.component<Sonar>();
    game.start_system("yard.start", start);
    game.system("yard.push", push);
    game.parallel_system(sonar, [](ss::Step& step, const ss::Transform& at, Sonar& own) {
        const auto hit =
            cast_ray(step, {at.position, {0, 0, -1}, 9, Filter::ignoring(step.entity())});
        own.depth = hit ? hit->distance : -1;
    });
    return ss::Simulation::create(game.freeze().value(), yard_setup()).value();
}

void queries_find_what_has_come_to_rest(const ss::View& view, const Things& things) {
    const Ray down = Ray::between({0, 0, 5}, {0, 0, -5});
    EXPECT(cast_ray(view, down)->entity == things.ball &&
           is_near(cast_ray(view, down)->point.z, 1));
    EXPECT(cast_ray_all(view, down).size() == 2 && !cast_ray(view, {{0, 0, 5}, {0, 0, 1}}));
    const auto both = cast_rays(view, {down, {{0, 0, 5}, {0, 0, 1}}});
    EXPECT(both[0].entity == things.ball && both[1].entity == ss::Entity{});
    const ShapeCast roll{Shape::sphere(0.25_fx), {{-3, 0.1_fx, 0.5_fx}}, {1, 0, 0}, 9};
    EXPECT(cast_shape(view, roll)->entity == things.ball);
    EXPECT(cast_shape_all(view, roll).at(1).entity == things.wedge);
    EXPECT(overlap(view, {Shape::sphere(1), {{0, 0, 0.5_fx}}}).size() == 2);
}

}  // namespace

int main() {
    const ss::System sonar = ss::System("yard.sonar").after("yard.push");
    ss::Simulation sim = yard(ss::System(sonar).looks_up<ss::Transform>().looks_up<Collider>());
    for (int tick = 0; tick < 200; ++tick) EXPECT(sim.step());
    const ss::View view = sim.view();
    const Things things = view.singleton<Things>();
    EXPECT(is_near(view.get<Sonar>(things.ball)->depth, 0.5_fx) && is_asleep(view, things.ball));
    EXPECT(touching(view, things.ball) == std::vector<ss::Entity>{things.floor});
    EXPECT(is_near(view.get<ss::Transform>(things.lift)->position.z, 5));
    EXPECT(is_near(view.get<ss::Transform>(things.pair)->position.y, 10));
    const ss::Vector door = center_of_mass(view, things.door);
    EXPECT(is_near(door.distance({10, 0, 2}), 1) && door.x > 10.1_fx && door.y > 0.5_fx);
    queries_find_what_has_come_to_rest(view, things);

    EXPECT(sim.step());
    EXPECT(is_near(velocity_at(view, things.ball, {}).z, 5 + gravity(view).z * view.dt()));
    EXPECT(mass_of(view, Shape::cuboid({1, 2, 3})).volume == 6 && !named_shape(view, "hill"));
    EXPECT(!check_character(view, {}, Collider::sensor({}), {}) &&
           check_character(view, {}, {}, {}));
    const Body feather = Body::dynamic(0);
    EXPECT(check_body(view, {}, nullptr, &feather).error().message.find("mass is 0") == 0);
    EXPECT(check_body(view, {}, view.get<Collider>(things.ball), nullptr) && !check_joint({}));

    const auto undeclared = yard(sonar).step();
    EXPECT(!undeclared && undeclared.error().message.find("looks up") != std::string::npos);
}

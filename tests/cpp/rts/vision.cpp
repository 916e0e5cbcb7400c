// Fog, lines of sight, paths and room to build, from C++.

#include <expect.h>

#include <samestep.hpp>
#include <string>

namespace {

using namespace ss::rts;

constexpr const char* map =
    "type octile\nheight 5\nwidth 9\nmap\n....@....\n....@....\n....@....\n....@....\n.........";
constexpr ss::Entity scout{0, 1}, hidden{1, 1}, hut{2, 1};

struct Report {
    ss::Fixed detour;
    std::int32_t seen = 0, clear = 0;
};
SAMESTEP_COMPONENT(Report, "test.report", detour, seen, clear);

ss::Vector2 centre(int x, int y) { return {ss::Fixed(2 * x + 1) / 2, ss::Fixed(2 * y + 1) / 2}; }

ss::Entity place(ss::Tick& tick, ss::Player owner, ss::Vector2 at) {
    const ss::Entity entity = tick.spawn(owner);
    ss::Transform transform;
    transform.position = {at.x, at.y, 0};
    tick.add(entity, transform);
    return entity;
}

ss::Simulation start(const ss::System& spy) {
    ss::Builder game;
    install(game);
    game.spatial_index();
    game.start_system("test.start", [](ss::Tick& tick) {
        tick.add(place(tick, 1, centre(1, 1)), Sight{9});
        tick.add(scout, Report{});
        place(tick, 2, centre(6, 1));
        tick.add(place(tick, 2, centre(3, 0)), Obstacle{3, 0});
        tick.add(hut, Landmark{5});
    });
    game.parallel_system(spy, [](ss::Step& step, const ss::Transform& at, Report& report) {
        report.detour = find_path(step, ss::Fixed(1) / 4, at.position.xy(), centre(6, 1)).length();
        for (const ss::Neighbor& other : step.find(ss::Box2{{0, 0}, {9, 5}})) {
            const bool is_seen = sees_entity(step, 1, other.entity);
            report.seen += is_seen ? 1 : 0;
            report.clear += line_of_sight(step, at.position.xy(), other.position) ? 1 : 0;
        }
    });
    ss::Setup setup(7, 2);
    EXPECT(set_map(setup, map));
    return *ss::Simulation::create(*game.freeze(), setup);
}

void views_and_frames_agree() {
    auto match = start(ss::System("test.spy").looks_up<FogWord>().looks_up<Obstacle>());
    EXPECT(match.step());
    const ss::View view = match.view();
    const Report& report = *view.get<Report>(scout);
    EXPECT(report.seen == 2 && report.clear == 2 && report.detour > 8 && report.detour < 10);
    EXPECT(sees_point(view, 1, centre(3, 3)) && !has_explored(view, 1, centre(6, 1)));
    EXPECT(sees_entity(view, 2, hidden) && !sees_entity(view.seen_by(1), 2, scout));
    EXPECT(is_free(view, {0, 0, 3, 5}) && !is_free(view, {3, 0}) && !is_free(view, {4, 1}));
    EXPECT(nearest_free(view, ss::Fixed(1) / 2, centre(4, 0)) == centre(5, 0));
    EXPECT(!nearest_free(view, 3, centre(1, 1)) && find_path(view, 3, {}, {}).points.empty());
    const Path wide = find_path(view, 1, {1, 1}, {7, 1});
    EXPECT(!wide.is_complete && wide.points.back().x < 4);

    const ss::Frame frame = *match.open_viewer(1)->take_frame();
    const auto fog = fog_texture(frame);
    EXPECT(fog && fog->grid.width == 9 && fog->texels.size() == 45);
    EXPECT(Fog{fog->texels[9 + 4]} == Fog::visible &&
           fog_at(frame, centre(5, 1)) == Fog::unexplored);
    const auto known = frame.list<LastSeen>(ss::Player{1});
    EXPECT(known.size() == 1 && known[0].entity == hut && known[0].kind == 5);
    EXPECT(known[0].footprint.x == 3 && known[0].owner == 2 && known[0].tick == 1);
    EXPECT(!frame.pose(hidden) && !fog_texture(*match.open_viewer(ss::nobody)->take_frame()));
}

void an_undeclared_question_names_the_mend() {
    const auto fails_for = [](const ss::System& spy, const std::string& id) {
        const auto stepped = start(spy).step();
        return !stepped && stepped.error().message.find("looks up `" + id) != std::string::npos;
    };
    EXPECT(fails_for(ss::System("test.spy").looks_up<FogWord>(), "rts.obstacle"));
    // The fog is a list of the world's, which needs no declaring.
    EXPECT(start(ss::System("test.spy").looks_up<Obstacle>().looks_up<ss::Transform>()).step());
}

}  // namespace

int main() {
    views_and_frames_agree();
    an_undeclared_question_names_the_mend();
}

// Spawning, orders, the map and scenarios, from C++.

#include <expect.h>

#include <samestep.hpp>
#include <string>

namespace {

using namespace ss::rts;

constexpr const char* map =
    "type octile\nheight 6\nwidth 9\nmap\n....@....\n....@.S..\n"
    ".........\n.........\n.........\n.........";
constexpr ss::Ref<UnitType> scout("scout");

struct Arrivals {
    std::int32_t count = 0;
};
SAMESTEP_SINGLETON(Arrivals, "test.arrivals", count);

bool says(const ss::Error& error, const char* text) {
    return error.message.find(text) != std::string::npos;
}

void systems_spawn_and_give_orders() {
    ss::Builder game;
    install(game);
    game.row("scout", UnitType{ss::Fixed(1) / 4, 4});
    game.singleton<Arrivals>();
    game.event<Ordered>(ss::Audience::none);
    game.start_system(ss::System("test.start").after("rts.units.start"), [](ss::Tick& tick) {
        const auto squad = spawn_units(tick, 1, scout, {1, 1}, 3);
        EXPECT(squad.size() == 3 && tick.owner(squad[2]) == 1);
        EXPECT(spawn_unit(tick, 1, scout, {3, 1}));
        EXPECT(!spawn_unit(tick, 2, scout, {3, 1}));
        EXPECT(spawn_units(tick, 1, ss::Ref<UnitType>("tank"), {3, 1}, 2).empty());
        EXPECT(add_modifier(tick, squad[0], Modifier{}));
        EXPECT(!add_modifier(tick, ss::Entity{}, Modifier{}));
        EXPECT(!add_modifier(tick, ss::Player(9), Modifier{}));
        give_order(tick, squad, Order::move_to({7, 1}));
        give_order(tick, {squad[2]}, Order::stop());
        EXPECT(destination(tick, squad[0]) && !destination(tick, squad[2]));
        const auto points = route(tick, squad[0]);
        EXPECT(points.size() > 2 && points.back() == *destination(tick, squad[0]));
        EXPECT(route(tick, squad[2]).empty());
    });
    game.system(ss::System("test.count").phase(ss::Phase::late), [](ss::Tick& tick) {
        for (const auto& arrived : tick.events<Arrived>()) {
            EXPECT(tick.get<ss::Transform>(arrived.subject.entity())->position.x > 5);
            ++tick.singleton<Arrivals>().count;
        }
    });
    ss::Setup setup(7, 1);
    EXPECT(says(set_map(setup, "type hex").error(), "line 1, column 6"));
    EXPECT(set_map(setup, map));
    auto match = *ss::Simulation::create(*game.freeze(), setup);
    EXPECT(match.submit(1, Order::move_to({7, 2}), {ss::Entity{3, 1}}));
    EXPECT(match.step());
    int ordered = 0;
    for (const auto& event : match.view().events<Ordered>()) {
        EXPECT(event.subject.entity() == ss::Entity{3, 1} && event->order.point.y == 2);
        ++ordered;
    }
    EXPECT(ordered == 1);
    EXPECT(match.submit(1, Order::hold().queued(), {ss::Entity{3, 1}}) && match.step());
    const ss::Frame frame = match.open_viewer(1)->take_frame().value();
    const ss::Span<const Task> waiting = queued_tasks(frame, {3, 1});
    EXPECT(waiting.size() == 1 && waiting[0].kind == OrderKind::hold);
    while (match.tick() < 200) EXPECT(match.step());

    const ss::View view = match.view();
    EXPECT(view.singleton<Arrivals>().count == 3);
    EXPECT(view.content_name(scout) == "scout" && view.content_name(ss::Ref<UnitType>()).empty());
    EXPECT(map_size(view)->width == 9 && map_size(view)->height == 6);
    EXPECT(terrain(view, {0, 0}) == Terrain::ground && terrain(view, {6, 1}) == Terrain::swamp);
    EXPECT(terrain(view, {4, 0}) == Terrain::wall && terrain(view, {9, 0}) == Terrain::wall);
    EXPECT(terrain(view, {-ss::Fixed(1) / 2, 0}) == Terrain::wall);
}

void orders_need_the_modules() {
    ss::Builder game;
    game.system("test.order", [](ss::Tick& tick) { give_order(tick, {}, Order::hold()); });
    auto match = *ss::Simulation::create(*game.freeze(), ss::Setup(7, 1));
    EXPECT(!map_size(match.view()) && terrain(match.view(), {-5, 3}) == Terrain::ground);
    EXPECT(says(match.step().error(), "has not installed the strategy modules"));
}

void what_cannot_be_done_is_reported() {
    const auto scenario = ss::Scenario::parse("a.toml", R"(ticks = 5
        units = { scout = { speed = 4 }, tower = {} }
        spawn = [{ player = 1, unit = "scout", at = [0, 0] }, { player = 1, unit = "tower", at = [5, 5] }]
        order = [{ tick = 1, player = 1, move = [9, 0] }, { tick = 6, player = 1, stop = true }])");
    ss::Builder game;
    scenario->configure(game);
    game.parallel_system(ss::System("test.ask").phase(ss::Phase::late).looks_up<Destination>(),
                         [](ss::Step& step, const Unit& unit) {
                             const bool is_scout = unit.unit_type.key == scout.key;
                             EXPECT(destination(step, step.entity()).has_value() == is_scout);
                         });
    const auto plan = scenario->plan(*scenario->freeze(game));
    EXPECT(plan->warnings().size() == 1 && plan->warnings()[0].find("a.toml:4:") == 0);
    auto match = *plan->start();
    EXPECT(match.submit(1, Order::perform(ss::Ref<CustomOrder>("juggle")), {ss::Entity{0, 1}}));
    EXPECT(plan->submit(match) && match.step());
    int reports = 0;
    for (const auto& refused : match.view().events<OrderRefused>()) {
        EXPECT(refused.subject.entity() == ss::Entity{1, 1} && refused->reason == Refusal::unable);
        ++reports;
    }
    for (const auto& rejected : match.view().events<ss::Rejected>()) {
        EXPECT(static_cast<Refusal>(rejected->code) == Refusal::kind);
        ++reports;
    }
    EXPECT(reports == 2);

    ss::Builder twice;
    install(twice, Modules::vision);
    install(twice);
    EXPECT(says(twice.freeze().error(), "installed twice"));
}

void groups_are_found_by_name() {
    auto scenario = *ss::Scenario::parse("in/a.toml", R"(include = "types.toml"
        spawn = [{ player = 1, unit = "scout", at = [0, 0], count = 70, group = "van" }])");
    EXPECT(scenario.needed_file() == std::string("in/types.toml"));
    EXPECT(scenario.give_file(R"(units.scout.speed = 4
        spawn = [{ player = 0, unit = "scout", at = [50, 0], group = "wild" }])"));
    EXPECT(scenario.groups() == std::vector<std::string>{"wild", "van"});
    ss::Builder game;
    scenario.configure(game);
    const auto match = *scenario.plan(*scenario.freeze(game))->start();
    EXPECT(ss::units_in_group(match.view(), "wild") == std::vector{ss::Entity{0, 1}});
    EXPECT(ss::units_in_group(match.view(), "van").size() == 70);
    EXPECT(ss::units_in_group(match.view(), "rear").empty());
}

ss::Result<ss::Simulation> start(const std::string& text) {
    auto scenario = ss::Scenario::parse("in/a.toml", "map = 'a.map'\n" + text);
    if (!scenario) return scenario.error();
    EXPECT(scenario->needed_file() == std::string("in/a.map"));
    EXPECT(says(scenario->file_error("gone"), "in/a.toml:1:7: map: cannot read in/a.map: gone"));
    EXPECT(says(scenario->give_file("?").error(), "in/a.map:1:1: "));
    EXPECT(scenario->give_file(map) && !scenario->needed_file() && !scenario->ticks());
    ss::Builder game;
    scenario->configure(game);
    const auto definition = scenario->freeze(game);
    if (!definition) return definition.error();
    const auto plan = scenario->plan(*definition);
    if (!plan) return plan.error();
    auto match = plan->start();
    if (match) {
        EXPECT(match->hash() == ss::Simulation::create(*definition, plan->setup())->hash());
        scenario->set_seed(1);
        EXPECT(match->hash() != scenario->plan(*definition)->start()->hash());
    }
    return match;
}

void errors_at_every_stage_point_into_the_scenario() {
    const std::string spawn = "[units.a]\n[[spawn]]\nplayer = 1\nat = [1, 1]\n";
    EXPECT(start(spawn + "unit = 'a'")->view().entity_count() == 1);
    EXPECT(says(start("sead = 1").error(), "in/a.toml:2:1: unknown key"));
    EXPECT(says(start("units = 1").error(), "in/a.toml:2:9: units: expected a table"));
    EXPECT(says(start("[units.a]\nspeed = 999").error(), "in/a.toml:3:9: units.a.speed"));
    EXPECT(says(start(spawn + "unit = 'b'").error(), "in/a.toml:6:8: unit"));
    EXPECT(says(start(spawn + "unit = 'a'\ncount = 99").error(), "in/a.toml:7:9: count"));
    EXPECT(says(ss::Scenario::load("absent.toml").error(), "absent.toml: "));
    EXPECT(ss_plan_submit(nullptr, nullptr) == SS_NULL_POINTER);
}

}  // namespace

int main() {
    systems_spawn_and_give_orders();
    orders_need_the_modules();
    what_cannot_be_done_is_reported();
    groups_are_found_by_name();
    errors_at_every_stage_point_into_the_scenario();
}

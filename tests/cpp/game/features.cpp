// The C++ layer's declarations, reads and frames, each used once as a game would use it.
#include <expect.h>

#include <samestep.hpp>

namespace {

enum class Ore : std::uint8_t { iron, gold = 4 };
SAMESTEP_ENUM(Ore, iron, gold);
struct Cost {
    Ore ore = Ore::iron;
    std::array<long long, 2> amounts = {};
};
SAMESTEP_STRUCT(Cost, ore, amounts);
struct Tech {
    Cost cost;
    ss::Fixed seconds = 1;
    ss::Ref<Tech> needs;
};
SAMESTEP_TABLE(Tech, "techs", cost, seconds, needs);
struct Research {
    ss::Ref<Tech> tech;
};
SAMESTEP_COMMAND(Research, "lab.research", tech);
struct Done {
    ss::Ref<Tech> tech;
};
SAMESTEP_MESSAGE(Done, "lab.done", tech);
struct Learnt {
    ss::Ref<Tech> tech;
};
SAMESTEP_EVENT(Learnt, "lab.learnt", tech);
struct Known {
    ss::Ref<Tech> tech;
};
SAMESTEP_LIST(Known, "lab.known", tech);
struct Lab {
    ss::Timer work;
    ss::Random luck;
    std::int16_t shelves[2][3] = {};
};
SAMESTEP_COMPONENT(Lab, "lab.lab", work, luck, shelves);
struct Purse {
    int coins = 10;
};
SAMESTEP_PLAYER_SINGLETON(Purse, "lab.purse", coins);
struct Tally {
    int learnt = 0;
};
SAMESTEP_SINGLETON(Tally, "lab.tally", learnt);
struct Stick {
    std::int8_t push = 0;
};
SAMESTEP_INPUT(Stick, "lab.stick", push);
struct Faction {
    int bonus = 0;
};
SAMESTEP_SEAT(Faction, "lab.faction", bonus);
struct Site {
    ss::Player owner;
    ss::Fixed x;
};
SAMESTEP_SETUP_PART(Site, "lab.site", owner, x);

constexpr ss::Ref<Tech> fire("fire"), steel("steel");
constexpr ss::LocalSetting<int> memo_size("lab.memo_size");
enum class Refusal { too_poor = 7 };

struct Memo {
    explicit Memo(const ss::Definition& definition) : size(definition.get(memo_size)) {}
    int size;
};

// Serves the preview and the handler alike.
bool can_afford(const ss::View& view, ss::Player player, ss::Ref<Tech> tech) {
    const Purse* purse = view.player_singleton<Purse>(player);
    return purse && purse->coins >= view.content(tech)->cost.amounts[0];
}

void define_rules(ss::Builder& game) {
    game.start_system("lab.found", [](ss::Tick& tick) {
        for (const Site& site : tick.setup_part<Site>()) {
            tick.spawn(site.owner, ss::Transform::at({site.x, 0, 0}), Lab{});
            tick.player_singleton<Purse>(site.owner)->coins += tick.seat<Faction>(site.owner).bonus;
        }
    });
    game.on_command([](ss::Tick& tick, ss::Command<Research> order) {
        if (!can_afford(tick, order.player(), order->tech)) return order.reject(Refusal::too_poor);
        const std::uint32_t ticks =
            ss::ticks_for(tick.content(order->tech)->seconds, tick.tick_rate());
        for (ss::Entity lab : order.entities()) {
            tick.get<Lab>(lab)->work = tick.start_timer(lab, Done{order->tech}, ticks);
        }
    });
    game.on_message([](ss::Tick& tick, const ss::Message<Done>& done) {
        tick.list<Known>(tick.owner(done.target())).push({done->tech});
        tick.emit(done.target(), Learnt{done->tech});
    });
    const auto speed = game.setting("lab.speed", 2, {1, 5}, "Metres a tick");
    game.parallel_system("lab.drive", [speed](ss::Step& step, ss::Transform& at) {
        at.position.x += step.input<Stick>(step.owner()).push * step.get(speed);
    });
    const auto motto = game.setting("lab.motto", "onward");
    const auto memo = game.cache<Memo>("lab.memo");
    game.system(ss::System("lab.count").phase(ss::Phase::late), [=](ss::Tick& tick) {
        EXPECT(tick.get(motto) == "onward" && tick.cache(memo)->size == 3);
        for (const auto& event : tick.events<Learnt>()) {
            tick.singleton<Tally>().learnt += event->tech == fire && event.subject.entity();
        }
    });
}

void define(ss::Builder& game) {
    game.module("lab", 1);
    game.local_setting("lab.memo_size", 3);
    game.table<Tech>();
    game.limit<Tech>("seconds", 0.1_fx, 60);
    game.row("fire", Tech{{Ore::gold, {5, 0}}, 0.1_fx, {}});
    game.row("steel", Tech{{Ore::iron, {12, 0}}, 1, fire});
    game.component<Lab>(ss::Audience::seen);
    game.list<Known>(ss::Audience::owner);
    game.singleton<Tally>(ss::Audience::all);
    game.player_singleton<Purse>(ss::Audience::owner);
    game.event<Learnt>(ss::Audience::owner);
    game.input<Stick>();
    game.seat<Faction>();
    game.setup_part<Site>();
    game.spatial_index();
    game.visibility("lab.fog", [](const ss::View&, ss::Player, const ss::Sighting& thing) {
        return thing.position.x < 10;
    });
    game.frame_buffer("lab.fog", [](const ss::View&, ss::Player player, ss::FrameBuffer& fog) {
        fog = {2, 1, {player, 9}};
    });
    define_rules(game);
}

template <class Edit>
ss::Result<ss::Definition> edited(Edit edit) {
    ss::Builder game;
    define(game);
    edit(game);
    return game.freeze();
}

void manifests_name_their_differences(const ss::Definition& host) {
    const auto you = edited([](ss::Builder& game) { game.set("techs.fire.cost.ore", "iron"); });
    const auto differences = ss::compare_manifests(host.manifest(), you->manifest()).value();
    EXPECT(differences.size() == 1 && differences[0].b == "iron");
    EXPECT(differences[0].text == "techs.fire.cost.ore: host gold, you iron");
    EXPECT(host.fingerprint() != you->fingerprint() && host.fingerprint().size() == 64);

    const auto quiet = edited([](ss::Builder& game) { game.set("lab.memo_size", "9"); });
    EXPECT(ss::compare_manifests(host.manifest(), quiet->manifest())->empty());
    const auto local = edited([](ss::Builder& game) { game.local_profile(); });
    EXPECT(ss::compare_manifests(local->manifest(), local->manifest())->at(0).kind == "profile");
    EXPECT(ss::compare_manifests(host.manifest(), "hello").error().status == SS_INVALID_CONFIG);
}

void mistakes_name_their_id() {
    const auto starts = [](const ss::Result<ss::Definition>& result, const char* text) {
        return result.error().message.rfind(text, 0) == 0;
    };
    EXPECT(starts(edited([](ss::Builder& game) { game.set("lab.speed", "6"); }),
                  "lab.speed: 6 is out of range: 1 to 5"));
    EXPECT(starts(edited([](ss::Builder& game) { game.set("lab.sped", "1"); }),
                  "lab.sped: unknown setting; did you mean `lab.speed`?"));
    EXPECT(
        starts(edited([](ss::Builder& game) { game.component<Lab>(); }), "lab.lab: duplicate ID"));
    EXPECT(starts(edited([](ss::Builder& game) { game.module("Lab", 1); }), "Lab: differs only"));
}

void a_match_reaches_its_viewer(const ss::Definition& game) {
    ss::Setup setup(1, 2);
    setup.set_part<Site>({{1, 0}, {2, 7}});
    setup.set_seat(2, Faction{5}).value();
    auto sim = ss::Simulation::create(game, setup).value();
    auto viewer = sim.open_viewer(1).value();
    const ss::Frame first = viewer.take_frame().value();
    EXPECT(first.appeared().size() == 2 && first.pick({{5, -1}, {9, 1}}).size() == 1);
    const ss::Entity ours = first.poses()[0].entity, theirs = first.poses()[1].entity;
    EXPECT(!can_afford(sim.view(), 1, steel) && can_afford(sim.view(), 2, steel));
    EXPECT(!can_afford(sim.view().seen_by(1), 2, steel));
    EXPECT(sim.view().nearest({6, 0}, 50, [](const ss::Neighbor&) { return true; })->entity ==
           theirs);
    std::string names;
    for (const auto& row : sim.view().rows<Tech>())
        names.append(row.name).append(row->needs ? "!" : ",");
    EXPECT(names == "fire,steel!");

    sim.submit(1, Research{fire}, {ours}).value();
    const std::uint32_t too_dear = sim.submit(1, Research{steel}, {ours}).value();
    sim.submit(1, Research{fire}, {theirs}).value();
    sim.hold(2, Stick{1}).value();
    sim.step().value();
    EXPECT(sim.view().ticks_left(sim.view().get<Lab>(ours)->work) == 2U);

    const ss::Frame second = viewer.take_frame().value();
    std::vector<ss::FloatTransform> floats;
    second.interpolate(0.5F, floats);
    EXPECT(floats.at(1).position[0] == 8.0F && second.column<Lab>().values.size() == 2);
    std::vector<ss::Rejected> rejections;
    for (const auto& event : second.events<ss::Rejected>()) rejections.push_back(event.value);
    EXPECT(rejections.size() == 2 && rejections[1].reason == ss::RejectReason::not_owner);
    EXPECT(rejections[0].sequence == too_dear && rejections[0].code == 7);
    EXPECT(rejections[0].command == ss::key_of<Research>() && ss_key("lab") == ss::key_of("lab"));

    while (sim.tick() < 4) sim.step().value();
    const ss::Frame third = viewer.take_frame().value();
    EXPECT(third.hidden().size() == 1 && !third.pose(theirs) && !third.get<Lab>(theirs));
    EXPECT(third.list<Known>(ss::Player{1})[0].tech == fire &&
           third.singleton<Tally>()->learnt == 1);
    EXPECT(third.singleton<Purse>(1) && !third.singleton<Purse>(2));
    EXPECT((*third.events<Learnt>().begin()).tick == 3 && third.buffer("lab.fog").bytes[1] == 9);
}

}  // namespace

int main() {
    const ss::Definition game = edited([](ss::Builder&) {}).value();
    manifests_name_their_differences(game);
    mistakes_name_their_id();
    a_match_reaches_its_viewer(game);
}

// The plugin's engine-free part, against the real library and with no engine at all.
// NOLINTBEGIN(bugprone-suspicious-include): one unit compiles several times faster.
#include "Portable/catalogue.cpp"
#include "Portable/game.cpp"
#include "Portable/lobby.cpp"
#include "Portable/pipe.cpp"
#include "Portable/rpc_links.cpp"
#include "Portable/text.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include <cstring>

#include "expect.h"

using namespace ss::unreal;

enum class Mood : std::int8_t { very_sad = -2, glad = 1 };
SAMESTEP_ENUM(Mood, very_sad, glad);

struct Slot {
    bool is_open = false;
    std::int16_t load = 0;
};
SAMESTEP_STRUCT(Slot, is_open, load);

struct Tech {
    ss::Fixed cool_down = 1;
    Mood mood = Mood::glad;
    Slot slots[2] = {};
    ss::Ref<Tech> needs;
};
SAMESTEP_TABLE(Tech, "lab.techs", cool_down, mood, slots, needs);

struct Study {
    std::uint8_t level;
    ss::Entity by;
    Mood mood;
    Slot slots[2];
    ss::Vector2 at;
    ss::Ref<Tech> tech;
    std::uint64_t serial;
};
SAMESTEP_COMMAND(Study, "lab.study", level, by, mood, slots, at, tech, serial);

namespace {

using Kind = Property::Kind;

template <class T>
bool fails_with(const ss::Result<T>& result, const char* part) {
    if (!result && result.error().message.find(part) != std::string::npos) return true;
    std::fprintf(stderr, "got: %s\n", result.error().message.c_str());
    return false;
}

void define_lab(ss::Builder& game) {
    ss::rts::install(game, ss::rts::Modules::none);
    game.row("scout", ss::rts::UnitType{});
    game.table<Tech>();
    game.on_command([](ss::Tick& tick, ss::Command<Study> study) {
        if (study->level == 13) tick.fail("unlucky");
    });
}

Game lab() {
    Game game;
    game.modules = {{"lab", "digest", define_lab}};
    game.rows = {{table_of<Tech>(), "fire", {}},
                 {table_of<Tech>(),
                  "steel",
                  {{"COOLDOWN", Kind::fixed, (0.1_fx).raw(), ""},
                   {"Mood", Kind::variant, 7, "VerySad"},
                   {"Slots", Kind::length, 2, ""},
                   {"Slots[1].bIsOpen", Kind::boolean, 1, ""},
                   {"Needs", Kind::text, 0, "fire"}}}};
    return game;
}

template <class T>
void expect_round_trip(const T& value) {
    T read{};
    EXPECT(from_text(" " + to_text(value) + " ", read) && read == value);
    for (const char* bad : {"", "()", "1,5", "(1,2)", "(1,2,x)", "(1,2,3", "3e99", "1v", "-1v1"}) {
        EXPECT(!from_text(bad, read) && read == value);
    }
}

void text_is_exact() {
    ss::Random random(1, 2);
    const auto any = [&] {
        return ss::Fixed::from_raw(static_cast<std::int64_t>(random.next_u64()));
    };
    for (int round = 0; round != 100; ++round) {
        const ss::Transform value{
            {any(), any(), any()}, {any(), any(), any(), any()}, {any(), any(), any()}};
        expect_round_trip(value);
        expect_round_trip(value.position);
        expect_round_trip(value.rotation);
        expect_round_trip(value.scale.x);
        expect_round_trip(random);
        expect_round_trip(ss::Entity{random.next_u32(), random.next_u32() | 1});
    }
    expect_round_trip(ss::Entity{});
    ss_seat_claim claim{};
    const std::string token = "12:00ff10a0000000000000000000000009";
    EXPECT(from_text(token, claim) && claim.token[3] == 0xa0 && to_text(claim) == token);
    EXPECT(!from_text("2:00", claim) && !from_text(token.substr(0, 34) + "g", claim));
}

void records_have_the_layout_of_their_structs() {
    const Catalogue catalogue(lab().freeze().value());
    const ss::TypeInfo& type = *catalogue.find(ss::key_of<Study>());
    const Fields fields = {{"level", "255"},
                           {"by", "7v2"},
                           {"mood", "very_sad"},
                           {"slots[0].is_open", "false"},
                           {"slots[0].load", "-32768"},
                           {"slots[1].is_open", "true"},
                           {"slots[1].load", "9"},
                           {"at.x", "-0.1"},
                           {"at.y", "3"},
                           {"tech", "steel"},
                           {"serial", "18446744073709551615"}};
    const std::vector<std::uint64_t> words = encode(type, fields).value().words;
    Study study{};
    std::memcpy(static_cast<void*>(&study), words.data(), sizeof study);
    EXPECT(type.size() == sizeof study && study.level == 255 && study.by == ss::Entity{7, 2});
    EXPECT(study.mood == Mood::very_sad && study.slots[0].load == -32768 && study.slots[1].is_open);
    EXPECT(study.at == ss::Vector2{-0.1_fx, 3} && study.tech == ss::Ref<Tech>("steel"));
    EXPECT(decode(type, &study) == fields);

    const auto one = [&](const char* path, const char* text) {
        return encode(type, {{path, text}});
    };
    EXPECT(one(" AT.X", " 2 ") && one("tech", "") && one("slots[0].is_open", "True"));
    EXPECT(fails_with(one("levle", "1"), "lab.study.levle: unknown field"));
    EXPECT(fails_with(one("level", "256"), "0 to 255") &&
           fails_with(one("level", "-1"), "0 to 255"));
    EXPECT(fails_with(one("slots[0].load", "32768"), "-32768 to 32767"));
    EXPECT(fails_with(one("mood", "1"), "one of very_sad, glad"));
    EXPECT(fails_with(one("tech", "scout"), "a row of `lab.techs`"));
    EXPECT(fails_with(one("at.x", "1,5"), "a number") && fails_with(one("by", "7"), "12v1"));
}

void rows_are_filled_by_name() {
    Game game = lab();
    const std::string manifest(game.freeze()->manifest());
    for (const char* line : {"cool_down = 0.1\n", "mood = very_sad\n", "slots[1].is_open = true\n",
                             "needs = fire\n"}) {
        EXPECT(manifest.find(std::string("content lab.techs.steel ") + line) != std::string::npos);
    }
    game.rows[0].properties = {{"Colour", Kind::integer, 1, ""}};
    EXPECT(fails_with(game.freeze(), "lab.techs.fire.colour: unknown field"));
    game.rows[0].properties = {{"Mood", Kind::variant, 1, "Cross"}};
    EXPECT(fails_with(game.freeze(), "\"Cross\" is not one of"));
}

void a_scenario_restores_the_match() {
    Game game = lab();
    game.tick_rate = 30;
    const ss::Definition definition = game.freeze().value();
    const std::uint8_t cells[] = {0, 0, 4, 1, 2, 3};
    Lobby lobby{
        UINT64_MAX, 2, {1, 1}, map_text(3, 2, cells).value(), {{2, "scout", 1, {0.5_fx, 0.5_fx}}}};

    ss::Scenario scenario = ss::Scenario::parse("a.toml", lobby.scenario(definition, "a")).value();
    EXPECT(scenario.give_file(lobby.map));
    ss::Builder builder;
    define_lab(builder);
    builder.source("lab", "digest");
    scenario.configure(builder);
    const ss::Definition restored = scenario.freeze(builder).value();
    EXPECT(restored.manifest() == definition.manifest());
    const ss::Simulation played =
        ss::Simulation::create(definition, lobby.setup(definition).value()).value();
    EXPECT(scenario.plan(restored)->start()->hash() == played.hash() && played.view().team(2) == 1);
    EXPECT(ss::rts::terrain(played.view(), {1, 1}) == ss::rts::Terrain::water);

    lobby.armies[0].unit = "scuot";
    EXPECT(fails_with(lobby.setup(definition), "match options: ") &&
           fails_with(lobby.setup(definition), "`scout`"));
    lobby.players = 17;
    EXPECT(fails_with(lobby.setup(definition), "match options: players: 17"));
    EXPECT(fails_with(map_text(2, 2, cells), "not been baked") &&
           fails_with(map_text(1, 1, {9}), "no terrain"));
}

void a_pipe_keeps_to_its_window_and_rate() {
    Pipe pipe(60'000);
    const std::vector<std::uint8_t> bytes(rpc_packet_bytes);
    for (int count = 0; count != 500; ++count) pipe.push({0, ss::Channel::reliable, bytes});
    ss::Microseconds now = 1'000'000;
    const auto sent_in = [&](int frames) {
        std::uint32_t count = 0;
        for (; frames != 0; --frames, now += 10'000) {
            while (pipe.pop(now)) ++count;
        }
        return count;
    };
    const std::uint32_t in_half_a_second = sent_in(50);
    EXPECT(in_half_a_second >= 30 && in_half_a_second <= 35);
    EXPECT(in_half_a_second + sent_in(1000) == rpc_reliable_window);
    pipe.note_arrival(ss::Channel::unreliable, rpc_reliable_window + 1);
    EXPECT(sent_in(100) == 0);
    pipe.note_arrival(ss::Channel::reliable, 10);
    pipe.note_arrival(ss::Channel::unreliable, 5);
    EXPECT(sent_in(100) == 10 && pipe.received() == 1);
    for (int count = 0; count != 100; ++count) pipe.push({0, ss::Channel::unreliable, bytes});
    EXPECT(sent_in(1000) == 8);
}

void nonsense_closes_only_its_own_link() {
    const ss::Setup setup(1, 2);
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    ss::Session host = ss::Session::host(0, lab().freeze().value(), options).value();
    RpcLinks links(60'000);
    links.receive(host, 0, {3, ss::Channel::unreliable, 0, {1}});
    links.receive(host, 0, {4, ss::Channel::reliable, 99, {1, 2, 3}});
    const ss::Progress progress = host.advance(1000, 0);
    EXPECT(std::count_if(progress.host_events.begin(), progress.host_events.end(),
                         [](const auto& event) { return event.reason == SS_REASON_MALFORMED; }) ==
           1);
    EXPECT(host.client()->status().is_connected && links.take_parcels(host, 1000).at(0).link == 4);
}

}  // namespace

int main() {
    text_is_exact();
    records_have_the_layout_of_their_structs();
    rows_are_filled_by_name();
    a_scenario_restores_the_match();
    a_pipe_keeps_to_its_window_and_rate();
    nonsense_closes_only_its_own_link();
}

// `ss::Session` alone, from a replay, and between a host and its guests.
#include "match.hpp"

namespace {

std::string folder;

std::int64_t coins(const ss::Session& session) { return session.view().singleton<Purse>().coins; }

ss::Replay verified(const std::string& name) {
    ss::Replay replay = ss::Replay::read_file((folder + "/" + name).c_str()).value();
    EXPECT(replay.verify_with(market()) && !replay.is_truncated());
    return replay;
}

void a_local_match_keeps_its_rate() {
    ss::Session session = ss::Session::local(ss::Simulation::create(market(), {1, 2})).value();
    EXPECT(session.advance(5'000'000).find(SS_MATCH_LOADED) && session.frame()->tick() == 0);
    for (ss::Microseconds frame = 1; frame <= 1000; ++frame)
        session.advance(5'000'000 + frame * 7'025);
    EXPECT(session.view().tick() == 140 && session.interpolation() == 0.5_fx);
    session.advance(0, 60'000'000);
    EXPECT(session.view().tick() == 172);
    EXPECT(session.set_paused(true) && !session.advance(0, 1'000'000).has_new_frame);
    EXPECT(session.is_paused() && session.set_paused(false));
    EXPECT(session.set_speed(200) && !session.set_speed(0) && !session.seek(3));
    session.advance(0, 100'000);
    EXPECT(session.frame()->tick() == 176 && !session.become_host(0) && !session.client());

    EXPECT(!session.set_bot(3, "nobody") && session.set_bot(2, "nobody"));
    EXPECT(session.advance(0, 50'000).find(SS_MATCH_CLOSED)->reason == SS_REASON_SIMULATION);
    EXPECT(session.advance(0, 50'000).events.empty());
}

void a_match_is_recorded_resumed_and_sought() {
    ss::Session played = ss::Session::local(ss::Simulation::create(market(), {1, 1})).value();
    EXPECT(!played.stop_recording() && played.start_recording(folder + "/local.replay"));
    for (int tick = 0; tick != 50; ++tick) {
        EXPECT(played.submit(Pay{1}));
        played.advance(0, 50'000);
    }
    EXPECT(played.stop_recording());
    EXPECT(ss::Session::resume(market(), played.save().value())->hash() == played.hash());
    EXPECT(ss::Session::resume(market(4), played.save().value()).error().status == SS_MISMATCH);

    ss::Session watched = ss::Session::replay(market(), verified("local.replay")).value();
    EXPECT(!watched.submit(Pay{1}) && !watched.hold(Stick{1}) && !watched.seek(51));
    EXPECT(watched.seek(40) && watched.advance(0, 0).has_new_frame && coins(watched) == 40);
    EXPECT(watched.advance(0, 1'000'000).find(SS_MATCH_CLOSED) && watched.hash() == played.hash());
    EXPECT(watched.seek(10) && watched.advance(0, 50'000).has_new_frame);
    EXPECT(watched.frame()->tick() == 11);
}

// Machines that an engine connects. A guest's link on the host is its number plus `epoch`.
struct Party {
    std::vector<std::optional<ss::Session>> machines;
    std::vector<ss::MatchEvent> events;
    std::size_t host = 0, strayer = 9;
    ss::Link epoch = 10;
    ss::Microseconds now = 0;

    explicit Party(std::uint8_t players) {
        const ss::Setup setup(1, players);
        ss_client_options options = ss_client_options_default();
        EXPECT(!ss::Session::host(now, market(), options));
        options.setup = setup.handle();
        machines.emplace_back(ss::Session::host(now, market(), options).value());
        while (machines.size() != players) join(machines.size(), ss_client_options_default());
    }
    ss::Session& operator[](std::size_t number) { return machines[number].value(); }

    void join(std::size_t number, const ss_client_options& options) {
        machines.resize(std::max(machines.size(), number + 1));
        machines[number].emplace(ss::Session::guest(now, market(), options).value()).connect(now);
    }

    void run(std::size_t number) {
        ss::Session& machine = (*this)[number];
        const std::uint32_t before = machine.view().tick();
        stray_coins = number == strayer ? 1000 : 0;
        const ss::Progress progress = machine.advance(now);
        if (number == strayer && machine.view().tick() != before) strayer = 9;
        stray_coins = 0;
        EXPECT(progress.recording_error.empty());
        EXPECT(progress.desync_bundle.has_value() == !!progress.find(SS_MATCH_DESYNC));
        events.insert(events.end(), progress.events.begin(), progress.events.end());
        while (const auto packet = machine.poll_packet()) {
            auto& to = machines[number == host ? packet->connection - epoch : host];
            const ss::Link link = number == host ? ss::host_link : epoch + number;
            if (to) to->receive(now, link, packet->channel, packet->bytes);
        }
    }
    void play(int seconds) {
        for (int frame = 0; frame != 100 * seconds; ++frame) {
            now += 10'000;
            for (std::size_t number = 0; number != machines.size(); ++number) {
                if (machines[number]) run(number);
            }
        }
    }
    void expect_in_step(std::int64_t paid) {
        const std::uint32_t end = (*this)[host].view().tick() + 20;
        for (auto& machine : machines) {
            if (machine) machine->stop_at(end);
        }
        play(2);
        for (auto& machine : machines) {
            if (!machine) continue;
            EXPECT(machine->frame()->tick() == end && coins(*machine) == paid);
            EXPECT(machine->hash() == (*this)[host].hash());
        }
    }
};

void every_tick_is_shown_once() {
    Party party(2);
    ss::Session alone = ss::Session::local(ss::Simulation::create(market(), {1, 1})).value();
    std::uint32_t next[2] = {0, 0};
    for (std::uint32_t& expected : next) {
        ss::Services services;
        services.after_tick = [&expected](const ss::View& world) {
            EXPECT(world.tick() == expected++);
        };
        (&expected == next ? alone : party[1]).use(services);
    }
    alone.advance(0, 500'000);
    party.play(2);
    EXPECT(next[0] == 11 && next[1] > 20 && next[1] == party[1].view().tick() + 1);
}

void a_match_survives_its_host() {
    Party party(3);
    EXPECT(party[2].start_recording(folder + "/migrated.replay"));
    party.play(2);
    EXPECT(party[0].is_hosting() && party[2].player() == 3 && party[2].submit(Pay{5}));
    party.play(1);
    party.machines[0].reset();
    party[1].lose(ss::host_link);
    party[2].lose(ss::host_link);
    party.play(1);
    EXPECT(last(party.events, SS_MATCH_CLOSED).message.find("the host") != std::string::npos);
    EXPECT(party[1].successor() == 2 && party[2].successor() == 2 && party[2].submit(Pay{7}));

    party.host = 1;
    EXPECT(party[1].become_host(party.now));
    party[2].connect(party.now);
    party.play(4);
    party.expect_in_step(12);
    EXPECT(party[2].stop_recording());
    const ss::Replay replay = verified("migrated.replay");
    EXPECT(replay.first_tick() == 0 && replay.last_tick() == party[2].view().tick());
}

void a_recording_is_whole_and_right_after_a_heal() {
    Party party(3);
    EXPECT(party[2].start_recording(folder + "/healed.replay"));
    party.play(2);
    party.strayer = 2;
    EXPECT(party[1].submit(Pay{3}));
    party.play(3);
    EXPECT(last(party.events, SS_MATCH_DESYNC).players == std::vector<ss::Player>{3});
    party.expect_in_step(3);
    EXPECT(party[2].stop_recording());
    const ss::Replay replay = verified("healed.replay");
    EXPECT(replay.first_tick() == 0 && replay.last_tick() == party[0].view().tick());
}

void a_long_absence_begins_another_file() {
    Party party(3);
    EXPECT(party[2].start_recording(folder + "/absent.replay"));
    party.play(2);
    std::optional<ss::Session> absent = std::exchange(party.machines[2], std::nullopt);
    absent->lose(ss::host_link);
    party[0].lose(party.epoch + 2);
    party.play(90);
    party.machines[2] = std::move(absent);
    party[2].connect(party.now);
    party.play(3);
    party.expect_in_step(0);
    EXPECT(party[2].stop_recording() && verified("absent.replay").last_tick() < 50);
    EXPECT(verified("absent-2.replay").last_tick() == party[0].view().tick());
}

void a_seat_is_reclaimed_after_a_crash() {
    Party party(2);
    party.play(2);
    const ss_seat_claim seat = party[1].seat();
    party.machines[1].reset();
    party[0].lose(party.epoch + 1);
    party.play(1);
    ss_client_options options = ss_client_options_default();
    options.seats = &seat;
    party.epoch = 20;
    party.join(1, options);
    party.play(2);
    EXPECT(party[1].player() == 2 && party[1].submit(Pay{4}));
    party.expect_in_step(4);
}

}  // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 2);
    folder = argv[1];
    a_local_match_keeps_its_rate();
    a_match_is_recorded_resumed_and_sought();
    every_tick_is_shown_once();
    a_match_survives_its_host();
    a_recording_is_whole_and_right_after_a_heal();
    a_long_absence_begins_another_file();
    a_seat_is_reclaimed_after_a_crash();
}

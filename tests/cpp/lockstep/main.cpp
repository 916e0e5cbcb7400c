// An authority and its clients play over in-memory queues.
#include <algorithm>
#include <array>
#include <deque>
#include <samestep.hpp>
#include <string>
#include <vector>

#include "expect.h"

struct Purse {
    std::int64_t coins;
};
SAMESTEP_SINGLETON(Purse, "market.purse", coins);

struct Pay {
    std::int32_t coins;
};
SAMESTEP_COMMAND(Pay, "market.pay", coins);

struct Stick {
    std::int32_t tilt;
};
SAMESTEP_INPUT(Stick, "market.stick", tilt);

struct Faction {
    std::uint8_t banner;
};
SAMESTEP_SEAT(Faction, "market.faction", banner);

namespace {

constexpr std::array<std::uint8_t, 32> secret = {7};
// State outside the simulation, with which one client is made to desync.
std::int64_t stray_coins = 0;

ss::Definition market(int tax = 3, int toll = 1) {
    ss::Builder game;
    game.setting("market.tax", tax);
    game.setting("market.toll", toll);
    game.singleton<Purse>();
    game.input<Stick>();
    game.seat<Faction>();
    game.on_command(
        [](ss::Tick& tick, ss::Command<Pay> pay) { tick.singleton<Purse>().coins += pay->coins; });
    game.system("market.stray",
                [](ss::Tick& tick) { tick.singleton<Purse>().coins += stray_coins; });
    return game.freeze().value();
}

struct Peer {
    ss::Client client;
    ss::Connection connection;
    std::deque<ss::Packet> inbox{};
    std::vector<ss::MatchEvent> events{};
    std::optional<ss::SavedSnapshot> desynced{};
    std::uint32_t strays_on = 0;
    bool is_frozen = false;

    void play_frame(ss::Microseconds now) {
        if (is_frozen) return;
        for (; !inbox.empty(); inbox.pop_front())
            EXPECT(client.receive(now, inbox.front().channel, inbox.front().bytes));
        do {
            stray_coins = client.view().tick() + 1 == strays_on ? 1000 : 0;
        } while (client.step(now));
        stray_coins = 0;
        EXPECT(client.update(now));
        while (const auto event = client.poll_event()) {
            events.push_back(*event);
            if (event->kind != SS_MATCH_DESYNC) continue;
            desynced = client.take_desync_snapshot().value();
            strays_on = 0;
        }
    }
};

ss::MatchEvent last(const std::vector<ss::MatchEvent>& events, std::uint32_t kind) {
    const auto found = std::find_if(events.rbegin(), events.rend(),
                                    [kind](const auto& event) { return event.kind == kind; });
    EXPECT(found != events.rend());
    return *found;
}

struct Match {
    ss::Authority authority = ss::Authority::create(secret).value();
    std::deque<Peer> peers;
    std::vector<ss::MatchEvent> log;
    ss::Microseconds now = 0;

    Peer& join(const ss::Definition& game,
               const ss_client_options& options = ss_client_options_default()) {
        peers.push_back({ss::Client::create(now, game, options).value(), authority.connect(now)});
        play();
        return peers.back();
    }

    // One second, in frames of 10 ms.
    void play() {
        for (int frame = 0; frame < 100; ++frame) {
            now += 10000;
            for (Peer& peer : peers) {
                peer.play_frame(now);
                while (const auto packet = peer.client.poll_packet())
                    EXPECT(authority.receive(now, peer.connection, packet->channel, packet->bytes));
            }
            EXPECT(authority.update(now));
            while (const auto packet = authority.poll_packet()) deliver(*packet);
            while (const auto event = authority.poll_event()) log.push_back(*event);
        }
    }

    void deliver(const ss::Packet& packet) {
        for (Peer& peer : peers)
            if (peer.connection == packet.connection) peer.inbox.push_back(packet);
    }

    // Pauses, so that both stand on one tick.
    void expect_in_step(Peer& host, Peer& guest, std::int64_t coins) {
        play();
        EXPECT(host.client.set_paused(true));
        play();
        const ss::MatchEvent pace = last(guest.events, SS_MATCH_PACE);
        EXPECT(pace.is_paused && pace.tick == authority.tick());
        EXPECT(host.client.view().tick() == pace.tick && guest.client.view().tick() == pace.tick);
        EXPECT(host.client.hash() != 0 && host.client.hash() == guest.client.hash());
        EXPECT(guest.client.view().singleton<Purse>().coins == coins);
        EXPECT(host.client.set_paused(false));
        play();
    }
};

void another_game_is_refused_with_every_difference(Match& match) {
    const Peer& stranger = match.join(market(4, 2));
    for (const auto& closed :
         {last(stranger.events, SS_MATCH_CLOSED), last(match.log, SS_MATCH_CLOSED)}) {
        EXPECT(closed.reason == SS_REASON_MISMATCH);
        EXPECT(closed.message.find("market.tax") != std::string::npos);
        EXPECT(closed.message.find("market.toll") != std::string::npos);
    }
    EXPECT(last(match.log, SS_MATCH_CLOSED).connection == stranger.connection);
    EXPECT(!stranger.client.status().is_connected);
}

void seats_choose_and_the_host_starts(Match& match, Peer& host, Peer& guest) {
    EXPECT(last(match.log, SS_MATCH_JOINED).players == std::vector<ss::Player>{2});
    EXPECT(guest.client.save().error().status == SS_ABSENT);
    EXPECT(guest.client.submit(2, Pay{1}).error().status == SS_REFUSED);
    EXPECT(guest.client.start().error().status == SS_REFUSED);
    EXPECT(guest.client.choose(2, 5, Faction{9}));
    match.play();
    const auto seats = host.client.seats();
    EXPECT(seats.size() == 2 && seats[0].is_own && !seats[1].is_own && seats[1].is_taken);
    EXPECT(seats[1].team == 5 && ss::Span<const std::uint8_t>::from_c(seats[1].data)[0] == 9);
    EXPECT(host.client.start());
    match.play();
    EXPECT(last(guest.events, SS_MATCH_LOADED).tick == 0 && guest.client.view().team(2) == 5);
}

void input_reaches_both_worlds(Match& match, Peer& host, Peer& guest) {
    EXPECT(host.client.submit(1, Pay{5}) && guest.client.submit(2, Pay{7}));
    EXPECT(guest.client.submit(1, Pay{1}).error().status == SS_REFUSED);
    EXPECT(guest.client.hold(2, Stick{4}) && host.client.set_speed(200));
    match.expect_in_step(host, guest, 12);
    EXPECT(host.client.view().input<Stick>(2).tilt == 4);
    EXPECT(last(guest.events, SS_MATCH_PACE).speed_percent == 200);
    EXPECT(guest.client.take_frame(2)->tick() == guest.client.view().tick());
    const ss_client_status status = guest.client.status();
    EXPECT(status.is_connected && !status.is_host && host.client.status().is_host);
    EXPECT(status.round_trip_us > 0 && status.input_delay_ticks > 0 && status.agreed_tick > 20);
    EXPECT(guest.client.interpolation(match.now + 1000000) == ss::Fixed::from_raw(SS_FIXED_ONE));
    EXPECT(match.authority.next_update() > match.now);
}

void a_desync_is_named_and_healed(Match& match, Peer& host, Peer& guest) {
    const std::uint32_t bad_tick = guest.strays_on = match.authority.tick() + 5;
    match.play();
    for (const Peer* peer : {&host, &guest}) {
        const ss::MatchEvent verdict = last(peer->events, SS_MATCH_DESYNC);
        EXPECT(verdict.tick == bad_tick && verdict.was_tie);
        EXPECT(verdict.players == std::vector<ss::Player>{2});
        EXPECT(peer->desynced && peer->desynced->tick() == bad_tick);
    }
    EXPECT(host.desynced && guest.desynced &&
           host.desynced->to_bytes() != guest.desynced->to_bytes());
    EXPECT(host.client.take_desync_snapshot().error().status == SS_ABSENT);
    match.expect_in_step(host, guest, 12);
}

void a_seat_is_reclaimed_and_given_up(Match& match, Peer& host, Peer& guest) {
    EXPECT(match.authority.disconnect(guest.connection) && guest.client.reconnect(match.now));
    guest.inbox.clear();
    guest.connection = match.authority.connect(match.now);
    match.expect_in_step(host, guest, 12);

    const ss_seat_claim claim = last(guest.events, SS_MATCH_SEATED).seat;
    EXPECT(claim.has_token && guest.client.disconnect());
    match.play();
    EXPECT(host.client.take_over(2));
    match.play();
    EXPECT(host.client.seats()[1].is_own);
    ss_client_options options = ss_client_options_default();
    options.seats = &claim;
    Peer& returned = match.join(market(), options);
    EXPECT(last(host.events, SS_MATCH_UNSEATED).seat.player == 2);
    EXPECT(returned.client.submit(2, Pay{30}) && returned.client.surrender(2));
    match.expect_in_step(host, returned, 42);
    EXPECT(host.client.view().presence(2) == ss::Presence::surrendered);
}

void a_saved_match_goes_on_behind_a_password(const ss::SavedSnapshot& saved) {
    Match match;
    ss_client_options options = ss_client_options_default();
    options.snapshot = saved.handle();
    options.password = "sesame";
    options.pacing = SS_PACING_WAIT_FOR_EVERYONE;
    Peer& host = match.join(market(), options);
    EXPECT(last(match.join(market()).events, SS_MATCH_CLOSED).reason == SS_REASON_PASSWORD);
    Peer& guest = match.join(market(), options);
    EXPECT(last(guest.events, SS_MATCH_LOADED).tick == saved.tick());
    match.expect_in_step(host, guest, 12);
    EXPECT(host.client.drop_player(2));
    match.play();
    EXPECT(last(guest.events, SS_MATCH_CLOSED).reason == SS_REASON_DROPPED);
}

void options_reach_the_match() {
    const ss::Definition game = ss::Builder().freeze().value();
    const ss::Setup setup(7, 2);
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    options.pacing = SS_PACING_WAIT_FOR_EVERYONE;
    options.prediction_ticks = 4;
    Match match;
    Peer& host = match.join(game, options);
    EXPECT(host.client.choose(1, 3));
    match.play();
    Peer& guest = match.join(game);
    EXPECT(last(match.log, SS_MATCH_STARTED).message.empty() && guest.client.view().team(1) == 3);
    EXPECT(host.client.take_frame(1)->tick() > host.client.view().tick());

    options.seat_count = 0;
    Peer& spectator = match.join(game, options);
    EXPECT(last(match.log, SS_MATCH_JOINED).players.empty() && spectator.client.view().tick() > 0);

    guest.is_frozen = true;
    match.play();
    match.play();
    EXPECT(last(host.events, SS_MATCH_WAITING).players == std::vector<ss::Player>{2});

    options.pacing = 9;
    EXPECT(ss::Client::create(0, game, options).error().status == SS_INVALID_ARGUMENT);
}

void misuse_gives_statuses(ss::Authority& authority, ss::Client& client) {
    const ss::Definition game = market();
    ss_client_options options = ss_client_options_default();
    ss_client* made = nullptr;
    EXPECT(ss_client_new(0, nullptr, &options, &made) == SS_NULL_POINTER);
    EXPECT(ss_client_new(0, game.handle(), nullptr, &made) == SS_NULL_POINTER && made == nullptr);
    options.seats = nullptr;
    EXPECT(ss::Client::create(0, game, options).error().status == SS_NULL_POINTER);
    options.size += 8;
    EXPECT(ss::Client::create(0, game, options).error().status == SS_WRONG_SIZE);
    EXPECT(ss::Authority::create({secret.data(), 31}).error().status == SS_WRONG_SIZE);
    EXPECT(ss::Authority::create(secret, {}).error().status == SS_WRONG_SIZE);

    const std::int64_t wide = 0;
    const ss_type wide_pay = SS_EXISTING_TYPE(std::int64_t, "market.pay");
    EXPECT(ss_client_submit(client.handle(), 1, &wide_pay, &wide, nullptr, 0, nullptr) ==
           SS_WRONG_SIZE);
    EXPECT(ss_client_update(nullptr, 0) == SS_NULL_POINTER);
    EXPECT(ss_authority_update(nullptr, 0) == SS_NULL_POINTER);
    EXPECT(ss_client_poll_packet(client.handle(), nullptr) == SS_NULL_POINTER);
    EXPECT(ss_client_receive(client.handle(), 0, SS_CHANNEL_RELIABLE, nullptr, 1) ==
           SS_NULL_POINTER);
    EXPECT(ss_client_receive(client.handle(), 0, 2, &wide, 1) == SS_INVALID_ARGUMENT);
    EXPECT(authority.disconnect(0).error().status == SS_INVALID_ARGUMENT);
    EXPECT(authority.disconnect(99).error().status == SS_INVALID_ARGUMENT);
    EXPECT(client.set_speed(5).error().status == SS_LIMIT);
}

}  // namespace

int main() {
    ss::Setup setup(7, 2);
    EXPECT(setup.set_seat(1, Faction{1}) && setup.set_seat(2, Faction{1}));
    ss_client_options hosting = ss_client_options_default();
    hosting.setup = setup.handle();
    hosting.starts_when_full = false;

    Match match;
    Peer& host = match.join(market(), hosting);
    Peer& guest = match.join(market());
    another_game_is_refused_with_every_difference(match);
    seats_choose_and_the_host_starts(match, host, guest);
    input_reaches_both_worlds(match, host, guest);
    a_saved_match_goes_on_behind_a_password(host.client.save().value());
    a_desync_is_named_and_healed(match, host, guest);
    a_seat_is_reclaimed_and_given_up(match, host, guest);
    misuse_gives_statuses(match.authority, host.client);
    options_reach_the_match();
}

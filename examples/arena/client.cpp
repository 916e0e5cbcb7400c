// A headless client: it joins a relay, holds input, predicts, and draws the arena as text.
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <samestep/arguments.hpp>
#include <set>
#include <string>

#include "bot.hpp"

namespace {

ss::Microseconds now() {
    using Clock = std::chrono::steady_clock;  // samestep-allow: it paces the client, not the rules
    const auto time = Clock::now().time_since_epoch();
    return static_cast<ss::Microseconds>(
        std::chrono::duration_cast<std::chrono::microseconds>(time).count());
}

int fail(const std::string& message) {
    std::fprintf(stderr, "error: %s\n", message.c_str());
    return 1;
}

// Stands in for sounds and sparks, which begin on a guess and may have to be taken back.
struct Effects {
    std::set<std::uint64_t> guessed;
    int predicted = 0, confirmed = 0, cancelled = 0;

    template <class E>
    void show(const ss::Frame& frame, const char* name) {
        for (const ss::FrameEvent<E>& event : frame.events<E>()) {
            const char* action = nullptr;
            switch (event.status) {
                case ss::EventStatus::predicted:
                    ++predicted;
                    guessed.insert(event.key);
                    action = "play";
                    break;
                case ss::EventStatus::confirmed:
                    ++confirmed;
                    action = guessed.erase(event.key) ? "keep" : "play late";
                    break;
                case ss::EventStatus::cancelled:
                    ++cancelled;
                    guessed.erase(event.key);
                    action = "take back";
                    break;
            }
            std::printf("tick %u, player %d: %s %s\n", event.tick, event.owner, action, name);
        }
    }
};

// Two columns and one row to the metre.
void draw(const ss::Frame& frame) {
    const ss::Vector2 size = arena::half_floor * 2;
    for (ss::Fixed y = 0; y < size.y; y += 1) {
        for (ss::Fixed x = 0; x < size.x; x += 0.5_fx) {
            const ss::Vector2 corner = ss::Vector2{x, y} - arena::half_floor;
            const ss::Box2 cell{corner, corner + ss::Vector2{0.499_fx, 0.999_fx}};
            int mark = '.';
            for (const ss::Pose& pose : frame.poses()) {
                if (const auto* wall = frame.get<arena::Wall>(pose.entity)) {
                    if (wall->box(pose.current).contains(cell.center())) mark = '#';
                } else if (cell.contains(pose.current.position.xy())) {
                    mark = frame.get<arena::Fighter>(pose.entity) ? '0' + pose.owner : '*';
                }
            }
            std::putchar(mark);
        }
        std::putchar('\n');
    }
    std::printf("round %u, score %d:%d\n", frame.singleton<arena::Match>()->round,
                frame.singleton<arena::Score>(ss::Player{1})->rounds,
                frame.singleton<arena::Score>(ss::Player{2})->rounds);
}

void present(const ss::Frame& frame, Effects& effects) {
    effects.show<arena::Shot>(frame, "shot");
    effects.show<arena::Hit>(frame, "hit");
    // A result is too big to take back, so it waits until it is confirmed.
    for (const auto& event : frame.events<arena::RoundOver>()) {
        if (event.status == ss::EventStatus::confirmed)
            std::printf("tick %u: player %d wins the round\n", event.tick, event->winner);
    }
}

int play(ss::Session& session, std::uint32_t last_tick) {
    const ss::Client& client = *session.client();
    arena::Duellist gamepad;
    Effects effects;
    std::uint32_t next_picture = 0;
    session.stop_at(last_tick);
    // Leaving before the last hash has its verdict could hide a desync.
    while (client.status().agreed_tick < last_tick) {
        session.wait(4000);
        const ss::Progress progress = session.advance(now());
        if (const auto* closed = progress.find(SS_MATCH_CLOSED)) return fail(closed->message);
        if (const auto* desync = progress.find(SS_MATCH_DESYNC)) {
            const std::string file = "desync-" + std::to_string(session.player()) + ".bundle";
            const auto& bundle = progress.desync_bundle;
            const bool is_saved = bundle && bundle->write_file(file.c_str());
            return fail("desync on tick " + std::to_string(desync->tick) +
                        (is_saved ? "; see " + file : ""));
        }
        if (!progress.has_new_frame) continue;
        const ss::Frame& frame = *session.frame();
        session.hold(gamepad.think(frame, session.player()));
        present(frame, effects);
        if (frame.tick() >= next_picture) {
            draw(frame);
            next_picture = frame.tick() + 60;
        }
    }
    std::printf("predicted %d\nconfirmed %d\ncancelled %d\nrollbacks %u\nhash %016llx\n",
                effects.predicted, effects.confirmed, effects.cancelled, client.status().rollbacks,
                static_cast<unsigned long long>(client.hash()));
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    std::uint32_t last_tick = 0;
    if (argc == 5) std::from_chars(argv[4], argv[4] + std::strlen(argv[4]), last_tick);
    if (last_tick == 0) return fail("usage: arena ADDRESS CERTIFICATE MATCH TICKS");

    ss::Builder builder;
    arena::define(builder);
    const ss::Definition game = builder.freeze().value();

    // Whoever arrives first is the host, so both offer a match.
    const ss::Setup setup(7, 2);
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    options.prediction_ticks = 8;
    const std::string match = ss::utf8_arguments(argc, argv)[3];
    auto session =
        ss::Session::relay(now(), game, options, ss::RelayLink::connect(argv[1], match, argv[2]));
    return session ? play(*session, last_tick) : fail(session.error().message);
}

// Plays the football game's window with made-up keys, drawing into memory. Its arguments are the
// address and the certificate of a relay.

#include <expect.h>

#include "../../../examples/football/window/app.hpp"

namespace {

using namespace football;
using namespace football::window;

void press(App& app, SDL_Scancode key, bool is_down = true) {
    SDL_Event event{};
    event.type = is_down ? SDL_KEYDOWN : SDL_KEYUP;
    event.key.keysym.scancode = key;
    app.handle(event);
}

ss::Vector own_position(App& app) {
    for (const ss::Pose& pose : app.session().frame()->poses()) {
        if (pose.owner == app.session().player()) return pose.current.position;
    }
    return {};
}

std::ptrdiff_t pixels_of(App& app, std::uint32_t color) {
    const std::vector<std::uint32_t>& pixels = app.paint()->pixels();
    return std::count(pixels.begin(), pixels.end(), color);
}

void one_runs_jumps_and_scores() {
    App app(open_match({"1"}).value());
    ss::Microseconds now = 0;
    const auto wait = [&](int frames) {
        for (; frames > 0; --frames) EXPECT(app.advance(now += 16'667));
    };
    wait(60);
    const ss::Fixed standing = own_position(app).z;
    const std::ptrdiff_t blue = pixels_of(app, side_colors[0]);
    press(app, SDL_SCANCODE_SPACE);
    wait(25);
    EXPECT(own_position(app).z > standing + 1);

    // The bot says which keys to press.
    Controls advice;
    for (int frames = 0; app.title() == "Blue 0, red 0"; ++frames) {
        EXPECT(frames < 3600);
        const std::uint8_t kicks = advice.kicks;
        chase(*app.session().frame(), 1, advice);
        press(app, SDL_SCANCODE_D, advice.move.x > 0.3_fx);
        press(app, SDL_SCANCODE_A, advice.move.x < -0.3_fx);
        press(app, SDL_SCANCODE_DOWN, advice.move.y > 0.3_fx);
        press(app, SDL_SCANCODE_UP, advice.move.y < -0.3_fx);
        press(app, SDL_SCANCODE_F, advice.kicks != kicks);
        wait(1);
    }
    EXPECT(app.title() == "Blue 1, red 0");
    EXPECT(pixels_of(app, side_colors[0]) > blue + 400);
}

void four_play_through_a_relay(const char* address, const char* certificate) {
    constexpr std::uint32_t last_tick = 240;
    std::vector<App> apps;
    while (apps.size() < most_players) {
        apps.emplace_back(open_match({"4", address, certificate, "final"}).value());
        apps.back().session().stop_at(last_tick);
    }
    const auto is_agreed = [](App& app) {
        return app.session().client()->status().agreed_tick == last_tick;
    };
    std::size_t corrections = 0;
    for (const Uint64 start = SDL_GetTicks64(); !std::all_of(apps.begin(), apps.end(), is_agreed);
         SDL_Delay(8)) {
        EXPECT(SDL_GetTicks64() - start < 120'000);
        for (App& app : apps) {
            EXPECT(app.advance((SDL_GetTicks64() - start) * 1000));
            const auto& frame = app.session().frame();
            if (!frame) continue;
            const ss::Player player = app.session().player();
            press(app, side_of(player) == 0 ? SDL_SCANCODE_D : SDL_SCANCODE_A,
                  frame->tick() % 20 < 14);
            press(app, SDL_SCANCODE_F, frame->tick() % 12 < 6);
            corrections += frame->corrections().size();
        }
    }
    EXPECT(corrections > 0);
    for (App& app : apps) {
        EXPECT(app.session().hash() == apps[0].session().hash());
        EXPECT(app.session().client()->status().rollbacks > 0);
    }
}

}  // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 3);
    EXPECT(!open_match({"5"}) && !open_match({"2", "127.0.0.1:1"}));
    one_runs_jumps_and_scores();
    four_play_through_a_relay(argv[1], argv[2]);
}

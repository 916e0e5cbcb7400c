// Frontier in a window.

#define SDL_MAIN_HANDLED

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <samestep/arguments.hpp>

#include "app.hpp"

namespace {

using namespace frontier::window;

int fail(const std::string& message) {
    std::fprintf(stderr, "error: %s\n", message.c_str());
    return 2;
}

int play(Match& match, SDL_Renderer* renderer) {
    constexpr ss::Microseconds shortest_frame = 8'000;
    const auto now = [start = std::chrono::steady_clock::now()] {
        const auto passed = std::chrono::steady_clock::now() - start;
        return static_cast<ss::Microseconds>(passed / std::chrono::microseconds(1));
    };
    for (App app(match, renderer);;) {
        const ss::Microseconds began = now();
        if (const auto advanced = app.advance(began); !advanced)
            return fail(advanced.error().message);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) return 0;
            app.handle(event);
        }
        app.draw();
        SDL_RenderPresent(renderer);
        // Without vertical sync, nothing else would make it rest.
        if (now() - began < shortest_frame) SDL_Delay(4);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const auto options = Options::parse(ss::utf8_arguments(argc - 1, argv + 1));
    if (!options) return fail(options.error().message + "\n" + usage);
    auto match = Match::open(*options);
    if (!match) return fail(match.error().message);

    SDL_SetMainReady();
    const auto width = static_cast<int>(layout::screen.width);
    const auto height = static_cast<int>(layout::screen.height);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(SDL_GetError());
    SDL_Window* window =
        SDL_CreateWindow("Frontier", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    SDL_Renderer* renderer =
        window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : nullptr;
    if (!renderer) return fail(SDL_GetError());
    SDL_RenderSetLogicalSize(renderer, width, height);

    const int status = play(*match, renderer);
    if (const auto& frame = match->frame()) {
        std::printf("tick %" PRIu32 ", hash %016" PRIx64 "\n", frame->tick(), match->hash());
    }
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return status;
}

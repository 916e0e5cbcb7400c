// The football game in a window.

#define SDL_MAIN_HANDLED

#include <cstdio>
#include <samestep/arguments.hpp>

#include "app.hpp"

namespace {

using football::window::App;
using football::window::Raster;

int fail(const std::string& message) {
    std::fprintf(stderr, "error: %s\n", message.c_str());
    return 2;
}

int play(App& app, SDL_Window* window, SDL_Renderer* renderer) {
    SDL_Texture* texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                          Raster::width, Raster::height);
    for (const Uint64 start = SDL_GetTicks64();; SDL_Delay(1)) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) return 0;
            app.handle(event);
        }
        const ss::Result<> advanced = app.advance((SDL_GetTicks64() - start) * 1000);
        if (!advanced) return fail(advanced.error().message);
        if (app.title() != SDL_GetWindowTitle(window))
            SDL_SetWindowTitle(window, app.title().c_str());
        SDL_RenderClear(renderer);
        if (const Raster* picture = app.paint()) {
            SDL_UpdateTexture(texture, nullptr, picture->pixels().data(), Raster::width * 4);
            SDL_RenderCopy(renderer, texture, nullptr, nullptr);
        }
        SDL_RenderPresent(renderer);
    }
}

}  // namespace

int main(int argc, char** argv) {
    auto session = football::window::open_match(ss::utf8_arguments(argc - 1, argv + 1));
    if (!session) return fail(session.error().message);
    App app(std::move(*session));

    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(Raster::width, Raster::height, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) != 0) {
        return fail(SDL_GetError());
    }
    SDL_RenderSetLogicalSize(renderer, Raster::width, Raster::height);
    const int status = play(app, window, renderer);
    SDL_Quit();
    return status;
}

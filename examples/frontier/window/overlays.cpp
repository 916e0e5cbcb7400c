// The top bar, notices, help, and the end of the match.

#include "painter.hpp"

namespace frontier::window {
namespace {

std::string minutes(std::uint32_t seconds) {
    return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") +
           std::to_string(seconds % 60);
}

/// One player's figures, from `x` on. Returns where they end.
float draw_totals(Canvas& canvas, const Scene& scene, ss::Player player, float x) {
    const auto entry = [&](const std::string& name, int value, Color color) {
        canvas.text({x, 10}, name, color::dim);
        canvas.text({x + Canvas::text_width(name) + 12, 10}, std::to_string(value), color);
        x += Canvas::text_width(name) + 84;
    };
    int workers = 0, idle = 0, army = 0;
    for (const Thing& thing : scene.things) {
        if (thing.owner != player || thing.is_building) continue;
        ++(scene.is_fighter(thing) ? army : workers);
        if (scene.is_idle_worker(thing)) ++idle;
    }
    canvas.fill({x, 9, 16, 16}, color::of(player));
    x += 28;
    const auto* stock = scene.frame.singleton<Stock>(player);
    entry("ore", stock ? stock->ore : 0, color::ore);
    entry("workers", workers, color::text);
    entry("army", army, color::text);
    if (idle > 0) entry("idle", idle, color::bad);
    return x;
}

void draw_top_bar(Canvas& canvas, const Scene& scene, const std::string& status) {
    canvas.fill(layout::top_bar, color::panel);
    float x = 12;
    for (ss::Player player = 1; player <= scene.view.player_count(); ++player) {
        if (scene.player == player || scene.player == ss::nobody)
            x = draw_totals(canvas, scene, player, x);
    }
    const std::string clock = minutes(scene.frame.tick() / scene.view.tick_rate());
    const float clock_x = layout::top_bar.width - 12 - Canvas::text_width(clock);
    canvas.text({clock_x, 10}, clock, color::text);
    canvas.text({clock_x - 28 - Canvas::text_width(status), 10}, status, color::dim);
}

void draw_help(Canvas& canvas) {
    constexpr const char* lines[][2] = {
        {"left drag", "select"},           {"right click", "move, attack, work"},
        {"shift", "queue orders"},         {"q w e r", "build, train, upgrade"},
        {"ctrl+digit", "make a group"},    {"f2, f3", "army, idle worker"},
        {"arrows, wheel", "scroll, zoom"}, {"space", "go to base or alarm"},
        {"f1, f10", "this help, pause"},
    };
    const Rect area{806, 48, 460, 56 + real(std::size(lines)) * 22};
    canvas.fill(area, color::panel.faded(0.85f));
    Point corner = area.corner() + Point{16, 16};
    canvas.text(corner, "destroy every enemy headquarters", color::ore);
    corner.y += 10;
    for (const auto& [keys, meaning] : lines) {
        corner.y += 22;
        canvas.text(corner, keys, color::text);
        canvas.text(corner + Point{180, 0}, meaning, color::dim);
    }
}

void draw_ending(Canvas& canvas, const Scene& scene, const Outcome& outcome) {
    const bool has_won = scene.view.are_allies(scene.player, outcome.winner);
    std::string verdict = has_won ? "victory" : "defeat";
    if (scene.player == ss::nobody) verdict = "player " + std::to_string(outcome.winner) + " wins";
    if (outcome.winner == ss::nobody) verdict = "draw";
    std::string summary = "after " + minutes(outcome.tick / scene.view.tick_rate());
    if (const auto* score = scene.frame.singleton<Score>(scene.player)) {
        summary += ": " + std::to_string(score->harvested) + " ore, " +
                   std::to_string(score->kills) + " kills, " + std::to_string(score->losses) +
                   " losses";
    }
    const Rect band{0, 90, layout::screen.width, 140};
    canvas.fill(band, color::night.faded(0.8f));
    canvas.centred_text(band.middle() - Point{0, 18}, verdict,
                        color::of(outcome.winner).lighter(0.3f), 8);
    canvas.centred_text(band.middle() + Point{0, 40}, summary, color::text);
}

}  // namespace

void draw_overlays(const Painter& painter, const std::string& status) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    draw_top_bar(canvas, scene, status);
    effects.draw_notices(canvas);
    const auto* outcome = scene.frame.singleton<Outcome>();
    if (outcome && outcome->is_over()) return draw_ending(canvas, scene, *outcome);
    if (controls.shows_help()) draw_help(canvas);
}

}  // namespace frontier::window

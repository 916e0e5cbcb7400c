// What events leave behind for a moment: tracers, blasts, figures and notices.
#pragma once

#include "camera.hpp"
#include "canvas.hpp"
#include "scene.hpp"

namespace frontier::window {

/// A refusal in a player's words.
const char* explain(Refusal refusal);

class Effects {
public:
    /// Reads the events of the scene's frame, if that is new, and forgets what has faded.
    void update(const Scene& scene);

    /// Answers a click at once, while its command is still on its way.
    void ping(Point at, Color color);
    void notify(std::string text, Color color);

    void draw_scorch_marks(Canvas& canvas, const Camera& camera) const;
    void draw_over_units(Canvas& canvas, const Camera& camera) const;
    void draw_notices(Canvas& canvas) const;
    /// Where the player has lately been hurt.
    std::optional<Point> alarm() const;

private:
    enum class Kind : std::uint8_t { tracer, blast, scorch, ping, label, notice };
    struct Effect {
        Kind kind;
        float seconds;
        Color color;
        Point at, to = {};
        float radius = 0;
        std::string text = {};
        float start = 0;
    };

    void add(Effect effect);
    void read_combat(const Scene& scene);
    void read_economy(const Scene& scene);
    /// From 0, new, to 1, gone.
    float age(const Effect& effect) const { return (now_ - effect.start) / effect.seconds; }

    std::vector<Effect> effects_;
    float now_ = 0, alarm_start_ = -100;
    Point alarm_at_;
    std::uint32_t read_tick_ = 0;
};

}  // namespace frontier::window

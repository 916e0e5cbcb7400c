// Debug drawings: lines, shapes and labels that a game makes from a view.
#pragma once

#include <string_view>
#include <vector>

#include "quaternion.hpp"
#include "result.hpp"
#include "view.hpp"

namespace ss {

/// The target of a debug drawing. Colours are `0xRRGGBB`, and a negative radius or size counts as
/// zero.
class Canvas {
public:
    explicit Canvas(ss_canvas* raw) : raw_(raw) {}
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ss_canvas* handle() const { return raw_; }

    /// A straight line.
    void line(Vector from, Vector to, std::uint32_t color) {
        ss_canvas_line(raw_, from.to_c(), to.to_c(), color);
    }
    /// A line from each point to the next.
    void polyline(Span<const Vector> points, std::uint32_t color) {
        ss_canvas_polyline(raw_, reinterpret_cast<const ss_vector*>(points.data()), points.size(),
                           color);
    }
    /// A horizontal circle.
    void circle(Vector center, Fixed radius, std::uint32_t color) {
        ss_canvas_circle(raw_, center.to_c(), radius.raw(), color);
    }
    /// The outline of a sphere.
    void sphere(Vector center, Fixed radius, std::uint32_t color) {
        ss_canvas_sphere(raw_, center.to_c(), radius.raw(), color);
    }
    /// The edges of a box, rotated about its centre.
    void wire_box(Vector center, Vector half_size, Quaternion rotation, std::uint32_t color) {
        ss_canvas_wire_box(raw_, center.to_c(), half_size.to_c(), rotation.to_c(), color);
    }
    /// One line of UTF-8. It is cut to 256 bytes, and control characters become spaces.
    void label(Vector at, std::string_view text, std::uint32_t color) {
        ss_canvas_label(raw_, at.to_c(), text.data(), text.size(), color);
    }

private:
    ss_canvas* raw_;
};

/// An outline or a label. Skip any of a kind that you do not know.
struct DrawnShape {
    enum class Kind : std::uint32_t {
        /// From `position` to `end`.
        line = SS_DRAWN_LINE,
        /// A horizontal circle of `radius` around `position`.
        circle = SS_DRAWN_CIRCLE,
        /// A sphere of `radius` around `position`.
        sphere = SS_DRAWN_SPHERE,
        /// A box of `half_size` around `position`, rotated by `rotation`.
        box = SS_DRAWN_BOX,
        /// `text` at `position`.
        label = SS_DRAWN_LABEL,
    };

    Kind kind;
    /// `0xRRGGBB`.
    std::uint32_t color;
    Vector position, end, half_size;
    Quaternion rotation;
    Fixed radius;
    /// One line of plain UTF-8, which lives as long as its drawing.
    const char* text;
};
static_assert(sizeof(DrawnShape) == sizeof(ss_drawn_shape));

/// The shapes that a debug drawing made for one player on one tick. It owns its data.
class Drawing {
public:
    explicit Drawing(ss_drawing* raw) : raw_(raw) {}
    ss_drawing* handle() const { return raw_.get(); }

    /// In the order in which they were drawn.
    Span<const DrawnShape> shapes() const {
        const ss_drawn_shape* first = nullptr;
        std::size_t count = 0;
        ss_drawing_shapes(handle(), &first, &count);
        return {reinterpret_cast<const DrawnShape*>(first), count};
    }
    /// How many shapes were dropped because a drawing keeps at most 524,288.
    std::uint64_t dropped() const { return ss_drawing_dropped(handle()); }

private:
    detail::Owned<ss_drawing, ss_drawing_free> raw_;
};

namespace detail {

template <class Draw>
void add_drawing(ss_builder* builder, const char* id, Draw draw) {
    const auto call = [](void* data, ss_view view, Player player, ss_canvas* raw) {
        Canvas canvas(raw);
        contain(view, [&] { (*static_cast<Draw*>(data))(View(view), player, canvas); });
    };
    const ss_user user = own_game_code(std::move(draw));
    ss_builder_drawing(builder, id, call, &user);
}

inline std::vector<std::string_view> drawings_of(const ss_definition* definition) {
    std::vector<std::string_view> ids;
    for (ss_span id{}; ss_definition_drawing(definition, ids.size(), &id) == SS_OK;) {
        ids.push_back(text_of(id));
    }
    return ids;
}

}  // namespace detail

}  // namespace ss

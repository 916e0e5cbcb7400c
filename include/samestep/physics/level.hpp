// The shapes that a match's set-up carries: hulls, compounds, meshes and height fields.
#pragma once

#include <array>
#include <optional>

#include "../setup.hpp"
#include "../view.hpp"
#include "records.hpp"

namespace ss::physics {

/// A special height that makes a hole in a height field around its point.
inline constexpr Fixed hole = Fixed::from_raw(SS_PHYSICS_HOLE);

/// Collects a level's shapes. Each `add_` function returns a `Shape` for colliders to use.
class Level {
public:
    /// An empty level.
    Level() : Level(nullptr) {}
    /// A level with the shapes that `setup` already has.
    explicit Level(const Setup& setup) : Level(setup.handle()) {}

    /// The smallest convex shape around some points.
    Result<Shape> add_hull(Span<const Vector> points) {
        return add(ss_level_add_hull, reinterpret_cast<const ss_vector*>(points.data()),
                   points.size());
    }
    /// A shape that is made of spheres, capsules, boxes and this level's hulls.
    Result<Shape> add_compound(Span<const CompoundPart> parts) {
        return add(ss_level_add_compound,
                   reinterpret_cast<const ss_physics_compound_part*>(parts.data()), parts.size());
    }
    /// A triangle mesh. Each triangle is three indices into `points`, counted from 0.
    Result<Shape> add_mesh(Span<const Vector> points,
                           Span<const std::array<std::uint32_t, 3>> triangles) {
        return add(ss_level_add_mesh, reinterpret_cast<const ss_vector*>(points.data()),
                   points.size(), reinterpret_cast<const std::uint32_t*>(triangles.data()),
                   triangles.size());
    }
    /// A grid of heights in rows of `columns` along X. The first lies over the shape's origin, and
    /// neighbours are `cell` apart.
    Result<Shape> add_height_field(Span<const Fixed> heights, std::uint32_t columns, Vector2 cell) {
        return add(ss_level_add_height_field, reinterpret_cast<const std::int64_t*>(heights.data()),
                   heights.size(), columns, cell.to_c());
    }

    /// Replaces the shapes of `setup` with these.
    void store(Setup& setup) const { ss_level_store(raw_.get(), setup.handle()); }

private:
    explicit Level(const ss_setup* setup) {
        ss_level* raw = nullptr;
        ss_level_new(setup, &raw);
        raw_.reset(raw);
    }

    template <class Function, class... Arguments>
    Result<Shape> add(Function function, Arguments... arguments) {
        Shape shape;
        const ss_status status =
            function(raw_.get(), arguments..., reinterpret_cast<ss_physics_shape*>(&shape));
        if (status != SS_OK) return detail::last_error(status);
        return shape;
    }

    detail::Owned<ss_level, ss_level_free> raw_;
};

/// The shape that a scenario's `[[model]]` has given this name.
inline std::optional<Shape> named_shape(const View& view, const char* name) {
    Shape shape;
    const ss_status status =
        ss_view_named_shape(view.to_c(), name, reinterpret_cast<ss_physics_shape*>(&shape));
    if (!detail::worked(view, status)) return std::nullopt;
    return shape;
}

/// A shape's volume, centre of mass and inertia. Those of a mesh or a height field are zero.
inline MassProperties mass_of(const View& view, const Shape& shape) {
    MassProperties mass;
    detail::worked(
        view, ss_view_shape_mass(view.to_c(), reinterpret_cast<const ss_physics_shape*>(&shape),
                                 reinterpret_cast<ss_physics_mass_properties*>(&mass)));
    return mass;
}

}  // namespace ss::physics

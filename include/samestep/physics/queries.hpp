// Ray casts, shape casts and overlaps against the colliders, as they are at the call. None changes
// a hash.
//
// A parallel system must declare `looks_up<ss::Transform>()` and
// `looks_up<ss::physics::Collider>()`.
#pragma once

#include <optional>
#include <vector>

#include "../view.hpp"
#include "records.hpp"

namespace ss::detail {

// Calls `fill(room, capacity, &count)` until it has had enough room.
template <class T, class Raw, class Fill>
std::vector<T> collect(const View& view, Fill fill) {
    std::vector<T> found;
    std::size_t count = 16;
    while (found.size() < count) {
        found.resize(count);
        const ss_status status = fill(reinterpret_cast<Raw*>(found.data()), found.size(), &count);
        if (!worked(view, status)) return {};
    }
    found.resize(count);
    return found;
}

template <class Raw, class Query>
std::vector<physics::Hit> hits_of(const View& view, const Query& query,
                                  ss_status (*call)(ss_view, const Raw*, ss_physics_hit*,
                                                    std::size_t, std::size_t*)) {
    return collect<physics::Hit, ss_physics_hit>(view, [&](auto... room) {
        return call(view.to_c(), reinterpret_cast<const Raw*>(&query), room...);
    });
}

}  // namespace ss::detail

namespace ss::physics {

/// The first collider along a ray. If several are equally near, the lowest entity wins.
inline std::optional<Hit> cast_ray(const View& view, const Ray& ray) {
    Hit hit;
    detail::worked(view,
                   ss_view_cast_rays(view.to_c(), reinterpret_cast<const ss_physics_ray*>(&ray), 1,
                                     reinterpret_cast<ss_physics_hit*>(&hit)));
    if (hit.entity == Entity{}) return std::nullopt;
    return hit;
}

/// Casts many rays, faster than calling `cast_ray` for each. A miss gives a hit whose entity is
/// null.
inline std::vector<Hit> cast_rays(const View& view, Span<const Ray> rays) {
    std::vector<Hit> hits(rays.size());
    detail::worked(
        view, ss_view_cast_rays(view.to_c(), reinterpret_cast<const ss_physics_ray*>(rays.data()),
                                rays.size(), reinterpret_cast<ss_physics_hit*>(hits.data())));
    return hits;
}

/// The first hit on each collider along a ray, by distance and then entity.
inline std::vector<Hit> cast_ray_all(const View& view, const Ray& ray) {
    return detail::hits_of(view, ray, ss_view_cast_ray_all);
}

/// The first collider that a shape hits as it moves without rotating. A collider that it touches at
/// the start counts only if the shape moves further into it.
inline std::optional<Hit> cast_shape(const View& view, const ShapeCast& cast) {
    Hit hit;
    const ss_status status =
        ss_view_cast_shape(view.to_c(), reinterpret_cast<const ss_physics_shape_cast*>(&cast),
                           reinterpret_cast<ss_physics_hit*>(&hit));
    if (!detail::worked(view, status)) return std::nullopt;
    return hit;
}

/// The first hit on each collider that a moving shape meets, by distance and then entity.
inline std::vector<Hit> cast_shape_all(const View& view, const ShapeCast& cast) {
    return detail::hits_of(view, cast, ss_view_cast_shape_all);
}

/// The deepest point of each collider that touches a shape, by entity.
inline std::vector<Hit> overlap(const View& view, const Overlap& query) {
    return detail::hits_of(view, query, ss_view_overlap);
}

}  // namespace ss::physics

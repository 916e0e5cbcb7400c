// Render frames: immutable copies of what one viewer sees after a tick.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "queries.hpp"
#include "result.hpp"
#include "span.hpp"

namespace ss {

/// An entity's transform on this tick and on the one before.
struct Pose {
    /// A tick ago; the same as `current` if it has teleported.
    Transform previous;
    Transform current;
    Entity entity;
    Player owner = nobody;
    /// Whether it jumped here or is new to this viewer, so that trails and blends should restart.
    bool teleported = false;
};
static_assert(sizeof(Pose) == sizeof(ss_pose));

/// How a rollback changed an entity's transform on the newest tick that had been predicted.
struct Correction {
    /// The new position minus the old one.
    Vector movement;
    /// The new rotation is this times the old one.
    Quaternion turn;
    Entity entity;
};
static_assert(sizeof(Correction) == sizeof(ss_correction));

/// A transform for a renderer, in metres: `position[3]`, `rotation[4]` and `scale[3]`.
using FloatTransform = ss_float_transform;

/// Whether an event is confirmed, predicted or cancelled.
enum class EventStatus : std::uint8_t {
    confirmed = SS_EVENT_CONFIRMED,
    /// It will be confirmed or cancelled.
    predicted = SS_EVENT_PREDICTED,
    /// The predicted event with this key did not happen after all.
    cancelled = SS_EVENT_CANCELLED,
};

/// An event in a frame. `->` reaches its fields.
template <class E>
struct FrameEvent {
    E value;
    /// The entity, player or world that the event is about.
    Subject subject;
    /// Who owned the subject.
    Player owner = nobody;
    /// When it happened.
    std::uint32_t tick = 0;
    /// Identifies this event. It stays the same from prediction to confirmation or cancellation,
    /// even if the event's fields change.
    std::uint64_t key = 0;
    EventStatus status = EventStatus::confirmed;

    const E* operator->() const { return &value; }
};

/// Every visible value of one component, and the matching entities, in ascending entity order.
template <class T>
struct Column {
    Span<const Entity> entities;
    /// Empty for a tag.
    Span<const T> values;
};

/// A module's buffer, row after row.
struct Buffer {
    /// In texels, if it is a picture.
    std::uint32_t width = 0, height = 0;
    Span<const std::uint8_t> bytes;
};

/// What one viewer sees after a tick. It never changes, so any thread can read it while the next
/// tick runs. Copies share it, and the pointers and spans that it returns are valid while any copy
/// lives.
class Frame {
public:
    /// Takes ownership.
    explicit Frame(ss_frame* raw) : raw_(raw, ss_frame_free) {}
    const ss_frame* handle() const { return raw_.get(); }

    /// The tick that it shows.
    std::uint32_t tick() const { return ss_frame_tick(handle()); }

    /// Every seen entity that has a transform, in ascending order.
    Span<const Pose> poses() const {
        ss_span found{};
        ss_frame_poses(handle(), &found);
        return Span<const Pose>::from_c(found);
    }
    /// One of `poses()`, or null.
    const Pose* pose(Entity entity) const {
        const ss_pose* found = nullptr;
        ss_frame_pose(handle(), entity.to_c(), &found);
        return reinterpret_cast<const Pose*>(found);
    }
    /// An entity's pose as it should be drawn, with the jumps from rollbacks smoothed out.
    std::optional<Pose> smoothed_pose(Entity entity) const {
        ss_pose found{};
        if (ss_frame_smoothed_pose(handle(), entity.to_c(), &found) != SS_OK) return std::nullopt;
        return Pose{Transform::from_c(found.previous), Transform::from_c(found.current), entity,
                    found.owner, found.teleported};
    }
    /// The entities that a rollback has moved or turned since the last frame, in ascending order.
    Span<const Correction> corrections() const {
        ss_span found{};
        ss_frame_corrections(handle(), &found);
        return Span<const Correction>::from_c(found);
    }
    /// Writes each smoothed pose's transform `fraction` of the way through the last tick.
    void interpolate(float fraction, std::vector<FloatTransform>& transforms) const {
        transforms.resize(poses().size());
        ss_frame_interpolate(handle(), fraction, transforms.data(), transforms.size());
    }
    /// The entities that are now in a box, as for a selection.
    std::vector<Entity> pick(Box2 area) const {
        std::vector<Entity> picked;
        for (const Pose& candidate : poses()) {
            if (area.contains(candidate.current.position.xy())) picked.push_back(candidate.entity);
        }
        return picked;
    }

    /// Entities with a pose that the last frame did not have.
    Span<const Entity> appeared() const { return changes(0); }
    /// Entities that had a pose in the last frame, and have gone out of sight.
    Span<const Entity> hidden() const { return changes(1); }
    /// Entities that had a pose in the last frame, and that the viewer saw destroyed. With
    /// prediction, a rollback can bring one back, and it is then listed in `appeared`.
    Span<const Entity> destroyed() const { return changes(2); }

    /// An entity's component, or null. It is always null for a type that was declared without an
    /// `Audience`. The same rule hides lists and singletons.
    template <class T>
    const T* get(Entity entity) const {
        const void* found = nullptr;
        ss_frame_get(handle(), entity.to_c(), detail::type_as<T, Role::component>(), &found);
        return static_cast<const T*>(found);
    }
    /// Every shown value of a presented component.
    template <class T>
    Column<T> column() const {
        ss_column found{};
        ss_frame_column(handle(), detail::type_as<T, Role::component>(), &found);
        return {Span<const Entity>::from_c({found.entities, found.count}),
                Span<const T>::from_c({found.values, std::is_empty_v<T> ? 0 : found.count})};
    }
    /// The presented list of an entity, a player or `ss::world`.
    template <class T>
    Span<const T> list(Subject subject) const {
        ss_span found{};
        ss_frame_list(handle(), subject.to_c(), detail::type_as<T, Role::list>(), &found);
        return Span<const T>::from_c(found);
    }
    /// A presented singleton of the world or of a player, or null.
    template <class T>
    const T* singleton(Subject subject = world) const {
        const void* found = nullptr;
        ss_frame_singleton(
            handle(), subject.to_c(),
            detail::type_as<T, Role::singleton, Role::player_singleton, Role::input>(), &found);
        return static_cast<const T*>(found);
    }

    /// A range of each `FrameEvent<E>` since the last frame, in the order in which they happened.
    template <class E>
    auto events() const {
        return detail::sequence<FrameEvent<E>>(
            [frame = *this](std::size_t& next, FrameEvent<E>& event) {
                const ss_type* type = detail::type_as<E, Role::event>();
                if (next == 0 && ss_frame_check_event_type(frame.handle(), type) != SS_OK)
                    return false;
                for (ss_event raw{}; ss_frame_event(frame.handle(), next++, &raw) == SS_OK;) {
                    if (raw.type != type->key) continue;
                    event = {std::is_empty_v<E> ? E{} : *static_cast<const E*>(raw.payload),
                             Subject::from_c(raw.subject),
                             raw.owner,
                             raw.tick,
                             raw.key,
                             EventStatus{raw.status}};
                    return true;
                }
                return false;
            });
    }
    /// How many of the newest events were lost because the viewer's queue was full.
    std::uint64_t dropped_events() const { return ss_frame_dropped_events(handle()); }

    /// A buffer from `Builder::frame_buffer`; empty if there is none with this ID.
    Buffer buffer(const char* id) const {
        ss_buffer found{};
        ss_frame_get_buffer(handle(), id, &found);
        return {found.width, found.height, Span<const std::uint8_t>::from_c(found.bytes)};
    }

private:
    using Role = detail::Role;

    Span<const Entity> changes(std::size_t which) const {
        ss_span all[3] = {};
        ss_frame_changes(handle(), &all[0], &all[1], &all[2]);
        return Span<const Entity>::from_c(all[which]);
    }

    std::shared_ptr<const ss_frame> raw_;
};

}  // namespace ss

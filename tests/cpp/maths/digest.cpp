// The twin of sim-core/tests/maths/digest.rs: the same calls on the same inputs, in the same order.
//
// usage: digest ARITHMETIC_ROUNDS FUNCTION_ROUNDS
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <samestep.hpp>
#include <string>
#include <vector>

namespace {

using namespace ss;

constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;

std::uint64_t fold(std::uint64_t digest, std::uint64_t word) {
    const std::uint64_t product = (digest + word) * multiplier;
    return product ^ product >> 29;
}

struct Inputs {
    Fixed a, b, c;
    std::int32_t n;
    Vector2 p, q, r, s;
    Vector u, v;
    Quaternion g, h;
    Transform local, parent;
};

class Source {
public:
    Inputs inputs() {
        style_ = (style_ + 1) % 7;
        Fixed x[16];
        for (Fixed& value : x) value = Fixed::from_raw(raw());
        const Vector u = {x[3], x[4], x[5]}, v = {x[6], x[7], x[8]};
        Quaternion g = {x[9], x[10], x[11], x[12]}, h = {x[13], x[14], x[15], x[2]};
        if ((state_ >> 40 & 1) == 0) {
            g = g.normalized();
            h = h.normalized();
        }
        const Transform local = {u, g, {x[0], x[1], x[2]}}, parent = {v, h, {x[1], x[5], x[9]}};
        const Vector2 r = {x[9], x[10]}, s = {x[11], x[12]};
        return {x[0], x[1],  x[2],  x[15].floor_to_int(), u.xy(), v.xy(), r, s, u, v, g,
                h,    local, parent};
    }

private:
    std::int64_t raw() {
        static constexpr std::int64_t limits[] = {
            0, 1, -1, SS_FIXED_ONE, -SS_FIXED_ONE, INT64_MAX, -INT64_MAX, INT64_MIN};
        state_ = fold(state_, 1);
        const auto bits = static_cast<std::int64_t>(state_);
        const std::uint64_t choice = state_ * multiplier >> 56;
        switch (style_ < 4 ? style_ : choice >> 6) {
            case 0:
                return bits >> (choice % 64);
            case 1:
                return bits >> (26 + choice % 6);
            case 2:
                return (bits >> 60) * (SS_FIXED_ONE / 2);
            default:
                return limits[choice % 8];
        }
    }

    std::uint64_t state_ = 0;
    std::uint64_t style_ = 0;
};

struct Digest {
    std::uint64_t value = 1;

    void add(std::uint64_t word) { value = fold(value, word); }
    void add(std::uint32_t word) { value = fold(value, word); }
    void add(std::int32_t word) { add(static_cast<std::uint64_t>(word)); }
    void add(bool word) { value = fold(value, word); }
    void add(Fixed number) { add(static_cast<std::uint64_t>(number.raw())); }
    void add(SinCos turn) { add_each(turn.sin, turn.cos); }
    void add(Vector2 vector) { add_each(vector.x, vector.y); }
    void add(Vector vector) { add_each(vector.x, vector.y, vector.z); }
    void add(AxisAngle turn) { add_each(turn.axis, turn.angle); }
    void add(Quaternion turn) { add_each(turn.x, turn.y, turn.z, turn.w); }
    void add(PitchYawRoll angles) { add_each(angles.pitch, angles.yaw, angles.roll); }
    void add(const Transform& whole) { add_each(whole.position, whole.rotation, whole.scale); }
    void add(const std::string& text) {
        for (const char symbol : text) add(static_cast<std::uint64_t>(symbol));
    }

    template <class... Parts>
    void add_each(Parts... parts) {
        (add(parts), ...);
    }
};

struct Digests {
    std::vector<Digest> entries = std::vector<Digest>(256);
    std::size_t next = 0;

    template <class Value>
    void put(const Value& value) {
        entries[next++].add(value);
    }
};

void scalar_arithmetic(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(a + b);
    out.put(a - b);
    out.put(a * b);
    out.put(a / b);
    out.put(a % b);
    out.put(-a);
    out.put(a * n);
    out.put(a / n);
    out.put(a < b);
    out.put(Fixed(n));
    out.put(Fixed::from_ratio(a.raw(), b.raw()));
    out.put(ss::abs(a));
    out.put(ss::sign(a));
    out.put(ss::floor(a));
    out.put(ss::ceil(a));
    out.put(ss::round(a));
    out.put(ss::trunc(a));
    out.put(ss::fract(a));
    out.put(ss::min(a, b));
    out.put(ss::max(a, b));
    out.put(ss::clamp(a, b, c));
    out.put(ss::lerp(a, b, c));
    out.put(ss::move_towards(a, b, c));
    out.put(a.floor_to_int());
    out.put(a.ceil_to_int());
    out.put(a.round_to_int());
    out.put(a.trunc_to_int());
    out.put(ss::squared(a).to_fixed());
}

void vector_arithmetic(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(p + q);
    out.put(p - q);
    out.put(-p);
    out.put(p * a);
    out.put(p / a);
    out.put(p * n);
    out.put(p.dot(q));
    out.put(p.cross(q));
    out.put(p.scaled(q));
    out.put(p.lerp(q, a));
    out.put(p.component_min(q));
    out.put(p.component_max(q));
    out.put(p.distance_squared(q).to_fixed());
    out.put(p.distance_squared(q) < q.length_squared());
    out.put(p.is_within(q, a));
    out.put(u + v);
    out.put(u - v);
    out.put(-u);
    out.put(u * a);
    out.put(u / a);
    out.put(u * n);
    out.put(u.dot(v));
    out.put(u.cross(v));
    out.put(u.scaled(v));
    out.put(u.lerp(v, a));
    out.put(u.component_min(v));
    out.put(u.component_max(v));
    out.put(u.distance_squared(v).to_fixed());
    out.put(u.distance_squared(v) < v.length_squared());
    out.put(u.is_within(v, a));
    out.put(p.perpendicular());
}

void shape_arithmetic(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(Box2::from_corners(p, q).contains(r));
    out.put(Box2::around(p, q).center());
    out.put(Box2{p, q}.is_empty());
    out.put(Box2::from_corners(p, q).overlaps({r, s}));
    out.put(Box2{p, q}.closest_point(r));
    out.put(Box3::from_corners(u, v).contains(r.with_z(a)));
    out.put(Box3::around(u, v).closest_point(r.with_z(a)));
    out.put(Box3::from_corners(u, v).overlaps(Box3::around(v, u)));
    out.put(Circle{p, a}.contains(q));
    out.put(Circle{p, a}.overlaps({q, b}));
    out.put(Circle{p, a}.overlaps_box({q, r}));
}

void rotation_arithmetic(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(g * h);
    out.put(g.dot(h));
    out.put(g.inverse());
    out.put(g.rotate(u));
    out.put(local.transform_point(v));
    out.put(local.inverse_transform_point(v));
    out.put(local.transform_direction(v));
    out.put(local.inverse_transform_direction(v));
    out.put(local.then(parent));
    out.put(local.relative_to(parent));
    out.put(local.inverse());
}

void scalar_functions(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(ss::sqrt(a));
    out.put(ss::sin(a));
    out.put(ss::cos(a));
    out.put(ss::sin_cos(a));
    out.put(ss::tan(a));
    out.put(ss::asin(a));
    out.put(ss::acos(a));
    out.put(ss::atan(a));
    out.put(ss::exp(a));
    out.put(ss::ln(a));
    out.put(ss::to_radians(a));
    out.put(ss::to_degrees(a));
    out.put(ss::wrap_angle(a));
    out.put(ss::hypot(a, b));
    out.put(ss::atan2(a, b));
    out.put(ss::pow(a, b));
    out.put(ss::angle_to(a, b));
    out.put(ss::turn_towards(a, b, c));
    const Fixed base = 1 + a % 1 / 64;
    out.put(ss::pow(base, 21 / ss::ln(base)));
    out.put(ss::exp(ss::fract(a) + 20));
    out.put(ss::tan(Fixed::half_pi() * (n | 1)));
    out.put(ss::ticks_for(a, static_cast<std::uint32_t>(n)));
    out.put(a.to_string());
    out.put(*Fixed::parse(a.to_string()));
}

void geometry_functions(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(p.length());
    out.put(p.distance(q));
    out.put(p.normalized());
    out.put(p.with_length(a));
    out.put(p.clamp_length(a));
    out.put(p.move_towards(q, a));
    out.put(p.project_onto(q));
    out.put(p.reflect(q));
    out.put(p.angle_between(q));
    out.put(u.length());
    out.put(u.distance(v));
    out.put(u.normalized());
    out.put(u.with_length(a));
    out.put(u.clamp_length(a));
    out.put(u.move_towards(v, a));
    out.put(u.project_onto(v));
    out.put(u.reflect(v));
    out.put(u.angle_between(v));
    out.put(Vector2::from_angle(a));
    out.put(p.angle());
    out.put(p.angle_to(q));
    out.put(p.rotated(a));
    out.put(u.rotated(v, a));
    out.put(Segment{p, q}.contains(r));
    out.put(Segment{p, q}.closest_point(r));
    out.put(Segment{p, q}.overlaps({r, s}));
    out.put(Segment{p, q}.overlaps_box({r, s}));
    out.put(Circle{p, a}.overlaps_segment({q, r}));
    out.put(Circle{p, a}.closest_point(q));
}

void rotation_functions(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    out.put(g.normalized());
    out.put(Quaternion::from_axis_angle(u, a));
    out.put(g.to_axis_angle());
    out.put(Quaternion::from_pitch_yaw_roll(a, b, c));
    out.put(g.to_pitch_yaw_roll());
    out.put(Quaternion::look_at(u, v));
    out.put(g.angle_between(h));
    out.put(g.nlerp(h, a));
    out.put(g.slerp(h, a));
    out.put(g.rotate_towards(h, a));
    out.put(local.interpolate(parent, a));
}

void random_functions(const Inputs& inputs, Digests& out) {
    const auto& [a, b, c, n, p, q, r, s, u, v, g, h, local, parent] = inputs;
    const auto seed = static_cast<std::uint64_t>(a.raw());
    Random random(seed, 3);
    std::uint32_t items[] = {static_cast<std::uint32_t>(n), 0, 20, 300, 4000};
    out.put(Random::derive(seed, {1, seed}).next_u64());
    out.put(random.substream(seed).next_u32());
    out.put(random.next_u32());
    out.put(random.range(n, 7));
    out.put(random.fraction());
    out.put(random.fixed_range(a, b));
    out.put(random.chance(a));
    out.put(random.direction2());
    out.put(random.direction());
    out.put(random.below(items[0]));
    out.put(*random.pick(items));
    out.put(std::uint64_t{random.pick_weighted(items).value_or(9)});
    out.put(items[random.pick_n(items, 2) - 1]);
    out.put((random.shuffle(items), items[3]));
    out.put(random.point_in_box2({p, q}));
    out.put(random.point_in_box3({u, v}));
    out.put(random.point_in_circle({p, a}));
    out.put(random.draws());
}

void print_digests(std::initializer_list<void (*)(const Inputs&, Digests&)> groups,
                   const char* rounds) {
    Source source;
    Digests out;
    for (int left = std::stoi(rounds); left > 0; --left) {
        const Inputs inputs = source.inputs();
        out.next = 0;
        for (const auto group : groups) group(inputs, out);
    }
    for (std::size_t place = 0; place < out.next; ++place) {
        std::puts(std::to_string(out.entries[place].value).c_str());
    }
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) return 2;
    print_digests({scalar_arithmetic, vector_arithmetic, shape_arithmetic, rotation_arithmetic},
                  arguments[1]);
    print_digests({scalar_functions, geometry_functions, rotation_functions, random_functions},
                  arguments[2]);
}

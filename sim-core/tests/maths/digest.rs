//! Every function's results on seeded inputs, folded into digests.
//!
//! This file stands alone and does no I/O, so that it runs on any target. Its twin,
//! `tests/cpp/maths/digest.cpp`, makes the same calls in the same order.

use samestep_core::math::*;

/// What [`hash`] must give. One changed bit breaks every saved replay that meets it.
pub(crate) const PINNED_HASH: u64 = 0xbfff_6f92_d573_063e;

/// One hash over all functions.
pub(crate) fn hash() -> u64 {
    let digests = [digests(&ARITHMETIC, 50_000), digests(&FUNCTIONS, 50_000)].concat();
    digests.iter().fold(0, |hash, (_, digest)| fold(hash, *digest))
}

type Group = fn(&Inputs, &mut Digests);

/// What C++ works out inline.
pub(crate) const ARITHMETIC: [Group; 4] =
    [scalar_arithmetic, vector_arithmetic, shape_arithmetic, rotation_arithmetic];
/// What C++ leaves to the library.
pub(crate) const FUNCTIONS: [Group; 4] =
    [scalar_functions, geometry_functions, rotation_functions, random_functions];

/// Each expression in `groups`, with a digest of its values on `rounds` sets of inputs.
pub(crate) fn digests(groups: &[Group], rounds: u32) -> Vec<(&'static str, u64)> {
    let (mut source, mut out) = (Source { state: 0, style: 0 }, Digests::default());
    for _ in 0..rounds {
        let inputs = source.inputs();
        out.next = 0;
        groups.iter().for_each(|group| group(&inputs, &mut out));
    }
    out.entries
}

#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    a: Fixed,
    b: Fixed,
    c: Fixed,
    n: i32,
    p: Vector2,
    q: Vector2,
    r: Vector2,
    s: Vector2,
    u: Vector,
    v: Vector,
    g: Quaternion,
    h: Quaternion,
    local: Transform,
    parent: Transform,
}

struct Source {
    state: u64,
    style: u64,
}

impl Source {
    /// Any magnitude, everyday ones, halves (for ties and touching shapes), limits, or a mixture.
    fn scalar(&mut self) -> Fixed {
        const LIMITS: [i64; 8] = [0, 1, -1, 1 << 32, -1 << 32, i64::MAX, -i64::MAX, i64::MIN];
        self.state = fold(self.state, 1);
        let (bits, choice) = (self.state as i64, self.state.wrapping_mul(MULTIPLIER) >> 56);
        Fixed::from_raw(match if self.style < 4 { self.style } else { choice >> 6 } {
            0 => bits >> (choice % 64),
            1 => bits >> (26 + choice % 6),
            2 => bits >> 60 << 31,
            _ => LIMITS[choice as usize % 8],
        })
    }

    fn inputs(&mut self) -> Inputs {
        self.style = (self.style + 1) % 7;
        let x: [Fixed; 16] = std::array::from_fn(|_| self.scalar());
        let (u, v) = (Vector::new(x[3], x[4], x[5]), Vector::new(x[6], x[7], x[8]));
        let mut g = Quaternion::new(x[9], x[10], x[11], x[12]);
        let mut h = Quaternion::new(x[13], x[14], x[15], x[2]);
        if self.state & 1 << 40 == 0 {
            (g, h) = (g.normalized(), h.normalized());
        }
        Inputs {
            a: x[0],
            b: x[1],
            c: x[2],
            n: x[15].floor_to_int(),
            p: u.xy(),
            q: v.xy(),
            r: Vector2::new(x[9], x[10]),
            s: Vector2::new(x[11], x[12]),
            u,
            v,
            g,
            h,
            local: Transform { position: u, rotation: g, scale: Vector::new(x[0], x[1], x[2]) },
            parent: Transform { position: v, rotation: h, scale: Vector::new(x[1], x[5], x[9]) },
        }
    }
}

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

fn fold(digest: u64, word: u64) -> u64 {
    let product = digest.wrapping_add(word).wrapping_mul(MULTIPLIER);
    product ^ product >> 29
}

#[derive(Default)]
pub(crate) struct Digests {
    entries: Vec<(&'static str, u64)>,
    next: usize,
}

impl Digests {
    fn put(&mut self, expression: &'static str, value: impl Digestible) {
        if self.next == self.entries.len() {
            self.entries.push((expression, 1));
        }
        let digest = &mut self.entries[self.next].1;
        *digest = value.fold_into(*digest);
        self.next += 1;
    }
}

trait Digestible {
    fn fold_into(self, digest: u64) -> u64;
}

macro_rules! digestible {
    ($($type:ty => |$value:pat_param| [$($part:expr),+];)+) => {$(
        impl Digestible for $type {
            fn fold_into(self, mut digest: u64) -> u64 {
                let $value = self;
                $(digest = $part.fold_into(digest);)+
                digest
            }
        }
    )+};
}

impl Digestible for u64 {
    fn fold_into(self, digest: u64) -> u64 {
        fold(digest, self)
    }
}

impl Digestible for &[u8] {
    fn fold_into(self, digest: u64) -> u64 {
        self.iter().fold(digest, |digest, &byte| fold(digest, byte.into()))
    }
}

digestible! {
    bool => |value| [u64::from(value)];
    u32 => |value| [u64::from(value)];
    i32 => |value| [value as u64];
    Fixed => |value| [value.raw() as u64];
    (Fixed, Fixed) => |(sine, cosine)| [sine, cosine];
    Vector2 => |vector| [vector.x, vector.y];
    Vector => |vector| [vector.x, vector.y, vector.z];
    (Vector, Fixed) => |(axis, angle)| [axis, angle];
    Quaternion => |turn| [turn.x, turn.y, turn.z, turn.w];
    PitchYawRoll => |angles| [angles.pitch, angles.yaw, angles.roll];
    Transform => |transform| [transform.position, transform.rotation, transform.scale];
}

macro_rules! put {
    ($out:ident, $value:expr) => {
        $out.put(stringify!($value), $value)
    };
}

fn scalar_arithmetic(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, b, c, n, .. } = *inputs;
    put!(out, a + b);
    put!(out, a - b);
    put!(out, a * b);
    put!(out, a / b);
    put!(out, a % b);
    put!(out, -a);
    put!(out, a * n);
    put!(out, a / n);
    put!(out, a < b);
    put!(out, Fixed::from_int(n));
    put!(out, Fixed::from_ratio(a.raw(), b.raw()));
    put!(out, a.abs());
    put!(out, a.sign());
    put!(out, a.floor());
    put!(out, a.ceil());
    put!(out, a.round());
    put!(out, a.trunc());
    put!(out, a.fract());
    put!(out, a.min(b));
    put!(out, a.max(b));
    put!(out, a.clamp(b, c));
    put!(out, a.lerp(b, c));
    put!(out, a.move_towards(b, c));
    put!(out, a.floor_to_int());
    put!(out, a.ceil_to_int());
    put!(out, a.round_to_int());
    put!(out, a.trunc_to_int());
    put!(out, a.squared().to_fixed());
}

fn vector_arithmetic(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, n, p, q, u, v, .. } = *inputs;
    put!(out, p + q);
    put!(out, p - q);
    put!(out, -p);
    put!(out, p * a);
    put!(out, p / a);
    put!(out, p * n);
    put!(out, p.dot(q));
    put!(out, p.cross(q));
    put!(out, p.scaled(q));
    put!(out, p.lerp(q, a));
    put!(out, p.component_min(q));
    put!(out, p.component_max(q));
    put!(out, p.distance_squared(q).to_fixed());
    put!(out, p.distance_squared(q) < q.length_squared());
    put!(out, p.is_within(q, a));
    put!(out, u + v);
    put!(out, u - v);
    put!(out, -u);
    put!(out, u * a);
    put!(out, u / a);
    put!(out, u * n);
    put!(out, u.dot(v));
    put!(out, u.cross(v));
    put!(out, u.scaled(v));
    put!(out, u.lerp(v, a));
    put!(out, u.component_min(v));
    put!(out, u.component_max(v));
    put!(out, u.distance_squared(v).to_fixed());
    put!(out, u.distance_squared(v) < v.length_squared());
    put!(out, u.is_within(v, a));
    put!(out, p.perpendicular());
}

fn shape_arithmetic(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, b, p, q, r, s, u, v, .. } = *inputs;
    put!(out, Box2::from_corners(p, q).contains(r));
    put!(out, Box2::around(p, q).center());
    put!(out, Box2::new(p, q).is_empty());
    put!(out, Box2::from_corners(p, q).overlaps(Box2::new(r, s)));
    put!(out, Box2::new(p, q).closest_point(r));
    put!(out, Box3::from_corners(u, v).contains(r.with_z(a)));
    put!(out, Box3::around(u, v).closest_point(r.with_z(a)));
    put!(out, Box3::from_corners(u, v).overlaps(Box3::around(v, u)));
    put!(out, Circle::new(p, a).contains(q));
    put!(out, Circle::new(p, a).overlaps(Circle::new(q, b)));
    put!(out, Circle::new(p, a).overlaps_box(Box2::new(q, r)));
}

fn rotation_arithmetic(inputs: &Inputs, out: &mut Digests) {
    let Inputs { u, v, g, h, local, parent, .. } = *inputs;
    put!(out, g * h);
    put!(out, g.dot(h));
    put!(out, g.inverse());
    put!(out, g.rotate(u));
    put!(out, local.transform_point(v));
    put!(out, local.inverse_transform_point(v));
    put!(out, local.transform_direction(v));
    put!(out, local.inverse_transform_direction(v));
    put!(out, local.then(parent));
    put!(out, local.relative_to(parent));
    put!(out, local.inverse());
}

fn scalar_functions(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, b, c, n, .. } = *inputs;
    put!(out, a.sqrt());
    put!(out, a.sin());
    put!(out, a.cos());
    put!(out, a.sin_cos());
    put!(out, a.tan());
    put!(out, a.asin());
    put!(out, a.acos());
    put!(out, a.atan());
    put!(out, a.exp());
    put!(out, a.ln());
    put!(out, a.to_radians());
    put!(out, a.to_degrees());
    put!(out, a.wrap_angle());
    put!(out, a.hypot(b));
    put!(out, a.atan2(b));
    put!(out, a.pow(b));
    put!(out, a.angle_to(b));
    put!(out, a.turn_towards(b, c));
    // Results so large that the last bits of the intermediates show.
    let base = Fixed::ONE + a % Fixed::ONE / 64;
    put!(out, base.pow(Fixed::from_int(21) / base.ln()));
    put!(out, (a.fract() + Fixed::from_int(20)).exp());
    put!(out, (Fixed::HALF_PI * (n | 1)).tan());
    put!(out, ticks_for(a, n as u32));
    put!(out, a.to_string().as_bytes());
    put!(out, a.to_string().parse().unwrap_or(b));
}

fn geometry_functions(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, p, q, r, s, u, v, .. } = *inputs;
    put!(out, p.length());
    put!(out, p.distance(q));
    put!(out, p.normalized());
    put!(out, p.with_length(a));
    put!(out, p.clamp_length(a));
    put!(out, p.move_towards(q, a));
    put!(out, p.project_onto(q));
    put!(out, p.reflect(q));
    put!(out, p.angle_between(q));
    put!(out, u.length());
    put!(out, u.distance(v));
    put!(out, u.normalized());
    put!(out, u.with_length(a));
    put!(out, u.clamp_length(a));
    put!(out, u.move_towards(v, a));
    put!(out, u.project_onto(v));
    put!(out, u.reflect(v));
    put!(out, u.angle_between(v));
    put!(out, Vector2::from_angle(a));
    put!(out, p.angle());
    put!(out, p.angle_to(q));
    put!(out, p.rotated(a));
    put!(out, u.rotated(v, a));
    put!(out, Segment::new(p, q).contains(r));
    put!(out, Segment::new(p, q).closest_point(r));
    put!(out, Segment::new(p, q).overlaps(Segment::new(r, s)));
    put!(out, Segment::new(p, q).overlaps_box(Box2::new(r, s)));
    put!(out, Circle::new(p, a).overlaps_segment(Segment::new(q, r)));
    put!(out, Circle::new(p, a).closest_point(q));
}

fn rotation_functions(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, b, c, u, v, g, h, local, parent, .. } = *inputs;
    put!(out, g.normalized());
    put!(out, Quaternion::from_axis_angle(u, a));
    put!(out, g.to_axis_angle());
    put!(out, Quaternion::from_pitch_yaw_roll(a, b, c));
    put!(out, g.to_pitch_yaw_roll());
    put!(out, Quaternion::look_at(u, v));
    put!(out, g.angle_between(h));
    put!(out, g.nlerp(h, a));
    put!(out, g.slerp(h, a));
    put!(out, g.rotate_towards(h, a));
    put!(out, local.interpolate(parent, a));
}

fn random_functions(inputs: &Inputs, out: &mut Digests) {
    let Inputs { a, b, n, p, q, u, v, .. } = *inputs;
    let seed = a.raw() as u64;
    let (mut random, mut items) = (Random::new(seed, 3), [n as u32, 0, 20, 300, 4000]);
    put!(out, Random::derive(seed, &[1, seed]).next_u64());
    put!(out, random.substream(seed).next_u32());
    put!(out, random.next_u32());
    put!(out, random.range(n, 7));
    put!(out, random.fraction());
    put!(out, random.fixed_range(a, b));
    put!(out, random.chance(a));
    put!(out, random.direction2());
    put!(out, random.direction());
    put!(out, random.below(items[0]));
    put!(out, *random.pick(&items).unwrap());
    put!(out, random.pick_weighted(&items).unwrap() as u64);
    put!(out, random.pick_n(&mut items, 2)[1]);
    put!(out, {
        random.shuffle(&mut items);
        items[3]
    });
    put!(out, random.point_in_box2(Box2::new(p, q)));
    put!(out, random.point_in_box3(Box3::new(u, v)));
    put!(out, random.point_in_circle(Circle::new(p, a)));
    put!(out, random.draws());
}

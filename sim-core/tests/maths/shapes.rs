//! Boxes, circles and segments.

use proptest::prelude::*;
use samestep_core::math::{Box2, Box3, Circle, Fixed, Segment, Vector2, fx};

use crate::{assert_near, point, raw, seeded, vector, vector_within};

#[test]
fn boxes_include_their_edges() {
    let area = Box2::from_corners(point(4, 0), point(0, 2));
    assert_eq!(area, Box2::around(area.center(), point(2, 1)));
    assert!(area.contains(point(4, 2)) && !area.contains(Vector2::new(fx!(4) + raw(1), fx!(2))));
    assert!(area.overlaps(Box2::new(point(4, 2), point(9, 9))));
    assert!(!area.overlaps(Box2::new(point(0, 3), point(9, 9))));
    assert!(!area.overlaps(Box2::new(point(3, 0), point(1, 2))), "the second is empty");
    assert_eq!(area.closest_point(point(1, 7)), point(1, 2));

    let volume = Box3::new(vector(0, 0, 0), vector(1, 1, 1));
    assert!(volume.contains(vector(1, 1, 1)) && !volume.contains(vector(1, 1, 2)));
    assert_eq!(volume.closest_point(vector(-3, 1, 5)), vector(0, 1, 1));
}

#[test]
fn circles_touch_exactly() {
    let circle = Circle::new(point(0, 0), fx!(5));
    assert!(circle.contains(point(3, 4)) && !circle.contains(point(4, 4)));
    assert!(circle.overlaps(Circle::new(point(6, 8), fx!(5))));
    assert!(!circle.overlaps(Circle::new(point(6, 8), fx!(5) - raw(1))));
    assert!(!circle.overlaps(Circle::new(point(0, 0), fx!(-1))));
    assert!(circle.overlaps_box(Box2::new(point(3, 4), point(9, 9))));
    assert!(!circle.overlaps_box(Box2::new(point(4, 4), point(9, 9))));
    assert!(circle.overlaps_segment(Segment::new(point(-9, 5), point(9, 5))));
    assert!(!circle.overlaps_segment(Segment::new(point(1, 5), point(9, 5))));
    assert_eq!(circle.closest_point(point(60, 80)), point(3, 4));

    let giant = |x| Circle::new(point(x, 0), fx!(2_000_000_000));
    assert!(giant(-2_000_000_000).overlaps(giant(2_000_000_000)));
    assert!(!giant(-2_000_000_000).overlaps(giant(2_000_000_001)));
}

#[test]
fn a_segment_across_the_whole_range_is_still_exact() {
    let corner = |limit| Vector2::new(limit, limit);
    let diagonal = Segment::new(corner(Fixed::MIN), corner(Fixed::MAX));
    assert!(diagonal.contains(corner(raw(7))) && !diagonal.contains(Vector2::new(raw(7), raw(8))));
    assert_near(diagonal.closest_point(point(0, 2)), point(1, 1), 128);
}

type Pair = (i32, i32);

/// Solves for the crossing, which the library never does.
fn segments_meet(a: Pair, b: Pair, c: Pair, d: Pair) -> bool {
    let minus = |p: Pair, q: Pair| (p.0 - q.0, p.1 - q.1);
    let cross = |p: Pair, q: Pair| p.0 * q.1 - p.1 * q.0;
    let lies_on = |p, from, to| {
        let (u, v) = (minus(from, p), minus(to, p));
        cross(u, v) == 0 && u.0 * v.0 + u.1 * v.1 <= 0
    };
    let turn = cross(minus(b, a), minus(d, c));
    if turn == 0 {
        return lies_on(a, c, d) || lies_on(b, c, d) || lies_on(c, a, b) || lies_on(d, a, b);
    }
    let shares = [cross(minus(c, a), minus(d, c)), cross(minus(c, a), minus(b, a))];
    shares.iter().all(|share| (0..=turn.abs()).contains(&(share * turn.signum())))
}

#[test]
fn every_segment_and_box_on_a_small_grid_overlaps_as_it_should() {
    let at = |pair: Pair| point(pair.0, pair.1);
    for bits in 0..1 << 16 {
        let [a, b, c, d] = [0, 4, 8, 12].map(|shift| (bits >> shift & 3, bits >> (shift + 2) & 3));
        let segment = Segment::new(at(a), at(b));
        assert_eq!(segment.overlaps(Segment::new(at(c), at(d))), segments_meet(a, b, c, d));
        assert_eq!(segment.contains(at(c)), segments_meet(a, b, c, c));

        let (area, corners) = (Box2::new(at(c), at(d)), [c, (c.0, d.1), d, (d.0, c.1), c]);
        let crosses = corners.windows(2).any(|edge| segments_meet(a, b, edge[0], edge[1]));
        let expected = !area.is_empty() && (crosses || area.contains(at(a)));
        assert_eq!(segment.overlaps_box(area), expected, "{segment:?} {area:?}");
    }
}

proptest! {
    #![proptest_config(seeded(5_000))]

    #[test]
    fn closest_points_follow_floats(points in [(); 3].map(|()| vector_within(1000))) {
        let [start, end, from] = points.map(|point| point.xy());
        let [(x, y), (dx, dy)] = [from - start, end - start].map(|v| (v.x.to_f64(), v.y.to_f64()));
        let t = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        let expected = start + Vector2::new(Fixed::from_f64(t * dx), Fixed::from_f64(t * dy));
        assert_near(Segment::new(start, end).closest_point(from), expected, 1);
    }
}

#[test]
fn a_shot_hits_what_it_starts_in_at_once_and_what_it_ends_on_at_last() {
    let shot = Segment::new(point(8, 0), point(0, 0));
    let hit_box = |low, high| shot.first_hit_box(Box2::new(low, high));
    assert_eq!(hit_box(point(2, -1), point(6, 1)), Some(fx!(0.25)));
    assert_eq!(hit_box(point(2, 0), point(9, 1)), Some(fx!(0)));
    assert_eq!(hit_box(point(-2, -2), point(0, 0)), Some(fx!(1)));
    assert_eq!(hit_box(point(2, 1), point(6, 2)), None);
    let hit_circle = |center, radius| shot.first_hit_circle(Circle::new(center, radius));
    assert_eq!(hit_circle(point(0, 3), fx!(5)), Some(fx!(0.5)));
    assert_eq!(hit_circle(point(9, 0), fx!(1)), Some(fx!(0)));
    assert_eq!(hit_circle(point(2, 3), fx!(3)), Some(fx!(0.75)));
    assert_eq!(hit_circle(point(10, 0), fx!(1)), None);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_first_hit_is_on_the_edge_with_nothing_before_it(
        [start, end, a, b] in [(); 4].map(|()| vector_within(100).prop_map(|point| point.xy())),
    ) {
        let (shot, area) = (Segment::new(start, end), Box2::from_corners(a, b));
        let circle = Circle::new(a, b.x.abs());
        let before = |hit: Fixed| Segment::new(start, start.lerp(end, hit - fx!(0.0001)));
        if let Some(hit) = shot.first_hit_box(area) {
            assert_near(area.closest_point(start.lerp(end, hit)), start.lerp(end, hit), 256);
            prop_assert!(hit < fx!(0.0001) || !before(hit).overlaps_box(area));
        }
        if let Some(hit) = shot.first_hit_circle(circle) {
            assert_near(circle.closest_point(start.lerp(end, hit)), start.lerp(end, hit), 256);
            prop_assert!(hit < fx!(0.0001) || !circle.overlaps_segment(before(hit)));
        }
    }

    #[test]
    fn a_first_hit_is_a_fraction_at_any_size(values in [(); 8].map(|()| crate::any_fixed())) {
        let [start, end, a, b]: [Vector2; 4] = bytemuck::cast(values);
        let shot = Segment::new(start, end);
        let hits = [shot.first_hit_box(Box2::new(a, b)), shot.first_hit_circle(Circle::new(a, b.x))];
        prop_assert!(hits.iter().flatten().all(|hit| (fx!(0)..=fx!(1)).contains(hit)));
    }
}

//! Shapes, marching in them, and previews of them.

use samestep_core::math::{Fixed, Random, Transform, Vector, Vector2};
use samestep_core::{Builder, Entity, Player, Ref, fx};
use samestep_rts::{
    Formation, Order, Refusal, Task, Weapon, add_formation, nearest_free, preview_places,
};

use crate::{Field, Scene, Squad, drawn, nth, xy};

const SHAPES: [Ref<Formation>; 3] = [Formation::LINE, Formation::BOX, Formation::COLUMN];

/// The slow and far-shooting start in front.
fn mixed(scale: u32, [x, y]: [i32; 2]) -> [Squad<'static>; 5] {
    let kinds =
        [("gun", 1, 3), ("walker", 1, 2), ("bow", 4, 0), ("sword", 5, -2), ("horse", 2, -4)];
    kinds.map(|(kind, count, ahead)| (1, kind, count * scale, [x + ahead, y]))
}

fn places(field: &Field, units: &[Entity], order: Order) -> Vec<Vector2> {
    let view = field.simulation.seen_by(field.simulation.view().owner(units[0]));
    preview_places(&view, units, order).into_iter().map(Option::unwrap).collect()
}

fn extent(points: impl IntoIterator<Item = Vector2>, direction: Vector2) -> Fixed {
    let along: Vec<_> = points.into_iter().map(|point| point.dot(direction)).collect();
    *along.iter().max().unwrap() - *along.iter().min().unwrap()
}

/// The share of `units` that stand within half a metre of their places, in percent.
fn in_place(field: &Field, units: &[Entity], places: &[Vector2]) -> usize {
    let is_there = |&(&unit, &place): &(_, _)| field.at(unit).is_within(place, Fixed::HALF);
    units.iter().zip(places).filter(is_there).count() * 100 / units.len()
}

#[test]
fn each_shape_has_its_proportions_and_short_ranges_in_front() {
    let field = Field::of(&mixed(4, [0, 0]));
    let (units, facing) = (field.army(1), xy(3, -4).normalized());
    let range = |unit| field.read::<Weapon>(unit).map_or(Fixed::MAX, |weapon| weapon.range);
    for (shape, ratios) in
        SHAPES.into_iter().zip([fx!(3)..fx!(12), fx!(0.6)..fx!(1.5), fx!(0.1)..fx!(0.3)])
    {
        let places =
            places(&field, &units, Order::move_to(xy(50, 0)).in_formation(shape).faced(facing));
        let ratio = extent(places.clone(), facing.perpendicular()) / extent(places.clone(), facing);
        assert!(ratios.contains(&ratio), "{ratio}");
        for (a, b) in (0..units.len()).flat_map(|a| (0..a).flat_map(move |b| [(a, b), (b, a)])) {
            let lead = (places[a] - places[b]).dot(facing);
            assert!(range(units[a]) >= range(units[b]) || lead > fx!(-0.01));
            assert!(!places[a].is_within(places[b], fx!(1.7)));
        }
    }
}

#[test]
fn a_mixed_group_keeps_within_one_and_a_half_depths_and_ends_in_its_places() {
    let cases = [(20, 2, xy(100, 0)), (10, 5, xy(-60, 80)), (60, 1, xy(0, -100))];
    let mut failures = 0;
    for (shape, (rate, scale, goal)) in
        SHAPES.into_iter().flat_map(|it| cases.map(|case| (it, case)))
    {
        let text = &format!("settings = {{ 'sim.tick_rate' = {rate} }}");
        let mut field = Scene { squads: &mixed(scale, [0, 0]), text, ..Scene::default() }.start();
        field.restores = false;
        let (units, order) = (field.army(1), Order::move_to(goal).in_formation(shape));
        let (places, way) = (places(&field, &units, order), goal.normalized());
        let length = |field: &Field| extent(units.iter().map(|&unit| field.at(unit)), way);
        let (depth, at_first) = (extent(places.clone(), way), length(&field));
        field.give(&units, order);
        // It cannot be shorter at once than it began.
        let [forming, longest] = [10, 65].map(|seconds| {
            let mut longest = Fixed::ZERO;
            field.observe(seconds, |field| longest = longest.max(length(field)));
            longest
        });
        let (forming, longest) = (forming / at_first.max(depth), longest / depth);
        let share = in_place(&field, &units, &places);
        println!(
            "{} units at {rate}: {forming}, then {longest} depths, {share}% in place",
            units.len()
        );
        let has_ended = units.iter().all(|&unit| field.is_idle(unit));
        failures += u32::from(forming.max(longest) > fx!(1.5) || share < 95 || !has_ended);
    }
    assert_eq!(failures, 0);
}

#[test]
fn a_formation_forms_again_after_a_choke_and_takes_its_facing() {
    let map =
        drawn(
            [130, 50],
            |x, y| if (36..42).contains(&x) && !(23..27).contains(&y) { '@' } else { '.' },
        );
    let mut field =
        Scene { squads: &mixed(3, [14, 25]), map: Some(&map), ..Scene::default() }.start();
    let (units, order) =
        (field.army(1), Order::move_to(xy(115, 25)).in_formation(Formation::BOX).faced(xy(0, 1)));
    let (places, mut has_formed) = (places(&field, &units, order), false);
    field.give(&units, order);
    for second in 0..95 {
        field.restores = second % 10 == 0;
        field.play(1);
        let lead = places[0] - field.at(units[0]);
        let moving: Vec<_> = places.iter().map(|&place| place - lead).collect();
        has_formed |=
            (fx!(25)..fx!(60)).contains(&lead.x) && in_place(&field, &units, &moving) >= 90;
    }
    assert!(has_formed && in_place(&field, &units, &places) >= 95);
    for unit in units {
        assert!(
            field.read::<Transform>(unit).unwrap().transform_direction(Vector::X).y > fx!(0.99)
        );
    }
}

#[test]
fn a_preview_gives_the_very_places_and_keeps_them_out_of_walls_and_on_their_side() {
    let map = drawn([60, 40], |x, y| if y == 14 && x > 5 || x > 44 { '@' } else { '.' });
    for shape in SHAPES.into_iter().chain([Ref::NONE]) {
        let squads = [&mixed(2, [15, 25])[..], &[(1, "dummy", 1, [3, 3])]].concat();
        let mut field = Scene { squads: &squads, map: Some(&map), ..Scene::default() }.start();
        let (mut units, order) =
            (field.army(1), Order::attack_move(xy(42, 18)).in_formation(shape));
        let (hash, view) = (field.simulation.hash(), field.simulation.seen_by(Player(1)));
        let mut preview = preview_places(&view, &units, order);
        assert_eq!((preview.pop(), hash), (Some(None), field.simulation.hash()));
        for &place in preview.iter().flatten() {
            assert!(place.y > fx!(15) && nearest_free(&view, fx!(0.4), place) == Some(place));
        }
        field.give(&units, order);
        field.step();
        units.pop();
        assert_eq!(
            Vec::from_iter(units.iter().map(|&it| field.read::<Task>(it).map(|it| it.place))),
            preview
        );
    }
}

#[test]
fn a_preview_does_not_betray_a_hidden_building() {
    let (map, order) =
        (drawn([70, 30], |_, _| '.'), Order::move_to(xy(55, 15)).in_formation(Formation::BOX));
    let [with, without] = [[55, 15], [55, 3]].map(|at| {
        let squads = &[(1, "sword", 9, [8, 15]), (2, "house", 1, at)];
        let field = Scene { squads, map: Some(&map), ..Scene::default() }.start();
        places(&field, &field.army(1), order)
    });
    assert_eq!(with, without);
}

#[test]
fn a_game_adds_shapes_as_content_or_as_code() {
    fn define(game: &mut Builder) {
        add_formation(game, "echelon", Formation::default(), |_, _, offsets| {
            offsets.iter_mut().zip(0..).for_each(|(offset, nth)| *offset = xy(-nth, 2 * nth));
        });
    }
    let text = "formations.wedge = { width = 1, widening = 2, gap = 1.2 }";
    let mut field = Scene {
        squads: &[(1, "sword", 9, [0, 0])],
        text,
        define: Some(define),
        ..Scene::default()
    }
    .start();
    let (units, order) = (field.army(1), |name| {
        Order::move_to(xy(30, 0)).faced(xy(1, 0)).in_formation(Ref::new(name))
    });
    let wedge = places(&field, &units, order("wedge"));
    let rank = |x| wedge.iter().filter(|place| place.x.round_to_int() == x).count();
    assert_eq!([32, 30, 28].map(rank), [1, 3, 5]);
    let echelon = places(&field, &units, order("echelon"));
    assert!((0..9).all(|nth| echelon.contains(&xy(30 - nth, 2 * nth))));
    assert_eq!(field.answer(nth(0), order("ring")), Refusal::KIND.code());
}

#[test]
fn mirrored_groups_get_mirrored_places() {
    let mirrors: [fn([i32; 2]) -> [i32; 2]; 4] =
        [|[x, y]| [80 - x, y], |[x, y]| [x, 80 - y], |[x, y]| [y, x], |[x, y]| [80 - x, 80 - y]];
    let (mut random, map) = (Random::new(4, 0), drawn([80, 80], |_, _| '.'));
    for round in 0..24 {
        // A regular block and a goal straight ahead make as many ties as can be.
        let count = random.range(5, 40);
        let starts = Vec::from_iter((0..count).map(|nth| [6 + nth / 5 * 2, 26 + nth % 5 * 2]));
        let (goal, mirror) =
            ([45, if round < 12 { 30 } else { random.range(20, 60) }], mirrors[round % 4]);
        let [ours, theirs] = [|at| at, mirror].map(|mirror| {
            let squads = Vec::from_iter(starts.iter().map(|&at| (1, "sword", 1, mirror(at))));
            let map = Some(&map[..]).filter(|_| round % 3 != 0);
            let (field, [x, y]) =
                (Scene { squads: &squads, map, ..Scene::default() }.start(), mirror(goal));
            let order = |shape| Order::move_to(xy(x, y)).in_formation(shape);
            [Ref::NONE, Formation::LINE, Formation::BOX]
                .map(|shape| places(&field, &field.army(1), order(shape)))
        });
        let [origin, x_axis, y_axis] = [[0, 0], [1, 0], [0, 1]].map(mirror).map(|[x, y]| xy(x, y));
        for (ours, theirs) in ours.concat().into_iter().zip(theirs.concat()) {
            let image = origin + (x_axis - origin) * ours.x + (y_axis - origin) * ours.y;
            assert!(image.is_within(theirs, fx!(0.001)), "round {round}: {image:?} {theirs:?}");
        }
    }
}

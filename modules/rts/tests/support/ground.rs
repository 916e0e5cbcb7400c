//! Scenarios on drawn maps, played with a restore on every tick.

use png::{BitDepth, ColorType, Encoder};
use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{Builder, Entity, SavedSnapshot, Simulation};
use samestep_rts::{Plan, Scenario, ScenarioError, When};

pub(crate) fn unit(index: u32) -> Entity {
    Entity::new(index, 1)
}

pub(crate) fn centre(x: i32, y: i32) -> Vector2 {
    Vector2::new(Fixed::from_int(x) + Fixed::HALF, Fixed::from_int(y) + Fixed::HALF)
}

pub(crate) fn position(simulation: &Simulation, index: u32) -> Vector {
    simulation.view().get::<Transform>(unit(index)).unwrap().position
}

pub(crate) fn cells([width, height]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

pub(crate) fn map_file(
    size @ [width, height]: [i32; 2],
    mut letter: impl FnMut(i32, i32) -> char,
) -> Vec<u8> {
    let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap");
    for [x, y] in cells(size) {
        text.extend((x == 0).then_some('\n').into_iter().chain([letter(x, y)]));
    }
    text.into_bytes()
}

pub(crate) fn encode(
    [width, height]: [i32; 2],
    colour: ColorType,
    depth: BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

/// With `metres = 25.5`, a level is a tenth of a metre.
pub(crate) fn height_file(size: [i32; 2], mut level: impl FnMut(i32, i32) -> i32) -> Vec<u8> {
    let levels: Vec<_> = cells(size).map(|[x, y]| level(x, y) as u8).collect();
    encode(size, ColorType::Grayscale, BitDepth::Eight, &levels)
}

/// The keys that name the two files which a test gives.
pub(crate) const HILLS: &str = "map = 'map'\nheights = { file = 'heights', metres = 25.5 }\n";

pub(crate) struct Match {
    pub(crate) plan: Plan,
    pub(crate) simulation: Simulation,
}

impl Match {
    pub(crate) fn new(text: &str, map: &[u8], heights: &[u8]) -> Self {
        Self::with(text, [map, heights], |_| {}).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn with(
        text: &str,
        [map, heights]: [&[u8]; 2],
        define: impl FnOnce(&mut Builder),
    ) -> Result<Self, ScenarioError> {
        let mut scenario = Scenario::parse("a.toml", text.as_bytes())?;
        while let Some(path) = scenario.needed_file() {
            scenario.give_file(if path == "map" { map } else { heights })?;
        }
        let mut game = Builder::new();
        samestep_rts::install(&mut game);
        define(&mut game);
        scenario.configure(&mut game)?;
        let game = game.freeze().map_err(|error| scenario.locate_freeze_error(&error).unwrap())?;
        let plan = scenario.plan(&game)?;
        let simulation = Simulation::new(&game, plan.setup().clone());
        let locate =
            |error| scenario.locate_start_error(&error).unwrap_or_else(|| panic!("{error}"));
        Ok(Self { simulation: simulation.map_err(locate)?, plan })
    }

    /// Plays to `tick` and holds it to the scenario's expectations. Each tick is also played by a
    /// world that is rewound, and by one that is loaded from bytes and so has no caches.
    pub(crate) fn play_to(&mut self, tick: u32) {
        let Self { plan, simulation } = self;
        let step = |world: &mut Simulation| {
            plan.submit(world).unwrap();
            world.step().unwrap();
            world.hash()
        };
        let mut rewound = Simulation::from_snapshot(&simulation.snapshot().unwrap());
        let mut awaited: Vec<_> = plan.expectations().iter().collect();
        awaited.retain(|it| (simulation.tick()..=tick).contains(&it.when().tick()));
        loop {
            let (view, now) = (simulation.view(), simulation.tick());
            awaited.retain(|it| {
                let (holds, is_last) = (it.holds(&view), it.when().tick() == now);
                let must_hold = is_last || matches!(it.when(), When::Until(_));
                assert!(
                    holds || !must_hold,
                    "tick {now}, {}: {:?}",
                    it.name(),
                    it.actual_values(&view)
                );
                !(is_last || holds && matches!(it.when(), When::By(_)))
            });
            if now == tick {
                return;
            }
            let saved = SavedSnapshot::from_bytes(&simulation.save().unwrap().to_bytes()).unwrap();
            let mut cold =
                Simulation::from_snapshot(&saved.load(simulation.definition()).unwrap().snapshot);
            let before = rewound.snapshot().unwrap();
            (0..2).for_each(|_| _ = step(&mut rewound));
            rewound.restore(&before).unwrap();
            assert_eq!([step(&mut rewound), step(&mut cold)], [step(simulation); 2], "tick {now}");
        }
    }
}

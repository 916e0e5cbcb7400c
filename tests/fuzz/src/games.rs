//! The games that inputs are tried on.

use std::sync::LazyLock;

use samestep_core::math::{Fixed, Transform, Vector, Vector2};
use samestep_core::{
    Audience, Bool, Builder, Definition, Entity, Player, Ref, Setup, Simulation, Subject,
    enumeration, fx, record,
};
use samestep_rts::{
    FogTexture, Landmark, Modifier, Obstacle, Plan, Scenario, Stat, TriggerReport, add_modifier,
};

pub(crate) const SKIRMISH_SCENARIO: &str = include_str!("../seeds/skirmish.toml");
pub(crate) const SKIRMISH_MAP: &str = include_str!("../seeds/skirmish.map");

enumeration! {
    struct Side: u8 { RED = 0, BLUE = 1 }
}

record! {
    pub(crate) struct Build = "fuzz.build" { pub(crate) x: i32, pub(crate) y: i32 }
    struct Faction = "fuzz.faction" { side: Side }
    struct Tech = "fuzz.techs" { cost: u32 }
    struct Hut = "fuzz.hut" { tech: Ref<Tech>, next: Entity, stock: [u8; 7], is_lit: Bool }
    struct Bell = "fuzz.bell" { rings: u64 }
    struct Heal = "fuzz.heal" { points: Fixed }
}

/// Few types, so that its manifest is short, but one in each role.
pub(crate) fn village_builder() -> Builder {
    let mut game = Builder::new();
    game.module("fuzz", 1);
    game.setting("fuzz.drag", fx!(0.5), .., "");
    game.setting("fuzz.gold", 5_i64, .., "");
    game.setting("fuzz.fog", true, .., "");
    game.text_setting("fuzz.motto", "on", "");
    game.table::<Tech>();
    let tech = game.row("fire", Tech { cost: 3 });
    game.seat::<Faction>();
    game.setup_part::<Build>();
    game.component::<Hut>();
    game.present::<Hut>(Audience::Allies);
    game.list::<Build>();
    game.present::<Build>(Audience::All);
    game.singleton::<Bell>();
    game.event::<Bell>(Some(Audience::All));
    game.spatial_index();
    game.on_command::<Build>(move |tick, build| {
        let hut = tick.spawn(build.player());
        let [x, y] = [build.x, build.y].map(Fixed::from_int);
        tick.add(hut, Transform::at(Vector::new(x, y, Fixed::ZERO)));
        tick.add(hut, Hut { tech, next: hut, ..Hut::default() });
        tick.list_mut(hut).unwrap().push(*build);
        tick.start_timer(hut, Bell { rings: 1 }, 2, 3);
        for &old in build.entities() {
            tick.destroy(old);
        }
    });
    game.on_message::<Bell>(|tick, bell| {
        tick.singleton_mut::<Bell>().rings ^= bell.rings;
        tick.emit(Subject::World, *bell);
    });
    game
}

pub(crate) static VILLAGE: LazyLock<Definition> =
    LazyLock::new(|| village_builder().freeze().unwrap());

pub(crate) fn village_setup() -> Setup {
    let mut setup = Setup::new(7, 2);
    setup.set_part(&[Build { x: 1, y: 2 }]);
    setup
}

pub(crate) fn step_village(simulation: &mut Simulation) {
    let tick = simulation.tick();
    let oldest = simulation.view().iter::<&Hut>().map(|(hut, _)| hut).next();
    let razed = oldest.filter(|_| tick == 2);
    simulation.submit(Player(1), Build { x: tick as i32, y: 1 }, razed.as_slice()).unwrap();
    simulation.step().unwrap();
}

pub(crate) fn village_after(ticks: u32) -> Simulation {
    let mut simulation = Simulation::new(&VILLAGE, village_setup()).unwrap();
    (0..ticks).for_each(|_| step_village(&mut simulation));
    simulation
}

/// Every strategy module, and a game that uses what scenarios cannot reach.
pub(crate) fn skirmish_builder() -> Builder {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    samestep_rts::install_triggers(&mut game);
    game.seat::<Faction>();
    game.on_command::<Build>(|tick, build| {
        let hut = tick.spawn(build.player());
        let [x, y] = [build.x, build.y].map(Fixed::from_int);
        tick.add(hut, Transform::at(Vector::new(x, y, Fixed::ZERO)));
        tick.add(hut, Obstacle { x: build.x, y: build.y, width: 2, height: 1 });
        tick.add(hut, Landmark { kind: 1 });
        let haste = Modifier { increase: fx!(0.2), stat: Stat::SPEED, ..Modifier::default() };
        add_modifier(tick, build.player(), haste);
        for &unit in build.entities().iter().take(2) {
            add_modifier(tick, unit, Modifier { stat: Stat::HEALTH, end_tick: 22, ..haste });
        }
    });
    samestep_rts::add_trigger_action(&mut game, |_, _: &Heal, _| {});
    game
}

pub(crate) static SKIRMISH: LazyLock<(Definition, Plan)> = LazyLock::new(|| {
    let mut scenario = Scenario::parse("skirmish.toml", SKIRMISH_SCENARIO.as_bytes()).unwrap();
    scenario.give_file(SKIRMISH_MAP.as_bytes()).unwrap();
    let mut game = skirmish_builder();
    scenario.configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    let plan = scenario.plan(&game).unwrap();
    (game, plan)
});

pub(crate) fn step_skirmish(simulation: &mut Simulation) {
    SKIRMISH.1.submit(simulation).unwrap();
    simulation.step().unwrap();
}

pub(crate) fn skirmish_after(ticks: u32) -> Simulation {
    let mut simulation = Simulation::new(&SKIRMISH.0, SKIRMISH.1.setup().clone()).unwrap();
    (0..ticks).for_each(|_| step_skirmish(&mut simulation));
    simulation
}

/// Plays on as an engine would. No game here ever fails, so a world that stops is a finding.
pub(crate) fn play(
    simulation: &mut Simulation,
    ticks: u32,
    mut before_tick: impl FnMut(&mut Simulation),
) {
    let viewers = [Player::NOBODY, Player(1)].map(|player| simulation.open_viewer(player, 16));
    let last = ticks.min(u32::MAX - simulation.tick());
    for tick in 0..=last {
        if tick > 0 {
            before_tick(simulation);
            simulation.step().expect("a world that was accepted can step");
        }
        for &viewer in viewers.iter().flatten().filter(|_| tick == 0 || tick == last) {
            let frame = simulation.take_frame(viewer).unwrap();
            FogTexture::of(&frame).map(|fog| fog.at(Vector2::new(fx!(9000), fx!(9000))));
        }
    }
    TriggerReport::of(simulation);
}

/// A scenario may ask for much work, which is no fault.
pub(crate) fn bound_work(game: &mut Builder) {
    game.set("sim.threads", "1");
    if game.has_module("rts.triggers") {
        game.set("rts.triggers.budget", "3000");
    }
    if game.has_module("rts.vision") {
        game.set("rts.vision.extent", "32");
    }
}

/// A set-up may ask for millions of units, which is slow but no fault.
pub(crate) fn is_crowded(setup: &Setup) -> bool {
    let rows = setup.part::<samestep_rts::StartingUnits>().iter();
    let counts = rows.map(|row| row.count as usize);
    counts.filter(|&count| count <= samestep_core::MAX_ENTITIES).sum::<usize>() > 200
}

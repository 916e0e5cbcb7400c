//! What a scenario, its map and its triggers can hold.

use std::error::Error;

use samestep_core::math::Vector2;
use samestep_core::{Builder, Player, Simulation};
use samestep_rts::{Map, Order, Scenario, ScenarioError, Task, TriggerReport, Unit};

use super::{MIB, assert_limit, assert_refused, capped};

const SPAWN: &str = "[units.a]\nspeed = 1\n[[spawn]]\nplayer = 1\nunit = 'a'\n";

/// `file` is the one that the scenario names, if any.
pub(super) fn start_with(text: &str, file: &[u8]) -> Result<Simulation, Box<dyn Error>> {
    let mut scenario = Scenario::parse("a.toml", text.as_bytes())?;
    if scenario.needed_file().is_some() {
        scenario.give_file(file)?;
    }
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    samestep_rts::install_triggers(&mut game);
    scenario.configure(&mut game)?;
    let game = game.freeze()?;
    Ok(Simulation::new(&game, scenario.plan(&game)?.setup().clone())?)
}

pub(super) fn start(text: &str) -> Result<Simulation, Box<dyn Error>> {
    start_with(text, b"")
}

/// `line` so many times, with each number in turn for its `#`.
pub(super) fn numbered(line: &str, count: usize) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

fn at_start(actions: &str) -> String {
    format!("[[trigger]]\nname = 'a'\non = 'start'\ndo = '''\n{actions}'''\n")
}

#[test]
fn files() {
    capped(128, || {
        assert_refused(start(&" ".repeat(16 * MIB + 1)), "over the limit of 16 MiB");
        assert_refused(start_with("map = 'a'", &vec![0; 64 * MIB + 1]), "over the limit of 64 MiB");
        assert_refused(start(&format!("{} = 1", "a".repeat(257))), "over the limit of 256 bytes");
        let json = |text: String| start_with("triggers = 'a.json'", text.as_bytes());
        assert_refused(json(" ".repeat(16 * MIB + 1)), "over the limit of 16 MiB");
        assert_refused(json(format!("[{}0]", "0,".repeat(250_000))), "limit of 250000 values");
        assert_refused(json("[".repeat(17)), "deeper than the limit of 16");
    });
}

#[test]
fn maps_and_armies() {
    capped(192, || {
        assert_limit(4096, "from 1 to 4096", |width| {
            Map::parse(format!("height 1\nwidth {width}\nmap\n{}", ".".repeat(width)))
        });
        assert_limit(8192, "more than 8192 m from the origin", |x| {
            start(&format!("{SPAWN}at = [{x}, 0]"))
        });
        assert_refused(start(&format!("{SPAWN}at = [0, 0]\ncount = 4194305")), "0 to 4194304");
        let command = "[[command]]\ntick = 1\nplayer = 1\ntype = 'rts.order'\nentities = ";
        let handles = "'0v1',".repeat(262_145);
        assert_refused(start(&format!("{command}[{handles}]")), "at most 262144 entities");
    });
}

#[test]
fn the_numbers_of_units_and_modules() {
    let highest = [
        ("units.a.radius", 16),
        ("units.a.speed", 250),
        ("units.a.turn_rate", 1000),
        ("units.a.sight", 256),
        ("units.a.health", 1_000_000_000),
        ("units.a.weapon.range", 256),
        ("units.a.weapon.damage", 1_000_000_000),
        ("units.a.weapon.cooldown", 3600),
        ("units.a.weapon.accuracy", 1),
        ("units.a.weapon.projectile_speed", 10_000),
        ("units.a.weapon.splash", 256),
        ("units.a.weapon.scatter", 256),
        ("units.a.weapon.lookout", 256),
        ("settings.'rts.movement.fields_per_tick'", 1000),
        ("settings.'rts.movement.searches_per_tick'", 100_000),
        ("settings.'rts.orders.leash'", 8192),
        ("settings.'rts.vision.cell_size'", 16),
        ("settings.'rts.vision.extent'", 8192),
        ("settings.'rts.triggers.budget'", 100_000_000),
    ];
    capped(64, || {
        for (key, limit) in highest {
            assert_limit(limit, "is out of range", |value| start(&format!("{key} = {value}")));
        }
        assert_refused(start("units.a.radius = 0.099"), "is out of range");
    });
}

#[test]
fn queued_orders() {
    capped(64, || {
        let mut simulation = start(&format!("{SPAWN}at = [50, 0]")).unwrap();
        let (unit, _) = simulation.view().iter::<&Unit>().next().unwrap();
        for _ in 0..1 + 64 + 1 {
            simulation.submit(Player(1), Order::move_to(Vector2::ZERO).queued(), &[unit]).unwrap();
        }
        simulation.step().unwrap();
        assert_eq!(simulation.view().list::<Task>(unit).len(), 64);
    });
}

#[test]
fn what_triggers_declare() {
    let regions = |count| numbered("regions.r# = { center = [#, 0], radius = 1 }", count);
    let triggers = |on: &str, count| {
        numbered(&format!("[[trigger]]\nname = 't#'\non = '{on}'\ndo = ''"), count)
    };
    capped(64, || {
        let lists: [(&str, &dyn Fn(usize) -> String); 5] = [
            ("regions", &regions),
            ("triggers", &|count| triggers("start", count)),
            ("variables", &|count| numbered("variables.v# = 0", count)),
            ("timers", &|count| at_start(&numbered("start timer t# after 1", count))),
            ("expectations", &|count| numbered("[[expect]]\ntick = 1\nthat = 'true'", count)),
        ];
        for (what, text) in lists {
            assert_limit(1024, &format!("limit of 1024 {what}"), |count| start(&text(count)));
        }
        assert_limit(256, "watch at most 256 regions", |count| {
            start(&(regions(count) + &triggers("unit enters r#", count)))
        });
    });
}

#[test]
fn what_scripts_say() {
    let run = |actions: String| start(&at_start(&actions));
    capped(128, || {
        assert_limit(256, "at most 256 local names", |count| run(numbered("let a# = 1", count)));
        assert_limit(128, "limit of 128 bytes", |size| {
            run(format!("let {} = 1", "a".repeat(size)))
        });
        assert_limit(240, "limit of 240 bytes", |size| {
            run(format!("message \"{}\"", "a".repeat(size)))
        });
        assert_refused(run(format!("message 1{}", " + 1".repeat(64))), "the limit of 64");
        assert_refused(run(" ".repeat(MIB + 1)), "limit of 1 MiB");
        assert_refused(run(format!("message text({}1)", "1,".repeat(250_000))), "limit of 250000");
    });
}

#[test]
fn what_variables_hold() {
    let faults = |units: usize| {
        let parts = [
            "settings.'rts.triggers.budget' = 100_000_000\n".to_owned(),
            numbered("variables.v# = 'no_units'", 1024),
            format!("{SPAWN}at = [0, 0]\ncount = {units}\n"),
            at_start(&numbered("set v# = units", 1024)),
        ];
        TriggerReport::of(&start(&parts.concat()).unwrap()).unwrap().triggers[0].faults
    };
    capped(128, || assert_eq!([1024, 1025].map(faults), [0, 1]));
}

#[test]
fn includes() {
    // `file` gives the text of the nth file that is read, counted from 0.
    let read = |file: &dyn Fn(usize) -> String| {
        let mut scenario = Scenario::parse("a.toml", file(0).as_bytes())?;
        let mut number = 0;
        while scenario.needed_file().is_some() {
            number += 1;
            scenario.give_file(file(number).as_bytes())?;
        }
        Ok::<_, ScenarioError>(scenario)
    };
    let only_first = |number, text: String| if number == 0 { text } else { String::new() };
    capped(128, || {
        assert_limit(256, "limit of 256 included files", |count| {
            read(&|number| only_first(number, format!("include = [{}]", numbered("'#',", count))))
        });
        assert_limit(16, "deeper than the limit of 16", |depth| {
            read(&|number| {
                if number < depth { format!("include = '{number}'") } else { String::new() }
            })
        });
        let large = |number| {
            if number == 0 { "include = 'b'".to_owned() } else { " ".repeat(16 * MIB - 12) }
        };
        assert_refused(read(&large), "the scenario is over the limit of 16 MiB");
    });
}

#[test]
fn warnings() {
    capped(64, || {
        let text = numbered("[[trigger]]\nname = 't#'\non = 'tick 9'\ndo = 'victory 1'", 21);
        let (scenario, mut game) =
            (Scenario::parse("a.toml", text.as_bytes()).unwrap(), Builder::new());
        scenario.configure(&mut game).unwrap();
        let warnings = scenario.warnings(&scenario.plan(&game.freeze().unwrap()).unwrap(), 1);
        assert!(
            warnings.len() == 20 && warnings[19].message().contains("and 1 more"),
            "{warnings:?}"
        );
    });
}

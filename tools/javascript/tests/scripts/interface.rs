//! What an author can hear, ask and do.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Player, Presence, enumeration, fx, record};
use samestep_scenario::{
    TriggerReport, add_trigger_action, add_trigger_function, trigger_messages,
};
use samestep_scripts::{allow_script_commands, allow_script_writes};

use crate::{play, report, require_engine, start, start_with};

#[test]
fn callbacks_hear_what_triggers_hear() {
    require_engine!();
    let script = r#"
        const say = (...words) => console.log(ss.tick, ...words);
        ss.onStart(() => {
          say("start");
          ss.order(ss.units({ group: "hero" }), "move", [20, 0]);
        });
        ss.at(3, (tick) => say("at", tick));
        const beat = ss.every(4, (tick) => { say("every"); if (tick === 8) beat.cancel(); });
        ss.onTimer("bell", () => say("bell"));
        ss.onPlayerLeave(({ player }) => say("left", player));
        ss.onLeave("gate", ({ unit }) => console.log("leaves", unit));
        ss.onEnter("gate", { owner: 2 }, () => console.log("never"));
        ss.onEnter("gate", ({ unit, player }) => console.log("enters", unit, player));
        ss.onLeave({ from: [15, -1], to: [15.001, 1] }, () => console.log("out of the strip"));
        ss.onEnter({ from: [15, -1], to: [15.001, 1] }, () => console.log("into the strip"));
        ss.onEvent("rts.arrived", ({ unit }) => { console.log("arrived"); ss.spawn(1, "cart", 2, [22, 0]); });
        ss.onDeath({ type: "cart" }, (death) => console.log(death));
    "#;
    let timer = "[[trigger]]\nname = 'wind'\non = 'start'\ndo = 'start timer bell after 6'";
    let mut simulation = start_with(script, timer, |_| {});
    let mut log = play(&mut simulation, 9);
    simulation.set_presence(Player(2), Presence::DROPPED).unwrap();
    log.extend(play(&mut simulation, 200));
    let death = "{unit: 1000000001, player: 2, killer: 1, killerOwner: 1}";
    let times = ["0 start", "3 at 3", "4 every", "6 bell", "8 every", "10 left 2"];
    let places = ["enters 1 1", "leaves 1", "into the strip", "out of the strip", "arrived", death];
    assert_eq!(log, [times, places].concat());
}

#[test]
fn a_mission_is_straight_line_code_that_waits() {
    require_engine!();
    let mut simulation = start(
        r#"
        ss.onStart(async () => {
          const [hero] = ss.units({ owner: 1, type: "rifle" });
          console.log(await ss.wait(0.1), await ss.waitTicks(3));
          ss.order(hero, "move", "gate");
          await ss.nextEnter("gate", { unit: hero });
          console.log(ss.isIn(hero, "gate"), ss.count({ in: "gate" }));
          await ss.until(() => !ss.member(hero, "moving"));
          const carts = ss.spawn(2, "cart", 2, hero);
          await Promise.all(carts.map((unit) => ss.nextDeath({ unit })));
          console.log(await Promise.race([ss.wait(9).then(() => "slow"), ss.wait(1).then(() => "quick")]));
          const never = ss.waitTicks(1);
          never.then(() => console.log("never"));
          never.cancel();
          await ss.waitTicks(2);
          ss.setVariable("gold", 2.5);
          ss.setVariable("score", 7, 2);
          ss.setVariable("squad", [hero]);
          ss.setVariable("spot", { x: 1, y: -2 });
          ss.setVariable("name", "Ada");
          ss.message(`gold ${ss.variable("gold")}`, 1);
          ss.victory(1);
        });
        ss.onTick(() => { if (ss.variable("gold") > 0 && ss.tick > 0) ss.storage.last ??= ss.tick; });
    "#,
    );
    let mut log = Vec::new();
    while !TriggerReport::of(&simulation).unwrap().victory.is_decided.get() {
        assert!(simulation.tick() < 400, "{log:?}");
        simulation.step().unwrap();
        log.extend(play(&mut simulation, 0));
    }
    assert_eq!(log, ["2 5", "true 1", "quick"]);
    assert_eq!(trigger_messages(&simulation.view()), [(Some(Player(1)), "gold 2.5".to_owned())]);
    let variables = TriggerReport::of(&simulation).unwrap().variables;
    let values: Vec<_> = variables.iter().map(|(_, value)| value.as_str()).collect();
    assert_eq!(values, ["2.5", "Ada", "0", "7", "(1, -2)", "1 unit"]);
    assert_eq!(report(&simulation).faults, []);
}

enumeration! { struct Mood: u8 { CALM = 0, WILD = 1 } }
record! {
    struct Cargo = "game.cargo" { at: Vector2, friend: Entity, ore: [u16; 2], mood: Mood, spare: [u8; 3] }
    struct Secret = "vault.secret" { value: Fixed }
    struct Bank = "game.bank" { gold: i64 }
    struct Note = "game.note" { value: i32 }
    struct Horn = "game.horn" { pitch: Fixed }
    struct Buy = "game.buy" { gold: i64 }
    struct Load = "game.load" { ore: u16 }
    struct Twice = "game.twice" { of: Fixed }
}

#[test]
fn a_game_is_reached_by_reflection_and_chooses_what_may_be_written() {
    require_engine!();
    let script = r#"
        const show = (ask) => { try { console.log(ask()); } catch (error) { console.log(error.message); } };
        ss.onStart(() => {
          const all = [...ss.units(), ss.create(2, { "game.cargo": { mood: "wild", at: [1, 2] } })];
          show(() => [ss.set(all, "game.cargo", { friend: all[0] }), ss.get(all, "game.cargo")]);
          show(() => [ss.add(all, "game.cargo", [{ ore: [1] }, { ore: [2, 3] }]), ss.get(all, "game.cargo", "ore")]);
          show(() => [ss.call("game.load", { ore: 9 }, all), ss.get(all[0], "game.cargo").ore, ss.evaluate("game.twice", { of: 0.25 })]);
          show(() => [ss.drop(all[0], "game.cargo"), ss.has(all, "game.cargo"), ss.entities({ with: "game.cargo" })]);
          show(() => [ss.setSingleton("game.bank", { gold: 2n ** 60n }, 1), ss.command(1, "game.buy", { gold: 1 }), ss.singleton("game.bank", 1)]);
          show(() => [ss.command(2, "game.buy", { gold: 1 }), ss.setList("game.note", [{ value: -4 }]), ss.list("game.note")]);
          show(() => [ss.setting("game.tax"), ss.rows("units"), ss.content("units", "rifle").weapon.range, ss.singleton("vault.secret")]);
          show(() => ss.emit("game.horn", { pitch: 3 }, { player: 2 }));
          show(() => ss.setSingleton("vault.secret", { value: 1 }));
          show(() => ss.set(all, "rts.health", { points: 1 }));
          show(() => ss.command(1, "rts.order", {}, all[0]));
          show(() => ss.set(all, "game.cargo", { ore: [70000] }));
          show(() => ss.get(all, "game.carg"));
          show(() => ss.setVariable("gold", "much"));
          show(() => ss.setVariable("gold", NaN));
          show(() => ss.setting("sim.threads"));
        });
        ss.onEvent("game.horn", (heard) => console.log(heard));
    "#;
    let mut simulation = start_with(script, "", |game| {
        game.component::<Cargo>();
        game.singleton::<Secret>();
        game.player_singleton::<Bank>();
        game.list::<Note>();
        game.event::<Horn>(None);
        game.setting("game.tax", fx!(0.5), .., "");
        game.on_command::<Buy>(|tick, buy| match tick.player_singleton_mut::<Bank>(buy.player()) {
            Some(bank) if bank.gold >= buy.gold => bank.gold -= buy.gold,
            _ => buy.reject(42),
        });
        add_trigger_action(game, |tick, load: &Load, units| {
            units.iter().for_each(|&unit| tick.get_mut::<Cargo>(unit).unwrap().ore[1] = load.ore);
        });
        add_trigger_function(game, |_, twice: &Twice| twice.of * 2);
        allow_script_writes(game, "game.*");
        allow_script_writes(game, "rts.*");
        allow_script_commands(game, "game.buy");
    });
    let log = play(&mut simulation, 0);
    let expected = [
        r#"[1, [null, {at: {x: 1, y: 2}, friend: 1, ore: [0, 0], mood: "wild", spare: [0, 0, 0]}]]"#,
        "[2, [[1, 0], [2, 3]]]",
        "[null, [1, 9], 0.5]",
        "[1, [false, true], [1000000001]]",
        "[null, null, {gold: 1152921504606846975}]",
        "[42, true, [{value: -4}]]",
        r#"[0.5, ["cart", "rifle"], 3, {value: 0}]"#,
        "true",
        "setSingleton: the game does not let scripts write `vault.secret`",
        "set: the game does not let scripts write `rts.health`",
        "command: the game does not let scripts give `rts.order`",
        "set: game.cargo: ore: expected a number that fits `u16`, not 70000",
        "get: there is no component `game.carg`; did you mean `game.cargo`?",
        "setVariable: `gold`: expected a number, not \"much\"",
        "NaN cannot be given to the game",
        "setting: there is no shared setting `sim.threads`",
        "{unit: null, player: 2, event: {pitch: 3}}",
    ];
    assert_eq!(log, expected);
}

#[test]
fn there_is_no_clock_and_randomness_follows_the_seed() {
    require_engine!();
    let script = "ss.onTick(() => console.log(Date.now(), new Date().toISOString(), performance.now(), Math.random()))";
    let (game, plan) = crate::plan(&crate::module(script), "", |_| {});
    let log = |seed| {
        let mut setup = plan.setup().clone();
        setup.set_seed(seed);
        play(&mut samestep_core::Simulation::new(&game, setup).unwrap(), 2)
    };
    let first = log(1);
    assert!(
        first.iter().all(|line| line.starts_with("0 1970-01-01T00:00:00.000Z 0 0.")),
        "{first:?}"
    );
    assert_ne!(first[0], first[1]);
    assert_eq!(first, log(1));
    assert_ne!(first, log(2));
}

#[test]
fn mistakes_are_told_in_the_authors_words() {
    require_engine!();
    let script = r#"ss.onStart(async () => {
        const late = () => { if (ss.tick > 1) throw new Error("late"); };
        const mistakes = [() => ss.wait(-1), () => ss.every(0, late), () => ss.until(async () => false),
            () => ss.order(undefined, "stop"), () => ss.nextDeath({ unit: undefined }),
            () => ss.count({ owner: null }), () => ss.call("rts.order", {}), () => ss.until(late)];
        for (const mistake of mistakes) try { await mistake(); } catch (error) { console.log(error.message); }
    });"#;
    let expected = [
        "wait: expected seconds from 0, not -1",
        "every: expected at least one tick, not 0",
        "until: the condition cannot be async",
        "order: expected a unit or a list, not undefined",
        "nextDeath: the filter's `unit` is undefined",
        "count: the filter's `owner` is null",
        "call: `rts.order` acts on units; pass them last",
        "late",
    ];
    assert_eq!(play(&mut start(script), 5), expected);
}

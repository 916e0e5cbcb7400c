//! Scripts: an idle tick beside one without them, JavaScript beside native QuickJS, and a restore
//! beside `memcpy`.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;

use cpu_time::ThreadTime;
use samestep_benches::{Target, is_chosen, race, report_goal, snapshot_all_changed};
use samestep_core::math::Vector2;
use samestep_core::{Builder, Setup, Simulation, fx};
use samestep_javascript::{NO_ENGINE, QUICKJS_SOURCE, Sources};
use samestep_rts::{StartingUnits, UnitType};
use samestep_scripts::{ScriptReport, set_scripts};
use samestep_tests::{repository, run_to_success};

const WORK: &str = include_str!("../scripts/work.js");
/// As many as the native program runs.
const ROUNDS: usize = 30;
/// A mission's worth of callbacks and waits, none of which comes due.
const WAITING: &str = "for (let n = 0; n < 10; n++) {
    ss.at(1e9 + n, () => {});
    ss.onDeath({ owner: 1 }, () => {});
    ss.onStart(() => ss.wait(1e6));
}";

/// With so many standing units; without a script, the game lacks the module too.
fn start(script: Option<&str>, count: u32) -> Simulation {
    let (mut game, mut setup) = (Builder::new(), Setup::new(7, 1));
    if count > 0 {
        samestep_rts::install(&mut game);
        let unit_type = game.row("guard", UnitType { speed: fx!(4), ..UnitType::default() });
        setup.set_part(&[StartingUnits {
            at: Vector2::ZERO,
            unit_type,
            count,
            player: 1,
            group: 0,
        }]);
    }
    if script.is_some() {
        samestep_scripts::install(&mut game);
        game.set("sim.scripts.budget", "1000000000");
    }
    let game = game.freeze().unwrap();
    if let Some(script) = script {
        let module = Sources::single("bench.js", script).link().expect(NO_ENGINE);
        set_scripts(&mut setup, &game, &[("bench", &module)]).unwrap();
    }
    Simulation::new(&game, setup).unwrap()
}

fn play(simulation: &mut Simulation, ticks: u32) {
    for _ in 0..ticks {
        simulation.step().unwrap();
        black_box(simulation.hash());
    }
}

fn idle() {
    const TICKS: u32 = 20;
    const UNITS: u32 = 1000;
    let watching = format!("{WAITING} ss.onEnter({{ center: [900, 0], radius: 1 }}, () => {{}});");
    let [mut none, mut idle, mut region, mut busy] =
        [None, Some(WAITING), Some(&watching), Some("ss.onTick(() => {})")]
            .map(|it| start(it, UNITS));
    let [none, idle, region, busy] = race(
        200,
        [
            &mut || play(&mut none, TICKS),
            &mut || play(&mut idle, TICKS),
            &mut || play(&mut region, TICKS),
            &mut || play(&mut busy, TICKS),
        ],
    )
    .map(|seconds| seconds * 1e6 / f64::from(TICKS));
    println!("a tick and its hash, with {UNITS} units: {none:.1} us without scripts");
    println!("  {idle:.1} us with 30 waiting, {region:.1} us with a region too");
    println!("  {busy:.1} us with an empty callback on every tick");
    report_goal("script_idle_tick_us", idle - none, Target::AtMost(5.0));
    report_goal("script_idle_tick_with_region_us", region - none, Target::AtMost(5.0));
}

/// It is compiled on the first run, and kept.
fn native_program() -> PathBuf {
    let quickjs = Path::new(QUICKJS_SOURCE.expect("this build compiled QuickJS"));
    let version = quickjs.parent().and_then(Path::file_name).unwrap().display();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("native-{version}"));
    if !program.exists() {
        let mut clang = Command::new("clang");
        clang.args(["-O2", "-DNDEBUG", "-D_GNU_SOURCE", "-I"]).arg(quickjs);
        clang.args(
            ["quickjs.c", "dtoa.c", "libregexp.c", "libunicode.c"].map(|it| quickjs.join(it)),
        );
        clang.arg(repository().join("benches/scripts/native.c"));
        run_to_success(clang.args(["-lm", "-pthread", "-o"]).arg(&program));
    }
    program
}

fn speed() {
    let program = native_program();
    for name in ["objects", "sorting", "collections"] {
        let call = format!("workloads.{name}()");
        let native: f64 =
            run_to_success(Command::new(&program).args([WORK, &call])).parse().unwrap();
        let mut simulation = start(Some(&format!("{WORK} ss.onTick(() => {call});")), 0);
        let times = (0..ROUNDS).map(|_| {
            let start = ThreadTime::now();
            simulation.step().unwrap();
            start.elapsed().as_secs_f64()
        });
        let sandboxed = times.fold(f64::INFINITY, f64::min);
        let report = ScriptReport::of(&simulation.view()).unwrap();
        assert_eq!(report.faults, []);
        let callback = report.profile.iter().max_by_key(|it| it.instructions).unwrap();
        let millions = callback.instructions as f64 / ROUNDS as f64 / 1e6;
        let [ours, theirs] = [sandboxed * 1e3, native * 1e3];
        println!(
            "{name}: {ours:.2} ms for {millions:.1} million instructions; natively {theirs:.2} ms"
        );
        report_goal(&format!("script_speed_{name}"), sandboxed / native, Target::AtMost(15.0));
    }
}

fn restore() {
    let script = "const kept = new Uint8Array(400_000); ss.onTick((tick) => kept[tick % 1000]++);";
    let mut simulation = start(Some(script), 0);
    play(&mut simulation, 5);
    let size: usize = simulation.save().unwrap().sections().map(|section| section.bytes).sum();
    assert!(size >= 1_000_000, "{size}");
    let (source, mut copy, kept) =
        (vec![1_u8; size], vec![2_u8; size], snapshot_all_changed(&mut simulation));
    let [mut rolled, mut straight] = [(); 2].map(|()| Simulation::from_snapshot(&kept));
    // Each runs twice a turn, so that all find the caches as their own work leaves them.
    let [memcpy, restore, rollback, tick] = race(
        300,
        [
            &mut || (0..2).for_each(|_| black_box(&mut copy).copy_from_slice(black_box(&source))),
            &mut || (0..2).for_each(|_| simulation.restore(&kept).unwrap()),
            &mut || {
                (0..2).for_each(|_| rolled.restore(&kept).and_then(|()| rolled.step()).unwrap())
            },
            &mut || (0..2).for_each(|_| straight.step().unwrap()),
        ],
    )
    .map(|twice| twice / 2.0 * 1e6);
    println!("{} kB of state: memcpy {memcpy:.1} us, restore {restore:.1} us", size / 1000);
    println!("  a tick with a callback {tick:.1} us; a restore and such a tick {rollback:.1} us");
    report_goal("script_restore", restore / memcpy, Target::AtMost(2.0));
}

fn main() {
    let parts: [(&str, fn()); 3] = [("idle", idle), ("speed", speed), ("restore", restore)];
    parts.into_iter().filter(|(name, _)| is_chosen(name)).for_each(|(_, measure)| measure());
}

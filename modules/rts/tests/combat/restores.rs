//! Weapons, armour and cloaks keep all that they need in the state.

use samestep_core::Simulation;
use samestep_rts::{Detected, Provoked, TooClose, TurretAngles, WindUp, on_target_choice};

use crate::Battle;

const ARSENAL: &str = include_str!("../../../../tests/golden/scenarios/arsenal.toml");

#[test]
fn a_fight_with_every_feature_survives_a_restore_on_every_tick() {
    for has_rules in [false, true] {
        let start = || {
            let battle = Battle::of(ARSENAL, None, |game| {
                if has_rules {
                    on_target_choice(game, "test.odd", |_, it| Some(it.target.index() as i32 % 2));
                    game.visibility("test.blink", |view, _, _, seen| {
                        seen.fill(view.tick() % 50 > 3)
                    });
                }
            });
            battle.unwrap()
        };
        let (mut steady, mut restored, mut met) = (start(), start(), [false; 5]);
        for _ in 0..400 {
            restored.simulation =
                Simulation::from_snapshot(&restored.simulation.snapshot().unwrap());
            restored.simulation.set_job_size(Some(7));
            steady.step();
            restored.step();
            let view = steady.simulation.view();
            assert_eq!(
                steady.simulation.hash(),
                restored.simulation.hash(),
                "tick {}",
                view.tick()
            );
            let counts = [
                view.iter::<&WindUp>().count(),
                view.iter::<&TooClose>().count(),
                view.iter::<&TurretAngles>().count(),
                view.iter::<&Provoked>().count(),
                view.iter::<&Detected>().count(),
            ];
            met = [0, 1, 2, 3, 4].map(|feature| met[feature] || counts[feature] > 0);
        }
        assert_eq!(met, [true; 5]);
    }
}

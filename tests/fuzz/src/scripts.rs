//! Scripts: requests to the host, as choices or as bytes, and whole modules.

#[path = "../../../modules/scripts/tests/sandbox/assembly.rs"]
mod assembly;
#[path = "../../../modules/scripts/tests/sandbox/driver.rs"]
mod driver;
#[path = "../../../modules/scripts/tests/sandbox/game.rs"]
mod game;

use self::assembly::{text, whole};
use crate::in_mode;

pub fn seeds() -> Vec<Vec<u8>> {
    let spawn = [text("spawn"), whole(1), text("rifle"), whole(1), text("gate")].concat();
    let mut seeds = vec![in_mode(2, spawn)];
    for operation in 0..driver::OPERATIONS.split(';').count() as u8 {
        let choices = [0, operation, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
        let module = driver::module(&choices, false);
        seeds.extend([in_mode(0, choices), in_mode(1, choices), in_mode(3, module)]);
    }
    seeds
}

pub fn run(bytes: &[u8]) {
    driver::run(bytes);
}

//! A Rust game that depends on the `samestep` crate and on nothing else.

use samestep::math::Fixed;
use samestep::{Builder, Player, Setup, Simulation, enumeration, fx, record};

enumeration! {
    struct Crop: u8 {
        WHEAT = 0,
    }
}

record! {
    struct Growth = "farm.growth" {
        height: Fixed,
        crops: [Crop; 8],
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Builder::new();
    samestep::rts::install(&mut game);
    game.component::<Growth>();
    game.start_system("farm.sow", |tick| {
        let field = tick.spawn(Player(1));
        tick.add(field, Growth { height: fx!(1.5), crops: [Crop::WHEAT; 8] });
    });
    let mut simulation = Simulation::new(&game.freeze()?, Setup::new(7, 1))?;
    simulation.step()?;
    for (_, growth) in simulation.view().iter::<&Growth>() {
        println!("height {}", growth.height);
    }
    Ok(())
}

//! `samestep shot`

use std::path::PathBuf;

use samestep_core::Player;
use serde_json::json;

use super::inspect::parse_entity;
use crate::definition::Define;
use crate::destination::{Claims, PICTURE};
use crate::documents::Contents;
use crate::failure::Failure;
use crate::loading::Overrides;
use crate::output::Format;
use crate::verdict::{Outcome, Verdict};
use crate::viewer::{Bounds, Camera, EntityChoice, Framing, MAX_PICTURE_SIDE, Picture, Source};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scenario, a replay or a snapshot
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Show the state after this tick [default: the last]
    #[arg(long, value_name = "N", alias = "ticks")]
    tick: Option<u32>,
    /// Show only what this player sees
    #[arg(long, value_name = "PLAYER", alias = "player")]
    fog: Option<u8>,
    /// Add these debug drawings
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    draw: Vec<String>,
    /// Add the routes of these units, each given as 12v1 or by its index
    #[arg(long, value_name = "ENTITY", value_delimiter = ',', value_parser = parse_entity)]
    route: Vec<EntityChoice>,
    /// From where to look
    #[arg(long, value_enum, default_value_t)]
    camera: Camera,
    /// Show this rectangle, in metres [default: the map, or else every entity]
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = parse_area, allow_hyphen_values = true)]
    area: Option<Bounds>,
    /// Pixels on the longer side
    #[arg(long, value_name = "N", default_value_t = 1536)]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=i64::from(MAX_PICTURE_SIDE)))]
    size: u32,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    format: Format,
}

fn parse_area(text: &str) -> Result<Bounds, &'static str> {
    let metres = |number: &str| number.trim().parse().ok().filter(|at: &f64| at.abs() < 1e10);
    match text.split(',').map(metres).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x0, y0, x1, y1]) if x1 - x0 >= 0.001 && y1 - y0 >= 0.001 => {
            Ok(Bounds { low: [x0, y0], high: [x1, y1] })
        }
        _ => Err("expected the least coordinates and then the greatest, such as 40,20,120,90"),
    }
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let Arguments { file, output, overrides, draw, route, camera, .. } = arguments;
    let framing = &Framing { camera: *camera, drawings: draw.clone(), routes: route.clone() };
    let destination = Claims::reading([file]).claim(output, PICTURE)?;
    let source = Source::read(file, overrides, define)?;
    let tick = source.tick(arguments.tick, "--tick")?;
    let player = arguments.fog.map(|number| seated(&source, number)).transpose()?;

    let start = tick.saturating_sub(Picture::LEAD_TICKS).max(source.span().0);
    let played = source.play_from(start, overrides, define).and_then(|playback| {
        playback.map(|playback| Picture::by_playing(playback, tick, player, framing)).transpose()
    });
    let picture = match (played, &source) {
        (Ok(Some(picture)), _) => picture,
        // A replay that cannot be played here may still have a checkpoint of the tick.
        (played, Source::Document(document)) => {
            let state = document.state(Some(tick), define);
            Picture::of_state(
                state.map_err(|cause| played.err().unwrap_or(cause))?,
                player,
                framing,
                define,
            )?
        }
        (played, Source::Scenario(..)) => played?.expect("a scenario can be played"),
    };
    let (png, [width, height]) = picture.to_png(arguments.area, arguments.size);
    destination.write(&png)?;
    let picture = output.display().to_string();
    let result = json!({ "picture": picture, "tick": tick, "width": width, "height": height });
    arguments.format.print_fields(&result).map(|()| Verdict::Fine)
}

fn seated(source: &Source, number: u8) -> Result<Player, Failure> {
    let setup = match source {
        Source::Scenario(loaded) => loaded.plan.setup(),
        Source::Document(document) => match &document.contents {
            Contents::Snapshot(state) => state.setup(),
            Contents::Replay(replay) => replay.header().setup(),
        },
    };
    let players = setup.seats().len();
    match (1..=players).contains(&usize::from(number)) {
        true => Ok(Player(number)),
        false => Err(Failure::new(format!("--fog {number}: the players are 1 to {players}"))),
    }
}

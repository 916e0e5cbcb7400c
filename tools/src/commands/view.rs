//! `samestep view`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::inspect::parse_entity;
use crate::definition::Define;
use crate::destination::{Claims, PAGE};
use crate::documents::Document;
use crate::failure::Failure;
use crate::loading::Overrides;
use crate::output::Format;
use crate::progress;
use crate::verdict::{Outcome, Verdict};
use crate::viewer::{
    Camera, Desync, EntityChoice, Framing, Page, Playback, Reel, Source, needs_its_game, resume,
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A replay, a scenario or a snapshot; or several peers' snapshots or replays, to compare
    #[arg(required = true, num_args = 1..=26)]
    files: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Start at this tick; a shorter span is sampled more finely
    #[arg(long, value_name = "N")]
    from: Option<u32>,
    /// Stop at this tick
    #[arg(long, value_name = "N", alias = "ticks")]
    to: Option<u32>,
    /// Take fewer samples if the page would be larger than this
    #[arg(long, value_name = "N", default_value_t = 29)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=400))]
    megabytes: u16,
    /// Include only these debug drawings, switched on [default: all, switched off]
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    draw: Vec<String>,
    /// Keep the routes of only these units, in full [default: all, as far as time and room allow]
    #[arg(long, value_name = "ENTITY", value_delimiter = ',', value_parser = parse_entity)]
    route: Vec<EntityChoice>,
    /// From where to look
    #[arg(long, value_enum, default_value_t)]
    camera: Camera,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    format: Format,
}

impl Arguments {
    fn page_bytes(&self) -> usize {
        usize::from(self.megabytes) * 1_000_000
    }

    fn framing(&self) -> Framing {
        Framing { camera: self.camera, drawings: self.draw.clone(), routes: self.route.clone() }
    }
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let Arguments { files, output, overrides, format, .. } = arguments;
    let destination = Claims::reading(files).claim(output, PAGE)?;
    let sources = files.iter().map(|file| Source::read(file, overrides, define));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let mut page = match &sources[..] {
        [source] => one_match(source, arguments, define)?,
        _ => comparison(&sources, arguments, define)?,
    };
    if let [Source::Scenario(loaded)] = &sources[..] {
        page.groups = loaded.scenario.groups().map(str::to_owned).collect();
    }
    if let Some(desync) = &page.desync {
        page.sides = desync.reels(define, arguments.page_bytes(), &arguments.framing())?;
    }
    page.warnings.extend(page.sides.iter().chain([&page.reel]).flat_map(Reel::warnings));
    page.warnings.dedup();
    page.warnings.iter().for_each(|warning| progress::tell(format_args!("warning: {warning}")));
    let (html, description) = page.into_html(arguments.page_bytes());
    destination.write(html.as_bytes())?;
    let (reel, desync) = (&description["reel"], &description["desync"]);
    format.print_fields(&json!({
        "page": output.display().to_string(),
        "bytes": html.len(),
        "first_tick": reel["firstTick"],
        "last_tick": reel["lastTick"],
        "position_step": reel["scenes"]["step"],
        "field_step": reel["states"]["step"],
        "diverged_at": desync["divergedAt"],
        "compared_at": desync["tick"],
        "total": desync["total"],
    }))?;
    Ok(Verdict::Fine)
}

fn new_page(reel: Reel, arguments: &Arguments) -> Page {
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names: Vec<_> = arguments.files.iter().map(|file| name(file)).collect();
    Page::new(names.join(" · "), reel)
}

fn span(source: &Source, arguments: &Arguments) -> Result<(u32, u32), Failure> {
    let from = source.tick(arguments.from.or(Some(source.span().0)), "--from")?;
    match source.tick(arguments.to, "--to")? {
        to if to < from => Err(Failure::new(format!("--from {from} is after the last tick, {to}"))),
        to => Ok((from, to)),
    }
}

fn one_match(source: &Source, arguments: &Arguments, define: Define) -> Result<Page, Failure> {
    let (from, to) = span(source, arguments)?;
    match (source.play_from(from, &arguments.overrides, define)?, source) {
        (Some(playback), _) => record(playback, to, arguments),
        (None, Source::Document(document)) => {
            let state = document.state(None, define)?;
            let mut reel =
                Reel::still(&state, define, arguments.page_bytes(), &arguments.framing())?;
            if !arguments.route.is_empty() {
                let world = resume(&state, define).ok_or_else(|| needs_its_game("--route"))?;
                reel.choose_routes(&world, &arguments.route);
            }
            Ok(new_page(reel, arguments))
        }
        (None, Source::Scenario(_)) => unreachable!("a scenario can be played"),
    }
}

/// Plays to the end, or as far as the game can. A replay that plays differently here is a desync.
fn record(mut playback: Playback<'_>, to: u32, arguments: &Arguments) -> Result<Page, Failure> {
    let mut reel =
        Reel::new(&mut playback.simulation, to, arguments.page_bytes(), &arguments.framing())?;
    if !arguments.route.is_empty() {
        reel.choose_routes(&playback.simulation, &arguments.route);
    }
    let (mut page, mut sides) = (new_page(reel, arguments), Vec::new());
    let bar = progress::tick_bar(to - playback.simulation.tick());
    while playback.simulation.tick() < to {
        if let Err(failure) = playback.step() {
            page.warnings.push(format!("The page ends early: {failure}"));
            break;
        }
        page.reel.observe(&mut playback.simulation)?;
        if let Some(recorded) = sides.is_empty().then(|| playback.recorded_instead()).flatten() {
            sides.push(("this run".to_owned(), playback.simulation.save()?));
            sides.push(("the replay".to_owned(), recorded));
        }
        bar.inc(1);
    }
    drop(bar);
    playback.warn();
    if let Some((tick, cause)) = playback.first_departure {
        page.warnings.push(format!("From tick {tick} on this is not the recorded match: {cause}"));
        let lacking = "No checkpoint follows, so no values can be shown.".to_owned();
        let notes = sides.is_empty().then_some(lacking).into_iter().collect();
        page.desync = Some(Desync { diverged_at: Some(tick), sides, notes });
    }
    Ok(page)
}

/// The bad tick, within the first replay that can be played, if there is one.
fn comparison(sources: &[Source], arguments: &Arguments, define: Define) -> Result<Page, Failure> {
    let documents = sources.iter().zip(&arguments.files).map(|(source, file)| match source {
        Source::Document(document) => Ok(document),
        Source::Scenario(_) => {
            Err(Failure::in_file(file, "a scenario cannot be compared; record it with `run`"))
        }
    });
    let documents: Vec<&Document> = documents.collect::<Result<_, _>>()?;
    let mut desync = Desync::between(&documents, define)?;
    let mut unplayable = None;
    for (source, document) in sources.iter().zip(documents).filter(|(_, it)| it.is_replay()) {
        let (from, to) = span(source, arguments)?;
        if let Some(tick) = desync.tick().filter(|tick| !(from..=to).contains(tick)) {
            return Err(Failure::new(format!("--from and --to leave out the bad tick, {tick}")));
        }
        match source.play_from(from, &arguments.overrides, define) {
            Ok(None) => {}
            Ok(Some(playback)) => {
                desync
                    .notes
                    .push(format!("Other ticks are played from {}.", document.path.display()));
                return Ok(Page { desync: Some(desync), ..record(playback, to, arguments)? });
            }
            Err(failure) => unplayable = Some(failure),
        }
    }
    let Some((_, state)) = desync.sides.first() else {
        return Err(unplayable.unwrap_or_else(|| Failure::new("the files share no tick")));
    };
    let mut page = new_page(Reel::empty(state.clone(), arguments.camera), arguments);
    page.warnings.extend(unplayable.map(|failure| format!("Only one tick is shown: {failure}")));
    Ok(Page { desync: Some(desync), ..page })
}

//! `samestep inspect`

use std::path::PathBuf;

use samestep_core::{Player, SavedSnapshot, Subject};
use samestep_rts::TriggerReport;
use samestep_scripts::ScriptReport;
use serde_json::{Value, json};

use super::replay;
use crate::definition::Define;
use crate::documents::{Contents, Document};
use crate::failure::Failure;
use crate::output::{Format, hex, print};
use crate::trigger_output;
use crate::verdict::{Outcome, Verdict};
use crate::viewer::is_unresolved;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A snapshot or a replay
    file: PathBuf,
    /// Show a replay's state after this tick
    #[arg(long, value_name = "N")]
    tick: Option<u32>,
    /// Print the values of one entity, given as 12v1 or by its index
    #[arg(long, value_name = "ENTITY", value_parser = parse_entity)]
    entity: Option<(u32, Option<u32>)>,
    /// Print the values of one type, such as sim.transform
    #[arg(long = "type", value_name = "ID")]
    id: Option<String>,
    /// Print every value
    #[arg(long)]
    all: bool,
    /// Print the manifest: modules, settings, content and types
    #[arg(long, conflicts_with_all = ["tick", "entity", "id", "all"])]
    manifest: bool,
    #[command(flatten)]
    format: Format,
}

pub(super) fn parse_entity(text: &str) -> Result<(u32, Option<u32>), &'static str> {
    let parse = |number: &str| number.trim().parse().map_err(|_| "expected 12 or 12v1");
    match text.split_once('v') {
        Some((index, generation)) => Ok((parse(index)?, Some(parse(generation)?))),
        None => Ok((parse(text)?, None)),
    }
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let Arguments { file, tick, entity, id, all, manifest, format } = arguments;
    let document = Document::read(file)?;
    let wants_values = *all || entity.is_some() || id.is_some();
    match &document.contents {
        _ if *manifest && format.json => {
            print(json!({ "manifest": document.manifest().to_string() }))
        }
        _ if *manifest => print(document.manifest().to_string().trim_end()),
        Contents::Replay(replay) if tick.is_none() && !wants_values => {
            format.print_fields(&replay::describe(replay))
        }
        _ if wants_values => print_values(&document.state(*tick, define)?, arguments),
        _ => print_sections(&document.state(*tick, define)?, format),
    }?;
    Ok(Verdict::Fine)
}

fn describe(state: &SavedSnapshot) -> Value {
    let mut fields = json!({
        "tick": state.tick(),
        "hash": hex(state.hash()),
        "fingerprint": state.manifest().fingerprint().to_string(),
        "entities": state.entity_count(),
        "seed": state.setup().seed(),
        "players": state.setup().seats().len(),
    });
    if let Some(notes) = state.desync_notes() {
        let numbers = |players: &[Player]| players.iter().map(|player| player.0).collect();
        fields["seats"] = numbers(&notes.seats);
        fields["minority"] = numbers(&notes.minority);
        fields["was_tie"] = notes.was_tie.into();
        fields["unresolved"] = is_unresolved(notes).into();
    }
    fields
}

fn print_sections(state: &SavedSnapshot, format: &Format) -> Result<(), Failure> {
    let mut result = describe(state);
    let (draws, report) = (state.compare(state, 0).draws, TriggerReport::of_snapshot(state));
    let scripts = ScriptReport::of_snapshot(state);
    if format.json {
        let sections = state.sections().map(|section| {
            let (kind, id) = (section.kind.name(), section.id);
            json!({ "kind": kind, "id": id, "count": section.count, "bytes": section.bytes })
        });
        result["sections"] = sections.collect();
        result["draws"] = draws.into_iter().map(|drawn| (drawn.stream, drawn.a)).collect();
        report.inspect(|report| trigger_output::add_report(report, &mut result));
        scripts.inspect(|scripts| trigger_output::add_scripts(scripts, &mut result));
        return print(result);
    }
    format.print_fields(&result)?;
    trigger_output::print_paragraph(
        &report.as_ref().map(trigger_output::report_lines).unwrap_or_default(),
    )?;
    trigger_output::print_paragraph(
        &scripts.as_ref().map(ScriptReport::lines).unwrap_or_default(),
    )?;
    print(format_args!("\n{:>8}  {:>10}  type", "count", "bytes"))?;
    for section in state.sections() {
        let (kind, id) = (section.kind.name(), section.id);
        print(format_args!("{:8}  {:10}  {kind} {id}", section.count, section.bytes))?;
    }
    draws
        .iter()
        .try_for_each(|drawn| print(format_args!("draws from {}: {}", drawn.stream, drawn.a)))
}

fn print_values(state: &SavedSnapshot, arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { file, entity, id, format, .. } = arguments;
    let mut values = Vec::new();
    let mut subject = None;
    if let Some((index, generation)) = *entity {
        let mut entities = state.entities().filter(|(found, _)| found.index() == index);
        let (found, owner) = entities
            .find(|(found, _)| generation.is_none_or(|wanted| wanted == found.generation()))
            .ok_or_else(|| Failure::in_file(file, "no such entity is alive in it"))?;
        values.push([format!("entity {found}"), "owner".to_owned(), owner.0.to_string()]);
        subject = Some(Subject::Entity(found));
    }
    let known = || state.sections().map(|section| section.id);
    if let Some(id) = id.as_ref().filter(|id| known().all(|known| known != *id)) {
        let hint = samestep_core::config::suggestion(id, known());
        return Err(Failure::in_file(file, format!("it holds no type `{id}`{hint}")));
    }
    let is_wanted = |holder: Subject, ty: &str| {
        subject.is_none_or(|subject| subject == holder) && id.as_ref().is_none_or(|id| id == ty)
    };
    // A script's memory is printed only if it is asked for by name.
    let is_shown_raw = |ty: &str| {
        !ScriptReport::OPAQUE_TYPES.contains(&ty) || id.is_some() && ty == "sim.scripts.memory"
    };
    state.for_each_value(
        |holder, ty| is_wanted(holder, ty) && is_shown_raw(ty),
        |found| values.push([found.holder, found.id.to_owned(), found.value]),
    );
    for (ty, field, value) in ScriptReport::of_snapshot(state).unwrap_or_default().values() {
        if is_wanted(Subject::World, ty) {
            let dot = if field.starts_with('[') { "" } else { "." };
            values.push(["world".to_owned(), format!("{ty}{dot}{field}"), value]);
        }
    }
    if !format.json {
        let mut lines = values.iter();
        return lines
            .try_for_each(|[holder, id, value]| print(format_args!("{holder} {id}: {value}")));
    }
    let mut result = describe(state);
    let entry =
        |[holder, id, value]: [String; 3]| json!({ "holder": holder, "id": id, "value": value });
    result["values"] = values.into_iter().map(entry).collect();
    print(result)
}

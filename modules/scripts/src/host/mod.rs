//! Answers a script's requests. `docs/script-interface.md` lists the operations.

mod arguments;
mod callbacks;
mod fields;
mod reflection;
mod rules;
mod units;

use samestep_core::config::suggestion;
use samestep_core::{Definition, Tick};

pub(crate) use self::fields::read;
use crate::limits::MAX_TEXT_BYTES;
use crate::sandbox::{Module, Reply, Stop};
use crate::wire::{Value, decode};

/// What any request costs, and each byte of it and of its answer.
const REQUEST_COST: usize = 500;
const BYTE_COST: usize = 4;
const LOG_LINE_COST: usize = 10_000;
const MAX_ARGUMENTS: usize = 4;
/// An unknown name is compared with all known ones, at a cost that grows with both lengths.
const REFUSAL_COST: usize = 50_000;

/// Which of a script's code is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// It may register callbacks and change its storage, but not the world.
    TopLevel {
        is_migrating: bool,
    },
    /// It may only register callbacks.
    Loading,
    Playing,
}

pub(crate) struct Host<'a, 'w> {
    pub(crate) tick: &'a mut Tick<'w>,
    pub(crate) game: &'a Definition,
    pub(crate) script: u8,
    pub(crate) name: &'a str,
    pub(crate) module: &'a Module,
    pub(crate) stage: Stage,
    /// The log survives a call that is undone, since that is when its author needs it most.
    pub(crate) log: &'a mut Vec<String>,
    pub(crate) fuel: i64,
}

enum Problem {
    /// The script is told, and may go on.
    Refused(String),
    Stopped(Stop),
}

impl From<String> for Problem {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

type Outcome<T> = Result<T, Problem>;
type Answer = Outcome<Vec<u8>>;
/// Those that were left out are null.
type Arguments<'r> = [&'r Value<'r>; MAX_ARGUMENTS];

struct Operation {
    name: &'static str,
    arguments: usize,
    changes_the_world: bool,
    run: fn(&mut Host<'_, '_>, Arguments<'_>) -> Answer,
}

const fn reads(
    name: &'static str,
    arguments: usize,
    run: fn(&mut Host<'_, '_>, Arguments<'_>) -> Answer,
) -> Operation {
    Operation { name, arguments, changes_the_world: false, run }
}

const fn writes(
    name: &'static str,
    arguments: usize,
    run: fn(&mut Host<'_, '_>, Arguments<'_>) -> Answer,
) -> Operation {
    Operation { name, arguments, changes_the_world: true, run }
}

fn operations() -> impl Iterator<Item = &'static Operation> {
    [units::OPERATIONS, callbacks::OPERATIONS, reflection::OPERATIONS, rules::OPERATIONS]
        .into_iter()
        .flatten()
}

fn give<'a>(value: impl Into<Value<'a>>) -> Answer {
    Ok(value.into().to_bytes())
}

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = &name[..name.floor_char_boundary(80)];
    format!("there is no {what} `{name}`{}", suggestion(name, known))
}

impl Host<'_, '_> {
    pub(crate) fn answer(&mut self, request: &[u8], fuel: &mut i64) -> Result<Reply, Stop> {
        self.fuel = *fuel;
        let (bytes, is_refusal) = match self.serve(request) {
            Ok(bytes) => (bytes, false),
            Err(Problem::Refused(cause)) => (Value::from(cause).to_bytes(), true),
            Err(Problem::Stopped(stop)) => {
                *fuel = self.fuel;
                return Err(stop);
            }
        };
        let paid = self.spend(bytes.len() * BYTE_COST + usize::from(is_refusal) * REFUSAL_COST);
        *fuel = self.fuel;
        paid.map(|()| Reply { bytes, is_refusal }).map_err(|_| Stop::OverBudget)
    }

    fn serve(&mut self, request: &[u8]) -> Answer {
        self.spend(REQUEST_COST + request.len() * BYTE_COST)?;
        let values = decode(request).unwrap_or_default();
        let [Value::Text(name), given @ ..] = &values[..] else {
            return Err("a request is the name of an operation, and then its arguments"
                .to_owned()
                .into());
        };
        let Some(operation) = operations().find(|operation| operation.name == name) else {
            return Err(unknown("operation", name, operations().map(|it| it.name)).into());
        };
        let outcome = match self.stage {
            _ if given.iter().skip(operation.arguments).any(|extra| *extra != Value::Null) => {
                Err(format!("it takes at most {} arguments", operation.arguments).into())
            }
            Stage::TopLevel { .. } if operation.changes_the_world => {
                Err("the top level cannot change the world; do this in `onStart`".to_owned().into())
            }
            Stage::Loading if operation.changes_the_world => {
                Err("`onLoad` cannot change the world; wait for a tick first".to_owned().into())
            }
            _ => (operation.run)(
                self,
                std::array::from_fn(|at| given.get(at).unwrap_or(&Value::Null)),
            ),
        };
        outcome.map_err(|problem| match problem {
            Problem::Refused(cause) => Problem::Refused(format!("{name}: {cause}")),
            stopped => stopped,
        })
    }

    fn spend(&mut self, instructions: usize) -> Outcome<()> {
        self.spend_each(1, instructions)
    }

    /// The product is taken in 64 bits, so that every target counts alike.
    fn spend_each(&mut self, count: usize, instructions: usize) -> Outcome<()> {
        self.fuel = self.fuel.saturating_sub((count as i64).saturating_mul(instructions as i64));
        if self.fuel < 0 { Err(Problem::Stopped(Stop::OverBudget)) } else { Ok(()) }
    }

    fn write_log(&mut self, text: &str) -> Outcome<()> {
        for mut line in text.split('\n') {
            loop {
                self.spend(LOG_LINE_COST)?;
                let (first, rest) = line.split_at(line.floor_char_boundary(MAX_TEXT_BYTES));
                self.log.push(first.to_owned());
                line = rest;
                if line.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }
}

//! What a scenario's author expects of a match. It is not part of the match, and changes no hash.

use std::fmt;
use std::sync::Arc;

use samestep_core::View;
use samestep_core::math::Random;

use super::builtins::spell;
use super::check::Checker;
use super::machine::Machine;
use super::program::{Expression, Operation};
use super::syntax::{Checked, Tree};
use super::value::{Type, Value};

/// The step budget for evaluating an expectation once.
const STEPS: usize = 500_000_000;

/// When an [`Expectation`] must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// After this tick.
    At(u32),
    /// After at least one tick from 0 to this.
    By(u32),
    /// After every tick from 0 to this.
    Until(u32),
}

impl When {
    /// The last tick that it looks at.
    pub fn tick(self) -> u32 {
        let (Self::At(tick) | Self::By(tick) | Self::Until(tick)) = self;
        tick
    }
}

/// An `[[expect]]` entry of a scenario.
#[derive(Clone)]
pub struct Expectation {
    name: String,
    place: String,
    when: When,
    claim: Arc<Claim>,
}

/// A condition, and the parts of it whose values explain a failure, each as its file spells it.
pub(crate) struct Claim {
    condition: Expression,
    parts: Vec<(String, Expression)>,
}

impl Claim {
    pub(crate) fn new(checker: &mut Checker<'_>, tree: &Tree, file: &str) -> Checked<Self> {
        let condition = checker.typed(tree, Type::TRUTH)?;
        if condition.draws {
            return tree.refuse("an expectation cannot draw random numbers");
        }
        let (mut parts, mut pending) = (Vec::new(), vec![tree]);
        while let Some(part) = pending.pop() {
            if let ("and" | "or" | "not" | "==" | "!=" | "<" | "<=" | ">" | ">=", operands) =
                part.call()
            {
                pending.extend(operands.iter().rev());
                continue;
            }
            let value = checker.expression(part)?;
            if !matches!(value.operation, Operation::Constant(_)) {
                parts.push((one_line(file, part), value));
            }
        }
        Ok(Self { condition, parts })
    }
}

/// A tree's source text, on one line.
pub(crate) fn one_line(file: &str, tree: &Tree) -> String {
    let source = file.get(tree.span[0]..tree.span[1]).unwrap_or_default();
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Expectation {
    pub(crate) fn new(name: String, place: String, when: When, claim: Claim) -> Self {
        Self { name, place, when, claim: Arc::new(claim) }
    }

    /// Its `name`, or else its condition.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its location, as `file:line`.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// When it must hold.
    pub fn when(&self) -> When {
        self.when
    }

    /// Whether its condition is true of this world.
    pub fn holds(&self, view: &View<'_>) -> bool {
        evaluate(view, &self.claim.condition) == Some(Value::Truth(true))
    }

    /// What its condition compares, each with its value in this world.
    pub fn actual_values(&self, view: &View<'_>) -> Vec<(String, String)> {
        let mut values = Vec::new();
        for (source, part) in &self.claim.parts {
            let value = match evaluate(view, part) {
                None => format!("over the limit of {STEPS} steps"),
                Some(Value::Text(text)) => format!("{:?}", String::from_utf8_lossy(&text)),
                Some(value) => String::from_utf8_lossy(&spell(view, &value)).into(),
            };
            values.push((source.clone(), value));
        }
        values.dedup();
        values
    }
}

fn evaluate(view: &View<'_>, expression: &Expression) -> Option<Value> {
    Machine::new(Random::new(0, 0), STEPS).value(view, expression).ok()
}

impl fmt::Debug for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Expectation({})", self.name)
    }
}

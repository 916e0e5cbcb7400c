//! Evaluates expressions, counting steps.

use samestep_core::math::{Fixed, Random};
use samestep_core::{Entity, Kind, Player, Subject, View};

use super::builtins::{MAX_ARGUMENTS, spell};
use super::limits::MAX_TEXT_BYTES;
use super::program::{Expression, GroupOperation, Operation, Source};
use super::value::{Group, Text, Typed, Value};
use super::{extensions, state};
use crate::units::{self, UnitTypeKey};

/// What a call into the game costs, besides its units.
pub(super) const GAME_CALL_STEPS: usize = 50;

/// Ends a trigger's work for this tick.
pub(super) struct OverBudget;

pub(super) type Work<T = ()> = Result<T, OverBudget>;

pub(super) struct Machine {
    pub(super) steps_left: usize,
    pub(super) random: Random,
    /// The game's event that is being handled.
    pub(super) payload: Vec<u8>,
    locals: Vec<Value>,
}

impl Machine {
    pub(super) fn new(random: Random, steps_left: usize) -> Self {
        Self { steps_left, random, payload: Vec::new(), locals: Vec::new() }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Work {
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.unwrap_or(0);
        left.map(drop).ok_or(OverBudget)
    }

    pub(super) fn bind(&mut self, slot: usize, value: impl Into<Value>) {
        if self.locals.len() <= slot {
            self.locals.resize(slot + 1, Value::default());
        }
        self.locals[slot] = value.into();
    }

    pub(super) fn get<T: Typed>(&mut self, view: &View<'_>, expression: &Expression) -> Work<T> {
        Ok(T::of(&self.value(view, expression)?))
    }

    /// Combines one more condition with those before it, by `and`. It is skipped only if it cannot
    /// draw a random number.
    pub(super) fn also(&mut self, view: &View<'_>, so_far: bool, next: &Expression) -> Work<bool> {
        self.spend(1)?;
        let truth = self.value_if(view, so_far, next)?;
        Ok(so_far && bool::of(&truth))
    }

    pub(super) fn value(&mut self, view: &View<'_>, expression: &Expression) -> Work<Value> {
        self.spend(1)?;
        let operands = &expression.operands[..];
        Ok(match &expression.operation {
            Operation::Constant(value) => value.clone(),
            Operation::Local(slot) => self.locals.get(*slot).cloned().unwrap_or_default(),
            Operation::Variable(variable) => {
                let player = operands.first().map(|whose| self.get(view, whose)).transpose()?;
                let slot = state::slot(variable.index, player.unwrap_or_default());
                let (value, words) = state::read(view, slot, variable.ty);
                self.spend(words).map(|()| value)?
            }
            Operation::Builtin { builtin, walks_its_values } => {
                let mut arguments: [Value; MAX_ARGUMENTS] = Default::default();
                for (argument, operand) in arguments.iter_mut().zip(operands) {
                    *argument = self.value(view, operand)?;
                }
                let walked = |value: &Value| if *walks_its_values { value.size() } else { 0 };
                self.spend(arguments.iter().map(walked).sum())?;
                let result = (builtin.run)(view, &mut self.random, &arguments);
                // A result without operands, such as `units`, has not been paid for yet.
                self.spend(if operands.is_empty() { result.size() } else { 0 }).map(|()| result)?
            }
            Operation::SettledBy(settling) => {
                let is_settled = self.get::<bool>(view, &operands[0])? == *settling;
                let second = self.value_if(view, !is_settled, &operands[1])?;
                if is_settled { Value::Truth(*settling) } else { second }
            }
            Operation::Equality(wanted) => {
                let (a, b) = (self.value(view, &operands[0])?, self.value(view, &operands[1])?);
                self.spend(a.size() + b.size())?;
                Value::Truth(are_equal(&a, &b) == *wanted)
            }
            Operation::Choose => {
                let takes_first = self.get(view, &operands[0])?;
                let first = self.value_if(view, takes_first, &operands[1])?;
                let second = self.value_if(view, !takes_first, &operands[2])?;
                if takes_first { first } else { second }
            }
            Operation::Join => self.join(view, operands)?.into(),
            Operation::OverGroup(how, slot) => self.over_group(view, *how, *slot, operands)?,
            Operation::StartingGroup(name) => {
                self.spend(view.entity_count())?;
                Value::Group(units::matching(view, |group| group == *name).into())
            }
            Operation::Member(member) => (member.read)(view, self.get(view, &operands[0])?),
            Operation::Has(key) => view.has_key(*key, self.get(view, &operands[0])?).into(),
            Operation::Read(source, field) => {
                let holder = operands.first().map(|holder| self.value(view, holder)).transpose()?;
                field.read(self.bytes(view, *source, &holder.unwrap_or_default()).unwrap_or(&[]))
            }
            Operation::Function(call) => {
                let arguments = self.values(view, operands)?;
                self.spend(GAME_CALL_STEPS)?;
                extensions::call_function(view, call.key, |fields| call.fill(&arguments, fields))
                    .into()
            }
        })
    }

    pub(super) fn values(&mut self, view: &View<'_>, all: &[Expression]) -> Work<Vec<Value>> {
        all.iter().map(|expression| self.value(view, expression)).collect()
    }

    /// An unneeded expression is still evaluated if it can draw a random number.
    fn value_if(
        &mut self,
        view: &View<'_>,
        is_needed: bool,
        expression: &Expression,
    ) -> Work<Value> {
        if is_needed || expression.draws {
            self.value(view, expression)
        } else {
            Ok(Value::default())
        }
    }

    fn join(&mut self, view: &View<'_>, pieces: &[Expression]) -> Work<Text> {
        const SPELLING_STEPS: usize = 8;
        let mut text = Vec::new();
        for piece in pieces {
            let value = self.value(view, piece)?;
            self.spend(SPELLING_STEPS)?;
            if text.len() < MAX_TEXT_BYTES {
                text.extend(spell(view, &value.rounded()));
            }
        }
        Ok(Text::new(text))
    }

    fn over_group(
        &mut self,
        view: &View<'_>,
        how: GroupOperation,
        slot: usize,
        operands: &[Expression],
    ) -> Work<Value> {
        let units: Group = self.get(view, &operands[0])?;
        let mut rated = Vec::new();
        for &unit in &*units {
            self.bind(slot, unit);
            rated.push(match self.value(view, &operands[1])? {
                Value::Truth(false) => continue,
                rating => (Fixed::of(&rating), unit),
            });
        }
        match how {
            GroupOperation::Filter => {}
            GroupOperation::Sum => return Ok(Value::Number(rated.iter().map(|pair| pair.0).sum())),
            GroupOperation::Sort { descending } => {
                self.spend(rated.len() * 4)?;
                let rank = |rating: Fixed| if descending { !rating.raw() } else { rating.raw() };
                rated.sort_unstable_by_key(|&(rating, unit)| (rank(rating), unit));
            }
        }
        Ok(Value::Group(rated.into_iter().map(|(_, unit)| unit).collect()))
    }

    fn bytes<'a>(&'a self, view: &'a View<'_>, source: Source, holder: &Value) -> Option<&'a [u8]> {
        match source {
            Source::Event => Some(&self.payload),
            Source::Row(table) => view.table(table).ok()?.row(UnitTypeKey::of(holder).0),
            Source::State(Kind::Component, ty) => view.get_bytes(ty, Entity::of(holder)).ok(),
            Source::State(Kind::Singleton, ty) => view.singleton_bytes(ty, Subject::World).ok(),
            Source::State(_, ty) => view.singleton_bytes(ty, Player::of(holder).into()).ok(),
        }
    }
}

/// Groups are equal if they have the same units, in any order.
fn are_equal(a: &Value, b: &Value) -> bool {
    if matches!(a, Value::Group(_)) { a.to_words() == b.to_words() } else { a == b }
}

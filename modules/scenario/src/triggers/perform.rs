//! Carries out actions.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Player, Tick, View};

use super::builtins::{Builtin, spell};
use super::machine::{GAME_CALL_STEPS, Machine, Work};
use super::program::{Action, Expression, Program, Sequence, Variable};
use super::state::{self, TimerState, TriggerState};
use super::value::{Group, Text, Typed, Value, count, in_entity_order, number};
use super::{extensions, regions};
use crate::units::{self, TriggerOrder};

const MESSAGE_STEPS: usize = 500;
const STEPS_PER_SPAWNED_UNIT: usize = 50;
const STEPS_PER_ORDERED_UNIT: usize = 20;

/// The step cost of looking for free ground around a point, which begins with a pass over the map.
fn placing_steps(view: &View<'_>) -> usize {
    100 + map_cells(view) / 4096
}

fn map_cells(view: &View<'_>) -> usize {
    let bounds = units::of_view(view).and_then(|units| units.bounds(view.setup()));
    let size = bounds.map_or(Vector2::ZERO, |bounds| bounds.high - bounds.low);
    count(size.x * size.y)
}

/// A machine that may change the world.
pub(super) struct Performer<'a, 'w> {
    pub(super) tick: &'a mut Tick<'w>,
    pub(super) program: &'a Program,
    pub(super) machine: Machine,
}

impl Performer<'_, '_> {
    pub(super) fn block(&mut self, actions: &[Action]) -> Work {
        self.machine.spend(1)?;
        actions.iter().try_for_each(|action| self.action(action))
    }

    fn value(&mut self, expression: &Expression) -> Work<Value> {
        self.machine.value(self.tick, expression)
    }

    fn get<T: Typed>(&mut self, expression: &Expression) -> Work<T> {
        self.machine.get(self.tick, expression)
    }

    fn maybe<T: Typed>(&mut self, expression: &Option<Expression>) -> Work<Option<T>> {
        expression.as_ref().map(|expression| self.get(expression)).transpose()
    }

    fn action(&mut self, action: &Action) -> Work {
        self.machine.spend(1)?;
        match action {
            Action::Set { variable, player, operator, value } => {
                let (player, value) = (self.maybe(player)?, self.value(value)?);
                self.set(*variable, player, *operator, value)?;
            }
            Action::Let(slot, value) => {
                let value = self.value(value)?;
                self.machine.bind(*slot, value);
            }
            Action::Spawn(parts, local) => self.spawn(parts, *local)?,
            Action::Order { units, verb, target, is_queued } => {
                self.order(units, *verb, target.as_ref(), *is_queued)?;
            }
            Action::Remove(units) => {
                let units: Group = self.get(units)?;
                self.machine.spend(units.len())?;
                units.iter().for_each(|&unit| _ = self.tick.destroy(unit));
            }
            Action::StartTimer { timer, ticks, repeats } => {
                let ticks = count(self.get(ticks)?).max(1) as u32;
                let due_tick = self.tick.tick().saturating_add(ticks);
                let started =
                    TimerState { due_tick, period_ticks: if *repeats { ticks } else { 0 } };
                state::edit(self.tick, *timer, |timer| *timer = started);
            }
            Action::StopTimer(timer) => {
                state::edit(self.tick, *timer, |timer| *timer = TimerState::default());
            }
            Action::Enable(trigger, wanted) => {
                state::edit(self.tick, *trigger, |state: &mut TriggerState| state.enable(*wanted));
            }
            Action::Message(text, to) => self.message(text, to)?,
            Action::Victory(player) => {
                let winner = self.get(player)?;
                state::decide(self.tick, winner);
            }
            Action::ForEach(slot, sequence, body) => self.each(*slot, sequence, body)?,
            Action::If(branches) => {
                for (condition, actions) in branches {
                    if self.maybe(condition)?.unwrap_or(true) {
                        return self.block(actions);
                    }
                }
            }
            Action::Game { call, arguments, units } => {
                let arguments = self.machine.values(self.tick, arguments)?;
                let has_group = units.is_some();
                let units: Group = self.maybe(units)?.unwrap_or_default();
                self.machine.spend(GAME_CALL_STEPS + units.len() * STEPS_PER_ORDERED_UNIT)?;
                let alive = units.iter().copied().filter(|&unit| self.tick.is_alive(unit));
                let alive = in_entity_order(alive);
                extensions::call_action(
                    self.tick,
                    call.key,
                    |it| call.fill(&arguments, it),
                    has_group.then_some(&alive),
                );
            }
        }
        Ok(())
    }

    pub(super) fn set(
        &mut self,
        variable: Variable,
        player: Option<Player>,
        operator: Option<&Builtin>,
        mut value: Value,
    ) -> Work {
        if player == Some(Player::NOBODY) {
            return Ok(());
        }
        let slot = state::slot(variable.index, player.unwrap_or_default());
        if let Some(operator) = operator {
            let (held, words) = state::read(self.tick, slot, variable.ty);
            self.machine.spend(words + value.size())?;
            let operands = [held, value, Value::default()];
            value = (operator.run)(self.tick, &mut self.machine.random, &operands);
        }
        let steps = state::write(self.tick, slot, &value)?;
        self.machine.spend(steps)
    }

    fn spawn(
        &mut self,
        [wanted, unit_type, owner, at]: &[Expression; 4],
        local: Option<usize>,
    ) -> Work {
        let (wanted, unit_type) = (count(self.get(wanted)?), self.get(unit_type)?);
        let (owner, at) = (self.get(owner)?, self.get(at)?);
        let per_unit = STEPS_PER_SPAWNED_UNIT + self.program.watched.len() / 4;
        self.machine.spend(wanted.saturating_mul(per_unit))?;
        self.machine.spend(placing_steps(self.tick))?;
        let (units, passed) = match units::of_view(self.tick).filter(|_| wanted > 0) {
            Some(units) => units.spawn(self.tick, owner, unit_type, at, wanted as u32),
            None => Default::default(),
        };
        let (watched, stride) = (&self.program.watched, regions::teleport_distance(self.tick));
        units.iter().for_each(|&unit| _ = regions::track(self.tick, watched, stride, unit));
        self.machine.spend(passed.min(self.tick.entity_count()))?;
        if units.len() < wanted {
            // It may have searched the whole map. That uses up the budget, but is not a fault.
            let left = self.machine.steps_left;
            self.machine.steps_left -= map_cells(self.tick).min(left / 2);
        }
        if let Some(slot) = local {
            self.machine.bind(slot, Group::from(in_entity_order(units)));
        }
        Ok(())
    }

    fn order(
        &mut self,
        units: &Expression,
        verb: usize,
        target: Option<&Expression>,
        is_queued: bool,
    ) -> Work {
        let units: Group = self.get(units)?;
        let target = target.map(|target| self.value(target)).transpose()?.unwrap_or_default();
        self.machine.spend(placing_steps(self.tick) + units.len() * STEPS_PER_ORDERED_UNIT)?;
        let (point, unit) = (Vector2::of(&target), Entity::of(&target));
        if let Some(module) = units::of_view(self.tick) {
            module.order(self.tick, &units, TriggerOrder { verb, point, unit, is_queued });
        }
        Ok(())
    }

    fn message(&mut self, text: &Expression, to: &Option<Expression>) -> Work {
        let (value, to) = (self.value(text)?, self.maybe::<Player>(to)?);
        self.machine.spend(MESSAGE_STEPS)?;
        let text = Text::new(spell(self.tick, &value.rounded()));
        state::announce(self.tick, text, to)
    }

    fn each(&mut self, slot: usize, sequence: &Sequence, body: &[Action]) -> Work {
        let values: Box<dyn Iterator<Item = Value>> = match sequence {
            Sequence::Players => Box::new(self.tick.players().map(Value::from)),
            Sequence::Units(units) => {
                let units: Group = self.get(units)?;
                Box::new((0..units.len()).map(move |index| units[index].into()))
            }
            Sequence::Numbers(from, to) => {
                let (from, to): (Fixed, Fixed) = (self.get(from)?, self.get(to)?);
                Box::new(
                    (from.trunc_to_int()..=to.trunc_to_int()).map(|whole| number(whole).into()),
                )
            }
        };
        for value in values {
            self.machine.bind(slot, value);
            self.block(body)?;
        }
        Ok(())
    }
}

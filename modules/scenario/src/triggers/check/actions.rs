//! The names and types in actions.

use samestep_core::config::suggestion;

use super::{Checker, unknown};
use crate::triggers::extensions::{ACTION, requires_group};
use crate::triggers::program::{Action, Expression, Sequence};
use crate::triggers::syntax::{Checked, Tree};
use crate::triggers::value::Type;
use crate::units::OrderTarget;

impl Checker<'_> {
    pub(super) fn block(&mut self, tree: &Tree) -> Checked<Vec<Action>> {
        let ("block", actions) = tree.form() else { return tree.malformed() };
        let outer_locals = self.locals.len();
        let actions = actions.iter().map(|action| self.action(action)).collect();
        self.locals.truncate(outer_locals);
        actions
    }

    fn action(&mut self, tree: &Tree) -> Checked<Action> {
        Ok(match tree.form() {
            ("set", [name, value, player @ ..]) => self.set(name, value, player.first())?,
            ("let", [name, value]) => {
                let value = self.expression(value)?;
                Action::Let(self.bind(name, value.ty)?, value)
            }
            ("spawn", [count, unit_type, owner, at, name @ ..]) => {
                self.require_units(tree)?;
                let parts = [
                    self.typed(count, Type::NUMBER)?,
                    self.typed(unit_type, Type::UNIT_TYPE)?,
                    self.typed(owner, Type::PLAYER)?,
                    self.typed(at, Type::POINT)?,
                ];
                let local = name.first().map(|name| self.bind(name, Type::GROUP)).transpose()?;
                Action::Spawn(Box::new(parts), local)
            }
            ("order", [units, order, queued @ ..]) => {
                self.order(units, order, !queued.is_empty())?
            }
            ("remove", [units]) => Action::Remove(self.typed(units, Type::GROUP)?),
            ("start", [name, when @ Tree { children, .. }]) if children.len() == 1 => {
                let (timer, ticks) = (self.timer(name)?, self.typed(&children[0], Type::NUMBER)?);
                Action::StartTimer { timer, ticks, repeats: when.form().0 == "every" }
            }
            ("stop", [name]) => Action::StopTimer(self.timer(name)?),
            (verb @ ("enable" | "disable"), [name]) => {
                Action::Enable(self.trigger_index(name)?, verb == "enable")
            }
            ("message", [text, to @ ..]) => {
                Action::Message(self.expression(text)?, self.maybe(to.first(), Type::PLAYER)?)
            }
            ("victory", [player]) => Action::Victory(self.typed(player, Type::PLAYER)?),
            ("for", [name, body, over @ ..]) => self.each(name, body, over)?,
            ("if", parts) => {
                let branches = parts.chunks(2).map(|branch| {
                    let condition = branch.first().filter(|_| branch.len() == 2);
                    Ok((
                        self.maybe(condition, Type::TRUTH)?,
                        self.block(&branch[branch.len() - 1])?,
                    ))
                });
                Action::If(branches.collect::<Checked<_>>()?)
            }
            ("call", [call, units @ ..]) => {
                let (id, _) = call.call();
                if units.is_empty() && requires_group(self.game, id) {
                    return call.refuse(format!("`{id}` acts on units; add `on UNITS` after it"));
                }
                let (call, arguments) = self.game_call(ACTION, call)?;
                Action::Game { call, arguments, units: self.maybe(units.first(), Type::GROUP)? }
            }
            _ => return tree.malformed(),
        })
    }

    fn maybe(&mut self, tree: Option<&Tree>, ty: Type) -> Checked<Option<Expression>> {
        tree.map(|tree| self.typed(tree, ty)).transpose()
    }

    fn set(&mut self, name: &Tree, assignment: &Tree, player: Option<&Tree>) -> Checked<Action> {
        let text = name.name()?;
        let (sign, [value]) = assignment.form() else { return assignment.malformed() };
        let Some(&variable) = self.variables.get(text) else {
            if self.locals.iter().any(|(local, _)| local == text) {
                return name.refuse(format!("`{text}` cannot change; only a variable can be set"));
            }
            return unknown(name, "variable", self.variables.keys().copied());
        };
        match (variable.is_per_player, player) {
            (true, None) => {
                return name.refuse(format!("each player has a `{text}`; write `{text}[player]`"));
            }
            (false, Some(player)) => {
                return player.refuse(format!("`{text}` is not among the `player_variables`"));
            }
            _ => {}
        }
        let operator = sign.strip_suffix('=').filter(|operator| matches!(*operator, "+" | "-"));
        let operator = operator.map(|name| self.overload(name, &[variable.ty; 2], assignment));
        let operator = operator.transpose()?;
        if operator.is_some_and(|operator| operator.result != variable.ty) {
            return assignment.refuse(format!("`{sign}` cannot change {}", variable.ty));
        }
        let player = player.map(|player| self.holder(player)).transpose()?;
        Ok(Action::Set { variable, player, operator, value: self.typed(value, variable.ty)? })
    }

    fn order(&mut self, units: &Tree, order: &Tree, is_queued: bool) -> Checked<Action> {
        let (verb, target) = order.form();
        let verbs = self.require_units(order)?.order_verbs(self.game);
        let verbs = verbs.or_else(|cause| order.refuse(cause))?;
        let names = verbs.iter().map(|(name, _)| *name);
        let Some(position) = names.clone().position(|name| name == verb) else {
            return order.refuse(match suggestion(verb, names.clone()) {
                hint if hint.is_empty() => {
                    let names: Vec<_> = names.collect();
                    format!("expected an order ({}), but found `{verb}`", names.join(", "))
                }
                hint => format!("`{verb}` is not an order{hint}"),
            });
        };
        let units = self.typed(units, Type::GROUP)?;
        let target = match (verbs[position].1, target.first()) {
            (OrderTarget::None, None) => None,
            (OrderTarget::Point, Some(point)) => Some(self.typed(point, Type::POINT)?),
            (OrderTarget::Unit, Some(unit)) => Some(self.typed(unit, Type::UNIT)?),
            (OrderTarget::None, Some(excess)) => {
                return excess.refuse(format!("`{verb}` takes no target"));
            }
            (OrderTarget::Point, None) => {
                return order.refuse(format!("`{verb}` needs `to` and a point"));
            }
            (OrderTarget::Unit, None) => return order.refuse(format!("`{verb}` needs a unit")),
        };
        Ok(Action::Order { units, verb: position, target, is_queued })
    }

    fn each(&mut self, name: &Tree, body: &Tree, over: &[Tree]) -> Checked<Action> {
        let (sequence, ty) = match over {
            [all] if matches!(all.name(), Ok("players")) => (Sequence::Players, Type::PLAYER),
            [units] => (Sequence::Units(self.typed(units, Type::GROUP)?), Type::UNIT),
            [from, to] => {
                let (from, to) = (self.typed(from, Type::NUMBER)?, self.typed(to, Type::NUMBER)?);
                (Sequence::Numbers(from, to), Type::NUMBER)
            }
            _ => return name.malformed(),
        };
        let slot = self.bind(name, ty)?;
        let body = self.block(body)?;
        self.locals.pop();
        Ok(Action::ForEach(slot, sequence, body))
    }
}

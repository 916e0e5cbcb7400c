//! The names and types in expressions.

use samestep_core::config::{Key, suggestion};
use samestep_core::math::Fixed;

use super::{Checker, declared_name, unknown};
use crate::triggers::builtins::Builtin;
use crate::triggers::extensions::Members;
use crate::triggers::program::{EVENT_NAMES, Expression, GroupOperation, Member, Operation};
use crate::triggers::syntax::{Checked, Label, Tree, refuse};
use crate::triggers::value::{Text, Type, Value, number};
use crate::units::UnitTypeKey;

/// The builtin that turns one type into another where that is wanted.
const CONVERSIONS: [(Type, Type, &str); 4] = [
    (Type::NUMBER, Type::PLAYER, "player"),
    (Type::UNIT, Type::GROUP, "as group"),
    (Type::UNIT, Type::POINT, ".position"),
    (Type::REGION, Type::POINT, "center"),
];

/// Functions that the checker reads itself, with what each takes.
const SPECIAL_FUNCTIONS: [(&str, &str); 11] = [
    ("choose", "a condition and two values"),
    ("sum", "a group and a number, in which `it` is each unit"),
    ("text", "any values"),
    ("group", "the name of a [[spawn]]'s group, between quotes"),
    ("unit_type", "the name of a unit type, between quotes"),
    ("time_left", "the name of a timer"),
    ("times_run", "the name of a trigger"),
    ("is_enabled", "the name of a trigger"),
    ("setting", "a setting's ID, between quotes"),
    ("has", "a unit, and a component's ID between quotes"),
    ("field", "a unit, a player, a unit type or nothing, and then a path between quotes"),
];

impl Expression {
    pub(super) fn new(ty: Type, operation: Operation, operands: Vec<Self>) -> Self {
        let draws = matches!(operation, Operation::Builtin { builtin, .. } if builtin.draws());
        Self { ty, draws: draws || operands.iter().any(|inner| inner.draws), operation, operands }
    }

    pub(super) fn constant(value: impl Into<Value>) -> Self {
        let value = value.into();
        Self::new(value.ty(), Operation::Constant(value), Vec::new())
    }

    fn builtin(builtin: &'static Builtin, operands: Vec<Self>) -> Self {
        let walks_its_values = builtin.walks_its_values();
        Self::new(builtin.result, Operation::Builtin { builtin, walks_its_values }, operands)
    }
}

fn conversion(from: Type, to: Type) -> Option<&'static str> {
    CONVERSIONS.iter().find(|rule| (rule.0, rule.1) == (from, to)).map(|rule| rule.2)
}

fn listed(types: &[Type]) -> String {
    let names: Vec<_> = types.iter().take(8).map(Type::to_string).collect();
    if names.is_empty() { "nothing".to_owned() } else { names.join(" and ") }
}

impl Checker<'_> {
    pub(in crate::triggers) fn expression(&mut self, tree: &Tree) -> Checked<Expression> {
        if let Some(field) = self.event_field(tree)? {
            return Ok(field);
        }
        match &tree.label {
            Label::Number(number) => Ok(Expression::constant(*number)),
            Label::Text(text) => Ok(Expression::constant(Text::new(text))),
            Label::Name(name) => self.name(name, tree),
            Label::Call(_) => self.call(tree),
            Label::Form(_) => tree.refuse("only what a game has added takes arguments by name"),
        }
    }

    pub(in crate::triggers) fn typed(&mut self, tree: &Tree, wanted: Type) -> Checked<Expression> {
        let found = self.expression(tree)?;
        self.convert(found, wanted, tree)
    }

    pub(super) fn convert(&self, found: Expression, to: Type, tree: &Tree) -> Checked<Expression> {
        if found.ty == to {
            return Ok(found);
        }
        let Some(function) = conversion(found.ty, to) else {
            let mend = match (found.ty, to) {
                (Type::GROUP, Type::NUMBER | Type::TRUTH) => "; `count(…)` gives its size",
                (Type::GROUP, Type::UNIT) => "; `…[1]` gives its first unit",
                (Type::GROUP, Type::POINT) => "; `center(…)` gives its middle",
                (Type::NUMBER, Type::TRUTH) => "; compare it, as in `… > 0`",
                (Type::PLAYER, Type::NUMBER) => "; `.number` gives its number",
                (Type::TEXT, Type::UNIT_TYPE | Type::REGION) => "; leave out the quotes",
                _ => "",
            };
            return refuse(tree.span[0], format!("expected {to}, but this is {}{mend}", found.ty));
        };
        if let Label::Number(seat) = tree.label
            && !(Fixed::ZERO..=number(self.players)).contains(&seat.trunc())
        {
            return tree
                .refuse(format!("there is no player {seat}; the match has {}", self.players));
        }
        Ok(Expression::builtin(self.overload(function, &[found.ty], tree)?, vec![found]))
    }

    fn name(&self, name: &str, tree: &Tree) -> Checked<Expression> {
        let leaf = |ty, operation| Ok(Expression::new(ty, operation, Vec::new()));
        if let Some(slot) = self.locals.iter().rposition(|(local, _)| local == name) {
            leaf(self.locals[slot].1, Operation::Local(slot))
        } else if let Some(&variable) = self.variables.get(name) {
            if variable.is_per_player {
                return tree.refuse(format!("each player has a `{name}`; write `{name}[player]`"));
            }
            leaf(variable.ty, Operation::Variable(variable))
        } else if let Some(&region) = self.regions.get(name) {
            Ok(Expression::constant(region))
        } else if let Some(builtin) = self.builtin_value(name) {
            Ok(Expression::builtin(builtin, Vec::new()))
        } else {
            self.unit_type(name).map_or_else(|| self.unknown_name(name, tree), Ok)
        }
    }

    fn unit_type(&self, name: &str) -> Option<Expression> {
        self.unit_type_names().binary_search_by(|known| known.as_str().cmp(name)).ok()?;
        Some(Expression::constant(UnitTypeKey(Key::of(name))))
    }

    fn unknown_name<T>(&self, name: &str, tree: &Tree) -> Checked<T> {
        let mut declared = self.outline.variables.iter().flat_map(declared_name);
        let cause = match name {
            "it" => "has a value only after `where` and `sorted by`, and in `sum`",
            "players" => "can only be looped over, as in `for each p in players`",
            "event" => "needs a field, in a trigger that waits for an `event`",
            _ if EVENT_NAMES.iter().any(|(given, _)| *given == name) => {
                "has no value here, as no event gives it one"
            }
            _ if declared.any(|variable| variable == name) => {
                "cannot be read by a first value; use a trigger on `start`"
            }
            _ => {
                let locals = self.locals.iter().map(|(local, _)| local.as_str());
                let builtins = self.builtins.keys().copied();
                let known = (locals.chain(self.variables.keys().copied()))
                    .chain(self.regions.keys().copied())
                    .chain(self.unit_type_names().iter().map(String::as_str))
                    .chain(builtins.filter(|name| self.builtin_value(name).is_some()));
                let known = known.filter(|name| !name.is_empty());
                return unknown(tree, "variable, region or unit type", known);
            }
        };
        tree.refuse(format!("`{name}` {cause}"))
    }

    fn call(&mut self, tree: &Tree) -> Checked<Expression> {
        let (function, arguments) = tree.call();
        match (function, arguments) {
            ("and" | "or", [a, b]) => {
                let operands = vec![self.typed(a, Type::TRUTH)?, self.typed(b, Type::TRUTH)?];
                Ok(Expression::new(Type::TRUTH, Operation::SettledBy(function == "or"), operands))
            }
            ("==" | "!=", [a, b]) => {
                let operands = self.alike(a, b)?.into();
                Ok(Expression::new(Type::TRUTH, Operation::Equality(function == "=="), operands))
            }
            ("choose", [condition, a, b]) => {
                let (condition, [a, b]) = (self.typed(condition, Type::TRUTH)?, self.alike(a, b)?);
                Ok(Expression::new(a.ty, Operation::Choose, vec![condition, a, b]))
            }
            ("text", _) => Ok(Expression::new(Type::TEXT, Operation::Join, self.all(arguments)?)),
            ("where", [units, each]) => self.over_group(GroupOperation::Filter, units, each),
            ("sum", [units, each]) => self.over_group(GroupOperation::Sum, units, each),
            ("sorted" | "sorted descending", [units, each]) => {
                let descending = function != "sorted";
                self.over_group(GroupOperation::Sort { descending }, units, each)
            }
            ("at", [Tree { label: Label::Name(name), .. }, player])
                if self.variables.get(&**name).is_some_and(|found| found.is_per_player) =>
            {
                let (variable, player) = (self.variables[&**name], self.holder(player)?);
                Ok(Expression::new(variable.ty, Operation::Variable(variable), vec![player]))
            }
            ("group", [name]) => self.starting_group(name),
            ("unit_type", [name]) => self.unit_type(name.text()?).map_or_else(
                || unknown(name, "unit type", self.unit_type_names().iter().map(String::as_str)),
                Ok,
            ),
            ("time_left", [name]) => self.by_position(tree, self.timer(name)?),
            ("times_run" | "is_enabled", [name]) => {
                self.by_position(tree, self.trigger_index(name)?)
            }
            ("setting", [id]) => self.setting(id),
            ("has", [unit, id]) => self.has(unit, id),
            ("field", [path]) => self.field(None, path),
            ("field", [holder, path]) => self.field(Some(holder), path),
            _ if function.rfind('.').is_some_and(|dot| dot > 0) => self.game_function(tree),
            _ => self.builtin_call(tree),
        }
    }

    /// The player in `score[…]`. `nobody` has no variables, so naming it is an error.
    pub(super) fn holder(&mut self, tree: &Tree) -> Checked<Expression> {
        let is_zero = matches!(tree.label, Label::Number(seat) if seat.trunc() == Fixed::ZERO);
        if is_zero || matches!(tree.name(), Ok("nobody")) {
            return tree.refuse("only players have a value here, and they are numbered from 1");
        }
        self.typed(tree, Type::PLAYER)
    }

    fn all(&mut self, trees: &[Tree]) -> Checked<Vec<Expression>> {
        trees.iter().map(|tree| self.expression(tree)).collect()
    }

    fn builtin_call(&mut self, tree: &Tree) -> Checked<Expression> {
        let (function, arguments) = tree.call();
        if let Some((_, takes)) = SPECIAL_FUNCTIONS.iter().find(|(name, _)| *name == function) {
            return tree.refuse(format!("`{function}` takes {takes}"));
        }
        let operands = self.all(arguments)?;
        let types: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        if let Some((_, member)) = self.members().find(|(name, _)| *name == function) {
            if types != [Type::UNIT] {
                return tree.refuse(format!("`{function}` takes a unit, not {}", listed(&types)));
            }
            return Ok(Expression::new(member.ty, Operation::Member(member.clone()), operands));
        }
        let builtin = self.overload(function, &types, tree)?;
        let operands = operands.into_iter().zip(builtin.parameters).zip(arguments);
        let operands = operands.map(|((found, &ty), tree)| self.convert(found, ty, tree));
        Ok(Expression::builtin(builtin, operands.collect::<Checked<_>>()?))
    }

    fn members(&self) -> impl Iterator<Item = (&str, &Member)> {
        let members = self.game.extension::<Members>().into_iter().flat_map(|members| &members.0);
        members.map(|(name, member)| (name.as_str(), member))
    }

    /// The builtin that takes exactly these types, or else the first that they convert to.
    pub(super) fn overload(
        &self,
        name: &str,
        types: &[Type],
        tree: &Tree,
    ) -> Checked<&'static Builtin> {
        let Some(candidates) = self.builtins.get(name) else {
            let is_member = name.starts_with('.');
            let known =
                self.builtins.keys().copied().chain(SPECIAL_FUNCTIONS.map(|(name, _)| name));
            let known = known.chain(self.members().map(|(name, _)| name));
            let hint = suggestion(name, known.filter(|known| known.starts_with('.') == is_member));
            let what = if is_member { "member" } else { "function" };
            return tree.refuse(format!("there is no {what} `{name}`{hint}"));
        };
        let converts = |builtin: &&&Builtin| {
            let mut pairs = types.iter().zip(builtin.parameters);
            types.len() == builtin.parameters.len()
                && pairs.all(|(&from, &to)| from == to || conversion(from, to).is_some())
        };
        let exact = candidates.iter().find(|builtin| builtin.parameters == types);
        if let Some(builtin) = exact.or_else(|| candidates.iter().find(converts)) {
            return Ok(builtin);
        }
        let forms: Vec<_> = candidates.iter().map(|form| listed(form.parameters)).collect();
        let is_uncounted = types.contains(&Type::GROUP) && name.starts_with(['<', '>']);
        let mend = if is_uncounted { "; `count(…)` gives a group's size" } else { "" };
        tree.refuse(format!("`{name}` takes {}, not {}{mend}", forms.join(", or "), listed(types)))
    }

    /// Two values of one type. A number beside a player is a player.
    fn alike(&mut self, a: &Tree, b: &Tree) -> Checked<[Expression; 2]> {
        let (left, right) = (self.expression(a)?, self.expression(b)?);
        for (field, tree) in [(&left, b), (&right, a)] {
            if let (Operation::Read(_, field), Ok(text)) = (&field.operation, tree.text()) {
                field.admit(text).or_else(|cause| tree.refuse(cause))?;
            }
        }
        let takes_right = conversion(left.ty, right.ty).is_some()
            || (left.ty, right.ty) == (Type::GROUP, Type::NUMBER);
        let ty = if takes_right { right.ty } else { left.ty };
        Ok([self.convert(left, ty, a)?, self.convert(right, ty, b)?])
    }

    fn over_group(
        &mut self,
        how: GroupOperation,
        units: &Tree,
        each: &Tree,
    ) -> Checked<Expression> {
        let (wanted, result) = match how {
            GroupOperation::Filter => (Type::TRUTH, Type::GROUP),
            GroupOperation::Sort { .. } => (Type::NUMBER, Type::GROUP),
            GroupOperation::Sum => (Type::NUMBER, Type::NUMBER),
        };
        let (units, slot) = (self.typed(units, Type::GROUP)?, self.locals.len());
        self.locals.push(("it".to_owned(), Type::UNIT));
        let each = self.typed(each, wanted)?;
        self.locals.pop();
        Ok(Expression::new(result, Operation::OverGroup(how, slot), vec![units, each]))
    }

    fn starting_group(&self, name: &Tree) -> Checked<Expression> {
        let key = Key::of(name.text()?);
        if !self.starting_groups.contains(&key) {
            return name.refuse(format!("no [[spawn]] has the group `{}`", name.text()?));
        }
        Ok(Expression::new(Type::GROUP, Operation::StartingGroup(key), Vec::new()))
    }

    fn by_position(&self, tree: &Tree, position: usize) -> Checked<Expression> {
        let builtin = self.overload(tree.call().0, &[Type::NUMBER], tree)?;
        Ok(Expression::builtin(builtin, vec![Expression::constant(number(position))]))
    }
}

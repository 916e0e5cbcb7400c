//! Checks a tree's names and types, and makes a program of it.
//!
//! A tree from a peer passes the same checks as one from a file, so no later code has to validate
//! it.

mod actions;
mod events;
mod expressions;
mod game;
mod reachability;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use samestep_core::config::{self, Key, suggestion};
use samestep_core::math::{Box2, Circle, Vector2};
use samestep_core::{Definition, Setup};

use super::builtins::{self, Builtin};
use super::fields::Field;
use super::limits::{MAX_DECLARED, MAX_LOCALS};
use super::program::{EVENT_NAMES, Names, Program, Trigger, Variable};
use super::syntax::{Checked, Label, RESERVED, Tree};
use super::value::{Region, Type};
use crate::text::Fault;
use crate::units::{self, Units};

/// Names that the language gives a meaning, besides its builtins and its grammar's words.
const SPECIAL_NAMES: [&str; 7] =
    ["it", "event", "players", "player", "unit", "killer", "killer_owner"];

const NO_UNITS: &str =
    "this game has no units; give the scenario unit types, or install a module that has them";

/// What a program declares, which can be read without its game.
pub(super) struct Outline<'a> {
    pub(super) regions: &'a [Tree],
    pub(super) variables: &'a [Tree],
    pub(super) triggers: &'a [Tree],
    /// The timers that some action starts, sorted by name.
    pub(super) timers: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(program: &'a Tree) -> Checked<Self> {
        let ("program", [regions, variables, triggers]) = program.form() else {
            return program.malformed();
        };
        let mut timers = BTreeMap::new();
        triggers.walk(&mut |tree| {
            if let ("start", [name, _]) = tree.form() {
                timers.extend(name.name().ok().map(|text| (text, name)));
            }
        });
        let lists = [regions, variables, triggers].map(|list| &list.children[..]);
        let excess = lists.map(|list| list.get(MAX_DECLARED)).into_iter();
        let excess = excess.chain([timers.values().nth(MAX_DECLARED).copied()]);
        for (first, what) in excess.zip(["regions", "variables", "triggers", "timers"]) {
            if let Some(first) = first {
                return first.refuse(format!("this is over the limit of {MAX_DECLARED} {what}"));
            }
        }
        let [regions, variables, triggers] = lists;
        Ok(Self { regions, variables, triggers, timers: timers.into_keys().collect() })
    }
}

/// The name with which a declaration begins.
pub(super) fn declared_name(declaration: &Tree) -> Checked<&str> {
    declaration.children.first().map_or_else(|| declaration.malformed(), Tree::name)
}

/// Its name and its shape.
pub(super) fn declared_region(declaration: &Tree) -> Checked<(&Tree, Region)> {
    let Some((name, parts)) = declaration.children.split_first() else {
        return declaration.malformed();
    };
    let number = |part: &Tree| match part.label {
        Label::Number(number) => Ok(number),
        _ => part.malformed(),
    };
    let region = match parts.iter().map(number).collect::<Checked<Vec<_>>>()?[..] {
        [x, y, radius] => Region::Circle(Circle::new(Vector2::new(x, y), radius)),
        [a, b, c, d] => Region::Box(Box2::new(Vector2::new(a, b), Vector2::new(c, d))),
        _ => return declaration.malformed(),
    };
    Ok((name, region))
}

pub(crate) struct Checker<'a> {
    game: &'a Definition,
    setup: &'a Setup,
    players: usize,
    units: Option<&'a dyn Units>,
    /// The edges of the map.
    bounds: Option<Box2>,
    outline: Outline<'a>,
    builtins: BTreeMap<&'static str, Vec<&'static Builtin>>,
    regions: BTreeMap<&'a str, Region>,
    variables: BTreeMap<&'a str, Variable>,
    triggers: BTreeMap<&'a str, usize>,
    starting_groups: BTreeSet<Key>,
    /// The actions and functions that the game has added, by their kind in the manifest and ID.
    added: BTreeMap<(&'a str, &'a str), Arc<config::Type>>,
    /// Each field that has been named, by type, offset, size and whether it is an array. So no
    /// program holds many copies of an enum's names.
    fields: BTreeMap<(String, usize, usize, bool), Arc<Field>>,
    /// A name's position is its slot. Those that the present event lacks are empty.
    locals: Vec<(String, Type)>,
    /// The ID of the game's event that the present trigger waits for.
    event: Option<&'a str>,
    program: Program,
}

impl<'a> Checker<'a> {
    /// Checks a whole program. Expectations can then be checked against what it declares.
    pub(crate) fn new(program: &'a Tree, game: &'a Definition, setup: &'a Setup) -> Checked<Self> {
        let mut builtins = BTreeMap::<_, Vec<_>>::new();
        builtins::all().for_each(|builtin| builtins.entry(builtin.name).or_default().push(builtin));
        let units = units::units_of(game);
        let mut checker = Self {
            game,
            setup,
            players: setup.seats().len(),
            outline: Outline::of(program)?,
            builtins,
            regions: BTreeMap::new(),
            variables: BTreeMap::new(),
            triggers: BTreeMap::new(),
            starting_groups: units.map(|units| units.starting_groups(setup)).unwrap_or_default(),
            units,
            bounds: units.and_then(|units| units.bounds(setup)),
            added: game::added(game),
            fields: BTreeMap::new(),
            locals: Vec::new(),
            event: None,
            program: Program::default(),
        };
        let Outline { regions, variables, triggers, .. } = checker.outline;
        checker.program.timer_count = checker.outline.timers.len();
        regions.iter().try_for_each(|region| checker.region(region))?;
        for (index, trigger) in triggers.iter().enumerate() {
            let name = declared_name(trigger)?;
            if checker.triggers.insert(name, index).is_some() {
                return trigger.children[0].refuse(format!("two triggers are called `{name}`"));
            }
        }
        checker.declare_variables(variables)?;
        triggers.iter().try_for_each(|trigger| checker.trigger(trigger))?;
        checker.begin(&[]);
        Ok(checker)
    }

    pub(super) fn into_program(self) -> Program {
        let Outline { variables, triggers, timers, .. } = self.outline;
        let names = |all: &[Tree]| {
            all.iter().map(|it| declared_name(it).unwrap_or_default().to_owned()).collect()
        };
        let names = Names {
            regions: self.regions.keys().map(|&name| name.to_owned()).collect(),
            variables: names(variables),
            timers: timers.into_iter().map(str::to_owned).collect(),
            triggers: names(triggers),
        };
        Program { regions: self.regions.into_values().collect(), names, ..self.program }
    }

    fn region(&mut self, declaration: &'a Tree) -> Checked<()> {
        let (name, region) = declared_region(declaration)?;
        self.regions.insert(self.require_unused_name(name)?, region);
        Ok(())
    }

    /// No initial value can read a variable, so their order in a file does not matter.
    fn declare_variables(&mut self, declarations: &'a [Tree]) -> Checked<()> {
        for (index, declaration) in declarations.iter().enumerate() {
            let (form, [_, first]) = declaration.form() else { return declaration.malformed() };
            let is_per_player = form == "player variable";
            self.begin(if is_per_player { &["player"] } else { &[] });
            let first = self.expression(first)?;
            self.program.variables.push((Variable { index, ty: first.ty, is_per_player }, first));
        }
        self.begin(&[]);
        for (index, declaration) in declarations.iter().enumerate() {
            let name = self.require_unused_name(&declaration.children[0])?;
            self.variables.insert(name, self.program.variables[index].0);
        }
        Ok(())
    }

    fn trigger(&mut self, declaration: &'a Tree) -> Checked<()> {
        let ("trigger", [_, event, conditions, actions, once, enabled]) = declaration.form() else {
            return declaration.malformed();
        };
        let event = self.event(event)?;
        let conditions = conditions.children.iter().map(|test| self.typed(test, Type::TRUTH));
        let trigger = Trigger {
            event,
            conditions: conditions.collect::<Checked<_>>()?,
            actions: self.block(actions)?,
            is_once: once.name()? == "true",
            starts_enabled: enabled.name()? == "true",
        };
        self.program.triggers.push(trigger);
        Ok(())
    }

    fn timer(&self, name: &Tree) -> Checked<usize> {
        let (timers, text) = (&self.outline.timers, name.name()?);
        timers.binary_search(&text).or_else(|_| {
            let hint = suggestion(text, timers.iter().copied());
            name.refuse(format!("no action starts a timer `{text}`{hint}"))
        })
    }

    fn trigger_index(&self, name: &Tree) -> Checked<usize> {
        let index = self.triggers.get(name.name()?).copied();
        index.map_or_else(|| unknown(name, "trigger", self.triggers.keys().copied()), Ok)
    }

    /// Checks that a name is not in use yet, except as a unit type.
    fn require_unused_name<'t>(&self, tree: &'t Tree) -> Checked<&'t str> {
        let name = tree.name()?;
        let holder = if self.regions.contains_key(name) {
            "a region"
        } else if self.variables.contains_key(name) {
            "a variable"
        } else if RESERVED.contains(&name)
            || SPECIAL_NAMES.contains(&name)
            || self.builtin_value(name).is_some()
        {
            "a word of the language"
        } else if self.locals.iter().any(|(local, _)| local == name) {
            "in use here"
        } else {
            return Ok(name);
        };
        tree.refuse(format!("`{name}` is already {holder}; choose another name"))
    }

    fn builtin_value(&self, name: &str) -> Option<&'static Builtin> {
        self.builtins.get(name)?.iter().copied().find(|builtin| builtin.parameters.is_empty())
    }

    /// Gives a name a slot, until the end of its block.
    fn bind(&mut self, tree: &Tree, ty: Type) -> Checked<usize> {
        if self.locals.len() >= EVENT_NAMES.len() + MAX_LOCALS {
            return tree.refuse(format!("at most {MAX_LOCALS} local names can be in reach"));
        }
        self.locals.push((self.require_unused_name(tree)?.to_owned(), ty));
        Ok(self.locals.len() - 1)
    }

    fn unit_type_names(&self) -> &'a [String] {
        self.unit_types().map_or(&[], config::Table::names)
    }

    fn unit_types(&self) -> Option<&'a config::Table> {
        self.game.config().table(Key::of(self.units?.type_table()))
    }

    /// The game's units, for a part of a script that can do nothing without them.
    fn require_units(&self, tree: &Tree) -> Checked<&'a dyn Units> {
        self.units.ok_or_else(|| Fault::new(tree.at, NO_UNITS))
    }
}

fn unknown<'a, T>(name: &Tree, what: &str, known: impl IntoIterator<Item = &'a str>) -> Checked<T> {
    let text = name.name().or_else(|_| name.text())?;
    name.refuse(format!("there is no {what} `{text}`{}", suggestion(text, known)))
}
